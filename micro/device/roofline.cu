/* Roofline: whether memory or arithmetic sets the limit
 *
 * Question: A kernel must both move bytes and do arithmetic. Its intensity is the number of
 * operations that it does for each byte that DRAM moves. If we know only that number, how fast can
 * the kernel be?
 *
 * Prediction: We read a large array, and put each value through more and more multiply-adds. The
 * rate has two limits, called roofs. DRAM allows the intensity times its bandwidth: at 1000 GB/s, 2
 * operations a byte allow 2 TFLOP/s. The arithmetic units allow their peak, whatever the intensity.
 * The kernel runs at the lower of the two, and they meet at the ridge point. Left of the ridge,
 * more arithmetic takes no more time, and FP64 is as fast as FP32 at the same intensity. Right of
 * it, more bytes take no more time. We also place five kernels from later lessons on the chart: a
 * sum, two filters and two matrix products. For each, we count every array's bytes once. The roof
 * says how fast they could be, not how fast they are.
 *
 * Why: Loads and arithmetic use different hardware, and some warps compute while others wait for
 * their loads. So a kernel takes the longer of the two times, not their sum. Near the ridge, both
 * must be busy all the time and every other instruction gets in the way, so the corner is rounded.
 * The flat roof is SMs x lanes x 2 operations x the clock. FP64 has from a half to a sixty-fourth
 * as many lanes as FP32. A kernel far below its roof has some other limit. The two matrix products
 * do the same job, but the naive one loads every number again each time that it is used, and waits
 * for the caches.
 *
 * In your code: Divide your kernel's operations by the bytes that must come from DRAM. Left of the
 * ridge, move fewer bytes: fuse kernels and reuse data. Only right of it is it worth saving
 * arithmetic.
 *
 * Exercise: Work out from the ridge point how many multiply-adds each float can have before the
 * kernel takes longer. Check with --set fmas=1,10,20,30,40,60,80,1024.
 *
 * Answer: A float is 4 bytes and a multiply-add is 2 operations, so f multiply-adds give an
 * intensity of f / 2. They are free up to the ridge, where f is twice the ridge point. With a ridge
 * of 20 operations a byte, that is 40 multiply-adds for each float. In the table, gb_per_s stays
 * level up to about that number and then falls. It starts to fall a little early, because the
 * corner is rounded. If the ridge is beyond 40, add larger values to the list to see the fall
 * begin.
 *
 * Columns:
 *   fmas: multiply-adds for each value read
 *   intensity: operations for each byte that DRAM must move; a multiply-add is two
 *   counted_intensity: the same, from the counts of multiply-adds and of DRAM's bytes
 *   roof_tflops: the lower roof, at the bandwidth of 1 multiply-add, where it is a prediction
 *   pct_of_roof: the measured rate as a share of the lower roof, at the corner too
 *   ridge_intensity: the intensity at which the measured bandwidth and peak meet
 *
 * Course: The machine and its ceilings, 3
 * Featured: beside the data sheet
 * Results:
 *   fp32_peak: nominally device_query's nominal_fp32
 *   fp64_peak: nominally device_query's nominal_fp64
 *   *_peak: card, 30% to 300% of that
 *   ridge_point: not judged
 *   sum, filter_*, *_product: added in revision 2
 */
#include "dram_limits.cuh"
#include "intensity/check.cuh"
#include "intensity/iterate.cuh"
#include "intensity/problem.cuh"
#include "roofline/problem_real_kernels.cuh"

static const int PEAK_FMAS = 1024; /* far enough right to be on the flat roof of any GPU */
static const double LAUNCH_MS = 8; /* the last blocks leave SMs idle, which must not show */

static const lesson_plan PLAN = {
    .x = {.name = "fmas",
          .values = "1,2,4,8,16,32,48,64,128,256,1024",
          .quick = "1,8,48,256,1024",
          .min = 1,
          .max = 16384},
    .counters = "fp32_thread_fmas fp64_thread_fmas dram_read_bytes",
    .max_samples = 7,
    .revision = 2,
    .one_stream = true,
};

static uint32_t *out;
static size_t in_bytes;

__global__ void fill_doubles(double *values, size_t count)
{
    EACH_INDEX (i, count)
        values[i] = random_float(0, i);
}

template <typename REAL> static void launch(const point *p)
{
    const int fmas = p->x, blocks = p->bytes / BLOCK_BYTES;
    iterate<REAL><<<blocks, THREADS>>>(out, (const uint4 *)p->data, fmas, CHAOTIC_OFFSET);
}

template <typename REAL> static void verify(const point *p)
{
    const int fmas = p->x, blocks = p->bytes / BLOCK_BYTES;
    check_iterates<REAL><<<blocks, THREADS>>>(out, (const REAL *)p->data, fmas, CHAOTIC_OFFSET);
}

