/* Energy: what a byte and an operation cost in joules
 *
 * Question: A GPU is limited by its power as often as by its speed. How much energy does it take to
 * read a byte from each level of memory, and to do one operation of each type? Can those figures
 * predict the energy of a real kernel?
 *
 * Prediction: We run loads that each do one thing only, and read the card's energy counter. The power
 * above idle, divided by the load's rate, is the energy for each byte or operation. It is a few
 * picojoules (pJ), which are millionths of a microjoule. The further a byte travels, the more it
 * costs. An operation on a tensor core costs less than one in FP32. Zeros cost less than random data.
 * And the costs add up. A job takes its operations times their energy, plus its bytes from each level
 * times theirs. We try that on a load that uses only half of the SMs, and on a matrix product.
 *
 * Why: Energy is spent when a wire changes from 0 to 1, and a longer wire takes more. A register is
 * next to the arithmetic, L2 is across the chip, and DRAM is on another chip. A tensor core fetches an
 * instruction and its operands once for hundreds of operations. With zeros, few wires change at all.
 * The cost also rises with the voltage, which the card lowers along with its clock when it reaches
 * its power limit. So the costs add up only below that limit.
 * The energy counter moves in steps, about ten times a second. Each window starts and ends on a step,
 * as a window that cut one in two would gain or lose a whole step's energy.
 *
 * In your code: Moving data costs more energy than computing with it, so whatever saves traffic saves
 * power too. On a card at its power limit, that makes the rest of the kernel faster.
 *
 * Exercise: A kernel reads each FP32 value from DRAM once, and does n operations on it. From your own
 * table, at which n do the operations take as much energy as the reading?
 *
 * Answer: A value is 4 bytes, so reading it takes 4 times the energy of a byte from DRAM. Divide that
 * by the energy of one FP32 operation. With 100 pJ for a byte and 5 pJ for an operation, n is 80. Most
 * kernels do far fewer, so most of their energy goes on moving data.
 *
 * Columns:
 *   window_ms: for how long the energy was measured
 *   power_w: the card's power, as the median of the counter's steps in that window
 *   above_idle_w: the same, less the power of an idle card
 *   model_w: the power above idle, predicted from the other loads
 *   launches_per_s: how often the load's kernels ran in each second of that window
 *   pj_per_byte: energy above idle for each byte read
 *   pj_per_flop: energy above idle for each operation; a multiply-add is two
 *
 * Course: The machine and its ceilings, 6
 * Toolkit: 11.0
 * Results:
 *   *: not judged
 */
#include "../kernels/gemm/check.cuh"
#include "../kernels/gemm_double_buffer/8_double_buffered.cuh"
#include "energy/problem_loads.cuh"
#include "energy/problem_meter.cuh"

enum { MOST_LOADS = 16 };

static double metered_seconds(void)
{
    return MOST_LOADS * (0.2 + 1e-3 * sweep_largest("window_ms"));
}

static const lesson_plan PLAN = {
    .x = {.name = "window_ms", .values = "300", .quick = "100", .min = 100, .max = 60000},
    .counters = "dram_read_bytes dram_write_bytes l2_read_sectors l2_write_sectors l1_wavefronts",
    .min_samples = 3,
    .max_samples = 3,
    .extra_seconds = metered_seconds,
    .one_stream = true,
};

static const double GEMM_SECONDS = 1e-3;

static gemm product;
static gemm_checker<float> checker;

static void launch_gemm(const point *p)
{
    (void)p;
    CUDA(sgemm_double_buffered(product, NULL));
}

static void verify_gemm(const point *p)
{
    (void)p;
    expect_product(&checker, product, signed_fp32_error_bound(product.k));
}

static void add_gemm(void)
{
    /* fmax() takes the smallest size on a GPU whose peak is not known. */
    const int n =
        256 * fmax(2, round(cbrt(1e12 * gpu.nominal_fp32_tflops * GEMM_SECONDS / 2) / 256));
    const size_t count = (size_t)n * n;
    product = {new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS),
               new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS),
               new_buffer(float, count, ON_DEVICE, OUTPUT),
               n,
               n,
               n};
    checker = new_gemm_checker<float>(count);
    bench_add({.variant = "gemm",
               .flops = gemm_flops(product),
               .cache = WARM_L2,
               .launch = launch_gemm,
               .verify = verify_gemm});
}

