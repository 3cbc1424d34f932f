/* Cache bandwidth: what each level delivers, and to how much data
 *
 * Question: A kernel reads the same data many times. How many bytes a second can it get if the data
 * fits in shared memory, in the L1 cache or in the L2 cache? How does that compare with DRAM?
 *
 * Prediction: Each SM reads its own slice of an array over and over, and we make the slices larger
 * and larger. The data must come from DRAM once. After that, shared memory and L1 each give an SM
 * 128 bytes a cycle (64 in the Turing generation). With 100 SMs at 1.5 GHz, that would be 19,200
 * GB/s. L2 gives only a fraction of that, and the same for any amount of data that it holds. Data
 * much larger than L2 comes at DRAM's rate, however often it is read.
 *
 * Why: Shared memory and L1 are one array with one path for data, 32 banks of 4 bytes each.
 * (Turing's path back to the registers is half as wide.) Every SM has its own array, so their rates
 * add up. L2 is reached over a network that all SMs share. On many GPUs the L1 caches together are
 * nearly as large as L2, so slices that outgrow L1 soon outgrow L2 as well. To measure L2 alone,
 * the loads must go past L1, which is what __ldcg does. The rate falls gradually at the end of L1.
 * That is because warps drift apart, and those that are ahead read their data again before the
 * others can push it out.
 *
 * In your code: Divide the work into tiles, so that whatever an SM reads again fits in its L1 or
 * its shared memory. Shared memory is no wider than L1. What you gain by copying data there is the
 * certainty that it stays.
 *
 * Exercise: Work out the slice at which all SMs together fill L2. Try sizes near it, as in
 * --set slice=256K,320K,384K. Does DRAM's share of the reads start to grow before that size, and
 * why?
 *
 * Answer: The slice is the size of L2 over the number of SMs. For example, 32 MiB and 128 SMs give
 * 256 KiB. Watch the variant past_l1, as L1 hides some of the misses in the other. DRAM's share
 * starts to grow before L2 is full. A line may be kept only in a few places that depend on its
 * address, and some of those fill before others. An L2 in two partitions also holds some lines
 * twice. The rise is steep, because a cache drops what it has used least recently, and in a loop
 * that is just what will be read next.
 *
 * Columns:
 *   slice: bytes that each SM reads over and over
 *   working_set: the slices of all SMs together, in bytes
 *   bytes_per_cycle: bytes that the slowest SM read in a cycle
 *   model_gb_per_s: the rate predicted, where one level serves the whole slice
 *   l1_pct: the share of the bytes read that L1 served
 *   l2_pct: the share that L2 served
 *   dram_pct: the share that came from DRAM
 *
 * Course: The memory hierarchy, 2
 */
#include "dram_limits.cuh"
#include "lesson.cuh"
#include "reread/problem.cuh"
#include "stages.h"

static const lesson_plan PLAN = {
    .x = {.name = "slice",
          .min = MIN_SLICE_BYTES,
          .max = BYTES_PER_BLOCK,
          .multiple_of = ROW_BYTES},
    .counters = "load_hit_sectors l2_read_sectors dram_read_bytes",
    .max_samples = 7,
    .calibration = "dram_read_gb_per_s l2_read_gb_per_s",
    .one_stream = true,
};

/* The fastest of the points whose slices are no larger than this, or an absent one. */
static const point *best_within(const char *variant, size_t most_bytes)
{
    const point *best = bench_find(variant);
    EACH_OF (p, variant) {
        const size_t slice_bytes = p->x;
        if (slice_bytes <= most_bytes && !(column(p, "gb_per_s") < column(best, "gb_per_s")))
            best = p;
    }
    return best;
}

/* Slices up to these sizes are sure to stay in L1, and in the SM's own partition of L2. */
static size_t most_in_l1(void)
{
    return gpu.shared_per_sm / 2;
}

static size_t most_in_l2(void)
{
    return gpu.l2_bytes / 2 / gpu.sm_count;
}

static bool beyond_l2(const point *p)
{
    const size_t slice_bytes = p->x;
    return slice_bytes * gpu.sm_count >= 4 * gpu.l2_bytes;
}

/* The slices come from DRAM once, and from then on at the width of each SM's own array. */
static double on_chip_gb_per_s(const point *p, gpu_spec_name width)
{
    const double first_read_us = bytes_us(column(p, "working_set"), "dram_read_gb_per_s");
    return p->bytes / (first_read_us + sm_cycles_us(p, p->bytes / gpu_spec(width))) / 1e3;
}

static void claim_rate(const char *text, const point *p, double gb_per_s, const point *control)
{
    record(p, "model_gb_per_s", gb_per_s);
    claim_within(text, BY_TIME, p, "gb_per_s", gb_per_s, MODEL_TOLERANCE, control);
}

