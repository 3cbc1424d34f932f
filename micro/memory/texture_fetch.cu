/* Texture fetches: is the texture path still faster?
 *
 * Question: A kernel reads every pixel of an image. It can use plain loads, or __ldg, which
 * promises that the data is read-only. It can also use a texture, which is read through the
 * hardware that a GPU has for graphics. Old advice says that the last two are faster. Are they
 * still?
 *
 * Prediction: We vary the shape of the 32 pixels that a warp reads at once, from a row to a column.
 * Along a row a plain load is as fast as any, because all three paths use the same L1 cache. Down a
 * column, each lane's pixel is in a sector of its own, so a load touches 32 sectors. The other
 * seven pixels of each sector wait in L1 until their columns are read. Every row of this image
 * starts in the same bank of L1, so a load takes a cycle for each row that it touches. That slows
 * the kernel wherever DRAM could deliver faster. A texture touches fewer sectors down a column, and
 * is as fast in any direction as along a row.
 *
 * Why: Since the Maxwell generation, the texture cache and L1 have been one cache. What a texture
 * still has of its own is its layout. Ordinary, linear memory stores an image a row at a time, so a
 * sector is 8 pixels of one row. A texture is kept in a CUDA array, where a sector is a small
 * rectangle of pixels. No direction is then as good as a row of linear memory, and none is as bad
 * as a column. The texture unit also serves only four lanes a cycle, which limits its best rate.
 *
 * In your code: Use plain loads along rows. Use a texture when the direction in which you read
 * varies or is not known. A texture also handles reads beyond the image's edge, and blends
 * neighbouring pixels, at no extra cost.
 *
 * Exercise: The picture draws a sector of a CUDA array as 4 pixels wide and 2 tall, but NVIDIA does
 * not document that. Work out the shape on your GPU from the counts of sectors at
 * --set width=1,2,4,8,16,32. The texture unit takes four lanes at a time, and counts the sectors of
 * each four separately.
 *
 * Answer: A warp is 8 groups of four lanes, so divide each count by 8 to get the sectors under one
 * group. At a width of 4 or more, a group is four pixels of a row. A count of 8 there means that
 * they share one sector, so a sector is at least 4 pixels wide. At a width of 1, a group is four
 * pixels of a column. A count of 16 there means that they lie in two sectors, so a sector is 2
 * pixels tall. A sector of 32 bytes holds 8 floats, so it must then be 4 wide and 2 tall. As a
 * check, a group at a width of 2 is a square of four pixels, which fits in one such sector and
 * gives a count of 8. Other counts would mean another
 * shape.
 *
 * Columns:
 *   width: the width of the rectangle that a warp reads, its footprint: 32 is a row, 1 a column
 *   model_gb_per_s: the rate predicted for a texture, and for loads where L1's banks are the limit
 *   sectors_per_load: sectors that one warp-wide load or fetch touched; in a fetch, each four
 *     lanes count theirs separately
 *   model_sectors: the same, predicted for linear memory
 *   l1_hit_pct: the share of those sectors that L1 already had
 *   texture_share_pct: the share of the requests that went through the texture unit
 *
 * Course: Special paths to memory, 1
 */
#include "lesson.cuh"
#include "pointer_chase/problem_sizes.cuh"
#include "texture_fetch/problem_picture.cuh"

enum { THREADS = 256, PATCH = 64, LOADS_PER_THREAD = PATCH * PATCH / THREADS };
enum { PLAIN, READ_ONLY, TEXTURE }; /* the path to memory: a point's .kind */

static const lesson_plan PLAN = {
    .x = {.name = "width",
          .values = "1,2,4,8,16,32",
          .quick = "1,4,32",
          .min = 1,
          .max = WARP,
          .powers_of_two = true},
    .counters = "load_requests load_sectors load_hit_sectors texture_requests texture_sectors "
                "texture_hit_sectors",
    .one_stream = true,
};

typedef struct {
    float *pixels;
    cudaTextureObject_t texture;
    int side;
} image;

static image in;
static float *out;

/* A block reads every pixel of one square patch once. In each load a warp covers a footprint of
 * `width` by 32 / `width` pixels, and the footprints tile the patch, row by row. The width is a
 * power of two, so shifts and masks stand in for slow divisions. */
static __device__ int2 pixel_of(int load, int width)
{
    const int lane = threadIdx.x % WARP, footprint = threadIdx.x / WARP * LOADS_PER_THREAD + load;
    const int shift = __ffs(width) - 1, across = footprint << shift;
    return make_int2(blockIdx.x * PATCH + across % PATCH + (lane & (width - 1)),
                     blockIdx.y * PATCH + across / PATCH * (WARP >> shift) + (lane >> shift));
}

