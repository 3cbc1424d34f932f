/* The product for a shape that is not worth splitting. It adds up in FP64 if the GPU is quick at that,
 * and C is thin or a model says that FP64 is no slower. Otherwise it makes short sums in FP32. */
#ifndef WARPSCOPE_SPLIT_UNSPLIT_CUH
#define WARPSCOPE_SPLIT_UNSPLIT_CUH

#include "fp64_plan.cuh"
#include "short_sums.cuh"

/* Most GPUs have few FP64 units, and only some of the others have FP64 tensor cores. */
static inline cudaError_t has_fast_fp64_tensors(bool *has, int arch)
{
    int device = 0, slowdown = 0;
    RETURN_ON_ERROR(cudaGetDevice(&device));
    RETURN_ON_ERROR(
        cudaDeviceGetAttribute(&slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, device));
    *has = (arch == 80 || arch == 90) && slowdown <= 2;
    return cudaSuccess;
}

/* The workspace has so many `bytes`, and `arch` is the compute capability times ten. */
static inline cudaError_t sgemm_unsplit(gemm g, void *workspace, size_t bytes, int arch,
                                        int sm_count, cudaStream_t stream)
{
    bool fast_fp64 = false;
    gpu_sms sms = {};
    RETURN_ON_ERROR(has_fast_fp64_tensors(&fast_fp64, arch));
    RETURN_ON_ERROR(describe_sms(&sms, sm_count));
    if (!fast_fp64 && g.n < NARROWEST_TILE)
        return sgemm_chosen_tile(g, sm_count, stream);
    const fp64_plan in_fp64 = plan_fp64_sums(g, workspace, bytes, sm_count);
    if (fast_fp64 && min(g.m, g.n) < NARROWEST_TILE)
        return run_fp64_plan(g, &in_fp64, stream);
    const tile_plan in_fp32 = plan_short_sums(g, sms);
    if (fast_fp64 && in_fp64.clocks < weighed_clocks(&in_fp32, g.k))
        return run_fp64_plan(g, &in_fp64, stream);
    return run_plan(g, &in_fp32, sm_count, stream);
}

#endif
