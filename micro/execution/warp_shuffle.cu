/* Warp shuffles and votes: exchanging values without memory
 *
 * Question: Each of a warp's 32 lanes has a flag, and every lane needs to know how many of the
 * flags are set. The lanes can exchange values through shared memory. They can also use a shuffle,
 * which reads another lane's register, or a vote, which gathers one bit from every lane. Which is
 * cheapest?
 *
 * Prediction: Adding in pairs, then pairs of pairs, is called a tree, and takes five exchanges for
 * 32 lanes. Through shared memory each exchange is a store and a load, which makes 10 instructions.
 * By shuffle it is 5, so a busy SM runs twice as fast. Each of these instructions takes one clock
 * in the SM's load and store pipe, or two where that pipe has 16 lanes. A vote needs no tree, and
 * takes only the time to count its bits. Nor does the warp-wide sum that Ampere and later GPUs
 * have.
 *
 * Why: A shuffle moves a value from lane to lane in one instruction, and needs neither space nor a
 * barrier. It is not free, as it crosses the same wiring as shared memory does. A vote stays inside
 * the warp's own part of the SM, and then __popc counts the set bits in the special-function pipe.
 *
 * In your code: Use __ballot_sync for flags, __reduce_add_sync for integers and __shfl_xor_sync for
 * anything else. Keep shared memory for exchanges between warps.
 *
 * Exercise: How many warps does each method need to reach its full rate? Work it out from the
 * chart's first two panels, then run --set warps=1,2,4,8,16,32.
 *
 * Answer: A lone warp shows the latency of one count, as each count needs the one before. With w
 * warps, the SM finishes a count every latency / w cycles, until the pipe is full. So the warps
 * needed are the latency divided by the cycles that a count spends in the pipe. If a tree of
 * shuffles has a latency of 150 cycles and spends 5 in the pipe, it needs 30 warps. The tree in
 * shared memory has a similar latency but spends twice as long in the pipe, so it reaches its lower
 * rate with about half as many.
 *
 * Columns:
 *   warps: warps on the SM
 *   cycles_per_count: the SM's cycles for each warp's count; for a lone warp, the latency
 *   model_cycles: the same, predicted for a full SM from the width of the pipe
 *   shared_per_count: loads and stores of shared memory for each count
 *   exchanges_per_count: instructions in the load and store pipe, which also runs shuffles
 *   model_exchanges: the same, predicted for the two trees
 *
 * Course: Threads that cooperate, 1
 */
#include "chains/problem.cuh"
#include "stages.h"
#include "warp_shuffle/counts.cuh"
#include "warp_shuffle/problem_picture.cuh"

static const int STEPS = 2048, UNROLL = 16;

static const lesson_plan PLAN = {
    .x = {.name = "warps", .values = "1,32", .min = 1, .max = WARP_LIMIT},
    .counters = "shared_loads shared_stores lsu_instructions",
    .one_stream = true,
};

/* For the check: asks each lane in turn. */
static __device__ uint32_t count_one_by_one(uint32_t flag)
{
    uint32_t count = 0;
    for (int lane = 0; lane < WARP; lane++)
        count += __shfl_sync(ALL_LANES, flag, lane);
    return count;
}

/* The flag is the value's top bit, so each count depends on the one before. */
template <uint32_t COUNT(uint32_t)>
static __device__ uint32_t step(uint32_t value, uint32_t operand)
{
    return value * operand + COUNT(value >> 31);
}

/* `exchanges` is NaN for a method that has no tree. */
template <uint32_t COUNT(uint32_t)> static void add(const char *variant, double exchanges)
{
    EACH_VALUE (warps, "warps") {
        const point wanted = {.variant = variant, .x = warps, .steps = STEPS};
        const point *p =
            add_chains<uint32_t, step<COUNT>, 1, UNROLL, step<count_one_by_one>>(wanted, warps);
        record(p, "model_exchanges", exchanges);
    }
}

