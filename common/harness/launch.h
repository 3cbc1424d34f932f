/* Launching one point, with every CUDA error put down to it by name. */
#ifndef WARPSCOPE_HARNESS_LAUNCH_H
#define WARPSCOPE_HARNESS_LAUNCH_H

#include "harness/state.h"

/* Puts the inputs and the cache into the state that the point asks for. */
void prepare(const entry *e);
void launch(const entry *e);
void wait_for_gpu(const entry *e);

#endif
