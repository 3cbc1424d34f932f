/* Predication and unrolling: two ways to do without a branch
 *
 * Question: A GPU can run an `if` in two ways. It can jump over the body with a branch. Or it can
 * issue the body anyway, with a flag on each instruction, called a predicate, that switches off the
 * lanes which do not want it. Which is cheaper? And what does the branch at the end of a loop cost?
 *
 * Prediction: A predicated body of n instructions costs n whether it is wanted or not, and needs no
 * branch. A branch adds about six instructions, so it loses when the body is short. It wins only if
 * the body is long and whole warps skip it: when half of them do, it nearly halves the time. To
 * unroll a loop u times is to put u steps in each trip round it, so that a step pays for only 1 / u
 * of a branch. In long code, a warp scheduler takes one cycle for each instruction, or two for each
 * multiply-add if it has only 16 FP32 lanes.
 *
 * Why: Any instruction can carry a predicate. That stops its effect, but the instruction still
 * takes its turn to be issued. A branch costs more than its jump, as it must also mark where the
 * lanes will meet again, and wait for them there. A loop adds a count, a comparison and a branch to
 * each trip, and those take the same turns as the real work does.
 *
 * In your code: Leave short conditions to the compiler, which predicates them (this lesson has to
 * force it both ways). Give short loops a fixed count or a `#pragma unroll`.
 *
 * Exercise: At what length of body does a branch by warp start to beat predication? Work it out,
 * then check with --set length=2,4,8,16,32.
 *
 * Answer: A predicated test costs n + 1 instructions. With a branch, half of the tests skip the
 * body, so the average is about n / 2 + 6. These are equal at n = 10, so the branch should lose at
 * 8 and win at 16. Where a scheduler has 16 FP32 lanes, as on a T4 or an A100, the predicated body
 * takes 2 n cycles, and the branch wins sooner, from about 8. A branch by lane never wins, because
 * some lane of the warp nearly always wants the body.
 *
 * Columns:
 *   length: multiply-adds in the body of the `if`, which half of the tests enter
 *   unroll: multiply-adds in each trip round the plain loop
 *   cycles_per_step: a scheduler's cycles for one test of the `if`, or one step of the loop
 *   model_cycles: the same, predicted where the multiply-adds outweigh the rest
 *   instructions_per_step: instructions for the same
 *   branches_per_step: branches for the same, with the instructions that reunite the lanes
 *   model_instructions: the instructions predicted for a step of the loop: 1 + 3 / unroll
 *
 * Course: Warps and blocks, 2
 */
#include "chains/problem.cuh"
#include "predication/conditions.cuh"
#include "predication/problem_picture.cuh"
#include "stages.h"

static const int LOOP_STEPS = 1 << 14;
static const int TRIP_INSTRUCTIONS = 3; /* a loop's count, comparison and branch */

static const lesson_plan PLAN = {
    .x = {.name = "length",
          .values = "1,4,16,64",
          .quick = "1,64",
          .min = 1,
          .max = LONGEST,
          .powers_of_two = true},
    .y = {.name = "unroll",
          .values = "1,4,16,64",
          .quick = "1,64",
          .min = 1,
          .max = LONGEST,
          .powers_of_two = true},
    .counters = "instructions branch_instructions",
    .one_stream = true,
};

/* TOGETHER neighbouring threads make the same choices: 1 splits each warp, and WARP does not. */
template <float CONDITIONAL(uint32_t, float, float), int TOGETHER> static void launch(const point *)
{
    run_tests<CONDITIONAL>
        <<<1, BLOCK_LIMIT>>>(chain_ends, chain_seeds, TOGETHER, reported_cycles());
}

/* Whatever its choices, a thread has run the body in half of its tests. That is one plain chain. */
static void verify(const point *p)
{
    const int length = p->x;
    check_chains<float, fp32_fma><<<1, BLOCK_LIMIT>>>(chain_ends, chain_seeds, TESTS / 2 * length);
}

template <float CONDITIONAL(uint32_t, float, float), int TOGETHER>
static void add_test(const char *variant, int length)
{
    bench_add({.variant = variant,
               .x = length,
               .kind = WARP_LIMIT, /* the warps, for per_warp_step() */
               .steps = TESTS,
               .cache = WARM_L2,
               .launch = launch<CONDITIONAL, TOGETHER>,
               .verify = verify});
}

/* A length or an unroll is fixed at compile time. So this calls itself for every power of two from
 * SIZE to LONGEST, and adds the points that the sweeps ask for. */
