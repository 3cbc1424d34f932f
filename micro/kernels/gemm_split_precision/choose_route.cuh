/* Decides on the GPU how many products the inputs need, and how to scale them.
 *
 * Column k of A meets only row k of B. So multiplying one by a power of two, and dividing the other
 * by it, leaves C as it was. This balancing gives both the same geometric mean.
 *
 * Three FP16 products hold a term to about 22 bits, and hold nothing under 2^-39 of the largest
 * term that the row and the column could make. Neither shows if the sum of |a||b| is several times
 * that largest term. Working the sum out would be a GEMM in itself. But a mean is never less than
 * the geometric mean, and the geometric mean of |a||b| needs only a row's and a column's own. So
 * the surveys give a floor under every sum, whichever numbers meet.
 *
 * SGEMM's error grows with its running sums. Where neighbouring terms cancel, those stay small and
 * SGEMM is better than 22 bits can match. A few samples of the sums show whether that is so.
 *
 * Inputs that fail either test take six BF16 products. Those need no scale, except that very small
 * numbers are lifted clear of underflow. If there is no room for the lift, or if a sum could
 * overflow, only the FP32 units give SGEMM's result. So too if one of the last terms outweighs the
 * rest: SGEMM then rounds a large sum only once or twice, which the tensor cores cannot match. */
#ifndef WARPSCOPE_SPLIT_CHOOSE_ROUTE_CUH
#define WARPSCOPE_SPLIT_CHOOSE_ROUTE_CUH

#include "device/random.h"
#include "split_products.cuh"

static const int BY_FP32_UNITS = 0; /* the route that makes no 16-bit products */

/* What matters of a whole matrix. All but `zeros` are in octaves. */
typedef struct {
    float highest, lowest;
    float zeros;     /* the most in one row of A, or one column of B */
    float shortfall; /* the most by which such a line's other numbers, in all, miss its largest */
} matrix_sizes_seen;

typedef struct {
    int products; /* the route: 3, 6 or BY_FP32_UNITS */
    int lifts[2]; /* the exponents of all A and all B, for six products */
    bool cancels; /* neighbouring terms cancel in nearly every sample */
    float reach;  /* no sum of |a||b| is above this, in octaves */
    matrix_sizes_seen of[2];
} split_verdict;

/* ---- The rules ---- */

static const int FLOAT_TOP = 128; /* the octave at which FP32 and BF16 overflow */

static inline HOST_DEVICE int balancing_exponent(line_sizes a, line_sizes b)
{
    return (int)rintf((b.sum / b.count - a.sum / a.count) / 2);
}

/* [show] Three products will do if every sum of |a||b| is far above the largest possible term */
static inline HOST_DEVICE bool three_products_suffice(const split_verdict *v, int k)
{
    /* At least this many terms of each sum are not zero. */
    const float terms = k - v->of[0].zeros - v->of[1].zeros;
    /* Their geometric mean is at most this many octaves under the largest possible term. */
    const float below = (v->of[0].shortfall + v->of[1].shortfall) / terms;
    /* No term may be over a quarter of a sum, and what k terms lose to FP16's range, 2^-38 each,
     * must stay under half of FP32's rounding, 2^-25. */
    const float wanted = fmaxf(4, k / 8192.0f);
    return terms > 0 && terms * exp2f(-below) >= wanted;
}
/* [end] */

/* `late` is the largest typical term at the last few places of k, and `early` the largest possible
 * term before them. Both are in octaves. */
static inline HOST_DEVICE bool ends_in_a_large_term(float early, float late, int k)
{
    return late - early > log2f(fmaxf(4, k / 16.0f));
}

/* Sets the lifts, and returns whether there is room for them. BF16's last bit is worth 2^-133, 16
 * octaves above FP32's. The tensor cores' own last bit must lie well below that of C. */
static inline HOST_DEVICE bool lift_for_bf16(split_verdict *v)
{
    const int exact_from = -109, subnormal_gap = 16, guard_bits = 6;
    for (int i = 0; i < 2; i++)
        v->lifts[i] = v->of[i].lowest < exact_from ? subnormal_gap : 0;
    if (v->of[0].lowest + v->of[1].lowest < exact_from && !v->lifts[0] && !v->lifts[1])
        for (int i = 0; i < 2; i++) /* the matrix with more room takes them */
            v->lifts[i] = i == (v->of[0].highest > v->of[1].highest) ? guard_bits : 0;
    for (int i = 0; i < 2; i++)
        if (v->lifts[i] && v->of[i].highest + v->lifts[i] > FLOAT_TOP - 1)
            return false;
    return v->reach + v->lifts[0] + v->lifts[1] < FLOAT_TOP;
}

static inline HOST_DEVICE void choose_products(split_verdict *v, int k)
{
    const bool six_fit = lift_for_bf16(v);
    if (!v->cancels && three_products_suffice(v, k))
        v->products = products_of(FP16);
    else
        v->products = six_fit ? products_of(BF16) : BY_FP32_UNITS;
}

/* ---- The kernels: one block each, as they read only the surveys ---- */

static const int JUDGE_THREADS = WARP * WARP;