static void claim_rates(const point *l1, const point *l2, const point *dram)
{
    EACH_OF (p, "shared")
        claim_rate("Data in shared memory is read at the width of its banks", p,
                   on_chip_gb_per_s(p, SPEC_SHARED_BYTES_PER_CLOCK), dram);
    EACH_OF (p, "through_l1") {
        const size_t slice_bytes = p->x;
        if (slice_bytes <= most_in_l1())
            claim_rate("Data that fits in L1 is read at L1's width", p,
                       on_chip_gb_per_s(p, SPEC_L1_BYTES_PER_CLOCK), dram);
        else if (beyond_l2(p))
            claim_rate("Data much larger than L2 is read at DRAM's rate", p,
                       gpu_measured("dram_read_gb_per_s"), l1);
    }
    /* The smallest slice has no more rows than a thread has loads in flight, so they collide. */
    EACH_OF (p, "past_l1") {
        const size_t slice_bytes = p->x;
        if (p != l2 && slice_bytes > MIN_SLICE_BYTES && slice_bytes <= most_in_l2())
            claim_rate("L2 delivers the same rate for any amount of data that it holds", p,
                       column(l2, "gb_per_s"), l1);
    }
    const double dram_rate = gpu_measured("dram_read_gb_per_s");
    const double l2_rate = gpu_measured("l2_read_gb_per_s");
    if (claim_applies(dram_limits_streaming(),
                      "These %d SMs can take in only %.0f GB/s from L2, and DRAM gives them %.0f, "
                      "so L2 is little or no faster than DRAM",
                      gpu.sm_count, l2_rate, dram_rate))
        claim_at_least("L2 is faster than DRAM", BY_TIME, l2, "gb_per_s",
                       (1 + MODEL_TOLERANCE) * dram_rate, dram);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const double slice_bytes = p->x, pct_per_byte = 100 / p->bytes;
        record(p, "working_set", slice_bytes * gpu.sm_count);
        record(p, "bytes_per_cycle", bytes_per_cycle(p));
        record(p, "model_gb_per_s", NAN);
        record(p, "l1_pct", pct_per_byte * SECTOR_BYTES * column(p, "load_hit_sectors"));
        record(p, "dram_pct", pct_per_byte * column(p, "dram_read_bytes"));
        record(p, "l2_pct",
               pct_per_byte * SECTOR_BYTES * column(p, "l2_read_sectors") - column(p, "dram_pct"));
    }
    const point *shared = best_within("shared", gpu.shared_per_block);
    const point *l1 = best_within("through_l1", most_in_l1());
    const point *l2 = best_within("past_l1", most_in_l2());
    const point *dram = bench_last("through_l1");
    if (!beyond_l2(dram))
        dram = bench_find("through_l1"); /* an absent point: --set left none that DRAM must serve */

    claim_rates(l1, l2, dram);
    claim_within("In each cycle, shared memory delivers the full width of its path", BY_TIME,
                 shared, "bytes_per_cycle", gpu_spec(SPEC_SHARED_BYTES_PER_CLOCK), 0.06, l2);
    claim_within("In each cycle, L1 delivers the full width of its path", BY_TIME, l1,
                 "bytes_per_cycle", gpu_spec(SPEC_L1_BYTES_PER_CLOCK), 0.06, dram);
    claim_at_least("L1 serves nearly all the reads of data that fits in it", BY_COUNTER, l1,
                   "l1_pct", 98, dram);
    claim_at_least("L2 serves loads that go past L1", BY_COUNTER, l2, "l2_pct", 98, l1);
    claim_at_most("The reads that measure L2's bandwidth are not served by L1", BY_COUNTER, l2,
                  "l1_pct", 2, l1);
    claim_at_most("The reads that measure L2's bandwidth are not served by DRAM", BY_COUNTER, l2,
                  "dram_pct", 2, dram);
    if (dram_moves_only_data())
        claim_within("Data much larger than L2 comes from DRAM every time", BY_COUNTER, dram,
                     "dram_pct", 100, 0.05, l2);

    bench_figure("shared_bandwidth", column(shared, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, shared);
    bench_figure("l1_bandwidth", column(l1, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, l1);
    bench_figure("l2_bandwidth", column(l2, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, l2);
    bench_figure("shared_width", bytes_per_cycle(shared), "bytes/cycle/SM", HIGHER_IS_BETTER,
                 shared);
    bench_figure("l1_width", bytes_per_cycle(l1), "bytes/cycle/SM", HIGHER_IS_BETTER, l1);
    const int64_t l1_slice = l1->x;
    bench_cost("Rereading from L2 what would fit in L1", bench_find("past_l1", l1_slice), l1);
    bench_finding("L1 delivers %.0f GB/s, L2 %.0f GB/s and DRAM %.0f GB/s", column(l1, "gb_per_s"),
                  column(l2, "gb_per_s"), column(dram, "gb_per_s"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t largest = min(bytes_beyond_l2(8, 1) / gpu.sm_count, BYTES_PER_BLOCK);
    for (size_t slice = MIN_SLICE_BYTES; slice <= largest; slice *= 2) {
        sweep_offer("slice", slice);
        if (slice * 3 / 2 <= largest && !bench_quick())
            sweep_offer("slice", slice * 3 / 2);
    }
    new_slices(sweep_largest("slice"));

    EACH_VALUE (slice, "slice") {
        if ((size_t)slice <= gpu.shared_per_block)
            add_reread("shared", slice, 0, gpu.sm_count, run_shared_reread);
        add_reread("through_l1", slice, 0, gpu.sm_count, run_global_reread<THROUGH_L1>);
        add_reread("past_l1", slice, 0, gpu.sm_count, run_global_reread<PAST_L1>);
    }
    bench_measure();
    conclude();
    return bench_finish();
}
