/* Tiled matrix multiplication: load once, use many times
 *
 * Question: In the product C = A B, a thread works out one element of C from a row of A and a
 * column of B. Its neighbours need the same row, or the same column. What is gained if a block
 * loads them once, into shared memory, for all of its threads?
 *
 * Prediction: The naive kernel makes 2 loads from global memory for each multiply-add. With tiles
 * of T x T, a thread makes 2 loads and then T multiply-adds, so that falls to 2 / T. The time falls
 * much less, because each multiply-add still reads two values, now from shared memory. It follows
 * the passes that a warp makes through the SM's on-chip memory, which serves both kinds of read.
 * For each multiply-add the naive kernel needs 3 passes, and tiles of 16 need just under 2. Tiles
 * that are too small spend more on loading than they save, and lose to the naive kernel.
 *
 * Why: Shared memory is a small, fast memory inside each SM, which a block's threads fill and read
 * themselves. It is built from the same hardware as the L1 cache, which already catches most of the
 * naive kernel's repeated loads. In one pass, that hardware serves a warp one row of a matrix in
 * global memory, or one word from each of shared memory's 32 banks. A naive warp covers two rows of
 * C, so it takes 2 passes for A and 1 for B. A tiled warp takes 1 for B's tile, and half of one for
 * A's, whose neighbouring values it reads four at a time. To that comes a T-th of loading the
 * tiles.
 *
 * In your code: When a block's threads read the same data, load it into shared memory together,
 * with a barrier before it is read and another before it is overwritten. To go much faster, a
 * thread must work out several elements and reuse values in registers: see gemm_double_buffer.
 *
 * Exercise: How many global loads for each multiply-add do tiles of 2 make, and will they beat the
 * naive kernel? Check with --set tile=2,16. Why can this kernel not have tiles of 64?
 *
 * Answer: 2 / 2 = 1, half as many as the naive kernel. Yet they are many times slower: a block of 2
 * x 2 threads fills 4 of a warp's 32 lanes, so 8 times as many warps must run, and each stops at
 * two barriers for every two multiply-adds. Tiles of 64 would need 64 x 64 = 4,096 threads in a
 * block, and CUDA allows 1,024. Larger tiles need each thread to work out several elements.
 *
 * Columns:
 *   tile: the side of a tile, and of a block
 *   n: the side of the three square matrices
 *   loads_per_fma: loads from global memory for each multiply-add
 *   model_loads: the same, predicted
 *   passes_per_fma: passes through L1 and shared memory, for each 32 multiply-adds
 *   model_passes: the same, predicted
 *   model_tflops: the naive kernel's rate, times its predicted passes over this kernel's
 *
 * Course: First steps, 4
 * Diagnoses: untiled_reuse
 */
#include "../kernels/gemm/check.cuh"
#include "lesson.cuh"
#include "tiled_matmul/naive_product.cuh"
#include "tiled_matmul/problem_picture.cuh"
#include "tiled_matmul/tiled_product.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "tile", .values = "4,8,16,32", .min = 2, .max = 32, .powers_of_two = true},
    .y = {.name = "n", .min = 256, .max = 4096, .multiple_of = 32},
    .counters = "load_requests l1_wavefronts",
    .one_stream = true,
};

static float *a, *b, *c;
static gemm_checker<float> checker;

/* A shared array's size is fixed when it is compiled, so each tile size has its own kernel. */
static void launch(const point *p)
{
    const int tile = p->x, n = p->y;
    CUDA((tile == 2    ? tiled_product<2>
          : tile == 4  ? tiled_product<4>
          : tile == 8  ? tiled_product<8>
          : tile == 16 ? tiled_product<16>
          : tile == 32 ? tiled_product<32>
                       : naive_product)(c, a, b, n, n, n, 0));
}

static void verify(const point *p)
{
    const int n = p->y;
    const gemm product = {a, b, c, n, n, n};
    expect_product(&checker, product, signed_fp32_error_bound(n));
}

/* A tile of 0 is below the sweep's minimum, which means that the point has none. */
static void add(const char *variant, int tile, int n)
{
    bench_add({.variant = variant,
               .x = tile,
               .y = n,
               .flops = 2.0 * n * n * n,
               .launch = launch,
               .verify = verify});
}

/* ---- What the table shows ---- */

