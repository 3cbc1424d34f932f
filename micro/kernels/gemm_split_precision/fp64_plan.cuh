/* How to share out a product that is added up in FP64: how wide a patch is, and how many warps and
 * blocks share each. A model counts an SM's clocks for every choice, and the quickest is launched. */
#ifndef WARPSCOPE_SPLIT_FP64_PLAN_CUH
#define WARPSCOPE_SPLIT_FP64_PLAN_CUH

#include "fp64_sums.cuh"

#include <math.h>

typedef struct {
    void (*kernel)(gemm, patch_sharing);
    int cols;
    bool aligned;
} patch_kind;

typedef struct {
    patch_kind kind;
    patch_sharing sharing;
    double clocks;
} fp64_plan;

template <int ACROSS> static inline patch_kind patch_kind_for(gemm g)
{
    const bool aligned = ((uintptr_t)g.a / sizeof(float) | g.k) % RUN == 0 &&
                         ((uintptr_t)g.b / sizeof(float) | g.n) % ACROSS == 0;
    return {aligned ? sum_in_fp64<ACROSS, true> : sum_in_fp64<ACROSS, false>, ACROSS * MMA_COLS,
            aligned};
}

/* The blocks that cover C once. */
static inline int blocks_over_c(gemm g, patch_sharing s)
{
    return blocks_for((size_t)blocks_for(g.m, MMA_ROWS) * s.across * s.warps, FP64_WARPS);
}

/* The costs are round figures from Hopper. Blocks on one SM share its units, but wait side by side. */
static inline double fp64_clocks(gemm g, patch_kind kind, patch_sharing s, int sm_count)
{
    const double per_sum = 0.11, per_line = kind.aligned ? 0.6 : 1.2, per_step = 8; /* of a warp */
    const double per_output = 5, fetch = 500, start = 2300, adding = 3500, per_piece = 2.2;
    const int per_sm = blocks_for((size_t)blocks_over_c(g, s) * s.blocks, sm_count);
    const double steps = blocks_for(blocks_for(g.k, FP64_DEPTH), s.warps * s.blocks);
    const int sums = MMA_ROWS * kind.cols, lines = min(MMA_ROWS, g.m) + min(kind.cols, g.n);
    const double step = FP64_WARPS * (sums * per_sum + lines * per_line + per_step);
    const double pieces = (double)s.blocks * g.m * g.n / sm_count;
    return per_sm * (steps * step + sums * per_output) +
           blocks_for(per_sm, FP64_BLOCKS_PER_SM) * (steps * fetch + start) +
           (s.blocks > 1 ? adding + pieces * per_piece : 0);
}

/* The pieces go to the `workspace`, whose size limits how many blocks can share a patch. */
static inline fp64_plan plan_fp64_sums(gemm g, void *workspace, size_t bytes, int sm_count)
{
    const patch_kind kinds[] = {patch_kind_for<1>(g), patch_kind_for<2>(g),
                                patch_kind_for<WIDEST_PATCH>(g)};
    const double room = fmax(1, (double)bytes / sizeof(double) / g.m / g.n);
    const int most_waves = 4;
    fp64_plan best = {{}, {}, INFINITY};
    for (const patch_kind &kind : kinds)
        for (int warps = 1; warps <= FP64_WARPS; warps *= 2)
            for (int per_sm = 0; per_sm <= most_waves * FP64_BLOCKS_PER_SM; per_sm++) {
                patch_sharing s = {(int)blocks_for(g.n, kind.cols), warps, 1, (double *)workspace};
                const double useful = fmin(room, blocks_for(g.k, warps * FP64_DEPTH));
                s.blocks = (int)fmax(1, fmin(useful, per_sm * sm_count / blocks_over_c(g, s)));
                const double clocks = fp64_clocks(g, kind, s, sm_count);
                if (clocks < best.clocks)
                    best = {kind, s, clocks};
            }
    return best;
}

static inline cudaError_t run_fp64_plan(gemm g, const fp64_plan *plan, cudaStream_t stream)
{
    const patch_sharing s = plan->sharing;
    plan->kind.kernel<<<dim3(blocks_over_c(g, s), s.blocks), FP64_THREADS, 0, stream>>>(g, s);
    RETURN_ON_ERROR(cudaGetLastError());
    if (s.blocks == 1)
        return cudaSuccess;
    const int pieces_a_lane = 8;
    int lanes = 1;
    while (lanes < WARP && lanes * pieces_a_lane < s.blocks)
        lanes *= 2;
    return launch_dependent(add_pieces, blocks_for((size_t)g.m * g.n * lanes, FP64_THREADS),
                            FP64_THREADS, stream, g, s, lanes);
}

#endif
