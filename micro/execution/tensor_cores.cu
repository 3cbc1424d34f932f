/* Tensor cores: the peak rate of each instruction and number type
 *
 * Question: A tensor core multiplies two small matrices in one instruction. How much arithmetic can
 * an SM's tensor cores do in a clock, and what must a program do to get it? We time loops that hold
 * nothing else, in each number type, with the two instructions mma.sync and wgmma. The rate is
 * counted in FLOP (floating-point operations), two for each multiply-add.
 *
 * Prediction: An instruction covers 32 bytes along k, the dimension that is summed over, whatever
 * the type. So the rate doubles from 32-bit TF32 to the 16-bit types, and again to the 8-bit types.
 * A bare loop reaches the architecture's documented rate. In FP16, that is 1024 FLOP a clock on
 * each SM of a T4, 2048 on an A100 and 4096 on an H100, where the ordinary FP32 lanes do 128 or
 * 256. Some products are sold with a half or a quarter of that rate: a GeForce card has half when
 * it sums in FP32. On Hopper, only a wide wgmma reaches the peak. mma.sync falls short there, and
 * shared memory holds a wgmma that is only 32 columns wide to two thirds of the peak.
 *
 * Why: mma.sync, into which the WMMA functions compile, belongs to one warp. It reads all its
 * operands from registers for every 16 by 8 outputs, so its pipe can be busy all the time and still
 * do less. wgmma belongs to four warps, and streams its operands from shared memory at 128 bytes a
 * clock. At a width of w, it reads 64 + w rows of 32 bytes, which takes (64 + w) / 4 clocks, while
 * its arithmetic takes w / 2. For w = 32 that is 24 clocks against 16. The operands here are small
 * whole numbers, so that every sum is exact. Real data draws more power, and so runs at a lower
 * clock.
 *
 * In your code: Use the narrowest type that your error allows, and wide tiles. Compare kernels in
 * FLOP a clock, as the clock moves with the load. A B200, a B300 and a Thor reach their peak only
 * with the instruction tcgen05, for which this lesson has no loop. Except in FP64, their peak
 * figures come from a large product by the library cuBLASLt, which falls a little short of a bare
 * loop. Without that library they have none.
 *
 * Exercise: Work out the narrowest wgmma that reaches the peak in INT8. On a Hopper GPU, check by
 * changing the width of wgmma_int8 in main().
 *
 * Answer: It is 64 columns, the same as in BF16. An instruction covers 32 bytes of k in any type,
 * so neither of its two times depends on the type. Reading the operands takes (64 + w) / 4 clocks,
 * and the arithmetic takes w / 2. The reading is hidden when (64 + w) / 4 is at most w / 2, which
 * is from w = 64 on. INT8 does twice the operations of BF16 in that time, because 32 bytes hold
 * twice as many numbers.
 *
 * Columns:
 *   width: columns of B in one wgmma
 *   flop_per_clock: FLOP (for INT8, integer operations) a clock on one SM
 *   model_flop_per_clock: the same, from the documented peak and the shared memory's rate; for
 *     mma.sync on a GPU that has a newer instruction, from its own rate in FP16
 *   fp32_flop_per_clock: for scale, the most that the SM's ordinary FP32 lanes can do
 *   flop_per_instruction: FLOP for each warp instruction in the tensor pipe
 *
 * Course: Matrix products, 2
 * Diagnoses: idle_tensor_cores
 * Toolkit: 11.0
 *
 * Results:
 *   cublaslt_*, wmma_fp16: added in revision 2
 *   cublaslt_int8: card, 8% between runs, 10% between cards
 */
#include "tensor_cores/baseline.cuh"
#include "tensor_cores/check.cuh"
#include "tensor_cores/mma_loop.cuh"
#include "tensor_cores/problem.cuh"
#include "tensor_cores/problem_model.cuh"
#include "tensor_cores/wgmma_loop.cuh"
#include "tensor_cores/wmma_loop.cuh"

static const int NARROWEST = 32, WIDEST = 256;
static const int PASSES = 1001; /* odd, and enough to hide the start of the loop */

static lesson_plan plan = {
    .x = {.name = "width",
          .values = "32,64,128,256",
          .quick = "32,256",
          .min = NARROWEST,
          .max = WIDEST,
          .powers_of_two = true},
    .counters = "tensor_instructions tensor_pipe_pct",
    .revision = 2,
    .one_stream = true,
};

