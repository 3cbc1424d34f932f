/* Splits an FP32 matrix into a stack of 16-bit ones that add up to it. Each part is what the
 * earlier ones left over, rounded:
 *
 *   BF16: three parts of 8 bits. They have FP32's range, and hold every number from 2^-110 exactly.
 *   FP16: two parts of 11 bits. Their range is small, so each row of A and each column of B is
 *         first scaled by a power of two. Numbers under 2^-17 of its largest lose bits. */
#ifndef WARPSCOPE_SPLIT_OPERANDS_CUH
#define WARPSCOPE_SPLIT_OPERANDS_CUH

#include "device/mma.cuh"
#include "device/tma.cuh"
#include "survey.cuh"

static constexpr HOST_DEVICE int parts_of(number_type type)
{
    return type == FP16 ? 2 : 3;
}

typedef struct {
    matrix_stack parts;
    const int *exponents; /* what each row of A or column of B was scaled by; NULL for nothing */
} split_matrix;

/* x times 2^exponent. One float cannot hold every factor that is needed, but two can. */
static inline __device__ float scale_by(float x, int exponent)
{
    const int bias = 127, whole = max(-2 * (bias - 1), min(exponent, 2 * bias)), half = whole >> 1;
    return x * __int_as_float((bias + half) << 23) * __int_as_float((bias + whole - half) << 23);
}

/* Rounds to 16 bits, and takes the result away from *rest. The subtraction is exact. */
template <number_type TYPE> static inline __device__ uint16_t take_part(float part, float *rest)
{
    const half as_fp16 = __float2half_rn(part);
    const nv_bfloat16 as_bf16 = __float2bfloat16_rn(part);
    *rest -= TYPE == FP16 ? __half2float(as_fp16) : __bfloat162float(as_bf16);
    return TYPE == FP16 ? __half_raw(as_fp16).x : __nv_bfloat16_raw(as_bf16).x;
}

/* An infinity or a NaN goes in the last part, which meets only the other matrix's first part. A
 * first part is always finite, has its number's sign, and is zero only if its number is. So such
 * a product comes out just as it does in FP32. */
template <number_type TYPE>
static __device__ void split_number(uint16_t (&parts)[parts_of(TYPE)], float x, int exponent)
{
    const float least = ldexpf(1, TYPE == FP16 ? -24 : -133);
    const float most = TYPE == FP16 ? 65504 : ldexpf(255, 120);
    float rest = scale_by(x, exponent);
    const float size = isfinite(x) ? fminf(fabsf(rest), most) : 0;
    parts[0] = take_part<TYPE>(x == 0 ? x : copysignf(fmaxf(size, least), x), &rest);
    if constexpr (TYPE == BF16)
        parts[1] = take_part<TYPE>(isfinite(x) ? rest : 0, &rest);
    parts[parts_of(TYPE) - 1] = take_part<TYPE>(rest, &rest);
}

/* Either list of exponents may be NULL. */
typedef struct {
    float_panel of;
    const int *row_exponents, *column_exponents;
    void *parts;
} split_task;

template <number_type TYPE> static inline matrix_stack parts_in(split_task t)
{
    return {t.parts, parts_of(TYPE), t.of.rows, t.of.columns, row_pitch<uint16_t>(t.of.columns)};
}

/* A thread takes a patch of the matrix, so that it has many loads on their way at once. */
static const int SPLIT_ROWS = 4, SPLIT_COLS = 4, SPLIT_THREADS = 256;

static inline HOST_DEVICE unsigned patches_in(float_panel p)
{
    return blocks_for(p.rows, SPLIT_ROWS) * blocks_for(p.columns, SPLIT_COLS);
}

typedef struct {
    int top, left;
    float at[SPLIT_ROWS][SPLIT_COLS];
    int row_exponents[SPLIT_ROWS], column_exponents[SPLIT_COLS];
} patch;

/* Past the edge, the last row or column is read again. */
static inline __device__ patch load_patch(split_task t, unsigned index)
{
    const unsigned across = blocks_for(t.of.columns, SPLIT_COLS);
    patch p = {(int)(index / across * SPLIT_ROWS), (int)(index % across * SPLIT_COLS)};
#pragma unroll
    for (int i = 0; i < SPLIT_ROWS; i++)
#pragma unroll
        for (int j = 0; j < SPLIT_COLS; j++) {
            const int row = min(p.top + i, t.of.rows - 1);
            const int column = min(p.left + j, t.of.columns - 1);
            p.at[i][j] = __ldg(&t.of.values[row * t.of.pitch + column]);
            if (t.row_exponents && j == 0)
                p.row_exponents[i] = __ldg(&t.row_exponents[row]);
            if (t.column_exponents && i == 0)
                p.column_exponents[j] = __ldg(&t.column_exponents[column]);
        }
    return p;
}

