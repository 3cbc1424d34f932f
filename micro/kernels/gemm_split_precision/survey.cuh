/* A survey finds how large the numbers are in each row, or each column, of a matrix. It calls
 * either a line. It works in octaves, which are logarithms to base 2, so that no sum can overflow.
 * Zeros, infinities and NaN are left out: no scale changes them. */
#ifndef WARPSCOPE_SPLIT_SURVEY_CUH
#define WARPSCOPE_SPLIT_SURVEY_CUH

#include "../gemm/matrices.cuh"
#include "device/dependent_launch.cuh"

/* A dense matrix, or a panel of one. The pitch is in floats. */
typedef struct {
    const float *values;
    size_t pitch;
    int rows, columns;
} float_panel;

/* An entry for each line. All are integers, so the order of the atomics does not matter. */
typedef struct {
    unsigned long long *sums;
    int *counts, *highs, *lows;
    int *exponents; /* not the survey's: the power of two that the line is to be multiplied by */
} line_survey;

/* What a survey says of one line, in octaves. */
typedef struct {
    float highest, lowest, sum;
    int count;
} line_sizes;

/* Scaled or not, a number lies within FAR_OCTAVES of 1. A line with the exponent LEFT_OUT vanishes. */
static const int FAR_OCTAVES = 400, LEFT_OUT = -1000, OCTAVE_STEPS = 256;

/* A thread takes a run of one line, and has a batch of its loads on their way at once. */
static const int SURVEY_THREADS = 128, SURVEY_RUN = 64, SURVEY_BATCH = 16;

static inline size_t survey_bytes(int lines)
{
    return row_pitch<uint16_t>(lines) * (sizeof(long long) + 4 * sizeof(int));
}

/* Takes survey_bytes() from *space. They must be zeroed before the survey. */
static inline line_survey place_survey(char **space, int lines)
{
    const size_t room = row_pitch<uint16_t>(lines);
    unsigned long long *sums = (unsigned long long *)*space;
    int *rest = (int *)(sums + room);
    *space += survey_bytes(lines);
    return {sums, rest, rest + room, rest + 2 * room, rest + 3 * room};
}

static inline __device__ line_sizes sizes_of_line(line_survey s, int line)
{
    const float step = 1.0f / OCTAVE_STEPS;
    return {s.highs[line] * step - FAR_OCTAVES, FAR_OCTAVES - s.lows[line] * step,
            (long long)s.sums[line] * step, s.counts[line]};
}

/* `crossing` has an exponent for each place along the lines, or is NULL. */
typedef struct {
    float_panel of;
    const int *crossing;
    line_survey to;
} survey_job;

/* Looks at up to SURVEY_RUN places of a line: `first`, and every STEP-th after it. */
template <int STEP, bool SCALED>
static __device__ line_sizes survey_run(const float *line, size_t stride, int first, int length,
                                        const int *crossing)
{
    line_sizes s = {-FAR_OCTAVES, FAR_OCTAVES, 0, 0};
    const int count = min(SURVEY_RUN, (length - first + STEP - 1) / STEP);
    const float *from = line + first * stride;
#pragma unroll 1
    for (int done = 0; done < count; done += SURVEY_BATCH) {
        float values[SURVEY_BATCH];
        int exponents[SURVEY_BATCH];
#pragma unroll
        for (int i = 0; i < SURVEY_BATCH; i++, from += STEP * stride) {
            const bool inside = done + i < count;
            values[i] = inside ? __ldg(from) : 0;
            exponents[i] = inside && SCALED ? __ldg(crossing + first + (done + i) * STEP) : 0;
        }
#pragma unroll
        for (int i = 0; i < SURVEY_BATCH; i++) {
            const float octave = __log2f(fabsf(values[i])) + exponents[i];
            if (fabsf(octave) < FAR_OCTAVES)
                s = {fmaxf(s.highest, octave), fminf(s.lowest, octave), s.sum + octave,
                     s.count + 1};
        }
    }
    return s;
}

/* Where a whole warp has shared a line, its lanes first pool what they saw. */
template <bool POOLED> static __device__ void add_to_survey(line_survey to, int line, line_sizes s)
{
#if __CUDA_ARCH__ >= 800
    int high = __float2int_ru((FAR_OCTAVES + s.highest) * OCTAVE_STEPS);
    int low = __float2int_ru((FAR_OCTAVES - s.lowest) * OCTAVE_STEPS);
    int sum = __float2int_rn(s.sum * OCTAVE_STEPS);
    if (POOLED) {
        high = __reduce_max_sync(ALL_LANES, high);
        low = __reduce_max_sync(ALL_LANES, low);
        sum = __reduce_add_sync(ALL_LANES, sum);
        s.count = __reduce_add_sync(ALL_LANES, s.count);
        if (threadIdx.x % WARP)
            return;
    }
    atomicMax(&to.highs[line], high);
    atomicMax(&to.lows[line], low);
    atomicAdd(&to.sums[line], (long long)sum);
    atomicAdd(&to.counts[line], s.count);
#endif
}

/* A warp takes a run of a row, and a thread a run of a column. Either way the loads coalesce. */
static inline HOST_DEVICE size_t row_threads(float_panel p)
{
    return (size_t)p.rows * blocks_for(p.columns, WARP * SURVEY_RUN) * WARP;
}

static inline HOST_DEVICE size_t column_threads(float_panel p)
{
    return (size_t)p.columns * blocks_for(p.rows, SURVEY_RUN);
}

template <bool SCALED>
__global__ void __launch_bounds__(SURVEY_THREADS, 8)
    survey_lines(survey_job rows, survey_job columns, const int *wanted)
{
    follow_earlier_kernel();
    if (wanted && !*wanted)
        return;
    const size_t thread = thread_index(), other = thread - row_threads(rows.of);
    if (thread < row_threads(rows.of)) {
        const float_panel p = rows.of;
        const unsigned warp = thread / WARP, runs = blocks_for(p.columns, WARP * SURVEY_RUN);
        const int row = warp / runs, first = warp % runs * WARP * SURVEY_RUN + thread % WARP;
        add_to_survey<true>(
            rows.to, row,
            survey_run<WARP, SCALED>(p.values + row * p.pitch, 1, first, p.columns, rows.crossing));
    } else if (other < column_threads(columns.of)) {
        const float_panel p = columns.of;
        const int column = other % p.columns, first = other / p.columns * SURVEY_RUN;
        add_to_survey<false>(
            columns.to, column,
            survey_run<1, SCALED>(p.values + column, p.pitch, first, p.rows, columns.crossing));
    }
}

/* One launch surveys the rows of one matrix and the columns of another. Either may be empty. With
 * `wanted`, it does so only if that word on the GPU is not zero. */
template <bool SCALED>
static cudaError_t survey_pair(survey_job rows, survey_job columns, cudaStream_t stream,
                               const int *wanted = NULL)
{
    const int blocks =
        blocks_for(row_threads(rows.of) + column_threads(columns.of), SURVEY_THREADS);
    return launch_dependent(survey_lines<SCALED>, blocks, SURVEY_THREADS, stream, rows, columns,
                            wanted);
}

#endif
