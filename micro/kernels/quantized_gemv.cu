/* Quantized weights: why making a token is limited by memory
 *
 * Question: A language model makes one token at a time. For each, it multiplies every matrix of
 * weights by one vector, a product that is called a GEMV. Each weight is read from DRAM, used in
 * one multiply-add, and not needed again until the next token. What do we gain by storing the
 * weights in fewer bits, and what do we lose?
 *
 * Prediction: The time is the weights' bytes over DRAM's rate. A BF16 weight takes 16 bits. A
 * quantized weight is a small whole number, times a scale that a group of 128 weights share. With
 * the scale it takes 8.125 or 4.125 bits, so the product should be 1.97 or 3.88 times as fast. That
 * holds only while the SMs unpack weights faster than DRAM delivers them. Our first kernel takes
 * over three instructions for each narrow weight. The last unpacks two at a time for a tensor core,
 * and takes about two. Rounding a weight to a step of s adds an error of s over the root of 12. The
 * largest weight of a group is 127 steps with 8 bits and 7 with 4, so 4 bits err 18 times as much.
 * Several tokens, called a batch, can share one reading of the weights. The time then stays level
 * until their arithmetic takes as long as that reading. After that it grows with the batch.
 *
 * Why: A GPU can do hundreds of operations on its tensor cores in the time that DRAM takes to
 * deliver a byte. One token asks for only one operation for each byte of BF16 weights. So nearly
 * all of the arithmetic is idle, and can be spent on unpacking or on more tokens. Narrow weights
 * save no arithmetic, so their level stretch is lower, but it ends sooner. At a large batch cuBLAS
 * wins, with weights that need no unpacking and tiles that are made for that job.
 *
 * In your code: Divide DRAM's rate by your model's bytes: that is the most tokens a second that one
 * user can get. Quantize to make one user's answer faster, and batch to serve more users. Measure
 * what the error does to your model's answers. Real quantizers choose their roundings with more
 * care than this one.
 *
 * Exercise: From this GPU's DRAM rate and its tensor cores' rate, work out the batch at which the
 * time of a BF16 product starts to grow. Then run --set batch=1,64,128,192,256,384,512,1K.
 *
 * Answer: A weight takes 2 bytes, and 2 operations for each of b tokens. With B bytes and P
 * operations a second, the two times are equal when 2 / B = 2 b / P, so b = P / B. For 150 TFLOP/s
 * and 1000 GB/s, that is 150 tokens. The corner is rounded, because near it each stage sometimes
 * waits for the other. With 4-bit weights the same arithmetic would catch up at a quarter of that
 * batch, and our simple kernel's does so sooner still.
 *
 * Columns:
 *   batch: tokens that are multiplied by the same weights
 *   rows: outputs for each token
 *   columns: inputs for each token
 *   model_us: the time, predicted where memory or arithmetic takes much longer than the other
 *   times_cublas: how many times as fast as cuBLAS with BF16 weights, at the same batch
 *   bits_read: bits read from DRAM for each weight
 *   model_bits: the same, predicted, with the scales and the inputs
 *   error_pct: the root mean square error, against FP64 with the original weights
 *   step_pct: the error that there would be if each weight were out by a whole step
 *   model_error_pct: the error, predicted from that
 *
 * Course: Kernels of language models, 3
 * Toolkit: 11.0
 * Results:
 *   cublas_bf16, int4_tensor, gemv_4_bit: card, 4% between runs
 */
#include "dram_limits.cuh"
#include "quantized_gemv/baseline.cuh"
#include "quantized_gemv/problem.cuh"
#include "quantized_gemv/problem_picture.cuh"
#include "stages.h"

enum { USUAL_ROWS = 28672 /* a layer of a model with 70 billion weights */, DISTINCT_TOKENS = 3 };

static const lesson_plan PLAN = {
    .x = {.name = "batch",
          .values = "1,2,4,8,16,32,64,128,256,512,1K,2K",
          .quick = "1,8,64,1K",
          .min = 1,
          .max = 4096},
    .y = {.name = "rows", .min = 1, .max = 262144},
    .z = {.name = "columns", .values = "8K", .min = GROUP, .max = 65536, .multiple_of = GROUP},
    .counters = "dram_read_bytes",
    .max_samples = 15,
    .calibration = "dram_read_gb_per_s dram_latency_ns",
    .one_stream = true,
};

static const method CUBLAS_BF16 = {"cublas_bf16", 16, gemv_cublas};

