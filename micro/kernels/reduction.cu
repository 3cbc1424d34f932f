/* Reduction: adding up an array at the speed of DRAM
 *
 * Question: A reduction combines many values into one, as a sum does. It reads each number once and
 * writes almost nothing, so it could be as fast as reading the array. Why is the obvious kernel
 * hundreds of times slower than that?
 *
 * Prediction: We add up the same array in four ways. In the first, each thread adds its element to
 * the total with an atomic, and atomics on one address take turns. In the second, a block of 512
 * threads first adds its elements in pairs, as a tree in shared memory. That leaves one atomic for
 * each block, but its 9 rounds need a barrier each. The third builds the tree from shuffles, which
 * pass values between the lanes of a warp. That leaves one barrier, and one store to shared memory
 * for each warp. In the fourth, each thread first adds 16 floats by itself, which it loads as four
 * vectors of 16 bytes. This one takes the time that DRAM needs to deliver the bytes, for a sum and
 * for a dot product alike. That holds if the array is far larger than L2, and if there are enough
 * SMs to take all that DRAM delivers.
 *
 * Why: All four kernels read the same bytes from DRAM. They differ in how many loads they have on
 * their way at once. A block that is busy with its tree is loading nothing. One float for each
 * thread is too little to keep DRAM busy while each load makes its long trip. On a large GPU, even
 * one atomic for each block forms a queue. The last kernel has 16 times as many bytes on their way
 * for each thread, and each of its trees and atomics serves 16 times as many elements.
 *
 * In your code: Call the library CUB, or Thrust, which is built on it. To sum inside a kernel of
 * your own, add in registers first, then across the warp, then across the block. Floats added by
 * atomics arrive in any order, so the last bits of the total can change from run to run. CUB's do
 * not.
 *
 * Exercise: Run --set size=64K,1M,16M. Leave the atomics aside. Below what size does the choice of
 * kernel stop mattering, and what is being timed there?
 *
 * Answer: Every sum has a fixed cost of a few microseconds: the total is cleared, a kernel starts,
 * and its first loads go to DRAM and back. The bytes add their own time to that. At 500 GB/s, 64
 * KiB take 0.13 µs, 1 MiB takes 2 µs and 16 MiB take 34 µs. So at 64 KiB the kernels take about the
 * same time, and it is the fixed cost that is being timed. At 16 MiB the last kernel is ahead,
 * unless DRAM is so slow that a tree keeps up with it. The change comes near the size that DRAM
 * delivers in a few microseconds, which is a few MiB or less.
 *
 * Columns:
 *   size: bytes read; a dot product has half of them in each array
 *   model_gb_per_s: the rate of the kernels with vector loads, predicted where DRAM sets its pace
 *   pct_of_library: the rate as a share of CUB's for a sum, and of cuBLAS's for a dot product
 *   elements_per_atomic: floats read for each atomic request; a request serves up to a warp
 *   elements_per_load: floats read by each warp-wide load
 *   shared_stores_per_warp: stores to shared memory for each 32 floats
 *   instructions_per_warp: warp instructions for each 32 floats
 *   barrier_cycles: cycles that warps waited at barriers, for each 32 floats
 *
 * Course: First real kernels, 5
 * Diagnoses: atomic_sum
 */
#include "reduction/baseline.cuh"
#include "reduction/check.cuh"
#include "reduction/ladder.cuh"
#include "reduction/problem.cuh"
#include "reduction/problem_picture.cuh"
#include "stages.h"

static const lesson_plan PLAN = {
    .x = {.name = "size", .min = 8, .max = 4 * GIB, .multiple_of = 2 * sizeof(float)},
    .counters =
        "reduction_requests shared_stores load_requests instructions stall_barrier dram_read_bytes",
    .min_samples = 9,
    .calibration = "dram_read_gb_per_s l2_read_gb_per_s",
    .one_stream = true,
};

static const int64_t LARGEST_FOR_ATOMICS = 16 * MIB;
static const method CUB_SUM = {"cub", reduce_cub, false};
static const method CUBLAS_DOT = {"cublas_dot", reduce_cublas_dot, true};
static reduction largest;

static const method *method_of(const point *p)
{
    return (const method *)p->data;
}

static reduction problem(const point *p)
{
    const int64_t size = p->x;
    const int floats = size / sizeof(float);
    if (method_of(p)->is_dot)
        return {largest.x, largest.y, largest.total, floats / 2};
    return {largest.x, NULL, largest.total, floats};
}

static void launch(const point *p)
{
    CUDA(method_of(p)->reduce(problem(p), 0));
}

static void verify(const point *p)
{
    expect_total(problem(p));
}

static void add(const method *how, int64_t size)
{
    bench_add({.variant = how->variant,
               .x = size,
               .data = how,
               .bytes = (double)size,
               .launch = launch,
               .verify = verify});
}

