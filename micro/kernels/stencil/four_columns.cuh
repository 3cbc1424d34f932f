/* Rung 4: as marching, but a thread takes four columns side by side, and moves quads (vectors of
 * four floats). Most of an output's neighbours to the side are then in registers too, and each load
 * keeps four times the bytes in flight. */
#ifndef WARPSCOPE_STENCIL_FOUR_COLUMNS_CUH
#define WARPSCOPE_STENCIL_FOUR_COLUMNS_CUH

#include "marching.cuh"

/* `x` is a multiple of 4, so a quad that starts inside a row ends within its pitch. */
static inline __device__ quad<float> input_quad(const field &f, int x, int y, int z)
{
    float4 v = {};
    if (inside(f, x, y, z))
        v = __ldg((const float4 *)&f.in[place_of(f, x, y, z)]);
    return {{v.x, x + 1 < f.width ? v.y : 0, x + 2 < f.width ? v.z : 0, x + 3 < f.width ? v.w : 0}};
}

static inline __device__ void output_quad(const field &f, int x, int y, int z, quad<float> values)
{
    if (inside(f, x, y, z))
        *(quad<float> *)&f.out[place_of(f, x, y, z)] = values;
}

/* Far from the edges, no load needs a check. */
template <bool NEAR_EDGE>
static inline __device__ quad<float> image_quad(const field &f, int x, int dx, int y)
{
    if (NEAR_EDGE)
        return input_quad(f, x + dx * QUAD, y, 0);
    const float4 v = __ldg((const float4 *)&f.in[place_of(f, x, y, 0)] + dx);
    return {{v.x, v.y, v.z, v.w}};
}

template <int RADIUS, bool NEAR_EDGE>
static inline __device__ void march_down(const field &f, int3 at)
{
    static_assert(RADIUS <= QUAD, "the window reaches only the next quad on each side");
    quad<float> sums[STEPS] = {};
#pragma unroll
    for (int step = 0; step < STEPS + 2 * RADIUS; step++) {
        float row[3 * QUAD];
#pragma unroll
        for (int i = 0; i < 3 * QUAD; i += QUAD) {
            const quad<float> part =
                image_quad<NEAR_EDGE>(f, at.x, i / QUAD - 1, at.y + step - RADIUS);
            memcpy(&row[i], &part, sizeof part);
        }
#pragma unroll
        for (int i = 0; i < STEPS * QUAD; i++)
            add_row<RADIUS>(&sums[i / QUAD].at[i % QUAD], f, step - i / QUAD,
                            &row[QUAD + i % QUAD - RADIUS]);
        const int finished = step - 2 * RADIUS;
        if (finished >= 0)
            output_quad(f, at.x, at.y + finished, 0, sums[finished]);
    }
}

/* Left alone, the compiler saves registers by making the loads one after another. Told how many
 * blocks an SM needs, it spends the rest on loads in flight. The largest window has none to spare,
 * and 0 leaves it alone. */
static constexpr HOST_DEVICE int blocks_wanted(int radius)
{
    return radius < MAX_RADIUS ? 8 : 0;
}

template <int RADIUS>
__global__ void __launch_bounds__(WARP *BLOCK_HEIGHT, blocks_wanted(RADIUS))
    filter_four_columns(field f)
{
    const int3 at = first_output({QUAD, STEPS, 1});
    const bool window_inside = inside(f, at.x - QUAD, at.y - RADIUS, 0) &&
                               inside(f, at.x + 2 * QUAD - 1, at.y + STEPS - 1 + RADIUS, 0);
    if (__all_sync(ALL_LANES, window_inside))
        march_down<RADIUS, false>(f, at);
    else
        march_down<RADIUS, true>(f, at);
}

__global__ void __launch_bounds__(WARP *BLOCK_HEIGHT, blocks_wanted(1)) sweep_four_columns(field f)
{
    const int3 at = first_output({QUAD, 1, PLANES});
    const int x = at.x, y = at.y;
    quad<float> below = input_quad(f, x, y, at.z - 1), centre = input_quad(f, x, y, at.z);
    quad<float> above = input_quad(f, x, y, at.z + 1);
#pragma unroll
    for (int step = 0; step < PLANES; step++) {
        const int z = at.z + step;
        /* A test at every step would keep the loads of two steps from overlapping. */
        if ((step == 1 || step == 2 || step == 4) && z >= f.depth)
            return;
        /* Only this load waits for DRAM, so it starts a step early. */
        const quad<float> next = step + 1 < PLANES ? input_quad(f, x, y, z + 2) : above;
        const quad<float> north = input_quad(f, x, y - 1, z), south = input_quad(f, x, y + 1, z);
        const float row[] = {input(f, x - 1, y, z), centre.at[0], centre.at[1],
                             centre.at[2],          centre.at[3], input(f, x + QUAD, y, z)};
        quad<float> sums;
#pragma unroll
        for (int i = 0; i < QUAD; i++)
            sums.at[i] = seven_points(f, row[i + 1], row[i], row[i + 2], north.at[i], south.at[i],
                                      below.at[i], above.at[i]);
        output_quad(f, x, y, z, sums);
        below = centre;
        centre = above;
        above = next;
    }
}

template <int RADIUS> static inline cudaError_t filter_quads(field f, cudaStream_t stream)
{
    return cover_field(filter_four_columns<RADIUS>, f, {QUAD, STEPS, 1}, stream);
}

static inline cudaError_t sweep_quads(field f, cudaStream_t stream)
{
    return cover_field(sweep_four_columns, f, {QUAD, 1, PLANES}, stream);
}

#endif
