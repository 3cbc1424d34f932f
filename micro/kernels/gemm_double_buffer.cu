/* Double buffering: an FP32 matrix product, from naive to a rival for cuBLAS
 *
 * Question: A product of two matrices of side n uses each number in n multiply-adds, so arithmetic
 * should set its speed. Yet the obvious kernel reaches only a small part of the FP32 peak. What
 * holds it back, and how much of that is waiting for the next data to arrive?
 *
 * Prediction: We improve the kernel in ten steps. The naive one makes two global loads for each
 * multiply-add. If a block computes a tile of side t from shared memory, that falls to 2 / t. The
 * block works through its rows of A and columns of B one thin slice at a time. Once loads are rare,
 * the cost that remains is their latency. With one buffer in shared memory, the block cannot store
 * the next slice until it has finished with this one. If it is alone on its SM, it then waits for
 * one trip to DRAM on every slice. With two buffers, it fills one while it multiplies from the
 * other. That removes most of the stalls, and the multiply-add units are busier by as much as the
 * kernel is faster. The GPU also runs the tiles in waves, and a last wave that is partly empty
 * still takes most of a whole one's time. The ninth kernel, stream-k, shares that wave's slices
 * among all the SMs, so that a wave a quarter full takes about a quarter of the time.
 *
 * So far every tile is 128 by 128. In general A is m by k and B is k by n, and the result C may have
 * fewer such tiles than the GPU has SMs. With a block for each tile, only so many SMs then work, and
 * the product takes as long as one tile does. The last kernel is built for several tiles. A model
 * predicts the time with each, and the quickest is launched. That keeps all the SMs busy.
 *
 * Why: An SM can start up to four times as many multiply-adds as loads, so each value must be used
 * many times. The block reuses it from shared memory, and each thread reuses it from registers. The
 * first four kernels raise that reuse. The next three spend fewer instructions on each value:
 * shared loads become 16 bytes wide, global loads lose their bounds checks, and then those become
 * 16 bytes wide too. By now a thread keeps 128 sums in registers, so an SM has room for only a few
 * warps. When one waits for a load, there is often no other to run. The kernel must therefore hide
 * the latency itself, by fetching the next slice while it multiplies this one. The single- and
 * double-buffered kernels differ only in that, and they differ most where an SM has only one block.
 *
 * No tile suits every shape. A small tile needs more loads for each multiply-add. A large one
 * wastes more arithmetic past the edges of C. Sharing a tile along k gives more SMs work, but each
 * of them must add a whole tile of sums to C. The model adds up these costs in clocks of one SM.
 *
 * In your code: Call cuBLAS for a plain product. In a kernel of your own that loads and computes by
 * turns, start the next loads before the arithmetic, and use them after it. Time it at the
 * shapes that you will use, and not only on large squares.
 *
 * Exercise: Run --set n=2048,2049. Which loads can no longer be 16 bytes wide? How many tiles of
 * 128 by 128 are there at each size, and when does stream_k lose less than double_buffered?
 *
 * Answer: A load of 16 bytes needs an address that is a multiple of 16. With rows of 2049 floats,
 * three rows in four start elsewhere, so the global loads and stores go back to 4 bytes. The shared
 * loads stay wide, as the tile's layout is our own. The tiles grow from 16 x 16 = 256 to 17 x 17 =
 * 289, or by 13%, though the new ones are nearly empty. An SM holds two, so divide by twice the SMs
 * to get the waves. With 128 SMs, that is 1 wave and then 1.13. The double-buffered kernel pays for
 * most of a second wave, and stream-k only for 0.13 of one. So stream-k loses less where the extra
 * tiles start a new wave. With 40 SMs the waves are 3.2 and 3.6, and it has less to gain at 2049
 * than it had at 2048.
 *
 * Columns:
 *   n: the columns of B and of C, and the side of square matrices
 *   m: the rows of A and of C, unless the matrices are square
 *   k: the columns of A and the rows of B, unless the matrices are square
 *   square: 1 where m, n and k are the same
 *   model_tflops: the predicted rate, where a claim has one
 *   tile_rows: the height of the tile that the last kernel chose
 *   tile_cols: its width
 *   busy_sms: how many SMs had a warp, on average over the launch
 *   whole_ladder: 1 at the largest size that every kernel runs, which has the counters
 *   pct_of_cublas: the rate as a share of cuBLAS's fastest SGEMM, with no tensor cores
 *   waves: the tuned kernels' tiles, over the number that the GPU holds at once
 *   loads_per_fma: global load requests for each warp-wide multiply-add
 *   shared_loads_per_fma: loads from shared memory for each warp-wide multiply-add
 *
 * Course: Matrix products, 1
 * Results:
 *   chosen_tile, * n=256, * m=*: added in revision 3
 *   cublas, * n=256, * n=256 m=*: not judged
 */