static __device__ size_t output_index(void)
{
    return (size_t)blockIdx.y * gridDim.x * THREADS + thread_index();
}

/* [slow] Plain loads, which are slow down a column */
/* Plain loads from linear memory. */
__global__ void sum_patch_plain(float *sums, image source, int width)
{
    float sum = 0;
#pragma unroll
    for (int load = 0; load < LOADS_PER_THREAD; load++) {
        const int2 at = pixel_of(load, width);
        sum += source.pixels[at.y * source.side + at.x];
    }
    sums[output_index()] = sum;
}
/* [end] */

/* The same addresses through __ldg, which promises that the pixels are read-only. */
__global__ void sum_patch_read_only(float *sums, image source, int width)
{
    float sum = 0;
#pragma unroll
    for (int load = 0; load < LOADS_PER_THREAD; load++) {
        const int2 at = pixel_of(load, width);
        sum += __ldg(&source.pixels[at.y * source.side + at.x]);
    }
    sums[output_index()] = sum;
}

/* [fast] Texture fetches, which are as fast in any direction */
/* The same pixels from a copy in a CUDA array. The texture unit works out their addresses. */
__global__ void sum_patch_texture(float *sums, image source, int width)
{
    float sum = 0;
#pragma unroll
    for (int load = 0; load < LOADS_PER_THREAD; load++) {
        const int2 at = pixel_of(load, width);
        sum += tex2D<float>(source.texture, at.x, at.y);
    }
    sums[output_index()] = sum;
}
/* [end] */

__global__ void check_sums(const float *sums, image source, int width)
{
    float sum = 0;
    for (int load = 0; load < LOADS_PER_THREAD; load++)
        sum += source.pixels[pixel_of(load, width).y * source.side + pixel_of(load, width).x];
    expect_equal(output_index(), sums[output_index()], sum);
}

static void launch(const point *p)
{
    const int path = p->kind, width = p->x;
    const dim3 patches(in.side / PATCH, in.side / PATCH);
    if (path == PLAIN)
        sum_patch_plain<<<patches, THREADS>>>(out, in, width);
    else if (path == READ_ONLY)
        sum_patch_read_only<<<patches, THREADS>>>(out, in, width);
    else
        sum_patch_texture<<<patches, THREADS>>>(out, in, width);
}

static void verify(const point *p)
{
    const int width = p->x;
    check_sums<<<dim3(in.side / PATCH, in.side / PATCH), THREADS>>>(out, in, width);
}

static void add(const char *variant, int path, int width)
{
    bench_add({.variant = variant,
               .x = width,
               .kind = path,
               .bytes = (double)in.side * in.side * sizeof(float),
               .launch = launch,
               .verify = verify});
}

/* The rate that L1's banks allow plain loads: a cycle for each row of the footprint. */
static double banks_gb_per_s(const point *p)
{
    const int width = p->x, rows = WARP / width;
    return gpu.sm_count * column(p, "sm_mhz") / 1e3 * LINE_BYTES / rows;
}

/* A row has no conflicts, so it shows what else limits the kernel. Where the two limits are close
 * they add up in part, so the banks must be the lower by a margin. */
static bool banks_are_the_limit(const point *p, const point *row)
{
    return gpu_has(FEATURE_UNIFIED_L1) && 1.3 * banks_gb_per_s(p) < column(row, "gb_per_s");
}

static void claim_rates(const point *row, const point *texture_row, const point *slowed)
{
    EACH_POINT (p) {
        const int path = p->kind;
        if (path == TEXTURE && p != texture_row) {
            record(p, "model_gb_per_s", column(texture_row, "gb_per_s"));
            claim_within("A texture is read as fast in any direction as along a row", BY_TIME, p,
                         "gb_per_s", column(p, "model_gb_per_s"), 0.1, slowed);
        } else if (path != TEXTURE && banks_are_the_limit(p, row)) {
            record(p, "model_gb_per_s", banks_gb_per_s(p));
            claim_within("A load from linear memory takes a cycle for each row that it touches",
                         BY_TIME, p, "gb_per_s", banks_gb_per_s(p), MODEL_TOLERANCE, row);
        }
    }
}

