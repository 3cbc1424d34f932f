/* Sustained clocks: what speed a GPU keeps up, and why the data matters
 *
 * Question: Suppose that you time a kernel for a millisecond, on an array of zeros. Will it be as
 * fast on real data, after a second or a minute of steady work?
 *
 * Prediction: We run one kernel again and again, first on zeros and then on random data, and follow
 * the SM clock. Both inputs take the same instructions, so the kernel does the same work in each
 * cycle. Its rate therefore follows the clock: if the clock falls by 10%, so does the rate. The
 * clock falls if the GPU reaches its limit of power or temperature. Random data gets there first.
 *
 * Why: A circuit draws power when its bits change, and with zeros few of them do. The GPU averages
 * its power over some time, and lowers its clock when that average passes the limit. A short burst
 * is over too soon to show this. The GPU also overcorrects, so the clock swings up and down for
 * seconds, and a single reading can mislead. We keep the load on, for up to 12 s, until two whole
 * seconds in a row have the same mean clock. The result is the mean of those two. Heat can lower it
 * further, over minutes. The load is the roofline lesson's kernel, just right of the ridge. There
 * arithmetic sets the pace, and DRAM is busy too.
 *
 * In your code: Time with realistic data, for as long as the real job runs, and note the clock. To
 * compare two kernels, let them take turns, or count their cycles.
 *
 * Exercise: Let the card warm up with --set elapsed_ms=0,1000,10000,30000,60000, which takes 90 s.
 * Then add --set fmas=1024, which has more arithmetic and less DRAM traffic. Does that slow the
 * clock more, or less?
 *
 * Answer: Expect it to slow the clock less. The usual load already keeps the arithmetic units
 * nearly full, so more multiply-adds cannot make them much busier. They only make DRAM idle for
 * most of the time. DRAM and the paths to it draw a good part of the card's power, so the total
 * falls, and more of the limit is left for the SMs. A card that never reaches its limit shows the
 * same clock both times. A slow fall over the whole minute comes from heat.
 *
 * Columns:
 *   elapsed_ms: how long the GPU had been under this load; a row is the mean of the next 125 ms
 *   fmas: multiply-adds for each value read
 *   flops_per_cycle: operations that an SM did in each cycle
 *   model_tflops: the rate of a short burst on zeros, scaled by the clock
 *   load_ms: how long the load went on
 *   settled: 1 if the clock had settled by then
 *   final_mhz: the mean clock in the last two seconds on random data
 *
 * Course: The machine and its ceilings, 4
 * Results:
 *   *: not judged
 *   sustained_clock: card, 8% between runs
 */
#include "intensity/check.cuh"
#include "intensity/iterate.cuh"
#include "intensity/problem.cuh"
#include "sustained_clocks/clock_readings.cuh"
#include "sustained_clocks/settling.h"

static const int KERNELS_PER_LAUNCH = 8;
static const double KERNEL_MS = 1;
enum { MOST_SETTLING_MS = 12000, MOST_ELAPSED_MS = 3600000 };
static const int FMAS_WITHOUT_A_RIDGE = 256; /* where either roof is unknown */
enum { NO_MOMENT = -1 }; /* the elapsed_ms of a point that is not part of the curve */

/* The curve on zeros is half as long as that on random data. */
static double load_seconds(void)
{
    return 1.5e-3 * sweep_largest("elapsed_ms") * max(sweep_values("fmas")->count, 1);
}

static const lesson_plan PLAN = {
    .x = {.name = "elapsed_ms",
          .values = "0,125,250,375,500,625,750,875,1000,1125,1250,1375,1500,1625,1750,1875,2000,"
                    "2125,2250,2375,2500,2625,2750,2875,3000,3125,3250,3375,3500,3625,3750,3875",
          .quick = "0,125,250",
          .min = 0,
          .max = MOST_ELAPSED_MS},
    .y = {.name = "fmas", .min = 1, .max = 16384},
    .counters = "instructions",
    .min_samples = 3,
    .max_samples = 3,
    .revision = 2,
    .calibration = "dram_read_gb_per_s",
    .extra_seconds = load_seconds,
    .one_stream = true,
};

typedef struct {
    const char *curve, *end; /* the variants of the points along the way, and of the last */
    const float *values;
    float offset;
} input;

static uint32_t *out;
static size_t in_bytes;
static clock_reading *readings; /* before and after a launch */

/* One load's means in each interval: the clock, and the time of a launch. */
static double mhz[MOST_ELAPSED_MS / INTERVAL_MS + 1], launch_us[COUNT_OF(mhz)];

