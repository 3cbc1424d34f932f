/* The route through the FP32 units, for inputs that cannot be split. Each sum is made in the order of
 * k, which decides where it overflows. A few blocks take all the tiles in turn, so that the kernel
 * costs little when another route was chosen. */
#ifndef WARPSCOPE_SPLIT_ORDERED_SUMS_CUH
#define WARPSCOPE_SPLIT_ORDERED_SUMS_CUH

#include "../gemm_double_buffer/any_tile.cuh"
#include "choose_route.cuh"

typedef tile_shape<TILE_ROWS / 2, TILE_COLS, 8, 8, 1, 16, 3> half_tile;

template <int WIDTH>
__global__ void __launch_bounds__(TILE_THREADS, TILES_PER_SM)
    whole_tiles_if_chosen(gemm g, const int *products)
{
    if (*products != BY_FP32_UNITS)
        return;
    const int across = blocks_for(g.n, TILE_COLS), tiles = across * blocks_for(g.m, TILE_ROWS);
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const tile_job job = {tile / across * TILE_ROWS, tile % across * TILE_COLS, 0, g.k};
        float sums[THREAD_ROWS][THREAD_COLS] = {};
        sum_double_buffered<WIDTH>(sums, g, job);
        store_sums<WIDTH>(g, sums, job.top, job.left);
        __syncthreads(); /* the next tile reuses the buffers */
    }
}

/* As in any_tile_kernel, C must be at least one tile wide. */
template <int WIDTH>
__global__ void __launch_bounds__(half_tile::THREADS, half_tile::BLOCKS)
    half_tiles_if_chosen(gemm g, const int *products)
{
    if (*products != BY_FP32_UNITS)
        return;
    __shared__ tile_memory<half_tile> shared;
    const int rows = half_tile::ROWS, across = blocks_for(g.n, TILE_COLS);
    const int tiles = across * blocks_for(g.m, rows);
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int own_left = tile % across * TILE_COLS;
        const tile_job job = {tile / across * rows, min(own_left, g.n - TILE_COLS), 0, g.k};
        float sums[half_tile::PATCH_ROWS][half_tile::PATCH_COLS] = {};
        sum_tile<half_tile, WIDTH>(sums, g, job, shared.buffers);
        write_tile<half_tile, WIDTH>(g, job, own_left - job.left, sums, &shared.staged);
    }
}

/* Half tiles are a little less efficient, so they must leave the busiest SM less to do. */
static inline bool halves_pay(gemm g, int sm_count)
{
    const size_t across = blocks_for(g.n, TILE_COLS);
    const double wholes = blocks_for(across * blocks_for(g.m, TILE_ROWS), sm_count);
    const double halves = blocks_for(across * blocks_for(g.m, half_tile::ROWS), sm_count);
    return g.n >= TILE_COLS && (halves / 2 < 0.95 * wholes || wholes < TILES_PER_SM);
}

/* It runs only if the word on the GPU at `products` asks for the FP32 units. */
static inline cudaError_t multiply_in_order(gemm g, const int *products, int sm_count,
                                            cudaStream_t stream)
{
    const bool wide = rows_are_aligned(g);
    if (halves_pay(g, sm_count))
        (wide ? half_tiles_if_chosen<RUN>
              : half_tiles_if_chosen<
                    1>)<<<sm_count * half_tile::BLOCKS, half_tile::THREADS, 0, stream>>>(g,
                                                                                         products);
    else
        (wide ? whole_tiles_if_chosen<RUN>
              : whole_tiles_if_chosen<1>)<<<sm_count * TILES_PER_SM, TILE_THREADS, 0, stream>>>(
            g, products);
    return cudaGetLastError();
}

#endif
