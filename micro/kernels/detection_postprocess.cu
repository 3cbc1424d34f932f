/* Detection post-processing: shrinking the data before it crosses the link
 *
 * Question: A neural network that detects objects leaves 8400 candidate boxes for each image on the
 * GPU. Each box has 80 scores, one for each kind of object. Only a few dozen boxes are wanted, and
 * two steps pick them. Decoding keeps the boxes whose best score passes a threshold. Suppression
 * then drops each box that overlaps a better one of the same object. Should the host do this, or
 * the device?
 *
 * Prediction: We move the steps to the device one at a time, and count the bytes that are copied to
 * the host. If the host does both, it needs all 336 bytes of every candidate, which is 2.8 MB for
 * each image. Decoding on the device leaves 28 bytes for each box that passes. Suppressing there
 * too leaves one short list for each image. The first version's copy alone, copy_only, takes its
 * bytes divided by the link's measured rate. The device does the whole job in less time than that,
 * so no host code could catch up. The last version, coalesced, gives each candidate eight lanes in
 * place of one. That cuts the sectors that a load touches from about 32 to at most 8.
 *
 * Why: The device reads its own memory tens of times faster than the link to the host can carry it
 * (see pinned_memory), and the threshold throws nearly everything away. Each of the few boxes that
 * pass takes its place in a list with an atomic. Suppression must go step by step, since each box
 * that is kept decides which others are left. But a block can test all those others at once, and
 * the images are independent. The host's version uses pinned memory, vector instructions and one
 * thread.
 *
 * In your code: Filter the data where it already is. Give the result a fixed greatest size, so that
 * one copy fetches it and the host never has to wait for a count first.
 *
 * Exercise: One candidate in 16 has a score that matters, spread evenly from 0 to 1. Predict the
 * bytes that each variant copies with --set threshold_pct=90, then run it. Does suppression still
 * belong on the device for a single image?
 *
 * Answer: For each image, the host's version still copies 8400 x 336 = 2,822,400 bytes. About
 * 8400 / 16 / 10 = 52 boxes pass, so device_decode copies about 1470 bytes, and 4 for their count.
 * The last two versions copy their list of 100 places, which is 2804 bytes at any threshold. So
 * they now copy more than device_decode, but copies this small cost only their fixed overhead. For
 * one image it is a close race. The host sorts 52 boxes in a few microseconds, but must wait for
 * the device twice. The device waits once, but runs a second kernel. With many images the device
 * wins, as it takes them all at once.
 *
 * Timeline: Under host there is one long copy, and then the GPU is idle while the CPU works. Under
 * device_suppress there are short kernels, and a copy that is too small to see without zooming in.
 *
 * Columns:
 *   images: images in the batch
 *   threshold_pct: the score that a box needs, in hundredths
 *   copied_bytes: bytes copied to the host, from the trace
 *   model_bytes: the same, predicted
 *   model_us: the time of the copy alone, predicted for the largest batch from a smaller one's
 *   speedup: the host version's time over this one's
 *   sectors_per_request: sectors that one warp-wide load touched
 *
 * Course: Irregular work and whole pipelines, 5
 * Diagnoses: host_bound
 * Results:
 *   detection_postprocess_time: host, 15% between runs
 */
#include "detection_postprocess/check.cuh"
#include "detection_postprocess/ladder.cuh"
#include "detection_postprocess/problem.cuh"
#include "stages.h"

enum { CANDIDATES = 8400, CLASSES = 80, OBJECTS = 30, RARITY = 16 };

static const lesson_plan PLAN = {
    .x = {.name = "images", .values = "1,7,32", .quick = "7", .min = 1, .max = 128},
    .y = {.name = "threshold_pct", .values = "25", .min = 1, .max = 100},
    .counters = "load_requests load_sectors",
    .trace = true,
    .calibration = "link_out_gb_per_s kernel_gap_us",
    .one_stream = true,
};

static predictions largest;
static workspace buffers;

static predictions problem(const point *p)
{
    const int images = p->x, threshold_pct = p->y;
    return {largest.rows, images, CANDIDATES, CLASSES, threshold_pct / 100.0f};
}

static void launch(const point *p)
{
    const int rung = p->kind;
    CUDA(LADDER[rung].postprocess(problem(p), buffers, 0));
}

static void verify(const point *p)
{
    const predictions in = problem(p);
    check_detections<<<in.images, 512>>>(buffers.host_results, in);
}

static void launch_copy(const point *p)
{
    CUDA(copy_predictions(problem(p), buffers, 0));
}

static void verify_copy(const point *p)
{
    const predictions in = problem(p);
    expect_arrays_equal(buffers.host_rows, in.rows, prediction_bytes(in) / sizeof(float));
}

static double model_passing(const point *p)
{
    const int images = p->x, threshold_pct = p->y;
    return (double)images * CANDIDATES / RARITY * (100 - threshold_pct) / 100;
}

