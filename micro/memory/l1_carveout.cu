/* L1 carve-out: shared memory is taken out of the cache
 *
 * Question: Each SM has one array of fast memory, which serves both as its L1 cache and as its
 * shared memory. Shared memory's part is called the carve-out, and a kernel can ask for a larger or
 * a smaller one. What does that do to L1?
 *
 * Prediction: We measure L1 as memory_latency does, by following longer and longer chains of
 * pointers until the loads slow down. L1 loses every byte that shared memory gains, whether or not
 * the kernel uses it. So the size at which a chain falls out of L1 moves down by the carve-out,
 * rounded up to a size that the hardware offers. A smaller chain runs at L1's latency, and a chain
 * of over twice that size runs at L2's. The older call cudaFuncSetCacheConfig picks one of the two
 * ends of the same range.
 *
 * Why: Since the Volta generation, the array has been divided when a kernel starts. If the kernel
 * asks for nothing, the driver gives shared memory enough for as many blocks as the SM could hold.
 * L1 has the rest, less a few KiB that loads cannot use. L1 always keeps some of the array, because
 * loads that are on their way need room in it too.
 *
 * In your code: Shared memory is not free: it limits how many blocks an SM can hold, and it also
 * shrinks L1. If a kernel relies on hits in L1, try a lower
 * cudaFuncAttributePreferredSharedMemoryCarveout.
 *
 * Exercise: Run --set carveout=30,35,40,45. Which of these percentages give the same L1, and why?
 *
 * Answer: Each is a percentage of the most shared memory that an SM can have. The driver rounds
 * that up to the next size that the hardware offers, from 8, 16, 32, 64, 100, 132, 164, 196 and 228
 * KiB. Requests that round to the same size give the same L1. If the most is 100 KiB, 30% rounds to
 * 32 KiB and the other three to 64. If it is 228 KiB, the requests are 68, 80, 91 and 103 KiB, so
 * the first three round to 100 and the last to 132. If it is 64 KiB, all four round to 32.
 *
 * Columns:
 *   size: bytes that the chain runs through
 *   size_kib: the same in KiB
 *   carveout: the shared memory asked for, as a percentage of the most that an SM can have
 *   model_cycles: the cycles predicted for a load, where the chain is well clear of L1's end
 *   l1_hit_pct: the chase's loads that L1 served
 *   l1_kib: the size at which the latency has risen by half
 *   model_l1_kib: the whole array less the carve-out, where a few KiB are a small part of that
 *   lost_kib: how much smaller L1 is than with cudaFuncCachePreferL1
 *
 * Course: Special paths to memory, 3
 * Results:
 *   *: 10% between cards
 */
#include "lesson.cuh"
#include "pointer_chase/problem.cuh"
#include "pointer_chase/problem_sizes.cuh"

static const int NO_CARVEOUT = cudaSharedmemCarveoutDefault, STEP = 8 * KIB;

static const lesson_plan PLAN = {
    .x = {.name = "size", .min = KIB, .max = 16 * MIB, .multiple_of = LINE_BYTES},
    .y = {.name = "carveout", .values = "0,25,50,100", .quick = "50", .min = 0, .max = 100},
    .counters = "load_hit_sectors",
    .min_samples = 3,
    .max_samples = 3,
    .one_stream = true,
};

/* [show] The two ways to ask for a carve-out */
static void launch(const point *p)
{
    const cudaFuncCache preference = (cudaFuncCache)p->kind;
    const int carveout = p->y;
    CUDA(cudaFuncSetCacheConfig(chase_global, preference));
    CUDA(cudaFuncSetAttribute(chase_global, cudaFuncAttributePreferredSharedMemoryCarveout,
                              carveout));
    run_global_chase(p);
}
/* [end] */

static void add_curve(const char *variant, int carveout, cudaFuncCache preference)
{
    EACH_VALUE (size, "size")
        bench_add({.variant = variant,
                   .x = size,
                   .y = carveout,
                   .kind = preference,
                   .steps = CHASE_STEPS,
                   .timed_only = carveout == NO_CARVEOUT,
                   .reset = link_chain,
                   .launch = launch,
                   .verify = verify_chase});
}

static double model_l1_bytes(const point *p)
{
    const int preference = p->kind, carveout = p->y;
    if (carveout == NO_CARVEOUT)
        return l1_bytes_left(preference == cudaFuncCachePreferShared ? 100 : 0);
    return l1_bytes_left(carveout);
}