template <number_type TYPE> static __device__ void split_patch(split_task t, const patch *p)
{
    const size_t pitch = row_pitch<uint16_t>(t.of.columns);
#pragma unroll
    for (int i = 0; i < SPLIT_ROWS; i++) {
        uint16_t parts[SPLIT_COLS][parts_of(TYPE)];
#pragma unroll
        for (int j = 0; j < SPLIT_COLS; j++)
            split_number<TYPE>(parts[j], p->at[i][j], p->row_exponents[i] + p->column_exponents[j]);
#pragma unroll
        for (int part = 0; part < parts_of(TYPE); part++) {
            uint16_t *row = (uint16_t *)t.parts + ((size_t)part * t.of.rows + p->top + i) * pitch;
            if (p->top + i < t.of.rows)
                *(ushort4 *)&row[p->left] = {parts[0][part], parts[1][part], parts[2][part],
                                             parts[3][part]};
        }
    }
}

template <number_type TYPE> __global__ void split_into_parts(split_task t)
{
    if (thread_index() >= patches_in(t.of))
        return;
    const patch p = load_patch(t, thread_index());
    split_patch<TYPE>(t, &p);
}

/* What brings a line's largest number to between 2^14 and 2^15, near the top of FP16's range. */
static inline __device__ int fp16_exponent(line_sizes s)
{
    return s.count ? 15 - (int)ceilf(s.highest) : 0;
}

static __global__ void scale_lines_for_fp16(line_survey s, int lines)
{
    EACH_INDEX (line, (size_t)lines)
        s.exponents[line] = fp16_exponent(sizes_of_line(s, line));
}

/* The space for a split matrix: a multiple of 128 bytes, and its start must be one too. */
template <number_type TYPE = BF16> static size_t split_matrix_bytes(int rows, int columns)
{
    return (TYPE == FP16 ? survey_bytes(max(rows, columns)) : 0) +
           (size_t)parts_of(TYPE) * rows * row_pitch<uint16_t>(columns) * sizeof(uint16_t);
}

enum scaled_by { PER_ROW, PER_COLUMN };

template <number_type TYPE>
static cudaError_t split_operand(split_matrix *to, float_panel from, scaled_by by, char *space,
                                 cudaStream_t stream)
{
    split_task task = {from};
    to->exponents = NULL;
    if constexpr (TYPE == FP16) {
        const int lines = by == PER_ROW ? from.rows : from.columns;
        RETURN_ON_ERROR(cudaMemsetAsync(space, 0, survey_bytes(lines), stream));
        const survey_job job = {from, NULL, place_survey(&space, lines)}, none = {};
        RETURN_ON_ERROR(
            survey_pair<false>(by == PER_ROW ? job : none, by == PER_ROW ? none : job, stream));
        scale_lines_for_fp16<<<blocks_for(lines, SPLIT_THREADS), SPLIT_THREADS, 0, stream>>>(job.to,
                                                                                             lines);
        to->exponents = job.to.exponents;
        (by == PER_ROW ? task.row_exponents : task.column_exponents) = to->exponents;
    }
    task.parts = space;
    to->parts = parts_in<TYPE>(task);
    split_into_parts<TYPE>
        <<<blocks_for(patches_in(from), SPLIT_THREADS), SPLIT_THREADS, 0, stream>>>(task);
    return cudaGetLastError();
}

/* These write the parts into split_matrix_bytes() of `space`, and describe them in *to. The pitch
 * is in floats. */
template <number_type TYPE = BF16>
static cudaError_t split_a(split_matrix *to, const float *a, size_t pitch, int m, int k,
                           void *space, cudaStream_t stream)
{
    return split_operand<TYPE>(to, {a, pitch, m, k}, PER_ROW, (char *)space, stream);
}

template <number_type TYPE = BF16>
static cudaError_t split_b(split_matrix *to, const float *b, size_t pitch, int k, int n,
                           void *space, cudaStream_t stream)
{
    return split_operand<TYPE>(to, {b, pitch, k, n}, PER_COLUMN, (char *)space, stream);
}

#endif
