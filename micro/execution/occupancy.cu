/* Occupancy: what limits the warps on an SM, and when that matters
 *
 * Question: An SM (streaming multiprocessor) holds several blocks at once, and switches among their
 * warps. The share of its warp slots that are filled is called the occupancy. What limits it, and
 * does a kernel need every slot? Here one kernel adds up a large array, while we vary its block
 * size, its registers and its shared memory.
 *
 * Prediction: An SM takes whole blocks until it runs out of block slots, thread slots, registers or
 * shared memory, so the number of warps moves in steps. For example, 65,536 registers hold seven
 * blocks of 128 threads that use 72 registers each, which is 28 warps. By Little's law, the
 * bandwidth is the bytes in flight (asked for, but not yet arrived) divided by DRAM's latency,
 * until DRAM can give no more. So a kernel with one 4-byte load in flight for each thread speeds up
 * with every extra warp, whichever limit is at work. With 128 bytes in flight for each thread, a
 * few warps are enough.
 *
 * Why: A warp that waits for memory does nothing else. Bandwidth therefore comes from having many
 * bytes on their way at once. Many warps can ask for a little each, or a few warps can each ask for
 * a lot before they use any of it. Occupancy is only one of these two ways.
 *
 * In your code: Use blocks of 128 to 512 threads. `nvcc -Xptxas -v` prints the registers and shared
 * memory that a kernel uses. Before you give up either to gain occupancy, try more independent
 * loads in each thread.
 *
 * Exercise: Work out how many warps your GPU's SM holds with blocks of 96, 672 and 736 threads.
 * Then check with --set threads=96,672,736.
 *
 * Answer: The blocks have 3, 21 and 23 warps. Divide the SM's warp slots by that, round down to
 * whole blocks, and multiply back. An SM with 64 warp slots holds 21, 3 and 2 blocks, which is 63,
 * 63 and 46 warps. One with 32 slots, such as a T4's, holds 10, 1 and 1 blocks, which is 30, 21 and
 * 23 warps. With 48 slots the warps are 48, 42 and 46. None of these needs more block slots than
 * the SM has, and the kernel uses too few registers for those to matter. So a slightly larger block
 * can cost a whole block's worth of warps.
 *
 * Columns:
 *   threads: threads in a block (128 where not given)
 *   shared_kib: shared memory that each block reserves
 *   live_values: values that each thread must hold in registers at once
 *   registers: registers that the compiler gave each thread
 *   model_warps: warps that fit on an SM, by CUDA's occupancy calculator
 *   in_flight_kib: the loads that those warps can have on their way, as far as L1 has room for them
 *   model_gb_per_s: the bandwidth predicted; none near the knee, where queues add to the latency
 *
 * Course: Warps and blocks, 3
 * Diagnoses: low_occupancy
 */
#include "lesson.cuh"
#include "occupancy/problem_model.cuh"
#include "occupancy/problem_picture.cuh"

static const int DEFAULT_THREADS = 128, WORDS_PER_THREAD = 64, WIDE_LOADS = 8;
static const int MOST_LIVE = 128;

static const lesson_plan PLAN = {
    .x = {.name = "threads",
          .values = "32,64,128,192,256,320,384,448,512,576,640,704,768,832,896,960,1024",
          .quick = "32,256",
          .min = WARP,
          .max = 1024,
          .multiple_of = WARP},
    .y = {.name = "shared_kib", .min = 1, .max = 256},
    .z = {.name = "live_values",
          .values = "8,16,24,32,40,48,56,64,72,80,88,96,112,128",
          .quick = "128",
          .min = REGISTER_UNIT,
          .max = MOST_LIVE,
          .multiple_of = REGISTER_UNIT},
    .counters = "active_warps",
    .revision = 2,
    .calibration = "dram_read_gb_per_s dram_latency_ns",
    .one_stream = true,
};

typedef void kernel(uint32_t *sums, const uint32_t *words);

static uint32_t *in, *out;
static size_t word_count;

/* Makes LIVE values and uses them last to first, so that all of them need a register at once. */
template <int LIVE> static __device__ uint32_t occupy_registers(uint32_t seed)
{
    uint32_t held[LIVE], mixed = 0;
#pragma unroll
    for (int i = 0; i < LIVE; i++)
        held[i] = i ? held[i - 1] * held[i - 1] + seed : seed;
#pragma unroll
    for (int i = LIVE - 1; i >= 0; i--)
        mixed = (mixed | 1) * mixed + held[i];
    return mixed;
}

