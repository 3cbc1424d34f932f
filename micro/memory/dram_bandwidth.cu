/* DRAM bandwidth: how close a kernel gets to the memory's pins
 *
 * Question: DRAM is the GPU's main memory. A data sheet gives its bandwidth as the bytes that its
 * wires carry in each transfer, times the transfers in a second. We call that the pin rate. How
 * much of it can a kernel really get?
 *
 * Prediction: We time simple kernels on arrays far larger than the L2 cache. One only reads, one
 * only writes, one copies, and the triad reads two arrays and writes a third. A kernel that only
 * reads or only writes, 16 bytes at a time, gets nearly the pin rate, and never more. Reads and
 * writes take turns on the same wires, so a kernel that does both takes the sum of the two times.
 * DRAM moves exactly the bytes that the kernel asks for. The exception is an array that fits in L2,
 * which need not come from DRAM at all.
 *
 * Why: DRAM spends a few percent of its time refreshing its cells and opening its rows. It loses a
 * few more in changing between reading and writing. GDDR memory with error correction (ECC) loses
 * more again, as its check bits cross the same wires. The GPU must also have enough SMs. Each can
 * write 32 bytes a cycle, and can wait for only so many loads at once; deep_read raises that number
 * by giving each thread eight. A benchmark that beats the pin rate has measured the cache. Written
 * data waits in L2, so a kernel ends before the last of it has reached DRAM. To be fair, a kernel
 * that writes is timed straight after a run of itself, so that it pays for as much waiting data as
 * it leaves behind.
 *
 * In your code: Count the bytes that a kernel must move, and divide by these rates. For example,
 * adding two arrays of 1 GB moves 3 GB, which takes 3 ms at 1000 GB/s. If the result is close to
 * the kernel's run time, only moving fewer bytes will make it faster.
 *
 * Exercise: Run --set size=1M,16M,256M. How large must an array be before the rates settle? The
 * reads start from an empty L2. Why can the other kernels beat the pin rate?
 *
 * Answer: Two things distort a small array's rate. First, a kernel waits about a microsecond for
 * its first bytes, and at 1000 GB/s a whole MiB takes only one more. So a small read looks slow,
 * and comes within a few percent of the true rate only once it lasts about a hundred microseconds.
 * Second, the kernels that write are timed straight after a run of themselves. If all their arrays
 * fit in L2, they find them there and hardly use DRAM, so they can beat the pin rate. The rates
 * settle once an array is both that long and several times the size of L2.
 *
 * Columns:
 *   size: bytes in each array
 *   pin_gb_per_s: the pin rate, from the memory's clock and the width of its bus
 *   pct_of_pins: the measured rate as a share of that
 *   model_gb_per_s: the pin rate, or the SMs' if lower; for copy and triad, from read and write
 *   dram_pct: bytes that DRAM moved, as a share of those the kernel asked for
 *   model_dram_pct: the same, predicted for arrays so large that what L2 holds hardly counts
 *
 * Course: The machine and its ceilings, 2
 * Results:
 *   dram_*: card, 4% between cards, nominally device_query's nominal_dram, 55% to 102% of that
 *   dram_read: 60% to 102% of that
 *   deep_read: added in revision 2
 */
#include "device/block_sum.cuh"
#include "dram_limits.cuh"
#include "lesson.cuh"

enum { THREADS = 256 };

/* A block that reads takes one chunk, and every size is a whole number of them. */
enum { CHUNK_BYTES = 16384, READ_THREADS = 512, DEEP_READ_THREADS = 128 };
enum { CHUNK_WORDS = CHUNK_BYTES / sizeof(uint32_t) };

/* Each checksum has a sector to itself. */
enum { CHECKSUMS = 256, WORDS_PER_SECTOR = SECTOR_BYTES / sizeof(uint32_t) };
enum { CHECKSUM_WORDS = CHECKSUMS * WORDS_PER_SECTOR };

/* The arrays are this many times as large as L2. */
enum { L2_MULTIPLE = 32 };

