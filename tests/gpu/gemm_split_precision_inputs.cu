/* The guarded split product on hostile inputs. It must take the expected route, put infinities and
 * NaN where a plain FP32 loop does, and have at most twice that loop's error against FP64.
 *
 * Toolkit: 11.0
 */
#include "../../micro/kernels/gemm_split_precision/problem.cuh"
#include "worst_error.cuh"

#include <float.h>

static const int DEPTH = 2051;
static const gemm_shape SHAPE = {261, 389, DEPTH};
static const int THREE = 3, SIX = 6, FP32 = BY_FP32_UNITS;

/* Each kind gives its name, its route, and a number of A or of B. `line` is A's row or B's column,
 * `u` and `v` are uniform in [-1, 1), and `full` lies between 1 and 2 with a random sign. */
/* clang-format off */
#define EACH_KIND(KIND)                                                                            \
    KIND(uniform, THREE, u)                                                                        \
    KIND(one_signed, THREE, fabsf(u))                                                              \
    KIND(constant, THREE, of_a ? 1 / 3.0f : 0.1f)                                                  \
    KIND(small_integers, THREE, rintf(30 * u))                                                     \
    KIND(rectified, THREE, of_a ? fmaxf(u, 0) : full)                                              \
    KIND(zero_lines, THREE, line % 5 && k % 17 ? u : 0)                                            \
    KIND(cancelling, SIX, of_a || k % 2 ? in_pairs : -in_pairs * (1 + 1e-6f * v))                \
    KIND(opposed, THREE, ldexpf(u, (of_a ? 126 : -126) * of_k))                                    \
    KIND(scaled_lines, THREE, ldexpf(u, 50 * of_line))                                             \
    KIND(subnormal_a, THREE, ldexpf(u, of_a ? -130 : 100))                                         \
    KIND(subnormal_c, THREE, ldexpf(fabsf(u), -72))                                                \
    KIND(largest, THREE, of_a ? copysignf(FLT_MAX, u) : ldexpf(u, -20))                            \
    KIND(not_finite, THREE, now_and_then_not_finite(u, chance))                                    \
    KIND(wide_rows, SIX, ldexpf(full, 50 * v))                                                     \
    KIND(large_meets_small, SIX, ldexpf(u, k % 2 == of_a && line % 2 ? -30 : 0))                   \
    KIND(one_term_rules, SIX, k == DEPTH / 2 ? 1000 * full : u)                                    \
    KIND(diagonal, SIX, of_a || k == line ? full : 0)                                              \
    KIND(permutation, SIX, of_a ? k == 7 * line : full)                                            \
    KIND(triangular, SIX, k <= line ? u : 0)                                                       \
    KIND(sparse, SIX, fabsf(v) < 0.02f ? u : 0)                                                    \
    KIND(sparse_subnormal, SIX, of_a ? ldexpf(full, 20 * v - 130) : k == line ? full : 0)          \
    KIND(sparse_subnormal_c, SIX, fabsf(v) < 0.2f ? ldexpf(fabsf(u), -70) : 0)                     \
    KIND(sparse_largest, SIX, of_a ? copysignf(FLT_MAX, u) : k == line ? ldexpf(full, -12) : 0)    \
    KIND(sparse_not_finite, SIX, now_and_then_not_finite(v < 0.8f ? 0 : u, chance))                \
    KIND(last_term_rules, FP32, k == DEPTH - 2 ? 1000 * full : u)                                  \
    KIND(overflowing, FP32, of_a ? 0.05f * FLT_MAX * u : u)                                        \
    KIND(whole_range, FP32, of_a ? ldexpf(full, 138 * v - 11) : k == line ? 0x1p-20f : 0)          \
    KIND(all_zero, THREE, 0)
/* clang-format on */

#define AS_ENUM(name, route, number) KIND_##name,
#define AS_ROW(name, route, number) {#name, route},
#define AS_CASE(name, route, number) \
    case KIND_##name:                \
        return number;

