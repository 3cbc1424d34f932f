/* A lesson on the pretend GPU, built on the real harness. The name that it is started under says
 * how it behaves: `sound` is a good lesson, and each of the others has one fault. */
#include "bench.h"
#include "fake.h"
#include "harness/slots.h"
#include "picture.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

static lesson_slots slots;
static int64_t *out;
static void *stream;

static bool is(const char *name)
{
    return same(program_invocation_short_name, name) && !getenv("FAKE_MENDED");
}

/* The faults that show only after a point's first launch. */
static bool goes_wrong(const point *p)
{
    static int launches;
    if (p->x != 2 || p->cache != COLD_L2)
        return false;
    launches++;
    return (is("tiring") && launches > 3) || (is("erratic") && launches % 6 != 1) ||
           (is("relapsing") && launches > 1 && launches < 7);
}

/* "slow" takes 100 us for each unit of size, and "fast" 25, or 1 more if L2 was just emptied. */
static void launch(const point *p)
{
    static bool launched_before[9];
    const bool cold = fake_take_flushes() > 0;
    const double us =
        (double)(p->kind * p->x * fake_setting("FAKE_SLOWDOWN_PCT", 100)) / 100 + cold;
    if (stream)
        fake_kernel_on(stream, is("escaping") ? us : 2 * us);
    if (!is("escaping"))
        fake_kernel(is("idle") ? 0 : us);
    for (int i = 0; is("flooding") && i < 400 * p->x; i++)
        fake_kernel(0);
    if (is("waiting") && p->x == 2)
        CUDA(cudaStreamSynchronize(0));
    const bool lazy = is("lazy") && p->cache == COLD_L2 && launched_before[p->x];
    launched_before[p->x] |= p->cache == COLD_L2;
    if (!(is("forgetful") && p->x == 2) && !lazy)
        *out =
            p->x + ((is("wrong") && p->x == 2) || goes_wrong(p) || getenv("NVIDIA_TF32_OVERRIDE"));
}

static void verify(const point *p)
{
    host_checks = (tally){.compared = 1,
                          .wrong = *out != p->x && !is("lenient"),
                          .got = (double)*out,
                          .wanted = (double)p->x};
    if (is("recording")) {
        static int checks;
        record(p, "check", ++checks);
        if (!host_checks.wrong)
            trace_add(p, 1, "block", 0, 1);
    }
}

static void misbehave(void)
{
    if (is("crashing"))
        raise(SIGSEGV);
    if (is("hanging"))
        pause();
    if (is("skipping"))
        bench_skip("needs a %s", "second GPU");
    if (is("escaping") || is("partly_escaping") || is("hiding") || is("crowded"))
        stream = fake_non_blocking_stream(!is("hiding"));
    if (is("crowded"))
        bench_leave_untimed(stream);
    if (is("greedy"))
        new_bytes(2 * GIB, ON_DEVICE, ZEROS);
}

/* It breaks every rule of picture.h that it can. */
static void draw_carelessly(void)
{
    picture_frame(bench_first("absent"), "no such point");
    picture_cell(picture_grid(1, 1, "lost"), 0, 0, PICTURE_RED, NULL);
    picture_frame(bench_first("slow"), "too high");
    picture_grid(65, 1, "refused");
    for (int frame = 0; frame < 13; frame++) {
        picture_frame(bench_first("fast"), "step %d", frame);
        const int grid = picture_grid(2, 4, "a window");
        picture_span(grid, -1, 2, 2, INT64_MAX, PICTURE_BLUE, "%d,%d", 2, 3);
        picture_cell(grid, INT64_MIN, 0, PICTURE_RED, NULL);
        picture_cell(grid + 1, 0, 0, PICTURE_RED, NULL);
        picture_link(grid, 0, 0, grid, 2, 0, PICTURE_GREY);
        picture_caption("It takes %g us", (double)NAN);
    }
}

static double lasting_seconds(void)
{
    return is("lasting") ? (double)sweep_largest("size") : 0;
}

static void last(void)
{
    for (int left = (int)lasting_seconds(); left > 0 && !bench_interrupted(); left--) {
        bench_progress("%d s to go", left);
        sleep(1);
    }
}

int main(int argc, char **argv)
{
    const lesson_plan plan = {
        .x = {.name = "size", .values = "1,2,4", .quick = "1", .min = 1, .max = 8},
        .counters = "load_sectors",
        .trace = true,
        .extra_seconds = lasting_seconds,
        .revision = fake_setting("FAKE_REVISION", 0),
        .one_stream = fake_setting("FAKE_ONE_STREAM", 0)};
    bench_start_as(argv[0], &slots, argc, argv, &plan);
    if (plan.one_stream)
        printf("work queues: %s\n", getenv("CUDA_DEVICE_MAX_CONNECTIONS"));
    misbehave();
    last();
    out = new_buffer(int64_t, 1, ON_DEVICE, OUTPUT);
    EACH_VALUE (size, "size")
        for (int fast = 0; fast <= !is("relapsing"); fast++)
            bench_add((point){.variant = fast ? "fast" : "slow",
                              .x = size,
                              .kind = fast ? 25 : 100,
                              .bytes = 1e6 * (double)size,
                              .cache = fast ? WARM_L2 : COLD_L2,
                              .launch = launch,
                              .verify = verify});
    bench_measure();

    const point *fast = bench_last("fast"), *slow = bench_last("slow");
    record(fast, "speedup", NAN); /* the column is there even if every point has failed */
    EACH_POINT (p)
        record(p, "speedup", speedup(p, bench_find_like((point){.variant = "slow", .x = p->x})));
    claim_within("Fast is four times as fast", BY_TIME, fast, "speedup", is("mistaken") ? 8 : 4,
                 0.02, slow);
    claim_at_most("Fast loads less", BY_COUNTER, fast, "load_sectors", 1, slow);
    OWNED char *figure = format("%s_rate", program_invocation_short_name);
    bench_figure(figure, column(fast, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, fast);
    bench_cost("Being slow", slow, fast);
    bench_finding("Fast is %.1f× as fast", column(fast, "speedup"));
    if (is("drawing"))
        draw_carelessly();
    return bench_finish();
}