static void add_loads(void)
{
    const size_t row_of_all = (size_t)gpu.sm_count * ROW_BYTES;
    const int dram_rows = min(blocks_for(bytes_beyond_l2(8, 3), row_of_all), (unsigned)ROW_READS);
    const size_t words = dram_rows * row_of_all / sizeof(uint4);
    const uint4 *random = new_buffer(uint4, words, ON_DEVICE, RANDOM_BITS);
    const int least_rows = MIN_SLICE_BYTES / ROW_BYTES;
    const float *operands = new_operands(RANDOM_FLOATS);
    add_reads("dram", random, dram_rows, launch_reads<THROUGH_L1>, gpu.sm_count);
    add_reads("l2", random, least_rows, launch_reads<PAST_L1>, gpu.sm_count);
    add_reads("l2_half_the_sms", random, least_rows, launch_reads<PAST_L1>, (gpu.sm_count + 1) / 2);
    add_products<float>("fp32", operands);
    if (bench_quick())
        return;
    add_reads("l1", random, least_rows, launch_reads<THROUGH_L1>, gpu.sm_count);
    add_reads("shared", random, least_rows, launch_reads<PLAIN_LOAD>, gpu.sm_count);
    add_reads("dram_zeros", new_buffer(uint4, words, ON_DEVICE, ZEROS), dram_rows,
              launch_reads<THROUGH_L1>, gpu.sm_count);
    add_products<double>("fp64", operands);
    add_products<float>("fp32_zeros", new_operands(ZEROS));
    if (gpu_has(FEATURE_MMA_BF16)) {
        add_mma<TF32>("tensor_tf32", RANDOM_BITS);
        add_mma<BF16>("tensor_bf16", RANDOM_BITS);
    } else if (gpu_has(FEATURE_MMA_FP16)) {
        add_mma<FP16>("tensor_fp16", RANDOM_BITS);
    }
    if (gpu_has(FEATURE_MMA_FP16))
        add_mma<INT8>("tensor_int8", RANDOM_BITS);
    else
        bench_skip_variant("tensor", "mma.sync needs %s", feature_needs(FEATURE_MMA_FP16));
    add_gemm();
}

static void record_energy(const point *p, metered_load used, double idle_w)
{
    const double above_idle_w = steady_watts(used.window) - idle_w;
    const double picojoules = 1e12 * above_idle_w / used.launches_per_second;
    record(p, "power_w", above_idle_w + idle_w);
    record(p, "above_idle_w", above_idle_w);
    record(p, "launches_per_s", used.launches_per_second);
    if (!p->flops)
        record(p, "pj_per_byte", picojoules / p->bytes);
    if (!p->bytes)
        record(p, "pj_per_flop", picojoules / p->flops);
}

static void measure_energy(const point *idle)
{
    const double seconds = 1e-3 * sweep_largest("window_ms");
    metered_load used[MOST_LOADS];
    int count = 0;
    open_meter();
    const tick_window at_rest = meter(NULL, seconds).window;
    EACH_POINT (p)
        if (!isnan(column(p, "time_us")))
            used[count++] = meter(p, seconds);
    record(idle, "power_w", steady_watts(at_rest));
    count = 0;
    EACH_POINT (p)
        if (!isnan(column(p, "time_us")))
            record_energy(p, used[count++], steady_watts(at_rest));
}

static double pj_per_byte(const char *level)
{
    return column(bench_find(level), "pj_per_byte");
}

static double pj_per_flop(void)
{
    return column(bench_find("fp32"), "pj_per_flop");
}

/* A card that slows a load down has lowered its voltage too. */
static double pace_pct(const point *p)
{
    return 1e-4 * column(p, "launches_per_s") * column(p, "time_us");
}

