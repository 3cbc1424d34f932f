/* Instruction costs: the latency and the rate of each kind of arithmetic
 *
 * Question: An instruction has two costs. Its latency is how long its result takes to arrive. Its
 * rate is how many of them an SM can finish in a clock. What are they for each kind of arithmetic?
 * To find the latency, one warp runs a chain in which each step needs the last result. To find the
 * rate, 32 warps run many independent chains.
 *
 * Prediction: An FP32 multiply-add gives its result after 4 cycles (6 before Volta), and each of
 * the SM's FP32 lanes can start a new one in every clock. Other instructions have pipes of their
 * own, and run at the width of that pipe. That is 64 lanes for integer multiplies and shifts, 16
 * for special functions such as a reciprocal square root, and anything from 2 to 64 for FP64.
 * Integer division is not an instruction at all.
 *
 * Why: Each kind of arithmetic is done by a pipeline, or pipe, which works on several instructions
 * at different stages. Its depth sets the latency, and its width sets the rate. For example, an SM
 * has four pipes of 4 lanes for special functions, and a warp of 32 threads needs 8 clocks to enter
 * one. The compiler builds an integer division from a reciprocal, two conversions and a dozen or
 * more corrections. Where a Blackwell GPU has only two FP64 lanes, the compiler also pads each
 * instruction of that pipe with four that do nothing (NOP).
 *
 * In your code: Count each instruction at the price of its pipe. Divide by constants or by powers
 * of two, and keep conversions between types out of inner loops.
 *
 * Exercise: Run --set warps=1,2,4,8,32. Why do two warps reach at most half of the FP32 rate?
 *
 * Answer: An SM is divided into four parts. Each has one warp scheduler and a quarter of the FP32
 * lanes, and a warp stays in one part for its whole life. Two warps can therefore use only two of
 * the four parts, however much independent work they have. Four warps can use them all, and since
 * each runs four chains here, they already come close to the full rate.
 *
 * Columns:
 *   warps: warps on the SM; a lone warp runs one chain, and otherwise each runs four
 *   latency: cycles from one step of a chain to the next
 *   rate: results that the SM finished in a clock
 *   model_rate: the same, from NVIDIA's table of throughput
 *   instructions_per_step: instructions that one step took
 *   model_instructions: the same, intended, with any padding
 *
 * Course: Arithmetic, 1
 */
#include "chains/problem.cuh"

static const int STEPS = 1 << 16, CHAINS = 4;

static const lesson_plan PLAN = {
    .x = {.name = "warps", .values = "1,32", .min = 1, .max = WARP_LIMIT},
    .counters = "instructions",
    .one_stream = true,
};

/* The compiler would turn a chain of value + operand into one multiply, so this adds the value
 * twice. That is still one instruction, IADD3, which has three inputs. */
static __device__ uint32_t int_add(uint32_t value, uint32_t operand)
{
    asm("{ .reg .u32 t; add.u32 t, %0, %1; add.u32 %0, t, %0; }" : "+r"(value) : "r"(operand));
    return value;
}

static __device__ uint32_t int_shift(uint32_t value, uint32_t operand)
{
    return __funnelshift_l(operand, value, value);
}

static __device__ uint32_t int_multiply(uint32_t value, uint32_t operand)
{
    return value * value + operand;
}

static __device__ uint32_t int_divide(uint32_t value, uint32_t operand)
{
    return operand / (value | 1);
}

static __device__ float fp32_add(float value, float operand)
{
    return value + operand;
}

static __device__ double fp64_fma(double value, double operand)
{
    return fma(value, 1 - 0x1p-16, operand);
}

/* The bare instruction: rsqrtf() wraps it in a test for subnormal numbers. */
static __device__ float fp32_rsqrt(float value, float)
{
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(value) : "f"(fabsf(value)));
    return value;
}

static __device__ uint32_t int_to_fp32(uint32_t value, uint32_t)
{
    return __float_as_uint((float)value);
}

/* The next step needs a float, and taking the double's upper 32 bits as one costs nothing. */
static __device__ float fp32_to_fp64(float value, float)
{
    return __int_as_float(__double2hiint(value));
}

/* `lanes` is the width of the step's pipe, and `instructions` what a step should compile to.
 * Each is NaN where nothing is predicted. */
