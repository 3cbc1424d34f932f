/* Fast maths: what the intrinsics save, and what they lose
 *
 * Question: CUDA has quick, rough forms of some functions, called intrinsics. __sinf, __expf,
 * __powf and __fdividef stand in for sinf, expf, powf and division. How much faster are they, and
 * how wrong? We time each pair on one SM, and compare its results with those of double precision.
 *
 * Prediction: An intrinsic is one instruction of the SM's special-function unit, or two for a
 * power, and a little scaling. That unit gives 16 results in a clock. So an intrinsic runs at 16
 * calls a clock, or 8 for a power, if the FP32 lanes keep up with the scaling. The library's
 * functions take more instructions, and stay within a few ulp. An ulp (unit in the last place) is
 * the gap between a float and the next one. The intrinsics give up that accuracy, or some of the
 * range.
 *
 * Why: The special-function unit interpolates in a table, which is good to about 22 bits. The
 * library does more: it brings the argument into range with care, evaluates a polynomial or refines
 * the estimate, and handles the special cases. The error of __sinf is about the same size whatever
 * the result, so near a zero of the sine few of its digits are right. __expf and __powf round their
 * exponent first, so their error grows with it.
 *
 * In your code: Choose intrinsics call by call, where you know the range of the arguments. The
 * option -use_fast_math swaps them all at once.
 *
 * Exercise: Run --set largest=2,3,4,64. Why does the error of __sinf leap between 3 and 4?
 *
 * Answer: The arguments then include pi, where the sine is zero. __sinf is wrong by up to about
 * 4e-7 wherever it is called in that range. Up to 3 the sine is at least 0.14, where floats are
 * 1.5e-8 apart, so that is a few tens of ulp at most. Near pi the sine may be 1e-6, where floats
 * are 1e-13 apart, and the same error is millions of ulp. The function is no worse there in
 * absolute terms, but hardly any of its digits are right.
 *
 * Columns:
 *   largest: the arguments run from 1 to this
 *   rate: calls that the SM finished in a clock
 *   model_rate: the same, predicted for an intrinsic that waits for the special-function unit
 *   instructions_per_call: with two adds, which make the argument and sum the results
 *   special_per_call: those of them that ran in the special-function pipe
 *   error_ulp: the largest error, in units of the exact result's last place
 *   bits_lost: how many of a float's 24 bits that error spoils; 0 for a correctly rounded result
 *   model_ulp: the library's documented limit, plus the half that any rounding costs
 *
 * Course: Arithmetic, 3
 * Diagnoses: slow_functions
 */
#include "fast_math/calls.cuh"
#include "fast_math/check.cuh"
#include "sm_timing/problem.cuh"

static const float GAMMA = 2.4f; /* the power's exponent, and the quotient's numerator */

/* In the order of math_function. An intrinsic's other instructions are its scaling, its care for
 * subnormal numbers and the loop's two adds, as the machine code has them. */
static const struct {
    const char *library, *intrinsic;
    int documented_ulp, special_instructions, other_instructions;
} FUNCTIONS[] = {{"sinf", "fast_sinf", 2, 1, 3},
                 {"expf", "fast_expf", 2, 1, 6},
                 {"powf", "fast_powf", 4, 2, 10},
                 {"divide", "fast_divide", 0, 1, 6}};

static const lesson_plan PLAN = {
    .x = {.name = "largest", .values = "16", .min = 2, .max = 64},
    .counters = "instructions special_instructions",
    .one_stream = true,
};

static float *offsets, *out;

static float stride(const point *p)
{
    const int largest = p->x;
    return (largest - 1.0f) / CALLS;
}

template <float FUNCTION(float, float)> static void launch(const point *p)
{
    sum_calls<FUNCTION><<<1, BLOCK_LIMIT>>>(out, offsets, stride(p), GAMMA, reported_cycles());
}