static double model_bytes(const point *p)
{
    const int images = p->x, rung = p->kind;
    switch (rung) {
    case HOST:
        return prediction_bytes(problem(p));
    case DEVICE_DECODE:
        return images * sizeof(int) + model_passing(p) * sizeof(box);
    default:
        return images * sizeof(detections);
    }
}

static void claim_copies(const point *p)
{
    const int images = p->x, threshold_pct = p->y, rung = p->kind;
    const point *on_host = bench_find("host", images, threshold_pct);
    const point *decoded = bench_find("device_decode", images, threshold_pct);
    if (rung == HOST)
        claim_within("To pick the boxes itself, the host must copy every score of every candidate",
                     BY_TRACE, p, "copied_bytes", model_bytes(p), 0, decoded);
    else if (rung ==
             DEVICE_DECODE) /* the number that pass is random: allow 4 standard deviations */
        claim_within("After decoding on the device, only the boxes that passed are copied",
                     BY_TRACE, p, "copied_bytes", model_bytes(p), 4 / sqrt(1 + model_passing(p)),
                     on_host);
    else
        claim_within("After suppression on the device, one short list is copied for each image",
                     BY_TRACE, p, "copied_bytes", model_bytes(p), 0, decoded);
}

/* Starting a copy and waiting for it costs as much as several launches, which the model omits. So
 * it holds only for a copy that lasts as long as many of them. */
static const double MANY_LAUNCHES = 100;

static double length_in_launches(const point *copy)
{
    return bytes_us(model_bytes(copy), "link_out_gb_per_s") / gpu_measured("kernel_gap_us");
}

/* On a busy host, the link's rate changes from one moment to the next. A smaller batch that was
 * timed by turns with this one shows it better than the probe, which ran earlier. */
static double model_copy_us(const point *copy)
{
    double us = bytes_us(model_bytes(copy), "link_out_gb_per_s");
    EACH_OF (p, "copy_only")
        if (model_bytes(p) < model_bytes(copy) && length_in_launches(p) >= MANY_LAUNCHES)
            us = column(p, "time_us") * model_bytes(copy) / model_bytes(p);
    return us;
}

static void claim_times(const point *copy, const point *best, const point *on_host)
{
    const double link_us = model_copy_us(copy), launches = length_in_launches(copy);
    if (!claim_applies(launches >= MANY_LAUNCHES,
                       "The link does not set the pace of so small a batch: it carries the "
                       "predictions in the time of %.0f launches",
                       launches))
        return;
    record(copy, "model_us", link_us);
    claim_within("Copying every score takes its bytes over the link's rate", BY_TIME, copy,
                 "time_us", link_us, MODEL_TOLERANCE, gpu.integrated ? NULL : best);
    if (claim_applies(!gpu.integrated, "This GPU shares its memory with the host, so there is no "
                                       "link for the predictions to cross"))
        claim_at_most("The device finishes the job sooner than the predictions could be copied",
                      BY_TIME, best, "time_us", column(copy, "time_us"), on_host);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int images = p->x, threshold_pct = p->y;
        record(p, "copied_bytes", trace_bytes(p, "copy_out"));
        record(p, "model_bytes", model_bytes(p));
        record(p, "model_us", NAN); /* unless claim_times() has a prediction */
        record(p, "speedup", speedup(p, bench_find("host", images, threshold_pct)));
        record(p, "sectors_per_request", per(p, "load_sectors", "load_requests"));
    }
    EACH_POINT (p)
        claim_copies(p);
    const point *on_host = bench_last("host"), *decoded = bench_last("device_decode");
    const point *best = bench_last("coalesced");
    claim_at_most("With eight lanes to a candidate, a load touches at most 8 sectors", BY_COUNTER,
                  best, "sectors_per_request", 2 * WARP / LANES_PER_BOX, decoded);
    claim_times(bench_last("copy_only"), best, on_host);

    const int most_images = best->x;
    bench_figure("detection_postprocess_time", column(best, "time_us") / most_images, "us/image",
                 LOWER_IS_BETTER, best);
    bench_cost("Filtering a detector's boxes on the host", on_host, best);
    bench_finding("Picking boxes on the GPU, not the host, copies %.0f× less and is %.0f× as fast",
                  column(on_host, "model_bytes") / column(best, "model_bytes"),
                  column(best, "speedup"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    largest = {NULL, (int)sweep_largest("images"), CANDIDATES, CLASSES};
    make_predictions(&largest, OBJECTS, RARITY);
    buffers = new_workspace(largest);

    EACH_VALUE (threshold, "threshold_pct")
        EACH_VALUE (images, "images") {
            for (int rung = 0; rung < RUNGS; rung++)
                bench_add({.variant = LADDER[rung].variant,
                           .x = images,
                           .y = threshold,
                           .kind = rung,
                           .timer = HOST_TIME,
                           .launch = launch,
                           .verify = verify});
            bench_add({.variant = "copy_only",
                       .x = images,
                       .y = threshold,
                       .kind = HOST, /* it copies what that rung does */
                       .timer = HOST_TIME,
                       .launch = launch_copy,
                       .verify = verify_copy});
        }
    bench_measure();
    conclude();
    return bench_finish();
}
