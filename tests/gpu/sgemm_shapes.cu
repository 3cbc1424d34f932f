/* The FP32 GEMMs at awkward shapes. Each input ends where its allocation does, so that
 * compute-sanitizer sees a read past it.
 */
#include "../../micro/kernels/gemm/check.cuh"
#include "../../micro/kernels/gemm_double_buffer/ladder.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "shape", .values = "0", .min = 0, .max = 0},
    .min_samples = 1,
    .max_samples = 1,
};

static const struct {
    int m, n, k;
    int a_offset, b_offset, c_offset; /* floats past an aligned address */
    bool subnormal; /* the inputs are so small that many sums of their products are */
} SHAPES[] = {
    {1, 1, 1},
    {1, 1, 1009},
    {1, 1009, 1},
    {1009, 1, 1},
    {4, 4, 4},
    {131, 257, 3}, /* k is less than a slice */
    {132, 260, 4},
    {128, 128, 8}, /* one, two and three slices */
    {128, 128, 16},
    {128, 128, 20},
    {127, 131, 137},
    {509, 67, 1021},
    {67, 516, 1028},
    {256, 256, 512, 1, 0, 0},
    {256, 256, 512, 0, 2, 0},
    {256, 256, 512, 0, 0, 3},
    {1103, 71, 2111},
    {2305, 2052, 292}, /* whole waves of tiles, and then a shared one */
    {2053, 2309, 293},
    {1, 32, 1}, /* the last rung's narrowest tile */
    {3, 33, 4099},
    {250, 260, 4096},
    {130, 132, 4096, 0, 0, 0, true},
    {130, 131, 4097, 0, 0, 0, true},
};

static const int GUARD_FLOATS = 1;
static gemm on_device[COUNT_OF(SHAPES)];
static gemm_checker<float> checker;

__global__ void shrink(float *numbers, int count)
{
    EACH_INDEX (i, (size_t)count)
        numbers[i] = ldexpf(numbers[i], -65);
}

static float *new_input(int offset, int count, bool subnormal)
{
    float *numbers = new_buffer(float, offset + count, ON_DEVICE, RANDOM_FLOATS) + offset;
    if (subnormal)
        shrink<<<WHOLE_GPU>>>(numbers, count);
    return numbers;
}

static gemm new_problem(int shape)
{
    const int m = SHAPES[shape].m, n = SHAPES[shape].n, k = SHAPES[shape].k;
    const int a = SHAPES[shape].a_offset, b = SHAPES[shape].b_offset, c = SHAPES[shape].c_offset;
    return {new_input(a, m * k, SHAPES[shape].subnormal),
            new_input(b, k * n, SHAPES[shape].subnormal),
            new_buffer(float, c + m * n + GUARD_FLOATS, ON_DEVICE, ZEROS) + c,
            m,
            n,
            k};
}

static gemm problem_of(const point *p)
{
    const int shape = p->x;
    return on_device[shape];
}

/* There are too many outputs to have the harness poison them all before each launch. */
static void poison(const point *p)
{
    const gemm g = problem_of(p);
    CUDA(cudaMemset(g.c, 0xff, (size_t)g.m * g.n * sizeof(float)));
}

static void launch(const point *p)
{
    CUDA(run_rung(p->kind, problem_of(p), gpu.sm_count, 0));
}

/* The last rung's model chooses few of its kernels at these shapes. So each is also run by itself,
 * with a block for each tile, and with all but the first tile shared in two ways. */
enum { WHOLE, EVEN_SHARES, IN_STEP, SCHEDULES };
static const char *const SCHEDULE_NAMES[SCHEDULES] = {"whole", "even", "in_step"};

static void launch_plan(const point *p)
{
    CUDA(run_plan(problem_of(p), (const tile_plan *)p->data, gpu.sm_count, 0));
}

__global__ void check_guard(const float *guard)
{
    expect_equal(SIZE_MAX, *guard, 0);
}

static void verify(const point *p)
{
    const gemm g = problem_of(p);
    expect_product(&checker, g, signed_fp32_error_bound(g.k));
    check_guard<<<1, 1>>>(g.c + (size_t)g.m * g.n);
}

static void add(const char *variant, int shape, int rung, const tile_plan *plan)
{
    bench_add({.variant = variant,
               .x = shape,
               .kind = rung,
               .data = plan,
               .timer = HOST_TIME,
               .reset = poison,
               .launch = plan ? launch_plan : launch,
               .verify = verify});
}

static void add_tile(int shape, const tile_facts *t)
{
    const gemm_shape s = shape_of(on_device[shape]);
    const int slices = blocks_for(s.k, t->depth), share = slices * 2 / 5 + 1;
    for (int how = WHOLE; how < SCHEDULES && s.n >= t->cols; how++) {
        tile_plan *plan = (tile_plan *)allocate(1, sizeof *plan);
        *plan = {*t, share_out(s, t, how == WHOLE ? tiles_in(s, t) : 1, share, how == IN_STEP)};
        add(format("tile_%d_by_%d_in_%d_%s", t->rows, t->cols, t->groups, SCHEDULE_NAMES[how]),
            shape, CHOSEN_TILE, plan);
    }
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    gpu_sms sms = {};
    CUDA(describe_sms(&sms, gpu.sm_count));
    int most_outputs = 0;
    for (int shape = 0; shape < COUNT_OF(SHAPES); shape++)
        most_outputs = max(most_outputs, SHAPES[shape].m * SHAPES[shape].n);
    checker = new_gemm_checker<float>(most_outputs);

    for (int shape = 0; shape < COUNT_OF(SHAPES); shape++) {
        on_device[shape] = new_problem(shape);
        for (int rung = 0; rung < RUNGS; rung++)
            add(RUNG_NAMES[rung], shape, rung, NULL);
        const tile_list tiles = list_tiles(on_device[shape], sms);
        for (int i = 0; i < TILE_KINDS; i++)
            add_tile(shape, &tiles.at[i]);
    }
    bench_measure();
    return bench_finish();
}
