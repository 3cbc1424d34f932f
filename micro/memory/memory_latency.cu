/* Memory latency: the stairs from shared memory down to DRAM
 *
 * Question: Latency is the time from asking for a value to having it. How long does one load take
 * from shared memory, from the L1 and L2 caches, and from DRAM? Can timing alone tell how large the
 * caches are?
 *
 * Prediction: One thread follows a chain of pointers, in which each load gives the address of the
 * next. This is called a pointer chase. No two loads can overlap, so the time for a step is one
 * load's latency. We make the chain longer and longer. It runs at the latency of the nearest level
 * that holds all of it, so latency against size is a staircase. Each flat part, or plateau, ends in
 * a knee at the size of a cache. One chain gives a plateau's height, and the sizes of the caches
 * say which other chains take just as long. Some GPUs (A100, H100, B200) build L2 as two halves,
 * called partitions. Their L2 has two knees, at half its size and at its full size.
 *
 * Why: The chain is a ring, so a cache that is too small has dropped each line before its turn
 * comes again. L1 shares one array of memory with shared memory, and ends a little short of that
 * array's size. In a partitioned L2, each address has its home in one half. The half nearer to an
 * SM also keeps a copy of whatever that SM reads from the far half. So the near half must hold the
 * whole chain, and overflows first. The far half holds only its own addresses, and lasts twice as
 * long. Between the two knees, half of the loads are found in the far half and the rest go to DRAM.
 *
 * In your code: A load that needs the result of another load waits for the full latency. Keep such
 * chains short, or keep them in shared memory. For data that every SM reads, count on only half of
 * a partitioned L2.
 *
 * Exercise: Run --set size=16K,100K,140K,200K,280K,4M. For the sizes that L1 serves only in part,
 * work out the cycles from the share of loads that hit in L1 and the heights of the two plateaus.
 *
 * Answer: Every load is either a hit, at L1's latency, or a miss, at L2's. If a share h of them
 * hit, the average is h times the first plus (1 - h) times the second. Take L1's latency from the
 * smallest chain, and L2's from a chain that has no hits in L1 but fits well inside L2. With 30 and
 * 250 cycles, and 60% hits, that is 0.6 x 30 + 0.4 x 250 = 118 cycles. The misses make up 100 of
 * those, although they are the smaller share. Without counters, use the same formula backwards to
 * get h from the cycles.
 *
 * Columns:
 *   size: bytes that the chain runs through, with one load for each 128-byte line
 *   ns: the time for one load; `cycles` is the same in SM cycles
 *   model_cycles: the cycles predicted, for a chain that is well clear of the knees
 *   l1_hit_pct: loads that L1 served
 *   l2_hit_pct: loads that the SM's own partition of L2 served
 *   dram_bytes_per_load: bytes read from DRAM for each load
 *   l1_size: the size at which the curve leaves L1's plateau
 *   l2_near_size: the size at which it leaves L2's
 *   l2_size: the size at which it starts its last climb, to DRAM's
 *
 * Course: The memory hierarchy, 1
 * Results:
 *   l2_size: card, nominally device_query's nominal_l2_size, 40% to 150% of that
 */
#include "lesson.cuh"
#include "pointer_chase/problem.cuh"
#include "pointer_chase/problem_sizes.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "size", .min = KIB, .max = 64 * GIB, .multiple_of = LINE_BYTES},
    .counters = "load_hit_sectors l2_read_sectors l2_read_hit_sectors dram_read_bytes",
    .min_samples = 3,
    .max_samples = 5,
    .one_stream = true,
};

/* The first point beyond this size; an absent one for NaN. */
static const point *beyond(double size)
{
    EACH_OF (p, "global") {
        const int64_t chain_bytes = p->x;
        if (chain_bytes > size)
            return p;
    }
    return bench_find("global");
}

static void report_latency(const char *level, const point *p)
{
    bench_figure(format("%s_latency", level), column(p, "cycles"), "cycles", LOWER_IS_BETTER, p);
    bench_figure(format("%s_latency_ns", level), column(p, "ns"), "ns", LOWER_IS_BETTER, p);
}

/* How many partitions of L2 this program sees. A MIG instance may have one or both. */
static double l2_partitions(void)
{
    return gpu.mig_instance ? NAN : gpu_spec(SPEC_L2_PARTITIONS);
}

/* The first chain of these sizes gives the height of a stair, and the rest should match it. */
static void claim_stair(const char *text, double from_bytes, double to_bytes, const point *control)
{
    const point *first = beyond(from_bytes);
    const double height = column(first, "cycles");
    EACH_OF (p, "global") {
        const double chain_bytes = p->x;
        if (p != first && chain_bytes > from_bytes && chain_bytes <= to_bytes) {
            record(p, "model_cycles", height);
            claim_within(text, BY_TIME, p, "cycles", height, 0.1, control);
        }
    }
}

/* Knees are soft, so each stair is claimed only from well past one knee to well before the next. */
static void claim_staircase(const point *l1, const point *l2)
{
    const double partition = gpu.l2_bytes / (isnan(l2_partitions()) ? 2 : l2_partitions());
    claim_stair("Every chain that fits in L1 runs at L1's latency", 0, 0.75 * l1_bytes_left(0), l2);
    claim_stair("Every chain that outgrows L1 and fits in one partition of L2 runs at L2's latency",
                4.0 * gpu.shared_per_sm, 0.75 * partition, l1);
    if (!claim_applies(!gpu.integrated, "An integrated GPU may have the system's cache behind its "
                                        "L2, so no single stair for DRAM is predicted"))
        return;
    claim_stair("Every chain of over twice L2's size runs at DRAM's latency", 2.0 * gpu.l2_bytes,
                INFINITY, l2);
    claim_within("Latency starts its last climb at the size of L2 that the device reports", BY_TIME,
                 l2, "l2_size", gpu.l2_bytes, 0.1, NULL);
}