#include "gemm/baseline_fastest.cuh"
#include "gemm/check.cuh"
#include "gemm/problem_shapes.cuh"
#include "gemm_double_buffer/ladder.cuh"
#include "gemm_double_buffer/problem_model.cuh"
#include "gemm_double_buffer/problem_picture.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "n",
          .values = "1024,1536,2048,3001,4096,5000,8192",
          .quick = "1024,4096",
          .min = 1,
          .max = 32768},
    .y = SIDE_SWEEP("m", 32768),
    .z = SIDE_SWEEP("k", 32768),
    .counters = "load_requests shared_loads stall_global stall_barrier fma_pipe_pct active_cycles",
    .revision = 3,
    .calibration = "dram_latency_ns dram_read_gb_per_s",
    .one_stream = true,
};

/* Small, tall and deep, as m, n and k. Only the rungs from the second buffer on run these. */
static const gemm_shape SMALL = {256, 256, 256}, TALL = {16384, 192, 1024},
                        DEEP = {256, 256, 16384};
static const gemm_shape OTHER_SHAPES[] = {SMALL, TALL, DEEP};

static gemm matrices;
static gemm_checker<float> checker;
static int smallest_planned; /* main() may add a smaller size, which has an SM for each tile */

static void launch(const point *p)
{
    const int rung = p->kind;
    CUDA(run_rung(rung, reshaped(matrices, shape_at(p)), gpu.sm_count, 0));
}

static void verify(const point *p)
{
    const gemm g = reshaped(matrices, shape_at(p));
    expect_product(&checker, g, signed_fp32_error_bound(g.k));
}

static size_t bytes_for(const shape_list *shapes)
{
    const matrix_sizes most = sizes_for(shapes);
    return sizeof(float) * (most.a + most.b + most.c) + sizeof(reference<float>) * most.c +
           BASELINE_BYTES;
}

static bool is_swept(gemm_shape s)
{
    const shape_list swept = swept_shapes(NULL, 0);
    return has_shape(&swept, s);
}

/* The slow rungs leave out the shapes at which a launch would take over 0.1 s. The smallest may
 * take longer, so that a slow GPU still shows the whole ladder. */
static bool rung_runs(int rung, gemm_shape s)
{
    if (!is_swept(s))
        return rung >= DOUBLE_BUFFERED;
    if (rung >= SINGLE_BUFFERED)
        return true;
    const double rough_share_of_peak = rung < REGISTER_TILES ? 0.03 : 0.1;
    return !shape_outlasts(s.n <= smallest_planned ? 0.5 : 0.1, s, rough_share_of_peak);
}

static void claim_time(const char *text, const point *p, double model_us)
{
    record(p, "model_tflops", p->flops / model_us / 1e6);
    claim_within(text, BY_TIME, p, "tflops", column(p, "model_tflops"), MODEL_TOLERANCE, NULL);
}

static void predict_rate(const char *text, const point *p, double (*model_us)(gemm g, double us))
{
    const gemm_shape s = shape_at(p);
    claim_time(text, p,
               model_us(reshaped(matrices, s), us_at_clock_of(p, find_at("double_buffered", s))));
}

/* Two blocks on an SM cover an unknown part of each other's waits, so the model is for lone blocks.
 * It also needs whole tiles and wide loads. Returns the largest size that has all three, or 0. */
static int claim_second_buffer(void)
{
    int largest = 0;
    EACH_OF (p, "single_buffered") {
        const int n = p->x;
        if (!is_square(shape_at(p)) || n > side_for_lone_blocks() || n % TILE_COLS != 0)
            continue;
        predict_rate("With one buffer, a block alone on its SM waits for DRAM on every slice", p,
                     single_buffered_us);
        largest = n;
    }
    return largest;
}

/* With two waves or fewer, the doubt about what the last one costs is too large a part. */
static void claim_last_wave(void)
{
    EACH_OF (p, "stream_k") {
        const gemm g = reshaped(matrices, shape_at(p));
        if (is_square(shape_of(g)) && waves_of(g) > 2 &&
            schedule_tiles(g, gpu.sm_count).shared_slices)
            predict_rate("Stream-k pays only for the part of the last wave that has tiles", p,
                         stream_k_us);
    }
}

