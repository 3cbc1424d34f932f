/* Asynchronous copies: three ways to fill shared memory
 *
 * Question: One block on each SM works through a long array, and brings it into shared memory in
 * tiles of 4 KiB. There are three ways to do that. Threads can load words into registers and then
 * store them. They can use cp.async, an instruction that copies from global to shared memory while
 * the thread goes on. Or one thread can hand the whole tile to a copying unit, the tensor memory
 * accelerator (TMA). Which is fastest?
 *
 * Prediction: For each tile, the block's 8 warps need 16 instructions to load and store it, 8 with
 * cp.async, and 1 with TMA. But the method hardly matters to the speed. What matters is how many
 * tiles are on their way at once, which is called the number of stages. A block gets one tile for
 * each stage in each round trip to DRAM, so s stages are at most s times as fast as one. While DRAM
 * is less than half busy, TMA's second stage doubles the rate. With enough stages to ask for a few
 * times DRAM's rate, the kernel gets that rate.
 *
 * Why: No instruction makes DRAM answer sooner, and the round trip grows longer as DRAM gets
 * busier. What the newer methods change is the price of a stage. An ordinary load needs registers
 * to hold its data, and a second instruction to store it. cp.async, from the Ampere generation on,
 * writes straight to shared memory and needs neither. With TMA, from Hopper on, the other threads
 * issue no copies at all. They wait at a barrier, which counts the tile's bytes as they arrive.
 *
 * In your code: Add stages first, until each SM has its share of DRAM's bandwidth times its latency
 * on the way (see memory_parallelism). Use cp.async or TMA to have those stages without spending
 * registers. With a single stage they gain nothing. Unlike a load into registers, such a copy
 * cannot even start until the last tile has been used.
 *
 * Exercise: At --set stages=1, each SM has one tile on its way at a time. Work out the round trip
 * to DRAM from the rate, and compare it with the latency that memory_latency measures.
 *
 * Answer: In each round trip, every SM gets 4096 bytes. So the trip, in nanoseconds, is 4096 times
 * the number of SMs, divided by the rate in GB/s. For example, 100 SMs at 800 GB/s give 512 ns.
 * Expect more than memory_latency found, for three reasons. A tile is 32 lines of 128 bytes, and
 * the block waits for the slowest of them. The other SMs keep DRAM partly busy, so some of those
 * lines queue. And the block spends time at its barriers and on using the tile, before it asks for
 * the next.
 *
 * Columns:
 *   stages: tiles that each block has on their way
 *   pin_gb_per_s: the memory clock times the bus width
 *   model_gb_per_s: the stages times the rate of one, or DRAM's rate; NaN between the two
 *   copies_per_tile: warp-wide instructions that move one tile into shared memory
 *   model_copies: the same, predicted; through registers, the last lap issues its loads masked off
 *   registers: registers for each thread
 *   registers_per_stage: how many each stage after the first adds
 *
 * Course: Special paths to memory, 6
 */
#include "async_copy/through_registers.cuh"
#include "async_copy/with_cp_async.cuh"
#include "async_copy/with_tma.cuh"
#include "dram_limits.cuh"
#include "lesson.cuh"

enum { MAX_STAGES = 8 };

static const lesson_plan PLAN = {
    .x = {.name = "stages",
          .values = "1,2,4,8",
          .quick = "1,2,8",
          .min = 1,
          .max = MAX_STAGES,
          .powers_of_two = true},
    .counters = "global_loads shared_stores async_copy_instructions tma_load_instructions",
    .calibration = "dram_read_gb_per_s",
    .one_stream = true,
};

typedef void staging_kernel(uint32_t *hashes, const uint4 *in, int tiles);
typedef void staging_launcher(uint32_t *hashes, const uint4 *in, int tiles, int sm_count,
                              cudaStream_t stream);

/* The number of stages is fixed at compile time, so a method has a kernel for each. */
#define FOR_1_2_4_8_STAGES(function) {function<1>, function<2>, function<4>, function<8>}

