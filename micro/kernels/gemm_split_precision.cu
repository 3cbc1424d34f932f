/* Split precision: an FP32 matrix product from 16-bit tensor cores
 *
 * Question: Tensor cores are 2 to 16 times as fast as the FP32 units, but they take only 8 or 11 of
 * a float's 24 bits. Can several rough products add up to an accurate one, whatever the inputs, and
 * still be faster than SGEMM, the plain FP32 matrix product?
 *
 * Prediction: A float can be split into three BF16 numbers of 8 bits that add up to it. Multiplying
 * two such sums gives nine products, of which six are large enough to matter. Two FP16 parts need
 * only three products, but fail where a row's small numbers meet a column's large ones. Sums that
 * stay in the tensor cores from start to end drift. The variant guarded looks at the inputs first.
 * It makes three products where they are safe, and six elsewhere. So on all inputs it has at most
 * twice the error of cuBLAS's SGEMM. A split product takes DRAM's time to split A and B and store C.
 * It multiplies at a third or a sixth of the tensor cores' ceiling, which a bare loop measures. With
 * mma.sync, loading from shared memory can add its own time to that. So splitting pays on an A100
 * or an H100, but not on a GeForce, and not for a small product. There guarded does not split.
 * cuBLAS's own tensor path, TF32, is faster but far less accurate.
 *
 * Why: Each part holds the bits that the one before it dropped, and the product of two parts is
 * exact. Tensor cores round towards zero, so over a sum of k terms their errors grow like k, where
 * those of FP32 grow like its square root. So after every 32 terms the sums are promoted, which
 * means added to totals in FP32. BF16 has the same range of exponents as FP32. FP16 has far less,
 * and scaling a row moves that range but cannot widen it. Doubling a column of A and halving the
 * same row of B leaves C unchanged, so guarded first balances the two in that way. It then compares
 * each row's and column's geometric mean with its largest number. That shows whether every sum has
 * many terms that matter, so that the bits which FP16 loses cannot. The GPU makes this choice by
 * itself, and the host never waits for it. The variants named _mma use mma.sync, as every GPU from
 * Ampere on can. The others use Hopper's wgmma where there is one.
 *
 * In your code: Where TF32 is too rough, copy sgemm_split(), or try cuBLAS's FP32 emulation on the
 * GPUs that have it. Judge any such scheme against FP64, on positive, badly scaled and sparse
 * inputs too.
 *
 * Exercise: Run --set n=4096 --set m=128,512,4096 --set inputs=1. From how many rows does guarded
 * split, and what costs the time below that? Look with --timeline.
 *
 * Answer: Surveying and splitting B take the same time however few rows A has, while the product
 * shrinks with them. Each of the kernels also has a fixed cost of a few microseconds. With few rows
 * these outweigh what the tensor cores save. guarded must choose before it has seen the numbers, so
 * it splits only where even six products would win. On an H100 that takes a few hundred rows.
 *
 * Columns:
 *   n: the columns of B and C
 *   m: the rows of A and C; NaN where the matrices are square
 *   k: the terms in each sum; NaN where the matrices are square
 *   inputs: 1 signed, 2 positive, 3 spread widely, 4 small in A where large in B, 5 one term a sum
 *   square: 1 where m and k equal n
 *   error: the largest of |C - C64| / (|A| |B|) over all elements, where C64 is the FP64 product
 *   error_over_sgemm: the same, over that of cuBLAS's plain SGEMM
 *   speedup: plain SGEMM's time over this one's
 *   route: the 16-bit products that guarded says it chose; 0 where it did not split
 *   products: 16-bit products of the whole matrices, from the count of tensor instructions
 *   model_tflops: the predicted rate, at the point's own clock, where one part sets the pace
 *
 * Course: Matrix products, 4
 * Toolkit: 11.0
 * Results:
 *   *_mma, *_ceiling: added in revision 2
 *   *_ceiling: not judged
 *   sgemm_split: card, 8% between runs
 */
