/* The split-precision GEMMs at awkward shapes, whole and in panels.
 *
 * Toolkit: 11.0
 */
#include "../../micro/kernels/gemm_split_precision/check.cuh"
#include "tensor_shapes.h"

/* Two panels of columns, at odd offsets and pitches, that share one split of A. */
static cudaError_t multiply_in_panels(gemm g, void *workspace, int sm_count, cudaStream_t stream)
{
    void *b_space = (char *)workspace + split_matrix_bytes(g.m, g.k);
    const int width = g.n / 2 | 1;
    split_matrix a, b;
    RETURN_ON_ERROR(split_a(&a, g.a, g.k, g.m, g.k, workspace, stream));
    for (int left = 0; left < g.n; left += width) {
        const int columns = min(width, g.n - left);
        RETURN_ON_ERROR(split_b(&b, g.b + left, g.n, g.k, columns, b_space, stream));
        RETURN_ON_ERROR(multiply_split(a, b, g.c + left, g.n, sm_count, stream));
    }
    return cudaSuccess;
}

/* The FP64 sums with a given patch, shared by WARPS warps in each of BLOCKS blocks if there is room. */
template <int ACROSS, int WARPS, int BLOCKS>
static cudaError_t multiply_by_patch(gemm g, void *workspace, int, cudaStream_t stream)
{
    const patch_kind kind = patch_kind_for<ACROSS>(g);
    const bool room =
        sizeof(double) * BLOCKS * g.m * g.n <= sgemm_split_workspace_bytes(g.m, g.n, g.k);
    const fp64_plan plan = {
        kind, {(int)blocks_for(g.n, kind.cols), WARPS, room ? BLOCKS : 1, (double *)workspace}};
    return run_fp64_plan(g, &plan, stream);
}

typedef struct {
    const char *variant;
    cudaError_t (*multiply)(gemm g, void *workspace, int sm_count, cudaStream_t stream);
    int inputs;
    bool accurate;
} split_case;

static const split_case CASES[] = {
    {"bf16x6_unpromoted", sgemm_split<BF16, UNPROMOTED>, SIGNED, false},
    {"bf16x6", sgemm_split<BF16>, SIGNED, true},
    {"fp16x3", sgemm_split<FP16>, SIGNED, true},
    {"bf16x6_unpromoted_mma", sgemm_split<BF16, UNPROMOTED, ONLY_MMA>, SIGNED, false},
    {"bf16x6_mma", sgemm_split<BF16, PROMOTED, ONLY_MMA>, OPPOSED, true},
    {"fp16x3_mma", sgemm_split<FP16, PROMOTED, ONLY_MMA>, SIGNED, true},
    {"guarded", sgemm_split, SIGNED, true},
    {"fp64_narrow", multiply_by_patch<1, 8, 19>, SPREAD, true},
    {"fp64_middle", multiply_by_patch<2, 1, 2>, OPPOSED, true},
    {"fp64_wide", multiply_by_patch<4, 4, 3>, POSITIVE, true},
    {"opposed_in_panels", multiply_in_panels, OPPOSED, true},
    {"opposed_by_survey", sgemm_by_survey<FASTEST>, OPPOSED, true},
    {"spread_by_survey", sgemm_by_survey<FASTEST>, SPREAD, true},
    {"spread_by_survey_mma", sgemm_by_survey<ONLY_MMA>, SPREAD, true},
};

static void reset(const point *p)
{
    const int m = p->x, n = p->y, k = p->z;
    begin_trial({m, n, k}, ((const split_case *)p->data)->inputs);
}

static void launch(const point *p)
{
    CUDA(((const split_case *)p->data)->multiply(trial.g, trial.workspace, gpu.sm_count, 0));
}

static void verify(const point *p)
{
    record(p, "error", expect_trial_product(((const split_case *)p->data)->accurate));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    require_split();
    shape_list shapes = {};
    for (int i = 0; i < COUNT_OF(SHAPES); i++)
        add_shape(&shapes, {SHAPES[i].m, SHAPES[i].n, SHAPES[i].k});
    allocate_trials(&shapes);
    checker = new_gemm_checker<double>(sizes_for(&shapes).c);
    for (int i = 0; i < COUNT_OF(SHAPES); i++)
        for (int c = 0; c < COUNT_OF(CASES); c++)
            bench_add({.variant = CASES[c].variant,
                       .x = SHAPES[i].m,
                       .y = SHAPES[i].n,
                       .z = SHAPES[i].k,
                       .data = &CASES[c],
                       .reset = reset,
                       .launch = launch,
                       .verify = verify});
    bench_measure();
    return bench_finish();
}