/* `lone` is a size at which each block has an SM to itself, or 0. */
static void claim_idle_sms(int lone)
{
    const point *fixed = find_at("double_buffered", DEEP), *chosen = find_at("chosen_tile", DEEP);
    const double tiles = tiles_of(reshaped(matrices, DEEP));
    if (shapes_were_set() ||
        !claim_applies(gpu.sm_count >= 2 * tiles, "this GPU has so few SMs that %.0f tiles fill it",
                       tiles))
        return;
    claim_at_most("With a block for each large tile, a small C leaves most SMs idle", BY_COUNTER,
                  fixed, "busy_sms", tiles * (1 + MODEL_TOLERANCE), chosen);
    claim_at_least("The chosen tile, shared along k, keeps most SMs busy", BY_COUNTER, chosen,
                   "busy_sms", gpu.sm_count * 0.7, fixed);
    if (lone)
        claim_time("With fewer tiles than SMs, a product takes as long as one tile", fixed,
                   us_at_clock_of(fixed, bench_find("double_buffered", lone)) * DEEP.k / lone);
}

/* The model that chose the tile, with its clocks scaled to those of the largest product. */
static void claim_chosen_tile(const point *largest)
{
    EACH_OF (p, "chosen_tile") {
        const gemm g = reshaped(matrices, shape_at(p));
        if (p == largest || !arithmetic_sets_pace(g) ||
            !arithmetic_sets_pace(reshaped(g, shape_at(largest))))
            continue;
        const double share = plan_here(g).clocks / plan_here(reshaped(g, shape_at(largest))).clocks;
        claim_time("The model that chooses the tile also gives the time", p,
                   share * us_at_clock_of(p, largest));
    }
}

/* A tile of side t makes 2 / t global loads for each multiply-add, if each load takes one float. */
static void claim_loads(gemm_shape s)
{
    const point *naive = find_at("naive", s), *shared = find_at("shared_tiles", s);
    const point *registers = find_at("register_tiles", s), *large = find_at("large_tiles", s);
    const point *wide = find_at("wide_shared_loads", s);
    const point *single = find_at("single_buffered", s);
    const char *tiles_text = "A tile of side t makes 2 / t global loads for each multiply-add";
    claim_within("The naive kernel loads twice for each multiply-add", BY_COUNTER, naive,
                 "loads_per_fma", 2, 0.02, shared);
    claim_within(tiles_text, BY_COUNTER, shared, "loads_per_fma", 2.0 / SIDE, 0.02, naive);
    /* The counts below are for whole tiles and slices, which also makes the rows aligned. */
    if (s.m % TILE_ROWS != 0 || s.n % TILE_COLS != 0 || s.k % SIDE != 0)
        return;
    claim_within(tiles_text, BY_COUNTER, registers, "loads_per_fma", 2.0 / (SIDE * PATCH), 0.02,
                 shared);
    claim_within(tiles_text, BY_COUNTER, large, "loads_per_fma", 2.0 / TILE_COLS, 0.02, registers);
    claim_within("With shared loads of 16 bytes, a thread gets 24 values in 6 loads", BY_COUNTER,
                 wide, "shared_loads_per_fma",
                 (double)(THREAD_ROWS + THREAD_COLS) / RUN / (THREAD_ROWS * THREAD_COLS), 0.02,
                 large);
    claim_within("Global loads of 16 bytes make a quarter as many requests as loads of 4",
                 BY_COUNTER, single, "loads_per_fma", 2.0 / TILE_COLS / 4, 0.02,
                 find_at("unchecked_loads", s));
}

static void record_columns(const point *p, gemm_shape whole_ladder)
{
    const gemm_shape s = shape_at(p);
    const double warp_fmas = p->flops / 2 / WARP;
    record(p, "square", is_square(s));
    record(p, "model_tflops", NAN); /* unless a claim has one */
    record(p, "whole_ladder", same_shape(s, whole_ladder));
    record(p, "pct_of_cublas", 100 * speedup(p, find_at("cublas", s)));
    record(p, "waves", waves_of(reshaped(matrices, s)));
    const bool chose = same(p->variant, "chosen_tile") && s.n >= NARROWEST_TILE;
    record(p, "tile_rows", chose ? plan_here(reshaped(matrices, s)).tile.rows : NAN);
    record(p, "tile_cols", chose ? plan_here(reshaped(matrices, s)).tile.cols : NAN);
    record(p, "busy_sms", gpu.sm_count * per(p, "active_cycles", "time_us") / column(p, "sm_mhz"));
    record(p, "loads_per_fma", column(p, "load_requests") / warp_fmas);
    record(p, "shared_loads_per_fma", column(p, "shared_loads") / warp_fmas);
}

