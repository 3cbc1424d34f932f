/* Checks and times a GEMM beside cuBLAS at random shapes, and prints the worst and the geometric
 * mean of its speed over cuBLAS's, and the worst of its error over cuBLAS's. The sweeps say which shapes:
 *
 *   seed   any number; the same seed gives the same shapes
 *   draw   1: sides uniform from 128 to 8192    2: the same, in multiples of 8
 *          3: their logarithms uniform          4: the same, in multiples of 8
 *          5: their logarithms uniform, from 1 to 8192
 *   shape  which of the 40 shapes of each draw */
#ifndef WARPSCOPE_RANDOM_SHAPES_CUH
#define WARPSCOPE_RANDOM_SHAPES_CUH

#include "../../micro/kernels/gemm/baseline_fastest.cuh"
#include "../../micro/kernels/gemm/check.cuh"

static const int SHORTEST_SIDE = 128, LONGEST_SIDE = 8192, SHAPES_IN_A_DRAW = 40;

static const lesson_plan RANDOM_SHAPES_PLAN = {
    .x = {.name = "seed", .values = "1", .quick = NULL, .min = 0, .max = 1 << 30},
    .y = {.name = "draw", .values = "1,2,3,4", .quick = "3", .min = 1, .max = 5},
    .z = {.name = "shape", .values = NULL, .quick = NULL, .min = 1, .max = SHAPES_IN_A_DRAW},
    .min_samples = 3,
    .max_samples = 9,
};

static inline gemm_shape random_shape(int seed, int draw, int shape)
{
    const int unit = draw % 2 ? 1 : 8, shortest = draw == 5 ? 1 : SHORTEST_SIDE;
    int sides[3];
    for (int i = 0; i < 3; i++) {
        const double u = (random_float(seed, (draw * SHAPES_IN_A_DRAW + shape) * 3 + i) + 1.0) / 2;
        const double side = draw <= 2 ? shortest + u * (LONGEST_SIDE - shortest)
                                      : shortest * pow(LONGEST_SIDE / shortest, u);
        sides[i] = unit * (int)lround(side / unit);
    }
    return {sides[0], sides[1], sides[2]};
}

template <typename T> struct gemm_contest {
    void (*routine)(gemm_of<T> g); /* on the default stream */
    double (*error_bound)(int k);
    gemm_of<T> g;
    gemm_checker<double> checker;
};

template <typename T> static gemm_contest<T> contest;

template <typename T> __global__ void fill_at_random(T *numbers, size_t count, uint32_t seed)
{
    EACH_INDEX (i, count)
        numbers[i] = T(random_float(seed, i));
}

template <typename T> static T *new_random_square(uint32_t seed)
{
    const size_t count = (size_t)LONGEST_SIDE * LONGEST_SIDE;
    T *numbers = new_buffer(T, count, ON_DEVICE, ZEROS);
    fill_at_random<<<WHOLE_GPU>>>(numbers, count, seed);
    return numbers;
}

template <typename T> static void launch_routine(const point *)
{
    contest<T>.routine(contest<T>.g);
}

template <typename T> static void verify_routine(const point *p)
{
    record(
        p, "error",
        expect_product(&contest<T>.checker, contest<T>.g, contest<T>.error_bound(contest<T>.g.k)));
}

/* Returns the routine's point. Its ratios to cuBLAS are NaN if either was wrong. */
template <typename T> static const point *race_at(int seed, int draw, int shape)
{
    const gemm_shape s = random_shape(seed, draw, shape);
    contest<T>.g = reshaped(contest<T>.g, s);
    point p = {.variant = "ours", .x = seed, .y = draw, .z = shape};
    p.flops = shape_flops(s);
    p.launch = launch_routine<T>;
    p.verify = verify_routine<T>;
    const point *ours = bench_add(p);
#ifdef HAVE_CUBLAS
    p.variant = "cublas";
    p.data = fastest_cublas(contest<T>.g);
    p.launch = launch_fastest_cublas;
    bench_add(p);
#endif
    bench_measure();
    const point *theirs = bench_find("cublas", seed, draw, shape);
    record(ours, "m", s.m);
    record(ours, "n", s.n);
    record(ours, "k", s.k);
    record(ours, "over_cublas", speedup(ours, theirs));
    record(ours, "error_over_cublas", column(ours, "error") / column(theirs, "error"));
    return ours;
}

template <typename T> static void race_over_draw(int seed, int draw)
{
    double worst = INFINITY, sum_of_logs = 0, worst_error = 0;
    gemm_shape worst_shape = {};
    EACH_VALUE (shape, "shape") {
        const point *ours = race_at<T>(seed, draw, (int)shape);
        const double ratio = column(ours, "over_cublas");
        worst_error = fmax(worst_error, column(ours, "error_over_cublas"));
        sum_of_logs += log(ratio);
        if (ratio < worst || isnan(ratio)) {
            worst = ratio;
            worst_shape = shape_of(contest<T>.g);
        }
    }
    printf("seed %d, draw %d: geometric mean %.3f of cuBLAS; worst %.3f, at m = %d, n = %d, k = "
           "%d; error at most %.2f times\n",
           seed, draw, exp(sum_of_logs / sweep_values("shape")->count), worst, worst_shape.m,
           worst_shape.n, worst_shape.k, worst_error);
    fflush(stdout);
}

/* Call this between bench_start(argc, argv, &RANDOM_SHAPES_PLAN) and bench_finish(). */
template <typename T>
static void race_cublas(void (*routine)(gemm_of<T>), double (*error_bound)(int k))
{
    if (!library_for("cublas", "cuBLAS"))
        bench_skip("there is nothing to compare with");
    const size_t count = (size_t)LONGEST_SIDE * LONGEST_SIDE;
    contest<T> = {
        routine,
        error_bound,
        {new_random_square<T>(1), new_random_square<T>(2), new_buffer(T, count, ON_DEVICE, OUTPUT)},
        new_gemm_checker<double>(count)};
    for (int shape = 1; shape <= SHAPES_IN_A_DRAW; shape++)
        sweep_offer("shape", shape);
    EACH_VALUE (seed, "seed")
        EACH_VALUE (draw, "draw")
            race_over_draw<T>((int)seed, (int)draw);
}

#endif
