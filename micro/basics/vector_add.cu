/* Vector addition: a first kernel, and when it pays
 *
 * Question: Adding two arrays is one line of C. A GPU can give every element a thread of its own.
 * How long must the arrays be before that beats a plain loop on the CPU?
 *
 * Prediction: The GPU's time has two parts. The first is fixed: starting a kernel and hearing that
 * it has ended takes some microseconds, however little it does. The second grows with the arrays:
 * each addition reads 8 bytes and writes 4, and those bytes take their number divided by the
 * bandwidth of the GPU's memory. So the CPU wins on short arrays, and the GPU on long ones. If the
 * arrays start and end on the CPU's side, the same 12 bytes must also be copied over the link
 * between the two, and that takes far longer than the kernel.
 *
 * Why: The CPU (the host) and the GPU (the device) are two computers, and on a plug-in card each
 * has its own memory. The host can only send the device commands and wait for its answer, which
 * is the fixed cost. The addition itself is too quick to matter: the GPU spends its time waiting
 * for its memory, called DRAM. That is typically ten or more times as fast as the link.
 *
 * In your code: Give each kernel plenty of work. Copy the data to the GPU once, run many kernels on
 * it there, and copy back only the result. When you report a speed-up, say if it counts the copies.
 *
 * Exercise: From the table, take the GPU's fixed cost and the CPU's time for one element. Work out
 * the length at which the two tie, and test it with --set elements=1K,8K,16K,32K,64K,128K. Could
 * any length make up for the copies, if the link were slower than the CPU's loop?
 *
 * Answer: Call the fixed cost F, and the times for one element c on the CPU and g on the GPU. They
 * tie when n c = F + n g, so at n = F / (c - g). As g is tiny beside c, that is about F / c: with
 * 10 microseconds and half a nanosecond, 20,000 elements. With the copies, g becomes 12 bytes over
 * the link's bandwidth. If that is more than c, the GPU falls further behind with every element,
 * and no length helps. Only doing more work on each byte that was copied does.
 *
 * Timeline: Under gpu_with_copies, two copies in and one copy out stand round the kernel. At the
 * largest size the kernel is a sliver between them. At the smallest, the gaps are longer than the
 * work.
 *
 * Columns:
 *   elements: floats in each of the three arrays
 *   model_us: the fixed cost, taken from the shortest arrays, plus the bytes over their bandwidth;
 *     left out for short copies, and where the L2 cache can hold back much of the result
 *   speedup_over_cpu: the time of the loop on one CPU core, over this row's
 *   dram_bytes_per_add: bytes that the kernel read from DRAM for each addition
 *   link_bytes_per_add: bytes copied between the host and the GPU for each addition
 *
 * Course: First steps, 1
 * Diagnoses: round_trips
 * Results:
 *   cpu_loop: not judged
 *   gpu: host
 *   gpu_with_copies: host, 60% between runs
 *   gpu_pays_from: not judged, may be absent
 */
#include "../host/straight_line/check_model.cuh"
#include "dram_limits.cuh"
#include "lesson.cuh"
#include "stages.h"
#include "vector_add/add_vectors.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "elements",
          .values = "1K,4K,16K,64K,256K,1M,4M,16M",
          .quick = "1K,64K,4M",
          .min = 1,
          .max = GIB},
    .counters = "dram_read_bytes",
    .trace = true,
    .min_samples = 9, /* the host's clock also sees whatever else the host is doing */
    .calibration = "dram_read_gb_per_s dram_write_gb_per_s dram_latency_ns l2_latency_ns "
                   "link_in_gb_per_s link_out_gb_per_s",
    .one_stream = true,
};

enum { READ_BYTES = 2 * sizeof(float), WRITTEN_BYTES = sizeof(float) }; /* for each addition */

typedef struct {
    float *a, *b, *c;
} arrays;

/* `staging` is on the GPU too. It is poisoned before each check, so only real copies can pass. */
static arrays host, device, staging;

/* ---- Three ways to do the job ---- */

/* [slow] On the CPU, one thread goes through the elements in turn */
static void add_in_a_loop(float *c, const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        c[i] = a[i] + b[i];
}
/* [end] */

static void on_cpu(const point *p)
{
    add_in_a_loop(host.c, host.a, host.b, p->x);
}

