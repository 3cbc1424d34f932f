/* A tiling says how a product is shared among the SMs. Its schedule is what follows from that for
 * one shape: how many blocks there are, what each has to do, and how it uses its shared memory. */
#ifndef WARPSCOPE_TENSOR_TILING_CUH
#define WARPSCOPE_TENSOR_TILING_CUH

#include "../gemm/matrices.cuh"
#include "../gemm/tile_order.cuh"

/* A tile is a multiple of ROW_STEP rows high, and some strips of STRIP_COLS wide. A row of a strip
 * is a cache line, and so is a row of A's slice. C is stored CHUNK_ROWS rows at a time. */
static const int ROW_STEP = 8, FEWEST_ROWS = 16, MOST_ROWS = 256, CHUNK_ROWS = 64;
static const int STRIP_COLS = 64, SLICE_DEPTH = 64, STRIP_BYTES = SLICE_DEPTH * LINE_BYTES;
static const int LARGEST_CLUSTER = 8, MOST_SHARERS = 4;
static const int FEWEST_STAGES = 4, MOST_STAGES = 12, MOST_BUFFERS = 2, LONGEST_CHUNK_GAP = 4;

/* A block can have 227 KiB of shared memory, and the barriers take the first. */
static const int BARRIER_BYTES = 1024, ROOM_BYTES = 226 * 1024;

/* Each strip takes a warpgroup. There are registers for a third only if the tile is not too high. */
static constexpr HOST_DEVICE int most_strips(int rows)
{
    return rows <= 192 ? 3 : 2;
}

/* A cluster is `down` by `across` tiles, each 1, 2 or 4, and `splits` blocks share a tile's k. */
typedef struct {
    int rows, strips;
    int down, across, splits;
} tiling;

static inline HOST_DEVICE int cluster_blocks(tiling t)
{
    return t.down * t.across * t.splits;
}

/* A patch is the tiles that a cluster makes at one time. */
typedef struct {
    int patches_down, patches_across;
    int waves, clusters;     /* each of the clusters makes at most `waves` patches */
    int slices, slices_each; /* in all of k, and for one of the blocks that share it */
    int stages, stage_bytes; /* of the ring for A and B */
    int buffers, c_bytes;    /* for C on its way out, or for the partial sums of a split */
    int chunk_gap;           /* slices of the next tile between the stores of two chunks */
    int last_top;            /* the first row of a tile that ends with C */
    int band;                /* in several waves, how many patches across are taken together */
    bool down_first;         /* in one wave, whether blocks in order go down C, or across it */
} schedule;

/* A wave whose tiles form a square reads the least of A and B. But a small A stays in L2, and then
 * narrow bands spread the reading of B over the waves. The bands are made equal. */
static inline int band_of(tiling t, schedule s, gemm_shape shape)
{
    const int narrow = 3, small_a = 2 << 20; /* numbers */
    const int squarest = square_band(s.clusters, t.across * t.strips * STRIP_COLS, t.down * t.rows);
    const int ideal = (double)shape.m * shape.k <= small_a ? min(squarest, narrow) : squarest;
    return blocks_for(s.patches_across, max(1, (s.patches_across + ideal / 2) / max(ideal, 1)));
}

/* `resident` is how many such clusters the GPU can run at one time. */
static inline schedule schedule_of(tiling t, gemm_shape shape, int resident)
{
    schedule s;
    s.patches_down = blocks_for(shape.m, t.down * t.rows);
    s.patches_across = blocks_for(shape.n, t.across * t.strips * STRIP_COLS);
    const size_t patches = (size_t)s.patches_down * s.patches_across;
    s.waves = blocks_for(patches, resident);
    s.clusters = blocks_for(patches, s.waves); /* more would finish no sooner */
    s.slices = blocks_for(shape.k, SLICE_DEPTH);
    s.slices_each = blocks_for(s.slices, t.splits);
    s.stage_bytes = t.rows * LINE_BYTES + t.strips * STRIP_BYTES;
    const int buffer_bytes = t.strips * CHUNK_ROWS * LINE_BYTES;
    const int spare_bytes = ROOM_BYTES - FEWEST_STAGES * s.stage_bytes;
    s.buffers =
        t.rows > CHUNK_ROWS && spare_bytes >= MOST_BUFFERS * buffer_bytes ? MOST_BUFFERS : 1;
    const int summed_rows = blocks_for(t.rows, t.splits * ROW_STEP) * t.splits * ROW_STEP;
    s.c_bytes = t.splits == 1 ? s.buffers * buffer_bytes
                              : summed_rows * t.strips * STRIP_COLS * (int)sizeof(float);
    const int needed = (int)fmin(MOST_STAGES, 1.0 * s.waves * s.slices_each);
    s.stages = min((ROOM_BYTES - s.c_bytes) / s.stage_bytes, needed);
    s.chunk_gap = min(LONGEST_CHUNK_GAP, s.slices / (int)blocks_for(t.rows, CHUNK_ROWS));
    s.last_top = max(shape.m - t.rows, 0);
    s.band = s.waves > 1 ? band_of(t, s, shape) : 0;
    s.down_first =
        s.waves == 1 && shape.m < shape.n; /* so that neighbours share the larger of A and B */
    return s;
}

/* Blocks that split k make only one tile, and each needs some of k. */
static inline bool can_run(tiling t, schedule s)
{
    return t.strips <= most_strips(t.rows) &&
           s.stages >= fmin(FEWEST_STAGES, 1.0 * s.waves * s.slices_each) &&
           (t.splits == 1 || (s.waves == 1 && (t.splits - 1) * s.slices_each < s.slices));
}

#endif
