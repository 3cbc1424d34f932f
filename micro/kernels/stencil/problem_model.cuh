/* What each rung of the stencil should cost: its loads, its bytes from DRAM, and its stages. */
#ifndef WARPSCOPE_STENCIL_PROBLEM_MODEL_CUH
#define WARPSCOPE_STENCIL_PROBLEM_MODEL_CUH

#include "problem.cuh"
#include "stages.h"

static inline double outputs_of(const point *p)
{
    return p->bytes / (2 * sizeof(float));
}

static inline int window_points(int radius)
{
    return radius ? (2 * radius + 1) * (2 * radius + 1) : SEVEN_POINTS;
}

/* The warp-wide loads that fill a tile, for each warp of its outputs. */
static inline double tile_loads(int radius)
{
    if (radius)
        return (double)blocks_for((WARP + 2 * radius) * (TILE_HEIGHT + 2 * radius), WARP) /
               TILE_HEIGHT;
    return (double)blocks_for((WARP + 2) * (BLOCK_HEIGHT + 2) * (TILE_DEPTH + 2), WARP) /
           (BLOCK_HEIGHT * TILE_DEPTH);
}

/* Global and shared loads for each output, far from the field's faces. */
static inline double model_loads(int rung, int radius)
{
    const double steps =
        radius ? 1 + 2.0 * radius / STEPS : 1 + 2.0 / PLANES; /* the halo at each end */
    switch (rung) {
    case GLOBAL:
        return window_points(radius);
    case TILE:
        return tile_loads(radius) + window_points(radius);
    case MARCHING:
        return radius ? (2 * radius + 1) * steps : 4 + steps;
    default:
        return (radius ? 3 * steps : 4 + steps) / QUAD;
    }
}

/* Whether the faces, where some loads are left out and some threads are idle, are under 1%. */
static inline bool faces_are_small(const field *f, int radius)
{
    const int far = 256 * max(radius, 1);
    return f->width % (QUAD * WARP) == 0 && f->height >= far && f->height % TILE_HEIGHT == 0 &&
           (radius || (f->depth >= far && f->depth % PLANES == 0));
}

/* A march that ends early may still run some empty steps. */
static inline bool marches_are_whole(const point *p)
{
    return job_of(p)->radius || job_of(p)->f.depth % PLANES == 0;
}

/* The planes that a block makes. All the blocks of one such layer run before those of the next. */
static inline int layer_planes(int rung)
{
    return rung == GLOBAL ? 1 : rung == TILE ? (int)TILE_DEPTH : (int)PLANES;
}

/* How many times DRAM delivers an input. Two layers that meet each need a plane of the other's, and
 * between those two uses a whole layer passes through L2. NaN where L2 keeps only some of it. */
static inline double model_dram_reads(const point *p)
{
    const field *f = &job_of(p)->f;
    if (job_of(p)->radius)
        return 1;
    const int planes = layer_planes(p->kind), meetings = blocks_for(f->depth, planes) - 1;
    const double layer_bytes = (2.0 * planes + 2) * pitch(f->width) * f->height * sizeof(float);
    if (layer_bytes <= gpu.l2_bytes / 4.0)
        return 1;
    return layer_bytes >= 4.0 * gpu.l2_bytes ? 1 + 2.0 * meetings / f->depth : NAN;
}

static inline double dram_us(const point *p)
{
    const double bytes = outputs_of(p) * sizeof(float) * (1 + model_dram_reads(p));
    return bytes / column(bench_first("copy"), "gb_per_s") / 1e3;
}

/* A warp's load of floats is a line through L1, and its load of quads is four. */
static inline double l1_us(const point *p)
{
    const int rung = p->kind, radius = job_of(p)->radius;
    const double lines = model_loads(rung, radius) * (rung == QUADS ? QUAD : 1) +
                         (rung == TILE ? tile_loads(radius) : 0);
    return sm_cycles_us(p,
                        (lines * shared_line_cycles() + LINE_STORE_CYCLES) * outputs_of(p) / WARP);
}

static inline double arithmetic_us(const point *p)
{
    return sm_cycles_us(p, window_points(job_of(p)->radius) * outputs_of(p) /
                               gpu_spec(SPEC_FP32_LANES));
}

#endif
