/* Image preprocessing: three steps fused into one kernel
 *
 * Question: A camera frame goes through three steps before a neural network sees it. It is cropped,
 * turned and resized. Its bytes are scaled to floats. Then it is split into a plane for each
 * colour. What does it cost to do that in three kernels, or with the library NPP, which has a call
 * for each? What is gained by fusing the steps into one kernel?
 *
 * Prediction: We count the bytes that DRAM moves for each output pixel, besides reading the crop.
 * Three kernels write and read back 3 bytes, then write and read back 12, and then write the
 * result's 12. That makes 42. NPP's calls move at least 24, and a fused kernel only the 12 of the
 * result. So three kernels take the fused one's time, plus the time of 30 bytes at a copy's rate.
 * The fused kernel is itself held back by making 12 loads of one byte for each pixel. Six loads of
 * a 4-byte word can replace those. We also time the simplest step of all, turning colour to grey.
 * It gains from wide loads in the same way, and then runs at a copy's rate. With narrow loads, it
 * shows the least time that a kernel with a thread for each pixel takes. On a GPU with few SMs for
 * its DRAM, that time, and not the bytes, is what each extra step costs.
 *
 * Why: A batch of frames is larger than L2, so whatever one kernel hands to the next goes out to
 * DRAM and comes back. A fused kernel hands it on in registers. A library of separate calls cannot
 * do that for you, since one call does not know what the next will be. A load of one byte takes a
 * turn in L1 just as a wider load does (see alignment). It also leaves fewer bytes on their way
 * from DRAM (see memory_parallelism).
 *
 * In your code: Write one kernel with a thread for each pixel of the final output, and work
 * backwards from there to the input.
 *
 * Exercise: Run --set frames=1. Where have the DRAM bytes of the separate steps gone, and why is
 * the fused kernel still ahead?
 *
 * Answer: They stay in L2. For one frame of 640 by 640, the steps hand on 1.2 MB of bytes and 4.9
 * MB of floats. As far as those fit in this GPU's L2, the next kernel finds them there, and DRAM
 * never has to deliver them. The fused kernel is still ahead because the separate steps have other
 * costs. They start three kernels and three threads for each pixel, and they send the same 30 extra
 * bytes to and from L2. With only one frame, each kernel lasts a few microseconds, so starting it
 * is a large part of its time.
 *
 * Columns:
 *   side: the width and height of the output, made from a 960 by 960 crop of a 1920 by 1080 frame
 *   frames: frames in the batch
 *   us_per_frame: the time for each frame
 *   model_us_per_frame: the same, predicted for the separate steps
 *   model_gb_per_s: the rate of grey with wide loads, predicted
 *   speedup_over_npp: NPP's time for the same job, over this one's
 *   dram_bytes_per_pixel: bytes read from and written to DRAM for each output pixel
 *   model_bytes: the same, predicted for our own kernels, where they outgrow L2 and skip no rows
 *   loads_per_pixel: global loads for each output pixel
 *
 * Course: Irregular work and whole pipelines, 4
 */
#include "image_preprocess/baseline.cuh"
#include "image_preprocess/check.cuh"
#include "image_preprocess/ladder.cuh"
#include "image_preprocess/problem.cuh"
#include "stages.h"

enum { FRAME_WIDTH = 1920, FRAME_HEIGHT = 1080, CROP = 960, TILT_DEGREES = 5, MAX_FRAMES = 128 };

/* The output is always a reduction. In CUDA 13.0, NPP's batched warp gets a pixel wrong where it
 * and the one above it fall between the same two rows of the frame. */
enum { MAX_SIDE = 950 };

static const lesson_plan PLAN = {
    .x = {.name = "side", .values = "224,509,640", .quick = "640", .min = 1, .max = MAX_SIDE},
    .y = {.name = "frames", .min = 1, .max = MAX_FRAMES},
    .counters = "dram_read_bytes dram_write_bytes load_requests",
    .calibration = "dram_copy_gb_per_s dram_read_gb_per_s l2_read_gb_per_s",
    .one_stream = true,
};

/* Bytes for each output pixel. What one step hands to the next is written, and then read back. */
static const int RGB_BYTES = CHANNELS, FLOAT_BYTES = CHANNELS * sizeof(float);
static const int SEPARATE_BYTES = 2 * RGB_BYTES + 2 * FLOAT_BYTES + FLOAT_BYTES;
static const int NPP_LEAST_BYTES = 2 * RGB_BYTES + 2 * RGB_BYTES + FLOAT_BYTES;

static const method NPP_STEPS = {"npp", preprocess_npp, 1};
static const grey_method NPP_GREY = {"npp_grey", convert_grey_npp, 1};
static image_job largest;
static uint8_t *grey;