/* Reading a small array is over before DRAM is fully busy. */
static void predict_rate(const point *p)
{
    if (p->bytes < 2.0 * gpu.l2_bytes)
        return;
    record(p, "model_gb_per_s", gpu_measured("dram_read_gb_per_s"));
    claim_within("With enough loads in flight, a reduction runs at the speed of DRAM", BY_TIME, p,
                 "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, bench_last("atomics"));
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int64_t size = p->x;
        const point *library = bench_find(method_of(p)->is_dot ? "cublas_dot" : "cub", size);
        const double elements = p->bytes / sizeof(float);
        record(p, "model_gb_per_s", NAN); /* unless predict_rate() has one */
        record(p, "pct_of_library", 100 * speedup(p, library));
        record(p, "elements_per_atomic", elements / column(p, "reduction_requests"));
        record(p, "elements_per_load", elements / column(p, "load_requests"));
        record(p, "shared_stores_per_warp", column(p, "shared_stores") / elements * WARP);
        record(p, "instructions_per_warp", column(p, "instructions") / elements * WARP);
        record(p, "barrier_cycles",
               column(p, "stall_barrier") * column(p, "instructions_per_warp"));
    }
    const point *atomics = bench_last("atomics"), *tree = bench_last("shared_tree");
    const point *shuffles = bench_last("shuffles"), *vectors = bench_last("vectors");
    const point *dot = bench_last("vectors_dot");
    claim_within("With a tree in shared memory, a sum makes one atomic for each block", BY_COUNTER,
                 tree, "elements_per_atomic", THREADS, 0.01, atomics);
    claim_within("With shuffles, a sum makes one store to shared memory for each warp", BY_COUNTER,
                 shuffles, "shared_stores_per_warp", 1, 0.01, tree);
    claim_within("A 16-byte load fetches 128 floats for a warp", BY_COUNTER, vectors,
                 "elements_per_load", QUAD * WARP, 0.01, shuffles);
    EACH_POINT (p)
        if (p == tree || p == vectors || p == dot)
            claim_within("Slow or fast, a reduction reads each byte from DRAM once", BY_COUNTER, p,
                         "dram_read_bytes", p->bytes, 0.01, NULL);
    const bool dram_limits = claim_applies(
        dram_limits_streaming(),
        "The SMs, not DRAM, limit a sum here: they read %.0f GB/s from DRAM and only %.0f from L2",
        gpu_measured("dram_read_gb_per_s"), gpu_measured("l2_read_gb_per_s"));
    if (dram_limits) {
        predict_rate(vectors);
        predict_rate(dot);
    }

    bench_figure("reduction_sum", column(vectors, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, vectors);
    /* The atomics stop at a smaller size than the rest, so the two are compared there. */
    const int64_t common_size = atomics->x;
    const point *same_job = bench_find("vectors", common_size);
    bench_cost("Summing with an atomic for each element", atomics, same_job);
    if (dram_limits)
        bench_finding(
            "A sum of %.3g MiB runs at %.1f GB/s with atomics, and %.0f GB/s with wide loads",
            (double)common_size / MIB, column(atomics, "gb_per_s"), column(same_job, "gb_per_s"));
    else
        bench_finding("The SMs, not DRAM, limit a sum here: with wide loads it runs at %.0f GB/s",
                      column(vectors, "gb_per_s"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t large = min(bytes_beyond_l2(16, 2), (size_t)PLAN.x.max);
    sweep_offer("size", large);
    sweep_offer("size", large / 256);
    if (!bench_quick()) {
        sweep_offer("size", large / 32 + 8); /* these two sums end part of the way through a quad */
        sweep_offer("size", large / 16 * 3 + 24);
    }
    largest.count = sweep_largest("size") / sizeof(float);
    largest.x = new_whole_numbers(largest.count);
    largest.y = new_whole_numbers(largest.count / 2);
    largest.total = new_buffer(float, 1, ON_DEVICE, OUTPUT);
    const bool has_cub = library_for(CUB_SUM.variant, "CUB");
    const bool has_cublas = library_for(CUBLAS_DOT.variant, "cuBLAS");
    if (sweep_values("size")->at[0] > LARGEST_FOR_ATOMICS)
        bench_skip_variant("atomics", "it would take too long at these sizes");

    EACH_VALUE (size, "size") {
        for (int rung = size > LARGEST_FOR_ATOMICS ? SHARED_TREE : ATOMICS; rung <= VECTORS; rung++)
            add(&LADDER[rung], size);
        if (has_cub)
            add(&CUB_SUM, size);
        add(&LADDER[VECTORS_DOT], size);
        if (has_cublas)
            add(&CUBLAS_DOT, size);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