/* L1 keeps a sector for the next columns only if it has room for every resident block's patch. */
static bool patches_fit_in_l1(void)
{
    const double patches = gpu.threads_per_sm / THREADS * PATCH * PATCH * sizeof(float);
    return claim_applies(patches <= 0.75 * l1_bytes_left(0),
                         "An SM's patches take %.0f KiB of an L1 of %.0f, so a sector may be gone "
                         "before all of its columns are read",
                         patches / KIB, l1_bytes_left(0) / KIB);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int path = p->kind, width = p->x;
        const double sectors = column(p, "load_sectors") + column(p, "texture_sectors");
        const double hits = column(p, "load_hit_sectors") + column(p, "texture_hit_sectors");
        const double requests = column(p, "load_requests") + column(p, "texture_requests");
        record(p, "model_gb_per_s", NAN);
        record(p, "sectors_per_load", sectors / (p->bytes / LINE_BYTES));
        record(p, "model_sectors", path == TEXTURE ? NAN : WARP / fmin(width, 8));
        record(p, "l1_hit_pct", 100 * hits / sectors);
        record(p, "texture_share_pct", 100 * column(p, "texture_requests") / requests);
    }
    const point *row = bench_find("plain", WARP), *down = bench_find("plain", 1);
    const point *texture_row = bench_find("texture", WARP);
    const point *texture_down = bench_find("texture", 1);
    EACH_POINT (p) {
        const double model = column(p, "model_sectors");
        if (!isnan(model))
            claim_within(
                "A warp that reads a rectangle of linear memory touches 32 / min(width, 8) sectors",
                BY_COUNTER, p, "sectors_per_load", model, 0.01, model == WARP ? row : down);
    }
    claim_within("Only texture fetches use the texture unit", BY_COUNTER, texture_row,
                 "texture_share_pct", 100, 0.001, bench_find("read_only", WARP));
    if (patches_fit_in_l1())
        claim_within(
            "When loads go down an image's columns, 7 of every 8 sectors are already in L1",
            BY_COUNTER, down, "l1_hit_pct", 87.5, 0.02, row);
    claim_at_most("Down a column, a texture touches at most half as many sectors as a plain load",
                  BY_COUNTER, texture_down, "sectors_per_load", 1.01 * WARP / 2, down);
    const bool columns_cost = !gpu_has(FEATURE_UNIFIED_L1) ||
                              claim_applies(banks_are_the_limit(down, row),
                                            "Rows come from DRAM at %.0f GB/s, and L1 can serve "
                                            "columns at %.0f, so the path that a "
                                            "load takes matters little or not at all",
                                            column(row, "gb_per_s"), banks_gb_per_s(down));
    const point *slowed = banks_are_the_limit(down, row) ? down : NULL;
    claim_rates(row, texture_row, slowed);
    claim_within("Along a row, __ldg is as fast as a plain load", BY_TIME,
                 bench_find("read_only", WARP), "gb_per_s", column(row, "gb_per_s"), 0.03, slowed);
    bench_cost("Walking an image by columns", down, row);
    if (!columns_cost)
        return bench_finding(
            "DRAM is the limit: down columns, a texture is %.2f× as fast as plain loads",
            speedup(texture_down, down));
    claim_at_most("Along a row, a texture is no faster than a plain load", BY_TIME, texture_row,
                  "gb_per_s", 1.03 * column(row, "gb_per_s"), NULL);
    bench_finding("A texture is %.2f× as fast as plain loads along rows, %.2f× down columns",
                  speedup(texture_row, row), speedup(texture_down, down));
}

/* The pixels of the first warp's first load. */
__global__ void record_footprint(int64_t *pixels, int width)
{
    const int2 at = pixel_of(0, width);
    pixels[threadIdx.x] = at.y * WARP + at.x;
}

static void draw_picture(void)
{
    for (int width = WARP; width >= 1; width /= 2) {
        if (!picture_frame(bench_find("plain", width), "%d × %d", width, WARP / width))
            continue;
        record_footprint<<<1, WARP>>>(picture_buffer(), width);
        draw_footprint(picture_fetch(WARP), width);
    }
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    in.side = (int)sqrt(bytes_beyond_l2(4, 3) / sizeof(float)) / PATCH * PATCH;
    const size_t count = (size_t)in.side * in.side;
    in.pixels = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    in.texture = new_texture(in.pixels, in.side, in.side, cudaFilterModePoint);
    out = new_buffer(float, count / LOADS_PER_THREAD, ON_DEVICE, OUTPUT);

    EACH_VALUE (width, "width") {
        add("plain", PLAIN, width);
        add("read_only", READ_ONLY, width);
        add("texture", TEXTURE, width);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
