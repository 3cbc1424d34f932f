/* Streamed GEMM: a product from host memory to host memory
 *
 * Question: The matrices A and B are on the host, and their product C is wanted there. The simple
 * way copies both in, multiplies, and copies C out. If the matrices are cut into panels, copying
 * and multiplying can overlap. How close can the whole job come to the time of its slower half?
 *
 * Prediction: Let the product take a time p, and the copies in a time i. Once half of A's rows and
 * half of B's columns have arrived, only a quarter of C can be started. So the GPU is short of work
 * at first, and a square job takes at least p + i^2 / 4p, and no less than the copies alone. A real
 * pipeline also waits for whole panels. Each strip of C is multiplied once its panel has arrived
 * and the strip before it is done, and it leaves once the strip before it has left. Following the
 * strips through these three stages gives the job's time. Each number crosses the link once. The
 * model leaves out the fixed cost of each copy and launch, so it is given only for the largest job.
 *
 * Why: The SMs and the copy engines work at the same time if they are fed from different streams.
 * First comes one wide panel of B, the lead. Then each thin panel of A brings a strip of work. The
 * best lead is just so wide that a strip takes as long to multiply as the next panel takes to
 * arrive. A narrower one leaves the SMs waiting for A, and a wider one starts them late. Once A is
 * there, each narrow panel of B brings a strip as tall as C. In plain FP32 a large product outlasts
 * its copies, and hides them. On tensor cores it can be the other way round, and a faster kernel
 * then gains little. With too little memory for all of A, B must cross the link again for each band
 * of A's rows. The variant out_of_core shows that: it has room for only a third of the matrices.
 *
 * In your code: Pin the matrices, give the copies in and the copies out a stream each, and tie the
 * streams together with events. Order the copies so that useful work can start early.
 *
 * Exercise: Run --set panels=1,3,11, which cuts B into equal panels. Why does one panel lose time
 * in FP32? Why do eleven? Compare the column lead with that of a run that sets nothing.
 *
 * Answer: With one panel, all of B must arrive before any strip can start, so the SMs are idle for
 * half of the inward copies. With eleven they start early, but each strip is done long before the
 * next panel of A arrives. So they are idle for much of A's copy. The best lead lies between. Its
 * width depends on the GPU's speed over the link's, and not on the size of the matrices.
 *
 * Timeline: Under cublas_serial, two copies in, one kernel and a copy out follow one another. Under
 * streamed_fp32, expand the streams. One holds the panels' copies in and another the copies out,
 * and between them the kernels start while most panels are still to come.
 *
 * Columns:
 *   n: the columns of B and C
 *   m: the rows of A and C; NaN where the matrices are square
 *   k: the terms in each sum; NaN where the matrices are square
 *   panels: the most equal pieces that B is cut into; NaN where the model chooses its panels
 *   tile: the side of cuBLASXt's tiles
 *   square: 1 where m and k equal n
 *   lead: the columns in B's first panel
 *   time_ms: the time on the host's clock
 *   bound_ms: the least time for any order of panels, from contiguous copies and the product alone
 *   model_ms: the time predicted for the strips, from the copies alone and the product alone
 *   over_serial: the speed-up over copying and multiplying in turn
 *   over_cublasxt: the speed-up over cuBLASXt at its best tile
 *   overlap_pct: of the kernels' time or the copies', whichever is less, the share when both ran
 *   crossings: bytes copied in, over the bytes of A and B
 *
 * Course: Matrix products, 5
 * Toolkit: 11.0
 * Results:
 *   sgemm_host_to_host: host
 *   *_alone: host, 8% between runs
 */