template <typename T, T STEP(T, T), int UNROLL = LONG_LOOP>
static void add(const char *variant, double lanes, double instructions = 1)
{
    const int steps = STEPS * UNROLL / LONG_LOOP;
    EACH_VALUE (warps, "warps") {
        const point named = {.variant = variant, .x = warps, .steps = steps};
        const point *p = warps == 1 ? add_chains<T, STEP, 1, UNROLL>(named, warps)
                                    : add_chains<T, STEP, CHAINS, UNROLL>(named, warps);
        record(p, "model_rate", warps == WARP_LIMIT ? lanes : NAN);
        record(p, "model_instructions", instructions);
    }
}

static void add_figure(const point *p, const char *name, const char *unit, direction better)
{
    char *figure = format("%s_%s", p->variant, name);
    bench_figure(figure, column(p, name), unit, better, p);
    free(figure);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int warps = p->x;
        record(p, "latency", warps == 1 ? column(p, "cycles") : NAN);
        record(p, "rate", warps * WARP / column(p, "cycles"));
        record(p, "instructions_per_step", per_warp_step(p, "instructions"));
    }
    const point *fma = bench_find("fp32_fma", WARP_LIMIT), *lone_fma = bench_find("fp32_fma", 1);
    const point *divide = bench_find("int_divide", WARP_LIMIT);
    EACH_POINT (p) {
        const int warps = p->x;
        const double instructions = column(p, "model_instructions");
        const double lanes = column(p, "model_rate");
        if (instructions > 0)
            claim_within(
                "Each step of a chain compiles to one instruction, besides any padding for FP64",
                BY_COUNTER, p, "instructions_per_step", instructions, 0.02, divide);
        if (lanes > 0)
            claim_within("Independent instructions fill every lane of their pipe", BY_TIME, p,
                         "rate", lanes, 0.03, lanes < 16 ? fma : divide);
        if (warps == 1)
            add_figure(p, "latency", "cycles", LOWER_IS_BETTER);
        if (warps == WARP_LIMIT)
            add_figure(p, "rate", "per clock per SM", HIGHER_IS_BETTER);
    }
    claim_within("A dependent FP32 multiply-add waits 4 cycles (6 before Volta)", BY_TIME, lone_fma,
                 "latency", gpu_spec(SPEC_FMA_LATENCY_CYCLES), 0.03, bench_find("fp32_rsqrt", 1));
    claim_at_least("An integer division is a dozen instructions or more", BY_COUNTER, divide,
                   "instructions_per_step", 12, fma);
    bench_finding("An FP32 multiply-add takes %.1f cycles, yet an SM finishes %.0f in every clock",
                  column(lone_fma, "latency"), column(fma, "rate"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    allocate_chains();
    const double fp32_lanes = gpu_spec(SPEC_FP32_LANES);
    const double fp64_lanes =
        fp32_lanes / gpu_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    const double padded = 1 + gpu_spec(SPEC_NOPS_PER_FP64);
    /* Before Volta a 32-bit multiply is made of 16-bit ones, and has no lanes of its own. */
    const double multiply_lanes = gpu_spec(SPEC_INT32_MULTIPLY_LANES);

    add<float, fp32_fma>("fp32_fma", fp32_lanes);
    add<float, fp32_add>("fp32_add", fp32_lanes);
    add<double, fp64_fma>("fp64_fma", fp64_lanes, padded);
    add<uint32_t, int_add>("int_add", NAN);
    add<uint32_t, int_shift>("int_shift", gpu_spec(SPEC_INT32_SHIFT_LANES));
    add<uint32_t, int_multiply>("int_multiply", multiply_lanes, multiply_lanes > 0 ? 1 : NAN);
    add<uint32_t, int_divide, LONG_LOOP / 16>("int_divide", NAN, NAN);
    add<float, fp32_rsqrt>("fp32_rsqrt", gpu_spec(SPEC_SPECIAL_FUNCTION_LANES));
    add<uint32_t, int_to_fp32>("int_to_fp32", NAN);
    add<float, fp32_to_fp64>("fp32_to_fp64", gpu_spec(SPEC_FP64_CONVERSION_LANES), padded);
    bench_measure();
    conclude();
    return bench_finish();
}