static double second_buffer_gain_pct(gemm_shape s)
{
    return 100 * (speedup(find_at("double_buffered", s), find_at("single_buffered", s)) - 1);
}

static void claim_stalls(gemm_shape s)
{
    const point *single = find_at("single_buffered", s), *doubled = find_at("double_buffered", s);
    claim_at_most("A second buffer removes most of the stalls on global memory", BY_COUNTER,
                  doubled, "stall_global", column(single, "stall_global") / 2,
                  find_at("unchecked_loads", s));
    const double gain = us_at_clock_of(doubled, single) / column(doubled, "time_us");
    claim_within(
        "A second buffer makes the multiply-add units busier by as much as it saves cycles",
        BY_COUNTER, doubled, "fma_pipe_pct", column(single, "fma_pipe_pct") * gain, 0.04,
        find_at("unchecked_loads", s));
}

static void conclude(gemm_shape s, gemm_shape largest)
{
    EACH_POINT (p)
        record_columns(p, s);
    if (claim_applies(min(min(s.m, s.n), s.k) >= TILE_COLS,
                      "with a side under %d, a tile's edges hide what its loop does", TILE_COLS)) {
        claim_loads(s);
        claim_stalls(s);
    }
    const int lone = claim_second_buffer();
    const point *best = find_at("chosen_tile", largest);
    claim_last_wave();
    claim_idle_sms(lone);
    claim_chosen_tile(best);
    draw_buffers(lone);
    draw_last_wave();
    draw_tile_choice(reshaped(matrices, SMALL));

    bench_figure("sgemm", column(best, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, best);
    bench_cost("A matrix product with no tiles", find_at("naive", s),
               find_at("double_buffered", s));
    if (lone && lone != s.n && is_square(s))
        bench_finding(
            "A second buffer speeds a matrix product by %.0f%% at n = %d, and %.0f%% at %d",
            second_buffer_gain_pct({lone, lone, lone}), lone, second_buffer_gain_pct(s), s.n);
    else
        bench_finding(
            "A second buffer speeds a matrix product by %.0f%%; the last rung has %.1f TFLOP/s",
            second_buffer_gain_pct(s), column(find_at("chosen_tile", s), "tflops"));
}

static void add_points(gemm_shape s, bool counted)
{
    point p = point_at("cublas", s);
    p.timed_only = !counted;
    p.launch = launch;
    p.verify = verify;
    for (int rung = 0; rung < RUNGS; rung++) {
        p.variant = RUNG_NAMES[rung];
        p.kind = rung;
        if (rung_runs(rung, s))
            bench_add(p);
    }
#ifdef HAVE_CUBLAS
    p.variant = "cublas";
    p.data = fastest_cublas(reshaped(matrices, s));
    p.launch = launch_fastest_cublas;
    bench_add(p);
#endif
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    library_for("cublas", "cuBLAS");
    smallest_planned = sweep_values("n")->at[0];
    if (smallest_planned > side_for_lone_blocks())
        sweep_offer("n", side_for_lone_blocks());
    const shape_list wanted = swept_shapes(OTHER_SHAPES, COUNT_OF(OTHER_SHAPES));
    const shape_list shapes = shapes_that_fit(&wanted, bytes_for);
    const matrix_sizes most = sizes_for(&shapes);
    matrices.a = new_buffer(float, most.a, ON_DEVICE, RANDOM_FLOATS);
    matrices.b = new_buffer(float, most.b, ON_DEVICE, RANDOM_FLOATS);
    matrices.c = new_buffer(float, most.c, ON_DEVICE, OUTPUT);
    checker = new_gemm_checker<float>(most.c);

    /* The counters and their claims take the largest shape that every rung runs. */
    gemm_shape common = shapes.at[0];
    EACH_SHAPE (s, shapes)
        if (rung_runs(NAIVE, *s) && shape_flops(*s) > shape_flops(common))
            common = *s;
    EACH_SHAPE (s, shapes)
        add_points(*s, same_shape(*s, common) || same_shape(*s, DEEP));
    bench_measure();
    conclude(common, shape_for_figure(&shapes));
    return bench_finish();
}