/* `priced_by` is the load that gives most of the energy. */
static void claim_sum(const char *text, evidence by, const point *p, const point *priced_by,
                      double picojoules)
{
    const double slowest_pct = fmin(pace_pct(p), pace_pct(priced_by));
    const double model_w = 1e-12 * picojoules * column(p, "launches_per_s");
    const double idle_w = column(bench_find("idle"), "power_w");
    if (!claim_applies(
            slowest_pct > 90,
            "The card holds %s or %s to %.0f%% of its speed, so their energies need not agree",
            p->variant, priced_by->variant, slowest_pct) ||
        !claim_applies(model_w > idle_w / 4,
                       "%s should add only %.0f W, too little to tell beside an idle %.0f W",
                       p->variant, model_w, idle_w))
        return;
    record(p, "model_w", model_w);
    claim_within(text, by, p, "above_idle_w", model_w, MODEL_TOLERANCE, NULL);
}

/* A byte from DRAM passes through L2, and one from L2 through L1, and their figures include that. So
 * each level is charged only for the bytes that came from no further. */
static double counted_picojoules(const point *p)
{
    const double dram = column(p, "dram_read_bytes") + column(p, "dram_write_bytes");
    const double l2 = SECTOR_BYTES * (column(p, "l2_read_sectors") + column(p, "l2_write_sectors"));
    const double on_sm = LINE_BYTES * column(p, "l1_wavefronts");
    return p->flops * pj_per_flop() + dram * pj_per_byte("dram") +
           fmax(0, l2 - dram) * pj_per_byte("l2") + fmax(0, on_sm - l2) * pj_per_byte("shared");
}

static void conclude(void)
{
    const point *fp32 = bench_find("fp32"), *dram = bench_find("dram"), *l2 = bench_find("l2");
    const point *fewer_sms = bench_find("l2_half_the_sms");
    claim_sum("A byte takes the same energy when only half of the SMs are reading", BY_TIME,
              fewer_sms, l2, fewer_sms->bytes * pj_per_byte("l2"));
    claim_at_least("A byte from DRAM takes more energy than one from L2", BY_TIME, dram,
                   "pj_per_byte", column(l2, "pj_per_byte"), bench_find("l1"));
    if (!bench_quick()) {
        claim_at_most("Zeros take less energy than random data", BY_TIME, bench_find("fp32_zeros"),
                      "pj_per_flop", column(fp32, "pj_per_flop"), NULL);
        claim_sum("A matrix product takes the energy of its operations and of each level's bytes",
                  BY_COUNTER, bench_find("gemm"), fp32, counted_picojoules(bench_find("gemm")));
    }
    EACH_POINT (p)
        if (p->launch && !strstr(p->variant, "zeros") && !same(p->variant, "gemm") &&
            p != fewer_sms)
            bench_figure(format("%s_energy", p->variant),
                         column(p, p->bytes ? "pj_per_byte" : "pj_per_flop"),
                         p->bytes ? "pJ/byte" : "pJ/FLOP", LOWER_IS_BETTER, NULL);
    bench_figure("idle_power", column(bench_find("idle"), "power_w"), "W", LOWER_IS_BETTER, NULL);
    bench_finding("A byte from DRAM takes %.0f pJ, as much as %.0f operations in FP32",
                  column(dram, "pj_per_byte"),
                  column(dram, "pj_per_byte") / column(fp32, "pj_per_flop"));
}

int main(int argc, char **argv)
{
    static const char *const COLUMNS[] = {"launches_per_s", "power_w",     "above_idle_w",
                                          "model_w",        "pj_per_byte", "pj_per_flop"};
    bench_start(argc, argv, &PLAN);
    if (gpu.mig_instance)
        bench_skip("a MIG instance shares its card's energy counter with the others");
    if (isnan(read_card_joules(gpu.uuid)))
        bench_skip("the driver gives no energy counter for this GPU");
    new_results();
    add_loads();
    const point *idle = bench_add({.variant = "idle"});
    for (int i = 0; i < COUNT_OF(COLUMNS); i++)
        record(idle, COLUMNS[i], NAN);
    bench_measure();
    if (!isnan(column(bench_find("fp32"), "time_us"))) /* nothing is timed under a profiler */
        measure_energy(idle);
    conclude();
    return bench_finish();
}
