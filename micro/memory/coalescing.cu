/* Coalescing: what a warp's access pattern costs
 *
 * Question: The 32 threads of a warp, its lanes, load one float each at the same moment. The GPU
 * combines those loads into as few transfers as it can, which is called coalescing. Does it matter
 * to a thread where its 31 neighbours load from?
 *
 * Prediction: We vary the stride, which is the distance in floats between the loads of neighbouring
 * lanes. Memory moves in sectors of 32 bytes, or 8 floats. At a stride of 1, a warp's 32 floats
 * fill 4 sectors. At a stride of 2 they are spread over 8, and half of each is wasted. In general,
 * a stride of s touches min(4 s, 32) sectors. Up to a stride of 8, the kernel takes the time that
 * DRAM needs for those sectors, so the useful bandwidth halves each time the stride doubles.
 * Shuffling the lanes within the same 128 bytes costs nothing.
 *
 * Why: The hardware gathers a warp's 32 addresses and fetches each different sector once, whichever
 * lanes asked for it. The bytes that no lane asked for are moved all the same. From a stride of 8,
 * every lane has a sector to itself, and 8 bytes move for each that is used. Larger strides touch
 * no more sectors, but can still be slower. On many GPUs DRAM delivers at least 64 bytes at a time,
 * so 16 bytes move for each that is used. DRAM is also built in rows, which take time to open, and
 * each row now gives fewer useful bytes.
 *
 * In your code: Let threadIdx.x run along the dimension that is contiguous in memory, as in a[row *
 * width + threadIdx.x]. It does not matter which lane takes which of the neighbouring floats.
 *
 * Exercise: Predict the sectors that a warp's load touches at --set stride=3,5,7, and the useful
 * bandwidth. Then run it.
 *
 * Answer: A warp's loads are spread over 32 s floats, which is 4 s sectors. A stride below 8 is
 * shorter than a sector, so none of those is skipped. That gives 12, 20 and 28 sectors. The warp
 * still uses only 4 sectors' worth of bytes, so the useful bandwidth is about a third, a fifth and
 * a seventh of DRAM's rate. An odd stride is no better than an even one here, unlike in shared
 * memory.
 *
 * Columns:
 *   stride: floats between the loads of neighbouring threads
 *   model_gb_per_s: the useful bytes, over the time that DRAM needs for their sectors and the sums
 *   sectors_per_request: sectors that one warp-wide load touched
 *   model_sectors: the same, predicted
 *   dram_bytes_per_load: bytes read from DRAM for each 4-byte load
 *   slowdown: time for each load, over that at a stride of 1
 *
 * Course: Access patterns, 1
 * Diagnoses: strided_access
 * Results:
 *   dram_fetch_size: card, needs counters
 */
#include "coalescing/problem_picture.cuh"
#include "dram_limits.cuh"
#include "lesson.cuh"

enum { THREADS = 256, LOADS_PER_THREAD = 16, LOADS_PER_BLOCK = THREADS * LOADS_PER_THREAD };
enum { STRIDED, SHUFFLED, RANDOM }; /* the pattern: a point's .kind */

static const lesson_plan PLAN = {
    .x = {.name = "stride", .values = "1,2,4,8,16,32", .quick = "1,8,32", .min = 1, .max = 128},
    .counters = "load_requests load_sectors dram_read_bytes",
    .calibration = "dram_read_gb_per_s dram_write_gb_per_s",
    .one_stream = true,
};

static float *in, *out;
static int index_bits; /* `in` holds 2^index_bits floats */

/* ---- The kernels, which differ only in the index that they load from ---- */

/* Numbers every load of the grid. At each step, a warp's lanes get 32 numbers in a row. */
static __device__ size_t load_number(int step)
{
    return (size_t)blockIdx.x * LOADS_PER_BLOCK + threadIdx.x + step * THREADS;
}

static HOST_DEVICE size_t spaced_out(size_t number, int stride)
{
    return number * stride;
}

