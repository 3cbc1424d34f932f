/* Radix sort: fewer passes, and stores that stay together
 *
 * Question: A radix sort never compares two keys. It puts them in the order of their lowest digit,
 * then of the next, and so on. Each such pass keeps the order of keys that have the same digit, so
 * the work of the earlier passes is not lost. How wide should a digit be, and what does a pass cost?
 *
 * Prediction: A simple pass reads the keys to count their digits, scans the counts, and reads the
 * keys again to scatter them. With one bit for a digit, 32-bit keys are read 64 times. With 8 bits
 * they are read only 8 times. But the 32 keys of a warp's store now have about 30 different digits.
 * So it touches about 30 sectors, where a copy's touches 4. The third kernel sorts each tile in
 * shared memory first. A tile of 4096 keys then has runs of about 16 with the same digit, and a
 * store touches under 7 sectors. Storing the counts adds about 2 to both figures. The fourth kernel
 * finds where the runs go by look-back, as the scan does. It reads the keys once in each pass and
 * once beforehand, which makes 5 times. The last has larger tiles, and so longer runs. Its time is
 * that of one read and four equal passes, so keys of 16 bits take a little over half as long.
 *
 * Why: A key's position is the number of keys with a lower digit, plus the number of earlier keys
 * with the same digit. Both come from a scan of counts. A wider digit saves passes, but it splits a
 * tile into more and shorter runs, and each run begins and ends part of the way through a sector.
 * It also gives the SMs more to do: a warp takes a vote on each bit, to find the lanes that share a
 * digit. On a GPU with fast DRAM, that work takes about as long as moving the keys.
 *
 * In your code: Call CUB's DeviceRadixSort, and tell it if only some of the bits are in use, as
 * each 8 that it can skip save a pass. Signed numbers and floats sort in the same way, once their
 * bits are changed so that they rise with the value. When any kernel of yours scatters, see whether
 * a block can group its output in shared memory first.
 *
 * Exercise: Predict the sectors that a store of wide_digits touches if the keys are below 65536.
 * Then run --set skew=3. Would digits of 16 bits, and only two passes, be faster still?
 *
 * Answer: In the two lower passes nothing changes, and a store touches about 30 sectors. In the two
 * upper ones every digit is 0, so the pass is a copy and a store touches 4. The mean is about 17,
 * and the counts make it 19. Digits of 16 bits would be slower. They have 65536 values, which is
 * more than a tile has keys. So nearly every run would be one key long, and a tile's counts would
 * be larger than the tile.
 *
 * Columns:
 *   keys: how many keys of 32 bits are sorted
 *   skew: 0 evenly spread, 1 mostly 0 bits, 2 a long tail, 3 below 65536, 4 counting up, 5 all equal
 *   gkeys_per_s: keys sorted in a second, in thousands of millions
 *   model_gkeys_per_s: the same, predicted for keys of 16 bits from the time for 32
 *   pct_of_library: the rate as a share of CUB's, on the same keys
 *   times_read: bytes read from DRAM, over the bytes of the keys
 *   model_times_read: the same, predicted for keys that take far more room than L2 has
 *   sectors_per_store: sectors stored, counts included, for each 32 keys that a pass moves
 *   model_sectors: the same, predicted for evenly spread keys
 *
 * Course: First real kernels, 7
 */
#include "dram_limits.cuh"
#include "radix_sort/baseline.cuh"
#include "radix_sort/check.cuh"
#include "radix_sort/ladder.cuh"
#include "radix_sort/problem.cuh"
#include "radix_sort/problem_picture.cuh"
#include "stages.h"

static const lesson_plan PLAN = {
    .x = {.name = "keys", .min = 1, .max = MOST_KEYS},
    .y = {.name = "skew", .values = "0,1,2,3,4,5", .quick = "0", .min = 0, .max = SKEWS - 1},
    .counters = "dram_read_bytes store_sectors",
    .max_samples = 10,
    .calibration = "dram_read_gb_per_s",
    .one_stream = true,
};

enum { OWN_KEYS = -1 }; /* a skew below the sweep's, for the point that needs short keys */
enum { NOT_A_RUNG = -1, SECTOR_KEYS = SECTOR_BYTES / sizeof(uint32_t) };

static const method CUB_SORT = {"cub", sort_cub}, SHORT_KEYS = {"tuned_16_bits", sort_tuned};
static sort_job largest;
static uint32_t *input;

static sort_job problem(const point *p)
{
    sort_job s = largest;
    s.count = p->x;
    s.key_bits = p->data == &SHORT_KEYS ? KEY_BITS / 2 : (int)KEY_BITS;
    return s;
}

