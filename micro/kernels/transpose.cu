/* Transpose: from scattered writes to the speed of a copy
 *
 * Question: A transpose turns the rows of a matrix into columns. It moves the same bytes as a copy.
 * But a warp that reads along a row of the input must write down a column of the output. How close
 * to a copy's speed can it come?
 *
 * Prediction: We improve the kernel in steps. In the obvious one, each lane stores to a different
 * row, so a warp's store touches 32 sectors. The next copies a tile of 32 by 32 floats into shared
 * memory and reads it back by columns, so a store touches only 4. But a column of that tile lies in
 * one bank, and reading it takes 32 passes, or wavefronts. One unused word at the end of each row
 * spreads the column over all the banks, and it takes 1. If the matrix has an odd side, seven
 * stores in eight start inside a sector and touch a fifth. The last kernel shifts them back to 4. A
 * tiled kernel takes as long as the busier of DRAM and L1. DRAM needs a copy's time. For 32 floats,
 * L1 spends a cycle on the load, one on the shared store, one on each pass and one on each of the 4
 * sectors stored. That is 38 cycles without the padding, and 7 with it.
 *
 * Why: Shared memory can be read in any order, so the tile lets both the global loads and the
 * global stores run along rows. Word w of shared memory is in bank w mod 32. With rows of 32 words,
 * each step down a column lands in the same bank, and with rows of 33 it lands in the next. A
 * larger tile makes the runs along each row longer, which suits DRAM. No counter shows that, but
 * the time does. A sector that two blocks share is written twice, in parts. That costs far more
 * than loading a few rows twice, so that each block can write whole sectors.
 *
 * In your code: First try to do without the transpose, by letting the next kernel read the other
 * layout, as cuBLAS can. Otherwise go through a padded tile, and keep rows a multiple of 32 bytes
 * long.
 *
 * Exercise: Predict the sectors that a warp's store touches in each kernel at
 * --set n=8192,8193,8200. Then run it.
 *
 * Answer: The naive kernel touches about 32 at every size, one for each lane. For the others, what
 * matters is where each row starts. A sector holds 8 floats, and 8192 and 8200 are multiples of 8,
 * so every row starts a new sector and a store touches 4. At 8193 each row starts one float further
 * into a sector than the last. One row in eight then takes 4 sectors and the other seven take 5,
 * which is a mean of about 4.9. Only aligned_stores stays at 4. The counts at 8193 and 8200 are
 * slightly lower than these, as the last store of each row is short.
 *
 * Columns:
 *   n: the side of the square matrix
 *   pct_of_copy: the rate as a share of a plain copy's, at the same size
 *   model_pct_of_copy: the same, predicted where one stage is much longer than the other
 *   sectors_per_store: sectors that one warp-wide store touched
 *   model_sectors: the same, predicted, with the shorter stores at the end of each row
 *   wavefronts: passes through the banks for one warp-wide shared load
 *   model_wavefronts: the same, predicted for whole tiles; a partial one has loads that do nothing
 *   row_offset: floats by which a row is longer than a whole number of sectors
 *
 * Course: First real kernels, 1
 * Diagnoses: untiled_transpose
 */
#include "device/quads.cuh"
#include "stages.h"
#include "transpose/baseline.cuh"
#include "transpose/check.cuh"
#include "transpose/ladder.cuh"
#include "transpose/problem_picture.cuh"

enum { NOT_A_RUNG = -1 };

static const lesson_plan PLAN = {
    .x = {.name = "n", .min = 1, .max = 32768},
    .counters = "store_requests store_sectors shared_loads needed_load_wavefronts",
    .one_stream = true,
};

static const method CUBLAS_GEAM = {"cublas_geam", transpose_cublas};
static const float *in;
static float *out;

static transposition problem(const point *p)
{
    const int n = p->x;
    return {in, out, n, n};
}

static void launch(const point *p)
{
    const method *how = (const method *)p->data;
    CUDA(how->transpose(problem(p), 0));
}

static void verify(const point *p)
{
    check_transposed<<<WHOLE_GPU>>>(problem(p));
}

static void launch_copy(const point *p)
{
    const int n = p->x;
    plain_copy(out, in, n * n, 0);
}

