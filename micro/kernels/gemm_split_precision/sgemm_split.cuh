/* An FP32 GEMM that is as accurate as SGEMM on any inputs, and uses the tensor cores where they
 * pay. The host picks by the shape alone. The GPU then picks by the numbers:
 *
 *   survey along k -> balance -> survey rows and columns -> choose -> split -+-> three FP16 products
 *                                                                            +-> six BF16 products
 *                                                                            +-> the FP32 units
 *
 * All three last kernels are queued, and two of them return at once. So the host never waits, and
 * the whole can be captured in a graph. */
#ifndef WARPSCOPE_SGEMM_SPLIT_CUH
#define WARPSCOPE_SGEMM_SPLIT_CUH

#include "choose_route.cuh"
#include "fixed_split.cuh"
#include "ordered_sums.cuh"
#include "splitting_pays.cuh"
#include "unsplit.cuh"

static __global__ void __launch_bounds__(SPLIT_THREADS, 3)
    split_as_chosen(const split_verdict *verdict, split_task a, split_task b)
{
    follow_earlier_kernel();
    const bool of_a = thread_index() < patches_in(a.of);
    const unsigned index = thread_index() - (of_a ? 0 : patches_in(a.of));
    const split_task task = of_a ? a : b;
    const int products = verdict->products, lift = verdict->lifts[!of_a];
    if (index >= patches_in(task.of) || products == BY_FP32_UNITS)
        return;
    patch p = load_patch(task, index);
    if (products == products_of(FP16))
        return split_patch<FP16>(task, &p);
#pragma unroll
    for (int i = 0; i < SPLIT_ROWS * SPLIT_COLS; i++) { /* for BF16, the lift is the only scale */
        p.row_exponents[i / SPLIT_COLS] = lift;
        p.column_exponents[i % SPLIT_COLS] = 0;
    }
    split_patch<BF16>(task, &p);
}

static inline size_t verdict_and_survey_bytes(int m, int n, int k)
{
    return LINE_BYTES + survey_bytes(m) + survey_bytes(n) + 2 * survey_bytes(k);
}

/* The workspace starts on a multiple of 128 bytes, as memory from cudaMalloc() does. */
static inline size_t sgemm_split_workspace_bytes(int m, int n, int k)
{
    return verdict_and_survey_bytes(m, n, k) + sgemm_split_workspace_bytes<BF16>(m, n, k);
}

/* The GPU's part, at any shape. It leaves a split_verdict at the start of the workspace. */
template <split_instruction BY = FASTEST>
static cudaError_t sgemm_by_survey(gemm g, void *workspace, int sm_count, cudaStream_t stream)
{
    split_verdict *verdict = (split_verdict *)workspace;
    char *space = (char *)workspace + LINE_BYTES;
    const line_survey a_rows = place_survey(&space, g.m), a_columns = place_survey(&space, g.k);
    const line_survey b_rows = place_survey(&space, g.k), b_columns = place_survey(&space, g.n);
    const split_task a = {
        {g.a, (size_t)g.k, g.m, g.k}, a_rows.exponents, a_columns.exponents, space};
    const split_task b = {{g.b, (size_t)g.n, g.k, g.n},
                          b_rows.exponents,
                          b_columns.exponents,
                          space + split_matrix_bytes(g.m, g.k)};

    RETURN_ON_ERROR(cudaMemsetAsync(workspace, 0, verdict_and_survey_bytes(g.m, g.n, g.k), stream));
    RETURN_ON_ERROR(survey_pair<false>({b.of, NULL, b_rows}, {a.of, NULL, a_columns}, stream));
    RETURN_ON_ERROR(launch_dependent(balance_along_k, 1, JUDGE_THREADS, stream, verdict, a_columns,
                                     b_rows, g.k));
    const int *products = &verdict->products;
    RETURN_ON_ERROR(survey_pair<true>({a.of, a_columns.exponents, a_rows},
                                      {b.of, b_rows.exponents, b_columns}, stream, products));
    RETURN_ON_ERROR(
        launch_dependent(choose_route, 1, JUDGE_THREADS, stream, verdict, a_rows, b_columns, g));

    const int blocks = blocks_for(patches_in(a.of) + patches_in(b.of), SPLIT_THREADS);
    RETURN_ON_ERROR(launch_dependent(split_as_chosen, blocks, SPLIT_THREADS, stream,
                                     (const split_verdict *)verdict, a, b));
    RETURN_ON_ERROR((multiply_split<FP16, PROMOTED, BY>({parts_in<FP16>(a), a_rows.exponents},
                                                        {parts_in<FP16>(b), b_columns.exponents},
                                                        g.c, g.n, sm_count, stream, products)));
    RETURN_ON_ERROR((multiply_split<BF16, KEPT_APART, BY>({parts_in<BF16>(a), a_rows.exponents},
                                                          {parts_in<BF16>(b), b_columns.exponents},
                                                          g.c, g.n, sm_count, stream, products)));
    return multiply_in_order(g, products, sm_count, stream);
}

/* [fast] The shape decides whether to split at all, and the numbers decide how */
static inline cudaError_t sgemm_split(gemm g, void *workspace, int sm_count, cudaStream_t stream)
{
    int arch = 0;
    RETURN_ON_ERROR(current_arch(&arch));
    if (splitting_pays(shape_of(g), arch, sm_count))
        return sgemm_by_survey(g, workspace, sm_count, stream);
    return sgemm_unsplit(g, workspace, sgemm_split_workspace_bytes(g.m, g.n, g.k), arch, sm_count,
                         stream);
}
/* [end] */

#endif
