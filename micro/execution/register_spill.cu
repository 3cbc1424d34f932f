/* Register spills: when a thread's values do not fit
 *
 * Question: A thread keeps its variables in registers. Those that do not fit are spilled: the
 * compiler moves them to local memory, which is private to the thread but lies in DRAM, behind the
 * caches. Here each thread updates an array of 96 floats, round after round. What happens when
 * __launch_bounds__ leaves it fewer registers than that? And what if one index into the array is
 * unknown until run time?
 *
 * Prediction: With r registers, at least 96 - r values must be loaded and stored in every round.
 * One run-time index sends the whole array to memory. Every word that is stored goes to the L2
 * cache, so the kernel takes as long as L2 needs to take in those bytes. That holds while L1 and L2
 * have room for all that is spilled. Beyond that, it takes longer still.
 *
 * Why: Asking for b blocks on an SM caps a thread's registers, as the blocks must share them. With
 * 65,536 registers and 8 blocks of 128 threads, each thread gets 64. Loads from local memory mostly
 * hit in L1, but stores are passed on to L2. An SM can send L2 only a few words in the clock in
 * which it could do 64 or 128 multiply-adds. An instruction names its registers by number, so an
 * array can stay in registers only if the compiler knows every index.
 *
 * In your code: `nvcc -Xptxas -v` prints each kernel's spills and its stack frame. Do not buy
 * occupancy with spills in an inner loop. Unroll the loops that index a small array, or put the
 * array in shared memory.
 *
 * Exercise: Run with --metrics dram_write_bytes, which needs counters. How much of what is spilled
 * gets as far as DRAM?
 *
 * Answer: That depends on whether the spills fit in L2. A thread stores to the same addresses in
 * each of its 256 rounds, and L2 writes a line to DRAM only when it needs the room. The space in
 * use is local_bytes x resident_threads x the number of SMs. For example, 280 bytes x 1,024 threads
 * x 40 SMs is 11 MB. Where that fits well within L2, only a small share of the stores reaches DRAM.
 * Where it does not, as in a T4's 4 MB, lines are pushed out before the next round comes, and most
 * of the stores reach DRAM.
 *
 * Columns:
 *   min_blocks: blocks of 128 threads that __launch_bounds__ asks an SM to hold
 *   registers: registers that the compiler gave each thread
 *   local_bytes: local memory that it gave each thread
 *   resident_threads: threads that an SM holds at once
 *   loads_per_round: words that a thread loaded from local memory in each round
 *   model_loads: the least that it could be; none for a cap that leaves a register for each value
 *   stores_per_round: words that it stored there
 *   l2_writes_per_round: words that it wrote to L2
 *   slowdown: the time over that of the kernel with no cap
 *   model_slowdown: the same, predicted from the words stored and L2's rate
 *
 * Course: Warps and blocks, 6
 * Diagnoses: local_memory
 */
#include "lesson.cuh"

static const int THREADS = 128, VALUES = 96, ROUNDS = 256, MOST_BLOCKS = 8;

static const lesson_plan PLAN = {
    .x = {.name = "min_blocks", .values = "4,5,6,7,8", .quick = "8", .min = 4, .max = MOST_BLOCKS},
    .counters = "local_load_sectors local_store_sectors l2_write_sectors",
    .calibration = "l2_write_gb_per_s",
    .one_stream = true,
};

typedef void kernel(float *sums, const float *values, int chosen);

static float *in, *out, *wanted;
static size_t threads;

static __device__ float blend(float value, float neighbour)
{
    return fmaf(neighbour, 1.0f / ROUNDS, value);
}

/* [fast] With constant indices and enough registers, the array never touches memory */
/* Unrolling makes every index into `held` a constant, except perhaps `chosen`. */
static __device__ __forceinline__ void blend_values(float *sums, const float *values, int chosen)
{
    float held[VALUES], sum = 0;
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        held[i] = values[thread_index() + i];
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        held[chosen] += 1;
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            held[i] = blend(held[i], held[(i + 1) % VALUES]);
    }
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        sum += held[i];
    sums[thread_index()] = sum;
}
/* [end] */

/* [slow] Two ways to send it to memory: too many blocks for an SM, or a run-time index */
/* The compiler knows every index, so the array stays in registers as far as the cap allows. */
template <int MIN_BLOCKS>
__global__ void __launch_bounds__(THREADS, MIN_BLOCKS)
    with_constant_index(float *sums, const float *values, int)
{
    blend_values(sums, values, 0);
}

/* There is no cap, and `chosen` is 0 here too, but only the host knows that. */
__global__ void __launch_bounds__(THREADS, 1)
    with_run_time_index(float *sums, const float *values, int chosen)
{
    blend_values(sums, values, chosen);
}
/* [end] */

/* For the check: the same in plain loops, which is slow, so it runs only once. */
__global__ void find_sums(float *sums, const float *values)
{
    float held[VALUES], sum = 0;
    memcpy(held, &values[thread_index()], sizeof held);
#pragma unroll 1
    for (int step = 0; step < ROUNDS * VALUES; step++) {
        const int i = step % VALUES;
        held[i] = blend(held[i] + (i == 0), held[(i + 1) % VALUES]);
    }
    for (int i = 0; i < VALUES; i++)
        sum += held[i];
    sums[thread_index()] = sum;
}

static void launch(const point *p)
{
    kernel *const code = (kernel *)p->data;
    code<<<threads / THREADS, THREADS>>>(out, in, 0);
}

static void verify(const point *)
{
    expect_arrays_equal(out, wanted, threads);
}

