/* Names for the PTX by which one warp uses a tensor core: mma, for matrix multiply-accumulate.
 * The warp multiplies 16 rows of A by 8 columns of B, over 32 bytes of k. Every operand is spread
 * over its lanes' registers, and a lane's share is called a fragment.
 * With g = lane / 4 and t = lane % 4, and k counted in words of 4 bytes, a lane holds:
 *
 *   a[0]  row g, word t         a[2]  row g, word t + 4         b[0]  column g, word t
 *   a[1]  row g + 8, word t     a[3]  row g + 8, word t + 4     b[1]  column g, word t + 4
 *
 *   sums[0], sums[1]  row g, columns 2 t and 2 t + 1
 *   sums[2], sums[3]  row g + 8, the same columns */
#ifndef WARPSCOPE_MMA_CUH
#define WARPSCOPE_MMA_CUH

#include "device/async_copy.cuh"
#include "device/threads.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

static const int MMA_ROWS = 16, MMA_COLS = 8, MMA_DEPTH_BYTES = 32, MMA_SUMS = 4;

enum number_type { FP64, TF32, FP16, BF16, FP8 /* E4M3 */, INT8 };

static constexpr HOST_DEVICE int number_bytes(number_type type)
{
    return type == FP64 ? 8 : type == TF32 ? 4 : type == FP16 || type == BF16 ? 2 : 1;
}

/* The first architecture on which mma() takes the type. */
static constexpr HOST_DEVICE int mma_first_arch(number_type type)
{
    return type == FP16 || type == INT8 ? 75 : type == FP8 ? 89 : 80;
}

/* What products of each type are added up in. */
/* clang-format off */
template <number_type TYPE> struct sum_type { typedef float is; };
template <> struct sum_type<FP64> { typedef double is; };
template <> struct sum_type<INT8> { typedef int is; };
template <number_type TYPE> using sum_of = typename sum_type<TYPE>::is;
/* clang-format on */

/* Where the lane's sums[i] belongs, in a row of fragments that lie side by side. */
static inline __device__ int row_of_sum(int i)
{
    return threadIdx.x % WARP / 4 + i / 2 % 2 * 8;
}

static inline __device__ int column_of_sum(int i)
{
    return i / MMA_SUMS * MMA_COLS + threadIdx.x % 4 * 2 + i % 2;
}

#define MMA_SYNC(shape_and_types, as)                                               \
    asm volatile("mma.sync.aligned." shape_and_types                                \
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                 : as(sums[0]), as(sums[1]), as(sums[2]), as(sums[3])               \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

/* Turing has only smaller shapes, so the product is made in pieces. */
static inline __device__ void mma_turing(float *sums, const uint32_t a[4], const uint32_t b[2])
{
#pragma unroll
    for (int k = 0; k < 2; k++)
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                     : "r"(a[2 * k]), "r"(a[2 * k + 1]), "r"(b[k]));
}

static inline __device__ void mma_turing(int *sums, const uint32_t a[4], const uint32_t b[2])
{
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm volatile(
            "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
            : "r"(a[i]), "r"(b[i / 2]));
}

/* A lane has one double of row g, of row g + 8 and of column g. Ampere takes 8 rows at a time. */
static inline __device__ void mma_fp64(double *sums, double upper, double lower, double column)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                 " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                 : "d"(upper), "d"(lower), "d"(column));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
    for (int i = 0; i < 2; i++)
        asm volatile(
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(sums[2 * i]), "+d"(sums[2 * i + 1])
            : "d"(i ? lower : upper), "d"(column));
#else
    (void)sums, (void)upper, (void)lower, (void)column;
#endif
}

#ifdef __CUDA_ARCH__
static const int COMPILED_ARCH = __CUDA_ARCH__ / 10;
#else
static const int COMPILED_ARCH = 0;
#endif

/* sums += A B. It does nothing before mma_first_arch(). FP8 needs CUDA 12.4 as well. */
template <number_type TYPE>
static inline __device__ void mma(sum_of<TYPE> *sums, const uint32_t a[4], const uint32_t b[2])
{
    if constexpr (COMPILED_ARCH < mma_first_arch(TYPE))
        (void)sums, (void)a, (void)b;
    else if constexpr (TYPE == FP64)
        mma_fp64(sums, __hiloint2double(a[2], a[0]), __hiloint2double(a[3], a[1]),
                 __hiloint2double(b[1], b[0]));
    else if constexpr (COMPILED_ARCH == 75)
        mma_turing(sums, a, b);
    else if constexpr (TYPE == TF32)
        MMA_SYNC("m16n8k8.row.col.f32.tf32.tf32.f32", "+f");
    else if constexpr (TYPE == FP16)
        MMA_SYNC("m16n8k16.row.col.f32.f16.f16.f32", "+f");
    else if constexpr (TYPE == BF16)
        MMA_SYNC("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
    else if constexpr (TYPE == FP8)
        MMA_SYNC("m16n8k32.row.col.f32.e4m3.e4m3.f32", "+f");
    else
        MMA_SYNC("m16n8k32.row.col.s32.s8.s8.s32", "+r");
}

/* ---- Between shared memory and fragments ---- */

/* These move four matrices of 8 by 8 16-bit numbers. Lane 8 i + r names row r of matrix i, and
 * words[i] is the lane's share of that matrix. Loads need sm_75, and stores sm_90. */
static inline __device__ void load_matrices(uint32_t words[4], const void *row)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(row))
                 : "memory");
}

static inline __device__ void load_matrices_transposed(uint32_t words[4], const void *row)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(row))
                 : "memory");
}

static inline __device__ void store_matrices(void *row, const uint32_t words[4])
{
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0, %1, %2, %3};"
                 :
                 : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]),
                   "r"(shared_address(row))
                 : "memory");
}

static inline __device__ void store_matrices_transposed(void *row, const uint32_t words[4])
{
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], {%0, %1, %2, %3};"
                 :
                 : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]),
                   "r"(shared_address(row))
                 : "memory");
}

/* Transposes one such matrix among the warp's registers. */
static inline __device__ uint32_t transpose_matrix(uint32_t word)
{
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(word));
    return word;
}

/* copy_async<16>() for the end of a row: it reads only `bytes`, and fills up with zeros. */
static inline __device__ void copy_async_part(void *to_shared, const void *from, uint32_t bytes)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to_shared)),
                 "l"(from), "r"(bytes)
                 : "memory");
}

/* Where a row of 128 bytes keeps each of its 16-byte pieces, so that the same piece of 8 rows falls
 * in 8 different groups of banks. TMA and wgmma call this the 128-byte swizzle. */
static inline __device__ int swizzled(int row, int piece)
{
    return piece ^ row % 8;
}

/* Rounds two sums to BF16, and packs them as they lie in memory. */
static inline __device__ uint32_t pack_bf16(float first, float second)
{
    uint32_t word;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(second), "f"(first));
    return word;
}

#endif
