/* The loads, each of which does one thing only, and their checks. */
#ifndef WARPSCOPE_ENERGY_PROBLEM_LOADS_CUH
#define WARPSCOPE_ENERGY_PROBLEM_LOADS_CUH

#include "../../execution/tensor_cores/mma_loop.cuh"
#include "../../execution/tensor_cores/problem.cuh"
#include "../../memory/reread/check.cuh"
#include "lesson.cuh"
#include "outer_products.cuh"

static uint32_t *read_sums;
static void *results; /* of all the arithmetic */

static inline int product_blocks(void)
{
    return 4 * gpu.sm_count;
}

static inline void new_results(void)
{
    const size_t count = (size_t)product_blocks() * PRODUCT_THREADS * PATCH * PATCH;
    results = new_buffer(double, count, ON_DEVICE, OUTPUT);
    read_sums = new_buffer(uint32_t, gpu.sm_count *ROW_THREADS, ON_DEVICE, OUTPUT);
}

/* ---- Bytes. A point's .data has a slice for each SM, and its .kind is the rows in a slice. ---- */

static inline int reading_sms(const point *p)
{
    return p->bytes / BYTES_PER_BLOCK;
}

template <int LOAD> static void launch_reads(const point *p)
{
    const size_t rows = p->kind;
    if (LOAD == PLAIN_LOAD)
        launch_reread_shared(read_sums, reported_cycles(), (const uint4 *)p->data, rows * ROW_BYTES,
                             reading_sms(p), NULL);
    else
        launch_reread_global<LOAD>(read_sums, reported_cycles(), (const uint4 *)p->data,
                                   rows * ROW_BYTES, reading_sms(p), NULL);
}

static inline void verify_reads(const point *p)
{
    const int rows = p->kind;
    check_rereads<<<reading_sms(p), ROW_THREADS>>>(read_sums, (const uint4 *)p->data, rows, 1);
}

static inline void add_reads(const char *variant, const uint4 *slices, int rows,
                             void (*launch)(const point *), int sms)
{
    bench_add({.variant = variant,
               .kind = rows,
               .data = slices,
               .bytes = (double)sms * BYTES_PER_BLOCK,
               .cache = WARM_L2,
               .launch = launch,
               .verify = verify_reads});
}

/* ---- Multiply-adds. A point's .data has the operands, and its .kind is the rounds. ---- */

/* On every SM, FP64 would reach the power limit, where the voltage wanders and the energy with it. */
template <typename REAL> static int blocks_in_load(void)
{
    return sizeof(REAL) == sizeof(double) ? (gpu.sm_count + 1) / 2 : product_blocks();
}

template <typename REAL> static void launch_products(const point *p)
{
    const int rounds = p->kind;
    outer_products<<<blocks_in_load<REAL>(), PRODUCT_THREADS>>>((REAL *)results,
                                                                (const float *)p->data, rounds);
}

/* Takes the same steps for one sum at a time. */
template <typename REAL> __global__ void check_products(const REAL *out, const float *in, int trips)
{
    const size_t thread = thread_index(), threads = thread_count();
    const int i = blockIdx.y;
    REAL a[DEPTH], b[DEPTH], sum = 0;
    for (int k = 0; k < DEPTH; k++) {
        a[k] = in[(k * PATCH + i / PATCH) * threads + thread] * (REAL)(1.0 / 3);
        b[k] = in[((DEPTH + k) * PATCH + i % PATCH) * threads + thread] * (REAL)(1.0 / 3);
    }
    for (int trip = 0; trip < trips; trip++)
        for (int k = 0; k < DEPTH; k++)
            sum = fma(trip % 2 ? -a[k] : a[k], b[k], sum);
    expect_equal(i * threads + thread, out[i * threads + thread], sum);
}

template <typename REAL> static void verify_products(const point *p)
{
    const int rounds = p->kind;
    check_products<<<dim3(blocks_in_load<REAL>(), PATCH * PATCH), PRODUCT_THREADS>>>(
        (const REAL *)results, (const float *)p->data, 1 + rounds * UNROLLED_TRIPS);
}

static inline float *new_operands(content what)
{
    return new_buffer(float, (size_t)product_blocks() * PRODUCT_THREADS * OPERANDS, ON_DEVICE,
                      what);
}

template <typename REAL> static void add_products(const char *variant, const float *in)
{
    const int rounds = 256;
    const double trips = 1 + rounds * UNROLLED_TRIPS;
    bench_add({.variant = variant,
               .kind = rounds,
               .data = in,
               .flops = 2 * trips * FMAS_PER_TRIP * blocks_in_load<REAL>() * PRODUCT_THREADS,
               .cache = WARM_L2,
               .launch = launch_products<REAL>,
               .verify = verify_products<REAL>});
}

/* ---- Tensor cores. A point's .data has the operands, and its .kind is 0 if they are zeros. ---- */

enum { TENSOR_PASSES = 1001 };

/* Whole numbers of 8 bits fill BF16's digits and INT8's, and their sums are exact. */
static inline __device__ int wide_operand(int row, int k)
{
    const bool negated = row / WGMMA_ROWS == 1;
    const int value = random_bits(negated ? row - WGMMA_ROWS : row, k) % 255 - 127;
    return negated ? -value : value;
}

/* Launch a block for each row, and a thread for each number in it. */
__global__ void write_wide_operands(operand_row *rows, number_type type)
{
    store_number(rows[blockIdx.x], threadIdx.x, type, wide_operand(blockIdx.x, threadIdx.x));
}

__global__ void check_wide_sums(const float *out, int depth)
{
    for (int i = 0; i < FRAGMENTS * MMA_SUMS; i++) {
        int sum = 0;
        for (int k = 0; k < depth; k++)
            sum += wide_operand(row_of_a(i), k) * wide_operand(FIRST_OF_B + column_of_sum(i), k);
        const size_t at = i * thread_count() + thread_index();
        expect_equal(at, out[at], sum);
    }
}

template <number_type TYPE> static void launch_mma(const point *p)
{
    repeat_mma<TYPE><<<gpu.sm_count, THREADS>>>((float *)results, (const operand_row *)p->data,
                                                TENSOR_PASSES, reported_cycles());
}

static inline void verify_mma(const point *p)
{
    const int depth = p->kind;
    check_wide_sums<<<gpu.sm_count, THREADS>>>((const float *)results, depth);
}

template <number_type TYPE> static void add_mma(const char *variant, content what)
{
    const int depth = LINE_BYTES / number_bytes(TYPE);
    const double warps = gpu.sm_count * THREADS / WARP;
    operand_row *rows = new_buffer(operand_row, OPERAND_ROWS, ON_DEVICE, ZEROS);
    if (what != ZEROS)
        write_wide_operands<<<OPERAND_ROWS, depth>>>(rows, TYPE);
    bench_add({.variant = variant,
               .kind = what == ZEROS ? 0 : depth,
               .data = rows,
               .flops = 2.0 * warps * MMA_ROWS * MMA_WIDTH * depth * TENSOR_PASSES,
               .cache = WARM_L2,
               .launch = launch_mma<TYPE>,
               .verify = verify_mma});
}

#endif