static const lesson_plan PLAN = {
    .x = {.name = "size", .min = CHUNK_BYTES, .max = 64 * GIB, .multiple_of = CHUNK_BYTES},
    .counters = "dram_read_bytes dram_write_bytes",
    .revision = 2,
    .calibration = "dram_latency_ns l2_latency_ns",
    .one_stream = true,
};

static const float SCALE = 3;
static float4 *a, *b, *out;
static uint32_t *checksums, *wanted_checksums;

/* A read needs a result, or it could not be checked. Even a trickle of writes to DRAM would slow
 * the reads, so the blocks share a few checksums that stay in L2. */
template <int BLOCK_THREADS> static __device__ void sum_chunk(uint32_t *sums, const uint4 *in)
{
    const int reads_each = CHUNK_BYTES / sizeof(uint4) / BLOCK_THREADS;
    in += (size_t)blockIdx.x * BLOCK_THREADS * reads_each + threadIdx.x;
    uint32_t sum = 0;
#pragma unroll
    for (int i = 0; i < reads_each; i++)
        sum += sum_of_parts(in[i * BLOCK_THREADS]);
    add_block_to<BLOCK_THREADS>(&sums[blockIdx.x % CHECKSUMS * WORDS_PER_SECTOR], sum);
}

__global__ void dram_read(uint32_t *sums, const uint4 *in)
{
    sum_chunk<READ_THREADS>(sums, in);
}

/* Smaller blocks, so an SM holds more chunks at a time. That counts where DRAM is fast for the
 * number of SMs. The bounds leave the compiler registers for all eight loads. */
__global__ void __launch_bounds__(DEEP_READ_THREADS, 1)
    dram_deep_read(uint32_t *sums, const uint4 *in)
{
    sum_chunk<DEEP_READ_THREADS>(sums, in);
}

/* [show] Write, copy and triad, with 16 bytes for each thread */
__global__ void dram_write(uint4 *to)
{
    const uint32_t word = 4 * thread_index();
    to[thread_index()] = make_uint4(word, word + 1, word + 2, word + 3);
}

__global__ void dram_copy(float4 *to, const float4 *from)
{
    to[thread_index()] = from[thread_index()];
}

/* The STREAM benchmark's triad: to = x + SCALE * y. */
__global__ void dram_triad(float4 *to, const float4 *x, const float4 *y)
{
    const float4 u = x[thread_index()], v = y[thread_index()];
    to[thread_index()] = make_float4(fmaf(SCALE, v.x, u.x), fmaf(SCALE, v.y, u.y),
                                     fmaf(SCALE, v.z, u.z), fmaf(SCALE, v.w, u.w));
}
/* [end] */

enum { READ, DEEP_READ, WRITE, COPY, TRIAD, KERNEL_COUNT }; /* a point's .kind */
static const struct {
    const char *variant;
    int reads, writes; /* arrays */
} KERNELS[KERNEL_COUNT] = {
    {"read", 1, 0}, {"deep_read", 1, 0}, {"write", 0, 1}, {"copy", 1, 1}, {"triad", 2, 1}};

static void launch(const point *p)
{
    const int kernel = p->kind;
    const size_t array_bytes = p->x;
    const unsigned blocks = array_bytes / sizeof(float4) / THREADS;
    if (kernel == READ)
        dram_read<<<array_bytes / CHUNK_BYTES, READ_THREADS>>>(checksums, (const uint4 *)a);
    else if (kernel == DEEP_READ)
        dram_deep_read<<<array_bytes / CHUNK_BYTES, DEEP_READ_THREADS>>>(checksums,
                                                                         (const uint4 *)a);
    else if (kernel == WRITE)
        dram_write<<<blocks, THREADS>>>((uint4 *)out);
    else if (kernel == COPY)
        dram_copy<<<blocks, THREADS>>>(out, a);
    else
        dram_triad<<<blocks, THREADS>>>(out, a, b);
}

static void clear_checksums(const point *)
{
    CUDA(cudaMemset(checksums, 0, CHECKSUMS * SECTOR_BYTES));
}