/* [show] One kernel, with one small load in flight or with eight wide ones */
/* Each thread sums its share of the block's words, with IN_FLIGHT loads on their way at a time.
 * Left alone, the compiler would save registers by adding up some loads before it starts others.
 * For wide loads, the second bound tells it that one block on an SM is enough. */
template <typename WORD, int IN_FLIGHT, int LIVE>
__global__ void __launch_bounds__(IN_FLIGHT *LIVE > 1 ? DEFAULT_THREADS : 1024,
                                  IN_FLIGHT > 1 ? 1 : 0)
    sum_words(uint32_t *sums, const uint32_t *words)
{
    const WORD *next = (const WORD *)(words + (size_t)blockIdx.x * blockDim.x * WORDS_PER_THREAD);
    uint32_t sum = 0;
#pragma unroll 1
    for (int done = 0; done < WORDS_PER_THREAD; done += IN_FLIGHT * sizeof(WORD) / 4) {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            sum += sum_of_parts(next[i * blockDim.x + threadIdx.x]);
        next += IN_FLIGHT * blockDim.x;
    }
    sums[thread_index()] = occupy_registers<LIVE>(sum);
}
/* [end] */

static const void *const LEAN_KERNEL = (const void *)sum_words<uint32_t, 1, 1>;

template <int LIVE>
__global__ void check_sums(const uint32_t *sums, const uint32_t *words, int words_per_load)
{
    words += (size_t)blockIdx.x * blockDim.x * WORDS_PER_THREAD;
    uint32_t sum = 0;
    for (int i = 0; i < WORDS_PER_THREAD; i++)
        sum += words[(i / words_per_load * blockDim.x + threadIdx.x) * words_per_load +
                     i % words_per_load];
    expect_equal(thread_index(), sums[thread_index()], occupy_registers<LIVE>(sum));
}

static int threads(const point *p)
{
    const int swept_threads = p->x; /* 0 in the variants that sweep something else */
    return swept_threads ? swept_threads : DEFAULT_THREADS;
}

static unsigned blocks(const point *p)
{
    return p->bytes / sizeof(uint32_t) / WORDS_PER_THREAD / threads(p);
}

static void launch(const point *p)
{
    kernel *const sum = (kernel *)p->data;
    const int shared_kib = p->y;
    sum<<<blocks(p), threads(p), shared_kib * KIB>>>(out, in);
}

template <int LIVE> static void verify(const point *p)
{
    const int words_per_load = p->kind;
    check_sums<LIVE><<<blocks(p), threads(p)>>>(out, in, words_per_load);
}

template <typename WORD, int IN_FLIGHT, int LIVE>
static void add(const char *variant, int block_threads, int shared_kib)
{
    const void *code = (const void *)sum_words<WORD, IN_FLIGHT, LIVE>;
    if (shared_kib * KIB > gpu.shared_per_block)
        return bench_skip_variant(variant, "a block cannot have %d KiB on this GPU", shared_kib);
    allow_shared_bytes(code, gpu.shared_per_block);
    const size_t per_block = WORDS_PER_THREAD * (block_threads ? block_threads : DEFAULT_THREADS);
    const double bytes = word_count / per_block * per_block * sizeof(uint32_t);
    const point *p = bench_add({.variant = variant,
                                .x = block_threads,
                                .y = shared_kib,
                                .z = LIVE > 1 ? LIVE : 0,
                                .kind = sizeof(WORD) / 4,
                                .data = code,
                                .bytes = bytes,
                                .launch = launch,
                                .verify = verify<LIVE>});
    record(p, "registers", kernel_registers(code));
    const int resident = resident_blocks(code, threads(p), shared_kib * KIB);
    record(p, "model_warps", resident * threads(p) / WARP);
    record(p, "in_flight_kib",
           in_flight_kib(resident * threads(p) * IN_FLIGHT * sizeof(WORD), resident * shared_kib));
}

