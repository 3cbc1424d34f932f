/* Scan: running sums at the speed of a copy
 *
 * Question: A scan, or prefix sum, turns an array into its running sums: 3 1 4 1 becomes 3 4 8 9.
 * Each sum depends on every word before it, so it looks like work for one thread. Yet it reads and
 * writes the same bytes as a copy. How close to a copy's speed can it come?
 *
 * Prediction: There are two problems: to scan a tile, and to join the tiles. For a tile of 512
 * words, Kogge-Stone takes 9 rounds, and makes about 8 additions for each word. Brent-Kung makes
 * only 2, but takes 17 rounds, and its words lie so far apart that they meet in the same banks. So
 * it needs more passes through shared memory, not fewer. The third kernel holds its tile in
 * registers, and from there on the time is that of the bytes. All three join the tiles by scanning
 * their totals and then adding those in, which moves 16 bytes through DRAM for each 4-byte word.
 * Finding the totals first, and scanning afterwards, moves 12. With look-back, tiles pass their
 * sums on while the one kernel runs, and it moves 8, as a copy does. With large tiles it also takes
 * a copy's time. That holds if the array is far larger than L2, and if there are enough SMs to take
 * all that DRAM delivers.
 *
 * Why: All that a tile needs from the earlier ones is one number, the sum of their words. A block
 * can post its own tile's total without waiting for anyone. It then adds up its neighbours' posts,
 * back to one that already has a running sum. So no block waits for a long chain of others. It does
 * wait for some trips to L2, and loads nothing meanwhile, which is why larger tiles are faster.
 * Blocks take their tiles by ticket, in the order in which they start. A block therefore never
 * waits for one that has no room to run.
 *
 * In your code: Call CUB's DeviceScan. Think of a scan whenever threads produce different amounts
 * of output, as the running sum of the amounts tells each where to write. The simplest case is
 * compaction, which keeps the words that pass a test, in order. Here it keeps half of them, and
 * moves 6 bytes for each word. With floats, look-back adds in an order that varies, so the last
 * bits can change from run to run. Reducing first does not have that fault.
 *
 * Exercise: A program compacts in three steps: it writes a 4-byte 0 or 1 for each word, scans those
 * with look-back, and then copies the kept words to their places. Half are kept. How many bytes
 * does it move for each word, and how much faster could one kernel be?
 *
 * Answer: The first step reads 4 bytes and writes 4, and so does the scan. The last reads the word
 * and its place, and writes half of the words, which makes 10. That is 26 bytes, against 6 for one
 * kernel that keeps its 0s and 1s in registers. So one kernel could be over four times as fast.
 *
 * Columns:
 *   words: the length of the array, in words of 4 bytes
 *   pct_of_copy: the speed as a share of a plain copy's, at the same length
 *   model_pct_of_copy: the same, predicted from the bytes where DRAM sets the pace
 *   pct_of_library: the speed as a share of CUB's, at the same job
 *   dram_bytes_per_word: bytes read from DRAM and written to it, for each word of the input
 *   model_bytes_per_word: the same, predicted for an array far larger than L2
 *   store_passes: passes through the banks to store to shared memory, for each 32 words
 *
 * Course: First real kernels, 6
 */
#include "dram_limits.cuh"
#include "scan/baseline.cuh"
#include "scan/check.cuh"
#include "scan/ladder.cuh"
#include "scan/problem_picture.cuh"
#include "stages.h"

static const lesson_plan PLAN = {
    .x = {.name = "words", .min = 1, .max = MOST_WORDS},
    .counters = "dram_read_bytes dram_write_bytes shared_store_wavefronts",
    .max_samples = 20,
    .calibration = "dram_read_gb_per_s dram_copy_gb_per_s",
    .one_stream = true,
};

static const uint32_t HALF_OF_ALL_WORDS = 1U << 31;
static scan_job largest;
static int *kept;

static scan_job problem(const point *p)
{
    scan_job s = largest;
    s.count = p->x;
    return s;
}

static const method *method_of(const point *p)
{
    return (const method *)p->data;
}

static void launch_scan(const point *p)
{
    CUDA(method_of(p)->scan(problem(p), 0));
}

static void verify_scan(const point *p)
{
    check_running_sums<<<WHOLE_GPU>>>(problem(p));
}