/* The grid has a thread for each word of CHECKSUMS chunks. So a thread's words are CHECKSUMS chunks
 * apart, and all belong to one checksum. */
__global__ void checksum_by_word(uint32_t *sums, const float *x, size_t count)
{
    uint32_t sum = 0;
    EACH_INDEX (i, count)
        sum += __float_as_uint(x[i]);
    atomicAdd(&sums[thread_index() / CHUNK_WORDS * WORDS_PER_SECTOR], sum);
}

__global__ void check_written(int kernel, const float *result, const float *x, const float *y,
                              size_t count)
{
    EACH_INDEX (i, count)
        if (kernel == WRITE)
            expect_equal(i, __float_as_uint(result[i]), (uint32_t)i);
        else
            expect_equal(i, result[i], kernel == COPY ? x[i] : fmaf(SCALE, y[i], x[i]));
}

static void verify(const point *p)
{
    const int kernel = p->kind;
    const size_t array_bytes = p->x, count = array_bytes / sizeof(float);
    if (!KERNELS[kernel].writes) {
        CUDA(cudaMemset(wanted_checksums, 0, CHECKSUMS * SECTOR_BYTES));
        checksum_by_word<<<CHECKSUMS * CHUNK_WORDS / THREADS, THREADS>>>(wanted_checksums, &a->x,
                                                                         count);
        expect_arrays_equal(checksums, wanted_checksums, CHECKSUM_WORDS);
    } else {
        check_written<<<WHOLE_GPU>>>(kernel, &out->x, &a->x, &b->x, count);
    }
}

static const point *add(const char *variant, int kernel, int64_t array_bytes, cache_state cache)
{
    const double arrays = KERNELS[kernel].reads + KERNELS[kernel].writes;
    return bench_add({.variant = variant,
                      .x = array_bytes,
                      .kind = kernel,
                      .bytes = arrays * array_bytes,
                      .cache = cache,
                      .reset = clear_checksums,
                      .launch = launch,
                      .verify = verify});
}

static void claim_traffic(const point *p, const point *cached)
{
    const int kernel = p->kind;
    const double array_bytes = p->x;
    /* Lines that are in L2 as the kernel starts or ends can shift the count by L2's size. */
    record(p, "model_dram_pct", 100);
    claim_within("DRAM moves the bytes that the kernel asks for, and no others", BY_COUNTER, p,
                 "dram_pct", 100, 1.0 / L2_MULTIPLE, cached);
    if (KERNELS[kernel].reads)
        claim_within("DRAM reads the bytes that the kernel asks for", BY_COUNTER, p,
                     "dram_read_bytes", KERNELS[kernel].reads * array_bytes, 0.01, cached);
    if (KERNELS[kernel].writes)
        claim_within("DRAM writes the bytes that the kernel stores", BY_COUNTER, p,
                     "dram_write_bytes", array_bytes, 0.01, bench_last("read"));
}

static void claim_rate(const char *text, const point *p, double gb_per_s)
{
    record(p, "model_gb_per_s", gb_per_s);
    claim_within(text, BY_TIME, p, "gb_per_s", gb_per_s, MODEL_TOLERANCE, NULL);
}

static void claim_one_direction(const point *read, const point *write)
{
    if (!dram_moves_only_data() ||
        !claim_applies(!gpu.integrated, "The CPU and the display take a share of this DRAM's pins"))
        return;
    if (sms_outrun_dram(read, gpu.pin_gb_per_s))
        claim_rate("A kernel that only reads gets nearly DRAM's pin rate", read, gpu.pin_gb_per_s);
    claim_rate(
        "A kernel that only writes gets nearly DRAM's pin rate, or 32 bytes a cycle from each SM",
        write, fmin(gpu.pin_gb_per_s, sm_ports_gb_per_s(write)));
}

