/* Convolution: a one-dimensional filter at the speed of a copy
 *
 * Question: A filter makes each output from t neighbouring inputs: it multiplies each by a weight,
 * called a tap, and adds them up. Each input is therefore used t times, yet DRAM need deliver it
 * only once. How close can a filter come to the speed of a plain copy?
 *
 * Prediction: We count the loads for each output in four kernels. The obvious one loads t weights
 * and t inputs from global memory, which is 14 loads for 7 taps. Weights in constant memory halve
 * that. The third kernel copies a block's inputs to a tile in shared memory, with a halo: the t - 1
 * further inputs that its last outputs need. That leaves about one global load, but adds t shared
 * loads. In the fourth, a thread makes four outputs from inputs that it keeps in registers, and
 * loads four floats at a time. A long filter then needs about t / 16 loads for each output. A
 * kernel takes as long as the busiest part of the GPU needs. For a long filter from global memory
 * that is L1, which serves one warp's load at a time. For a short filter from registers it is DRAM,
 * so that filter takes as long as a copy.
 *
 * Why: The caches already save DRAM from delivering an input twice. The limit is the unit that
 * carries out loads, and it serves L1 and shared memory alike. So moving the loads from one to the
 * other gains little. Only a value in a register can be used again at no cost. With few taps, the
 * first three kernels have another limit: one float for each thread is too little to keep DRAM
 * busy. With many taps, the last kernel is limited by its multiply-adds.
 *
 * In your code: Count loads as well as bytes. Where neighbouring outputs share inputs, give each
 * thread several of those outputs.
 *
 * Exercise: From this GPU's FP32 peak and its copy rate, work out how many taps take as long as the
 * copy. Then run --set taps=16,32,64,128.
 *
 * Answer: Each output moves 8 bytes, 4 in and 4 out, and takes 2 t operations. With a peak of P
 * operations and a copy rate of B bytes a second, the two times are equal when 2 t / P = 8 / B, so
 * t = 4 P / B. For 20 TFLOP/s and 1000 GB/s, that is 80 taps. The registers kernel falls behind the
 * copy sooner, perhaps from half that number, because its loads and its loop take instructions too.
 * Well beyond that point, twice the taps take nearly twice the time.
 *
 * Columns:
 *   taps: weights in the filter
 *   outputs: floats written
 *   pct_of_copy: the rate as a share of a plain copy's, at the same length
 *   model_pct_of_copy: the same, predicted for the first and last kernels where one stage dominates
 *   global_per_output: global load instructions that a thread runs for each output
 *   loads_per_output: the same, with shared loads included
 *   model_loads: global and shared loads, predicted at the length that has counters
 *
 * Course: First real kernels, 3
 * Diagnoses: reloaded_neighbours
 */
#include "convolution/check.cuh"
#include "convolution/ladder.cuh"
#include "convolution/problem_model.cuh"
#include "convolution/problem_picture.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "taps", .values = "3,7,15,31,63", .quick = "7,31", .min = 1, .max = MAX_TAPS},
    .y = {.name = "outputs", .min = 1, .max = GIB},
    .counters = "load_requests shared_loads",
    .one_stream = true,
};

static const int SHORT_FILTER = 7;
static filter arrays;

static filter problem(const point *p)
{
    const int taps = p->x, outputs = p->y;
    return {arrays.in, arrays.weights, arrays.out, outputs, taps};
}

static void launch(const point *p)
{
    const int rung = p->kind;
    CUDA(LADDER[rung].convolve(problem(p), 0));
}

static void verify(const point *p)
{
    check_filter<<<WHOLE_GPU>>>(problem(p));
}

static void launch_copy(const point *p)
{
    const int outputs = p->y;
    plain_copy(arrays.out, arrays.in, outputs, 0);
}

static void verify_copy(const point *p)
{
    const int outputs = p->y;
    expect_arrays_equal(arrays.out, arrays.in, outputs);
}

static void predict_rate(const char *text, const point *p, filter_stages stages,
                         const point *control)
{
    record(p, "model_pct_of_copy", model_pct_of_copy(stages));
    claim_within(text, BY_TIME, p, "pct_of_copy", column(p, "model_pct_of_copy"), MODEL_TOLERANCE,
                 control);
}

static void claim_rates(void)
{
    const point *slowest = bench_last("global");
    const filter_stages stages = stages_from_global(slowest);
    if (claim_applies(l1_sets_pace(stages),
                      "Loads do not set the pace of even the longest filter from global memory: "
                      "they keep L1 busy for only %.1f times as long as the next stage takes",
                      stages.l1_us / longer_stage(stages.dram_us, stages.other_us)))
        predict_rate("A long filter from global memory takes as long as L1 needs for its loads",
                     slowest, stages, bench_last("registers"));
    EACH_OF (p, "registers")
        if (!p->timed_only && dram_sets_pace(stages_from_registers(p)))
            predict_rate("From registers, a short filter takes as long as a copy", p,
                         stages_from_registers(p), l1_sets_pace(stages) ? slowest : NULL);
}

