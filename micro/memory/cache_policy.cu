/* Cache policy: keeping a stream from pushing a table out of L1
 *
 * Question: A kernel reads a long array once, from start to end. We call that the stream. As it
 * goes, it looks up rows of a small table again and again. A load can carry a hint that tells the
 * caches how to treat its data. Can a hint keep the stream from pushing the table out of the L1
 * cache?
 *
 * Prediction: With plain loads the stream takes up part of L1, so a table that only just fits
 * starts to miss. The hints __ldcg and no_allocate keep a load's data out of L1. With either of
 * them on the stream, each SM misses each row of such a table only once. The kernel then runs at
 * DRAM's rate, or at L1's if that is lower. (For each byte of the stream, L1 also handles four
 * bytes of the table and one of keys passed between lanes.) The hint __ldg changes nothing. Putting
 * __ldcg on the table is a mistake, as every lookup then misses and L2 must deliver five times the
 * stream's bytes. That costs time unless L2 is several times as fast as DRAM.
 *
 * Why: When L1 needs room, it drops, or evicts, the line that has gone unused for longest. It
 * cannot know that the stream will never be read again, but a hint can tell it. __ldcs marks lines
 * to be evicted first, while __ldcg and no_allocate do not keep them at all. __ldg only promises
 * that the data is read-only, and uses the same cache in the same way. A lookup that misses in L1
 * still finds the table in L2. So while DRAM is the limit, more hits in L1 save little time.
 *
 * In your code: Put hints on data that is read once, and never on data that is read again. Do so
 * only when a profiler shows that L2 is the limit, because a wrong hint loses more than a right one
 * gains.
 *
 * Exercise: Run --set table=512K,2M,8M. Why do the right hint and the wrong one both stop
 * mattering?
 *
 * Answer: The rows are picked at random, so the share of lookups that hit is at most the share of
 * the table that L1 holds. An L1 of 128 KiB holds a quarter of the first table, a sixteenth of the
 * second and a sixty-fourth of the third. The right hint frees a little room in L1, but that is now
 * a tiny part of the table. The wrong hint throws away the hits, but there were few to lose. Nearly
 * every lookup goes to L2 whatever the hint, so all the variants approach the rate of table_ldcg.
 *
 * Columns:
 *   table: bytes in the table
 *   model_gb_per_s: the stream's rate, predicted for a table that fits, with the stream kept out
 *   table_hit_pct: the share of the table's sectors that were found in L1
 *   ideal_hit_pct: the same, predicted for a table that fits, with the stream kept out of L1
 *
 * Course: Special paths to memory, 4
 * Toolkit: 11.4
 */
#include "lesson.cuh"
#include "pointer_chase/problem_sizes.cuh"
#include "stages.h"

enum { THREADS = 256, LOOKUPS = 4, ROW_BYTES = WARP * sizeof(uint4) };

/* The hints that a load can carry. */
enum {
    PLAIN,
    READ_ONLY,  /* __ldg: nothing writes this data while the kernel runs */
    L2_ONLY,    /* __ldcg: cache it in L2, and not in L1 */
    STREAMING,  /* __ldcs: cache it, but evict it first */
    NO_ALLOCATE /* give it no line in L1 */
};

static const lesson_plan PLAN = {
    .x = {.name = "table", .min = ROW_BYTES, .max = 16 * MIB, .multiple_of = ROW_BYTES},
    .counters = "load_hit_sectors",
    .calibration = "dram_read_gb_per_s l2_read_gb_per_s",
    .one_stream = true,
};

static uint4 *stream, *table;
static uint32_t *out;
static size_t stream_words;
static int blocks;

template <int HINT> static __device__ uint4 load(const uint4 *from)
{
#if __CUDA_ARCH__ >= 700
    if (HINT == NO_ALLOCATE) { /* this one has no intrinsic */
        uint4 v;
        asm("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
            : "l"(from));
        return v;
    }
#endif
    return HINT == READ_ONLY   ? __ldg(from)
           : HINT == L2_ONLY   ? __ldcg(from)
           : HINT == STREAMING ? __ldcs(from)
                               : *from;
}

/* A random key picks a row, as key * rows / 2^32, and each lane takes its own word of that row. */
static __device__ uint32_t word_of(uint32_t key, uint32_t rows)
{
    return __umulhi(key, rows) * WARP + threadIdx.x % WARP;
}