#include "gemm_split_precision/baseline.cuh"
#include "gemm_split_precision/check.cuh"
#include "gemm_split_precision/problem.cuh"
#include "gemm_split_precision/problem_model.cuh"
#include "gemm_split_precision/sgemm_split.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "n",
          .values = "1024,3001,4096,8192",
          .quick = "1024,4096",
          .min = 1,
          .max = 32768},
    .y = SIDE_SWEEP("m", 32768),
    .z = SIDE_SWEEP("k", 32768),
    .counters = "wgmma_instructions tensor_instructions",
    .max_samples = 10,
    .revision = 3,
    .calibration = "dram_copy_gb_per_s dram_read_gb_per_s l2_read_gb_per_s",
    .v = {.name = "inputs", .values = "1,2,3,4,5", .quick = "1,3,4", .min = SIGNED, .max = SPARSE},
    .one_stream = true,
};

/* A small, a tall and a deep product. */
static const gemm_shape OTHER_SHAPES[] = {{256, 256, 256}, {16384, 512, 1024}, {1024, 1024, 8192}};

/* From here up, SGEMM's own error has grown and splitting is a small part of the time. */
static const int LARGE = 4096;

/* A predicted speed-up that leaves a gain even at the edge of the model's tolerance. */
static const double CLEAR_GAIN = 1 + 2 * MODEL_TOLERANCE;

enum engine { BY_CUBLAS, BY_WGMMA, BY_MMA, BY_CHOICE };

typedef struct {
    const char *variant;
    cudaError_t (*multiply)(gemm g, void *workspace, int sm_count, cudaStream_t stream);
    engine by;
    number_type type;
    int accurate_up_to; /* the hardest of the inputs on which it must be as good as FP32 */
    bool stands_in;     /* it runs only where there is no wgmma */
} method;

static const method METHODS[] = {
#ifdef HAVE_CUBLAS
    {"cublas", NULL, BY_CUBLAS, TF32, SPARSE},
    {"cublas_tf32", sgemm_cublas_tf32, BY_CUBLAS, TF32, 0},
#endif
    {"bf16x6_unpromoted", sgemm_split<BF16, UNPROMOTED>, BY_WGMMA, BF16, 0},
    {"bf16x6", sgemm_split<BF16>, BY_WGMMA, BF16, SPARSE},
    {"fp16x3", sgemm_split<FP16>, BY_WGMMA, FP16, SPREAD},
    {"bf16x6_unpromoted_mma", sgemm_split<BF16, UNPROMOTED, ONLY_MMA>, BY_MMA, BF16, 0, true},
    {"bf16x6_mma", sgemm_split<BF16, PROMOTED, ONLY_MMA>, BY_MMA, BF16, SPARSE},
    {"fp16x3_mma", sgemm_split<FP16, PROMOTED, ONLY_MMA>, BY_MMA, FP16, SPREAD, true},
    {"guarded", sgemm_split, BY_CHOICE, FP16, SPARSE},
};

/* In shorter sums than this, FP16's range can lose even the first digits. */
static const int SHORTEST_FOR_FP16 = 256;

static bool is_run(const method *m, gemm_shape s, int inputs)
{
    if (m->type == FP16 && m->by != BY_CHOICE && inputs >= SPREAD && s.k < SHORTEST_FOR_FP16)
        return false;
    return has_wgmma() ? !m->stands_in : m->by != BY_WGMMA;
}

static point trial_point(const char *variant, gemm_shape s, int inputs)
{
    point p = point_at(variant, s);
    p.v = inputs;
    return p;
}

static const point *find(const char *variant, gemm_shape s, int inputs)
{
    return bench_find_like(trial_point(variant, s, inputs));
}

/* A split product by this GPU's best instruction. */
static const point *find_split(const char *variant, gemm_shape s, int inputs)
{
    return find(has_wgmma() ? variant : format("%s_mma", variant), s, inputs);
}