/* [slow] With a large stride, each lane has a sector to itself */
/* Neighbouring lanes load `stride` floats apart. */
__global__ void gather_strided(float *sums, const float *values, int stride)
{
    float sum = 0;
#pragma unroll
    for (int step = 0; step < LOADS_PER_THREAD; step++)
        sum += values[spaced_out(load_number(step), stride)];
    sums[thread_index()] = sum;
}
/* [end] */

/* [fast] A warp stays within 128 bytes, in any order of lanes */
/* Mixes up each run of 32 numbers. As 13 shares no factor with 32, no two get the same place. */
static HOST_DEVICE size_t shuffle_in_warp(size_t number)
{
    return number - number % WARP + number * 13 % WARP;
}

/* A warp loads the same 32 floats as at a stride of 1, but its lanes take them out of order. */
__global__ void gather_shuffled(float *sums, const float *values)
{
    float sum = 0;
#pragma unroll
    for (int step = 0; step < LOADS_PER_THREAD; step++)
        sum += values[shuffle_in_warp(load_number(step))];
    sums[thread_index()] = sum;
}
/* [end] */

/* Each lane loads from anywhere among 2^bits floats. */
__global__ void gather_random(float *sums, const float *values, int bits)
{
    float sum = 0;
#pragma unroll
    for (int step = 0; step < LOADS_PER_THREAD; step++)
        sum += values[random_permutation(load_number(step), bits)];
    sums[thread_index()] = sum;
}

/* ---- Launching and checking ---- */

static unsigned blocks_of(const point *p)
{
    const size_t loads = p->bytes / sizeof(float);
    return loads / LOADS_PER_BLOCK;
}

static void launch(const point *p)
{
    const int pattern = p->kind, stride = p->x;
    if (pattern == STRIDED)
        gather_strided<<<blocks_of(p), THREADS>>>(out, in, stride);
    else if (pattern == SHUFFLED)
        gather_shuffled<<<blocks_of(p), THREADS>>>(out, in);
    else
        gather_random<<<blocks_of(p), THREADS>>>(out, in, index_bits);
}

static HOST_DEVICE size_t index_of_load(size_t number, int pattern, int stride, int bits)
{
    return pattern == STRIDED    ? spaced_out(number, stride)
           : pattern == SHUFFLED ? shuffle_in_warp(number)
                                 : random_permutation(number, bits);
}

/* Adds the same floats in the same order, so each sum must match to the last bit. */
__global__ void check_sums(const float *sums, const float *values, int pattern, int stride,
                           int bits)
{
    const size_t first = (size_t)blockIdx.x * LOADS_PER_BLOCK;
    float sum = 0;
    for (size_t load = first + threadIdx.x; load < first + LOADS_PER_BLOCK; load += THREADS)
        sum += values[index_of_load(load, pattern, stride, bits)];
    expect_equal(thread_index(), sums[thread_index()], sum);
}

static void verify(const point *p)
{
    const int pattern = p->kind, stride = p->x;
    check_sums<<<blocks_of(p), THREADS>>>(out, in, pattern, stride, index_bits);
}

/* Every pattern ranges over the whole array, so none gains from L2. This is how many floats of the
 * array there are for each one that it loads. */
static int floats_per_load(int pattern, int stride)
{
    return pattern == STRIDED ? stride : pattern == SHUFFLED ? 1 : WARP;
}

/* A stride of 0 is below the sweep's minimum, which means that the point has none. */
static void add(const char *variant, int pattern, int stride)
{
    const size_t loads = ((size_t)1 << index_bits) / floats_per_load(pattern, stride);
    const double blocks = loads / LOADS_PER_BLOCK;
    bench_add({.variant = variant,
               .x = stride,
               .kind = pattern,
               .bytes = blocks * LOADS_PER_BLOCK * sizeof(float),
               .launch = launch,
               .verify = verify});
}

/* ---- What the table shows ---- */

