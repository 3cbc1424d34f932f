/* Stencils: a 2D filter and a 3D sweep at the speed of a copy
 *
 * Question: A stencil makes each output from the inputs around it. A filter of radius r takes a
 * square of 2 r + 1 by 2 r + 1 pixels from an image. The seven-point stencil, which simulations use
 * for heat and pressure, takes a point of a volume and its six neighbours. Each input is used many
 * times, yet DRAM need deliver it only once. How close can a stencil come to a copy's speed?
 *
 * Prediction: We count the loads for each output in four kernels. The obvious one loads the whole
 * window: 9 inputs at a radius of 1, 49 at a radius of 3, and 7 in the volume. The second copies a
 * block's inputs and their halo to a shared tile. That saves global loads, but it makes as many
 * shared ones. In the third, a thread marches along a short line of outputs, and keeps what it has
 * loaded in registers. A step of the filter then loads only one new row of the window. In the
 * fourth, a thread marches along four lines at once with 16-byte loads, and needs about one load
 * for each output. A kernel takes as long as the busiest part of the GPU needs. For a large window
 * from a tile that is L1, at one warp's load a cycle. For a small window in the last kernel it is
 * DRAM, so that kernel takes as long as a copy.
 *
 * Why: Shared memory and L1 are one unit, so moving a load from one to the other gains little. Only
 * a value in a register can be used again at no cost. In an image, a row is needed again so soon
 * that L2 still has it, and DRAM delivers each input once. In a volume, an input is next needed a
 * whole plane later. If planes are too large for L2, the obvious kernel reads each of them from
 * DRAM three times. A thread that marches through 8 planes reads only 10.
 *
 * In your code: Give each thread a short line of outputs along the direction with the longest
 * stride, and four outputs across. Pad each row to a whole number of sectors.
 *
 * Exercise: Work out the side of a square plane at which the obvious 3D kernel starts to read its
 * inputs from DRAM again. Then run --set side=256,512,1024,2048,4096.
 *
 * Answer: While it makes one plane, the kernel reads three and writes one. So 16 bytes for each
 * point of a plane pass through L2 before an input is needed again. They fill an L2 of C bytes at a
 * side of the square root of C / 16, which is 512 for 4 MiB. Around that side, the bytes read for
 * each output rise from 4 towards 12. They stay a little short of it, because the first and last
 * planes have only one neighbour.
 *
 * Columns:
 *   radius: how far the 2D filter reaches on each side
 *   width: the image's width; it has as many rows as fill a large array
 *   side: the width and height of the volume; it has as many planes as fill the same array
 *   pct_of_copy: the rate as a share of a plain copy's
 *   model_pct_of_copy: the same, predicted where one stage is much longer than the others
 *   global_per_output: global load instructions that a thread runs for each output
 *   loads_per_output: the same, with shared loads included
 *   model_loads: global and shared loads, predicted where the edges are a small part of the whole
 *   read_per_output: bytes read from DRAM for each output
 *   model_read: the same, predicted where a layer of blocks is far from the size of L2
 *
 * Course: First real kernels, 4
 */
#include "dram_limits.cuh"
#include "stencil/problem_picture.cuh"

enum { MOST_ROWS = 65520 }; /* within a grid's limit, and a whole number of tiles */

static const lesson_plan PLAN = {
    .x = {.name = "radius", .values = "1,2,3", .quick = "1,3", .min = 1, .max = MAX_RADIUS},
    .y = {.name = "width", .min = 32, .max = 65536},
    .z = {.name = "side", .min = 32, .max = 8192},
    .counters = "load_requests shared_loads dram_read_bytes",
    .max_samples = 10,
    .one_stream = true,
};

static int capacity; /* floats in each array */
static const float *in;
static float *out;

static void launch_copy(const point *)
{
    plain_copy(out, in, capacity, 0);
}

static void verify_copy(const point *)
{
    expect_arrays_equal(out, in, capacity);
}

/* Another rung on the same job. */
static const point *rung_like(int rung, const point *p)
{
    return bench_find(job_of(p)->radius ? LADDER[rung].in_2d : LADDER[rung].in_3d, p->x, p->y,
                      p->z);
}

static void claim_loads(const point *p)
{
    static const char *const TEXT[RUNGS] = {
        "The obvious kernel loads every input of every window",
        "A tile turns global loads into shared ones, and adds its own",
        "A thread that marches loads only what is new at each step",
        "With four columns for each thread, an output takes about one load"};
    const int rung = p->kind, radius = job_of(p)->radius;
    if (!faces_are_small(&job_of(p)->f, radius))
        return;
    record(p, "model_loads", model_loads(rung, radius));
    claim_within(TEXT[rung], BY_COUNTER, p, "loads_per_output", column(p, "model_loads"), 0.02,
                 rung_like(rung == QUADS ? GLOBAL : QUADS, p));
}

static void claim_bytes(const point *p)
{
    const double reads = model_dram_reads(p);
    const point *control = reads > 2 ? rung_like(QUADS, p) : bench_last("global_3d");
    if (isnan(reads))
        return;
    record(p, "model_read", reads * sizeof(float));
    claim_within(reads == 1
                     ? "While L2 keeps what neighbours share, DRAM delivers each input once"
                     : "With large planes, each layer of blocks reads two more than it makes",
                 BY_COUNTER, p, "read_per_output", column(p, "model_read"), 0.1,
                 fabs(model_dram_reads(control) - reads) > 1 ? control : NULL);
}