typedef void kernel(float *sums, const operand_row *rows, int passes, cycle_count *cycles);

static operand_row *operands;
static float *out;

/* The columns of B that a pass covers. */
static int columns(int width)
{
    static_assert(MMA_WIDTH == WMMA_WIDTH, "the loops without a width do the same work");
    return width ? width : MMA_WIDTH;
}

static int sum_rows(void)
{
    return gpu.sm_count * THREADS / WARP * MMA_ROWS;
}

static bool is_wmma(const point *p)
{
    return p->data == (const void *)repeat_wmma;
}

static void reset(const point *p)
{
    write_operands<<<OPERAND_ROWS, LINE_BYTES>>>(operands, LINE_BYTES, type_of(p), 0, OPERAND_ROWS);
}

static void launch(const point *p)
{
    kernel *const code = (kernel *)p->data;
    code<<<gpu.sm_count, THREADS>>>(out, operands, PASSES, reported_cycles());
}

static void verify(const point *p)
{
    const int depth = LINE_BYTES / number_bytes(type_of(p));
    if (is_wmma(p))
        check_matrix(out, sum_rows(), WMMA_WIDTH, depth, FP16);
    else
        check_fragments<<<gpu.sm_count, THREADS>>>(out, columns(p->x), depth);
}

static void add_loop(const char *variant, number_type type, kernel *code, int width)
{
    const int depth = LINE_BYTES / number_bytes(type);
    bench_add({.variant = variant,
               .x = width,
               .kind = type,
               .data = (const void *)code,
               .flops = 2.0 * sum_rows() * columns(width) * depth * PASSES,
               .steps = PASSES,
               .cache = WARM_L2,
               .reset = reset,
               .launch = launch,
               .verify = verify});
}

/* If the GPU lacks the feature, the variant is noted as skipped. */
static bool runs_here(const char *variant, gpu_feature feature)
{
    if (!gpu_has(feature))
        bench_skip_variant(variant, "needs %s", feature_needs(feature));
    return gpu_has(feature);
}

static gpu_feature mma_feature(number_type type)
{
    return type == FP16 || type == INT8 ? FEATURE_MMA_FP16
           : type == FP8                ? FEATURE_MMA_FP8
                                        : FEATURE_MMA_BF16;
}

template <number_type TYPE> static void add_mma(const char *variant)
{
    if (TYPE == FP8 && mma_is_outdated())
        bench_skip_variant(variant, "this GPU converts to FP16 for mma.sync");
    else if (runs_here(variant, mma_feature(TYPE)))
        add_loop(variant, TYPE, repeat_mma<TYPE>, 0);
}

template <number_type TYPE, int WIDTH> static void add_wgmma(const char *variant)
{
    if (runs_here(variant, FEATURE_WGMMA))
        add_loop(variant, TYPE, repeat_wgmma<TYPE, WIDTH>, WIDTH);
}

/* The library also has FP16 on Volta, and FP8 through the newer instructions. */
static void add_cublaslt(const char *variant, number_type type)
{
    if (type == FP16 || mma_is_outdated() || runs_here(variant, mma_feature(type)))
        add_product(variant, type);
}

enum source { LOOPS = 1, LIBRARY = 2 };

/* The fastest point in the type. If there is none, its columns are NaN. */
static const point *fastest(number_type type, int sources)
{
    const point *best = bench_find("");
    EACH_POINT (p)
        if (type_of(p) == type && (sources & (is_loop(p) ? LOOPS : LIBRARY)) &&
            !(column(best, "tflops") >= column(p, "tflops")))
            best = p;
    return best;
}

/* mma.sync in a type of the same size, and in one of another size. */
static const point *mma_like(const point *p)
{
    const int bytes = number_bytes(type_of(p));
    return bench_find(bytes == 1 ? "mma_int8" : bytes == 2 ? "mma_bf16" : "mma_tf32");
}

static const point *mma_unlike(const point *p)
{
    return bench_find(number_bytes(type_of(p)) == 2 ? "mma_int8" : "mma_fp16");
}

