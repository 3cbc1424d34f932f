/* Grid shapes: threads, blocks and warps over an image
 *
 * Question: A kernel gives each pixel of an image a thread. The threads come in blocks, and you
 * choose the blocks' width and height. Every choice gives the right picture. Does it matter which?
 *
 * Prediction: The GPU does not run single threads. It cuts each block, row after row, into warps of
 * 32 threads, and a warp takes the same time whether one of its 32 lanes has a pixel or all do. So
 * the time follows the number of warps that have any pixel. Lanes go to waste in two ways. A block
 * whose size is not a multiple of 32 leaves its last warp partly empty: 4 x 4 threads fill half of
 * one, and take twice as long. And blocks hang over the image's edge, where threads have no pixel.
 * A warp that lies wholly outside the image ends at once, and costs next to nothing.
 *
 * Why: The GPU is made of SMs, each of which runs whole blocks. An SM issues one instruction for a
 * whole warp, and lanes with nothing to do sit it out. Threads of different blocks never share a
 * warp. A grid has a whole number of blocks, so it is rounded up to cover the image, and the bounds
 * check keeps the spare threads from touching memory that is not theirs. The image here is a tall,
 * narrow strip, so that its right edge matters. Each pixel gets 3,072 multiply-adds, so the
 * predicted time is the warps with a pixel, times 3,072, over the rate at which the SMs issue
 * those.
 *
 * In your code: Make a block a multiple of 32 threads, such as 16 x 16 or 32 x 8. Round the grid
 * up, and check both the column and the row in the kernel. On a wide image the edge hardly matters.
 *
 * Exercise: With blocks of 32 x 8, how much longer does an image 65 pixels wide take than one 64
 * wide? And with blocks of 8 x 8? Check with --set width=64,65.
 *
 * Answer: In a block of 32 x 8, a warp is one row of 32 pixels. The 65th column needs a third block
 * beside the other two, and each of its warps has one pixel. So the warps, and the time, rise by a
 * half. In a block of 8 x 8, a warp is 8 pixels wide and 4 high. The image goes from 8 blocks
 * across to 9, and takes only an eighth longer.
 *
 * Columns:
 *   width: the image's width in pixels; its height is 200 rows for each SM
 *   threads_per_pixel: threads launched, over the pixels
 *   working_warps: warps in which at least one thread has a pixel
 *   model_us: the time that the SMs need to issue those warps' multiply-adds
 *   active_threads: threads that took part in the average instruction, out of a warp's 32
 *   model_threads: the same, predicted: the pixels over the working warps
 *
 * Course: First steps, 2
 * Diagnoses: small_blocks
 */
#include "grid_shapes/fade_image.cuh"
#include "grid_shapes/problem_picture.cuh"
#include "lesson.cuh"
#include "stages.h"

static const lesson_plan PLAN = {
    .x = {.name = "width", .values = "100", .min = 16, .max = 1024},
    .counters = "instructions thread_instructions",
    .one_stream = true,
};

typedef struct {
    const char *variant;
    unsigned width, height;
} block_shape;

static const block_shape SHAPES[] = {
    {"block_2x2", 2, 2},     {"block_4x4", 4, 4},     {"block_6x6", 6, 6},
    {"block_8x8", 8, 8},     {"block_16x16", 16, 16}, {"block_32x8", 32, 8},
    {"block_32x32", 32, 32}, {"block_256x1", 256, 1},
};

static float3 *in, *out;
static int height;

static dim3 block_of(const point *p)
{
    return dim3(SHAPES[p->kind].width, SHAPES[p->kind].height);
}

static double pixels_of(const point *p)
{
    return (double)p->x * height;
}

static void launch(const point *p)
{
    CUDA(fade_image(out, in, p->x, height, block_of(p), 0));
}

/* Each step leaves the same share of the distance to white, so all of them leave a power of it. */
__global__ void check_colours(const float *after, const float *before, size_t count, float left)
{
    EACH_INDEX (i, count)
        expect_near(i, after[i], 1 - (1 - before[i]) * left, 1e-4);
}

static void verify(const point *p)
{
    check_colours<<<WHOLE_GPU>>>(&out->x, &in->x, COLOURS * pixels_of(p),
                                 pow(1 - 1.0 / FADE_STEPS, FADE_STEPS));
}

/* ---- What the table shows ---- */

/* The warps of one block that have a pixel, when `columns` by `rows` of it lie over the image. */
static int working_warps_in(dim3 block, unsigned columns, unsigned rows)
{
    int warps = 0, last_counted = -1;
    for (unsigned y = 0; y < block.y && y < rows; y++)
        for (unsigned x = 0; x < block.x && x < columns; x++) {
            const int warp = (y * block.x + x) / WARP;
            warps += warp != last_counted;
            last_counted = warp;
        }
    return warps;
}

static double working_warps(dim3 block, int width)
{
    const int whole_rows = height / block.y, rows_left = height % block.y;
    double warps = 0;
    for (int left = 0; left < width; left += block.x)
        warps += (double)whole_rows * working_warps_in(block, width - left, block.y) +
                 working_warps_in(block, width - left, rows_left);
    return warps;
}

static void conclude(void)
{
    const double cycles_per_warp = COLOURS * FADE_STEPS * WARP / gpu_spec(SPEC_FP32_LANES);
    EACH_POINT (p) {
        const dim3 block = block_of(p), grid = grid_over(p->x, height, block);
        const double warps = working_warps(block, p->x);
        record(p, "threads_per_pixel", (double)grid.x * grid.y * block.x * block.y / pixels_of(p));
        record(p, "working_warps", warps);
        record(p, "model_us", sm_cycles_us(p, warps * cycles_per_warp));
        record(p, "active_threads", per(p, "thread_instructions", "instructions"));
        record(p, "model_threads", pixels_of(p) / warps);
    }
    EACH_POINT (p) {
        /* The control has the same pixels, in warps that are much emptier or much fuller. */
        const point *emptiest = bench_find("block_2x2", p->x);
        const point *control = p == emptiest ? bench_find("block_8x8", p->x) : emptiest;
        claim_within("The time follows the warps that have a pixel, however few their pixels are",
                     BY_TIME, p, "time_us", column(p, "model_us"), MODEL_TOLERANCE, control);
        claim_within("A warp's lanes stay idle past the end of its block and the edge of the image",
                     BY_COUNTER, p, "active_threads", column(p, "model_threads"), 0.02, control);
    }

    const point *small = bench_last("block_4x4"), *whole = bench_last("block_8x8");
    bench_cost("Blocks of 16 threads", small, whole);
    bench_finding("Blocks of 4 × 4 threads fill half a warp, and take %.1f× as long as 8 × 8",
                  speedup(whole, small));
}

static void draw_picture(void)
{
    const char *const shown[] = {"block_4x4", "block_6x6", "block_8x8", "block_16x16",
                                 "block_32x8"};
    for (int i = 0; i < COUNT_OF(shown); i++) {
        const point *p = bench_last(shown[i]);
        draw_blocks(p, block_of(p));
    }
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    height = min(200 * gpu.sm_count, 65535); /* a grid can be no more blocks high than that */
    const size_t most_pixels = sweep_largest("width") * height;
    in = new_buffer(float3, most_pixels, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float3, most_pixels, ON_DEVICE, OUTPUT);

    EACH_VALUE (width, "width")
        for (int shape = 0; shape < COUNT_OF(SHAPES); shape++)
            bench_add({.variant = SHAPES[shape].variant,
                       .x = width,
                       .kind = shape,
                       .flops = 2.0 * COLOURS * FADE_STEPS * width * height,
                       .launch = launch,
                       .verify = verify});
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
