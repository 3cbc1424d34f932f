/* Tensor GEMM: a 16-bit matrix product, from WMMA to wgmma
 *
 * Question: A tensor core multiplies small matrices of 16-bit numbers in one instruction, many
 * times faster than the FP32 units could. But its numbers still come from the same memory. What
 * does it take to keep the tensor cores fed, whatever the shape of the matrices?
 *
 * Prediction: An SM makes its tiles of the result one after another, at the pace of the slower of
 * two parts: shared memory, or the tensor cores, whose ceiling a bare loop measures. The
 * instruction ldmatrix loads the same 16 bytes of 8 rows from shared memory. If the rows are 128
 * bytes long, all 8 lie in the same banks and take 8 passes, called wavefronts. Where the tensor
 * cores are fast, those wavefronts set the pace. A swizzle, which stores each row's pieces in
 * another order, brings them down to 1. If copies and loads are then spread between the products,
 * mma.sync comes close to its ceiling, unless shared memory is nearly as busy as the tensor cores.
 * Hopper's wgmma has a higher ceiling, and reaches it. Two blocks that share their part of B get
 * two thirds of their bytes by multicast, and read L2 a third less. All of this needs a tile for
 * every SM. A small or deep product has only a few large tiles, so only a few SMs work. Smaller
 * tiles share it among more, and it then takes less time than those few SMs' tensor cores need.
 *
 * Why: With WMMA (CUDA's functions for tensor cores) and mma.sync (the instruction beneath them),
 * the same warps work out addresses, copy tiles, load fragments and multiply, and every number
 * passes through their registers. Hopper takes those jobs apart. One thread tells the tensor memory
 * accelerator (TMA) to copy a whole tile, and wgmma reads the tile where it lands in shared memory.
 * Once the tensor cores are always busy, the limit is power: the clock falls, and each byte that
 * need not move wins some of it back. No one tile suits every shape. A large tile copies the least
 * for each multiplication, but may leave SMs idle in the last wave. So the last two rungs estimate
 * the time of each tile that they have, and take the best. On Hopper the blocks of a cluster can
 * also split k among them, and add up their sums through shared memory. The numbers are BF16, or
 * FP16 before Ampere, and these kernels round to 16 bits only once, at the end. So that cuBLAS does
 * the same job, it runs with CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION. By default it may
 * split the sum into parts and round each.
 *
 * In your code: Call cuBLAS, or build on CUTLASS to fuse something in. Start rows at multiples of
 * 16 bytes, and choose sizes whose tiles come out at a whole number for each SM.
 *
 * Exercise: Run --set n=4096,4104. Count the tiles of 128 by 256 for each SM. Which kernels suffer
 * from the 8 extra rows and columns, and why?
 *
 * Answer: At 4096 there are 32 by 16 = 512 tiles. At 4104 there are 33 by 17 = 561, and the new
 * ones are almost empty. Divide by the number of SMs and round up: with 132 SMs that is 4 turns and
 * then 5, so a kernel with that fixed tile loses a fifth of its rate for 0.6% more work. Kernels
 * with smaller tiles lose less, as their last turn is a smaller part of the whole. The wgmma rungs
 * and cuBLAS choose another tile to suit the size: see the columns tile_rows and tile_cols.
 *
 * Columns:
 *   n: the columns of B and C
 *   m: the rows of A and C; NaN where the matrices are square
 *   k: the columns of A and the rows of B; NaN where the matrices are square
 *   square: 1 if m, n and k are equal
 *   tile_rows: the height of the tile of C that a block makes
 *   tile_cols: its width
 *   splits: how many blocks share a tile's k
 *   working_sms: how many SMs had work, on average over the busiest one's time
 *   pct_of_cublas: the rate as a share of cuBLAS's fastest kernel for the same shape
 *   model_tflops: the predicted rate, at the point's own clock
 *   flop_per_instruction: FLOP for each warp instruction in the tensor pipe
 *   wavefronts_per_mma: wavefronts of shared loads for each instruction in the tensor pipe
 *   multicast_pct: the share of the bytes reaching the SMs that came by multicast
 *   l2_bytes_per_kflop: bytes read from L2 for each 1000 FLOP
 *
 * Course: Matrix products, 3
 * Toolkit: 11.0
 * Results:
 *   wmma, mma_pipelined, *_ceiling, bf16_gemm_by_mma, fp16_gemm: added in revision 2
 *   *_fitted, * n=256, * m=*: added in revision 3
 *   * n=256, * m=*: 25% between runs
 *   cublas n=1024, wgmma* n=1024: 10% between runs
 *   wgmma n=3000, wgmma n=6000: not judged
 *   bf16_gemm, bf16_gemm_by_mma, fp16_gemm: card, 8% between runs
 */
