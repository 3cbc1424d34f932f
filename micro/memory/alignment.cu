/* Alignment: where a warp's bytes start, and how many each thread takes
 *
 * Question: A kernel copies an array, and each thread moves one word of 4, 8 or 16 bytes. An
 * address is aligned to a size if it is a multiple of that size. What does it cost if the arrays
 * start a few bytes past an aligned address? And what is gained by wider words?
 *
 * Prediction: Memory moves in sectors of 32 bytes. A warp that loads 4-byte words asks for 128
 * bytes, which fill 4 sectors. If it starts inside a sector, it touches 5. In general, words of w
 * bytes touch w sectors, or w + 1. DRAM reads no more for that, so the copy is about as fast at any
 * offset. The width of a word can matter more. Each thread waits for one word at a time, so in one
 * trip to memory the GPU copies at most a word for each thread that it holds. If that would allow
 * twice DRAM's rate or more, the copy runs at DRAM's rate. With narrower words it is slower.
 *
 * Why: A warp's extra sector is also the first sector of the next warp. It comes from DRAM once,
 * and the second warp finds it in a cache. The heavy penalties in old guides date from GPUs that
 * had no such cache. (The shared sector costs more if the two warps are in different blocks: see
 * pitched_memory.) Width matters because a fast DRAM stays busy only while many bytes have been
 * asked for, and 4 bytes a thread can be too few. The two questions are linked, as a word must be
 * aligned to its own size or the kernel fails. So the real cost of an odd offset is that it rules
 * out wide words.
 *
 * In your code: Keep arrays and rows aligned to 16 bytes, so that you can move them as float4. If
 * they are not aligned, move the first few elements singly and the rest in wide words.
 *
 * Exercise: Which sizes of word can run at --set offset=12,24,48,96, and how many sectors will a
 * warp touch with each?
 *
 * Answer: A word can run if its size divides the offset, and a warp touches an extra sector unless
 * 32 divides the offset. At 12, only 4-byte words run, and they touch 5 sectors. At 24, words of 4
 * and 8 bytes run, and touch 5 and 9. At 48 all three sizes run, and touch 5, 9 and 17. An offset
 * of 96 is exactly three sectors, so all three run and touch 4, 8 and 16, as they do with no
 * offset.
 *
 * Columns:
 *   offset: bytes from an aligned address to the start of both arrays
 *   model_gb_per_s: at an offset, the aligned rate; else DRAM's, if enough bytes are in flight
 *   sectors_per_request: sectors that one warp-wide load touched
 *   model_sectors: the same, predicted
 *   requests_per_kib: warp-wide loads for each KiB copied
 *   dram_pct: bytes read from DRAM, as a share of those copied
 *
 * Course: The memory hierarchy, 4
 * Diagnoses: narrow_words
 */
#include "alignment/problem_picture.cuh"
#include "dram_limits.cuh"
#include "lesson.cuh"

enum { THREADS = 256, MAX_OFFSET = 4096 };

static const lesson_plan PLAN = {
    .x = {.name = "offset",
          .values = "0,4,8,16,32,48,64,128",
          .quick = "0,4,16",
          .min = 0,
          .max = MAX_OFFSET,
          .multiple_of = sizeof(uint32_t)},
    .counters = "load_requests load_sectors dram_read_bytes",
    .calibration = "dram_copy_gb_per_s dram_latency_ns l2_latency_ns",
    .one_stream = true,
};

static char *in, *out;
static size_t array_bytes;

/* [show] One kernel, for any size of word and any offset */
/* WORD is uint32_t, uint2 or uint4: 4, 8 or 16 bytes, which one instruction loads. */
template <typename WORD> __global__ void copy_words(WORD *to, const WORD *from)
{
    to[thread_index()] = from[thread_index()];
}

template <typename WORD> static void launch(const point *p)
{
    const int offset = p->x;
    copy_words<<<array_bytes / sizeof(WORD) / THREADS, THREADS>>>((WORD *)(out + offset),
                                                                  (const WORD *)(in + offset));
}
/* [end] */

static void verify(const point *p)
{
    const int offset = p->x;
    expect_arrays_equal((float *)(out + offset), (float *)(in + offset),
                        array_bytes / sizeof(float));
}

/* A word must be aligned to its own size, so the wider ones cannot run at every offset. */
template <typename WORD> static void add(const char *variant, int offset)
{
    if (offset % sizeof(WORD) == 0)
        bench_add({.variant = variant,
                   .x = offset,
                   .kind = sizeof(WORD),
                   .bytes = 2.0 * array_bytes,
                   .launch = launch<WORD>,
                   .verify = verify});
}

