/* Precision: what each floating-point type costs, and what it keeps
 *
 * Question: A GPU has floating-point types of 16 bits (FP16 and BF16), 32 bits (FP32, or float) and
 * 64 bits (FP64, or double). We run the same sum in each, with more and more steps of arithmetic on
 * every value. How do the time and the error change? And what if FP32 code says 0.3 where it meant
 * 0.3f?
 *
 * Prediction: A value must be moved and it must be worked on, and it takes the longer of those two
 * times. With little arithmetic, the time follows the value's size: 2, 4 or 8 bytes. With much
 * arithmetic, it follows the width of the type's pipe. The 16-bit types do two values in one
 * instruction, and FP64 is 2 to 64 times as slow as FP32, depending on the GPU. The sum loses at
 * most one bit of its type's precision. The stray 0.3 turns each fast instruction into three slow
 * ones.
 *
 * Why: FP16 has 11 bits of precision, BF16 has 8, FP32 has 24 and FP64 has 53. BF16 spends its
 * other bits on having the same range as FP32. In C, 0.3 is a double. So the float beside it is
 * converted to FP64, the arithmetic is done in FP64, and the result is converted back. Neither
 * conversion is faster than the FP64 multiply-add. Some Blackwell GPUs also pad each of the three
 * with four instructions that do nothing (NOP).
 *
 * In your code: Store data in the narrowest type that holds it, and use the 16-bit types in pairs.
 * End every float literal in f; `nvcc -Xptxas --warn-on-double-precision-use` finds those that you
 * miss.
 *
 * Exercise: From your GPU's FP32 rate and its DRAM bandwidth, work out how many steps FP32 can take
 * on each value before the kernel slows down. Check with --set steps=16,32,64,128,256.
 *
 * Answer: A float is read and written, which is 8 bytes, and a step is 2 FLOP. The two times are
 * equal when 2 x steps / (FLOP a second) = 8 / (bytes a second). So the steps are 4 times the GPU's
 * FLOP for each byte. A GPU with 10 TFLOP/s and 500 GB/s has 20 FLOP for each byte, and gets about
 * 80 steps for nothing. Well below that the time is flat, and well above it the time doubles with
 * the steps. The corner between the two is rounded, so the time starts to rise a little early.
 *
 * Columns:
 *   steps: multiply-adds on each value, as sum = 0.3 sum + value
 *   ps_per_value: picoseconds for each value
 *   model_ps: the same, predicted where one of the two times is at least four times the other
 *   slowdown: the time for each value, over that of FP32
 *   model_lanes: steps that an SM can finish in a clock
 *   instructions_per_step: a thread's instructions for each step on each value
 *   fp64_per_step: those of them that ran in the FP64 pipe
 *   error: the largest difference from the exact sum, for values between -1 and 1
 *   correct_bits: the binary places that this error leaves right
 *   model_bits: the least predicted: one less than the type's precision
 *
 * Course: Arithmetic, 2
 * Diagnoses: stray_fp64 double_data
 */
#include "lesson.cuh"
#include "precision/problem_model.cuh"
#include "precision/steps.cuh"
#include "worst_error.cuh"

static const int THREADS = 256;

static const lesson_plan PLAN = {
    .x = {.name = "steps",
          .values = "1,16,64,256,1024",
          .quick = "1,1024",
          .min = 1,
          .max = MOST_STEPS},
    .counters = "instructions fp64_instructions",
    .calibration = "dram_copy_gb_per_s",
    .one_stream = true,
};

static uint4 *out;
static size_t buffer_bytes;

/* A leaky sum keeps only 0.3 of itself at each step, so it never overflows. Each thread takes 16
 * bytes of values, whatever the type. */
template <typename WORD, WORD STEP(WORD, WORD)>
__global__ void leaky_sums(uint4 *results, const uint4 *values, int steps)
{
    uint4 packed = values[thread_index()];
    WORD value[sizeof packed / sizeof(WORD)], sum[COUNT_OF(value)];
    memcpy(value, &packed, sizeof packed);
    memcpy(sum, &packed, sizeof packed);
#pragma unroll 64
    for (int step = 0; step < steps; step++)
#pragma unroll
        for (int i = 0; i < COUNT_OF(sum); i++)
            sum[i] = STEP(sum[i], value[i]);
    memcpy(&packed, sum, sizeof packed);
    results[thread_index()] = packed;
}

template <typename T> __global__ void fill(T *values, size_t count)
{
    EACH_INDEX (i, count)
        values[i] = (T)random_float(1, i);
}

/* The 16-bit types become doubles only by way of float. */
template <typename T> static inline __device__ double widened(T value)
{
    return (float)value;
}

template <> inline __device__ double widened(double value)
{
    return value;
}

/* The exact sum is the value times a constant. The constant comes as two doubles, high + low, as
 * one would be no more accurate than the FP64 kernel that is being checked. */
template <typename T>
__global__ void check_sums(const T *results, const T *values, size_t count, double high, double low,
                           double limit)
{
    double worst = 0;
    EACH_INDEX (i, count) {
        const double value = widened(values[i]);
        const double error = fma(value, high, -widened(results[i])) + value * low;
        expect_near(i, error, 0, limit);
        worst = fmax(worst, fabs(error));
    }
    report_error(worst);
}

/* Half of a point's bytes are read, and half are written. */
static size_t value_count(const point *p)
{
    const int value_bytes = p->kind;
    return p->bytes / 2 / value_bytes;
}