#include "gemm_tensor/problem.cuh"
#include "gemm_tensor/problem_model.cuh"
#include "gemm_tensor/problem_picture.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "n",
          .values = "1024,2048,3000,4096,6000,8192",
          .quick = "1024,4096",
          .min = 1,
          .max = 32768},
    .y = SIDE_SWEEP("m", 32768),
    .z = SIDE_SWEEP("k", 32768),
    .counters = "tensor_instructions tensor_pipe_pct shared_load_wavefronts l2_read_sectors "
                "l1_fill_sectors multicast_sectors active_cycles longest_active_cycles",
    .min_samples = 30,
    .revision = 3,
    .calibration = "dram_latency_ns l2_read_gb_per_s l2_write_gb_per_s",
    .one_stream = true,
};

/* As m, n and k: a small product, a tall one and a deep one. */
static const gemm_shape OTHER_SHAPES[] = {{256, 256, 256}, {8192, 192, 1024}, {256, 256, 8192}};

static shape_list shapes;

/* Each shape has matrices of its own, as their padding differs. */
static size_t bytes_for(const shape_list *list)
{
    size_t bytes = BASELINE_BYTES + sizeof(reference<float>) * sizes_for(list).c;
    EACH_SHAPE (s, *list)
        bytes += sizeof(uint16_t) *
                 (s->m * row_pitch<uint16_t>(s->k) + (s->k + s->m) * row_pitch<uint16_t>(s->n));
    return bytes;
}

/* The counts are for whole wide tiles, and enough of them to fill the GPU. */
static bool suits_the_counts(gemm_shape s)
{
    return s.m % WIDE_TILE == 0 && s.n % WIDE_TILE == 0 && s.k % WIDE_TILE == 0 &&
           s.k >= min(s.n, LONG_SIDE) &&
           s.m / PIPELINE_ROWS * (s.n / WIDE_TILE) >= 2 * gpu.sm_count &&
           (!rung_runs(WGMMA) ||
            best_tile_cols(s.m, s.n, MULTICAST_BLOCKS, gpu.sm_count) == WIDE_TILE);
}

/* The claims on counters and the title take the largest shape that suits them, or else the largest. */
static gemm_shape main_shape(void)
{
    gemm_shape best = shapes.at[0];
    EACH_SHAPE (s, shapes)
        if (suits_the_counts(*s) != suits_the_counts(best) ? suits_the_counts(*s)
                                                           : shape_flops(*s) > shape_flops(best))
            best = *s;
    return best;
}

static void claim_for_mma(const point *plain, const point *swizzled)
{
    /* Turing's instruction goes half as far along k, so it takes two for each matrix loaded. */
    const double matrices = gpu_has(FEATURE_MMA_BF16) ? 1 : 0.5;
    claim_within("Rows of 128 bytes cost ldmatrix 8 wavefronts a matrix", BY_COUNTER, plain,
                 "wavefronts_per_mma", UNSWIZZLED_WAVEFRONTS * matrices, 0.05, swizzled);
    claim_within("With a swizzle, ldmatrix takes 1 wavefront a matrix", BY_COUNTER, swizzled,
                 "wavefronts_per_mma", matrices, 0.05, plain);
}

static void claim_for_wgmma(const point *mma, const point *alone, const point *multicast)
{
    claim_within("An mma.sync multiplies 16 by 8 by 16", BY_COUNTER, mma, "flop_per_instruction",
                 MMA_FLOPS, 0.01, multicast);
    claim_within("A warp's share of a wgmma is 16 by 256 by 16", BY_COUNTER, multicast,
                 "flop_per_instruction", 2 * MMA_ROWS * WIDE_TILE * STEP_DEPTH, 0.01, mma);
    claim_within("In a cluster of two blocks, all of B comes by multicast", BY_COUNTER, multicast,
                 "multicast_pct", 100.0 * WIDE_TILE / (PIPELINE_ROWS + WIDE_TILE), 0.01, alone);
    /* For each step of k a tile reads a column of A and half a row of B, at 2 bytes a number.
     * L2 may see fewer, as requests for the same line can be merged on their way. */
    claim_at_most("With multicast, L2 is read for no more than a block's A and half of its B",
                  BY_COUNTER, multicast, "l2_bytes_per_kflop",
                  1e3 * (PIPELINE_ROWS + WIDE_TILE / 2) / (PIPELINE_ROWS * WIDE_TILE), mma);
    claim_at_least("TMA and wgmma keep the tensor pipe 90% busy", BY_COUNTER, multicast,
                   "tensor_pipe_pct", 90, mma);
}

