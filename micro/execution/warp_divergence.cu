/* Warp divergence: what it costs when a warp's threads part ways
 *
 * Question: A GPU runs threads in groups of 32, called warps, and each thread is one lane of its
 * warp. Here every thread chooses one of n equally long paths through a kernel. In one variant,
 * neighbouring lanes choose different paths. In the other, all the lanes of a warp choose the same
 * one. The work is equal, but is the time?
 *
 * Prediction: If the lanes of a warp take n different paths, which is called divergence, the kernel
 * takes n times as long. On average only 32 / n lanes are active in each instruction: with 4 paths,
 * 8 lanes work while 24 wait. If each warp keeps to one path, the choice costs nothing.
 *
 * Why: A warp issues one instruction at a time for all its lanes. So it runs each path that any
 * lane has chosen, one after another, with the other lanes switched off. An instruction for one
 * lane takes as long as an instruction for 32. From Volta on, a GPU can switch back and forth
 * between a warp's paths (independent thread scheduling), but it still does not run two of them at
 * once.
 *
 * In your code: A branch is cheap when whole warps agree on it. Sort or group the work so that they
 * do.
 *
 * Exercise: Predict the active threads and the slowdown for --set paths=3,5,20, none of which
 * divides 32. Then run it.
 *
 * Answer: The warp runs n paths of equal length, and each of its 32 lanes is on in exactly one of
 * them. So the average is 32 / n even when the paths get unequal shares: 10.7, 6.4 and 1.6 threads.
 * With 20 paths, for example, twelve paths have two lanes and eight have one. A path takes the same
 * time however many lanes are on it, so the slowdowns are 3, 5 and 20.
 *
 * Columns:
 *   paths: different paths that the threads take
 *   active_threads: threads that took part in the average instruction
 *   model_threads: the same, predicted
 *   slowdown: the time over that of warps that each keep to one path
 *   model_slowdown: the same, predicted; none for the point that the others are compared with
 *
 * Course: Warps and blocks, 1
 * Diagnoses: divergence
 */
#include "lesson.cuh"
#include "warp_divergence/problem_picture.cuh"

enum { THREADS = 256, STEPS = 8192, MAX_PATHS = WARP };

static const lesson_plan PLAN = {
    .x =
        {.name = "paths", .values = "1,2,4,8,16,32", .quick = "1,4,32", .min = 1, .max = MAX_PATHS},
    .counters = "instructions thread_instructions",
    .one_stream = true,
};

static float *in, *out;
static unsigned blocks;

static __device__ float follow_path(int path, float value)
{
#pragma unroll 32
    for (int step = 0; step < STEPS; step++)
        value = fmaf(value, 0.9999f, (float)path + 1);
    return value;
}

/* [show] With together = 1 the lanes of a warp part ways, and with 32 they stay together */
/* Runs of `together` neighbouring threads take the same path. */
static HOST_DEVICE int chosen_path(unsigned thread, int paths, int together)
{
    return thread / together % paths;
}

__global__ void branch(float *results, const float *values, int paths, int together)
{
    const int mine = chosen_path(thread_index(), paths, together);
    float value = values[thread_index()];
    /* Unrolled, this is 32 separate pieces of code, each behind its own branch. */
#pragma unroll
    for (int path = 0; path < MAX_PATHS; path++)
        if (mine == path)
            value = follow_path(path, value);
    results[thread_index()] = value;
}
/* [end] */

__global__ void check_results(const float *results, const float *values, int paths, int together)
{
    const size_t i = thread_index();
    expect_equal(i, results[i], follow_path(chosen_path(i, paths, together), values[i]));
}

static void launch(const point *p)
{
    const int paths = p->x, together = p->kind;
    branch<<<blocks, THREADS>>>(out, in, paths, together);
}

static void verify(const point *p)
{
    const int paths = p->x, together = p->kind;
    check_results<<<blocks, THREADS>>>(out, in, paths, together);
}

static void conclude(void)
{
    const point *baseline = bench_first("by_warp");
    EACH_POINT (p) {
        const int paths = p->x, together = p->kind;
        const double paths_in_warp = together == WARP ? 1 : paths;
        record(p, "active_threads", per(p, "thread_instructions", "instructions"));
        record(p, "model_threads", WARP / paths_in_warp);
        record(p, "slowdown", speedup(baseline, p));
        /* Idle lanes draw less power, so a GPU at its power limit runs them at a higher clock. */
        const double slower_clock = column(baseline, "sm_mhz") / column(p, "sm_mhz");
        record(p, "model_slowdown", p == baseline ? NAN : paths_in_warp * slower_clock);
    }
    const point *worst = bench_last("by_lane"), *aligned = bench_last("by_warp");
    const int most_paths = worst->x;
    const point *diverged = most_paths > 1 ? worst : NULL;
    EACH_OF (p, "by_lane") {
        const int paths = p->x;
        const point *control = paths > 1 ? bench_find("by_warp", paths) : diverged;
        claim_within("With n paths in a warp, 32 / n threads are active", BY_COUNTER, p,
                     "active_threads", column(p, "model_threads"), 0.03, control);
        claim_within("A warp whose lanes take n paths takes n times as long", BY_TIME, p,
                     "slowdown", column(p, "model_slowdown"), 0.1, control);
    }
    EACH_OF (p, "by_warp") {
        claim_within("When each warp keeps to one path, all 32 of its threads are active",
                     BY_COUNTER, p, "active_threads", column(p, "model_threads"), 0.03, diverged);
        if (p != baseline)
            claim_within("Many paths cost nothing when each warp keeps to one of them", BY_TIME, p,
                         "slowdown", column(p, "model_slowdown"), 0.1, diverged);
    }
    bench_cost("Sending every lane down its own path", worst, aligned);
    bench_finding(
        "%d paths take %.0f× as long within a warp, but %.1f× when each warp keeps to one",
        most_paths, column(worst, "slowdown"), column(aligned, "slowdown"));
}

/* The same branches as in branch(). On its path, each lane notes which lanes are there with it. */
__global__ void record_masks(int64_t *masks, int paths, int together)
{
    const int mine = chosen_path(threadIdx.x, paths, together);
#pragma unroll
    for (int path = 0; path < MAX_PATHS; path++)
        if (mine == path)
            masks[path * WARP + threadIdx.x] = __activemask();
}

static void draw_frame(const point *p)
{
    const int paths = p->x, together = p->kind;
    OWNED char *choice =
        paths == 1 ? format("1 path")
                   : format("%d paths chosen by %s", paths, together == WARP ? "warp" : "lane");
    if (!picture_frame(p, "%s", choice))
        return;
    const int64_t *path_of_lane = picture_record(chosen_path, WARP, paths, together);
    record_masks<<<1, WARP>>>(picture_buffer(), paths, together);
    draw_turns(choice, path_of_lane, picture_fetch(MAX_PATHS * WARP));
}

static void draw_picture(void)
{
    enum { MOST_FRAMES = 6 };
    int frames = 0;
    EACH_OF (p, "by_lane")
        if (frames++ < MOST_FRAMES)
            draw_frame(p);
    draw_frame(bench_last("by_warp"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    blocks = gpu.sm_count * (gpu.threads_per_sm / THREADS);
    in = new_buffer(float, blocks *THREADS, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, blocks *THREADS, ON_DEVICE, OUTPUT);

    EACH_VALUE (paths, "paths") {
        bench_add(
            {.variant = "by_lane", .x = paths, .kind = 1, .launch = launch, .verify = verify});
        bench_add(
            {.variant = "by_warp", .x = paths, .kind = WARP, .launch = launch, .verify = verify});
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