static frames frames_of(const point *p)
{
    const int count = p->y;
    return {largest.in.bytes, FRAME_WIDTH, FRAME_HEIGHT, count};
}

static image_job job_of(const point *p)
{
    const int side = p->x;
    image_job job = largest;
    job.in = frames_of(p);
    job.width = job.height = side;
    job.to_frame = centred_view(job, (double)CROP / side, TILT_DEGREES);
    return job;
}

static void reset(const point *p)
{
#ifdef HAVE_NPP
    set_up_npp(job_of(p), largest.in.count);
#else
    (void)p;
#endif
}

static void launch(const point *p)
{
    const method *how = (const method *)p->data;
    CUDA(how->preprocess(job_of(p), 0));
}

static void verify(const point *p)
{
    const method *how = (const method *)p->data;
    check_planes<<<WHOLE_GPU>>>(job_of(p), how->rounding);
}

static void launch_grey(const point *p)
{
    const grey_method *how = (const grey_method *)p->data;
    CUDA(how->convert(grey, frames_of(p), 0));
}

static void verify_grey(const point *p)
{
    const grey_method *how = (const grey_method *)p->data;
    check_grey<<<WHOLE_GPU>>>(grey, frames_of(p), how->rounding);
}

static void add(const method *how, int side, int count)
{
    bench_add({.variant = how->variant,
               .x = side,
               .y = count,
               .data = how,
               .reset = reset,
               .launch = launch,
               .verify = verify});
}

/* A grey image has the size of its frame, so these points have no side. */
static void add_grey(const grey_method *how, int count)
{
    bench_add({.variant = how->variant,
               .y = count,
               .data = how,
               .bytes = (double)count * FRAME_WIDTH * FRAME_HEIGHT * (CHANNELS + 1),
               .launch = launch_grey,
               .verify = verify_grey});
}

static double pixels_of(const point *p)
{
    const int side = p->x;
    return side ? pixels_out(job_of(p)) : pixels_in(frames_of(p));
}

/* Up to an L2 of what was written has not reached DRAM when the last kernel ends. */
static double l2_bytes_per_pixel(const point *p)
{
    return gpu.l2_bytes / pixels_of(p);
}

/* The bytes of the crop for each output pixel, or NaN where the model does not hold: if the samples
 * are so far apart that they skip rows, or if L2 can hold the smallest array between two steps. */
static double model_crop_bytes(const point *p)
{
    const int side = p->x;
    if (2 * side < CROP || l2_bytes_per_pixel(p) >= RGB_BYTES)
        return NAN;
    return (double)RGB_BYTES * CROP * CROP / (side * side);
}

static const point *rival(const char *variant, const point *p)
{
    const int side = p->x, count = p->y;
    return bench_find(variant, side, count);
}

static void predict_dram(const char *text, const point *p, double bytes, const point *control)
{
    record(p, "model_bytes", bytes);
    if (!isnan(bytes))
        claim_within(text, BY_COUNTER, p, "dram_bytes_per_pixel", bytes,
                     0.02 + l2_bytes_per_pixel(p) / bytes, control);
}

static void conclude_dram(void)
{
    EACH_OF (p, "separate")
        predict_dram("Separate steps send what they hand on through DRAM", p,
                     model_crop_bytes(p) + SEPARATE_BYTES, rival("fused", p));
    EACH_POINT (p)
        if (same(p->variant, "fused") || same(p->variant, "word_loads"))
            predict_dram("The fused kernel moves only the crop and the result", p,
                         model_crop_bytes(p) + FLOAT_BYTES, rival("separate", p));
    /* What NPP does inside a call is not documented, so only a lower bound is known. */
    EACH_OF (p, "npp") {
        const double least = model_crop_bytes(p) + NPP_LEAST_BYTES - l2_bytes_per_pixel(p);
        if (!isnan(least))
            claim_at_least("NPP's separate calls hand their results on through DRAM", BY_COUNTER, p,
                           "dram_bytes_per_pixel", least, rival("fused", p));
    }
    for (int rung = 0; rung < GREY_RUNGS; rung++)
        EACH_OF (p, GREY_LADDER[rung].variant)
            predict_dram(
                "Turning a pixel grey reads three bytes and writes one, however wide the loads", p,
                l2_bytes_per_pixel(p) < 1 ? CHANNELS + 1 : NAN, NULL);
}

/* The two kernels that fusing saves have two stages: their bytes, and their threads. */
static double extra_bytes_us(const point *p)
{
    return bytes_us(pixels_of(p) * (SEPARATE_BYTES - FLOAT_BYTES), "dram_copy_gb_per_s");
}

static double extra_threads_us(const point *p)
{
    const int count = p->y;
    const point *simplest = bench_find("grey_bytes", 0, count);
    return 2 * pixels_of(p) * column(simplest, "time_us") / pixels_in(frames_of(p));
}

