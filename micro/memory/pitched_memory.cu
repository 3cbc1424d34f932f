/* Pitched memory: rows of an awkward width
 *
 * Question: An image is 1001 floats wide. If its rows are packed end to end, most of them start at
 * awkward addresses. cudaMallocPitch pads each row with unused bytes, so that the next starts at a
 * round address. The distance from one row to the next is called the pitch. Is the padding worth
 * it, and how should a padded image be copied to the GPU?
 *
 * Prediction: Memory moves in sectors of 32 bytes, or 8 floats. If the width is odd, seven packed
 * rows in eight start inside a sector. A warp that reads 32 floats of such a row touches 5 sectors,
 * where 4 would do. Padding brings that back to 4, and changes nothing if the width is already a
 * multiple of 8. A kernel copies rows that start on a sector as fast as a plain array, at DRAM's
 * rate. From the host, one cudaMemcpy2D fills padded rows many times faster than a separate copy
 * for each row.
 *
 * Why: The fifth sector is shared by two warps. The caches see to it that DRAM delivers it only
 * once. But if the two warps are in different blocks, it is read twice from L2 and written in two
 * parts. The blocks here are one warp wide, so that happens to every warp. Wider blocks lose much
 * less, and a slow DRAM can hide the loss. As for copies from the host, each call costs
 * microseconds, in which the link could have carried many rows.
 *
 * In your code: Pass a pitch beside every pointer to an image, and upload with cudaMemcpy2D. Do not
 * use cudaMallocPitch for narrow rows, where the padding can be larger than the data.
 *
 * Exercise: Run --set width=33,129,513. How much of the memory is padding? What smaller pitch would
 * still start every row on a sector?
 *
 * Answer: The rows hold 132, 516 and 2052 bytes. cudaMallocPitch usually rounds up to a multiple of
 * 512, which the column pitch will confirm. That gives pitches of 512, 1024 and 2560 bytes, of
 * which 74%, 50% and 20% are padding. To start on a sector, a row needs only a multiple of 32
 * bytes. Pitches of 160, 544 and 2080 do that, and waste 18%, 5% and 1%. So for narrow rows, choose
 * the pitch yourself and allocate with cudaMalloc.
 *
 * Columns:
 *   width: floats in each row
 *   pitch: bytes from the start of one row to the next
 *   padding_pct: the share of the image's memory that is padding
 *   model_gb_per_s: the rate of a plain copy, predicted for rows that start on a sector
 *   padding_gain: how many times as fast padded rows are copied as packed ones
 *   sectors_per_request: sectors that one warp-wide load touched
 *   model_sectors: the same, predicted; the last warp of a row may be short
 *   dram_pct: bytes read from DRAM, as a share of those copied
 *
 * Course: The memory hierarchy, 5
 */
#include "dram_limits.cuh"
#include "lesson.cuh"
#include "pitched_memory/problem_picture.cuh"

enum { BLOCK_HEIGHT = 8, ROWS_PER_THREAD = 4, ROWS_PER_BLOCK = BLOCK_HEIGHT * ROWS_PER_THREAD };
enum { UPLOAD_WIDTH = 1001, UPLOAD_ROWS = 512, UPLOAD_PIXELS = UPLOAD_WIDTH * UPLOAD_ROWS };

static const lesson_plan PLAN = {
    .x = {.name = "width",
          .values = "1000,1001,1002,1004,1024",
          .quick = "1001,1024",
          .min = WARP,
          .max = 16384},
    .counters = "load_requests load_sectors dram_read_bytes",
    .calibration = "dram_read_gb_per_s dram_copy_gb_per_s link_in_gb_per_s kernel_gap_us",
    .one_stream = true,
};

typedef struct {
    int width, height;
    size_t from_pitch, to_pitch; /* in bytes */
} shape;

static float *in, *out, *on_host;
static size_t capacity; /* of `in` and of `out`, in bytes */

/* [show] A kernel that takes a pitch, whether the rows are packed or padded */
/* A pitch is in bytes, so the step from row to row is made on a char pointer. */
static HOST_DEVICE float *row_of(const float *image, size_t pitch, int y)
{
    return (float *)((const char *)image + y * pitch);
}

/* A block is one warp wide. A thread loads all its pixels before it stores any, to have several
 * loads in flight. */
__global__ void copy_image(float *to, const float *from, shape s)
{
    const int x = thread_index(), top = blockIdx.y * ROWS_PER_BLOCK + threadIdx.y;
    if (x >= s.width)
        return;
    float pixels[ROWS_PER_THREAD];
    for (int i = 0; i < ROWS_PER_THREAD; i++)
        pixels[i] = row_of(from, s.from_pitch, top + i * BLOCK_HEIGHT)[x];
    for (int i = 0; i < ROWS_PER_THREAD; i++)
        row_of(to, s.to_pitch, top + i * BLOCK_HEIGHT)[x] = pixels[i];
}
/* [end] */

