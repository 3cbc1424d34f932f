/* Shapes for the GEMMs on tensor cores: single rows and columns, primes, one either side of a tile,
 * k shorter than a slice and longer than the ring, and more tiles than SMs at each tile width. */
#ifndef WARPSCOPE_TENSOR_SHAPES_H
#define WARPSCOPE_TENSOR_SHAPES_H

#include "bench.h"

/* No matrix has more elements than a square of this side. */
static const int SQUARE_SIDE = 4099;

static const struct {
    int m, n, k;
} SHAPES[] = {{1, 1, 1},         {1, 257, 3},       {263, 1, 67},    {2, 3, 4099},
              {127, 129, 31},    {128, 256, 64},    {129, 255, 65},  {257, 521, 1031},
              {40009, 13, 131},  {35023, 101, 37},  {17, 4099, 1},   {1279, 1901, 43},
              {1277, 1409, 29},  {2311, 2309, 701}, {4099, 3989, 5}, {3001, 3001, 97},
              {4093, 4091, 331}, {24, 36, 4100}};

static const lesson_plan PLAN = {
    .x = {.name = "m", .min = 1, .max = INT32_MAX},
    .y = {.name = "n", .min = 1, .max = INT32_MAX},
    .z = {.name = "k", .min = 1, .max = INT32_MAX},
    .min_samples = 1,
    .max_samples = 1,
};

#endif