static void verify_copy(const point *p)
{
    const int n = p->x;
    expect_arrays_equal(out, in, n * n);
}

static double bytes_moved(int n)
{
    return 2.0 * n * n * sizeof(float);
}

static void add(const method *how, int rung, int n)
{
    bench_add({.variant = how->variant,
               .x = n,
               .kind = rung,
               .data = how,
               .bytes = bytes_moved(n),
               .launch = launch,
               .verify = verify});
}

/* A warp stores 32 floats: 32 sectors down a column, 4 along a row, or 5 if they start inside a
 * sector. A row's last store is shorter, which matters in a small matrix, so all are counted. */
static double model_sectors(int rung, int n)
{
    if (n < WARP) /* no store is a whole warp wide */
        return NAN;
    if (rung == NAIVE)
        return (double)n / blocks_for(n, WARP);
    double sectors = 0, stores = 0;
    for (int row = 0; row < n; row++) {
        const int offset = row * n % SECTOR_FLOATS, shift = rung == ALIGNED_STORES ? offset : 0;
        for (int start = -shift; start < n; start += WARP, stores++) {
            const int first = offset + max(start, 0), last = offset + min(start + WARP, n) - 1;
            sectors += last / SECTOR_FLOATS - first / SECTOR_FLOATS + 1;
        }
    }
    return sectors / stores;
}

static double model_wavefronts(int rung, int n)
{
    if (rung == NAIVE || n % LARGE_TILE != 0)
        return NAN;
    return rung == TILED ? WARP : 1;
}

static void claim_sectors(const point *p)
{
    const int n = p->x, rung = p->kind;
    const char *text = "Through a tile, a warp stores along a row and touches four sectors",
               *control = "naive";
    if (rung == NAIVE) {
        text = "Writing down a column touches a sector for each lane";
        control = "tiled";
    } else if (n % SECTOR_FLOATS && rung == ALIGNED_STORES) {
        text = "Shifted to start on a sector, a store touches four sectors in any row";
        control = "large_tiles";
    } else if (n % SECTOR_FLOATS) {
        text = "In a row that starts inside a sector, a store touches a fifth sector";
        control = "aligned_stores";
    }
    if (!isnan(column(p, "model_sectors")))
        claim_within(text, BY_COUNTER, p, "sectors_per_store", column(p, "model_sectors"), 0.01,
                     bench_find(control, n));
}

static void claim_wavefronts(const point *p)
{
    const int n = p->x, rung = p->kind;
    const double model = column(p, "model_wavefronts");
    if (isnan(model))
        return;
    if (rung == TILED)
        claim_within("Without padding, reading a column of the tile takes 32 passes", BY_COUNTER, p,
                     "wavefronts", model, 0.05, bench_find("padded", n));
    else
        claim_within("With padding, reading a column of the tile takes one pass", BY_COUNTER, p,
                     "wavefronts", model, 0.05, bench_find("tiled", n));
}

/* L1's time for a tiled rung. Turing's is half as wide, but a conflict's pass holds only a word. */
static double l1_us(const point *p)
{
    const int rung = p->kind;
    const double line = shared_line_cycles(), columns = rung == TILED ? WARP : line;
    const double lines = p->bytes / 2 / LINE_BYTES;
    return sm_cycles_us(p, lines * (2 * line + columns + LINE_STORE_CYCLES));
}

static double dram_us(const point *p)
{
    const int n = p->x;
    return column(bench_find("copy", n), "time_us");
}

/* Much of a smaller matrix would stay in L2, and the kernel would be over before it had settled. */
static bool outgrows_l2(const point *p)
{
    return p->bytes >= 4.0 * gpu.l2_bytes;
}

static void predict_rate(const char *text, const point *p, const point *control)
{
    record(p, "model_pct_of_copy", 100 * dram_us(p) / longer_stage(dram_us(p), l1_us(p)));
    claim_within(text, BY_TIME, p, "pct_of_copy", column(p, "model_pct_of_copy"), MODEL_TOLERANCE,
                 control);
}