static void claim_rate(const char *text, int rung, gemm_shape s, const point *control)
{
    const point *p = find_at(RUNG_NAMES[rung], s);
    if (rung_runs(rung) && has_model(rung, s))
        claim_within(text, BY_TIME, p, "tflops", column(p, "model_tflops"), MODEL_TOLERANCE,
                     control);
}

static void claim_rates(void)
{
    bool any_long = false;
    EACH_SHAPE (s, shapes)
        any_long |= is_long(*s);
    if (!claim_applies(rung_runs(MMA_PLAIN), "only WMMA runs here, and its rung has no model") ||
        !claim_applies(any_long, "with a side below %d, a tile's start and end hide its pace",
                       LONG_SIDE))
        return;
    const bool conflicts = claim_applies(
        conflicts_set_the_pace(),
        "bank conflicts do not set the pace: with no swizzle, shared memory takes only %.1f times "
        "as long as these tensor cores",
        conflicts_over_tensor());
    if (rung_runs(MMA_PIPELINED))
        claim_applies(tensor_cores_pace_pipeline(),
                      "mma.sync cannot reach its ceiling: even with a swizzle, shared memory takes "
                      "%.0f%% as long as these tensor cores, and the two hold each other up",
                      100 * pipelined_shared_over_tensor());
    EACH_SHAPE (s, shapes) {
        claim_rate("With no swizzle, shared memory's wavefronts set the pace", MMA_PLAIN, *s,
                   find_at("mma_swizzled", *s));
        claim_rate("Copies and loads spread between the products take mma.sync to its ceiling",
                   MMA_PIPELINED, *s, conflicts ? find_at("mma_plain", *s) : NULL);
        for (int rung = WGMMA; rung < RUNGS; rung++)
            claim_rate("Fed by TMA, wgmma runs at its ceiling", rung, *s,
                       find_at("mma_pipelined", *s));
    }
}

/* A deep product whose large tiles give work to at most an eighth of the SMs. Only those SMs' tensor
 * cores can work on it, however well they are fed, unless it is shared out in another way. */
static bool leaves_sms_idle(int rung, gemm_shape s)
{
    return s.k >= 2 * LONG_SIDE && min(s.m, s.n) >= WIDE_TILE &&
           8 * share_of(rung, s).blocks <= gpu.sm_count;
}

static void claim_for_fitting(int fixed_rung, int fitted_rung)
{
    bool any = false;
    EACH_SHAPE (s, shapes) {
        if (!leaves_sms_idle(fixed_rung, *s))
            continue;
        any = true;
        const point *fixed = find_at(RUNG_NAMES[fixed_rung], *s);
        const point *fitted = find_at(RUNG_NAMES[fitted_rung], *s);
        claim_within("With fewer tiles than SMs, only one SM for each tile has work", BY_COUNTER,
                     fixed, "working_sms", share_of(fixed_rung, *s).blocks, MODEL_TOLERANCE,
                     fitted);
        claim_at_most("Shared among more SMs, a product takes less time than those few SMs' tensor "
                      "cores need",
                      BY_TIME, fitted, "time_us", tensor_us(fixed), NULL);
    }
    claim_applies(any, "no deep shape leaves most of the SMs idle on %s", RUNG_NAMES[fixed_rung]);
}