static void predict_rate(const char *text, const point *p, double time_us, const point *control)
{
    record(p, "model_pct_of_copy",
           100 * p->bytes / time_us / 1e3 / column(bench_first("copy"), "gb_per_s"));
    claim_within(text, BY_TIME, p, "pct_of_copy", column(p, "model_pct_of_copy"), MODEL_TOLERANCE,
                 control);
}

static double sms_us(const point *p)
{
    return longer_stage(l1_us(p), arithmetic_us(p));
}

static bool dram_sets_pace(const point *p)
{
    return outlasts(dram_us(p), sms_us(p), CLEAR_OF_CORNER);
}

static void claim_rates(void)
{
    const point *tile = bench_last("tile_2d"), *best = bench_first("quads_2d");
    if (claim_applies(sets_pace(l1_us(tile), dram_us(tile)),
                      "Loads do not set the pace of even the largest window from a tile: they keep "
                      "L1 busy for only %.1f times as long as a copy takes",
                      l1_us(tile) / dram_us(tile)))
        predict_rate("A large window from a tile takes as long as L1 needs for its loads", tile,
                     l1_us(tile), rung_like(QUADS, tile));
    if (!claim_applies(dram_sets_pace(best),
                       "DRAM alone does not set the pace of the best stencil here: the SMs are "
                       "busy for %.0f%% of a copy's time",
                       100 * sms_us(best) / dram_us(best)))
        return;
    EACH_POINT (p)
        if (p->kind == QUADS && marches_are_whole(p) && !isnan(model_dram_reads(p)) &&
            dram_sets_pace(p))
            predict_rate("With four columns in registers, a stencil runs at a copy's rate", p,
                         longer_stage(dram_us(p), sms_us(p)),
                         sets_pace(l1_us(tile), dram_us(tile)) ? tile : NULL);
}

static void conclude(void)
{
    const point *copy = bench_first("copy");
    EACH_POINT (p) {
        const double warps = outputs_of(p) / WARP, global = column(p, "load_requests") / warps;
        record(p, "pct_of_copy", 100 * column(p, "gb_per_s") / column(copy, "gb_per_s"));
        record(p, "global_per_output", global);
        record(p, "loads_per_output", global + column(p, "shared_loads") / warps);
        record(p, "read_per_output", column(p, "dram_read_bytes") / outputs_of(p));
        record(p, "model_pct_of_copy", NAN); /* unless a claim has one */
        record(p, "model_loads", NAN);
        record(p, "model_read", NAN);
    }
    const bool bytes_are_data = dram_moves_only_data();
    EACH_POINT (p)
        if (p != copy) {
            claim_loads(p);
            if (bytes_are_data)
                claim_bytes(p);
        }
    claim_rates();

    const point *flat = bench_first("quads_2d"), *solid = bench_first("quads_3d");
    bench_figure("stencil_2d", column(flat, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, flat);
    bench_figure("stencil_3d", column(solid, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, solid);
    bench_cost("A 2D filter that reloads every input", bench_last("global_2d"),
               bench_last("quads_2d"));
    bench_finding("From registers, a stencil has %.0f%% of a copy's speed in 2D, and %.0f%% in 3D",
                  column(flat, "pct_of_copy"), column(solid, "pct_of_copy"));
}

static int whole_blocks(double side)
{
    return blocks_for(side, QUAD * WARP) * QUAD * WARP;
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    capacity = bytes_beyond_l2(8, 2) / sizeof(float);
    sweep_offer("width", exp2(ceil(log2(capacity) / 2)));
    sweep_offer("side", whole_blocks(cbrt(capacity) - 1));
    const int filling_l2 = whole_blocks(sqrt(gpu.l2_bytes / sizeof(float)));
    if (filling_l2 * filling_l2 <= capacity)
        sweep_offer("side", filling_l2);
    const int widest = sweep_largest("side");
    if (sweep_was_set("side")) /* room for a whole march */
        capacity = max(capacity, PLANES * pitch(widest) * widest);
    in = new_buffer(float, capacity, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, capacity, ON_DEVICE, OUTPUT);

    EACH_VALUE (width, "width")
        EACH_VALUE (radius, "radius") {
            const int height = min(capacity / pitch(width), (int)MOST_ROWS);
            const point like = {.x = radius, .y = width};
            add_ladder(like, {{in, out, (int)width, height, 1}, (int)radius});
        }
    EACH_VALUE (side, "side") {
        const int depth = min(capacity / pitch(side) / (int)side, (int)MOST_ROWS);
        const point like = {.z = side};
        add_ladder(like, {{in, out, (int)side, (int)side, depth}});
    }
    bench_add({.variant = "copy",
               .bytes = 2.0 * capacity * sizeof(float),
               .timed_only = true,
               .launch = launch_copy,
               .verify = verify_copy});
    bench_measure();
    conclude();
    draw_picture(sweep_largest("width"), sweep_largest("side"));
    return bench_finish();
}
