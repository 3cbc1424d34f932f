/* Device query: what this GPU says about itself
 *
 * Question: Before we measure a GPU, we ask it to describe itself. How many SMs does it have, and
 * how much memory and cache? How fast should it be on paper? Which features and hardware counters
 * can the other lessons use?
 *
 * Prediction: There is none here. These are the figures that the other lessons put to the test.
 *
 * Why: Two limits follow from what the GPU reports. Each FP32 lane can do one multiply-add, or 2
 * operations, in each cycle. So the nominal FP32 peak is SMs x lanes x 2 x the clock: 50 SMs of 128
 * lanes at 1.5 GHz give 19.2 TFLOP/s. DRAM makes 2 transfers in each cycle of its own clock. So its
 * pin rate is the bus width x 2 x the memory clock: 256 bits at 8 GHz give 512 GB/s. No kernel can
 * pass either limit at those clocks. But the real SM clock can be far from the nominal one. A card
 * at its power limit runs below it, and a laptop's GPU can run well above it. One small kernel runs
 * here too, to show that launches, timing and counters work.
 *
 * In your code: Ask cudaDeviceGetAttribute for sizes and features. Do not guess them from the GPU's
 * name.
 *
 * Exercise: Divide the FP32 peak by the pin rate. How many operations must a kernel do for each
 * float that it reads, before arithmetic is what limits it?
 *
 * Answer: The quotient is the number of operations that the GPU can do while DRAM delivers one
 * byte. A float is 4 bytes, so multiply it by 4. For 19.2 TFLOP/s and 512 GB/s, that is 37.5
 * operations a byte, or 150 for each float. Most GPUs give some tens to a few hundred. Adding two
 * vectors does one operation for every three floats that it moves, so memory limits it by a wide
 * margin. The roofline lesson measures this.
 *
 * Columns:
 *   value: the property's value; 1 and 0 stand for yes and no
 *   unit: its unit
 *
 * Course: The machine and its ceilings, 1
 * Results:
 *   sm_clock: card, nominally device_query's nominal_sm_clock, 30% to 300% of that
 */
#include "lesson.cuh"

static const lesson_plan PLAN = {.counters = "store_requests", .one_stream = true};

static const struct {
    const char *name, *unit;
    cudaDeviceAttr attribute;
} ATTRIBUTES[] = {
    {"sm_count", "SMs", cudaDevAttrMultiProcessorCount},
    {"warp_size", "threads", cudaDevAttrWarpSize},
    {"threads_per_block", "threads", cudaDevAttrMaxThreadsPerBlock},
    {"threads_per_sm", "threads", cudaDevAttrMaxThreadsPerMultiProcessor},
#if HAS_BLOCKS_PER_SM
    {"blocks_per_sm", "blocks", cudaDevAttrMaxBlocksPerMultiprocessor},
#endif
    {"registers_per_sm", "registers", cudaDevAttrMaxRegistersPerMultiprocessor},
    {"shared_per_sm", "bytes", cudaDevAttrMaxSharedMemoryPerMultiprocessor},
    {"shared_per_block", "bytes", cudaDevAttrMaxSharedMemoryPerBlockOptin},
    {"constant_memory", "bytes", cudaDevAttrTotalConstantMemory},
    {"l2_persisting", "bytes", cudaDevAttrMaxPersistingL2CacheSize},
    {"memory_bus", "bits", cudaDevAttrGlobalMemoryBusWidth},
    {"memory_clock", "kHz", cudaDevAttrMemoryClockRate},
    {"copy_engines", "engines", cudaDevAttrAsyncEngineCount},
    {"fp32_to_fp64_rate", "ratio", cudaDevAttrSingleToDoublePrecisionPerfRatio},
    {"integrated", "yes/no", cudaDevAttrIntegrated},
    {"ecc", "yes/no", cudaDevAttrEccEnabled},
    {"display_watchdog", "yes/no", cudaDevAttrKernelExecTimeout},
    {"mapped_host_memory", "yes/no", cudaDevAttrCanMapHostMemory},
    {"managed_memory", "yes/no", cudaDevAttrManagedMemory},
    {"concurrent_managed_access", "yes/no", cudaDevAttrConcurrentManagedAccess},
    {"cooperative_launch", "yes/no", cudaDevAttrCooperativeLaunch},
    {"memory_pools", "yes/no", cudaDevAttrMemoryPoolsSupported},
};

enum { THREADS = 256, COUNT = 1 << 22 };
static uint32_t *out;

__global__ void write_indices(uint32_t *indices)
{
    indices[thread_index()] = thread_index();
}

__global__ void check_indices(const uint32_t *indices)
{
    EACH_INDEX (i, (size_t)COUNT)
        expect_equal(i, indices[i], i);
}

static void launch(const point *)
{
    write_indices<<<COUNT / THREADS, THREADS>>>(out);
}

static void verify(const point *)
{
    check_indices<<<WHOLE_GPU>>>(out);
}

static void describe(const point *p, double value, const char *unit)
{
    record(p, "value", value);
    record_text(p, "unit", unit);
}

static void list(const char *name, double value, const char *unit)
{
    describe(bench_add({.variant = name}), value, unit);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    out = new_buffer(uint32_t, COUNT, ON_DEVICE, OUTPUT);

    /* [show] The figures come from CUDA, and the peaks are worked out from them */
    list("compute_capability", gpu.arch / 10.0, "version");
    list("memory", gpu.memory_bytes, "bytes");
    list("nominal_sm_clock", gpu.nominal_mhz, "MHz");
    list("nominal_fp32", gpu.nominal_fp32_tflops, "TFLOP/s");
    list("nominal_fp64",
         gpu.nominal_fp32_tflops / gpu_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio),
         "TFLOP/s");
    list("nominal_dram", gpu.pin_gb_per_s, "GB/s");
    list("nominal_l2_size", (double)gpu.l2_bytes / MIB, "MiB");
    for (int i = 0; i < COUNT_OF(ATTRIBUTES); i++)
        list(ATTRIBUTES[i].name, gpu_attribute(ATTRIBUTES[i].attribute), ATTRIBUTES[i].unit);
    /* [end] */
    list("tensor_cores", gpu_has(FEATURE_WMMA_FP16), "yes/no");
    list("async_copy", gpu_has(FEATURE_CP_ASYNC), "yes/no");
    list("clusters_and_tma", gpu_has(FEATURE_CLUSTERS) && gpu_has(FEATURE_TMA), "yes/no");
    const point *trial =
        bench_add({.variant = "running_clock", .launch = launch, .verify = verify});
    bench_measure();

    describe(trial, column(trial, "sm_mhz"), "MHz");
    list("usable_counters", bench_usable_counters(), "counters");
    claim_within("The counters see every store of a known kernel", BY_COUNTER, trial,
                 "store_requests", COUNT / WARP, 0, NULL);
    bench_figure("sm_clock", column(trial, "sm_mhz"), "MHz", HIGHER_IS_BETTER, NULL);
    if (isnan(gpu.nominal_fp32_tflops))
        bench_finding("%d SMs at %.0f MHz, of an architecture that Warpscope does not know",
                      gpu.sm_count, gpu.nominal_mhz);
    else
        bench_finding("This GPU has %d SMs at %.0f MHz, for a nominal FP32 peak of %.1f TFLOP/s",
                      gpu.sm_count, gpu.nominal_mhz, gpu.nominal_fp32_tflops);
    return bench_finish();
}