static void conclude(void)
{
    /* The first plateau is taken for L1 and the last for DRAM. That is safe only if the sweep is
     * fine and wide enough to show them all, so after a narrow --set none is looked for. */
    curve latency = latency_curve("global", 0);
    if (latency.count < 40 || latency.x[0] > 8 * KIB || sweep_largest("size") < 2.0 * gpu.l2_bytes)
        latency.count = 0;
    const double l1_size = curve_plateau(&latency, 0).knee;
    const double near_size = curve_plateau(&latency, 1).knee;
    const double l2_size = curve_plateau(&latency, -2).knee;
    EACH_POINT (p) {
        const double reach_l2 = 1 - l1_hit_pct(p) / 100;
        record(p, "ns", 1e3 * per(p, "cycles", "sm_mhz"));
        record(p, "model_cycles", NAN);
        record(p, "l1_hit_pct", l1_hit_pct(p));
        record(p, "l2_hit_pct", 100 * reach_l2 * per(p, "l2_read_hit_sectors", "l2_read_sectors"));
        record(p, "dram_bytes_per_load", reach_l2 * per(p, "dram_read_bytes", "l2_read_sectors"));
        record(p, "l1_size", l1_size);
        record(p, "l2_near_size", near_size);
        record(p, "l2_size", l2_size);
    }
    const point *shared = bench_last("shared"), *l1 = beyond(l1_size / 4);
    const point *l2 = beyond(near_size / 2), *dram = isnan(l2_size) ? l2 : bench_last("global");

    claim_staircase(l1, l2);
    claim_at_least("L1 serves the loads of a chain on the first plateau of latency", BY_COUNTER, l1,
                   "l1_hit_pct", 99, l2);
    claim_at_least("L2 serves the loads of a chain on the second plateau of latency", BY_COUNTER,
                   l2, "l2_hit_pct", 99, dram);
    claim_at_least("On the last plateau of latency, each load fetches a sector or more from DRAM",
                   BY_COUNTER, dram, "dram_bytes_per_load", 0.98 * SECTOR_BYTES, l2);
    claim_at_least("L1, which must check whether it holds an address, is slower than shared memory",
                   BY_TIME, l1, "cycles", column(shared, "cycles") + 1, NULL);
    if (gpu_has(FEATURE_UNIFIED_L1) && !(l1_bytes_left(0) < LEAST_PREDICTED_L1))
        claim_within("L1 is as large as the part of the SM's array that shared memory leaves",
                     BY_TIME, l1, "l1_size", l1_bytes_left(0), 0.1, NULL);
    if (claim_applies(!gpu.mig_instance, "A MIG instance may lie within one partition of L2, so "
                                         "no knee for a partition is predicted"))
        claim_within("L2's plateau of latency ends at the size of one partition", BY_TIME, l2,
                     "l2_near_size", gpu.l2_bytes / l2_partitions(), 0.1, NULL);
    if (l2_partitions() == 2)
        claim_within(
            "If a chain outgrows one partition of L2 but not both, half of its loads go to DRAM",
            BY_COUNTER, beyond((near_size + l2_size) / 2), "dram_bytes_per_load",
            column(dram, "dram_bytes_per_load") / 2, 0.1, dram);

    const double largest_shared_chain = shared->x;
    bench_figure("shared_size", isnan(l1_size) ? NAN : largest_shared_chain / KIB, "KiB",
                 HIGHER_IS_BETTER, NULL);
    bench_figure("l1_size", l1_size / KIB, "KiB", HIGHER_IS_BETTER, NULL);
    bench_figure("l2_near_size", near_size / MIB, "MiB", HIGHER_IS_BETTER, NULL);
    bench_figure("l2_size", l2_size / MIB, "MiB", HIGHER_IS_BETTER, NULL);
    report_latency("shared", shared);
    report_latency("l1", l1);
    report_latency("l2", l2);
    report_latency("dram", dram);
    bench_finding(
        "A load takes %.0f cycles in shared memory, %.0f in L1, %.0f in L2 and %.0f in DRAM",
        column(shared, "cycles"), column(l1, "cycles"), column(l2, "cycles"),
        column(dram, "cycles"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    /* Several sizes for each doubling, and more of them where the caches end. */
    for (size_t octave = 4 * KIB; octave < bytes_beyond_l2(16, 1); octave *= 2) {
        const int steps = octave > 2 * gpu.l2_bytes ? 2 : bench_quick() ? 4 : 8;
        for (int step = 0; step <= steps; step++)
            sweep_offer("size", octave + octave / steps * step);
    }
    sweep_offer("size", gpu.shared_per_block);
    new_chain(sweep_largest("size"));
    CUDA(cudaFuncSetAttribute(chase_global, cudaFuncAttributePreferredSharedMemoryCarveout,
                              cudaSharedmemCarveoutMaxL1));

    EACH_VALUE (size, "size")
        add_global_chase("global", size);
    EACH_VALUE (size, "size")
        if ((size_t)size <= gpu.shared_per_block)
            bench_add({.variant = "shared",
                       .x = size,
                       .steps = CHASE_STEPS,
                       .timed_only = true,
                       .launch = run_shared_chase,
                       .verify = verify_chase});
    bench_measure();
    conclude();
    return bench_finish();
}
