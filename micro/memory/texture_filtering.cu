/* Texture filtering: interpolation for free, at a price in precision
 *
 * Question: To turn an image, a kernel needs its value at places between the pixels. Each such
 * sample is a blend of the four nearest pixels, weighted by how near they are. This is called
 * bilinear filtering. Should the kernel do the blending, or leave it to the texture unit, the
 * hardware that a GPU has for graphics?
 *
 * Prediction: The texture unit reads and blends four pixels in one instruction, called a fetch. A
 * kernel that blends for itself needs four fetches, or four plain loads. The unit serves four lanes
 * of an SM in each cycle, so a warp's fetch takes 8 cycles, at any angle of the image. The price is
 * precision. The unit's weights have only 8 bits, so there are just 256 steps from one pixel to the
 * next. Along each axis, a sample may be wrong by 1/256 of the difference between neighbouring
 * pixels.
 *
 * Why: The filter is fixed-point hardware, made for colours on a screen. A fetch that blends takes
 * it no longer than one that does not, except on the RTX 50 series, which does unblended fetches at
 * twice the rate. Plain loads can nearly keep up while a warp's samples lie along a row of the
 * image. As the image turns, the samples spread over more rows, and L1 needs more cycles for each
 * load. A texture is stored in small rectangles, so it is much the same in every direction.
 *
 * In your code: Let the hardware filter images, and any other data that is itself good to only
 * about 8 bits. Blend in your own code where you will take differences of the results, or where
 * they must match a CPU's.
 *
 * Exercise: At what angle do four plain loads become slower than four unblended fetches? Start with
 * --set angle=60,70,80,85.
 *
 * Answer: A warp's fetch takes 32 / 4 = 8 cycles, so loads fall behind once each takes more than
 * that. Neighbouring lanes sample 0.6 of a pixel apart, so a warp's samples lie on a line about 19
 * pixels long. This image's width is a multiple of 32 floats, so all the pixels of a column are in
 * one bank of L1, and take a cycle each. At an angle a, the line crosses about tan a rows in each
 * column. That is 2 rows at 60 degrees, 6 at 80 and 11 at 85, and all 19 at a right angle. So
 * expect loads to fall behind only at about 80 degrees, and somewhat sooner on a GPU whose
 * unblended fetches are faster.
 *
 * Columns:
 *   angle: degrees by which the image is turned
 *   gsamples_per_s: interpolated samples a second, in thousands of millions
 *   model_gsamples_per_s: the same, predicted where the texture unit does the fetching
 *   fetches_per_sample: texture fetches and loads for each sample
 *   model_fetches: the same, predicted
 *   worst_error: the largest error of a sample, against double precision; pixels are in [-1, 1)
 *   error_bound: the most that 8-bit weights, or the rounding of floats, should cause
 *   weight_steps: how often the value changes in 1024 steps from one pixel to the next
 *
 * Course: Special paths to memory, 2
 */
#include "lesson.cuh"
#include "texture_filtering/bilinear.cuh"
#include "texture_filtering/problem_picture.cuh"
#include "worst_error.cuh"

#include <float.h>

enum { PROBES = 1024, WEIGHT_STEPS = 256 };

static const lesson_plan PLAN = {
    .x = {.name = "angle", .values = "0,15,30,45,60,75,90", .quick = "0,45", .min = 0, .max = 360},
    .counters = "texture_instructions global_loads",
    .one_stream = true,
};

static view in;
static float *out, *weight_steps;

/* Checks each pixel, and keeps the worst error of the single samples that went into it. */
template <int METHOD> __global__ void check(const float *blurred, view v, double bound)
{
    double sum = 0, worst = 0;
    for (int step = 0; step < SAMPLES; step++) {
        const double exact = sample_by_loads<double>(v, position(v, step));
        worst = fmax(worst, fabs(sample<METHOD>(v, position(v, step)) - exact));
        sum += exact;
    }
    expect_near(output_index(v), blurred[output_index(v)], sum / SAMPLES, bound);
    report_error(worst);
}

/* Walks from the centre of one texel to the next, and counts how often the sample changes. */
template <int METHOD> __global__ void count_steps(view v, float *steps)
{
    const float x = 0.5f + (float)threadIdx.x / PROBES;
    *steps = __syncthreads_count(sample<METHOD>(v, {x, 0.5f}) !=
                                 sample<METHOD>(v, {x + 1.0f / PROBES, 0.5f}));
}

/* Magnified enough that no sample falls outside the image: software need not clamp. */
static view view_at(const point *p)
{
    const double degrees = p->x, radians = degrees * M_PI / 180, scale = 0.6;
    view v = in;
    v.along = make_float2(scale * cos(radians), scale * sin(radians));
    return v;
}

/* Neighbours differ by up to 2, and there is a weight for each of two axes. */
static double error_bound(int method)
{
    return 2 * 2 * (method == HARDWARE ? 1.0 / WEIGHT_STEPS : 2 * FLT_EPSILON);
}

template <int METHOD> static void launch(const point *p)
{
    launch_turn_and_blur<METHOD>(out, view_at(p), NULL);
}