/* Of the first token's outputs. */
static void record_error(const point *p)
{
    const layer l = layer_of(p);
    float *got = copy_to_host(float, l.y, l.rows);
    exact_output *original = copy_to_host(exact_output, job_of(p)->all->of_16.exact, l.rows);
    exact_output *rounded = copy_to_host(exact_output, stored_for(p)->exact, l.rows);
    double signal = 0, error = 0, steps = 0;
    for (int row = 0; row < l.rows; row++) {
        signal += pow(original[row].sum, 2);
        error += pow(got[row] - original[row].sum, 2);
        steps += rounded[row].squared_steps;
    }
    record(p, "error_pct", 100 * sqrt(error / signal));
    record(p, "step_pct", 100 * sqrt(steps / signal));
    free(got);
    free(original);
    free(rounded);
}

static void verify(const point *p)
{
    verify_product(p);
    if (!p->timed_only)
        record_error(p);
}

static double weights_of(const point *p)
{
    const int64_t rows = p->y, columns = p->z;
    return (double)rows * columns;
}

/* A small matrix is over before DRAM has reached its rate. */
static bool is_large(const point *p)
{
    return outlasts(bytes_us(p->bytes, "dram_read_gb_per_s"), gpu_measured("dram_latency_ns") / 1e3,
                    20);
}

static const point *at_batch(const char *variant, int64_t batch, const point *like)
{
    return bench_find(variant, batch, like->y, like->z);
}

/* A control: the same batch, with weights of another width. */
static const point *other_width(const point *p)
{
    return at_batch(job_of(p)->how->bits == 16 ? "int8" : "bf16", p->x, p);
}

/* For each weight, the dot products widen it or unpack it, multiply, and widen a quarter of an
 * input. For 8 weights, the tensor rung has 11 instructions to unpack, and about 5 others. */
static double instructions_us(const point *p)
{
    const method *how = job_of(p)->how;
    const double each = how == &LADDER[TENSOR_4] ? 2 : how->bits == 16 ? 2.25 : 3.5;
    return sm_cycles_us(p, each * weights_of(p) / gpu_spec(SPEC_FP32_LANES));
}

/* The SMs must also take the bytes in. */
static double sms_us(const point *p)
{
    return longer_stage(instructions_us(p), p->bytes / sm_ports_gb_per_s(p) / 1e3);
}

static void predict_time(const char *text, const point *p, double time_us, const point *control)
{
    record(p, "model_us", time_us);
    claim_within(text, BY_TIME, p, "time_us", time_us, MODEL_TOLERANCE, control);
}

static bool dram_sets_pace(const point *p)
{
    const double dram_us = bytes_us(p->bytes, "dram_read_gb_per_s");
    return claim_applies(
        outlasts(dram_us, sms_us(p), CLEAR_OF_CORNER),
        "DRAM alone does not set the pace of %s here: the SMs need %.0f%% of its time", p->variant,
        100 * sms_us(p) / dram_us);
}

/* DRAM is idle while the first loads are on their way, and again after the last. */
static double ends_us(void)
{
    return 2 * gpu_measured("dram_latency_ns") / 1e3;
}

static void claim_time_of_bytes(const char *text, const point *p, double streaming_us)
{
    predict_time(text, p, longer_stage(streaming_us, sms_us(p)) + ends_us(), other_width(p));
}

/* The tensor rung has few blocks, and each lasts long, so one more on some SMs can matter. */
static bool blocks_spread_evenly(const point *p)
{
    const int rows = p->y;
    const double mean = (double)blocks_for(rows, SMALL_ROW_TILES * MMA_ROWS) / gpu.sm_count;
    return claim_applies(
        ceil(mean) <= 1.05 * mean,
        "%d rows give an SM %.1f blocks of %s, so some SMs finish well before others", rows, mean,
        p->variant);
}

static void claim_tensor_times(const point *one)
{
    if (!blocks_spread_evenly(one) || !dram_sets_pace(one))
        return;
    const point *wide = other_width(one);
    claim_time_of_bytes("A quarter of the bytes take a quarter of the time", one,
                        (column(wide, "time_us") - ends_us()) * one->bytes / wide->bytes);
    EACH_VALUE (batch, "batch")
        if (batch > 1 && batch <= MMA_COLS)
            predict_time("On tensor cores, up to 8 tokens take no longer than one",
                         at_batch(one->variant, batch, one),
                         longer_stage(column(one, "time_us"), sms_us(one)),
                         at_batch("int4", batch, one));
}

