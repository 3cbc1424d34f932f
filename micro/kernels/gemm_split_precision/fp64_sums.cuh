/* An FP32 GEMM that adds up in FP64, for a C that is thin or small. There cuBLAS cuts each sum into
 * many short ones, which makes it very accurate. Splitting cannot match that, but FP64 can: the
 * product of two floats is exact in it, and the result is rounded to FP32 only once. On the A100 and
 * the H100, the FP64 tensor cores are as fast as the FP32 units.
 *
 * A warp makes a patch of C, and loads its fragments straight from A and B. Several warps of a block
 * can share a patch, and so can several blocks. They take the steps of k in turn. */
#ifndef WARPSCOPE_SPLIT_FP64_SUMS_CUH
#define WARPSCOPE_SPLIT_FP64_SUMS_CUH

#include "../gemm_double_buffer/slice_loader.cuh"
#include "device/dependent_launch.cuh"
#include "device/mma.cuh"

static const int FP64_WARPS = 8, FP64_THREADS = FP64_WARPS * WARP, FP64_BLOCKS_PER_SM = 2;
static const int FP64_DEPTH = 4 * RUN, WIDEST_PATCH = 4;

typedef struct {
    int across;     /* patches in a row of C */
    int warps;      /* of one block that share a patch: a power of two */
    int blocks;     /* that share a patch */
    double *pieces; /* a whole C for each of those blocks, if there are several */
} patch_sharing;

/* A lane's operands for a step: RUN places along k, in its two rows of A and its columns of B. */
template <int ACROSS> struct step_operands {
    floats<RUN> a[2];
    floats<ACROSS> b[RUN];
};

/* Loads COUNT floats, of which the first `present` exist. If ALIGNED, all do or none. */
template <int COUNT, bool ALIGNED>
static __device__ floats<COUNT> load_run(const float *from, int present)
{
    floats<COUNT> run = {};
    if (ALIGNED && present > 0)
        run = *(const floats<COUNT> *)from;
#pragma unroll
    for (int i = 0; i < COUNT && !ALIGNED; i++)
        run.at[i] = i < present ? from[i] : 0;
    return run;
}

/* Where a lane's next operands start, and how much of the matrices is left from there. */
typedef struct {
    const float *a, *b;
    int rows, cols, k;
} operand_cursor;

/* The order of k and of the columns is free, so each lane takes neighbours that load together. */
template <int ACROSS>
static __device__ operand_cursor first_operands(gemm g, int2 corner, int first_k)
{
    const int lane = threadIdx.x % WARP, k = first_k + lane % 4 * RUN;
    const int row = corner.y + lane / 4, column = corner.x + lane / 4 * ACROSS;
    return {g.a + (size_t)row * g.k + k, g.b + (size_t)k * g.n + column, g.m - row, g.n - column,
            g.k - k};
}

/* Loads a step, and moves `stride` places along k. */
template <int ACROSS, bool ALIGNED>
static __device__ step_operands<ACROSS> load_operands(gemm g, operand_cursor *at, int stride)
{
    step_operands<ACROSS> s;
#pragma unroll
    for (int i = 0, row = 0; i < 2; i++, row += MMA_ROWS / 2)
        s.a[i] = load_run<RUN, ALIGNED>(at->a + (size_t)row * g.k, row < at->rows ? at->k : 0);
#pragma unroll
    for (int i = 0; i < RUN; i++)
        s.b[i] = load_run<ACROSS, ALIGNED>(at->b + (size_t)i * g.n, i < at->k ? at->cols : 0);
    at->a += stride;
    at->b += (size_t)stride * g.n;
    at->k -= stride;
    return s;
}

template <int ACROSS>
static __device__ void multiply_in_fp64(double sums[ACROSS][MMA_SUMS],
                                        const step_operands<ACROSS> *s)
{
#pragma unroll
    for (int k = 0; k < RUN; k++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            mma_fp64(sums[j], s->a[0].at[k], s->a[1].at[k], s->b[k].at[j]);
}

/* Adds up the sums of the warps that share a patch, and stores them. */
template <int ACROSS>
static __device__ void store_patch(gemm g, patch_sharing s, int2 corner,
                                   const double sums[ACROSS][MMA_SUMS])
{
    const int cols = ACROSS * MMA_COLS, warp = threadIdx.x / WARP, turn = warp & (s.warps - 1);
    __shared__ double staged[FP64_WARPS][MMA_ROWS][cols + 1];
#pragma unroll
    for (int j = 0; j < ACROSS; j++)
#pragma unroll
        for (int i = 0; i < MMA_SUMS; i++)
            staged[warp][row_of_sum(i)][column_of_sum(i) * ACROSS + j] = sums[j][i];
    __syncthreads();
    for (unsigned i = turn * WARP + threadIdx.x % WARP; i < MMA_ROWS * cols; i += s.warps * WARP) {
        const int row = corner.y + i / cols, column = corner.x + i % cols;
        const size_t at = (size_t)row * g.n + column;
        double sum = 0;
        for (int other = 0; other < s.warps; other++)
            sum += staged[warp - turn + other][i / cols][i % cols];
        if (row < g.m && column < g.n && s.blocks == 1)
            g.c[at] = sum;
        else if (row < g.m && column < g.n)
            s.pieces[blockIdx.y * (size_t)g.m * g.n + at] = sum;
    }
}

/* A patch is ACROSS fragments in a row. */
template <int ACROSS, bool ALIGNED>
__global__ void __launch_bounds__(FP64_THREADS, FP64_BLOCKS_PER_SM)
    sum_in_fp64(gemm g, patch_sharing s)
{
    let_next_kernel_start();
    const unsigned warp = thread_index() / WARP, patch = warp / s.warps;
    const int2 corner =
        make_int2(patch % s.across * ACROSS * MMA_COLS, patch / s.across * MMA_ROWS);
    const int stride = s.blocks * s.warps * FP64_DEPTH;
    const int first_k = (blockIdx.y * s.warps + warp % s.warps) * FP64_DEPTH;
    double sums[ACROSS][MMA_SUMS] = {};
    operand_cursor cursor = first_operands<ACROSS>(g, corner, first_k);
    const bool loads_ahead = ACROSS < WIDEST_PATCH; /* which has no registers to spare */
    step_operands<ACROSS> next = {};
    if (loads_ahead)
        next = load_operands<ACROSS, ALIGNED>(g, &cursor, stride);
#pragma unroll 1
    for (int left = corner.y < g.m ? g.k - first_k : 0; left > 0; left -= stride) {
        const step_operands<ACROSS> earlier = next;
        next = load_operands<ACROSS, ALIGNED>(g, &cursor, stride);
        multiply_in_fp64(sums, loads_ahead ? &earlier : &next);
    }
    store_patch<ACROSS>(g, s, corner, sums);
}

/* So many `lanes`, a power of two, add up each element's pieces. The order is always the same. */
static __global__ void add_pieces(gemm g, patch_sharing s, int lanes)
{
    const size_t count = (size_t)g.m * g.n, at = (unsigned)thread_index() / lanes;
    double sum = 0;
    wait_for_earlier_kernel();
#pragma unroll 8
    for (int piece = threadIdx.x % lanes; piece < s.blocks; piece += lanes)
        sum += at < count ? s.pieces[piece * count + at] : 0;
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    if (at < count && threadIdx.x % lanes == 0)
        g.c[at] = sum;
}

#endif