/* Up to a stride of 8 no sector is skipped, so DRAM streams `floats` floats for each one used. */
static void claim_whole_sectors(const point *p, int floats, const point *control)
{
    if (dram_moves_only_data())
        claim_within("DRAM delivers whole sectors, whether or not all of their bytes are used",
                     BY_COUNTER, p, "dram_bytes_per_load", floats * sizeof(float), 0.02, control);
    /* Dense loads bring the fewest bytes for each instruction, so they need the most SMs. */
    if (floats == 1 && !sms_outrun_dram(p, gpu_measured("dram_read_gb_per_s")))
        return;
    const double model = p->bytes / dram_time_ns(floats * p->bytes, p->bytes / LOADS_PER_THREAD);
    record(p, "model_gb_per_s", model);
    claim_within("Loads take as long as DRAM needs for their whole sectors", BY_TIME, p, "gb_per_s",
                 model, MODEL_TOLERANCE, control);
}

static void conclude(void)
{
    const point *dense = bench_find("strided", 1), *widest = bench_last("strided");
    const point *shuffled = bench_find("shuffled"), *random = bench_find("random");
    EACH_POINT (p) {
        const int pattern = p->kind, stride = p->x;
        record(p, "model_gb_per_s", NAN);
        record(p, "sectors_per_request", per(p, "load_sectors", "load_requests"));
        /* 32 floats in a row fill 4 sectors, and a lane cannot touch more than one. */
        record(p, "model_sectors", fmin(4 * floats_per_load(pattern, stride), WARP));
        record(p, "dram_bytes_per_load", column(p, "dram_read_bytes") / p->bytes * sizeof(float));
        record(p, "slowdown", column(dense, "gb_per_s") / column(p, "gb_per_s"));
    }

    /* A claim ends with its control: a point that lacks the effect, where the claim must fail. */
    EACH_POINT (p) {
        const double sectors = column(p, "model_sectors");
        claim_within("A warp's load touches min(4 x stride, 32) sectors, in any order of lanes",
                     BY_COUNTER, p, "sectors_per_request", sectors, 0.01,
                     sectors == 4 ? random : shuffled);
    }
    EACH_POINT (p) {
        const int pattern = p->kind, stride = p->x, floats = floats_per_load(pattern, stride);
        if (floats * sizeof(float) <= SECTOR_BYTES)
            claim_whole_sectors(p, floats, floats == 1 ? random : shuffled);
    }
    if (sms_outrun_dram(dense, gpu_measured("dram_read_gb_per_s")))
        claim_within("Shuffling a warp's lanes within the same 128 bytes costs no time", BY_TIME,
                     shuffled, "slowdown", 1, 0.05, random);

    /* With one load to a 128-byte line, DRAM moves its smallest unit for each. */
    const point *sparse = bench_find("strided", LINE_BYTES / sizeof(float));
    bench_figure("dram_fetch_size", exp2(round(log2(column(sparse, "dram_bytes_per_load")))),
                 "bytes", LOWER_IS_BETTER, NULL);
    /* This compares the time for each byte: reading the whole array at stride s takes s passes. */
    bench_cost("Loading with a large stride", widest, dense);
    const int widest_stride = widest->x;
    bench_finding("A stride of %d floats makes each load %.0f× slower, a random order %.0f×",
                  widest_stride, column(widest, "slowdown"), column(random, "slowdown"));
}

/* The first warp's first load, in each pattern. */
static void draw_picture(void)
{
    enum { MOST_STRIDES = 8 };
    int strides = 0;
    EACH_POINT (p) {
        const int pattern = p->kind, stride = p->x;
        if (pattern == STRIDED && strides++ >= MOST_STRIDES)
            continue;
        OWNED char *name =
            pattern == STRIDED ? format("stride %d", stride) : format("%s order", p->variant);
        picture_frame(p, "%s", name);
        draw_load(name, picture_record(index_of_load, WARP, pattern, stride, index_bits));
    }
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t count = bytes_beyond_l2(16, 2) / sizeof(float);
    index_bits = log2(count);
    in = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, count / LOADS_PER_THREAD, ON_DEVICE, OUTPUT);

    EACH_VALUE (stride, "stride")
        add("strided", STRIDED, stride);
    add("shuffled", SHUFFLED, 0);
    add("random", RANDOM, 0);
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