/* A full SM is held back by its pipe, unless its warps are too few to cover their own latency. */
static void claim_cycles(const char *text, const char *variant, double in_pipe, const char *control)
{
    const point *p = bench_find(variant, WARP_LIMIT);
    const double latency = column(bench_find(variant, 1), "cycles");
    const double cycles = isnan(latency) ? in_pipe : longer_stage(in_pipe, latency / WARP_LIMIT);
    record(p, "model_cycles", cycles);
    claim_within(text, BY_TIME, p, "cycles_per_count", cycles, MODEL_TOLERANCE,
                 bench_find(control, WARP_LIMIT));
}

static void claim_times(void)
{
    const double access = pipe_cycles(SPEC_LOAD_STORE_LANES),
                 shuffle = pipe_cycles(SPEC_SHUFFLE_LANES);
    if (claim_applies(!gpu_has(FEATURE_BRANCH_AT_SYNCWARP),
                      "The tree in shared memory is more than its loads and stores on this GPU: "
                      "each __syncwarp comes with a taken branch"))
        claim_cycles("A tree in shared memory takes the time of ten loads and stores", "shared",
                     2 * LEVELS * access, "vote");
    /* NVIDIA gives some GPUs more lanes for shuffles than for the pipe that runs them. One of the
     * two figures must be wrong, so those get no prediction. */
    claim_cycles("A tree of shuffles takes the time of five shuffles", "shuffle",
                 shuffle < access ? NAN : LEVELS * shuffle, "shared");
    claim_cycles("Counting by a vote takes only the time of the __popc that counts its bits",
                 "vote", pipe_cycles(SPEC_SPECIAL_FUNCTION_LANES), "shuffle");
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int warps = p->x;
        record(p, "cycles_per_count", column(p, "cycles") / warps);
        record(p, "shared_per_count",
               per_warp_step(p, "shared_loads") + per_warp_step(p, "shared_stores"));
        record(p, "exchanges_per_count", per_warp_step(p, "lsu_instructions"));
    }
    const point *shared = bench_last("shared"), *shuffle = bench_last("shuffle");
    const point *vote = bench_last("vote");
    claim_within("A tree in shared memory is five stores and five loads", BY_COUNTER, shared,
                 "shared_per_count", 2 * LEVELS, 0.01, shuffle);
    claim_at_most("A tree of shuffles does not touch shared memory", BY_COUNTER, shuffle,
                  "shared_per_count", 0, shared);
    EACH_OF (p, "shared")
        claim_within("A tree in shared memory uses the load and store pipe twice for each level",
                     BY_COUNTER, p, "exchanges_per_count", column(p, "model_exchanges"), 0.01,
                     shuffle);
    EACH_OF (p, "shuffle")
        claim_within("A tree of shuffles uses the load and store pipe once for each level",
                     BY_COUNTER, p, "exchanges_per_count", column(p, "model_exchanges"), 0.01,
                     shared);
    claim_at_most("A vote does not use the load and store pipe", BY_COUNTER, vote,
                  "exchanges_per_count", 0.01, shuffle);
    claim_times();

    const point *lone = bench_find("shuffle", 1);
    bench_figure("warp_sum_latency", column(lone, "cycles"), "cycles", LOWER_IS_BETTER, lone);
    bench_cost("A warp's sum through shared memory", shared, shuffle);
    bench_finding("Shuffles count a warp's flags %.1f× as fast as shared memory, a vote %.1f×",
                  speedup(shuffle, shared), speedup(vote, shared));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    allocate_chains();

    add<count_in_shared>("shared", 2 * LEVELS);
    add<count_by_shuffle>("shuffle", LEVELS);
    if (gpu_has(FEATURE_WARP_REDUCE))
        add<count_by_reduce>("reduce", NAN);
    else
        bench_skip_variant("reduce", "__reduce_add_sync needs %s",
                           feature_needs(FEATURE_WARP_REDUCE));
    add<count_by_vote>("vote", NAN);
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