template <typename WORD, WORD STEP(WORD, WORD)> static void launch(const point *p)
{
    const int steps = p->x;
    const uint4 *values = (const uint4 *)p->data;
    const unsigned blocks = p->bytes / 2 / sizeof *out / THREADS;
    leaky_sums<WORD, STEP><<<blocks, THREADS>>>(out, values, steps);
}

template <typename T> static void verify(const point *p)
{
    const int steps = p->x;
    const T *values = (const T *)p->data;
    const long double series = (1 - powl(0.3L, steps + 1)) / (1 - 0.3L);
    const double high = series, low = series - high;
    check_sums<<<WHOLE_GPU>>>((const T *)out, values, value_count(p), high, low,
                              2 * exp2(-column(p, "model_bits")));
    record(p, "error", take_worst_error());
}

/* `lanes` is the steps that an SM can finish in a clock. */
template <typename T, typename WORD, WORD STEP(WORD, WORD)>
static void add(const char *variant, int precision_bits, double lanes)
{
    T *values = new_buffer(T, buffer_bytes / sizeof(T), ON_DEVICE, ZEROS);
    fill<<<WHOLE_GPU>>>(values, buffer_bytes / sizeof(T));
    CUDA(cudaGetLastError());
    EACH_VALUE (steps, "steps") {
        /* Long sums take fewer values, to keep the launch short. */
        const size_t bytes = buffer_bytes >> (int)fmax(0, log2(steps / 128.0));
        const point *p = bench_add({.variant = variant,
                                    .x = steps,
                                    .kind = sizeof(T),
                                    .data = values,
                                    .bytes = 2.0 * bytes,
                                    .flops = 2.0 * steps * (bytes / sizeof(T)),
                                    .timed_only = steps < sweep_largest("steps"),
                                    .launch = launch<WORD, STEP>,
                                    .verify = verify<T>});
        record(p, "model_bits", precision_bits - 1);
        record(p, "model_lanes", lanes);
    }
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int steps = p->x;
        const double warp_steps = p->flops / 2 / WARP;
        record(p, "ps_per_value", 1e6 * column(p, "time_us") / value_count(p));
        record(p, "slowdown", column(bench_find("fp32", steps), "tflops") / column(p, "tflops"));
        record(p, "instructions_per_step", column(p, "instructions") / warp_steps);
        record(p, "correct_bits", -log2(column(p, "error")));
        record(p, "fp64_per_step", column(p, "fp64_instructions") / warp_steps);
    }
    const point *fp16 = bench_find("fp16", MOST_STEPS), *fp32 = bench_find("fp32", MOST_STEPS);
    const point *fp64 = bench_find("fp64", MOST_STEPS);
    const point *stray = bench_find("stray_double", MOST_STEPS);
    EACH_POINT (p)
        claim_time(p);
    claim_within("FP16 does two values in an instruction", BY_COUNTER, fp16,
                 "instructions_per_step", 0.5, 0.05, fp32);
    claim_within("FP64 is slower than FP32 by the ratio that the GPU states", BY_TIME, fp64,
                 "slowdown", gpu_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio), 0.1,
                 stray);
    claim_within("A stray double literal makes three instructions of one, besides any padding",
                 BY_COUNTER, stray, "instructions_per_step", 3 * (1 + gpu_spec(SPEC_NOPS_PER_FP64)),
                 0.05, fp32);
    claim_at_least("A stray double literal moves the multiply-add to the FP64 pipe", BY_COUNTER,
                   stray, "fp64_per_step", 1, fp32);
    EACH_POINT (p) {
        const int steps = p->x, value_bytes = p->kind;
        claim_at_least("The sum loses at most one bit of the type's precision", BY_VALUE, p,
                       "correct_bits", column(p, "model_bits"),
                       bench_find(value_bytes > 2 ? "fp16" : "bf16", steps));
    }
    bench_figure("fp16_fma_peak", column(fp16, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, fp16);
    bench_cost("A double literal in float arithmetic", stray, fp32);
    bench_finding(
        "FP16 takes %.1f× the time of FP32, FP64 takes %.1f×, and 0.3 for 0.3f takes %.0f×",
        column(fp16, "slowdown"), column(fp64, "slowdown"), column(stray, "slowdown"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    buffer_bytes = bytes_beyond_l2(4, 6);
    out = new_buffer(uint4, buffer_bytes / sizeof *out, ON_DEVICE, OUTPUT);
    const double fp32_lanes = gpu_spec(SPEC_FP32_LANES);
    const double fp64_lanes =
        fp32_lanes / gpu_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);

    add<__half, __half2, fp16_step>("fp16", 11, gpu_spec(SPEC_FP16_LANES));
#if HAS_BF16
    if (gpu_has(FEATURE_BF16_ARITHMETIC))
        add<__nv_bfloat16, __nv_bfloat162, bf16_step>("bf16", 8, gpu_spec(SPEC_BF16_LANES));
    else
#endif
        bench_skip_variant("bf16", "BF16 arithmetic needs %s",
                           feature_needs(FEATURE_BF16_ARITHMETIC));
    add<float, float, fp32_step>("fp32", 24, fp32_lanes);
    add<double, double, fp64_step>("fp64", 53, fp64_lanes);
    add<float, float, stray_double_step>("stray_double", 24, stray_lanes(fp64_lanes));
    bench_measure();
    conclude();
    return bench_finish();
}
