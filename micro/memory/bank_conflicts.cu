/* Bank conflicts: when shared memory serves a warp in several passes
 *
 * Question: Shared memory is a small, fast memory in each SM, and a warp can read any words of it
 * without moving whole sectors. Is every pattern of access then equally fast?
 *
 * Prediction: Shared memory is divided into 32 banks, and serves a warp's load in passes called
 * wavefronts. Each wavefront takes a cycle, and gets one word from each bank. We vary the stride,
 * which is the distance in words between the loads of neighbouring lanes. With 4-byte words, a
 * stride of s needs gcd(s, 32) wavefronts, the largest number that divides both s and 32. So a
 * stride of 2 needs 2, a stride of 3 needs 1, and a column of a 32 by 32 tile needs 32. The column
 * needs only 1 if the tile is padded or swizzled, as described below. So does a broadcast, in which
 * every lane reads the same word. Words of 8 and 16 bytes need at least 2 and 4 wavefronts. Some
 * GPUs cannot reach one load a cycle: an SM with only 16 load units takes two cycles for any load,
 * and the Turing generation takes one for each 64 bytes.
 *
 * Why: Each bank is 4 bytes wide, and word i is in bank i mod 32. A bank delivers one word a cycle,
 * to as many lanes as want it. Lanes that want different words of the same bank must take turns,
 * which is called a bank conflict. A wavefront holds 128 bytes, so wider words are served half or a
 * quarter of a warp at a time, and can conflict only within that part.
 *
 * In your code: If a tile is read by columns, pad it: declare tile[32][33], so that each row starts
 * one bank further on. Or swizzle it: keep each element at tile[row][column ^ row], which spreads a
 * column over all the banks and wastes no memory.
 *
 * Exercise: Predict the wavefronts for each size of word at --set stride=6,12,24.
 *
 * Answer: Only the power of two in the stride matters, and that is 2, 4 and 8 here. So 4-byte words
 * need 2, 4 and 8 wavefronts. Words of 8 bytes are served 16 lanes at a time, from 16 pairs of
 * banks. Each half of the warp then needs gcd(s, 16) wavefronts, which makes 4, 8 and 16 in all.
 * Words of 16 bytes are served 8 lanes at a time, so each quarter needs gcd(s, 8), which makes 8,
 * 16 and 32.
 *
 * Columns:
 *   stride: words between the loads of neighbouring lanes
 *   wavefronts: passes through the banks for one warp-wide load
 *   model_wavefronts: the same, predicted
 *   model_cycles: the cycles predicted for one warp-wide load
 *
 * Course: Access patterns, 2
 * Diagnoses: bank_conflicts
 */
#include "bank_conflicts/problem_picture.cuh"
#include "lesson.cuh"

enum { THREADS = 512, ROUNDS = 64, MAX_STRIDE = 64, TILE_WORDS = WARP * (MAX_STRIDE + 2) };

static const lesson_plan PLAN = {
    .x = {.name = "stride",
          .values = "1,2,3,4,8,16,32,33",
          .quick = "1,8,32",
          .min = 1,
          .max = MAX_STRIDE},
    .counters = "shared_loads shared_load_wavefronts",
    .one_stream = true,
};

/* How a tile lies in shared memory. */
typedef struct {
    int word_bytes;
    int stride; /* words from the start of one row to the next */
    bool swizzled;
} layout;

static uint32_t *source, *out;

/* [show] A stride of 32 conflicts; a stride of 33, or a swizzle, does not */
/* Each lane walks along its own row, so at each step the warp loads one column. A swizzle XORs the
 * column with the row, which puts the 32 words of a column in 32 different banks. Odd rounds start
 * 32 words further on, so that the compiler cannot move the loads out of the loop. */
static HOST_DEVICE int position(layout tile, int lane, int step, int round)
{
    const int in_row = tile.swizzled ? step ^ lane : step;
    return lane * tile.stride + in_row + round % 2 * WARP;
}
/* [end] */

/* [show] The loop that is timed */
/* One block on each SM. Every variant runs this same loop: only the layout differs. */
template <typename WORD, bool SWIZZLED>
__global__ void __launch_bounds__(THREADS) read_tile(uint32_t *sums, const WORD *words, int stride)
{
    __shared__ WORD tile[TILE_WORDS];
    for (int i = threadIdx.x; i < TILE_WORDS; i += THREADS)
        tile[i] = words[i];
    __syncthreads();

    const int64_t start = clock64();
    uint32_t sum = 0;
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++)
#pragma unroll
        for (int step = 0; step < WARP; step++)
            sum += sum_of_parts(
                tile[position({0, stride, SWIZZLED}, threadIdx.x % WARP, step, round)]);
    sums[thread_index()] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        report_cycles(clock64() - start);
}
/* [end] */

__global__ void check_sums(const uint32_t *sums, const uint32_t *words, layout tile)
{
    const int parts = tile.word_bytes / sizeof(uint32_t);
    uint32_t sum = 0;
    for (int load = 0; load < ROUNDS * WARP; load++)
        for (int part = 0; part < parts; part++)
            sum +=
                words[position(tile, threadIdx.x % WARP, load % WARP, load / WARP) * parts + part];
    expect_equal(thread_index(), sums[thread_index()], sum);
}