__global__ void check_image(const float *to, const float *from, shape s)
{
    EACH_INDEX (i, (size_t)s.width * s.height)
        expect_equal(i, row_of(to, s.to_pitch, i / s.width)[i % s.width],
                     row_of(from, s.from_pitch, i / s.width)[i % s.width]);
}

static void launch_copy(const point *p)
{
    const shape s = *(const shape *)p->data;
    const dim3 blocks(blocks_for(s.width, WARP), s.height / ROWS_PER_BLOCK);
    copy_image<<<blocks, dim3(WARP, BLOCK_HEIGHT)>>>(out, in, s);
}

static void verify_copy(const point *p)
{
    check_image<<<WHOLE_GPU>>>(out, in, *(const shape *)p->data);
}

/* [slow] Uploading a row at a time */
/* Packed rows on the host become padded rows on the GPU, with a call for each row. */
static void upload_by_row(const point *p)
{
    const shape s = *(const shape *)p->data;
    for (int y = 0; y < s.height; y++)
        CUDA(cudaMemcpyAsync(row_of(out, s.to_pitch, y), row_of(on_host, s.from_pitch, y),
                             s.width * sizeof(float), cudaMemcpyHostToDevice));
}
/* [end] */

/* [fast] Uploading the whole image */
/* The same in one call, which takes both pitches. */
static void upload_2d(const point *p)
{
    const shape s = *(const shape *)p->data;
    CUDA(cudaMemcpy2DAsync(out, s.to_pitch, on_host, s.from_pitch, s.width * sizeof(float),
                           s.height, cudaMemcpyHostToDevice));
}
/* [end] */

static void verify_upload(const point *p)
{
    check_image<<<WHOLE_GPU>>>(out, on_host, *(const shape *)p->data);
}

/* All the images share two buffers, so only the pitch is kept of what cudaMallocPitch gives. */
static size_t pitch_for(int width)
{
    void *image = NULL;
    size_t pitch = 0;
    CUDA(cudaMallocPitch(&image, &pitch, width * sizeof(float), ROWS_PER_BLOCK));
    CUDA(cudaFree(image));
    return pitch;
}

static const shape *new_shape(int width, int height, size_t from_pitch, size_t to_pitch)
{
    shape *s = (shape *)allocate(1, sizeof *s);
    *s = {width, height, from_pitch, to_pitch};
    return s;
}

/* Packed or padded, an image has as many rows as fit when they are padded. */
static void add_copy(const char *variant, int width, size_t pitch)
{
    const int blocks_down = fmin(capacity / pitch_for(width) / ROWS_PER_BLOCK, UINT16_MAX);
    const int height = blocks_down * ROWS_PER_BLOCK;
    bench_add({.variant = variant,
               .x = width,
               .data = new_shape(width, height, pitch, pitch),
               .bytes = 2.0 * width * height * sizeof(float),
               .launch = launch_copy,
               .verify = verify_copy});
}

static const point *add_upload(const char *variant, void (*upload)(const point *))
{
    const size_t packed = UPLOAD_WIDTH * sizeof(float), padded = pitch_for(UPLOAD_WIDTH);
    return bench_add({.variant = variant,
                      .x = UPLOAD_WIDTH,
                      .data = new_shape(UPLOAD_WIDTH, UPLOAD_ROWS, packed, padded),
                      .bytes = (double)packed * UPLOAD_ROWS,
                      .timer = HOST_TIME,
                      .timed_only = true,
                      .launch = upload,
                      .verify = verify_upload});
}

/* Counts the sectors under every warp in one block's height of rows; the pattern then repeats. */
static double model_sectors(const shape *s)
{
    double sectors = 0;
    for (int y = 0; y < ROWS_PER_BLOCK; y++)
        for (int x = 0; x < s->width; x += WARP) {
            const size_t start = (y * s->from_pitch + x * sizeof(float)) % SECTOR_BYTES;
            sectors += blocks_for(start + min(s->width - x, WARP) * sizeof(float), SECTOR_BYTES);
        }
    return sectors / ROWS_PER_BLOCK / blocks_for(s->width, WARP);
}