/* The point of a curve at this size or just below it, or an absent one. */
static const point *point_at(const point *on_curve, double size)
{
    const int64_t wanted_carveout = on_curve->y;
    const point *found = bench_find("requested");
    EACH_OF (p, on_curve->variant) {
        const int64_t chain_bytes = p->x, carveout = p->y;
        if (carveout == wanted_carveout && chain_bytes <= size && chain_bytes > size - STEP)
            found = p;
    }
    return found;
}

static double l1_kib(const point *p)
{
    const int64_t carveout = p->y;
    const curve latency = latency_curve(p->variant, carveout);
    return curve_crossing(&latency, 1.5 * latency.y[0]) / KIB;
}

/* What holds for a whole curve is predicted and claimed once, at its last point. */
static bool ends_curve(const point *p)
{
    const int64_t chain_bytes = p->x;
    return chain_bytes == sweep_largest("size");
}

/* The two latencies are those of the chain that is surest to fit, and of the one surest not to. */
static void claim_latencies(void)
{
    const point *hit = bench_first("prefer_l1"), *miss = bench_last("prefer_shared");
    EACH_OF (p, "requested") {
        const double chain_bytes = p->x, left = model_l1_bytes(p);
        const bool fits = chain_bytes <= left - 12 * KIB, overflows = chain_bytes > 2 * left;
        record(p, "model_cycles", fits || overflows ? column(fits ? hit : miss, "cycles") : NAN);
        if (fits)
            claim_within("A chain that fits beside the carve-out runs at L1's latency", BY_TIME, p,
                         "cycles", column(p, "model_cycles"), 0.1, miss);
        if (overflows)
            claim_within("A chain of over twice what the carve-out leaves runs at L2's latency",
                         BY_TIME, p, "cycles", column(p, "model_cycles"), 0.1, hit);
    }
}

static void conclude(void)
{
    const point *most_l1 = bench_last("prefer_l1"), *least_l1 = bench_last("prefer_shared");
    EACH_POINT (p) {
        const double chain_bytes = p->x, left = model_l1_bytes(p);
        record(p, "size_kib", chain_bytes / KIB);
        record(p, "l1_hit_pct", l1_hit_pct(p));
        record(p, "l1_kib", l1_kib(p));
        record(p, "model_l1_kib", ends_curve(p) && left >= LEAST_PREDICTED_L1 ? left / KIB : NAN);
        record(p, "lost_kib", l1_kib(most_l1) - l1_kib(p));
    }
    claim_latencies();
    EACH_POINT (p) {
        const int carveout = p->y;
        const double left = model_l1_bytes(p), lost = (model_l1_bytes(most_l1) - left) / KIB;
        if (!ends_curve(p))
            continue;
        if (isnan(left) || left >= LEAST_PREDICTED_L1)
            claim_within("L1 has what the carve-out leaves of the SM's array of fast memory",
                         BY_TIME, p, "l1_kib", left / KIB, 0.1, least_l1);
        if (lost > 0)
            claim_within("L1 loses as many bytes as shared memory gains", BY_TIME, p, "lost_kib",
                         lost, 0.1, most_l1);
        if (carveout == NO_CARVEOUT)
            continue;
        const point *fits = point_at(p, left - 8 * KIB), *overflows = point_at(p, left + 32 * KIB);
        claim_at_least("A chain just smaller than what the carve-out leaves stays in L1",
                       BY_COUNTER, fits, "l1_hit_pct", 95, overflows);
        claim_at_most("A chain 32 KiB larger than what the carve-out leaves often misses in L1",
                      BY_COUNTER, overflows, "l1_hit_pct", 75, fits);
    }
    const double between = model_l1_bytes(most_l1) * 3 / 4;
    bench_cost("Shared memory that crowds data out of L1", point_at(least_l1, between),
               point_at(most_l1, between));
    bench_finding("L1 shrinks from %.0f KiB to %.0f KiB as shared memory takes more of their array",
                  l1_kib(most_l1), l1_kib(least_l1));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    if (!gpu_has(FEATURE_UNIFIED_L1))
        bench_skip("L1 and shared memory are separate on this GPU");
    for (size_t size = STEP; size <= gpu.shared_per_sm + 96 * KIB;
         size += size < 32 * KIB ? STEP / 2 : STEP)
        sweep_offer("size", size);
    new_chain(sweep_largest("size"));

    EACH_VALUE (carveout, "carveout")
        add_curve("requested", carveout, cudaFuncCachePreferNone);
    add_curve("prefer_l1", NO_CARVEOUT, cudaFuncCachePreferL1);
    add_curve("prefer_shared", NO_CARVEOUT, cudaFuncCachePreferShared);
    bench_measure();
    conclude();
    return bench_finish();
}