/* [show] The stream and the table each have a hint of their own */
/* A warp reads 32 words of the stream. The four parts of its first lane's word are the keys of four
 * rows of the table, which the whole warp then reads. The variants differ only in their hints. */
template <int STREAM_HINT, int TABLE_HINT>
__global__ void look_up(uint32_t *sums, const uint4 *in, size_t count, const uint4 *rows,
                        uint32_t row_count)
{
    uint32_t sum = 0;
#pragma unroll 1
    EACH_INDEX (i, count) {
        const uint4 word = load<STREAM_HINT>(&in[i]);
        const uint32_t keys[LOOKUPS] = {word.x, word.y, word.z, word.w};
        sum += sum_of_parts(word);
#pragma unroll
        for (int k = 0; k < LOOKUPS; k++) {
            const uint32_t key = __shfl_sync(ALL_LANES, keys[k], 0);
            sum += sum_of_parts(load<TABLE_HINT>(&rows[word_of(key, row_count)]));
        }
    }
    sums[thread_index()] = sum;
}
/* [end] */

__global__ void check_sums(const uint32_t *sums, const uint4 *in, size_t count, const uint4 *rows,
                           uint32_t row_count)
{
    uint32_t sum = 0;
    EACH_INDEX (i, count) {
        const uint32_t *keys = (const uint32_t *)&in[i - i % WARP];
        sum += sum_of_parts(in[i]);
        for (int k = 0; k < LOOKUPS; k++)
            sum += sum_of_parts(rows[word_of(keys[k], row_count)]);
    }
    expect_equal(thread_index(), sums[thread_index()], sum);
}

template <int STREAM_HINT, int TABLE_HINT> static void launch(const point *p)
{
    const int64_t table_bytes = p->x;
    look_up<STREAM_HINT, TABLE_HINT>
        <<<blocks, THREADS>>>(out, stream, stream_words, table, table_bytes / ROW_BYTES);
}

static void verify(const point *p)
{
    const int64_t table_bytes = p->x;
    check_sums<<<blocks, THREADS>>>(out, stream, stream_words, table, table_bytes / ROW_BYTES);
}

template <int STREAM_HINT, int TABLE_HINT> static void add(const char *variant, int64_t table_bytes)
{
    bench_add({.variant = variant,
               .x = table_bytes,
               .kind = STREAM_HINT,
               .bytes = (double)stream_words * sizeof(uint4),
               .launch = launch<STREAM_HINT, TABLE_HINT>,
               .verify = verify});
}

/* CUDA does not report the size of L1. Since Volta it is a little more than the most shared memory
 * that an SM can have, which is taken from it. */
static int64_t quarters_of_l1(int quarters)
{
    return gpu.shared_per_sm * quarters / 4 / ROW_BYTES * ROW_BYTES;
}

/* The largest table that fits. L1 must also hold a word of the stream for each thread, while it is
 * in flight, and Turing's has no room for those beside three quarters. */
static int64_t largest_fitting_table(void)
{
    const double in_flight = gpu.threads_per_sm * sizeof(uint4);
    return quarters_of_l1(quarters_of_l1(3) + in_flight >= l1_bytes_left(0) ? 2 : 3);
}

/* While the table stays in L1, the slower of DRAM and L1 sets the pace. L1 has the same path to the
 * registers as shared memory, and shuffles take it too. */
static double model_gb_per_s(const point *p)
{
    const double shuffled = p->bytes / sizeof(uint4) * LOOKUPS * sizeof(uint32_t);
    const double lines = ((1 + LOOKUPS) * p->bytes + shuffled) / LINE_BYTES;
    const double l1_us = sm_cycles_us(p, lines * shared_line_cycles());
    return p->bytes / longer_stage(l1_us, bytes_us(p->bytes, "dram_read_gb_per_s")) / 1e3;
}

/* Whether the lookups overload L2 when none stays in L1. Neighbouring SMs that want one row at one
 * time can share a request, so the demand must be well above L2's rate for separate data. */
static bool wrong_hint_overloads_l2(const point *plain)
{
    const double lead = gpu_measured("l2_read_gb_per_s") / model_gb_per_s(plain);
    return claim_applies(sets_pace(1 + LOOKUPS, lead),
                         "L2 is %.1f times as fast as the stream, so it can serve the table too, "
                         "and keeping the table out of L1 costs little or no time",
                         lead);
}