/* Smaller tiles take more passes than the model counts, so it is claimed only from this side on. */
static const int LARGE_TILE = 16;

/* Fewer than 32 where a whole block is smaller than a warp. */
static int threads_in_warp(int tile)
{
    return tile ? min(tile * tile, WARP) : WARP;
}

/* For each 32 multiply-adds. A global load takes a pass for each row that it touches. */
static double model_passes(int tile)
{
    if (!tile)
        return WARP / NAIVE_BLOCK_SIDE + 1;
    const double rows = threads_in_warp(tile) / tile;
    const double reading = 0.5 + 1; /* A's tile and B's */
    const double loading =
        2 * (rows + 1); /* for both tiles: a load, and a store to shared memory */
    return (reading + loading / tile) * WARP / threads_in_warp(tile);
}

static void claim_passes(void)
{
    if (!claim_applies(
            gpu_spec(SPEC_LOAD_STORE_LANES) == WARP,
            "This SM is not known to serve a whole warp in one pass, so only the ratio of "
            "the passes is predicted, by way of the time"))
        return;
    EACH_POINT (p) {
        const int tile = p->x;
        if (!tile || tile >= LARGE_TILE)
            claim_within(
                "A warp's multiply-add takes 3 passes through L1 without tiles, and under 2 "
                "with large ones",
                BY_COUNTER, p, "passes_per_fma", model_passes(tile), 0.05,
                tile ? bench_find("naive", 0, p->y) : bench_find("tiled", LARGE_TILE, p->y));
    }
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int tile = p->x;
        const double fmas = p->flops / 2;
        record(p, "loads_per_fma", column(p, "load_requests") * threads_in_warp(tile) / fmas);
        record(p, "model_loads", tile ? 2.0 / tile : 2);
        record(p, "passes_per_fma", column(p, "l1_wavefronts") * WARP / fmas);
        record(p, "model_passes", model_passes(tile));
        record(p, "model_tflops", NAN);
    }
    EACH_OF (p, "naive")
        claim_within("The naive product makes 2 global loads for each multiply-add", BY_COUNTER, p,
                     "loads_per_fma", 2, 0.01, bench_last("tiled"));
    EACH_OF (p, "tiled") {
        const point *naive = bench_find("naive", 0, p->y);
        claim_within("Tiles of side T cut the global loads for each multiply-add from 2 to 2 / T",
                     BY_COUNTER, p, "loads_per_fma", column(p, "model_loads"), 0.01, naive);
        if (p->x < LARGE_TILE)
            continue;
        const double gain = model_passes(0) / model_passes(p->x);
        record(p, "model_tflops", column(naive, "tflops") * gain);
        claim_within("Large tiles speed the product up by as much as they save passes through L1",
                     BY_TIME, p, "tflops", column(p, "model_tflops"), MODEL_TOLERANCE, naive);
    }
    claim_passes();

    const point *naive = bench_last("naive"), *largest = bench_last("tiled");
    const int tile = largest->x;
    bench_cost("A matrix product without tiles", naive, largest);
    bench_finding("Tiles of %d × %d need 1/%d of the global loads, and run %.1f× as fast", tile,
                  tile, tile, speedup(largest, naive));
}

static void draw_picture(void)
{
    const int64_t n = sweep_largest("n");
    draw_naive(bench_find("naive", 0, n), NAIVE_BLOCK_SIDE);
    for (int tile = 8; tile < SIDE_SHOWN; tile *= 2)
        for (int step = 0; step < SIDE_SHOWN / tile; step++)
            draw_step(bench_find("tiled", tile, n), step);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    /* About 16 of the largest tiles for each SM, but enough to time on the smallest GPU. */
    sweep_offer("n", 32 * max(8, (int)(4 * sqrt(gpu.sm_count))));
    const size_t most = sweep_largest("n") * sweep_largest("n");
    a = new_buffer(float, most, ON_DEVICE, RANDOM_FLOATS);
    b = new_buffer(float, most, ON_DEVICE, RANDOM_FLOATS);
    c = new_buffer(float, most, ON_DEVICE, OUTPUT);
    checker = new_gemm_checker<float>(most);

    EACH_VALUE (n, "n") {
        add("naive", 0, n);
        EACH_VALUE (tile, "tile")
            add("tiled", tile, n);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