static void conclude(int most_outputs)
{
    EACH_POINT (p) {
        const int taps = p->x, outputs = p->y, rung = p->kind;
        const double warps = (double)outputs / WARP, global = column(p, "load_requests") / warps;
        record(p, "pct_of_copy", 100 * speedup(p, bench_find("copy", 0, outputs)));
        record(p, "model_pct_of_copy", NAN); /* unless predict_rate() has one */
        record(p, "global_per_output", global);
        record(p, "loads_per_output", global + column(p, "shared_loads") / warps);
        record(p, "model_loads", p->timed_only ? NAN : model_loads(rung, taps));
    }
    EACH_POINT (p) {
        const int taps = p->x, outputs = p->y, rung = p->kind;
        if (!p->timed_only)
            claim_within("Constant weights halve a filter's loads, and registers save most others",
                         BY_COUNTER, p, "loads_per_output", column(p, "model_loads"), 0.02,
                         bench_find(rung == REGISTERS ? "global" : "registers", taps, outputs));
    }
    const point *first = bench_find("global", SHORT_FILTER, most_outputs);
    const point *constant = bench_find("constant_weights", SHORT_FILTER, most_outputs);
    const point *shared = bench_find("shared_halo", SHORT_FILTER, most_outputs);
    const point *best = bench_find("registers", SHORT_FILTER, most_outputs);
    claim_within("A shared tile loads each input once, and one warp loads the halo", BY_COUNTER,
                 shared, "global_per_output", 1 + (double)WARP / THREADS, 0.01, constant);
    if (most_outputs * sizeof(float) >= 2 * gpu.l2_bytes) /* or much of it would stay in L2 */
        claim_rates();

    const point *longest = bench_last("registers"), *slowest = bench_last("global");
    bench_figure("filter_7_taps", column(best, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, best);
    bench_cost("A long filter that reloads every input", slowest, longest);
    const filter_stages stages = stages_from_registers(best);
    const bool dram_limits =
        claim_applies(dram_sets_pace(stages),
                      "DRAM alone does not set the pace of %d taps from registers here: L1 is busy "
                      "for %.0f%% of a copy's time",
                      SHORT_FILTER, 100 * stages.l1_us / stages.dram_us);
    /* Where the two stages are close, the filter may still keep up with a copy. */
    if (dram_limits || column(best, "pct_of_copy") >= 100 * (1 - MODEL_TOLERANCE))
        bench_finding(
            "A %d-tap filter has %.0f%% of a copy's speed, or %.0f%% with its inputs in registers",
            SHORT_FILTER, column(first, "pct_of_copy"), column(best, "pct_of_copy"));
    else
        bench_finding(
            "The SMs, not DRAM, limit the best %d-tap filter, to %.0f%% of a copy's speed",
            SHORT_FILTER, column(best, "pct_of_copy"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t large = bytes_beyond_l2(8, 3) / sizeof(float);
    sweep_offer("outputs", large);
    if (!bench_quick()) {
        sweep_offer("outputs", large / 3);
        sweep_offer("outputs", large / 29);
    }
    const int most = sweep_largest("outputs");
    arrays.in = new_buffer(float, most + MAX_TAPS, ON_DEVICE, RANDOM_FLOATS);
    arrays.weights = new_buffer(float, MAX_TAPS, ON_DEVICE, RANDOM_FLOATS);
    arrays.out = new_buffer(float, most, ON_DEVICE, OUTPUT);
    CUDA(set_constant_weights(arrays.weights, MAX_TAPS, 0));

    /* The whole ladder runs at the greatest length, and its last rung at the others. */
    EACH_VALUE (outputs, "outputs") {
        const double bytes = 2.0 * outputs * sizeof(float);
        EACH_VALUE (taps, "taps")
            for (int rung = outputs == most ? GLOBAL : REGISTERS; rung <= REGISTERS; rung++)
                bench_add({.variant = LADDER[rung].variant,
                           .x = taps,
                           .y = outputs,
                           .kind = rung,
                           .bytes = bytes,
                           .timed_only = outputs != most,
                           .launch = launch,
                           .verify = verify});
        bench_add({.variant = "copy",
                   .y = outputs,
                   .bytes = bytes,
                   .timed_only = true,
                   .launch = launch_copy,
                   .verify = verify_copy});
    }
    bench_measure();
    conclude(most);
    draw_picture(SHORT_FILTER, most);
    return bench_finish();
}
