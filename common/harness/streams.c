#include "harness/streams.h"

#include "harness/runtimes_own.h"
#include "harness/state.h"

#include <nvtx3/nvToolsExtCudaRt.h>
#include <stdlib.h>

typedef struct {
    cudaStream_t stream;
    cudaEvent_t finished;
} tied_stream;

static tied_stream *tied;
static int tied_count;
static cudaEvent_t forked_at; /* NULL except while a launch is being timed */
static bool any_untimed;

static void join_stream(const tied_stream *t)
{
    CUDA(cudaEventRecord(t->finished, t->stream));
    CUDA(cudaStreamWaitEvent(0, t->finished, 0));
}

void stream_created(cudaStream_t stream, unsigned flags)
{
    if (bench.plan->one_stream)
        give_up(EXIT_FAILED, "the lesson creates a stream, so its plan must not have .one_stream");
    if (!(flags & cudaStreamNonBlocking) && streams_wait_for_default())
        return;
    tied = reallocate(tied, (size_t)tied_count + 1, sizeof *tied);
    tied_stream *t = &tied[tied_count++];
    t->stream = stream;
    CUDA(cudaEventCreateWithFlags(&t->finished, cudaEventDisableTiming));
    if (forked_at)
        CUDA(cudaStreamWaitEvent(stream, forked_at, 0));
}

void stream_ending(cudaStream_t stream)
{
    for (int i = 0; i < tied_count; i++) {
        if (tied[i].stream != stream)
            continue;
        if (forked_at)
            join_stream(&tied[i]);
        CUDA(cudaEventDestroy(tied[i].finished));
        tied[i] = tied[--tied_count];
        return;
    }
}

void fork_streams(cudaEvent_t start)
{
    forked_at = start;
    for (int i = 0; i < tied_count; i++)
        CUDA(cudaStreamWaitEvent(tied[i].stream, start, 0));
}

void join_streams(void)
{
    for (int i = 0; i < tied_count; i++)
        join_stream(&tied[i]);
    forked_at = NULL;
}

bool has_untimed_stream(void)
{
    return any_untimed;
}

void bench_leave_untimed(cudaStream_t stream)
{
    stream_ending(stream);
    any_untimed = true;
}

cudaStream_t bench_stream(const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    char *text = format_list(name, arguments);
    va_end(arguments);
    cudaStream_t stream = NULL;
    CUDA(RUNTIMES_OWN(cudaStreamCreate)(&stream));
    stream_created(stream, cudaStreamDefault);
    nvtxNameCudaStreamA(stream, text);
    free(text);
    return stream;
}