static bool guarded_splits(gemm_shape s)
{
    int arch = 0;
    CUDA(current_arch(&arch));
    return splitting_pays(s, arch, gpu.sm_count);
}

static void reset(const point *p)
{
    begin_trial(shape_at(p), p->v);
}

static void launch(const point *p)
{
#ifdef HAVE_CUBLAS
    if (!METHODS[p->kind].multiply)
        return launch_fastest_cublas(p);
#endif
    CUDA(METHODS[p->kind].multiply(trial.g, trial.workspace, gpu.sm_count, 0));
}

static void verify(const point *p)
{
    const method *m = &METHODS[p->kind];
    record(p, "error", expect_trial_product(trial.inputs <= m->accurate_up_to));
    if (m->by == BY_CHOICE)
        record(p, "route", guarded_splits(shape_at(p)) ? products_chosen() : BY_FP32_UNITS);
}

static size_t bytes_for(const shape_list *shapes)
{
    return trial_bytes(shapes) + sizeof(reference<double>) * sizes_for(shapes).c + BASELINE_BYTES;
}

static bool is_beyond_large(gemm_shape s)
{
    return shape_flops(s) > shape_flops({LARGE, LARGE, LARGE});
}

/* The check makes two FP64 products, which most GPUs do slowly. It gets longer for the sizes up to
 * the first that the claims can use. */
static shape_list checkable_shapes(void)
{
    const shape_list wanted = swept_shapes(OTHER_SHAPES, COUNT_OF(OTHER_SHAPES));
    const shape_list fitting = shapes_that_fit(&wanted, bytes_for);
    const double share_of_peak = 0.5 / gpu_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
    shape_list kept = {};
    EACH_SHAPE (s, fitting)
        if (shape_outlasts(is_beyond_large(*s) ? 0.5 : 2, *s, share_of_peak))
            bench_skip_variant("all", "%s takes this GPU too long to check in FP64",
                               is_square(*s) ? format("n = %d", s->n)
                                             : format("m = %d, n = %d, k = %d", s->m, s->n, s->k));
        else
            add_shape(&kept, *s);
    if (!kept.count)
        bench_skip("every size takes this GPU too long to check in FP64");
    return kept;
}

/* Only guarded's instructions depend on the inputs, so the others are counted on the first. */
static void add_points(gemm_shape s, int inputs, const void *sgemm)
{
    for (int kind = 0; kind < COUNT_OF(METHODS); kind++) {
        point p = trial_point(METHODS[kind].variant, s, inputs);
        p.kind = kind;
        p.data = sgemm;
        p.timed_only = inputs != sweep_values("inputs")->at[0] && METHODS[kind].by != BY_CHOICE;
        p.reset = reset;
        p.launch = launch;
        p.verify = verify;
        if (is_run(&METHODS[kind], s, inputs))
            bench_add(p);
    }
}

/* The largest products are there for their speed, so they get more than the first inputs only if
 * the user asks. */
static bool is_tried(gemm_shape s, int inputs)
{
    return !is_beyond_large(s) || inputs == SIGNED || sweep_was_set("inputs") || shapes_were_set();
}

static void add_shape_points(gemm_shape s)
{
    const void *sgemm = NULL;
#ifdef HAVE_CUBLAS
    begin_trial(s, SIGNED);
    sgemm = fastest_cublas(trial.g);
#endif
    EACH_VALUE (inputs, "inputs")
        if (is_tried(s, inputs))
            add_points(s, inputs, sgemm);
}

/* ---- The model's columns ---- */

static bool is_large(gemm_shape s)
{
    return min(s.m, min(s.n, s.k)) >= LARGE;
}

static split_kind kind_of(const point *p)
{
    const method *m = &METHODS[p->kind];
    if (m->by != BY_CHOICE)
        return {m->type, PROMOTED, m->type == FP16 ? 1 : 0, m->by == BY_WGMMA};
    if (column(p, "route") == products_of(BF16))
        return {BF16, KEPT_APART, 2, has_wgmma()};
    return {FP16, PROMOTED, 2, has_wgmma()};
}