/* The number of registers is fixed when a kernel is compiled, so each count has its own kernel. */
template <int LIVE> static void add_with_registers(int live)
{
    if (live == LIVE)
        add<uint32_t, 1, LIVE>("registers", 0, 0);
    else
        add_with_registers<LIVE - REGISTER_UNIT>(live);
}

template <> void add_with_registers<0>(int)
{
}

static int blocks_with(int shared_kib)
{
    const bool allowed = shared_kib * KIB <= gpu.shared_per_block;
    return allowed ? small_blocks_that_fit(LEAN_KERNEL, shared_kib) : 0;
}

/* Wide loads are timed once for each number of blocks, at the largest size that gives it. */
static void add_with_shared_memory(void)
{
    const value_list *kib = sweep_values("shared_kib");
    for (int i = 0; i < kib->count; i++) {
        add<uint32_t, 1, 1>("shared_memory", 0, kib->at[i]);
        if (i + 1 == kib->count || blocks_with(kib->at[i + 1]) != blocks_with(kib->at[i]))
            add<uint4, WIDE_LOADS, 1>("wide_loads", 0, kib->at[i]);
    }
}

/* The most shared memory with which so many blocks fit, and a little more: the edge of a step. */
static void offer_shared_sizes(int fitting)
{
    const int64_t most_kib = gpu.shared_per_block / KIB;
    const int64_t kib = gpu.shared_per_sm / fitting / KIB - 1; /* the system keeps 1 KiB a block */
    sweep_offer("shared_kib", kib < most_kib ? kib : most_kib);
    if (!bench_quick() && kib + 2 <= most_kib)
        sweep_offer("shared_kib", kib + 2);
}

static void conclude(void)
{
    const point *full = bench_highest("block_size", "model_warps");
    const point *starved = bench_last("shared_memory"), *wide = bench_last("wide_loads");
    EACH_POINT (p) {
        const int words_per_load = p->kind;
        const double model = column(p, "model_warps");
        const bool few = model <= column(full, "model_warps") / 2;
        /* A block with wide loads ends so soon that the wait for the next one lowers the average. */
        if (words_per_load == 1)
            claim_within("An SM holds as many warps as CUDA's occupancy calculator says",
                         BY_COUNTER, p, "active_warps", model, 0.1, few ? full : starved);
        else
            claim_at_most("An SM holds no more warps than CUDA's occupancy calculator says",
                          BY_COUNTER, p, "active_warps", model, few ? full : NULL);
    }
    EACH_POINT (p)
        claim_bandwidth(p, starved, wide);
    bench_cost("Too few warps for narrow loads", starved, full);
    const double best = column(full, "gb_per_s"), few_warps = column(starved, "model_warps");
    if (claim_that_wide_loads_gain(starved, wide))
        bench_finding(
            "Going from %.0f warps an SM to %.0f cuts the bandwidth of small loads to %.0f%%",
            column(full, "model_warps"), few_warps, 100 * column(starved, "gb_per_s") / best);
    else
        bench_finding(
            "Here %.0f warps on an SM already get %.0f%% of the bandwidth that %.0f warps get",
            few_warps, 100 * column(starved, "gb_per_s") / best, column(full, "model_warps"));
}

static void draw_picture(void)
{
    const point *const shown[] = {bench_find("block_size", 256),
                                  bench_find("block_size", 32),
                                  bench_find("block_size", 768),
                                  bench_find("registers", 0, 0, 64),
                                  bench_find("registers", 0, 0, MOST_LIVE),
                                  bench_first("shared_memory"),
                                  bench_last("shared_memory")};
    for (const point *p : shown)
        draw_sm(p, threads(p), LEAN_KERNEL);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    word_count = bytes_beyond_l2(16, 2) / sizeof(uint32_t);
    in = new_buffer(uint32_t, word_count, ON_DEVICE, RANDOM_BITS);
    out = new_buffer(uint32_t, word_count / WORDS_PER_THREAD, ON_DEVICE, OUTPUT);
    for (int fitting = 1; fitting <= 8; fitting += bench_quick() ? fitting : 1)
        offer_shared_sizes(fitting);

    EACH_VALUE (block_threads, "threads")
        add<uint32_t, 1, 1>("block_size", block_threads, 0);
    EACH_VALUE (live, "live_values")
        add_with_registers<MOST_LIVE>(live);
    add_with_shared_memory();
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