enum { EACH_KIND(AS_ENUM) KIND_COUNT };

static const struct {
    const char *name;
    int products;
} KINDS[] = {EACH_KIND(AS_ROW)};

static const lesson_plan PLAN = {
    .x = {.name = "mma", .min = 0, .max = 1}, .min_samples = 1, .max_samples = 1};

/* Zeros and tiny numbers are there too, for the infinities to meet. */
static __device__ float now_and_then_not_finite(float number, uint32_t chance)
{
    const float rare[] = {INFINITY, -INFINITY, NAN};
    return chance < 5 ? rare[chance % 3] : chance < 100 ? chance % 2 * 0x1p-45f : number;
}

static __device__ float hostile_number(int kind, bool of_a, int line, int k)
{
    const size_t index = (size_t)line * DEPTH + k;
    const uint32_t seed = of_a ? 10 : 20, chance = random_bits(seed, index) % (10 * DEPTH);
    const float u = (int)random_bits(seed + 1, index) * 0x1p-31f, v = random_float(seed + 2, index);
    const float full = copysignf(1 + (random_bits(seed + 3, index) >> 9) * FLT_EPSILON, u);
    const float in_pairs = random_float(seed + 4, index - k % 2);
    const float of_k = random_float(1, k), of_line = random_float(seed + 5, line);
    switch (kind) {
        EACH_KIND(AS_CASE)
    default:
        return NAN;
    }
}

__global__ void fill_hostile(gemm g, int kind)
{
    EACH_INDEX (i, (size_t)g.m * g.k)
        ((float *)g.a)[i] = hostile_number(kind, true, i / g.k, i % g.k);
    EACH_INDEX (i, (size_t)g.k * g.n)
        ((float *)g.b)[i] = hostile_number(kind, false, i % g.n, i / g.n);
}

/* With no bound, it reports the plain loop's own error. Errors are shares of |A| |B|. */
__global__ void check_against_loop(gemm g, double bound)
{
    EACH_INDEX (i, (size_t)g.m * g.n) {
        float plain = 0;
        double exact = 0, magnitude = 0;
        for (int k = 0; k < g.k; k++) {
            const float a = g.a[i / g.n * g.k + k], b = g.b[(size_t)k * g.n + i % g.n];
            plain = fmaf(a, b, plain);
            exact += (double)a * b;
            magnitude += fabs((double)a * b);
        }
        magnitude = fmax(magnitude, (double)FLT_MIN);
        if (!isfinite(plain))
            expect_equal(i, isnan(plain) ? isnan(g.c[i]) : g.c[i] == plain, true);
        else if (isnan(bound))
            report_error((plain - exact) / magnitude);
        else
            expect_near(i, g.c[i], exact, bound * magnitude);
    }
}

static void reset(const point *p)
{
    fill_hostile<<<WHOLE_GPU>>>(trial.g, p->kind);
}

static void launch(const point *p)
{
    CUDA((p->x ? sgemm_by_survey<ONLY_MMA> : sgemm_by_survey<FASTEST>)(trial.g, trial.workspace,
                                                                       gpu.sm_count, 0));
}

static void verify(const point *p)
{
    check_against_loop<<<WHOLE_GPU>>>(trial.g, NAN);
    check_against_loop<<<WHOLE_GPU>>>(trial.g, 2 * take_worst_error());
    expect_equal(SIZE_MAX, products_chosen(), KINDS[p->kind].products);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    require_split();
    const shape_list shapes = {1, {SHAPE}};
    allocate_trials(&shapes);
    trial.g = reshaped(trial.g, SHAPE);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (int by_mma = 0; by_mma < 2; by_mma++)
            bench_add({.variant = KINDS[kind].name,
                       .x = by_mma,
                       .kind = kind,
                       .reset = reset,
                       .launch = launch,
                       .verify = verify});
    bench_measure();
    return bench_finish();
}
