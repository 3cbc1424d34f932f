/* Instruction-level parallelism: more warps, or more to do in each
 *
 * Question: A multiply-add takes several cycles to give its result. How much independent work keeps
 * an SM busy meanwhile, and must that work come from different warps? Here each thread runs one or
 * more chains of multiply-adds, in which each step needs the result of the one before.
 *
 * Prediction: With a latency of 4 cycles (6 before Volta), a chain can issue one instruction in
 * every 4 cycles. So w warps that each run c chains issue w x c / 4 instructions a cycle, until the
 * SM's FP32 lanes are full. Only the product matters: 4 warps of 4 chains are as fast as 16 warps
 * of one.
 *
 * Why: This is Little's law: the work in flight equals the rate times the latency. A scheduler
 * issues a warp's instructions in order, but it waits only when one of them needs a result that is
 * not ready. So the next instruction may come from another warp, or from another chain of the same
 * warp. The second is called instruction-level parallelism. A warp stays with one of the SM's four
 * schedulers, so it takes at least four warps to use them all.
 *
 * In your code: Give each thread several outputs, or split a long sum into several partial sums.
 * The compiler will not split a sum of floats for you, because that changes the rounding.
 *
 * Exercise: Predict the multiply-adds in a clock for --set warps=12,20, with one chain and with
 * two. Then run it.
 *
 * Answer: A warp's instruction is 32 multiply-adds, so with a latency of 4 the rate is 8 x w x c,
 * up to the number of FP32 lanes. With one chain, 12 warps ask for 96 and 20 warps for 160. An SM
 * with 128 lanes therefore gives 96 and 128. One with 64 lanes, such as a T4's or an A100's, is
 * full in both cases and gives 64. With two chains, 12 warps ask for 192, which fills any of them.
 *
 * Columns:
 *   warps: warps on the SM
 *   chains: independent chains of multiply-adds in each thread
 *   rate: multiply-adds that the SM finished in a clock
 *   model_rate: the same, predicted
 *   model_ipc: warp instructions a cycle, predicted
 *   instructions_per_step: instructions that one multiply-add took, with its share of the loop
 *
 * Course: Warps and blocks, 5
 * Diagnoses: dependent_chain
 */
#include "chains/problem.cuh"
#include "stages.h"

static const int STEPS = 1 << 18, SCHEDULERS = 4;
/* A scheduler with a single warp stands idle during the loop's branch, so make branches rare. */
static const int UNROLL = 2 * LONG_LOOP;

static const lesson_plan PLAN = {
    .x = {.name = "warps",
          .values = "4,8,12,16,24,32",
          .quick = "4,32",
          .min = SCHEDULERS,
          .max = WARP_LIMIT,
          .multiple_of = SCHEDULERS},
    .y = {.name = "chains", .values = "1,2,4", .min = 1, .max = MAX_CHAINS, .powers_of_two = true},
    .counters = "instructions ipc",
    .one_stream = true,
};

template <int CHAINS> static void add(int warps)
{
    const point p = {.variant = "fma", .x = warps, .y = CHAINS, .steps = STEPS};
    add_chains<float, fp32_fma, CHAINS, UNROLL>(p, warps);
}

static void conclude(void)
{
    const double lanes = gpu_spec(SPEC_FP32_LANES), latency = gpu_spec(SPEC_FMA_LATENCY_CYCLES);
    EACH_POINT (p) {
        const int warps = p->x, chains = p->y;
        const double model = lower_rate(lanes, WARP * warps * chains / latency);
        record(p, "rate", warps * WARP / column(p, "cycles"));
        record(p, "model_rate", model);
        record(p, "model_ipc", model / WARP);
        record(p, "instructions_per_step", per_warp_step(p, "instructions"));
    }
    const point *starved = bench_find("fma", SCHEDULERS, 1), *full = bench_highest("fma", "rate");
    EACH_POINT (p) {
        const point *control = p == starved ? bench_find("fma", WARP_LIMIT, 1) : starved;
        claim_within("The timed loop holds multiply-adds and little else", BY_COUNTER, p,
                     "instructions_per_step", 1, 0.01, NULL);
        claim_within("The SM issues warps x chains / latency instructions a cycle, until full",
                     BY_COUNTER, p, "ipc", column(p, "model_ipc"), 0.05, control);
        claim_within("The rate of multiply-adds depends only on the warps times the chains in each",
                     BY_TIME, p, "rate", column(p, "model_rate"), 0.05, control);
    }
    claim_at_least("Enough independent work fills at least 97% of the FP32 lanes", BY_TIME, full,
                   "rate", 0.97 * lanes, starved);

    const int most_chains = sweep_largest("chains");
    const point *chained = bench_find("fma", SCHEDULERS, most_chains);
    bench_cost("One dependent chain on few warps", starved, chained);
    bench_finding(
        "%d warps fill %.0f%% of an SM's lanes with one chain each, and %.0f%% with %d chains",
        SCHEDULERS, 100 * column(starved, "rate") / lanes, 100 * column(chained, "rate") / lanes,
        most_chains);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    allocate_chains();

    EACH_VALUE (chains, "chains")
        EACH_VALUE (warps, "warps")
            (chains == 1 ? add<1> : chains == 2 ? add<2> : chains == 4 ? add<4> : add<8>)(warps);
    bench_measure();
    conclude();
    return bench_finish();
}