template <typename WORD, bool SWIZZLED> static void launch(const point *p)
{
    const layout *tile = (const layout *)p->data;
    read_tile<WORD, SWIZZLED><<<gpu.sm_count, THREADS>>>(out, (const WORD *)source, tile->stride);
}

static void verify(const point *p)
{
    check_sums<<<gpu.sm_count, THREADS>>>(out, source, *(const layout *)p->data);
}

/* A point that is not `swept` is one of the named cases, and has no stride in its name. */
template <typename WORD, bool SWIZZLED = false>
static const point *add(const char *variant, int stride, bool swept)
{
    layout *tile = (layout *)allocate(1, sizeof *tile);
    *tile = {sizeof(WORD), stride, SWIZZLED};
    return bench_add({.variant = variant,
                      .x = swept ? stride : 0,
                      .data = tile,
                      .steps = ROUNDS * THREADS, /* warp-wide loads on one SM */
                      .launch = launch<WORD, SWIZZLED>,
                      .verify = verify});
}

/* A wavefront holds 128 bytes, so wide words split the warp into parts. Within a part, gcd(stride,
 * lanes) lanes share a bank; as the lanes are a power of two, only the stride's twos count. */
static int model_wavefronts(const layout *tile)
{
    if (tile->swizzled || tile->stride == 0)
        return 1;
    const int parts_of_warp = tile->word_bytes / 4, lanes_at_a_time = WARP / parts_of_warp;
    const int largest_power_of_two_in_stride = tile->stride & -tile->stride;
    return parts_of_warp * min(largest_power_of_two_in_stride, lanes_at_a_time);
}

/* A load passes three stages, and the slowest sets the pace: the load units take in the warp's
 * addresses, the banks give a wavefront a cycle, and the words go back to the registers. If the
 * number of load units is not known, only loads that the banks hold up for long are predicted. */
static double model_cycles(const layout *tile)
{
    const double addresses = WARP / gpu_spec(SPEC_LOAD_STORE_LANES);
    const double words = WARP * tile->word_bytes / gpu_spec(SPEC_SHARED_BYTES_PER_CLOCK);
    const int banks = model_wavefronts(tile);
    if (isnan(addresses + words))
        return banks >= 8 ? banks : NAN;
    return fmax(banks, fmax(addresses, words));
}

static void conclude(const point *down_column, const point *padded)
{
    EACH_POINT (p) {
        const layout *tile = (const layout *)p->data;
        record(p, "wavefronts", per(p, "shared_load_wavefronts", "shared_loads"));
        record(p, "model_wavefronts", model_wavefronts(tile));
        /* The swizzle's own arithmetic takes longer than its loads. */
        record(p, "model_cycles", tile->swizzled ? NAN : model_cycles(tile));
    }
    EACH_POINT (p) {
        const layout *tile = (const layout *)p->data;
        const double model = column(p, "model_wavefronts");
        claim_within(
            "A load from shared memory takes as many wavefronts as its busiest bank has words",
            BY_COUNTER, p, "wavefronts", model, 0.02, model == 1 ? down_column : padded);
        if (!tile->swizzled)
            claim_within("A load from shared memory takes a cycle for each wavefront, unless the "
                         "SM handles loads more slowly than that",
                         BY_TIME, p, "cycles", column(p, "model_cycles"), 0.1,
                         model < WARP ? down_column : padded);
    }
    claim_within("A column of a 32 by 32 tile in shared memory takes a cycle for each of its words",
                 BY_TIME, down_column, "cycles", WARP, 0.05, padded);
    bench_cost("Reading a shared tile by columns, unpadded", down_column, padded);
    bench_finding("A tile's column takes %.0f cycles to load, and %.1f once the tile is padded",
                  column(down_column, "cycles"), column(padded, "cycles"));
}

static HOST_DEVICE int first_word(int lane, layout tile)
{
    return position(tile, lane, 0, 0);
}

/* A frame shows the warp's first load. */
static void draw_frame(const point *p, const char *step)
{
    if (picture_frame(p, "%s", step))
        draw_banks(step, picture_record(first_word, WARP, *(const layout *)p->data));
}

static void draw_picture(void)
{
    enum { MOST_STRIDES = 5 };
    int strides = 0;
    EACH_OF (p, "4_byte_words") {
        OWNED char *step = format("stride %d", (int)p->x);
        if (strides++ < MOST_STRIDES)
            draw_frame(p, step);
    }
    draw_frame(bench_find("column"), "a tile's column");
    draw_frame(bench_find("padded_column"), "a padded column");
    draw_frame(bench_find("swizzled_column"), "a swizzled column");
    draw_frame(bench_find("broadcast"), "one word for all");
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    source = new_buffer(uint32_t, 4 * TILE_WORDS, ON_DEVICE, RANDOM_BITS);
    const int threads = gpu.sm_count * THREADS;
    out = new_buffer(uint32_t, threads, ON_DEVICE, OUTPUT);

    EACH_VALUE (stride, "stride") {
        add<uint32_t>("4_byte_words", stride, true);
        add<uint2>("8_byte_words", stride, true);
        add<uint4>("16_byte_words", stride, true);
    }
    const point *down_column = add<uint32_t>("column", WARP, false);
    const point *padded = add<uint32_t>("padded_column", WARP + 1, false);
    add<uint32_t, true>("swizzled_column", WARP, false);
    add<uint32_t>("broadcast", 0, false);
    bench_measure();
    conclude(down_column, padded);
    draw_picture();
    return bench_finish();
}
