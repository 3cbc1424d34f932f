/* The stand-in GPU's launches, which are checked against its limits and go no further. */
#include "device.h"

#include <stdio.h>
#include <sys/param.h>

typedef struct {
    const void *handle;
    const char *name;
    int64_t registers, static_shared, allowed_shared;
} kernel;

enum { MOST_KERNELS = 1024, WARP = 32, REGISTER_STEP = 8, SCHEDULERS = 4, HOPPER = 90 };

static kernel kernels[MOST_KERNELS];
static int kernel_count;
static struct {
    dim3 grid, block;
    size_t shared;
} pending;

static void read_resources(kernel *k)
{
    const char *path = getenv("FAKE_KERNELS");
    FILE *file = path ? fopen(path, "r") : NULL;
    const size_t length = strlen(k->name);
    for (char line[4096]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, k->name, length) == 0 && line[length] == ' ') {
            char *rest = NULL;
            k->registers = strtol(line + length, &rest, 10);
            k->static_shared = strtol(rest, NULL, 10);
            /* From Hopper on, cuobjdump counts the system's own kibibyte too. */
            if (k->static_shared > 0 && device_arch() >= HOPPER)
                k->static_shared -= 1024;
            break;
        }
    if (file)
        fclose(file);
}

/* nvcc's own code calls the functions whose names start with two underscores. */
void __cudaRegisterFunction(void **module, const char *handle, char *code, const char *name)
{
    require(kernel_count < MOST_KERNELS, "so many kernels");
    kernel *k = &kernels[kernel_count++];
    *k = (kernel){.handle = handle, .name = name, .registers = 2 * (int64_t)REGISTER_STEP};
    read_resources(k);
    k->allowed_shared = device_fact("MaxSharedMemoryPerBlock") - k->static_shared;
}

static kernel *kernel_of(const void *handle)
{
    int i = 0;
    while (i < kernel_count && kernels[i].handle != handle)
        i++;
    require(i < kernel_count, "something that is not a kernel");
    return &kernels[i];
}

static int64_t blocks_per_sm(const kernel *k, int64_t threads, int64_t shared)
{
    const int64_t warps = howmany(threads, WARP),
                  per_warp = roundup(k->registers, REGISTER_STEP) * WARP;
    if (warps == 0 || per_warp == 0 ||
        roundup(warps, SCHEDULERS) * per_warp > device_fact("MaxRegistersPerBlock"))
        return 0;
    int64_t blocks = device_fact("MaxBlocksPerMultiprocessor");
    blocks = MIN(blocks, device_fact("MaxThreadsPerMultiProcessor") / WARP / warps);
    blocks = MIN(blocks, device_fact("MaxRegistersPerMultiprocessor") / per_warp / warps);
    return MIN(blocks,
               device_fact("MaxSharedMemoryPerMultiprocessor") / MAX(k->static_shared + shared, 1));
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    const kernel *k = kernel_of(func);
    const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
    require(gridDim.x && gridDim.y && gridDim.z && gridDim.x <= device_fact("MaxGridDimX") &&
                MAX(gridDim.y, gridDim.z) <= device_fact("MaxGridDimY"),
            "%s on a grid of %u by %u by %u", k->name, gridDim.x, gridDim.y, gridDim.z);
    require(threads && threads <= device_fact("MaxThreadsPerBlock"), "%s with %u threads", k->name,
            threads);
    require((int64_t)sharedMem <= k->allowed_shared, "%s with %zu bytes of shared memory", k->name,
            sharedMem);
    require(blocks_per_sm(k, threads, (int64_t)sharedMem) > 0, "%s with %u threads of %d registers",
            k->name, threads, (int)k->registers);
    set_gpu_busy(true);
    return cudaSuccess;
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream)
{
    const int64_t room = device_fact("MultiProcessorCount") *
                         blocks_per_sm(kernel_of(func), blockDim.x, (int64_t)sharedMem);
    require(device_fact("CooperativeLaunch") && gridDim.x <= room,
            "a cooperative launch of %u blocks", gridDim.x);
    return cudaLaunchKernel(func, gridDim, blockDim, args, sharedMem, stream);
}

#if HAS_CLUSTERS
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args)
{
    for (unsigned i = 0; i < config->numAttrs; i++)
        require(config->attrs[i].id != cudaLaunchAttributeClusterDimension ||
                    device_arch() >= HOPPER,
                "a cluster");
    return cudaLaunchKernel(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                            config->stream);
}

cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, const void *func,
                                           const cudaLaunchConfig_t *launchConfig)
{
    require(device_arch() >= HOPPER, "a cluster");
    *numClusters =
        (int)device_fact("MultiProcessorCount") / (int)launchConfig->attrs->val.clusterDim.x;
    return cudaSuccess;
}
#endif

cudaError_t __cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args, size_t shared,
                               cudaStream_t stream)
{
    return cudaLaunchKernel(func, grid, block, args, shared, stream);
}

cudaError_t __cudaGetKernel(const void **found, const void *handle)
{
    *found = handle;
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream)
{
    pending.grid = grid;
    pending.block = block;
    pending.shared = shared;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void *stream)
{
    *grid = pending.grid;
    *block = pending.block;
    *shared = pending.shared;
    return cudaSuccess;
}

/* The harness looks these up by name, so stand_ins.sh does not see that they are called. */
cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    kernel *k = kernel_of(func);
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        require(k->static_shared + value <= device_fact("MaxSharedMemoryPerBlockOptin"),
                "%d bytes of shared memory for %s", value, k->name);
        k->allowed_shared = value;
    }
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    const kernel *k = kernel_of(func);
    int threads = (int)device_fact("MaxThreadsPerBlock");
    while (threads > WARP && !blocks_per_sm(k, threads, 0))
        threads -= WARP;
    *attr = (struct cudaFuncAttributes){.numRegs = (int)k->registers,
                                        .sharedSizeBytes = (size_t)k->static_shared,
                                        .maxThreadsPerBlock = threads,
                                        .ptxVersion = fake_setting("FAKE_BUILT", HOPPER),
                                        .binaryVersion = fake_setting("FAKE_BUILT", HOPPER)};
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    *numBlocks = (int)blocks_per_sm(kernel_of(func), blockSize, (int64_t)dynamicSMemSize);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}