/* All the points share one input, to save memory. */
static void make_input(const point *p)
{
    static int made_count, made_skew;
    const int count = p->x, skew = p->y == OWN_KEYS ? (int)SMALL : p->y;
    if (skew == made_skew && count <= made_count)
        return;
    make_keys<<<WHOLE_GPU>>>(input, count, skew);
    made_count = count;
    made_skew = skew;
}

static void launch(const point *p)
{
    const method *how = (const method *)p->data;
    CUDA(how->sort(problem(p), 0));
}

static void verify(const point *p)
{
    expect_sorted(problem(p));
}

static void add(const method *how, int rung, int64_t keys, int64_t skew, bool counted)
{
    bench_add({.variant = how->variant,
               .x = keys,
               .y = skew,
               .kind = rung,
               .data = how,
               .timed_only = !counted,
               .reset = make_input,
               .launch = launch,
               .verify = verify});
}

static double key_bytes(const point *p)
{
    return (double)sizeof(uint32_t) * p->x;
}

static int passes_of(const point *p)
{
    return problem(p).key_bits / (p->kind == BIT_A_PASS ? 1 : (int)DIGIT_BITS);
}

/* A store's 32 keys fall into some pieces, each with one digit. A piece's first key touches a
 * sector, and each other key starts a new one with a chance of 1 in 8. Each of a tile's counts is
 * stored too: by itself into the table, and again by the scan; or three times on the board. */
static double model_sectors(int rung)
{
    const double digits = rung == BIT_A_PASS ? 2 : (int)DIGITS;
    const double run = (rung == TUNED ? (int)LARGE_TILE_KEYS : (int)TILE_KEYS) / digits;
    const double pieces =
        rung >= SORTED_TILES ? 1 + (WARP - 1) / run : digits * (1 - pow(1 - 1 / digits, WARP));
    const double sectors_per_count = rung >= ONE_SWEEP ? 3.0 / SECTOR_KEYS : 1 + 1.0 / SECTOR_KEYS;
    return pieces + (WARP - pieces) / SECTOR_KEYS + sectors_per_count * WARP / run;
}

static void claim_sectors(const char *text, int rung, int control, int64_t keys)
{
    const point *p = bench_find(LADDER[rung].variant, keys, EVEN);
    record(p, "model_sectors", model_sectors(rung));
    claim_within(text, BY_COUNTER, p, "sectors_per_store", model_sectors(rung), 0.08,
                 bench_find(LADDER[control].variant, keys, EVEN));
}

static void claim_all_sectors(int64_t keys)
{
    claim_sectors("With a digit of one bit, a warp stores to two places", BIT_A_PASS, WIDE_DIGITS,
                  keys);
    claim_sectors("With a digit of 8 bits, nearly every lane stores to a sector of its own",
                  WIDE_DIGITS, SORTED_TILES, keys);
    for (int rung = SORTED_TILES; rung <= ONE_SWEEP; rung++)
        claim_sectors("From a sorted tile, a warp stores a few runs", rung, WIDE_DIGITS, keys);
    claim_sectors("A larger tile has longer runs, which touch fewer sectors", TUNED, ONE_SWEEP,
                  keys);
}

static void claim_reads(const char *text, const point *p, double reads, const point *control)
{
    record(p, "model_times_read", reads);
    claim_within(text, BY_COUNTER, p, "times_read", reads, 0.1, control);
}

/* The rungs between have only a lower bound. Their tables are read too, and so is any sector that
 * leaves L2 when only a part of it has been written. */
static void claim_all_reads(int64_t keys, int64_t skew)
{
    const point *at[RUNGS];
    for (int rung = 0; rung < RUNGS; rung++)
        at[rung] = bench_find(LADDER[rung].variant, keys, skew);
    claim_reads("A bit a pass reads the keys twice in each of 32 passes", at[BIT_A_PASS],
                2 * KEY_BITS, at[SORTED_TILES]);
    const double beyond_l2 = 1 - gpu.l2_bytes / key_bytes(at[TUNED]);
    for (int rung = WIDE_DIGITS; rung <= SORTED_TILES; rung++)
        claim_at_least("Counting and then scattering reads the keys twice in each of 4 passes",
                       BY_COUNTER, at[rung], "times_read", 2 * PASSES * beyond_l2, at[TUNED]);
    for (int rung = ONE_SWEEP; rung <= TUNED; rung++)
        claim_reads("One sweep reads the keys once in each of 4 passes, and once beforehand",
                    at[rung], PASSES + 1, at[SORTED_TILES]);
}