/* Little's law's limit for words of this size, as a multiple of a plain copy's rate. */
static double dram_fills(int word_bytes)
{
    return copy_in_flight_gb_per_s(word_bytes) / gpu_measured("dram_copy_gb_per_s");
}

static void claim_rate(const point *p)
{
    const int word_bytes = p->kind, offset = p->x;
    if (offset > 0) {
        record(p, "model_gb_per_s", column(bench_find(p->variant, 0), "gb_per_s"));
        claim_within("A copy is as fast at an offset as from an aligned address", BY_TIME, p,
                     "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, NULL);
    } else if (word_bytes == sizeof(uint4) || dram_fills(word_bytes) >= CLEAR_OF_CORNER) {
        record(p, "model_gb_per_s", gpu_measured("dram_copy_gb_per_s"));
        claim_within("Words that keep enough bytes in flight are copied at DRAM's rate", BY_TIME, p,
                     "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, NULL);
    }
}

static void conclude(void)
{
    const point *narrow = bench_find("4_byte_words", 0), *shifted = bench_find("4_byte_words", 4);
    const point *wide = bench_find("16_byte_words", 0);
    EACH_POINT (p) {
        const int word_bytes = p->kind, offset = p->x;
        const int aligned_sectors = WARP * word_bytes / SECTOR_BYTES;
        record(p, "model_gb_per_s", NAN);
        record(p, "sectors_per_request", per(p, "load_sectors", "load_requests"));
        record(p, "model_sectors", aligned_sectors + (offset % SECTOR_BYTES != 0));
        record(p, "requests_per_kib", column(p, "load_requests") / array_bytes * KIB);
        record(p, "dram_pct", 100 * column(p, "dram_read_bytes") / array_bytes);
    }
    EACH_POINT (p) {
        const int offset = p->x;
        claim_within("A warp's load touches one extra sector if it starts inside a sector",
                     BY_COUNTER, p, "sectors_per_request", column(p, "model_sectors"), 0.01,
                     offset % SECTOR_BYTES ? narrow : shifted);
        claim_rate(p);
    }
    if (dram_moves_only_data())
        claim_within("DRAM reads no more bytes for a misaligned copy than for an aligned one",
                     BY_COUNTER, shifted, "dram_pct", 100, 0.02, NULL);
    claim_within("With 16-byte words, two warp-wide loads are enough for each KiB", BY_COUNTER,
                 wide, "requests_per_kib", 2, 0.01, narrow);
    const double fills = dram_fills(sizeof(uint32_t));
    const bool width_matters = claim_applies(fills < CLEAR_OF_CORNER,
                                             "4-byte words already fill this DRAM: they keep %.1f "
                                             "times the bytes in flight that it needs",
                                             fills);
    if (width_matters)
        claim_at_least("16-byte words are faster than 4-byte ones, even from inside a sector",
                       BY_TIME, bench_find("16_byte_words", 16), "gb_per_s",
                       1.05 * column(narrow, "gb_per_s"), shifted);
    bench_cost("Copying from a misaligned address", shifted, narrow);
    bench_cost("Copying 4 bytes a thread, not 16", narrow, wide);
    bench_finding(
        width_matters
            ? "A misaligned copy is %.2f× as fast; words of 16 bytes, not 4, are %.2f× as fast"
            : "DRAM is the limit: a misaligned copy is %.2f× as fast, and 16-byte words %.2f×",
        speedup(shifted, narrow), speedup(wide, narrow));
}

/* Where the word that copy_words gives to a thread begins, in floats from the aligned address. */
template <typename WORD>
static HOST_DEVICE int64_t first_float(int thread, const WORD *from, const char *aligned)
{
    return (const float *)&from[thread] - (const float *)aligned;
}

template <typename WORD> static void draw_frame(const char *variant, int offset)
{
    const int word_bytes = sizeof(WORD);
    if (picture_frame(bench_find(variant, offset), "%d-byte words, offset %d", word_bytes, offset))
        draw_load(picture_record(first_float<WORD>, WARP, (const WORD *)(in + offset), in),
                  word_bytes, offset);
}

static void draw_picture(void)
{
    draw_frame<uint32_t>("4_byte_words", 0);
    draw_frame<uint32_t>("4_byte_words", 4);
    draw_frame<uint32_t>("4_byte_words", SECTOR_BYTES);
    draw_frame<uint4>("16_byte_words", 0);
    draw_frame<uint4>("16_byte_words", 16);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    array_bytes = bytes_beyond_l2(8, 3);
    in = new_buffer(char, array_bytes + MAX_OFFSET, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(char, array_bytes + MAX_OFFSET, ON_DEVICE, OUTPUT);

    EACH_VALUE (offset, "offset") {
        add<uint32_t>("4_byte_words", offset);
        add<uint2>("8_byte_words", offset);
        add<uint4>("16_byte_words", offset);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