static void claim_separate_time(const point *p)
{
    const int count = p->y;
    const double bytes = extra_bytes_us(p), threads = extra_threads_us(p);
    if (isnan(model_crop_bytes(p)) ||
        !claim_applies(sets_pace(bytes, threads) || sets_pace(threads, bytes),
                       "No one stage sets the pace of the separate steps here: their extra bytes "
                       "take %.1f times as long as their extra threads",
                       bytes / threads))
        return;
    const double us = column(rival("fused", p), "time_us") + longer_stage(bytes, threads);
    record(p, "model_us_per_frame", us / count);
    claim_within("Separate steps add the time of their extra bytes, or of their threads if longer",
                 BY_TIME, p, "us_per_frame", us / count, MODEL_TOLERANCE, rival("word_loads", p));
}

/* With a slow DRAM, narrow loads reach the same rate, so they are no control. */
static void claim_grey_rate(const point *p)
{
    if (p->bytes < 4.0 * gpu.l2_bytes ||
        !claim_applies(dram_limits_streaming(),
                       "The SMs, not DRAM, limit grey with wide loads here: they read %.0f GB/s "
                       "from DRAM and only %.0f from L2",
                       gpu_measured("dram_read_gb_per_s"), gpu_measured("l2_read_gb_per_s")))
        return;
    record(p, "model_gb_per_s", gpu_measured("dram_copy_gb_per_s"));
    claim_within("With wide loads, turning RGB to grey runs at a copy's rate", BY_TIME, p,
                 "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, NULL);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int side = p->x, count = p->y;
        record(p, "us_per_frame", column(p, "time_us") / count);
        record(p, "speedup_over_npp", speedup(p, rival(side ? "npp" : "npp_grey", p)));
        record(p, "dram_bytes_per_pixel",
               (column(p, "dram_read_bytes") + column(p, "dram_write_bytes")) / pixels_of(p));
        record(p, "model_bytes", NAN); /* these three, unless a claim below has a prediction */
        record(p, "model_us_per_frame", NAN);
        record(p, "model_gb_per_s", NAN);
        record(p, "loads_per_pixel", column(p, "load_requests") * WARP / pixels_of(p));
    }
    conclude_dram();
    EACH_OF (p, "separate")
        claim_separate_time(p);
    EACH_OF (p, "grey_16_bytes")
        claim_grey_rate(p);
    const point *separate = bench_last("separate"), *fused = bench_last("fused");
    const point *best = bench_last("word_loads");
    const int largest_side = best->x;
    if (largest_side % WARP == 0)
        claim_within(
            "Loading words in place of bytes, the fused kernel makes 6 loads for each pixel",
            BY_COUNTER, best, "loads_per_pixel", 6, 0.01, fused);
    claim_within("With loads of 16 bytes, turning 16 pixels grey takes 3 loads", BY_COUNTER,
                 bench_last("grey_16_bytes"), "loads_per_pixel", 3.0 / 16, 0.01,
                 bench_last("grey_bytes"));

    bench_figure("image_preprocess_time", column(best, "us_per_frame"), "us/frame", LOWER_IS_BETTER,
                 best);
    bench_cost("A kernel for each step on an image", separate, fused);
    bench_finding("One fused kernel is %.1f× as fast as three steps, and %.1f× with wider loads",
                  speedup(fused, separate), speedup(best, separate));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t frame_bytes = (size_t)FRAME_WIDTH * FRAME_HEIGHT * CHANNELS;
    const int beyond_l2 = bytes_beyond_l2(8, 4) / frame_bytes;
    sweep_offer("frames", min(max(beyond_l2, 1), (int)MAX_FRAMES));
    const int most = sweep_largest("frames");
    const uint8_t *bytes =
        (uint8_t *)new_bytes(most * frame_bytes + SPARE_BYTES, ON_DEVICE, RANDOM_BITS);
    largest.in = {bytes, FRAME_WIDTH, FRAME_HEIGHT, most};
    largest.width = largest.height = sweep_largest("side");
    allocate_outputs(&largest);
    grey = new_buffer(uint8_t, pixels_in(largest.in), ON_DEVICE, OUTPUT);
    const bool has_npp = library_for(NPP_STEPS.variant, "NPP");

    EACH_VALUE (count, "frames") {
        EACH_VALUE (side, "side") {
            for (int rung = 0; rung < RUNGS; rung++)
                add(&LADDER[rung], side, count);
            if (has_npp)
                add(&NPP_STEPS, side, count);
        }
        for (int rung = 0; rung < GREY_RUNGS; rung++)
            add_grey(&GREY_LADDER[rung], count);
        if (has_npp)
            add_grey(&NPP_GREY, count);
    }
    bench_measure();
    conclude();
    return bench_finish();
}