static void declare_best(const char *figure, const char *variant)
{
    const point *best = bench_highest(variant, "tflops");
    bench_figure(figure, column(best, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, best);
}

/* The fastest rungs on Hopper are too close for the same one to win every run. */
static const point *top_rung(gemm_shape s)
{
    if (rung_runs(WGMMA_MULTICAST))
        return find_at("wgmma_multicast", s);
    const point *top = find_at("wmma", s);
    for (int rung = MMA_PLAIN; rung < WGMMA; rung++)
        if (speedup(find_at(RUNG_NAMES[rung], s), top) > 1)
            top = find_at(RUNG_NAMES[rung], s);
    return top;
}

static void state_finding(const point *plain, const point *top)
{
    const char *type = gpu_has(FEATURE_MMA_BF16) ? "a BF16" : "an FP16";
    if (!rung_runs(MMA_PLAIN))
        bench_finding("Through WMMA, the tensor cores make %s product at %.0f TFLOP/s", type,
                      column(top, "tflops"));
    else if (conflicts_set_the_pace())
        bench_finding("Feeding the tensor cores well takes %s product from %.0f to %.0f TFLOP/s",
                      type, column(plain, "tflops"), column(top, "tflops"));
    else
        bench_finding("These tensor cores are easy to feed: %.0f TFLOP/s unswizzled, %.0f at best",
                      column(plain, "tflops"), column(top, "tflops"));
}

static void record_tiling(const point *p)
{
    const work_share w = share_of(p->kind, shape_at(p));
    record(p, "tile_rows", w.rows);
    record(p, "tile_cols", w.cols);
    record(p, "splits", blocks_for(shape_at(p).k, w.depth));
}

static void conclude(void)
{
    EACH_POINT (p) {
        const bool is_rung = p->x && p->kind < RUNGS;
        record(p, "square", p->x ? is_square(shape_at(p)) : NAN);
        record(p, "model_tflops", is_rung ? model_tflops(p) : NAN);
        record(p, "pct_of_cublas", 100 * speedup(p, find_at("cublas", shape_at(p))));
        if (is_rung && p->kind != WMMA)
            record_tiling(p);
        record(p, "working_sms", gpu.sm_count * per(p, "active_cycles", "longest_active_cycles"));
        record(p, "flop_per_instruction", p->flops / column(p, "tensor_instructions"));
        record(p, "wavefronts_per_mma", per(p, "shared_load_wavefronts", "tensor_instructions"));
        record(p, "multicast_pct", 100 * per(p, "multicast_sectors", "l1_fill_sectors"));
        record(p, "l2_bytes_per_kflop",
               1e3 * SECTOR_BYTES * column(p, "l2_read_sectors") / p->flops);
    }
    const gemm_shape s = main_shape();
    const point *plain = find_at("mma_plain", s), *swizzled = find_at("mma_swizzled", s);
    const point *top = top_rung(s);
    if (suits_the_counts(s) && rung_runs(MMA_PLAIN))
        claim_for_mma(plain, swizzled);
    if (suits_the_counts(s) && rung_runs(WGMMA))
        claim_for_wgmma(swizzled, find_at("wgmma", s), top);
    claim_rates();
    if (rung_runs(MMA_FITTED))
        claim_for_fitting(MMA_PIPELINED, MMA_FITTED);
    if (rung_runs(WGMMA_FITTED))
        claim_for_fitting(WGMMA_MULTICAST, WGMMA_FITTED);

    declare_best(gpu_has(FEATURE_MMA_BF16) ? "bf16_gemm" : "fp16_gemm", top->variant);
    if (rung_runs(MMA_PIPELINED))
        declare_best("bf16_gemm_by_mma", "mma_pipelined");
    if (rung_runs(MMA_PLAIN))
        bench_cost("Tensor-core tiles with no swizzle", plain, swizzled);
    state_finding(plain, top);
}

/* The lesson's own other shapes are about the choice of tile, so they leave out the first rungs. */
static void add_points(gemm_shape s)
{
    point p = point_at(NULL, s);
    for (int i = 0; i < COUNT_OF(OTHER_SHAPES); i++)
        if (!shapes_were_set() && rung_runs(MMA_FITTED) && !memcmp(&s, &OTHER_SHAPES[i], sizeof s))
            p.kind = MMA_PIPELINED;
    if (gpu_has(FEATURE_MMA_BF16))
        add_ladder(p, new_problem<nv_bfloat16>(s.m, s.n, s.k), RUNGS);
    else
        add_ladder(p, new_problem<half>(s.m, s.n, s.k), RUNGS);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    require_tensor_cores();
    for (int rung = 0; rung < RUNGS; rung++)
        if (!rung_runs(rung))
            bench_skip_variant(RUNG_NAMES[rung], "needs %s",
                               gpu_has(rung_needs(rung)) ? "CUDA 12"
                                                         : feature_needs(rung_needs(rung)));
    library_for("cublas", "cuBLAS");
    const shape_list wanted = swept_shapes(OTHER_SHAPES, COUNT_OF(OTHER_SHAPES));
    shapes = shapes_that_fit(&wanted, bytes_for);
    checker = new_gemm_checker<float>(sizes_for(&shapes).c);
    EACH_SHAPE (s, shapes)
        add_points(*s);
    add_ceilings();
    bench_measure();
    conclude();
    draw_picture(&shapes);
    return bench_finish();
}