static void on_gpu(const point *p)
{
    CUDA(add_vectors(device.c, device.a, device.b, p->x, 0));
}

static void on_gpu_with_copies(const point *p)
{
    const size_t count = p->x, bytes = count * sizeof(float);
    CUDA(cudaMemcpyAsync(staging.a, host.a, bytes, cudaMemcpyHostToDevice));
    CUDA(cudaMemcpyAsync(staging.b, host.b, bytes, cudaMemcpyHostToDevice));
    CUDA(add_vectors(staging.c, staging.a, staging.b, count, 0));
    CUDA(cudaMemcpyAsync(host.c, staging.c, bytes, cudaMemcpyDeviceToHost));
}

/* ---- Checking ---- */

__global__ void check_sums(const float *c, const float *a, const float *b, size_t count)
{
    EACH_INDEX (i, count)
        expect_equal(i, c[i], a[i] + b[i]);
}

/* Both sides hold the same inputs, and the GPU can read the host's pinned result. */
static void verify(const point *p)
{
    check_sums<<<WHOLE_GPU>>>(p->launch == on_gpu ? device.c : host.c, device.a, device.b, p->x);
}

/* The wall clock times all three, as it is what a program's user waits for. */
static void add(const char *variant, void (*launch)(const point *), int64_t count)
{
    bench_add({.variant = variant,
               .x = count,
               .bytes = (double)count * (READ_BYTES + WRITTEN_BYTES),
               .timer = HOST_TIME,
               .timed_only = launch == on_cpu || count < sweep_largest("elements"),
               .launch = launch,
               .verify = verify});
}

/* ---- What the table shows ---- */

static double dram_ns_per_add(void)
{
    return dram_time_ns(READ_BYTES, WRITTEN_BYTES);
}

/* A thread waits once for its two loads and once for its store, and the GPU holds only so many
 * threads. Where memory is very fast for the number of SMs, that waiting sets the pace. */
static double waiting_ns_per_add(void)
{
    const double trip_ns = gpu_measured("dram_latency_ns") + gpu_measured("l2_latency_ns");
    return trip_ns / (gpu.sm_count * gpu.threads_per_sm);
}

static double link_ns_per_add(void)
{
    return READ_BYTES / gpu_measured("link_in_gb_per_s") +
           WRITTEN_BYTES / gpu_measured("link_out_gb_per_s");
}

/* The shortest arrays give the fixed cost. */
static double model_us(const point *p, double ns_per_add)
{
    const point *shortest = bench_first(p->variant);
    return column(shortest, "time_us") + (p->x - shortest->x) * ns_per_add / 1e3;
}

static void claim_time(const char *text, const point *p, double ns_per_add, const char *control)
{
    record(p, "model_us", model_us(p, ns_per_add));
    claim_within(text, BY_TIME, p, "time_us", column(p, "model_us"), MODEL_TOLERANCE,
                 bench_find(control, p->x));
}

/* A kernel ends while its last results are still in the L2 cache, of which they fill a third at
 * most. This is the time that it may save by not waiting for them to reach DRAM. */
static double unfinished_writes_us(const point *p)
{
    return bytes_us(fmin(p->x * WRITTEN_BYTES, gpu.l2_bytes / 3.0), "dram_write_gb_per_s");
}

/* Where the waiting comes near DRAM's time, each holds the other up. The longest arrays must then
 * give the bandwidth, and only those between can test the model. */
static void claim_kernel_times(void)
{
    const point *shortest = bench_first("gpu"), *longest = bench_last("gpu");
    const bool fills_dram = claim_applies(
        !(dram_ns_per_add() < 1.75 * waiting_ns_per_add()),
        "With one addition a thread, %d SMs cannot use all of this memory's bandwidth",
        gpu.sm_count);
    const double ns_per_add = fills_dram ? dram_ns_per_add() : 1e3 * added_us("gpu");
    EACH_OF (p, "gpu") {
        if (p == shortest || (p == longest && !fills_dram) ||
            unfinished_writes_us(p) > model_us(p, ns_per_add) / 10)
            continue;
        claim_time(fills_dram ? "A kernel takes a fixed cost plus its bytes over DRAM's bandwidth"
                              : "A kernel takes a fixed cost plus the same time for each element",
                   p, ns_per_add, "gpu_with_copies");
    }
}

