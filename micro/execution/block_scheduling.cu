/* Block scheduling: waves, and the tail
 *
 * Question: A grid often has more blocks than the GPU can hold at once. Where and when does each
 * block run, and what does one block too many cost? Here every block does the same work, and we
 * vary the number of blocks.
 *
 * Prediction: Equal blocks run in waves. A wave is as many blocks as the GPU holds at once. So the
 * time rises in steps: if the GPU holds 100 blocks, then 101 take as long as 200, and the SMs stand
 * idle for half of that time. The same work in blocks a quarter as long wastes at most a quarter of
 * a wave.
 *
 * Why: A block goes to whichever SM has room, and stays there until it ends. Nothing splits the
 * last few blocks, called the tail, among the SMs that have gone idle. The next kernel in the
 * stream waits for all of them. Here each block reserves so much shared memory that an SM holds
 * only one, as is usual in a large matrix multiplication. Each block notes its SM (%smid) and its
 * start and end (%globaltimer) for the timeline.
 *
 * In your code: Launch many waves, or a whole number of them. A wave is the number of SMs times the
 * answer of cudaOccupancyMaxActiveBlocksPerMultiprocessor. Assume nothing about which SM gets which
 * block.
 *
 * Exercise: Predict the time of long blocks and of short blocks for --set work_pct=130,1001, then
 * run it.
 *
 * Answer: Round the work up to whole waves. In long blocks, 1.3 waves take the time of 2, and 10.01
 * waves take the time of 11. Short blocks make four times as many waves, each a quarter as long. So
 * 5.2 short waves become 6, which is a time of 1.5, and 40.04 become 41, which is 10.25. The tail
 * never costs more than one wave, so it matters much for the first grid and little for the second.
 *
 * Timeline: Nsight shows each launch as one bar, and not its blocks. Compare the bars' lengths:
 * they step up when the grid needs one more wave. The profile's own trace, opened in Perfetto, has
 * a bar for every block.
 *
 * Columns:
 *   work_pct: the work, as a percentage of one wave of long blocks, rounded up to a whole block
 *   blocks: blocks in the grid
 *   waves: the most blocks that any SM ran, over those it holds at once
 *   model_waves: the blocks over the GPU's slots, rounded up
 *   relative_time: the time over that of one full wave of long blocks
 *   model_time: the same, predicted
 *   busy_pct: the share of the launch in which the average SM had a block
 *   model_busy_pct: the same, predicted
 *
 * Course: Warps and blocks, 4
 * Diagnoses: last_wave
 */
#include "block_scheduling/log.cuh"
#include "block_scheduling/problem_picture.cuh"
#include "lesson.cuh"

static const int THREADS = 128, STEPS = 1 << 14;
static const int LONG_ITEMS = 4, SHORT_ITEMS = 1; /* the items of work in a block */
static const int DRAWN_PCT = 110; /* the work that the timeline and the title show */

static const lesson_plan PLAN = {
    .x = {.name = "work_pct",
          .values = "25,50,75,101,110,125,150,175,200,201,225,250,275,300",
          .quick = "101,110,200",
          .min = 1,
          .max = 2000},
    .counters = "active_cycles",
    .one_stream = true,
};

static float *in, *out;
static block_record *block_log;
static int blocks_per_sm, gpu_slots; /* the blocks that one SM, and the whole GPU, hold at once */

static __device__ float work_on(float value)
{
    float sum = 0;
#pragma unroll 128
    for (int step = 0; step < STEPS; step++)
        sum = fmaf(sum, 0.9999f, value);
    return sum;
}

/* [show] A block does four items of work, or one, and notes where and when it ran */
__global__ void work(float *results, block_record *log, const float *values, int items)
{
    const int64_t start_ns = global_timer_ns();
#pragma unroll 1
    for (int item = 0; item < items; item++) {
        const size_t i = ((size_t)blockIdx.x * items + item) * THREADS + threadIdx.x;
        results[i] = work_on(values[i]);
    }
    __syncthreads();
    if (threadIdx.x == 0)
        log[blockIdx.x] = {start_ns, global_timer_ns(), sm_id()};
}
/* [end] */

/* work_on() sums a geometric series, so it multiplies its value by a known gain. The tolerance
 * allows for the rounding of the last 10,000 steps; earlier errors have decayed away. */
__global__ void check_results(const float *results, const float *values, size_t count, double gain)
{
    EACH_INDEX (i, count)
        expect_near(i, results[i], gain * values[i], 1e-3 * gain * fabsf(values[i]));
}

static int blocks_of(int work_pct, int items)
{
    return blocks_for(gpu_slots * work_pct, 100) * LONG_ITEMS / items;
}

static void launch(const point *p)
{
    const int work_pct = p->x, items = p->kind;
    work<<<blocks_of(work_pct, items), THREADS, gpu.shared_per_block>>>(out, block_log, in, items);
}

static int blocks_on_busiest_sm(const block_record *log, int blocks)
{
    int most = 0;
    for (int i = 0; i < blocks; i++) {
        int on_same_sm = 0;
        for (int j = 0; j <= i; j++)
            on_same_sm += log[j].sm == log[i].sm;
        most = max(most, on_same_sm);
    }
    return most;
}