enum { REGISTERS, CP_ASYNC, TMA, METHOD_COUNT }; /* a point's .kind */
static const struct {
    const char *variant, *name;
    int copies_per_tile;
    staging_kernel *kernels[4];
    staging_launcher *launchers[4];
} METHODS[METHOD_COUNT] = {
    {"registers", "Registers", 2 * WARPS, FOR_1_2_4_8_STAGES(through_registers),
     FOR_1_2_4_8_STAGES(launch_through_registers)},
    {"cp_async", "cp.async", WARPS, FOR_1_2_4_8_STAGES(with_cp_async),
     FOR_1_2_4_8_STAGES(launch_with_cp_async)},
    {"tma", "TMA", 1, FOR_1_2_4_8_STAGES(with_tma), FOR_1_2_4_8_STAGES(launch_with_tma)}};

static gpu_feature feature_of(int asynchronous_method)
{
    return asynchronous_method == TMA ? FEATURE_TMA : FEATURE_CP_ASYNC;
}

static bool can_run(int method)
{
    return method == REGISTERS || gpu_has(feature_of(method));
}

static uint4 *in;
static uint32_t *out;
static int tiles_per_block;

__global__ void check_hashes(const uint32_t *hashes, const uint4 *words, int tiles)
{
    uint32_t hash = 0;
    for (int tile = 0; tile < tiles; tile++)
        hash = use_tile(hash, tile_in(words, tile));
    expect_equal(thread_index(), hashes[thread_index()], hash);
}

static void launch(const point *p)
{
    const int method = p->kind, stages = p->x;
    METHODS[method].launchers[(int)log2(stages)](out, in, tiles_per_block, gpu.sm_count, NULL);
}

static void verify(const point *)
{
    check_hashes<<<gpu.sm_count, THREADS>>>(out, in, tiles_per_block);
}

/* Through registers, a block's last lap has nothing left to load. Its loads are still issued, with
 * every lane masked off, and the counter sees them. */
static double model_copies(int method, int stages)
{
    const double masked_loads = method == REGISTERS ? WARPS * stages : 0;
    return METHODS[method].copies_per_tile + masked_loads / tiles_per_block;
}

static int registers_of(int method, int stages)
{
    return kernel_registers((const void *)METHODS[method].kernels[(int)log2(stages)]);
}

/* What Little's law allows these stages, as a multiple of DRAM's rate. */
static double demand(int method, int stages)
{
    const point *one_stage = bench_find(METHODS[method].variant, 1);
    return stages * column(one_stage, "gb_per_s") / gpu_measured("dram_read_gb_per_s");
}

/* Between the two limits a block loses time to its slowest tile, as it must take them in order.
 * Without TMA it also stops at two barriers for each tile, so its corner is wider. */
static void claim_rate(const point *p)
{
    const int method = p->kind, stages = p->x;
    const double dram = gpu_measured("dram_read_gb_per_s"), wanted = demand(method, stages);
    if (wanted >= CLEAR_OF_CORNER + (method != TMA)) {
        record(p, "model_gb_per_s", dram);
        claim_within("With enough tiles in flight to ask for a few times DRAM's rate, a kernel "
                     "gets that rate",
                     BY_TIME, p, "gb_per_s", dram, MODEL_TOLERANCE, bench_find(p->variant, 1));
    } else if (method == TMA && stages == 2 && wanted <= 1 / CLEAR_OF_CORNER) {
        record(p, "model_gb_per_s", wanted * dram);
        claim_within(
            "While DRAM is less than half busy, a second tile in flight doubles TMA's rate",
            BY_TIME, p, "gb_per_s", wanted * dram, MODEL_TOLERANCE, NULL);
    }
}