static double counted_products(const point *p)
{
    const split_kind kind = kind_of(p);
    const int width = kind.by_wgmma ? piece_cols(split_tile(shape_at(p), kind).x) : MMA_COLS;
    const double count = column(p, kind.by_wgmma ? "wgmma_instructions" : "tensor_instructions");
    return count * 2 * MMA_ROWS * width * STEP_DEPTH / p->flops;
}

static void record_columns(const point *p)
{
    const point *sgemm = find("cublas", shape_at(p), p->v);
    record(p, "square", is_square(shape_at(p)));
    record(p, "error_over_sgemm", column(p, "error") / column(sgemm, "error"));
    record(p, "speedup", speedup(p, sgemm));
    record(p, "products", METHODS[p->kind].by != BY_CUBLAS ? counted_products(p) : NAN);
    record(p, "model_tflops", NAN); /* claim_rate() gives it where it holds */
}

/* ---- The claims ---- */

static void claim_accuracy(gemm_shape s, int inputs)
{
    const point *tf32 = find("cublas_tf32", s, inputs), *fp16 = find_split("fp16x3", s, inputs);
    if (guarded_splits(s))
        claim_at_most("On any inputs, the guarded product has at most twice SGEMM's error",
                      BY_VALUE, find("guarded", s, inputs), "error_over_sgemm", 2,
                      inputs >= OPPOSED ? fp16 : tf32);
    if (inputs != SPARSE)
        claim_at_most("In long sums, six BF16 products have at most twice SGEMM's error", BY_VALUE,
                      find_split("bf16x6", s, inputs), "error_over_sgemm", 2, tf32);
    if (inputs <= SPREAD)
        claim_at_most("Within their range, three FP16 products have at most twice SGEMM's error",
                      BY_VALUE, fp16, "error_over_sgemm", 2, find_split("fp16x3", s, OPPOSED));
    if (inputs == POSITIVE)
        claim_at_least("Sums left in the tensor cores drift beyond twice SGEMM's error", BY_VALUE,
                       find_split("bf16x6_unpromoted", s, inputs), "error_over_sgemm", 2,
                       find_split("bf16x6", s, inputs));
}

static void claim_rate(const point *p, const point *control)
{
    const split_kind kind = kind_of(p);
    if (tensor_cores_set_the_pace(kind)) {
        record(p, "model_tflops", best_case_tflops(p, kind));
        return claim_within(
            "A split product takes DRAM's time for the matrices, and the tensor cores' "
            "time for each product",
            BY_TIME, p, "tflops", column(p, "model_tflops"), MODEL_TOLERANCE, control);
    }
    const char *text = "On mma.sync, the rate lies between hiding all of shared memory's time and "
                       "hiding none";
    claim_at_most(text, BY_TIME, p, "tflops", best_case_tflops(p, kind), NULL);
    claim_at_least(text, BY_TIME, p, "tflops", worst_case_tflops(p, kind), NULL);
}

/* Part-filled tiles take instructions too. */
static void claim_products(const char *text, const point *p, number_type type, const point *control)
{
    const gemm_shape s = shape_at(p);
    const int2 tile = split_tile(s, kind_of(p));
    if (s.m % tile.y == 0 && s.n % tile.x == 0 && s.k % SPLIT_DEPTH == 0)
        claim_within(text, BY_COUNTER, p, "products", products_of(type), 0.001, control);
}

static void claim_route(gemm_shape s, int inputs)
{
    const point *p = find("guarded", s, inputs);
    if (inputs == SPREAD || inputs == SPARSE)
        claim_products("Where a few terms can make a sum, the GPU chooses six products", p, BF16,
                       find("guarded", s, SIGNED));
    else
        claim_products("Where many terms make each sum, the GPU chooses three products", p, FP16,
                       find("guarded", s, SPREAD));
}

