/* Rung 10: the tile is chosen from the shape. A large tile needs the fewest loads for each
 * multiply-add. But a small C has too few large tiles for the SMs, and a narrow C leaves much of
 * each one empty. So the kernel is built for several tiles. A model predicts the time of each, with
 * and without sharing along k, and the quickest is launched. This is the routine to copy out.
 *
 *   tile_shape.cuh    a tile's sizes            any_tile.cuh    the kernel
 *   quad_loader.cuh   from A and B, any rows    tile_plan.cuh   the model
 *   tile_output.cuh   to C, any rows
 *
 * As in rung 9, the last bits of tiles that are shared can differ from run to run. */
#ifndef WARPSCOPE_SGEMM_CHOSEN_TILE_CUH
#define WARPSCOPE_SGEMM_CHOSEN_TILE_CUH

#include "tile_plan.cuh"

static const int NARROWEST_TILE = 32, ZEROING_THREADS = 256;

typedef tile_shape<TILE_ROWS, TILE_COLS, THREAD_ROWS, THREAD_COLS, 1, SLICE_DEPTH, TILES_PER_SM>
    largest_tile;

template <typename TILE> static inline tile_kernel *aligned_kernel(void)
{
    return any_tile_kernel<TILE, RUN>;
}

/* For this one case, rung 9's own kernel is a little faster. */
template <> inline tile_kernel *aligned_kernel<largest_tile>(void)
{
    return stream_k_kernel<RUN>;
}

template <typename TILE> static inline tile_facts facts_of(gemm g, gpu_sms sms)
{
    const int reserved_bytes = 1024; /* what CUDA keeps of shared memory for each block */
    const int room = sms.shared_bytes / (sizeof(tile_memory<TILE>) + reserved_bytes);
    const bool wide = rows_are_aligned(g);
    tile_kernel *const kernel = wide ? aligned_kernel<TILE>() : any_tile_kernel<TILE, 1>;
    return {kernel,
            TILE::ROWS,
            TILE::COLS,
            TILE::DEPTH,
            TILE::GROUPS,
            TILE::THREADS,
            TILE::PATCH_ROWS,
            TILE::PATCH_COLS,
            wide ? RUN : 1,
            room < TILE::BLOCKS ? room : TILE::BLOCKS,
            kernel == aligned_kernel<largest_tile>()};
}

static const int TILE_KINDS = 8;

typedef struct {
    tile_facts at[TILE_KINDS];
} tile_list;

/* The sizes are those of the tile and of a thread's patch, and then the groups, steps and blocks. */
static inline tile_list list_tiles(gemm g, gpu_sms sms)
{
    return {{facts_of<largest_tile>(g, sms), facts_of<tile_shape<64, 128, 8, 8, 1, 16, 3>>(g, sms),
             facts_of<tile_shape<128, 64, 8, 8, 1, 16, 3>>(g, sms),
             facts_of<tile_shape<64, 64, 8, 8, 2, 8, 3>>(g, sms),
             facts_of<tile_shape<64, 64, 8, 4, 1, 16, 4>>(g, sms),
             facts_of<tile_shape<32, 128, 8, 8, 2, 8, 3>>(g, sms),
             facts_of<tile_shape<32, 64, 8, 8, 4, 8, 3>>(g, sms),
             facts_of<tile_shape<16, NARROWEST_TILE, 4, 4, 8, 8, 3>>(g, sms)}};
}

/* C must have at least NARROWEST_TILE columns. */
static inline tile_plan plan_product(gemm g, gpu_sms sms)
{
    const tile_list tiles = list_tiles(g, sms);
    tile_plan best = {{}, {}, INFINITY};
    for (int i = 0; i < TILE_KINDS; i++)
        if (g.n >= tiles.at[i].cols)
            consider_tile(&best, shape_of(g), &tiles.at[i], sms);
    return best;
}

static __global__ void zero_floats_kernel(float *floats, size_t count)
{
    let_next_kernel_start();
    EACH_INDEX (i, count)
        floats[i] = 0;
}

/* The shared tiles are added to, so they must start at zero. From Hopper on, the product starts
 * while they are still being zeroed. */
static inline cudaError_t run_plan(gemm g, const tile_plan *plan, int sm_count, cudaStream_t stream)
{
    const tile_schedule s = plan->schedule;
    const tile_facts *tile = &plan->tile;
    if (s.shared_slices) {
        const size_t top = s.whole_tiles / s.tiles_across * tile->rows;
        zero_floats_kernel<<<sm_count, ZEROING_THREADS, 0, stream>>>(g.c + top * g.n,
                                                                     (g.m - top) * g.n);
        RETURN_ON_ERROR(cudaGetLastError());
        if (!tile->from_rung_9)
            return launch_dependent(tile->kernel, blocks_in(s), tile->threads, stream, g, s);
    }
    tile->kernel<<<blocks_in(s), tile->threads, 0, stream>>>(g, s);
    return cudaGetLastError();
}

static inline cudaError_t sgemm_chosen_tile(gemm g, int sm_count, cudaStream_t stream)
{
    if (g.n < NARROWEST_TILE)
        return sgemm_stream_k(g, sm_count, stream);
    gpu_sms sms = {};
    RETURN_ON_ERROR(describe_sms(&sms, sm_count));
    const tile_plan plan = plan_product(g, sms);
    return run_plan(g, &plan, sm_count, stream);
}

#endif