template <math_function EXACT, float FUNCTION(float, float)> static void verify(const point *p)
{
    check_sums<EXACT, FUNCTION><<<WARP_LIMIT, WARP>>>(out, offsets, stride(p), GAMMA);
    record(p, "error_ulp", take_worst_error());
}

template <math_function EXACT, float FUNCTION(float, float)>
static void add(const char *variant, int largest)
{
    bench_add({.variant = variant,
               .x = largest,
               .steps = CALLS,
               .cache = WARM_L2,
               .launch = launch<FUNCTION>,
               .verify = verify<EXACT, FUNCTION>});
}

template <math_function EXACT, float LIBRARY(float, float), float INTRINSIC(float, float)>
static void add_pair(int largest)
{
    add<EXACT, LIBRARY>(FUNCTIONS[EXACT].library, largest);
    add<EXACT, INTRINSIC>(FUNCTIONS[EXACT].intrinsic, largest);
}

static void claim_rate(int function, const point *fast, const point *library)
{
    const double special =
        FUNCTIONS[function].special_instructions * pipe_cycles(SPEC_SPECIAL_FUNCTION_LANES);
    const double others = FUNCTIONS[function].other_instructions * pipe_cycles(SPEC_FP32_LANES);
    if (!claim_applies(special > others,
                       "%s need not reach the special-function unit's rate here: its other "
                       "instructions may take %.1f cycles, against that unit's %.1f",
                       FUNCTIONS[function].intrinsic, others, special))
        return;
    record(fast, "model_rate", WARP / special);
    /* The more other instructions there are, the more often they keep the unit waiting. */
    claim_within("An intrinsic runs at the rate of the special-function unit", BY_TIME, fast,
                 "rate", WARP / special, function == SINE ? 0.05 : MODEL_TOLERANCE, library);
}

static void conclude(void)
{
    EACH_POINT (p) {
        record(p, "rate", BLOCK_LIMIT / column(p, "cycles"));
        record(p, "bits_lost", log2(2 * column(p, "error_ulp")));
        record(p, "instructions_per_call", column(p, "instructions") / WARP_LIMIT / CALLS);
        record(p, "special_per_call", column(p, "special_instructions") / WARP_LIMIT / CALLS);
    }
    const point *intrinsic_sine = bench_last("fast_sinf");
    const point *power = bench_last("powf"), *intrinsic_power = bench_last("fast_powf");
    for (int i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        const point *library = bench_last(FUNCTIONS[i].library);
        const point *fast = bench_last(FUNCTIONS[i].intrinsic);
        record(library, "model_ulp", FUNCTIONS[i].documented_ulp + 0.5);
        claim_at_most("The library's function keeps its documented accuracy", BY_VALUE, library,
                      "error_ulp", column(library, "model_ulp"), fast);
        claim_within("An intrinsic is one special-function instruction, or two for a power",
                     BY_COUNTER, fast, "special_per_call", FUNCTIONS[i].special_instructions, 0.01,
                     i == POWER ? intrinsic_sine : intrinsic_power);
        claim_at_most("An intrinsic takes fewer instructions than the library's function",
                      BY_COUNTER, fast, "instructions_per_call",
                      column(library, "instructions_per_call") - 1, NULL);
        claim_rate(i, fast, library);
    }
    bench_cost("powf where __powf would do", power, intrinsic_power);
    bench_finding("__powf is %.1f× as fast as powf, but its error is %.0f× as large",
                  speedup(intrinsic_power, power),
                  column(intrinsic_power, "error_ulp") / column(power, "error_ulp"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    offsets = new_buffer(float, BLOCK_LIMIT, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, BLOCK_LIMIT, ON_DEVICE, OUTPUT);

    EACH_VALUE (largest, "largest") {
        add_pair<SINE, library_sine, fast_sine>(largest);
        add_pair<EXPONENTIAL, library_exp, fast_exp>(largest);
        add_pair<POWER, library_power, fast_power>(largest);
        add_pair<QUOTIENT, library_quotient, fast_quotient>(largest);
    }
    bench_measure();
    conclude();
    return bench_finish();
}