static unsigned blocks(const point *p)
{
    return p->bytes / KERNELS_PER_LAUNCH / BLOCK_BYTES;
}

static void launch(const point *p)
{
    const input *in = (const input *)p->data;
    const int fmas = p->y;
    for (int i = 0; i < KERNELS_PER_LAUNCH; i++)
        iterate<<<blocks(p), THREADS>>>(out, (const uint4 *)in->values, fmas, in->offset);
}

static void verify(const point *p)
{
    const input *in = (const input *)p->data;
    const int fmas = p->y;
    check_iterates<<<blocks(p), THREADS>>>(out, in->values, fmas, in->offset);
}

static const point *add_load(const char *variant, const input *in, int fmas, bool counted)
{
    const double intensity = 2.0 * fmas / sizeof(float);
    const double bytes = (double)KERNELS_PER_LAUNCH * BLOCK_BYTES *
                         blocks_within(in_bytes, intensity, gpu.nominal_fp32_tflops, KERNEL_MS);
    return bench_add({.variant = variant,
                      .x = NO_MOMENT,
                      .y = fmas,
                      .data = in,
                      .bytes = bytes,
                      .flops = bytes * intensity,
                      .cache = WARM_L2,
                      .timed_only = !counted,
                      .launch = launch,
                      .verify = verify});
}

/* The harness's checks between samples would let the GPU rest, so the lesson times the load itself.
 * This fills in one interval, which ends at the time `until`. */
/* [show] The clock is the SM's cycles over the nanoseconds, both read around the load */
static void run_interval(const point *load, int index, double until)
{
    clock_reading *before = &readings[0], *after = &readings[1];
    double cycles = 0, ns = 0;
    int launches = 0;
    do {
        read_clocks_before<<<1, 1>>>(before);
        launch(load);
        read_clocks_after<<<gpu.sm_count, 1>>>(after, before);
        CUDA(cudaGetLastError());
        CUDA(cudaDeviceSynchronize());
        if (after->ns > before->ns) {
            cycles += after->cycles - before->cycles;
            ns += after->ns - before->ns;
            launches++;
        }
    } while (seconds_now() < until);
    mhz[index] = 1e3 * cycles / ns;
    launch_us[index] = ns / launches / 1e3;
}
/* [end] */

/* Runs for at least `least_ms`, and then until the clock has settled. Returns the intervals. */
static int run_load(const point *load, int64_t least_ms)
{
    const int64_t most_ms = bench_quick() ? 0 : MOST_SETTLING_MS;
    const double began = seconds_now();
    for (int intervals = 1;; intervals++) {
        const int64_t elapsed_ms = (int64_t)intervals * INTERVAL_MS;
        run_interval(load, intervals - 1, began + elapsed_ms / 1e3);
        if (elapsed_ms > least_ms && (has_settled(mhz, intervals) || elapsed_ms >= most_ms))
            return intervals;
    }
}

static void record_means(const point *p, const point *load, int first, int intervals)
{
    const double us = mean_of(launch_us + first, intervals);
    record(p, "time_us", us);
    record(p, "samples", intervals);
    record(p, "sm_mhz", round(mean_of(mhz + first, intervals)));
    record_text(p, "timer", "device");
    record(p, "gb_per_s", load->bytes / us / 1e3);
    record(p, "tflops", load->flops / us / 1e6);
}

/* The curve has the same points in every run, however long the clock then takes to settle. */
static void soak(const input *in, int fmas, int64_t curve_ms, bool timing)
{
    const point *load = add_load(in->end, in, fmas, true);
    const int intervals = timing ? run_load(load, curve_ms) : 0;
    bench_measure(); /* checks the outputs while the GPU is hot, and reads the counter */
    if (!timing)
        return;
    /* The harness has timed one moment. The mean of the last seconds replaces that. */
    const int last = min(intervals, (int)SETTLED_INTERVALS);
    record_means(load, load, intervals - last, last);
    record(load, "spread_pct", 100 * change_in_last_second(launch_us, intervals));
    record(load, "load_ms", intervals * INTERVAL_MS);
    record(load, "settled", has_settled(mhz, intervals));
    EACH_VALUE (ms, "elapsed_ms")
        if (ms <= curve_ms)
            record_means(bench_add({.variant = in->curve, .x = ms, .y = fmas}), load,
                         ms / INTERVAL_MS, 1);
}