static void claim_copy(const point *p, const point *packed, const point *pitched)
{
    const shape *s = (const shape *)p->data;
    const bool aligned = s->to_pitch % SECTOR_BYTES == 0;
    claim_within("A warp touches five sectors, not four, in a row that starts inside a sector",
                 BY_COUNTER, p, "sectors_per_request", column(p, "model_sectors"), 0.005,
                 aligned ? packed : pitched);
    /* In a narrow image the padding breaks up the stream, and many lanes are idle. */
    if (!aligned || column(p, "padding_pct") > 5 ||
        !sms_outrun_dram(p, gpu_measured("dram_read_gb_per_s")))
        return;
    record(p, "model_gb_per_s", gpu_measured("dram_copy_gb_per_s"));
    /* Packed rows are no control: on some GPUs their extra sectors cost little time. */
    claim_within("Rows that start on a sector are copied as fast as a plain array", BY_TIME, p,
                 "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, NULL);
}

/* A call to copy costs about what a launch does, or more. */
static void claim_upload(const point *at_once, const point *by_row)
{
    const double row_us = UPLOAD_WIDTH * sizeof(float) / gpu_measured("link_in_gb_per_s") / 1e3;
    const double rows_per_call = gpu_measured("kernel_gap_us") / row_us;
    if (claim_applies(
            rows_per_call >= 4,
            "This link carries only %.1f rows in the time of a call, so calls cost little",
            rows_per_call))
        claim_at_least("One cudaMemcpy2D is at least four times as fast as a copy for each row",
                       BY_TIME, at_once, "gb_per_s", 4 * column(by_row, "gb_per_s"), NULL);
}

static void conclude(const point *at_once, const point *by_row)
{
    const point *packed = bench_find("packed", 1001), *pitched = bench_find("pitched", 1001);
    EACH_POINT (p) {
        const shape *s = (const shape *)p->data;
        record(p, "pitch", s->to_pitch);
        record(p, "padding_pct", 100 - 100.0 * s->width * sizeof(float) / s->to_pitch);
        record(p, "model_gb_per_s", NAN);
        record(p, "sectors_per_request", per(p, "load_sectors", "load_requests"));
        record(p, "model_sectors", p->timed_only ? NAN : model_sectors(s));
        record(p, "dram_pct", 100 * column(p, "dram_read_bytes") / (p->bytes / 2));
    }
    EACH_OF (p, "pitched")
        record(p, "padding_gain", speedup(p, bench_find("packed", p->x)));
    EACH_POINT (p)
        if (!p->timed_only)
            claim_copy(p, packed, pitched);
    const double packed_pct = 100 * column(packed, "gb_per_s") / gpu_measured("dram_copy_gb_per_s");
    const bool can_gain = claim_applies(
        packed_pct < 90, "Packed odd rows already get %.0f%% of this DRAM's rate for a copy",
        packed_pct);
    if (can_gain)
        claim_at_least("An image of an odd width is copied faster if its rows are padded", BY_TIME,
                       pitched, "padding_gain", 1.02, bench_find("pitched", 1024));
    claim_upload(at_once, by_row);
    bench_cost("Leaving rows of an odd width unpadded", packed, pitched);
    bench_cost("Uploading an image a row at a time", by_row, at_once);
    bench_finding(can_gain
                      ? "Padded rows are copied %.2f× as fast as packed rows of 1001 floats"
                      : "DRAM is the limit: padded rows are copied %.2f× as fast as packed ones",
                  speedup(pitched, packed));
}

/* How far into the image a thread of the first block finds its first pixel. */
static HOST_DEVICE int64_t first_byte(int thread, const float *from, size_t pitch)
{
    return (const char *)&row_of(from, pitch, thread / WARP)[thread % WARP] - (const char *)from;
}

static void draw_frame(const char *variant, const char *name, int width)
{
    const point *p = bench_find(variant, width);
    if (picture_frame(p, "%s, %d", name, width))
        draw_rows(
            picture_record(first_byte, DRAWN_FLOATS, in, ((const shape *)p->data)->from_pitch),
            name, width);
}

static void draw_picture(void)
{
    draw_frame("packed", "packed", 1000);
    draw_frame("packed", "packed", 1001);
    draw_frame("packed", "packed", 1004);
    draw_frame("pitched", "padded", 1001);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    capacity = max(bytes_beyond_l2(4, 3), 4 * MIB);
    in = new_buffer(float, capacity / sizeof(float), ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, capacity / sizeof(float), ON_DEVICE, OUTPUT);
    on_host = new_buffer(float, UPLOAD_PIXELS, PINNED, RANDOM_FLOATS);

    EACH_VALUE (width, "width") {
        add_copy("packed", width, width * sizeof(float));
        add_copy("pitched", width, pitch_for(width));
    }
    const point *at_once = add_upload("upload_2d", upload_2d);
    const point *by_row = add_upload("upload_by_row", upload_by_row);
    bench_measure();
    conclude(at_once, by_row);
    draw_picture();
    return bench_finish();
}
