/* Thread coarsening: how much work to give a thread
 *
 * Question: So far each thread has handled one element. It could handle 4, or 4,000, in a smaller
 * grid. That is called coarsening. When does it help, and how far can it go?
 *
 * Prediction: Here a thread must first work out a growth factor, by 3,650 multiply-adds, and can
 * then apply it to any number of elements. With one element a thread, nearly all of the time goes
 * on working out the same factors again and again. Each doubling of a thread's elements halves the
 * threads, and so halves that time. But with very many elements each, too few threads are left. The
 * time is then that of one thread, which waits for its loads one after another: its elements times
 * the latency of memory. Now each doubling doubles the time. The best choice lies in between.
 *
 * Why: Work that is done once for each thread is paid for less often when there are fewer threads.
 * But a GPU needs many: a load from DRAM takes hundreds of cycles, and an SM fills that wait by
 * running other warps. With few warps it stands idle, and with fewer blocks than SMs some SMs get
 * no work at all. The kernel's loop steps by the size of the whole grid (a grid-stride loop), so it
 * is right for any grid, and only the launch changes from one point to the next.
 *
 * In your code: Start with one element a thread. Coarsen when threads repeat each other's work or
 * loads, and stop while the grid still fills every SM. If threads share nothing, expect little
 * gain.
 *
 * Exercise: There are 65,536 elements for each SM. Look up how many threads an SM of your GPU holds
 * (./run_all.sh device_query). What is the most that a thread can take while the SMs stay full? Is
 * that the fastest point of --set per_thread=16,32,64,128,256?
 *
 * Answer: Divide 65,536 by the threads that an SM holds: 32 elements if it holds 2,048, and 64 if
 * it holds 1,024. The fastest point is near there, and often a step or two beyond. Full SMs are
 * only a means of hiding the wait for memory. While the repeated arithmetic still takes longer than
 * that wait, halving it gains more than the missing warps lose.
 *
 * Columns:
 *   per_thread: elements that each thread handles
 *   threads_per_sm: threads in the grid, over the SMs
 *   model_us: the time of the repeated arithmetic plus that of the waits for memory, where one of
 *     the two far outweighs all else
 *   instructions_per_element: instructions that a thread executed, for each of its elements
 *   model_instructions: the same, predicted: a part for each element, and a part that they share
 *
 * Course: First steps, 5
 * Diagnoses: small_grid
 */
#include "dram_limits.cuh"
#include "lesson.cuh"
#include "stages.h"
#include "thread_coarsening/add_interest.cuh"

static const int ELEMENTS_PER_SM = 65536;

static const lesson_plan PLAN = {
    .x = {.name = "per_thread",
          .values = "1,2,4,8,16,32,64,128,256,512,1K,2K,4K",
          .quick = "1,4,64,4K",
          .min = 1,
          .max = 16 * KIB},
    .counters = "instructions",
    .calibration = "dram_read_gb_per_s dram_write_gb_per_s dram_latency_ns",
    .one_stream = true,
};

static float *before, *after;
static size_t count;

static void launch(const point *p)
{
    CUDA(add_interest(after, before, count, p->x, 0));
}

/* This uses the formula for compound interest. The kernel rounds once for each day. */
__global__ void check_balances(const float *got, const float *start, size_t accounts)
{
    EACH_INDEX (i, accounts) {
        const float wanted = start[i] * expf(DAYS * log1pf(daily_rate(i % ACCOUNT_KINDS)));
        expect_near(i, got[i], wanted, 3e-4F * fabsf(wanted));
    }
}

static void verify(const point *)
{
    check_balances<<<WHOLE_GPU>>>(after, before, count);
}

/* ---- What the table shows ---- */

static double threads_of(const point *p)
{
    return (double)blocks_for(count, ACCOUNT_KINDS * p->x) * ACCOUNT_KINDS;
}

/* Every thread's multiply-adds are shared among all the lanes of all the SMs. But within a thread,
 * each must wait for the one before. */
static double arithmetic_us(const point *p)
{
    return longer_stage(sm_cycles_us(p, threads_of(p) * DAYS / gpu_spec(SPEC_FP32_LANES)),
                        DAYS * gpu_spec(SPEC_FMA_LATENCY_CYCLES) / column(p, "sm_mhz"));
}

/* Each element is one wait for DRAM, and only the threads that the SMs hold can wait together. */
static double waiting_us(const point *p)
{
    const double together = fmin(threads_of(p), gpu.sm_count * gpu.threads_per_sm);
    return count / together * gpu_measured("dram_latency_ns") / 1e3;
}

static void claim_time(const char *text, const point *p, const point *control)
{
    record(p, "model_us", arithmetic_us(p) + waiting_us(p));
    claim_within(text, BY_TIME, p, "time_us", column(p, "model_us"), MODEL_TOLERANCE, control);
}

/* Near the bottom of the curve DRAM's bandwidth takes a share too, which the model leaves out. And
 * the measured latency is that of an idle GPU: it holds while DRAM is under a tenth busy. */
static void claim_times(const point *best)
{
    const double bytes = count * sizeof(float), dram_us = dram_time_ns(bytes, bytes) / 1e3;
    EACH_POINT (p) {
        const double arithmetic = arithmetic_us(p), waiting = waiting_us(p);
        if (arithmetic > 4 * fmax(waiting, dram_us))
            claim_time("With few elements a thread, the time goes on the repeated arithmetic", p,
                       best);
        else if (waiting > fmax(4 * arithmetic, 10 * dram_us))
            claim_time("With too few threads, the time goes on each one's waits for memory", p,
                       best);
    }
}

/* The two ends of the sweep give the two parts, so only the points between can test the model. */
static void claim_instructions(const point *finest, const point *coarsest)
{
    const char *const name = "instructions_per_element";
    const double per_thread = (column(finest, name) - column(coarsest, name)) * count /
                              (threads_of(finest) - threads_of(coarsest));
    EACH_POINT (p) {
        if (p == finest || p == coarsest)
            continue;
        const double model =
            column(coarsest, name) + per_thread * (threads_of(p) - threads_of(coarsest)) / count;
        record(p, "model_instructions", model);
        claim_within("A thread's elements share the instructions that it executes only once",
                     BY_COUNTER, p, name, model, 0.02, finest);
    }
}

static void conclude(void)
{
    EACH_POINT (p) {
        record(p, "threads_per_sm", threads_of(p) / gpu.sm_count);
        record(p, "model_us", NAN);
        record(p, "instructions_per_element", column(p, "instructions") * WARP / count);
        record(p, "model_instructions", NAN);
    }
    const point *finest = bench_first("grid_stride"), *coarsest = bench_last("grid_stride");
    const point *best = bench_highest(NULL, "gb_per_s");
    claim_times(best);
    claim_instructions(finest, coarsest);

    bench_cost("Repeating the same work in every thread", finest, best);
    bench_finding("Giving a thread %d elements is best: %d is %.0f× slower, and %d is %.0f× slower",
                  (int)best->x, (int)finest->x, speedup(best, finest), (int)coarsest->x,
                  speedup(best, coarsest));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    count = (size_t)gpu.sm_count * ELEMENTS_PER_SM;
    before = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    after = new_buffer(float, count, ON_DEVICE, OUTPUT);

    EACH_VALUE (per_thread, "per_thread")
        bench_add({.variant = "grid_stride",
                   .x = per_thread,
                   .bytes = 2.0 * count * sizeof(float),
                   .launch = launch,
                   .verify = verify});
    bench_measure();
    conclude();
    return bench_finish();
}