static cudaError_t copy_words(scan_job s, cudaStream_t stream)
{
    plain_copy((float *)s.out, (const float *)s.in, s.count, stream);
    return cudaGetLastError();
}

static void verify_copy(const point *p)
{
    expect_arrays_equal(largest.out, largest.in, problem(p).count);
}

static const method CUB_SCAN = {"cub", scan_cub, 1, 1}, COPY = {"copy", copy_words, 1, 1};

static void add_scan(const method *how, int64_t words)
{
    bench_add({.variant = how->variant,
               .x = words,
               .data = how,
               .bytes = 2.0 * sizeof(uint32_t) * words,
               .launch = launch_scan,
               .verify = how == &COPY ? verify_copy : verify_scan});
}

static void launch_compaction(const point *p)
{
    cudaError_t (*const by_cub)(compaction c, cudaStream_t stream) = compact_cub;
    CUDA((p->kind ? by_cub : compact)({problem(p), HALF_OF_ALL_WORDS, kept}, 0));
}

static void verify_compaction(const point *p)
{
    expect_compacted({problem(p), HALF_OF_ALL_WORDS, kept});
}

static void add_compaction(bool by_cub, int64_t words)
{
    bench_add({.variant = by_cub ? "cub_compaction" : "compaction",
               .x = words,
               .kind = by_cub,
               .bytes = 1.5 * sizeof(uint32_t) * words,
               .launch = launch_compaction,
               .verify = verify_compaction});
}

/* Brent-Kung's stores. A warp's words lie 2 * distance apart, so that many share each bank. */
static int passes_in_round(int additions, int distance)
{
    const int banks_used = max(WARP / (2 * distance), 1);
    return blocks_for(additions, banks_used);
}

static double brent_kung_passes(void)
{
    int passes = SMALL_TILE / WARP;
    for (int distance = 1; distance < SMALL_TILE; distance *= 2) {
        const int going_up = SMALL_TILE / (2 * distance), going_down = going_up - 1;
        passes += passes_in_round(going_up, distance) + passes_in_round(going_down, distance);
    }
    return (double)passes / (SMALL_TILE / WARP);
}

static void claim_trees(void)
{
    const point *kogge_stone = bench_last("kogge_stone"), *brent_kung = bench_last("brent_kung");
    if (kogge_stone->x < 100 * SMALL_TILE) /* a part-filled tile and the totals' would matter */
        return;
    claim_within("Kogge-Stone stores the whole tile to shared memory in every round", BY_COUNTER,
                 kogge_stone, "store_passes", log2((double)SMALL_TILE), 0.1, brent_kung);
    claim_within("Brent-Kung adds less, but bank conflicts give it more passes", BY_COUNTER,
                 brent_kung, "store_passes", brent_kung_passes(), 0.1, kogge_stone);
}

static bool outgrows_l2(const point *p)
{
    return sizeof(uint32_t) * p->x >= 4 * gpu.l2_bytes;
}

/* As much as L2 holds may still be there, unwritten, when the last kernel ends. */
static void claim_bytes(const char *text, const point *p, const point *control)
{
    const double words = p->x;
    const double bytes = method_of(p)
                             ? sizeof(uint32_t) * (method_of(p)->reads + method_of(p)->writes)
                             : p->bytes / words;
    record(p, "model_bytes_per_word", bytes);
    claim_within(text, BY_COUNTER, p, "dram_bytes_per_word", bytes,
                 0.03 + gpu.l2_bytes / (bytes * words), control);
}

static void claim_all_bytes(void)
{
    const point *registers = bench_last("registers"), *tuned = bench_last("tuned");
    const point *reduce_first = bench_last("reduce_then_scan");
    for (int rung = KOGGE_STONE; rung <= REGISTERS; rung++)
        claim_bytes("Scanning tiles and then adding to them moves 16 bytes for each word",
                    bench_last(LADDER[rung].variant), reduce_first);
    claim_bytes("Finding the tiles' totals first moves 12 bytes for each word", reduce_first,
                registers);
    for (int rung = LOOK_BACK; rung <= TUNED; rung++)
        claim_bytes("With look-back, a scan moves 8 bytes for each word, as a copy does",
                    bench_last(LADDER[rung].variant), reduce_first);
    claim_bytes("A compaction reads each word once, and writes only those that it keeps",
                bench_last("compaction"), tuned);
}

