/* Synchronisation: the price of a barrier or a fence, by its reach
 *
 * Question: A barrier, such as __syncthreads, makes threads wait for each other. A fence, such as
 * __threadfence, makes one thread wait until other threads can see its stores. Each has a scope,
 * which is the group of threads that it covers. What does each cost for a warp, a block, a cluster
 * of blocks and the whole GPU?
 *
 * Prediction: The further apart the threads are, the more it costs. A warp whose lanes are already
 * together has nothing to wait for, though on some GPUs it takes a branch to find that out. A
 * block's barrier stays within the SM, which counts the arriving threads at 16 a clock, so each
 * further warp adds two cycles. A fence that reaches beyond the block waits for at least one round
 * trip to the L2 cache. A barrier for the whole grid waits for at least three.
 *
 * Why: The SM counts a block's warps in hardware. They share one L1 cache, so their stores need go
 * no further. Other SMs see a store only when it has reached L2, so a wider fence must wait for
 * that round trip. A cluster's barrier includes such a fence. A grid's barrier is made in software:
 * between two block barriers come a fence, an atomic add at L2, and a loop that reads the count
 * until every block has arrived.
 *
 * In your code: Use the narrowest scope that covers the threads which share the data. Make many
 * stores and then one fence, rather than a fence for each store.
 *
 * Exercise: Time the block's barrier with --set threads=32,64,128,256,512,1024. How many cycles
 * does each warp add?
 *
 * Answer: A warp is 32 threads, and the SM counts 16 in a clock, so each adds 2 cycles. The cycles
 * should lie on a straight line: a block of 1,024 threads has 31 more warps than one of 32, and
 * takes about 62 cycles more. The time with one warp is the barrier's own latency. On a GPU whose
 * SM counts at another rate, the slope is 32 divided by that rate.
 *
 * Columns:
 *   threads: threads in a block; there is one block for each SM
 *   model_cycles: the cycles predicted for a block's barrier, from those of the smallest block
 *   barrier_wait_pct: the share of a warp's time spent stalled at a block's barrier
 *   fence_wait_pct: the share spent stalled at a fence
 *   instructions_per_step: a warp's instructions for each barrier or fence, with one multiply-add
 *
 * Course: Threads that cooperate, 2
 * Diagnoses: wide_fences
 * Results:
 *   block_fence: card, 8% between runs, 10% between cards
 *   system_fence: host, 8% between runs
 */
#include "sm_timing/problem.cuh"
#include "synchronization/barriers.cuh"

static const int USUAL_THREADS = 256;

static const lesson_plan PLAN = {
    .x = {.name = "threads",
          .values = "32,256",
          .min = WARP,
          .max = BLOCK_LIMIT,
          .multiple_of = WARP},
    .counters = "instructions active_warps ipc stall_barrier stall_fence",
    .calibration = "l2_latency_ns",
    .one_stream = true,
};

typedef void kernel(uint32_t *results, uint32_t *messages, const uint32_t *seeds, int steps,
                    cycle_count *cycles);

static uint32_t *in, *exchanged, *out;

/* Each thread must have ended with its partner's value. */
__global__ void check_results(const uint32_t *results, const uint32_t *seeds, barrier_group group,
                              int steps)
{
    const uint32_t seed = seeds[partner(group)];
    uint32_t value = seed;
    for (int step = 0; step < steps; step++)
        value = value * value + seed;
    expect_equal(thread_index(), results[thread_index()], value);
}

/* One for each SM, in whole clusters. */
static int blocks(barrier_group group)
{
    return gpu.sm_count - (group == ONE_CLUSTER ? gpu.sm_count % CLUSTER_BLOCKS : 0);
}

static void launch(const point *p)
{
    const barrier_group group = (barrier_group)p->kind;
    const int threads = p->x;
    const void *code = p->data;
    int steps = p->steps;
    cycle_count *cycles = reported_cycles();
    void *arguments[] = {&out, &exchanged, &in, &steps, &cycles};
    /* A cooperative launch promises that all blocks run at once, or a grid's barrier could hang. */
    if (group == WHOLE_GRID)
        CUDA(cudaLaunchCooperativeKernel(code, blocks(group), threads, arguments, 0, 0));
    else
        CUDA(cudaLaunchKernel(code, blocks(group), threads, arguments, 0, 0));
}

static void verify(const point *p)
{
    const barrier_group group = (barrier_group)p->kind;
    const int threads = p->x;
    check_results<<<blocks(group), threads>>>(out, in, group, p->steps);
}

static void add(const char *variant, kernel *code, barrier_group group, double steps)
{
    if ((group == ONE_CLUSTER && !gpu_has(FEATURE_CLUSTERS)) ||
        (group == WHOLE_GRID && !gpu_attribute(cudaDevAttrCooperativeLaunch)))
        return bench_skip_variant(variant, "this GPU does not have that barrier");
    EACH_VALUE (threads, "threads")
        bench_add({.variant = variant,
                   .x = threads,
                   .kind = group,
                   .data = (const void *)code,
                   .steps = steps,
                   .cache = WARM_L2,
                   .launch = launch,
                   .verify = verify});
}