/* `slower` is the FP32 rate over this type's, by the GPU's own account. */
template <typename REAL> static void add_curve(const char *variant, const REAL *values, int slower)
{
    EACH_VALUE (fmas, "fmas") {
        const double intensity = 2.0 * fmas / sizeof(REAL),
                     tflops = gpu.nominal_fp32_tflops / slower;
        const double bytes =
            (double)BLOCK_BYTES * blocks_within(in_bytes, intensity, tflops, LAUNCH_MS);
        const point *p = bench_add({.variant = variant,
                                    .x = fmas,
                                    .kind = slower,
                                    .data = values,
                                    .bytes = bytes,
                                    .flops = bytes * intensity,
                                    .launch = launch<REAL>,
                                    .verify = verify<REAL>});
        record(p, "intensity", intensity);
    }
}

/* The points of the sweep have a number of multiply-adds. The real kernels have none. */
static bool is_real_kernel(const point *p)
{
    return p->x == 0;
}

/* Every lane doing a multiply-add in every cycle, at the clock that the point ran at. */
static double flat_roof_tflops(const point *p)
{
    const int slower = is_real_kernel(p) ? 1 : p->kind;
    return 2e-6 * gpu.sm_count * gpu_spec(SPEC_FP32_LANES) * column(p, "sm_mhz") / slower;
}

static void conclude(void)
{
    const point *streaming = bench_find("fp32", 1);
    const double tb_per_s = column(streaming, "gb_per_s") / 1e3;
    const bool dram_is_a_roof = sms_outrun_dram(streaming, 1e3 * tb_per_s);
    EACH_POINT (p) {
        const int fmas = p->x;
        const point *peak = bench_find(is_real_kernel(p) ? "fp32" : p->variant, PEAK_FMAS);
        const double intensity = column(p, "intensity"), ridge = column(peak, "tflops") / tb_per_s;
        const double sloped = intensity * tb_per_s, flat = flat_roof_tflops(p);
        const double roof = isnan(sloped + flat) ? NAN : fmin(sloped, flat);
        /* The streaming point sets the sloped roof, so it cannot test it. The flat roof needs enough
         * arithmetic to dwarf the other instructions, and the launch's first and last blocks. */
        const bool well_left =
            dram_is_a_roof && intensity < ridge / CLEAR_OF_CORNER && p != streaming;
        const bool well_right = intensity > 4 * ridge && fmas >= 256 && column(p, "time_us") > 1000;
        const double counted_fmas = column(p, "fp32_thread_fmas") + column(p, "fp64_thread_fmas");
        record(p, "counted_intensity", 2 * counted_fmas / column(p, "dram_read_bytes"));
        record(p, "roof_tflops", !is_real_kernel(p) && (well_left || well_right) ? roof : NAN);
        record(p, "pct_of_roof", 100 * column(p, "tflops") / roof);
        record(p, "ridge_intensity", ridge);
    }
    EACH_POINT (p) {
        if (is_real_kernel(p))
            continue;
        const double intensity = column(p, "intensity"), roof = column(p, "roof_tflops");
        const bool left = intensity < column(p, "ridge_intensity");
        const point *other_side = left ? bench_find(p->variant, PEAK_FMAS) : streaming;
        if (dram_moves_only_data())
            claim_within(
                "The counted operations for each DRAM byte are the intensity that was intended",
                BY_COUNTER, p, "counted_intensity", intensity, 0.02, other_side);
        if (isnan(roof))
            continue;
        if (left)
            claim_within("Well left of the ridge, more arithmetic takes no more time", BY_TIME, p,
                         "tflops", roof, 0.05, other_side);
        else
            claim_within("Well right of the ridge, every lane does a multiply-add in every cycle",
                         BY_TIME, p, "tflops", roof, 0.06, other_side);
    }
    const point *fp32 = bench_find("fp32", PEAK_FMAS), *fp64 = bench_find("fp64", PEAK_FMAS);
    const double ridge = column(fp32, "tflops") / tb_per_s;
    bench_figure("fp32_peak", column(fp32, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, fp32);
    bench_figure("fp64_peak", column(fp64, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, fp64);
    bench_figure("ridge_point", ridge, "FLOP/byte", LOWER_IS_BETTER, fp32);
    bench_finding("A kernel needs over %.0f operations a byte to reach the FP32 peak, %.3g TFLOP/s",
                  ridge, column(fp32, "tflops"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    in_bytes = bytes_beyond_l2(16, 3);
    const float *floats = new_buffer(float, in_bytes / sizeof(float), ON_DEVICE, RANDOM_FLOATS);
    double *doubles = new_buffer(double, in_bytes / sizeof(double), ON_DEVICE, ZEROS);
    fill_doubles<<<WHOLE_GPU>>>(doubles, in_bytes / sizeof(double));
    out = new_buffer(uint32_t, in_bytes / WARP_BYTES, ON_DEVICE, OUTPUT);

    add_curve("fp32", floats, 1);
    add_curve("fp64", doubles, gpu_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio));
    add_real_kernels();
    bench_measure();
    conclude();
    return bench_finish();
}