/* Returns whether stages have anything to add. */
static bool claim_gain_of_stages(int method)
{
    const point *shallow = bench_find(METHODS[method].variant, 1);
    const point *deep = bench_find(METHODS[method].variant, MAX_STAGES);
    if (!claim_applies(demand(method, 1) < 0.5,
                       "%s: one tile for each SM already gets %.0f%% of this DRAM's rate",
                       METHODS[method].name, 100 * demand(method, 1)))
        return false;
    const double full = (1 - MODEL_TOLERANCE) * gpu_measured("dram_read_gb_per_s");
    claim_at_least("Eight tiles in flight are at least twice as fast as one, or reach DRAM's rate",
                   BY_TIME, deep, "gb_per_s", fmin(2 * column(shallow, "gb_per_s"), full), NULL);
    if (method != REGISTERS)
        claim_at_most("With one tile in flight, an asynchronous copy is no faster than a load",
                      BY_TIME, shallow, "gb_per_s",
                      1.05 * column(bench_find("registers", 1), "gb_per_s"), deep);
    return true;
}

static void state_finding(int method, bool stages_gain)
{
    const point *shallow = bench_find(METHODS[method].variant, 1);
    const point *deep = bench_find(METHODS[method].variant, MAX_STAGES);
    bench_cost("Waiting for each tile before the next", shallow, deep);
    if (!stages_gain)
        bench_finding("%s: 1 tile in flight gets %.0f%% of DRAM's rate, so 8 are %.1f× as fast",
                      METHODS[method].name, 100 * demand(method, 1), speedup(deep, shallow));
    else if (method == REGISTERS)
        bench_finding("Through registers, 8 tiles in flight are %.1f× as fast as 1",
                      speedup(deep, shallow));
    else
        bench_finding("8 tiles in flight are %.1f× as fast as 1 with %s, and %.1f× with loads",
                      speedup(deep, shallow), METHODS[method].name,
                      speedup(bench_find("registers", MAX_STAGES), bench_find("registers", 1)));
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int method = p->kind, stages = p->x;
        const double copies = column(p, "global_loads") + column(p, "shared_stores") +
                              column(p, "async_copy_instructions") +
                              column(p, "tma_load_instructions");
        const double added = registers_of(method, stages) - registers_of(method, 1);
        record(p, "pin_gb_per_s", gpu.pin_gb_per_s);
        record(p, "model_gb_per_s", NAN);
        record(p, "copies_per_tile", copies / (p->bytes / TILE_BYTES));
        record(p, "model_copies", model_copies(method, stages));
        record(p, "registers", registers_of(method, stages));
        record(p, "registers_per_stage", stages > 1 ? added / (stages - 1) : NAN);
    }
    EACH_POINT (p) {
        const int method = p->kind, stages = p->x;
        claim_within(
            "Moving a tile takes 16 instructions through registers, 8 by cp.async and 1 by TMA",
            BY_COUNTER, p, "copies_per_tile", column(p, "model_copies"), 0.01,
            bench_find(method == REGISTERS ? "cp_async" : "registers", 1));
        if (method != REGISTERS && stages == MAX_STAGES)
            claim_at_most("A tile in flight costs an asynchronous copy fewer than the 4 registers "
                          "that a load needs",
                          BY_VALUE, p, "registers_per_stage", 3, bench_find("registers", stages));
        claim_rate(p);
    }
    int newest = REGISTERS;
    bool stages_gain = false;
    for (int method = 0; method < METHOD_COUNT && can_run(method); method++) {
        newest = method;
        stages_gain = claim_gain_of_stages(method);
    }
    state_finding(newest, stages_gain);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    tiles_per_block = bytes_beyond_l2(8, 1) / TILE_BYTES / gpu.sm_count / MAX_STAGES * MAX_STAGES;
    const size_t threads = (size_t)gpu.sm_count * THREADS, words = threads * tiles_per_block;
    in = new_buffer(uint4, words, ON_DEVICE, RANDOM_BITS);
    out = new_buffer(uint32_t, threads, ON_DEVICE, OUTPUT);

    for (int method = 0; method < METHOD_COUNT; method++) {
        if (!can_run(method)) {
            bench_skip_variant(METHODS[method].variant, "needs %s",
                               feature_needs(feature_of(method)));
            continue;
        }
        EACH_VALUE (stages, "stages")
            bench_add({.variant = METHODS[method].variant,
                       .x = stages,
                       .kind = method,
                       .bytes = (double)words * sizeof(uint4),
                       .launch = launch,
                       .verify = verify});
    }
    bench_measure();
    conclude();
    return bench_finish();
}