static const point *usual(const char *variant)
{
    return bench_find(variant, USUAL_THREADS);
}

static void claim_barriers_in_sm(void)
{
    const point *none = usual("none"), *warp = usual("warp_barrier");
    const point *block = usual("block_barrier"), *smallest = bench_first("block_barrier");
    claim_within("A block's barrier is one instruction", BY_COUNTER, block, "instructions_per_step",
                 column(none, "instructions_per_step") + 1, 0.02, usual("grid_barrier"));
    if (claim_applies(!gpu_has(FEATURE_BRANCH_AT_SYNCWARP),
                      "__syncwarp is not free on this GPU: each one comes with a taken branch"))
        claim_at_most(
            "A warp that is together passes its barrier sooner than it does a multiply-add",
            BY_TIME, warp, "cycles", 2 * column(none, "cycles"), block);
    EACH_OF (p, "block_barrier") {
        const int threads = p->x, more_warps = (threads - smallest->x) / WARP;
        if (p == smallest)
            continue;
        record(p, "model_cycles",
               column(smallest, "cycles") + more_warps * pipe_cycles(SPEC_BARRIER_LANES));
        claim_within(
            "Each further warp makes a block's barrier longer by the time to count its threads",
            BY_TIME, p, "cycles", column(p, "model_cycles"), MODEL_TOLERANCE,
            bench_find("warp_barrier", threads));
    }
}

static double l2_trip_cycles(const point *p)
{
    return gpu_measured("l2_latency_ns") * column(p, "sm_mhz") / 1e3;
}

static void claim_trips_to_l2(void)
{
    const point *block = usual("block_barrier"), *grid = usual("grid_barrier");
    const point *far = usual("device_fence");
    claim_at_least("A fence for the device waits for a round trip to L2", BY_TIME, far, "cycles",
                   l2_trip_cycles(far), usual("block_fence"));
    claim_at_least("A fence for the device stalls its warp for most of the time", BY_COUNTER, far,
                   "fence_wait_pct", 50, block);
    if (!gpu_attribute(cudaDevAttrCooperativeLaunch))
        return;
    claim_at_least("A grid's barrier makes three trips to L2: a fence, an atomic and a poll",
                   BY_TIME, grid, "cycles", 3 * l2_trip_cycles(grid), block);
    claim_at_least("During a grid's barrier, most warps are waiting at their own block's barrier",
                   BY_COUNTER, grid, "barrier_wait_pct", 50, far);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const barrier_group group = (barrier_group)p->kind;
        const int threads = p->x, warps = blocks(group) * threads / WARP;
        const double cycles_per_instruction = per(p, "active_warps", "ipc");
        record(p, "barrier_wait_pct", 100 * column(p, "stall_barrier") / cycles_per_instruction);
        record(p, "fence_wait_pct", 100 * column(p, "stall_fence") / cycles_per_instruction);
        record(p, "instructions_per_step", column(p, "instructions") / warps / p->steps);
    }
    const char *const figures[] = {"block_barrier", "cluster_barrier", "grid_barrier",
                                   "block_fence",   "device_fence",    "system_fence"};
    for (int i = 0; i < COUNT_OF(figures); i++)
        EACH_OF (p, figures[i])
            if (p == usual(figures[i]))
                bench_figure(p->variant, column(p, "cycles"), "cycles", LOWER_IS_BETTER, p);

    claim_barriers_in_sm();
    claim_trips_to_l2();

    const point *block = usual("block_barrier"), *near = usual("block_fence"),
                *far = usual("device_fence");
    bench_cost("A device fence where a block's would do", far, near);
    bench_finding("A block's barrier takes %.0f cycles, but a fence for the whole GPU takes %.0f",
                  column(block, "cycles"), column(far, "cycles"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t threads = gpu.sm_count * BLOCK_LIMIT;
    in = new_buffer(uint32_t, threads, ON_DEVICE, RANDOM_BITS);
    exchanged = new_buffer(uint32_t, threads, ON_DEVICE, OUTPUT);
    out = new_buffer(uint32_t, threads, ON_DEVICE, OUTPUT);

    const int many = 8192, few = 256; /* steps, for the cheap kinds and for the dear ones */
    add("none", repeat_barrier<no_barrier, ONE_THREAD>, ONE_THREAD, many);
    add("warp_barrier", repeat_barrier<warp_barrier, ONE_WARP>, ONE_WARP, many);
    add("block_barrier", repeat_barrier<block_barrier, ONE_BLOCK>, ONE_BLOCK, many);
    add("cluster_barrier", repeat_in_clusters, ONE_CLUSTER, few);
    add("grid_barrier", repeat_barrier<grid_barrier, WHOLE_GRID>, WHOLE_GRID, few);
    add("block_fence", repeat_fence<block_fence>, ONE_THREAD, many);
    add("device_fence", repeat_fence<device_fence>, ONE_THREAD, few);
    add("system_fence", repeat_fence<system_fence>, ONE_THREAD, few);
    bench_measure();
    conclude();
    return bench_finish();
}