static void add(const char *variant, int min_blocks, kernel *code, bool all_in_memory)
{
    cudaFuncAttributes compiled;
    CUDA(cudaFuncGetAttributes(&compiled, (const void *)code));
    const point *p = bench_add({.variant = variant,
                                .x = min_blocks,
                                .data = (const void *)code,
                                .flops = 2.0 * threads * ROUNDS * VALUES,
                                .launch = launch,
                                .verify = verify});
    const double loads = all_in_memory ? VALUES : fmax(0, VALUES - compiled.numRegs);
    record(p, "registers", compiled.numRegs);
    record(p, "local_bytes", compiled.localSizeBytes);
    /* Under a cap that only just holds the array, spills depend on what else the compiler keeps. */
    record(p, "model_loads", min_blocks && loads == 0 ? NAN : loads);
    record(p, "resident_threads", resident_blocks((const void *)code, THREADS, 0) * THREADS);
}

static double words_per_round(const point *p, const char *sectors)
{
    return column(p, sectors) * SECTOR_BYTES / sizeof(float) / threads / ROUNDS;
}

/* A cache cannot be filled to its last line, so spills count as fitting in four fifths of it.
 * An L1 that is apart from shared memory is too small to count. */
static bool overflows_caches(const point *p, double stored_words)
{
    const double per_sm = column(p, "resident_threads") * stored_words * sizeof(float), room = 0.8;
    return !gpu_has(FEATURE_UNIFIED_L1) || per_sm > room * gpu_spec(SPEC_L1_AND_SHARED_KIB) * KIB ||
           per_sm * gpu.sm_count > room * gpu.l2_bytes;
}

/* `stored_words` is what a thread stores in each round. */
static void claim_time(const point *p, double stored_words)
{
    const point *roomy = bench_first("capped");
    const point *control = column(roomy, "local_bytes") == 0 ? roomy : NULL;
    const double stored_bytes = stored_words * sizeof(float) * threads * ROUNDS;
    const double stores_us = stored_bytes / gpu_measured("l2_write_gb_per_s") / 1e3;
    const double arithmetic_us = column(bench_find("uncapped"), "time_us");
    if (stores_us < 3 * arithmetic_us) /* the arithmetic would count too */
        return;
    const double slowdown = stores_us / arithmetic_us;
    if (overflows_caches(p, stored_words))
        return claim_at_least("Spills that overflow a cache take at least the time of their stores",
                              BY_TIME, p, "slowdown", (1 - MODEL_TOLERANCE) * slowdown, control);
    record(p, "model_slowdown", slowdown);
    claim_within("Spills take as long as L2 needs to take in their stores", BY_TIME, p, "slowdown",
                 slowdown, MODEL_TOLERANCE, control);
}

static void conclude(void)
{
    const point *uncapped = bench_find("uncapped"), *tightest = bench_last("capped");
    const point *indexed = bench_find("run_time_index");
    EACH_POINT (p) {
        record(p, "loads_per_round", words_per_round(p, "local_load_sectors"));
        record(p, "stores_per_round", words_per_round(p, "local_store_sectors"));
        record(p, "l2_writes_per_round", words_per_round(p, "l2_write_sectors"));
        record(p, "slowdown", speedup(uncapped, p));
    }
    claim_within("With enough registers, a thread loads nothing from local memory", BY_COUNTER,
                 uncapped, "loads_per_round", column(uncapped, "model_loads"), 0, indexed);
    EACH_OF (p, "capped")
        if (column(p, "model_loads") > 0)
            claim_at_least(
                "The values that do not fit in registers are loaded again in every round",
                BY_COUNTER, p, "loads_per_round", column(p, "model_loads"), uncapped);
    claim_within("One run-time index sends the whole array through memory", BY_COUNTER, indexed,
                 "loads_per_round", column(indexed, "model_loads"), 0.05, uncapped);
    claim_within("Every store to local memory is written through to L2", BY_COUNTER, indexed,
                 "l2_writes_per_round", column(indexed, "stores_per_round"), 0.02, uncapped);
    claim_time(indexed, VALUES);
    /* How much a cap spills is the compiler's choice, which only the counter tells. */
    EACH_OF (p, "capped")
        if (!isnan(column(p, "stores_per_round")))
            claim_time(p, column(p, "stores_per_round"));
    bench_cost("A register cap that forces spills", tightest, uncapped);
    bench_cost("Indexing a thread's array at run time", indexed, uncapped);
    bench_finding(
        "A kernel that needs %.0f registers takes %.0f× as long when it is given only %.0f",
        column(uncapped, "registers"), column(tightest, "slowdown"), column(tightest, "registers"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    threads = (size_t)gpu.sm_count * 32 * THREADS;
    in = new_buffer(float, threads + VALUES, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, threads, ON_DEVICE, OUTPUT);
    wanted = new_buffer(float, threads, ON_DEVICE, ZEROS);
    find_sums<<<threads / THREADS, THREADS>>>(wanted, in);
    CUDA(cudaGetLastError());

    kernel *const capped[] = {with_constant_index<4>, with_constant_index<5>,
                              with_constant_index<6>, with_constant_index<7>,
                              with_constant_index<8>};
    add("uncapped", 0, with_constant_index<1>, false);
    EACH_VALUE (min_blocks, "min_blocks")
        add("capped", min_blocks, capped[min_blocks - PLAN.x.min], false);
    add("run_time_index", 0, with_run_time_index, true);
    bench_measure();
    conclude();
    return bench_finish();
}