static void conclude(void)
{
    const int64_t largest_fit = largest_fitting_table();
    const point *plain = bench_find("plain", largest_fit);
    const point *read_only = bench_find("both_ldg", largest_fit);
    const point *right = bench_find("stream_ldcg", largest_fit);
    const point *wrong = bench_find("table_ldcg", largest_fit);
    EACH_POINT (p) {
        const int stream_hint = p->kind;
        const int64_t table_bytes = p->x;
        const bool bypasses_l1 = stream_hint == L2_ONLY || stream_hint == NO_ALLOCATE;
        const bool table_stays = bypasses_l1 && table_bytes <= largest_fit;
        /* No sector of the stream is read twice, so every hit is the table's. */
        const double looked_up = LOOKUPS * p->bytes, first_reads = gpu.sm_count * table_bytes;
        record(p, "model_gb_per_s", table_stays ? model_gb_per_s(p) : NAN);
        record(p, "table_hit_pct", 100 * column(p, "load_hit_sectors") * SECTOR_BYTES / looked_up);
        record(p, "ideal_hit_pct", table_stays ? 100 * (1 - first_reads / looked_up) : NAN);
    }
    const bool costs_time = wrong_hint_overloads_l2(plain);
    const point *slowed = costs_time ? wrong : NULL;
    EACH_POINT (p) {
        if (isnan(column(p, "ideal_hit_pct")))
            continue;
        claim_within(
            "With the stream kept out of L1, each SM misses each row of the table only once",
            BY_COUNTER, p, "table_hit_pct", column(p, "ideal_hit_pct"), 0.01, plain);
        claim_within("With the table in L1, the stream runs at the rate of DRAM or of L1", BY_TIME,
                     p, "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, slowed);
    }
    claim_within("Loads with __ldg hit in L1 as often as plain loads", BY_COUNTER, read_only,
                 "table_hit_pct", column(plain, "table_hit_pct"), 0.01, right);
    claim_at_most("Loads with __ldcg never hit in L1", BY_COUNTER, wrong, "table_hit_pct", 0.1,
                  plain);
    claim_within("Loads with __ldg take as long as plain loads", BY_TIME, read_only, "gb_per_s",
                 column(plain, "gb_per_s"), 0.03, slowed);
    bench_cost("Bypassing L1 for data that is read again", wrong, plain);
    if (!costs_time)
        return bench_finding(
            "L2 is so fast here that bypassing L1 for a reused table is %.2f× as fast",
            speedup(wrong, plain));
    claim_at_most("Keeping the table out of L1 costs time", BY_TIME, wrong, "gb_per_s",
                  0.95 * column(plain, "gb_per_s"), right);
    bench_finding("Bypassing L1 is %.2f× as fast for data read once, and %.2f× for a reused table",
                  speedup(right, plain), speedup(wrong, plain));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    if (!gpu_has(FEATURE_UNIFIED_L1))
        bench_skip("needs the L1 cache of %s", feature_needs(FEATURE_UNIFIED_L1));
    for (int quarters = 1; quarters <= 6; quarters += bench_quick() ? 2 : 1)
        sweep_offer("table", quarters_of_l1(quarters));
    sweep_offer("table", largest_fitting_table());
    blocks = gpu.sm_count * (gpu.threads_per_sm / THREADS);
    stream_words = bytes_beyond_l2(8, 2) / sizeof(uint4);
    stream = new_buffer(uint4, stream_words, ON_DEVICE, RANDOM_BITS);
    table = new_buffer(uint4, sweep_largest("table") / sizeof(uint4), ON_DEVICE, RANDOM_BITS);
    const int threads = blocks * THREADS;
    out = new_buffer(uint32_t, threads, ON_DEVICE, OUTPUT);

    EACH_VALUE (bytes, "table") {
        add<PLAIN, PLAIN>("plain", bytes);
        add<READ_ONLY, READ_ONLY>("both_ldg", bytes);
        add<L2_ONLY, PLAIN>("stream_ldcg", bytes);
        add<STREAMING, PLAIN>("stream_ldcs", bytes);
        add<NO_ALLOCATE, PLAIN>("stream_no_allocate", bytes);
        add<PLAIN, L2_ONLY>("table_ldcg", bytes);
    }
    bench_measure();
    conclude();
    return bench_finish();
}