/* Each write comes with a read, as in a copy. A read that is left over streams by itself. */
static void predict_speed(const char *text, const point *p, const point *control)
{
    const method *how = method_of(p);
    const double copy_us = column(bench_find("copy", p->x), "time_us");
    const double lone_read_us = bytes_us(p->bytes / 2, "dram_read_gb_per_s");
    const double us = how->writes * copy_us + (how->reads - how->writes) * lone_read_us;
    record(p, "model_pct_of_copy", 100 * copy_us / us);
    claim_within(text, BY_TIME, p, "pct_of_copy", column(p, "model_pct_of_copy"), MODEL_TOLERANCE,
                 control);
}

/* Returns whether DRAM sets the pace. */
static bool claim_speeds(void)
{
    const point *registers = bench_last("registers"), *tuned = bench_last("tuned");
    const double dram = gpu_measured("dram_copy_gb_per_s"), ports = sm_ports_gb_per_s(tuned);
    if (!claim_applies(sets_pace(1 / dram, 1 / ports),
                       "The SMs, not just DRAM, limit a scan here: they can send %.0f GB/s to L2, "
                       "and a copy moves %.0f",
                       ports, dram))
        return false;
    predict_speed("Scanning and then adding takes as long as two copies", registers, tuned);
    predict_speed("Reducing and then scanning takes as long as a read and a copy",
                  bench_last("reduce_then_scan"), registers);
    predict_speed("With look-back and large tiles, a scan takes as long as a copy", tuned,
                  registers);
    return true;
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int64_t words = p->x;
        const point *library = bench_find(method_of(p) ? "cub" : "cub_compaction", words);
        const double dram_bytes = column(p, "dram_read_bytes") + column(p, "dram_write_bytes");
        record(p, "pct_of_copy", 100 * speedup(p, bench_find("copy", words)));
        record(p, "model_pct_of_copy", NAN); /* unless predict_speed() has one */
        record(p, "pct_of_library", 100 * speedup(p, library));
        record(p, "dram_bytes_per_word", dram_bytes / words);
        record(p, "model_bytes_per_word", NAN); /* unless claim_bytes() has one */
        record(p, "store_passes", column(p, "shared_store_wavefronts") / words * WARP);
    }
    const point *first = bench_last("kogge_stone"), *tuned = bench_last("tuned");
    claim_trees();
    if (outgrows_l2(tuned) && dram_moves_only_data())
        claim_all_bytes();
    const bool sms_limit = outgrows_l2(tuned) && !claim_speeds();

    bench_figure("scan", column(tuned, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, tuned);
    bench_cost("Scanning small tiles, and adding to them afterwards", first, tuned);
    if (sms_limit)
        bench_finding("The SMs, not just DRAM, limit a scan: one pass has %.0f%% of a copy's speed",
                      column(tuned, "pct_of_copy"));
    else
        bench_finding(
            "A textbook scan runs at %.0f%% of a copy's speed, and a one-pass scan at %.0f%%",
            column(first, "pct_of_copy"), column(tuned, "pct_of_copy"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const int64_t large = min(bytes_beyond_l2(16, 3) / sizeof(uint32_t), (size_t)MOST_WORDS);
    sweep_offer("words", large);
    if (!bench_quick()) {
        sweep_offer("words", large / 256);
        sweep_offer("words", large / 16 + 3); /* this one ends part of the way through a quad */
    }
    largest.count = sweep_largest("words");
    largest.in = new_buffer(uint32_t, largest.count, ON_DEVICE, RANDOM_BITS);
    largest.out = new_buffer(uint32_t, largest.count, ON_DEVICE, OUTPUT);
    largest.workspace = new_bytes(scan_workspace_bytes(largest.count), ON_DEVICE, OUTPUT);
    largest.sm_count = gpu.sm_count;
    kept = new_buffer(int, 1, ON_DEVICE, OUTPUT);
    const bool has_cub = library_for(CUB_SCAN.variant, "CUB");

    EACH_VALUE (words, "words") {
        for (int rung = 0; rung < RUNGS; rung++)
            add_scan(&LADDER[rung], words);
        if (has_cub)
            add_scan(&CUB_SCAN, words);
        add_scan(&COPY, words);
        add_compaction(false, words);
        if (has_cub)
            add_compaction(true, words);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
