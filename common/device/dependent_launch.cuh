/* Programmatic dependent launch (sm_90): a kernel may start before the one ahead of it in its stream
 * has ended, and waits only where it needs that one's results. On older GPUs it starts as usual. */
#ifndef WARPSCOPE_DEPENDENT_LAUNCH_CUH
#define WARPSCOPE_DEPENDENT_LAUNCH_CUH

#include "device/compat.h"

#include <cuda_runtime.h>

/* In the earlier kernel: once every block has called this, the later one may start. */
static inline __device__ void let_next_kernel_start(void)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* In the later kernel: waits until the earlier one has ended, and its writes can be seen. */
static inline __device__ void wait_for_earlier_kernel(void)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* The start of each kernel in a chain: the next one is launched while this one waits and runs. */
static inline __device__ void follow_earlier_kernel(void)
{
    let_next_kernel_start();
    wait_for_earlier_kernel();
}

/* Launches a kernel that calls wait_for_earlier_kernel(). It may start early only if it was
 * compiled with that wait in it. */
template <typename... ARGUMENTS>
static inline cudaError_t launch_dependent(void (*kernel)(ARGUMENTS...), int blocks, int threads,
                                           cudaStream_t stream, ARGUMENTS... arguments)
{
#if HAS_CLUSTERS
    cudaFuncAttributes compiled = {};
    const cudaError_t error = cudaFuncGetAttributes(&compiled, kernel);
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {
        dim3(blocks), dim3(threads), 0, stream, &early, compiled.ptxVersion >= 90 ? 1U : 0U};
    return error != cudaSuccess ? error : cudaLaunchKernelEx(&config, kernel, arguments...);
#else
    kernel<<<blocks, threads, 0, stream>>>(arguments...);
    return cudaGetLastError();
#endif
}

#endif