template <int SIZE> static void add_from(void)
{
    EACH_VALUE (length, "length")
        if (length == SIZE) {
            add_test<predicated<SIZE>, WARP>("predicated", SIZE);
            add_test<branched<SIZE>, 1>("branch_by_lane", SIZE);
            add_test<branched<SIZE>, WARP>("branch_by_warp", SIZE);
        }
    const point loop = {.variant = "loop", .y = SIZE, .steps = LOOP_STEPS};
    EACH_VALUE (unroll, "unroll")
        if (unroll == SIZE)
            add_chains<float, fp32_fma, 1, SIZE>(loop, WARP_LIMIT);
    if (SIZE < LONGEST)
        add_from<(SIZE < LONGEST ? 2 * SIZE : SIZE)>();
}

/* A step is `fmas` multiply-adds and some other instructions. A jump takes more than its one cycle,
 * so nothing is predicted unless the multiply-adds are by far the larger part. */
static void claim_cycles(const char *text, const point *p, double fmas, double others,
                         const point *control)
{
    if (fmas < 5 * others)
        return;
    const double cycles_per_fma = pipe_cycles(SPEC_FP32_LANES) * gpu_spec(SPEC_WARP_SCHEDULERS);
    record(p, "model_cycles", longer_stage(fmas * cycles_per_fma, fmas + others));
    claim_within(text, BY_TIME, p, "cycles_per_step", column(p, "model_cycles"), MODEL_TOLERANCE,
                 control);
}

static void claim_times(void)
{
    const point *whole = bench_find("predicated", LONGEST);
    const point *skipped = bench_find("branch_by_warp", LONGEST);
    EACH_OF (p, "predicated")
        claim_cycles("A predicated body takes its full time in every test", p, p->x,
                     PREDICATE_INSTRUCTIONS, p == whole ? skipped : NULL);
    EACH_OF (p, "branch_by_lane")
        claim_cycles("A branch saves nothing if any lane of the warp wants the body", p, p->x,
                     BRANCH_INSTRUCTIONS, p->x == LONGEST ? skipped : NULL);
    EACH_OF (p, "branch_by_warp")
        claim_cycles("A body that half of the warps skip takes half of its time", p, p->x / 2.0,
                     BRANCH_INSTRUCTIONS, whole);
    EACH_OF (p, "loop")
        claim_cycles("An unrolled loop takes little more than its multiply-adds", p, 1,
                     (double)TRIP_INSTRUCTIONS / p->y, bench_find("loop", 0, 1));
}

static void conclude(void)
{
    EACH_POINT (p) {
        record(p, "cycles_per_step",
               column(p, "cycles") * gpu_spec(SPEC_WARP_SCHEDULERS) / WARP_LIMIT);
        record(p, "instructions_per_step", per_warp_step(p, "instructions"));
        record(p, "branches_per_step", per_warp_step(p, "branch_instructions"));
    }
    const point *brief = bench_find("predicated", 1), *jump = bench_find("branch_by_warp", 1);
    const point *whole = bench_find("predicated", LONGEST);
    const point *skipped = bench_find("branch_by_warp", LONGEST);
    const point *rolled = bench_first("loop"), *unrolled = bench_last("loop");
    EACH_OF (p, "predicated") {
        const int length = p->x;
        /* On Ampere and Ada a loop of hundreds of instructions ends in two branches. */
        if (length * TESTS_PER_TRIP <= 128)
            claim_within("A predicated `if` adds no branch to the one that ends its loop",
                         BY_COUNTER, p, "branches_per_step", 1.0 / TESTS_PER_TRIP, 0.05, jump);
        else
            claim_at_most(
                "A long predicated `if` adds no branch to the one or two that end its loop",
                BY_COUNTER, p, "branches_per_step", 1.05 * 2 / TESTS_PER_TRIP, jump);
    }
    claim_within("A predicated body is issued whether it is wanted or not", BY_COUNTER, whole,
                 "instructions_per_step", LONGEST, 0.05, skipped);
    claim_at_least("Branching round one instruction takes at least twice as long as predicating it",
                   BY_TIME, jump, "cycles_per_step", 2 * column(brief, "cycles_per_step"), NULL);
    claim_times();
    EACH_OF (p, "loop") {
        const int unroll = p->y;
        const point *control = p == rolled ? unrolled : rolled;
        record(p, "model_instructions", 1 + (double)TRIP_INSTRUCTIONS / unroll);
        claim_within("A loop unrolled u times runs 1 / u branches a step", BY_COUNTER, p,
                     "branches_per_step", 1.0 / unroll, 0.02, control);
        claim_within("Each trip round a loop adds three instructions", BY_COUNTER, p,
                     "instructions_per_step", column(p, "model_instructions"), 0.02, control);
    }
    bench_cost("A branch round one instruction", jump, brief);
    bench_cost("A short loop that is not unrolled", rolled, unrolled);
    bench_finding("A branch takes %.1f× a predicate's time round 1 instruction, but %.1f× round %d",
                  speedup(brief, jump), speedup(whole, skipped), LONGEST);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    allocate_chains();
    add_from<1>();
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
