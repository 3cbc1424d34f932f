/* Constant memory: fast only while a warp agrees
 *
 * Question: A kernel looks up values in a small table that never changes. CUDA has a special place
 * for such data, __constant__ memory, which is read through a cache of its own. Is that the best
 * place for the table?
 *
 * Prediction: We vary how many different entries the 32 lanes of a warp read at once. The constant
 * cache serves one address at a time. If the lanes want d different entries, the warp makes d
 * requests and takes d times as long, even if the entries are neighbours. So the time for 4
 * addresses predicts the rest: 32 take eight times as long. A load of the same entries from global
 * memory is one request to L1, and takes the same time whatever d is.
 *
 * Why: The constant cache is built to broadcast, which means to hand one word to every lane of a
 * warp. If some lanes want another word, the load is repeated until all have been served. Constant
 * memory is at its best where the compiler knows the index. The word then goes straight into the
 * arithmetic, or into a register that the whole warp shares, and no lane has to load it.
 *
 * In your code: Use constant memory for what all threads read at the same moment, such as the
 * weights of a filter. A kernel's arguments are there already. If each thread picks its own entry,
 * keep the table in shared or global memory.
 *
 * Exercise: Work out the cycles for one request from the table, and predict the cycles at
 * --set addresses=3,5,24. Is a constant load whose index is computed at run time ever faster than a
 * global one?
 *
 * Answer: Divide the cycles at 32 addresses by 32 to get the cycles for one request. If that gives
 * 2, then 3, 5 and 24 addresses take 6, 10 and 48 cycles. The number need not be a power of two,
 * because each address is simply one more request. A global load is always one request here. So a
 * constant load can match it only when all lanes want the same entry, and then the two are close.
 * The real gain of constant memory comes with an index that the compiler knows, where the separate
 * load disappears.
 *
 * Columns:
 *   addresses: different entries that the lanes of a warp read at once
 *   model_cycles: the cycles predicted for one warp-wide read
 *   requests_per_load: requests to the constant cache or to L1 for one warp-wide read
 *   model_requests: the same, predicted
 *
 * Course: First real kernels, 2
 * Diagnoses: divergent_constants
 */
#include "constant_memory/problem_picture.cuh"
#include "lesson.cuh"

enum { THREADS = 512, ROUNDS = 32, STEPS = 32, ENTRIES = 2 * STEPS + WARP };
enum { CONSTANT, GLOBAL }; /* where the table is: a point's .kind */

static const lesson_plan PLAN = {
    .x = {.name = "addresses", .values = "1,2,4,8,16,32", .quick = "1,4,32", .min = 1, .max = WARP},
    .counters = "constant_requests load_requests",
    .one_stream = true,
};

static __constant__ float constant_table[ENTRIES];
static float *global_table, *out;

/* The lanes of a warp take `addresses` neighbouring entries by turns. */
static HOST_DEVICE int offset_of(unsigned thread, int addresses)
{
    return thread % WARP % addresses;
}

/* Rounds take turns between two parts of the table, so that no read can leave the loop. */
static __device__ int entry_of(int lane_offset, int round, int step)
{
    return lane_offset + round % 2 * STEPS + step;
}

/* Stores the thread's sum, and reports how long the block has taken since `start`. */
static __device__ void finish(float *sums, float sum, int64_t start)
{
    sums[thread_index()] = sum;
    __syncthreads();
    if (threadIdx.x == 0)
        report_cycles(clock64() - start);
}

/* [slow] A table in constant memory, where lanes read different entries */
/* The lanes of a warp read `addresses` neighbouring entries of a table in constant memory. */
__global__ void __launch_bounds__(THREADS) read_constant(float *sums, int addresses)
{
    const int lane_offset = offset_of(threadIdx.x, addresses);
    const int64_t start = clock64();
    float sum = 0;
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++)
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            sum += constant_table[entry_of(lane_offset, round, step)];
    finish(sums, sum, start);
}
/* [end] */

/* [fast] The same table in global memory */
/* The same reads from global memory, by way of L1. */
__global__ void __launch_bounds__(THREADS)
    read_global(float *sums, const float *table, int addresses)
{
    const int lane_offset = offset_of(threadIdx.x, addresses);
    const int64_t start = clock64();
    float sum = 0;
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++)
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            sum += __ldg(&table[entry_of(lane_offset, round, step)]);
    finish(sums, sum, start);
}
/* [end] */