/* The smallest batch shows what the weights cost, and the largest what a token's arithmetic does. */
static void claim_corner(void)
{
    const char *variant = CUBLAS_BF16.variant;
    const int64_t least = sweep_values("batch")->at[0], most = sweep_largest("batch");
    EACH_OF (p, variant) {
        const int64_t batch = p->x;
        const point *first = at_batch(variant, least, p), *last = at_batch(variant, most, p);
        const double level_us = column(first, "time_us"), last_us = column(last, "time_us");
        const double arithmetic_us = last_us * batch / most;
        if (batch == least || batch == most || !is_large(first) ||
            !outlasts(last_us, level_us, CLEAR_OF_CORNER))
            continue;
        if (outlasts(level_us, arithmetic_us, CLEAR_OF_CORNER))
            predict_time("A small batch takes no longer than reading the weights", p, level_us,
                         last);
        else if (outlasts(arithmetic_us, level_us, CLEAR_OF_CORNER))
            predict_time("A large batch takes time in proportion to its tokens", p, arithmetic_us,
                         first);
    }
}

static void claim_one_token(const point *p, bool bytes_are_data)
{
    /* Over few rows, the mean square is largely chance. */
    const bool predictable = !p->timed_only && job_of(p)->how->bits < 16 && p->y >= 4096;
    record(p, "model_error_pct", predictable ? column(p, "step_pct") / sqrt(12.0) : NAN);
    if (predictable)
        claim_within("Rounding to steps of s adds an error of s over the root of 12", BY_VALUE, p,
                     "error_pct", column(p, "model_error_pct"), 0.05, other_width(p));
    if (p->x > 1 || !is_large(p))
        return;
    if (bytes_are_data) {
        record(p, "model_bits", 8 * (p->bytes - p->y * sizeof(float)) / weights_of(p));
        claim_within("Each weight and each scale is read from DRAM once", BY_COUNTER, p,
                     "bits_read", column(p, "model_bits"), 0.03, other_width(p));
    }
    if (job_of(p)->how == &LADDER[TENSOR_4])
        claim_tensor_times(p);
    else if (job_of(p)->how != &CUBLAS_BF16 && dram_sets_pace(p))
        claim_time_of_bytes("For one token, the time is the weights' bytes over DRAM's rate", p,
                            bytes_us(p->bytes, "dram_read_gb_per_s"));
}

static void conclude(const char *best)
{
    EACH_POINT (p) {
        record(p, "times_cublas", speedup(p, at_batch(CUBLAS_BF16.variant, p->x, p)));
        record(p, "bits_read", 8 * column(p, "dram_read_bytes") / weights_of(p));
        record(p, "model_us", NAN); /* unless a claim has one */
        record(p, "model_bits", NAN);
    }
    const bool bytes_are_data = dram_moves_only_data();
    EACH_POINT (p)
        claim_one_token(p, bytes_are_data);
    claim_corner();

    const int rows = sweep_largest("rows"), columns = sweep_largest("columns");
    const point *wide = bench_find("bf16", 1, rows, columns);
    const point *narrow = bench_find(best, 1, rows, columns);
    bench_figure("gemv_4_bit", column(narrow, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, narrow);
    bench_cost("Making a token from 16-bit weights, where 4 bits would do", wide, narrow);
    bench_finding(
        "With 4-bit weights a product is %.1f times as fast as with 16, and errs by %.0f%%",
        speedup(narrow, wide), column(narrow, "error_pct"));
    draw_picture(rows, columns);
}

/* The usual rows, halved until the three widths and the outputs fit. */
static int rows_that_fit(void)
{
    const double columns = sweep_largest("columns"), batch = sweep_largest("batch");
    const double row_bytes =
        columns * (16 + bits_with_scale(8) + bits_with_scale(4)) / 8 + batch * sizeof(float);
    int rows = USUAL_ROWS;
    while (rows > 1 && rows * row_bytes > 0.8 * memory_left())
        rows /= 2;
    return rows;
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    sweep_offer("rows", rows_that_fit());
    const bool has_tensor = has_bf16_tensor_cores(LADDER[TENSOR_4].variant);
    const bool has_cublas =
        has_bf16_tensor_cores(CUBLAS_BF16.variant) && library_for(CUBLAS_BF16.variant, "cuBLAS");
    /* The dot products start afresh for each token, so they get only small batches. */
    const int most_dots = max((int)sweep_values("batch")->at[0], MMA_COLS);
    EACH_VALUE (rows, "rows")
        EACH_VALUE (columns, "columns") {
            const every_width *all =
                new_layer(rows, columns, max((int)sweep_largest("batch"), DISTINCT_TOKENS),
                          DISTINCT_TOKENS, 0);
            EACH_VALUE (batch, "batch") {
                for (int rung = 0; rung < RUNGS; rung++)
                    if (rung == TENSOR_4 ? has_tensor : batch <= most_dots)
                        add_product(&LADDER[rung], all, batch, verify);
                if (has_cublas)
                    add_product(&CUBLAS_BF16, all, batch, verify);
            }
        }
    bench_measure();
    conclude(LADDER[has_tensor ? TENSOR_4 : DOT_4].variant);
    return bench_finish();
}