template <int METHOD> static void verify(const point *p)
{
    check<METHOD><<<EACH_PIXEL(in)>>>(out, view_at(p), error_bound(METHOD));
    count_steps<METHOD><<<1, PROBES>>>(in, weight_steps);
    record(p, "worst_error", take_worst_error());
    record(p, "weight_steps", *weight_steps);
}

template <int METHOD> static void add(const char *variant, int angle)
{
    bench_add({.variant = variant,
               .x = angle,
               .kind = METHOD,
               .cache = WARM_L2,
               .launch = launch<METHOD>,
               .verify = verify<METHOD>});
}

static double model_gsamples_per_s(const point *p)
{
    const int method = p->kind;
    const double samples_per_cycle = method == HARDWARE ? gpu_spec(SPEC_FILTERED_TEXTURE_LANES)
                                                        : gpu_spec(SPEC_POINT_TEXTURE_LANES) / 4;
    return method == FOUR_LOADS ? NAN
                                : gpu.sm_count * samples_per_cycle * column(p, "sm_mhz") / 1e3;
}

static void conclude(void)
{
    const double samples = (double)in.side * in.side * SAMPLES;
    EACH_POINT (p) {
        const int method = p->kind;
        const double fetches = column(p, "texture_instructions") + column(p, "global_loads");
        record(p, "gsamples_per_s", samples / column(p, "time_us") / 1e3);
        record(p, "model_gsamples_per_s", model_gsamples_per_s(p));
        record(p, "fetches_per_sample", fetches * WARP / samples);
        record(p, "model_fetches", method == HARDWARE ? 1 : 4);
        record(p, "error_bound", error_bound(method));
    }
    const point *hardware = bench_first("hardware"), *fetches = bench_first("four_fetches");
    const point *loads = bench_first("four_loads");
    EACH_POINT (p) {
        const int method = p->kind;
        if (method == HARDWARE)
            claim_within("The texture unit blends four pixels in one fetch", BY_COUNTER, p,
                         "fetches_per_sample", 1, 0.01, fetches);
        else
            claim_within("A kernel that blends four pixels itself needs four fetches or loads",
                         BY_COUNTER, p, "fetches_per_sample", 4, 0.01, hardware);
        if (method != FOUR_LOADS)
            claim_within("The lanes that the texture unit serves in a cycle set the rate of "
                         "sampling, at any angle",
                         BY_TIME, p, "gsamples_per_s", column(p, "model_gsamples_per_s"),
                         MODEL_TOLERANCE, method == HARDWARE ? fetches : hardware);
    }
    claim_within("The texture unit blends in 256 steps from one pixel to the next", BY_VALUE,
                 hardware, "weight_steps", WEIGHT_STEPS, 0.001, loads);
    claim_at_most("The texture unit's error is within what 8-bit weights allow", BY_VALUE, hardware,
                  "worst_error", error_bound(HARDWARE), NULL);
    claim_at_most("A kernel that blends for itself has only the rounding error of floats", BY_VALUE,
                  loads, "worst_error", error_bound(FOUR_LOADS), hardware);
    bench_figure("bilinear_rate", column(hardware, "gsamples_per_s"), "Gsample/s", HIGHER_IS_BETTER,
                 hardware);
    bench_cost("Interpolating in software, at 45 degrees", bench_find("four_loads", 45),
               bench_find("hardware", 45));
    double least_gain = NAN, most_gain = NAN;
    EACH_OF (p, "hardware") {
        const int64_t degrees = p->x;
        const double gain = speedup(p, bench_find("four_loads", degrees));
        least_gain = fmin(least_gain, gain);
        most_gain = fmax(most_gain, gain);
    }
    bench_finding("Hardware filtering is %.1f× to %.1f× as fast as loads, and wrong by up to %.3f",
                  least_gain, most_gain,
                  column(bench_highest("hardware", "worst_error"), "worst_error"));
}

static void draw_picture(void)
{
    static const int DEGREES[] = {0, 15, 45, 75, 90};
    for (int i = 0; i < COUNT_OF(DEGREES); i++) {
        const point *p = bench_find("four_loads", DEGREES[i]);
        if (picture_frame(p, "%d degrees", DEGREES[i]))
            draw_samples(view_at(p), DEGREES[i]);
    }
    if (picture_frame(bench_first("hardware"), "8-bit weights"))
        draw_steps(in, PROBES);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    in.side = 5 * BLOCK_WIDTH * (int)ceil(sqrt(gpu.sm_count)); /* 100 blocks or more for each SM */
    const size_t count = (size_t)in.side * in.side;
    in.pixels = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    in.filtered = new_texture(in.pixels, in.side, in.side, cudaFilterModeLinear);
    in.unfiltered = new_texture(in.pixels, in.side, in.side, cudaFilterModePoint);
    out = new_buffer(float, count, ON_DEVICE, OUTPUT);
    weight_steps = new_buffer(float, 1, PINNED, OUTPUT);

    EACH_VALUE (angle, "angle") {
        add<HARDWARE>("hardware", angle);
        add<FOUR_FETCHES>("four_fetches", angle);
        add<FOUR_LOADS>("four_loads", angle);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