/* The first read takes as long as ever, and the rest of the time goes with the passes. */
static void predict_short_keys(const point *tuned)
{
    const point *p = bench_last(SHORT_KEYS.variant);
    const double read_us = bytes_us(key_bytes(p), "dram_read_gb_per_s");
    const double pass_us = (column(tuned, "time_us") - read_us) / PASSES;
    record(p, "model_gkeys_per_s", p->x / (read_us + passes_of(p) * pass_us) / 1e3);
    claim_within("The time follows the passes: keys of 16 bits need one read and only two", BY_TIME,
                 p, "gkeys_per_s", column(p, "model_gkeys_per_s"), MODEL_TOLERANCE, tuned);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int64_t keys = p->x, skew = p->y;
        const double stores = (double)keys * passes_of(p) / WARP;
        record(p, "gkeys_per_s", keys / column(p, "time_us") / 1e3);
        record(p, "model_gkeys_per_s", NAN); /* each model is NaN unless a claim has one */
        record(p, "pct_of_library", 100 * speedup(p, bench_find("cub", keys, skew)));
        record(p, "times_read", column(p, "dram_read_bytes") / key_bytes(p));
        record(p, "model_times_read", NAN);
        record(p, "sectors_per_store", column(p, "store_sectors") / stores);
        record(p, "model_sectors", NAN);
    }
    const point *bit_a_pass = bench_last("bit_a_pass");
    const int64_t keys = bit_a_pass->x, skew = bit_a_pass->y;
    const point *tuned = bench_find("tuned", keys, skew);
    const bool outgrows_l2 = key_bytes(bit_a_pass) >= 4.0 * gpu.l2_bytes;
    if (skew == EVEN && keys >= 100 * LARGE_TILE_KEYS) /* one part-filled tile does not matter */
        claim_all_sectors(keys);
    if (outgrows_l2 && dram_moves_only_data())
        claim_all_reads(keys, skew);
    if (outgrows_l2 && skew == EVEN)
        predict_short_keys(tuned);

    const point *most_keys = bench_find("tuned", largest.count, skew);
    bench_figure("radix_sort", column(most_keys, "gkeys_per_s"), "Gkey/s", HIGHER_IS_BETTER,
                 most_keys);
    bench_cost("Scattering keys without sorting the tile first",
               bench_find("wide_digits", keys, skew), bench_find("sorted_tiles", keys, skew));
    bench_finding("A bit a pass sorts %.3g Gkey/s, and four tuned sweeps sort %.3g",
                  column(bit_a_pass, "gkeys_per_s"), column(tuned, "gkeys_per_s"));
}

/* The most keys of which the input, the output and the workspace fit, as a power of two. */
static int64_t keys_beyond_l2(int l2_multiple)
{
    const int buffers = 4;
    size_t bytes = min(bytes_beyond_l2(l2_multiple, buffers), sizeof(uint32_t) * MOST_KEYS);
    while (buffers * bytes > memory_left() && bytes > MIB)
        bytes /= 2;
    return bytes / sizeof(uint32_t);
}

/* The whole ladder is slow, so it runs only on the first kind of keys, and at the smaller sizes.
 * The other kinds are only for the last rung and CUB, at the largest size. */
static void add_points(int64_t most_for_ladder)
{
    const bool has_cub = library_for(CUB_SORT.variant, "CUB");
    EACH_VALUE (keys, "keys")
        EACH_VALUE (skew, "skew") {
            const bool first_skew = skew == sweep_values("skew")->at[0];
            const bool whole_ladder = first_skew && keys <= most_for_ladder;
            if (!first_skew && keys < largest.count)
                continue;
            for (int rung = whole_ladder ? BIT_A_PASS : TUNED; rung < RUNGS; rung++)
                add(&LADDER[rung], rung, keys, skew, whole_ladder);
            if (has_cub)
                add(&CUB_SORT, NOT_A_RUNG, keys, skew, whole_ladder);
            if (whole_ladder && skew == EVEN)
                add(&SHORT_KEYS, NOT_A_RUNG, keys, OWN_KEYS, true);
        }
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const int64_t for_ladder = keys_beyond_l2(4);
    sweep_offer("keys", for_ladder);
    if (!bench_quick())
        sweep_offer("keys", keys_beyond_l2(16));
    largest.count = sweep_largest("keys");
    largest.in = input = new_buffer(uint32_t, largest.count, ON_DEVICE, ZEROS);
    largest.out = new_buffer(uint32_t, largest.count, ON_DEVICE, OUTPUT);
    largest.workspace = new_bytes(sort_workspace_bytes(largest.count), ON_DEVICE, ZEROS);
    largest.sm_count = gpu.sm_count;

    add_points(max(for_ladder, sweep_values("keys")->at[0]));
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
