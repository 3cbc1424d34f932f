/* Finds out whether ordinary streams wait for the default stream. */
#include "bench.h"
#include "harness/kernels.h"
#include "harness/runtimes_own.h"

static const double PROBE_SECONDS = 0.002;

/* Holds the default stream at the gate, and sees whether another stream gets past it. */
static bool probe_default_stream(void)
{
    sample_gate *gate = NULL;
    cudaStream_t other = NULL;
    cudaEvent_t passed = NULL;
    CUDA(cudaHostAlloc((void **)&gate, sizeof *gate, cudaHostAllocMapped));
    CUDA(RUNTIMES_OWN(cudaStreamCreate)(&other));
    CUDA(cudaEventCreateWithFlags(&passed, cudaEventDisableTiming));
    *gate = (sample_gate){0};
    launch_gate(gate);
    CUDA(cudaEventRecord(passed, other));
    bool overtook = false;
    for (const double began = seconds_now(); !overtook && seconds_now() - began < PROBE_SECONDS;)
        overtook = cudaEventQuery(passed) == cudaSuccess;
    __atomic_store_n(&gate->released, 1, __ATOMIC_RELEASE);
    CUDA(cudaDeviceSynchronize());
    /* The gate times out if launches run one at a time, and then everything waits. */
    const bool waits = !overtook || gate->timed_out || !gate->ns[0];
    CUDA(cudaEventDestroy(passed));
    CUDA(RUNTIMES_OWN(cudaStreamDestroy)(other));
    CUDA(cudaFreeHost(gate));
    return waits;
}

bool streams_wait_for_default(void)
{
    static bool known, waits;
    if (!known)
        waits = probe_default_stream();
    known = true;
    return waits;
}