#include "gemm/check.cuh"
#include "gemm_streamed/baseline.cuh"
#include "gemm_streamed/problem.cuh"
#include "gemm_streamed/problem_model.cuh"
#include "gemm_streamed/problem_streams.cuh"
#include "gemm_streamed/sgemm_streamed.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "n", .values = NULL, .min = 1, .max = 32768},
    .y = SIDE_SWEEP("m", 32768),
    .z = SIDE_SWEEP("k", 32768),
    .trace = true,
    .max_samples = 9,
    .revision = 2,
    .v = {.name = "panels", .values = NULL, .min = 1, .max = 16},
    .w = {.name = "tile", .values = NULL, .min = 512, .max = 16384},
};

/* A small, a tall and a deep product. */
static const gemm_shape OTHER_SHAPES[] = {
    {1024, 1024, 1024}, {8192, 1024, 1024}, {1024, 1024, 8192}};

static const struct {
    const char *streamed, *alone;
} NAMES[] = {{"streamed_fp32", "fp32_alone"}, {"streamed_split", "split_alone"}};

#ifdef HAVE_CUBLAS
static const char *const SERIAL = "cublas_serial";
#else
static const char *const SERIAL = "serial";
#endif

static const double SHORTEST_MODELLED_MS = 5;

static gemm_checker<float> checker;
static gemm_shape largest;

/* What a point does. Those that go by panels have a plan. */
typedef struct {
    void (*launch)(const point *p);
    void (*verify)(const point *p);
    bool copies, multiplies, traced;
    panel_plan plan;
} job;

static const job *job_of(const point *p)
{
    return (const job *)p->data;
}

/* ---- The halves of the job, each alone ---- */

static void copy_matrix(const float *to, const float *from, size_t rows, int columns,
                        cudaStream_t stream)
{
    CUDA(
        cudaMemcpyAsync((float *)to, from, rows * columns * sizeof *to, cudaMemcpyDefault, stream));
}

/* The product of A and B as copy_in() leaves them. */
static gemm in_scratch(const point *p)
{
    const gemm_shape s = shape_at(p);
    return {scratch, (float *)((char *)scratch + matrix_bytes(s.m, s.k)), device.c, s.m, s.n, s.k};
}

static void copy_in(const point *p)
{
    const gemm g = in_scratch(p);
    copy_matrix(g.a, host.a, g.m, g.k, streams.copy_in);
    copy_matrix(g.b, host.b, g.k, g.n, streams.copy_in);
}

static void copy_both_ways(const point *p)
{
    copy_in(p);
    copy_matrix(host.c, device.a, shape_at(p).m, shape_at(p).n, streams.copy_out);
}

/* The same bytes, in the pipeline's panels and strips. */
static void copy_panels(const point *p)
{
    const gemm g = in_scratch(p);
    EACH_STEP (s, &job_of(p)->plan) {
        const size_t in_a = (size_t)s.top * g.k, in_c = (size_t)s.top * g.n + s.left;
        if (s.top == 0)
            CUDA(copy_rectangle((float *)g.b + s.left, g.n, host.b + s.left, g.n, g.k, s.columns,
                                streams.copy_in));
        if (s.left == 0)
            copy_matrix(g.a + in_a, host.a + in_a, s.rows, g.k, streams.copy_in);
        CUDA(copy_rectangle(host.c + in_c, g.n, device.a + in_c, g.n, s.rows, s.columns,
                            streams.copy_out));
    }
}

static void multiply_alone(const point *p)
{
    const gemm g = reshaped(device, shape_at(p));
    if (p->kind == SPLIT_PRECISION)
        CUDA(sgemm_split<BF16>(g, scratch, gpu.sm_count, 0));
    else
        CUDA(sgemm_chosen_tile(g, gpu.sm_count, 0));
}

/* ---- The whole job ---- */

/* [slow] Copy everything in, multiply, and copy the result out */
static void run_serial(const point *p)
{
    const gemm g = in_scratch(p);
    copy_in(p);
#ifdef HAVE_CUBLAS
    sgemm_cublas(g, streams.copy_in);
#else
    CUDA(sgemm_chosen_tile(g, gpu.sm_count, streams.copy_in));
#endif
    copy_matrix(host.c, g.c, g.m, g.n, streams.copy_in);
}
/* [end] */

