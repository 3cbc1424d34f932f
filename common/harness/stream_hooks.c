/* CUDA cannot list a program's streams. The linker finds these four functions before it finds the
 * runtime's, so each can call the real one and tell streams.c about it. */
#include "harness/runtimes_own.h"
#include "harness/streams.h"

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    const cudaError_t result = RUNTIMES_OWN(cudaStreamCreateWithFlags)(pStream, flags);
    if (result == cudaSuccess)
        stream_created(*pStream, flags);
    return result;
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    const cudaError_t result = RUNTIMES_OWN(cudaStreamCreate)(pStream);
    if (result == cudaSuccess)
        stream_created(*pStream, cudaStreamDefault);
    return result;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    const cudaError_t result = RUNTIMES_OWN(cudaStreamCreateWithPriority)(pStream, flags, priority);
    if (result == cudaSuccess)
        stream_created(*pStream, flags);
    return result;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    stream_ending(stream);
    return RUNTIMES_OWN(cudaStreamDestroy)(stream);
}