static void claim_cost_of_conflicts(const point *tiled)
{
    if (!claim_applies(sets_pace(l1_us(tiled), dram_us(tiled)),
                       "Bank conflicts do not set a tile's pace here: they keep L1 busy for only "
                       "%.1f times as long as a copy takes",
                       l1_us(tiled) / dram_us(tiled)))
        return;
    EACH_OF (p, "tiled") {
        const int n = p->x;
        if (outgrows_l2(p))
            predict_rate("Without padding, a tile takes as long as its passes through L1", p,
                         bench_find("large_tiles", n));
    }
}

/* Returns whether DRAM sets the last rung's pace. */
static bool claim_speed_of_copy(const point *best)
{
    const int n = best->x;
    if (!claim_applies(
            sets_pace(dram_us(best), l1_us(best)),
            "DRAM does not set the best transpose's pace here: even with no conflicts, L1 is "
            "busy for %.0f%% of a copy's time",
            100 * l1_us(best) / dram_us(best)))
        return false;
    predict_rate("With large, padded tiles, a transpose takes as long as a copy", best,
                 bench_find("naive", n));
    return true;
}

/* `headline_n` is the largest side that is a whole number of tiles. */
static void conclude(int headline_n)
{
    EACH_POINT (p) {
        const int n = p->x, rung = p->kind;
        record(p, "pct_of_copy", 100 * speedup(p, bench_find("copy", n)));
        record(p, "model_pct_of_copy", NAN); /* unless predict_rate() has one */
        record(p, "row_offset", n % SECTOR_FLOATS);
        record(p, "sectors_per_store", per(p, "store_sectors", "store_requests"));
        record(p, "wavefronts", per(p, "needed_load_wavefronts", "shared_loads"));
        record(p, "model_sectors", rung == NOT_A_RUNG ? NAN : model_sectors(rung, n));
        record(p, "model_wavefronts", rung == NOT_A_RUNG ? NAN : model_wavefronts(rung, n));
    }
    EACH_POINT (p)
        claim_sectors(p);
    EACH_POINT (p)
        claim_wavefronts(p);
    const point *naive = bench_find("naive", headline_n);
    const point *padded = bench_find("padded", headline_n);
    const point *best = bench_find("aligned_stores", headline_n);
    if (outgrows_l2(bench_last("tiled")))
        claim_cost_of_conflicts(bench_last("tiled"));
    const bool sms_limit = outgrows_l2(best) && !claim_speed_of_copy(best);

    bench_figure("transpose", column(best, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, best);
    bench_cost("Transposing without a tile", naive, best);
    if (!sms_limit)
        bench_finding(
            "A naive transpose runs at %.0f%% of a copy's speed, and padded tiles at %.0f%%",
            column(naive, "pct_of_copy"), column(padded, "pct_of_copy"));
    else
        bench_finding(
            "The SMs, not DRAM, limit a transpose: padded tiles have %.0f%% of a copy's speed",
            column(padded, "pct_of_copy"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const int side =
        fmin(exp2(floor(log2(bytes_beyond_l2(16, 2) / sizeof(float)) / 2)), PLAN.x.max);
    sweep_offer("n", side);
    if (!bench_quick()) {
        sweep_offer("n", side / 8 * 3 + 8); /* rows of whole sectors, but not of whole tiles */
        sweep_offer("n", side / 8 * 5 + 1); /* rows that start anywhere in a sector */
    }
    const size_t largest = sweep_largest("n"), count = largest * largest;
    in = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, count, ON_DEVICE, OUTPUT);
    const bool has_cublas = library_for(CUBLAS_GEAM.variant, "cuBLAS");

    int headline_n = 0;
    EACH_VALUE (n, "n") {
        for (int rung = 0; rung < RUNGS; rung++)
            add(&LADDER[rung], rung, n);
        if (has_cublas)
            add(&CUBLAS_GEAM, NOT_A_RUNG, n);
        bench_add({.variant = "copy",
                   .x = n,
                   .kind = NOT_A_RUNG,
                   .bytes = bytes_moved(n),
                   .launch = launch_copy,
                   .verify = verify_copy});
        if (n % LARGE_TILE == 0)
            headline_n = n;
    }
    bench_measure();
    conclude(headline_n);
    draw_picture(headline_n);
    return bench_finish();
}
