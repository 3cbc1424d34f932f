#include "harness/launch.h"

#include "harness/memory.h"
#include "harness/ranges.h"

static void check_point(const entry *e, cudaError_t result)
{
    if (result != cudaSuccess)
        give_up(EXIT_FAILED, "%s: %s (%s)", e->name, cudaGetErrorString(result),
                cudaGetErrorName(result));
}

void launch(const entry *e)
{
    e->point.launch(&e->point);
    check_point(e, cudaGetLastError());
}

void wait_for_gpu(const entry *e)
{
    check_point(e, cudaGetLastError());
    check_point(e, cudaDeviceSynchronize());
}

void prepare(const entry *e)
{
    const point *p = &e->point;
    range_push_chore("prepare");
    if (p->cache == WARM_L2) {
        if (p->reset)
            p->reset(p);
        launch(e);
        wait_for_gpu(e);
    }
    if (p->reset)
        p->reset(p);
    if (p->cache == COLD_L2)
        empty_l2();
    wait_for_gpu(e);
    range_pop();
}