/* Short copies vary with the host, by more than their own fixed cost, so only long ones count. */
static void claim_times_with_copies(void)
{
    const double ns_per_add =
        link_ns_per_add() + longer_stage(dram_ns_per_add(), waiting_ns_per_add());
    const double fixed_us = column(bench_first("gpu_with_copies"), "time_us");
    EACH_OF (p, "gpu_with_copies")
        if (!(model_us(p, ns_per_add) < 20 * fixed_us))
            claim_time("On long arrays, the copies add their bytes over the link's bandwidth", p,
                       ns_per_add, "gpu");
}

/* Where the GPU's line crosses the CPU's, between the two lengths on either side of it. */
static double break_even_elements(void)
{
    const point *before = NULL;
    EACH_OF (p, "gpu") {
        const double lead = column(p, "time_us") - column(bench_find("cpu_loop", p->x), "time_us");
        if (before && lead <= 0) {
            const double lead_before =
                column(before, "time_us") - column(bench_find("cpu_loop", before->x), "time_us");
            return round(before->x + (p->x - before->x) * lead_before / (lead_before - lead));
        }
        before = lead > 0 ? p : NULL;
    }
    return NAN;
}

static bool cpu_caches_pinned_memory(void)
{
    return !gpu.integrated || gpu_has(FEATURE_COHERENT_PINNED);
}

static void conclude(void)
{
    EACH_POINT (p) {
        record(p, "model_us", NAN);
        record(p, "speedup_over_cpu", speedup(p, bench_find("cpu_loop", p->x)));
        record(p, "dram_bytes_per_add", column(p, "dram_read_bytes") / p->x);
        record(p, "link_bytes_per_add", trace_bytes(p, "copy_in copy_out") / p->x);
    }
    claim_kernel_times();
    claim_times_with_copies();

    const point *alone = bench_last("gpu"), *copied = bench_last("gpu_with_copies");
    /* Beside short arrays, the kernel's own code and arguments would count too. */
    if (alone->bytes >= 8 * MIB && dram_moves_only_data())
        claim_within("The kernel reads 8 bytes from DRAM for each addition", BY_COUNTER, alone,
                     "dram_bytes_per_add", READ_BYTES, 0.02, NULL);
    claim_within("With the copies, 12 bytes cross the link for each addition", BY_TRACE, copied,
                 "link_bytes_per_add", READ_BYTES + WRITTEN_BYTES, 0.001, alone);

    bench_figure("gpu_pays_from", break_even_elements(), "elements", LOWER_IS_BETTER, NULL);
    bench_cost("Copying the data in and out for one addition", copied, alone);
    if (!cpu_caches_pinned_memory())
        bench_finding("On long arrays, the copies make an addition take %.1f× as long",
                      speedup(alone, copied));
    else
        bench_finding(
            "On long arrays the GPU is %.0f× as fast as a CPU core, or %.1f× with the copies",
            column(alone, "speedup_over_cpu"), column(copied, "speedup_over_cpu"));
}

static arrays new_arrays(size_t count, place where, content inputs)
{
    return {new_buffer(float, count, where, inputs), new_buffer(float, count, where, inputs),
            new_buffer(float, count, where, OUTPUT)};
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const size_t most = sweep_largest("elements");
    host = new_arrays(most, PINNED, RANDOM_FLOATS);
    device = new_arrays(most, ON_DEVICE, ZEROS);
    staging = new_arrays(most, ON_DEVICE, OUTPUT);
    CUDA(cudaMemcpy(device.a, host.a, most * sizeof(float), cudaMemcpyHostToDevice));
    CUDA(cudaMemcpy(device.b, host.b, most * sizeof(float), cudaMemcpyHostToDevice));
    if (!cpu_caches_pinned_memory())
        bench_skip_variant("cpu_loop", "this CPU does not cache pinned memory, so it would be "
                                       "unfairly slow");

    EACH_VALUE (count, "elements") {
        if (cpu_caches_pinned_memory())
            add("cpu_loop", on_cpu, count);
        add("gpu", on_gpu, count);
        add("gpu_with_copies", on_gpu_with_copies, count);
    }
    bench_measure();
    conclude();
    return bench_finish();
}