/* Also keeps the launch's log for conclude(), as the next point will overwrite it. */
static void verify(const point *p)
{
    const int work_pct = p->x, items = p->kind, blocks = blocks_of(work_pct, items);
    block_record *kept_log = (block_record *)p->data;
    const double gain = (1 - pow((double)0.9999f, STEPS)) / (1 - 0.9999f);
    check_results<<<WHOLE_GPU>>>(out, in, (size_t)blocks * items * THREADS, gain);
    CUDA(cudaMemcpy(kept_log, block_log, blocks * sizeof *block_log, cudaMemcpyDeviceToHost));
    record(p, "waves", blocks_for(blocks_on_busiest_sm(kept_log, blocks), blocks_per_sm));
}

static void add(const char *variant, int work_pct, int items)
{
    const int blocks = blocks_of(work_pct, items), waves = blocks_for(blocks, gpu_slots);
    const point *p = bench_add({.variant = variant,
                                .x = work_pct,
                                .kind = items,
                                .data = allocate(blocks, sizeof(block_record)),
                                .cache = WARM_L2,
                                .launch = launch,
                                .verify = verify});
    record(p, "blocks", blocks);
    record(p, "model_waves", waves);
    record(p, "model_busy_pct", 100.0 * blocks / waves / gpu_slots);
}

/* A bar for each block, in the lane of its SM. */
static void add_to_timeline(const point *p, const block_record *log, int blocks)
{
    int64_t first_ns = log[0].start_ns;
    for (int i = 0; i < blocks; i++)
        first_ns = log[i].start_ns < first_ns ? log[i].start_ns : first_ns;
    for (int i = 0; i < blocks; i++)
        trace_add(p, log[i].sm, "block", (log[i].start_ns - first_ns) / 1e3,
                  (log[i].end_ns - first_ns) / 1e3);
}

static void conclude(void)
{
    const point *full = bench_find("long_blocks", 100), *over = bench_find("long_blocks", 101);
    EACH_POINT (p) {
        const int work_pct = p->x, items = p->kind, blocks = blocks_of(work_pct, items);
        const block_record *log = (const block_record *)p->data;
        const double slower_clock = column(full, "sm_mhz") / column(p, "sm_mhz");
        record(p, "relative_time", speedup(full, p));
        record(p, "model_time", column(p, "model_waves") * items / LONG_ITEMS * slower_clock);
        record(p, "busy_pct", 100 * per(p, "active_cycles", "time_us") / column(p, "sm_mhz"));
        if (work_pct == DRAWN_PCT)
            add_to_timeline(p, log, blocks);
    }
    EACH_POINT (p) {
        const int items = p->kind;
        const point *part_wave = bench_find("long_blocks", 50);
        const bool one_wave = column(p, "model_waves") * items == LONG_ITEMS;
        const point *control = one_wave ? over : part_wave;
        claim_within("A grid of equal blocks takes the time of a whole number of waves", BY_TIME, p,
                     "relative_time", column(p, "model_time"), 0.05, control);
        if (items == LONG_ITEMS)
            claim_within("No SM runs more blocks than there are waves", BY_TRACE, p, "waves",
                         column(p, "model_waves"), 0, control);
    }
    claim_within("After a full wave, the SMs without a block stand idle", BY_COUNTER, over,
                 "busy_pct", column(over, "model_busy_pct"), 0.05, full);

    bench_cost("Long blocks that just overflow one wave", over, bench_find("short_blocks", 101));
    const point *drawn_long = bench_find("long_blocks", DRAWN_PCT);
    const point *drawn_short = bench_find("short_blocks", DRAWN_PCT);
    bench_finding("%d%% more work than a wave takes %.1f× as long, but only %.2f× in short blocks",
                  DRAWN_PCT - 100, column(drawn_long, "relative_time"),
                  column(drawn_short, "relative_time"));
}

/* Runs the timed kernel once more, and draws what its blocks noted. */
static void draw_frame(const char *variant, int work_pct)
{
    const point *p = bench_find(variant, work_pct);
    const int items = p->kind, blocks = blocks_of(work_pct, max(items, SHORT_ITEMS));
    const char *length = items == LONG_ITEMS ? "long" : "short";
    if (blocks * VALUES_PER_BLOCK > PICTURE_MAX_VALUES ||
        !picture_frame(p, "%d%% in %s blocks", work_pct, length))
        return;
    launch(p);
    draw_blocks(block_log, blocks, items, LONG_ITEMS);
    picture_caption("%d%% of a wave's work, in %d %s blocks, takes %.2f× the time of one wave",
                    work_pct, blocks, length, column(p, "relative_time"));
}

static void draw_picture(void)
{
    const int loads_pct[] = {50, 100, 101, 200};
    for (const int work_pct : loads_pct)
        draw_frame("long_blocks", work_pct);
    draw_frame("short_blocks", 101);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    allow_shared_bytes((const void *)work, gpu.shared_per_block);
    blocks_per_sm = resident_blocks((const void *)work, THREADS, gpu.shared_per_block);
    gpu_slots = gpu.sm_count * blocks_per_sm;
    const size_t items = blocks_of(fmax(100, sweep_largest("work_pct")), SHORT_ITEMS);
    in = new_buffer(float, items *THREADS, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, items *THREADS, ON_DEVICE, OUTPUT);
    block_log = new_buffer(block_record, items, ON_DEVICE, OUTPUT);

    /* Every time is compared with that of one full wave, so that runs whatever the sweep holds. */
    value_list loads = *sweep_values("work_pct");
    if (loads.count < MAX_SWEEP_VALUES)
        sweep_insert(&loads, 100);
    for (int i = 0; i < loads.count; i++) {
        add("long_blocks", loads.at[i], LONG_ITEMS);
        add("short_blocks", loads.at[i], SHORT_ITEMS);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