/* Every thread gets the sum of all their values, or the largest. */
template <bool SUM> static __device__ float pool_in_block(float value)
{
    __shared__ float of_warp[WARP];
    for (int round = 0; round < 2; round++) {
#pragma unroll
        for (int distance = WARP / 2; distance > 0; distance /= 2) {
            const float other = __shfl_xor_sync(ALL_LANES, value, distance);
            value = SUM ? value + other : fmaxf(value, other);
        }
        if (round == 0 && threadIdx.x % WARP == 0)
            of_warp[threadIdx.x / WARP] = value;
        __syncthreads();
        if (round == 0)
            value = of_warp[threadIdx.x % WARP];
    }
    return value;
}

/* `a` is the survey of A's columns, and `b` that of B's rows. These can already show that only the
 * FP32 units will do, and then the other surveys are left out. */
static __global__ void __launch_bounds__(JUDGE_THREADS)
    balance_along_k(split_verdict *v, line_survey a, line_survey b, int k)
{
    follow_earlier_kernel();
    const int first_late = k - min(SPLIT_DEPTH, k / 2);
    float early = -2 * FAR_OCTAVES, late = -2 * FAR_OCTAVES;
    float reach = 0, highest[2] = {-FAR_OCTAVES, -FAR_OCTAVES};
    float lowest[2] = {FAR_OCTAVES, FAR_OCTAVES};
#pragma unroll 4
    for (int line = threadIdx.x; line < k; line += JUDGE_THREADS) {
        const line_sizes s[2] = {sizes_of_line(a, line), sizes_of_line(b, line)};
        const bool adds_nothing = !s[0].count || !s[1].count;
        a.exponents[line] = adds_nothing ? LEFT_OUT : balancing_exponent(s[0], s[1]);
        b.exponents[line] = adds_nothing ? LEFT_OUT : -balancing_exponent(s[0], s[1]);
        reach += exp2f(s[0].highest + s[1].highest - FLOAT_TOP);
        if (line < first_late)
            early = fmaxf(early, s[0].highest + s[1].highest);
        else if (!adds_nothing)
            late = fmaxf(late, s[0].sum / s[0].count + s[1].sum / s[1].count);
        for (int i = 0; i < 2; i++) {
            highest[i] = fmaxf(highest[i], s[i].highest);
            lowest[i] = fminf(lowest[i], s[i].lowest);
        }
    }
    const float rounding_room = 1.02f; /* a first part can be a little larger than its number */
    reach = FLOAT_TOP + log2f(rounding_room * pool_in_block<true>(reach));
    for (int i = 0; i < 2; i++) {
        highest[i] = pool_in_block<false>(highest[i]);
        lowest[i] = -pool_in_block<false>(-lowest[i]);
    }
    early = pool_in_block<false>(early);
    late = pool_in_block<false>(late);
    const bool may_split = reach < FLOAT_TOP && !ends_in_a_large_term(early, late, k);
    const int products = may_split ? products_of(BF16) : BY_FP32_UNITS;
    if (threadIdx.x == 0)
        *v = {products, {}, false, reach, {{highest[0], lowest[0]}, {highest[1], lowest[1]}}};
}

/* A line of nothing but zeros makes zeros by any route, so it has no say. */
static inline __device__ void find_weakest_line(matrix_sizes_seen *to, line_survey s, int lines,
                                                int k)
{
    float zeros = 0, shortfall = 0;
#pragma unroll 4
    for (int line = threadIdx.x; line < lines; line += JUDGE_THREADS) {
        const line_sizes sizes = sizes_of_line(s, line);
        s.exponents[line] = fp16_exponent(sizes);
        if (sizes.count) {
            zeros = fmaxf(zeros, k - sizes.count);
            shortfall = fmaxf(shortfall, sizes.count * sizes.highest - sizes.sum);
        }
    }
    to->zeros = pool_in_block<false>(zeros);
    to->shortfall = pool_in_block<false>(shortfall);
}

/* Each warp adds up 32 neighbouring terms of one element of C. Terms of random sign come to under
 * an eighth of their sizes two times in five, and so hardly ever in seven samples out of eight. */
static inline __device__ bool neighbours_cancel(gemm g)
{
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const size_t row = random_bits(1, warp) % g.m, column = random_bits(2, warp) % g.n;
    const size_t k = random_bits(3, warp) % blocks_for(g.k, WARP) * WARP + lane;
    const float term = k < (size_t)g.k ? g.a[row * g.k + k] * g.b[k * g.n + column] : 0;
    const bool cancels = 8 * fabsf(warp_sum(term)) < warp_sum(fabsf(term));
    return __syncthreads_count(cancels) >= JUDGE_THREADS / 8 * 7;
}

/* `a` is the survey of A's rows and `b` that of B's columns, both as balanced. */
static __global__ void __launch_bounds__(JUDGE_THREADS)
    choose_route(split_verdict *verdict, line_survey a, line_survey b, gemm g)
{
    follow_earlier_kernel();
    split_verdict v = *verdict;
    if (v.products == BY_FP32_UNITS)
        return;
    v.cancels = neighbours_cancel(g);
    find_weakest_line(&v.of[0], a, g.m, g.k);
    find_weakest_line(&v.of[1], b, g.n, g.k);
    choose_products(&v, g.k);
    if (threadIdx.x == 0)
        *verdict = v;
    if (v.products != products_of(BF16))
        return;
    EACH_INDEX (row, (size_t)g.m)
        a.exponents[row] = v.lifts[0];
    EACH_INDEX (column, (size_t)g.n)
        b.exponents[column] = v.lifts[1];
}

#endif