static void run_streamed(const point *p)
{
    CUDA(sgemm_streamed(&streams, &job_of(p)->plan, scratch));
}

#ifdef HAVE_CUBLAS
static void run_cublasxt(const point *p)
{
    const int tile = p->w;
    sgemm_cublasxt(reshaped(host, shape_at(p)), tile);
}
#endif

/* ---- The checks ---- */

static void verify_copy_in(const point *p)
{
    const gemm g = in_scratch(p);
    expect_arrays_equal(g.a, device.a, (size_t)g.m * g.k);
    expect_arrays_equal(g.b, device.b, (size_t)g.k * g.n);
}

static void verify_both_ways(const point *p)
{
    const gemm_shape s = shape_at(p);
    verify_copy_in(p);
    expect_arrays_equal(host.c, device.a, (size_t)s.m * s.n);
}

static void verify_on_device(const point *p)
{
    const gemm_shape s = shape_at(p);
    expect_product(&checker, reshaped(device, s), signed_fp32_error_bound(s.k));
}

static void verify_on_host(const point *p)
{
    copy_matrix(device.c, host.c, shape_at(p).m, shape_at(p).n, 0);
    verify_on_device(p);
}

/* ---- The points ---- */

static const job COPY_IN = {copy_in, verify_copy_in, true, false, false};
static const job COPY_BOTH_WAYS = {copy_both_ways, verify_both_ways, true, false, false};
static const job COPY_PANELS = {copy_panels, verify_both_ways, true, false, false};
static const job ALONE = {multiply_alone, verify_on_device, false, true, false};
static const job IN_TURN = {run_serial, verify_on_host, true, true, true};
static const job STREAMED = {run_streamed, verify_on_host, true, true, true};
#ifdef HAVE_CUBLAS
static const job CUBLASXT = {run_cublasxt, verify_on_host, true, true, false};
#endif

static int arithmetics(void)
{
    return gpu_has(FEATURE_MMA_BF16) ? 2 : 1;
}

static bool is_at(const point *p, gemm_shape s)
{
    const gemm_shape its = shape_at(p);
    return its.m == s.m && its.n == s.n && its.k == s.k;
}

static point job_point(const char *variant, gemm_shape s, int how = PLAIN_FP32, int panels = 0)
{
    point p = point_at(variant, s);
    p.kind = how;
    p.v = panels;
    return p;
}

static void add(point p, job j)
{
    job *kept = (job *)allocate(1, sizeof *kept);
    *kept = j;
    p.data = kept;
    p.flops = j.multiplies ? p.flops : 0;
    p.timer = HOST_TIME;
    p.timed_only = !j.traced || !is_at(&p, largest);
    p.launch = j.launch;
    p.verify = j.verify;
    bench_add(p);
}

/* It is NaN in a run that times nothing. A product is launched once first, to load its kernels. */
static double trial_us(point p, void (*launch)(const point *))
{
    p.launch = launch;
    if (launch == multiply_alone)
        launch(&p);
    CUDA(cudaDeviceSynchronize());
    return bench_trial_us(&p);
}

static int lead_for(gemm_shape s, int how)
{
    const point p = job_point(NAMES[how].alone, s, how);
    const job_times t = {trial_us(p, copy_in), trial_us(p, copy_both_ways),
                         trial_us(p, multiply_alone)};
    return isnan(t.in + t.both_ways + t.product) ? whole_units(s.n / 2, PANEL_UNIT)
                                                 : best_lead(s, t);
}

/* With p.v, the user has asked for so many equal panels. */
static void add_planned(point p, job j, int lead, size_t allowed_bytes)
{
    const gemm_shape s = shape_at(&p);
    const int width = p.v ? whole_units(blocks_for(s.n, p.v), PANEL_UNIT) : lead;
    if (!plan_panels(&j.plan, reshaped(host, s), (arithmetic)p.kind, width, allowed_bytes))
        return bench_skip_variant(
            p.variant, "%zu bytes cannot hold a few rows of A and columns of B", allowed_bytes);
    j.plan.narrow = p.v ? j.plan.lead : j.plan.narrow;
    add(p, j);
}