static void claim_instruction_shapes(void)
{
    const point *fp16 = bench_find("mma_fp16"), *int8 = bench_find("mma_int8");
    if (gpu_has(FEATURE_MMA_BF16))
        claim_within("One FP16 mma.sync multiplies a 16 by 16 matrix by a 16 by 8 matrix",
                     BY_COUNTER, fp16, "flop_per_instruction", 2 * MMA_ROWS * MMA_COLS * 16, 0.001,
                     int8);
    else if (gpu_has(FEATURE_MMA_FP16))
        claim_within("On Turing, one FP16 mma.sync multiplies a 16 by 8 matrix by an 8 by 8 matrix",
                     BY_COUNTER, fp16, "flop_per_instruction", 2 * MMA_ROWS * MMA_COLS * 8, 0.001,
                     NULL);
    EACH_POINT (p)
        if (is_wgmma(p))
            claim_within("A warp's share of a wgmma is 16 rows by its width by 32 bytes",
                         BY_COUNTER, p, "flop_per_instruction",
                         2 * MMA_ROWS * p->x * MMA_DEPTH_BYTES / number_bytes(type_of(p)), 0.001,
                         mma_like(p));
}

static void claim_rates(void)
{
    const point *wide = bench_find("wgmma_bf16", WIDEST);
    EACH_POINT (p) {
        const double model = column(p, "model_flop_per_clock");
        if (is_wgmma(p))
            claim_within("wgmma runs at the documented peak, or as fast as shared memory allows",
                         BY_TIME, p, "flop_per_clock", model, 0.03,
                         p->x == NARROWEST ? wide : mma_like(p));
        else if (mma_is_outdated() && is_wmma(p))
            claim_within("The WMMA functions run as fast as mma.sync", BY_TIME, p, "flop_per_clock",
                         model, MODEL_TOLERANCE, mma_unlike(p));
        else if (mma_is_outdated() && !isnan(model))
            claim_within("mma.sync takes the same time in every type, so numbers half as wide go "
                         "twice as fast",
                         BY_TIME, p, "flop_per_clock", model, 0.05, mma_unlike(p));
        else if (!mma_is_outdated() && is_loop(p) && type_of(p) != FP64)
            claim_within("A bare loop runs at the documented peak, or at the half or quarter of it "
                         "that the product is sold with",
                         BY_TIME, p, "flop_per_clock", model, MODEL_TOLERANCE, mma_unlike(p));
    }
    if (gpu_has(FEATURE_WGMMA) &&
        claim_applies(share_sold(BF16) == 1,
                      "wgmma cannot fill the tensor pipe: this product is sold with %.0f%% of its "
                      "designed rate",
                      100 * share_sold(BF16)))
        claim_at_least("A wide wgmma keeps the tensor pipe busy nearly all the time", BY_COUNTER,
                       wide, "tensor_pipe_pct", 95, bench_find("wgmma_bf16", NARROWEST));
}

/* Whether the peak figures come from the right place. */
static void claim_against_library(void)
{
    EACH_OF (library, "cublaslt_fp16") {
        const double by_loop = column(fastest(FP16, LOOPS), "flop_per_clock");
        if (gpu_has(FEATURE_TCGEN05))
            claim_at_least("With tcgen05, a whole FP16 product outruns a bare loop of mma.sync",
                           BY_TIME, library, "flop_per_clock", by_loop, NULL);
        else if (!isnan(
                     gpu_spec(SPEC_TENSOR_FLOP_PER_CLOCK))) /* or it may have newer instructions */
            claim_at_most("The library's FP16 product does not outrun the fastest bare loop",
                          BY_TIME, library, "flop_per_clock", 1.05 * by_loop, NULL);
    }
}

/* A line of the data sheet. tcgen05 has no FP64, so mma.sync is the peak of that everywhere. */
static void declare_peak(const char *figure, number_type type)
{
    const bool beyond_loops = gpu_has(FEATURE_TCGEN05) && type != FP64;
    const point *best = fastest(type, beyond_loops ? LIBRARY : LOOPS | LIBRARY);
    bench_figure(figure, column(best, "tflops"), type == INT8 ? "TOP/s" : "TFLOP/s",
                 HIGHER_IS_BETTER, best);
}