/* DRAM has a clock of its own, so a kernel that waits for it does not follow the SMs'. */
static bool arithmetic_sets_pace(const point *burst)
{
    const double dram_pct = 100 * column(burst, "gb_per_s") / gpu_measured("dram_read_gb_per_s");
    return claim_applies(dram_pct < 90,
                         "The load keeps DRAM %.0f%% busy, so its rate need not follow the clock",
                         dram_pct);
}

static void claim_rate_follows_clock(const point *p, const point *burst)
{
    const double model = per(burst, "tflops", "sm_mhz") * column(p, "sm_mhz");
    /* The burst is a control only where the clock has fallen enough to tell. */
    const bool slowed = column(p, "sm_mhz") < 0.9 * column(burst, "sm_mhz");
    record(p, "model_tflops", model);
    claim_within("Under a steady load, the rate rises and falls with the SM clock", BY_TIME, p,
                 "tflops", model, 0.04, slowed ? burst : NULL);
}

static void conclude(void)
{
    const point *zeros = bench_last("zeros_sustained"), *random = bench_last("random_sustained");
    EACH_POINT (p) {
        const int fmas = p->y;
        const point *burst = bench_find("zeros_burst", NO_MOMENT, fmas);
        record(p, "flops_per_cycle", 1e6 * per(p, "tflops", "sm_mhz") / gpu.sm_count);
        record(p, "final_mhz", column(bench_find("random_sustained", NO_MOMENT, fmas), "sm_mhz"));
        record(p, "model_tflops", NAN);
        if (p != burst && arithmetic_sets_pace(burst))
            claim_rate_follows_clock(p, burst);
    }
    claim_within("Random data takes the same instructions as zeros", BY_COUNTER, random,
                 "instructions", column(zeros, "instructions"), 0, NULL);
    claim_at_least("Zeros keep up a clock at least as high as random data does", BY_TIME, zeros,
                   "sm_mhz", 0.99 * column(random, "sm_mhz"), NULL);
    if (!bench_quick()) /* which stops before a power limit can show */
        bench_figure("sustained_clock", column(random, "sm_mhz"), "MHz", HIGHER_IS_BETTER, random);
    bench_cost("Real data, after timing on zeros", random, zeros);
    if (column(zeros, "settled") == 1 && column(random, "settled") == 1)
        bench_finding("Under load the clock settles at %.0f MHz on zeros, %.0f MHz on random data",
                      column(zeros, "sm_mhz"), column(random, "sm_mhz"));
    else
        bench_finding("The clock has not settled: %.0f MHz on zeros, %.0f MHz on random data",
                      column(zeros, "sm_mhz"), column(random, "sm_mhz"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    /* A quarter past the ridge, where waiting for DRAM no longer sways the rate. A Jetson has no
     * pin rate, and nothing is measured under a profiler: fmin() takes whichever is known. */
    const double dram_gb_per_s = fmin(gpu_measured("dram_read_gb_per_s"), gpu.pin_gb_per_s);
    const double ridge_fmas = 1e3 * gpu.nominal_fp32_tflops / dram_gb_per_s * sizeof(float) / 2;
    sweep_offer("fmas", isnan(ridge_fmas) ? FMAS_WITHOUT_A_RIDGE : 8 * ceil(1.25 * ridge_fmas / 8));
    in_bytes = bytes_beyond_l2(16, 3);
    const size_t count = in_bytes / sizeof(float);
    const input zeros = {"zeros", "zeros_sustained", new_buffer(float, count, ON_DEVICE, ZEROS), 0};
    const input random = {"random", "random_sustained",
                          new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS),
                          (float)CHAOTIC_OFFSET};
    out = new_buffer(uint32_t, in_bytes / WARP_BYTES, ON_DEVICE, OUTPUT);
    readings = new_buffer(clock_reading, 2, PINNED, ZEROS);

    EACH_VALUE (fmas, "fmas") {
        const point *burst = add_load("zeros_burst", &zeros, fmas, false);
        record(burst, "load_ms", NAN);
        record(burst, "settled", NAN);
        bench_measure();
        const bool timing = !isnan(column(burst, "time_us")); /* not with --once */
        /* Zeros seldom move the clock, so their curve is half as long. If they do move it, their
         * load goes on until it settles too. */
        soak(&zeros, fmas, sweep_largest("elapsed_ms") / 2, timing);
        soak(&random, fmas, sweep_largest("elapsed_ms"), timing);
    }
    conclude();
    return bench_finish();
}