#ifdef HAVE_CUBLAS
/* Its tiles are best at about half of each side: smaller ones cross the link more often. */
static void add_cublasxt(gemm_shape s)
{
    value_list tiles = *sweep_values("tile");
    for (int parts = bench_quick() ? 2 : 1; parts <= 2 && !sweep_was_set("tile"); parts++)
        sweep_insert(&tiles, cublasxt_tile(s, parts));
    for (int i = 0; i < tiles.count; i++) {
        point p = point_at("cublasxt", s);
        p.w = tiles.at[i];
        if (cublasxt_bytes(p.w) <= memory_left())
            add(p, CUBLASXT);
        else
            bench_skip_variant("cublasxt", "there is no memory for tile = %d", (int)p.w);
    }
}
#endif

static void add_points(gemm_shape s)
{
    const value_list *panels = sweep_values("panels");
    const size_t matrices =
        matrix_bytes(s.m, s.k) + matrix_bytes(s.k, s.n) + matrix_bytes(s.m, s.n);
    add(point_at("copy_in", s), COPY_IN);
    add(point_at("copy_both_ways", s), COPY_BOTH_WAYS);
    add(point_at(SERIAL, s), IN_TURN);
#ifdef HAVE_CUBLAS
    add_cublasxt(s);
#endif
    for (int how = 0; how < arithmetics(); how++) {
        const int lead = lead_for(s, how);
        add(job_point(NAMES[how].alone, s, how), ALONE);
        for (int i = 0; i < max(panels->count, 1); i++) {
            point p = job_point(NAMES[how].streamed, s, how, panels->at[i]);
            add_planned(p, STREAMED, lead, scratch_bytes);
            p.variant = "copy_panels";
            if (how == PLAIN_FP32)
                add_planned(p, COPY_PANELS, lead, scratch_bytes);
        }
        if (how == PLAIN_FP32 && is_at(bench_last("copy_in"), largest))
            add_planned(point_at("out_of_core", s), STREAMED, lead,
                        min(matrices / 3, scratch_bytes));
    }
}

/* ---- The claims ---- */

static double ms(const point *p)
{
    return column(p, "time_us") / 1e3;
}

/* The parts of a streamed point's job, with the copies as `copies` makes them. */
static job_times times_for(const point *p, const point *copies)
{
    const gemm_shape s = shape_at(p);
    return {ms(find_at("copy_in", s)), ms(copies), ms(find_at(NAMES[p->kind].alone, s))};
}

static void record_columns(const point *p)
{
    const job *j = job_of(p);
    const gemm_shape s = shape_at(p);
    const bool whole_job = j->copies && j->multiplies;
    double rival_ms = NAN;
    EACH_OF (rival, "cublasxt")
        rival_ms = is_at(rival, s) ? fmin(rival_ms, ms(rival)) : rival_ms;
    const double copying = trace_busy_us(p, "copy_in copy_out");
    const double computing = trace_busy_us(p, "kernel");
    const double both = trace_overlap_us(p, "copy_in copy_out", "kernel");
    record(p, "square", is_square(s));
    record(p, "lead", j->plan.lead ? j->plan.lead : NAN);
    record(p, "time_ms", ms(p));
    record(p, "over_serial", whole_job ? speedup(p, find_at(SERIAL, s)) : NAN);
    record(p, "over_cublasxt", whole_job ? rival_ms / ms(p) : NAN);
    record(p, "overlap_pct", 100 * both / fmin(copying, computing));
    record(p, "crossings", trace_bytes(p, "copy_in") / sizeof(float) / (s.m + s.n) / s.k);
    record(p, "bound_ms",
           same(p->variant, NAMES[p->kind].streamed)
               ? least_time(s, times_for(p, find_at("copy_both_ways", s)))
               : NAN);
    record(p, "model_ms", NAN); /* claim_pipeline() gives it where it holds */
}