__global__ void check_sums(const float *sums, const float *table, int addresses)
{
    float sum = 0;
    for (int read = 0; read < ROUNDS * STEPS; read++)
        sum += table[entry_of(threadIdx.x % WARP % addresses, read / STEPS, read % STEPS)];
    expect_equal(thread_index(), sums[thread_index()], sum);
}

static void launch(const point *p)
{
    const int source = p->kind, addresses = p->x;
    if (source == CONSTANT)
        read_constant<<<gpu.sm_count, THREADS>>>(out, addresses);
    else
        read_global<<<gpu.sm_count, THREADS>>>(out, global_table, addresses);
}

static void verify(const point *p)
{
    const int addresses = p->x;
    check_sums<<<gpu.sm_count, THREADS>>>(out, global_table, addresses);
}

static void add(const char *variant, int source, int addresses)
{
    bench_add({.variant = variant,
               .x = addresses,
               .kind = source,
               .steps = ROUNDS * STEPS * THREADS / WARP, /* warp-wide reads on one SM */
               .cache = WARM_L2,
               .launch = launch,
               .verify = verify});
}

/* With fewer addresses, issuing the load may take longer than serving its requests. */
static const int FEW_ADDRESSES = 4;

static bool is_predicted(const point *p)
{
    const int source = p->kind, addresses = p->x;
    return addresses > (source == CONSTANT ? FEW_ADDRESSES : 1);
}

static double model_cycles(const point *p)
{
    const int source = p->kind, addresses = p->x;
    if (source == GLOBAL)
        return column(bench_find("global", 1), "cycles");
    return addresses * column(bench_find("constant", FEW_ADDRESSES), "cycles") / FEW_ADDRESSES;
}

static void conclude(void)
{
    EACH_POINT (p) {
        const int source = p->kind, addresses = p->x;
        const double requests = column(p, source == GLOBAL ? "load_requests" : "constant_requests");
        record(p, "model_cycles", is_predicted(p) ? model_cycles(p) : NAN);
        record(p, "requests_per_load", requests / p->steps / gpu.sm_count);
        record(p, "model_requests", source == CONSTANT ? addresses : 1);
    }
    const point *broadcast = bench_find("constant", 1), *scattered = bench_find("constant", WARP);
    const point *global = bench_find("global", WARP);
    EACH_OF (p, "constant") {
        const int addresses = p->x;
        claim_within("A warp makes one request to the constant cache for each different address",
                     BY_COUNTER, p, "requests_per_load", addresses, 0.02,
                     addresses == 1 ? scattered : global);
        if (is_predicted(p))
            claim_within(
                "A constant read's time is proportional to the different addresses in the warp",
                BY_TIME, p, "cycles", column(p, "model_cycles"), 0.1, global);
    }
    EACH_OF (p, "global") {
        claim_within("L1 serves up to 32 neighbouring addresses in one request", BY_COUNTER, p,
                     "requests_per_load", 1, 0.02, scattered);
        if (is_predicted(p))
            claim_within(
                "A global load takes no longer for many neighbouring addresses than for one",
                BY_TIME, p, "cycles", column(p, "model_cycles"), 0.1, scattered);
    }
    bench_cost("Indexing constant memory by lane", scattered, global);
    bench_finding("A constant read takes %.1f cycles for one address, and %.0f for 32 addresses",
                  column(broadcast, "cycles"), column(scattered, "cycles"));
}

/* A request to the constant cache brings one entry, and a request to L1 a whole line of them. */
static void draw_frame(const char *variant, int addresses)
{
    const point *p = bench_find(variant, addresses);
    const int source = p->kind, reach = source == CONSTANT ? 1 : LINE_BYTES / sizeof(float);
    if (picture_frame(p, "%s, %d wanted", variant, addresses))
        draw_requests(picture_record(offset_of, WARP, addresses), reach, variant);
}

static void draw_picture(void)
{
    draw_frame("constant", 1);
    draw_frame("constant", 4);
    draw_frame("constant", 8);
    draw_frame("constant", WARP);
    draw_frame("global", WARP);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    global_table = new_buffer(float, ENTRIES, ON_DEVICE, RANDOM_FLOATS);
    const int threads = gpu.sm_count * THREADS;
    out = new_buffer(float, threads, ON_DEVICE, OUTPUT);
    CUDA(cudaMemcpyToSymbol(constant_table, global_table, sizeof constant_table, 0,
                            cudaMemcpyDeviceToDevice));

    EACH_VALUE (addresses, "addresses") {
        add("constant", CONSTANT, addresses);
        add("global", GLOBAL, addresses);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