/* The model's verdict, which does not look at the split product's own time. */
static bool splitting_should_pay(gemm_shape s, int inputs)
{
    const split_kind six = {BF16, PROMOTED, 0, has_wgmma()};
    const double split = worst_case_tflops(find_split("bf16x6", s, inputs), six);
    const double sgemm = column(find("cublas", s, inputs), "tflops");
    return claim_applies(!(split < CLEAR_GAIN * sgemm),
                         "splitting gains little or nothing: these tensor cores allow six products "
                         "at %.0f TFLOP/s, and the FP32 units make one at %.0f",
                         split, sgemm);
}

static void claim_cost(gemm_shape s, int inputs, bool should_pay)
{
    const point *bf16 = find_split("bf16x6", s, inputs), *fp16 = find_split("fp16x3", s, inputs);
    if (has_wgmma())
        claim_rate(bf16, fp16);
    claim_rate(find("bf16x6_mma", s, inputs), fp16);
    if (guarded_splits(s) &&
        claim_applies(dram_limits_streaming(),
                      "so few SMs survey the inputs more slowly than DRAM delivers them"))
        claim_rate(find("guarded", s, inputs), find("cublas", s, inputs));
    if (should_pay)
        claim_at_least("Where the model says that it pays, splitting outruns SGEMM", BY_TIME, bf16,
                       "speedup", 1, NULL);
    claim_at_least("cuBLAS's rougher TF32 product outruns six BF16 products", BY_TIME,
                   find("cublas_tf32", s, inputs), "speedup", column(bf16, "speedup"),
                   should_pay ? find("cublas", s, inputs) : NULL);
    claim_products("Three BF16 parts take six products", bf16, BF16, fp16);
    claim_products("Two FP16 parts take three products", fp16, FP16, bf16);
}

static void claim_shape(gemm_shape s, bool should_pay)
{
    EACH_VALUE (inputs, "inputs")
        if (is_tried(s, inputs)) {
            claim_accuracy(s, inputs);
            if (guarded_splits(s))
                claim_route(s, inputs);
        }
    claim_cost(s, sweep_values("inputs")->at[0], should_pay);
}

static void state_finding(const point *p)
{
    if (guarded_splits(shape_at(p)))
        bench_finding("Guarded split product: %.1f× the speed of FP32 SGEMM, with %.2f× its error",
                      column(p, "speedup"), column(p, "error_over_sgemm"));
    else
        bench_finding("Splitting is left out here: six BF16 products have %.2f× SGEMM's speed",
                      column(find_split("bf16x6", shape_at(p), p->v), "speedup"));
}

static void conclude(const shape_list *shapes)
{
    const gemm_shape largest = shape_for_figure(shapes);
    const int inputs = sweep_values("inputs")->at[0];
    EACH_POINT (p)
        if (p->x) /* not a ceiling */
            record_columns(p);
    if (claim_applies(is_large(largest),
                      "below n = %d, neither the errors nor the rates have settled", LARGE)) {
        const bool should_pay = splitting_should_pay(largest, inputs);
        EACH_SHAPE (s, *shapes)
            if (is_large(*s))
                claim_shape(*s, should_pay);
    }

    const point *guarded = find("guarded", largest, inputs);
    bench_figure("sgemm_split", column(guarded, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, guarded);
    state_finding(guarded);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    require_split();
    for (int kind = 0; kind < COUNT_OF(METHODS); kind++)
        if (METHODS[kind].by == BY_WGMMA && !has_wgmma())
            bench_skip_variant(METHODS[kind].variant, "needs Hopper's wgmma, and CUDA 12");
    library_for("cublas", "cuBLAS");
    const shape_list shapes = checkable_shapes();
    allocate_trials(&shapes);
    checker = new_gemm_checker<double>(sizes_for(&shapes).c);
    EACH_SHAPE (s, shapes)
        add_shape_points(*s);
    add_ceilings();
    record(bench_first(NULL), "route", NAN); /* until a check learns it */
    bench_measure();
    conclude(&shapes);
    return bench_finish();
}