static void claim_pipeline(const point *p, const point *serial)
{
    if (!job_of(p))
        return; /* it failed its check */
    const point *copies = bench_find_like(job_point("copy_panels", largest, PLAIN_FP32, p->v));
    const job_times times = times_for(p, copies);
    const double model = pipeline_time(&job_of(p)->plan, times);
    if (!claim_applies(model >= SHORTEST_MODELLED_MS,
                       "fixed costs hide the pipeline's shape: %s has only %.1f ms of work",
                       p->variant, model))
        return;
    /* The model's worst case, where both take as long, leaves half exposed. */
    claim_at_least("Of copying and computing, most of the shorter hides behind the longer",
                   BY_TRACE, p, "overlap_pct", 50, serial);
    if (!claim_applies(gpu.copy_engines > 1, "the pipeline has no three separate stages: this "
                                             "GPU's copies in and out share one copy engine"))
        return;
    record(p, "model_ms", model);
    claim_within("The job ends when its last strip has passed through all three stages", BY_TIME, p,
                 "time_ms", model, MODEL_TOLERANCE, serial);
}

static const point *find_streamed(int how)
{
    return bench_find_like(
        job_point(NAMES[how].streamed, largest, how, sweep_values("panels")->at[0]));
}

static void conclude(void)
{
    EACH_POINT (p)
        record_columns(p);
    const point *serial = find_at(SERIAL, largest), *best = find_streamed(PLAIN_FP32);
    for (int how = 0; how < arithmetics(); how++)
        claim_pipeline(find_streamed(how), serial);
    claim_within("With room for all of A, each number crosses the link once", BY_TRACE, best,
                 "crossings", 1, 0.001, find_at("out_of_core", largest));

    EACH_OF (p, "streamed_fp32")
        best = is_at(p, largest) && ms(p) < ms(best) ? p : best;
    bench_figure("sgemm_host_to_host", column(best, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, best);
    bench_cost("Copying matrices and multiplying in turn", serial, best);
    bench_finding("In turn, the copies and the FP32 product take %.1f ms; streamed, %.1f ms",
                  ms(serial), ms(best));
}

static size_t bytes_for(const shape_list *shapes)
{
    return problem_bytes(shapes) + sizeof(reference<float>) * sizes_for(shapes).c;
}

/* A round size that fits and takes under 0.1 s, and an awkward one. */
static void offer_sizes(void)
{
    int n = bench_quick() ? 6144 : 8192;
    for (; n > 1024; n /= 2) {
        const shape_list square = {1, {{n, n, n}}};
        if (bytes_for(&square) + cublasxt_bytes(n / 2) <= memory_left() &&
            !shape_outlasts(0.1, square.at[0], 1))
            break;
    }
    sweep_offer("n", n);
    if (!bench_quick())
        sweep_offer("n", n * 3 / 8 + 3);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    library_for("cublasxt", "cuBLAS");
#ifdef HAVE_CUBLAS
    cublas(); /* the handles take memory, so they come before the sizes */
    cublasxt();
    return_to_own_context();
#endif
    offer_sizes();
    const shape_list wanted =
        swept_shapes(OTHER_SHAPES, bench_quick() ? 0 : COUNT_OF(OTHER_SHAPES));
    const shape_list shapes = shapes_that_fit(&wanted, bytes_for);
    largest = shape_for_figure(&shapes);
    allocate_problem(&shapes);
    checker = new_gemm_checker<float>(sizes_for(&shapes).c);
    open_streams();

    if (arithmetics() == 1)
        bench_skip_variant("streamed_split", "BF16 tensor cores need %s",
                           feature_needs(FEATURE_MMA_BF16));
    EACH_SHAPE (s, shapes)
        add_points(*s);
    bench_measure();
    conclude();
    return bench_finish();
}