static void claim_both_directions(const point *p, const point *read, const point *write)
{
    const int kernel = p->kind, reads = KERNELS[kernel].reads;
    const double read_rate = column(read, "gb_per_s"), write_rate = column(write, "gb_per_s");
    const double in_flight = copy_in_flight_gb_per_s(sizeof(float4)) / read_rate;
    if (sms_outrun_dram(p, fmax(read_rate, gpu.pin_gb_per_s)) &&
        claim_applies(in_flight >= CLEAR_OF_CORNER,
                      "16 bytes a thread are only %.1f times the least that could fill this DRAM, "
                      "so latency slows copy and triad too",
                      in_flight))
        claim_rate(
            "A kernel that reads and writes takes the time of its reads plus that of its writes", p,
            (reads + 1) / (reads / read_rate + 1 / write_rate));
}

static void conclude(const point *cached, int64_t beyond_l2)
{
    EACH_POINT (p) {
        const double moved = column(p, "dram_read_bytes") + column(p, "dram_write_bytes");
        record(p, "pin_gb_per_s", gpu.pin_gb_per_s);
        record(p, "pct_of_pins", 100 * per(p, "gb_per_s", "pin_gb_per_s"));
        record(p, "model_gb_per_s", NAN);
        record(p, "dram_pct", 100 * moved / p->bytes);
        record(p, "model_dram_pct", NAN);
    }
    EACH_POINT (p) {
        const int64_t array_bytes = p->x;
        if (p == cached || array_bytes < beyond_l2)
            continue;
        if (dram_moves_only_data())
            claim_traffic(p, cached);
        claim_at_most("No kernel moves a large array faster than DRAM's pin rate", BY_TIME, p,
                      "pct_of_pins", 100, NULL);
    }
    const point *shallow = bench_last("read"), *deep = bench_last("deep_read");
    const point *read = speedup(deep, shallow) > 1 ? deep : shallow, *write = bench_last("write");
    const point *copy = bench_last("copy"), *triad = bench_last("triad");
    if (sweep_largest("size") >= beyond_l2) {
        claim_one_direction(read, write);
        claim_both_directions(copy, read, write);
        claim_both_directions(triad, read, write);
    }
    bench_figure("dram_read", column(read, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, read);
    bench_figure("dram_write", column(write, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, write);
    bench_figure("dram_copy", column(copy, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, copy);
    bench_figure("dram_triad", column(triad, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, triad);
    if (sms_outrun_dram(copy, gpu.pin_gb_per_s))
        bench_finding("DRAM reads at %.0f GB/s and copies at %.0f GB/s", column(read, "gb_per_s"),
                      column(copy, "gb_per_s"));
    else
        bench_finding("%d SMs are too few for this DRAM: they read at %.0f GB/s and copy at %.0f",
                      gpu.sm_count, column(read, "gb_per_s"), column(copy, "gb_per_s"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t beyond_l2 = bytes_beyond_l2(L2_MULTIPLE, 3);
    sweep_offer("size", beyond_l2);
    const size_t in_l2 = blocks_for(gpu.l2_bytes / 3, CHUNK_BYTES) * (size_t)CHUNK_BYTES;
    const size_t count = max((size_t)sweep_largest("size"), in_l2) / sizeof(float4);
    a = new_buffer(float4, count, ON_DEVICE, RANDOM_FLOATS);
    b = new_buffer(float4, count, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float4, count, ON_DEVICE, OUTPUT);
    checksums = new_buffer(uint32_t, CHECKSUM_WORDS, ON_DEVICE, ZEROS);
    wanted_checksums = new_buffer(uint32_t, CHECKSUM_WORDS, ON_DEVICE, ZEROS);

    /* The reads come last, so that read_from_l2 finds no written lines waiting. */
    EACH_VALUE (size, "size")
        for (int kernel = TRIAD; kernel >= READ; kernel--)
            add(KERNELS[kernel].variant, kernel, size, KERNELS[kernel].writes ? WARM_L2 : COLD_L2);
    const point *cached = add("read_from_l2", READ, in_l2, WARM_L2);
    bench_measure();
    conclude(cached, beyond_l2);
    return bench_finish();
}