static void state_finding(void)
{
    const double by_mma = column(bench_find("mma_bf16"), "flop_per_clock");
    const double by_library = column(bench_find("cublaslt_bf16"), "flop_per_clock");
    const double fp16 = column(fastest(FP16, LOOPS), "flop_per_clock");
    const double fp32 = column(bench_find("mma_bf16"), "fp32_flop_per_clock");
    if (gpu_has(FEATURE_WGMMA))
        bench_finding(
            "In BF16, tensor cores do %.0f× the work of the FP32 lanes, or %.0f× by mma.sync",
            column(bench_find("wgmma_bf16", WIDEST), "flop_per_clock") / fp32, by_mma / fp32);
    else if (gpu_has(FEATURE_TCGEN05) && !isnan(by_library))
        bench_finding("In BF16, cuBLASLt does %.0f FLOP a clock on each SM, and mma.sync %.0f",
                      by_library, by_mma);
    else if (gpu_has(FEATURE_TCGEN05))
        bench_finding("In BF16, mma.sync does %.0f FLOP a clock on each SM; the peak needs tcgen05",
                      by_mma);
    else if (peak_rate(FP16) < designed_rate(FP16))
        bench_finding("In FP16 with FP32 sums, an SM does %.0f FLOP a clock of a designed %.0f",
                      fp16, designed_rate(FP16));
    else
        bench_finding("In FP16, an SM's tensor cores do %.0f FLOP a clock", fp16);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const double clocks =
            is_loop(p) ? PASSES * column(p, "cycles") : column(p, "time_us") * column(p, "sm_mhz");
        record(p, "flop_per_clock", p->flops / gpu.sm_count / clocks);
    }
    EACH_POINT (p) {
        record(p, "model_flop_per_clock", model_rate(p));
        record(p, "fp32_flop_per_clock", 2 * gpu_spec(SPEC_FP32_LANES));
        record(p, "flop_per_instruction", p->flops / column(p, "tensor_instructions"));
    }
    claim_instruction_shapes();
    claim_rates();
    claim_against_library();
    declare_peak("tensor_fp64_peak", FP64);
    declare_peak("tensor_tf32_peak", TF32);
    declare_peak("tensor_fp16_peak", FP16);
    declare_peak("tensor_bf16_peak", BF16);
    declare_peak("tensor_fp8_peak", FP8);
    declare_peak("tensor_int8_peak", INT8);
    bench_cost("mma.sync where there is wgmma", bench_find("mma_bf16"),
               bench_find("wgmma_bf16", MMA_WIDTH));
    state_finding();
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &plan);
    /* On these GPUs a peak figure can be the library's, which is not to be judged against a loop's. */
    if (gpu_has(FEATURE_TCGEN05) || gpu_has(FEATURE_MMA_FP8))
        plan.revision = 3;
    if (!gpu_has(FEATURE_WMMA_FP16))
        bench_skip("this GPU has no tensor cores");
    operands = new_buffer(operand_row, OPERAND_ROWS, ON_DEVICE, ZEROS);
    out = new_buffer(float, gpu.sm_count * THREADS * WIDEST / 2, ON_DEVICE, OUTPUT);

    add_loop("wmma_fp16", FP16, repeat_wmma, 0);
    add_mma<FP64>("mma_fp64");
    add_mma<TF32>("mma_tf32");
    add_mma<FP16>("mma_fp16");
    add_mma<BF16>("mma_bf16");
#if HAS_FP8_MMA
    add_mma<FP8>("mma_fp8");
#endif
    add_mma<INT8>("mma_int8");
    add_wgmma<TF32, WIDEST>("wgmma_tf32");
    add_wgmma<FP16, WIDEST>("wgmma_fp16");
    if (runs_here("wgmma_bf16", FEATURE_WGMMA))
        EACH_VALUE (width, "width")
            (width == 32    ? add_wgmma<BF16, 32>
             : width == 64  ? add_wgmma<BF16, 64>
             : width == 128 ? add_wgmma<BF16, 128>
                            : add_wgmma<BF16, WIDEST>)("wgmma_bf16");
    add_wgmma<FP8, WIDEST>("wgmma_fp8");
    add_wgmma<INT8, WIDEST>("wgmma_int8");
    bench_measure();

    /* The products come last: they draw so much power that the clock stays low for a while. */
    add_cublaslt("cublaslt_tf32", TF32);
    add_cublaslt("cublaslt_fp16", FP16);
    add_cublaslt("cublaslt_bf16", BF16);
    add_cublaslt("cublaslt_fp8", FP8);
    add_cublaslt("cublaslt_int8", INT8);
    bench_measure();
    conclude();
    return bench_finish();
}
