/* Atomic contention: where to count a histogram
 *
 * Question: To make a histogram, millions of threads each add 1 to one of 256 bins. The adds must
 * be atomic, or two threads could overwrite each other's count. Should the bins be in global or in
 * shared memory? What if the data is skewed, so that most items fall in the same bin? And what if
 * each item adds a weight of its own in place of 1?
 *
 * Prediction: Atomics on global memory all travel to the L2 cache, and those on one word queue
 * there. Each item that moves to that word lengthens its queue, so the time rises with the skew in
 * a straight line. A warp can first find out which of its lanes share a bin, and send one add for
 * each bin. With a single bin, the queue is then a 32nd as long. A block that counts in its own
 * shared memory sends L2 only its totals, and takes the same time at any skew. Giving an atomic a
 * narrower scope, as atomicAdd_block does, does not keep it in the SM. Weights cost nothing more in
 * global memory. In shared memory they do, as an SM adds at most one weight to a word in each
 * clock.
 *
 * Why: L2 is made of slices, and each word belongs to one slice, whose arithmetic unit serves one
 * request at a time. For shared memory, every SM has a unit of its own. From compute capability 8.0
 * on, adding the constant 1 there compiles to the instruction ATOMS.POPC.INC, which merges the
 * lanes that name the same word into one add. That is the only reason why skew costs the counts
 * nothing. A weight needs ATOMS.ADD, in which those lanes take turns, as they also do for counts on
 * older GPUs. A scope says which threads must see the atomic as one step, and not where it is done.
 * The variant with block scope is faster only because each block has its own copy of the bins, so
 * that the queues are shorter.
 *
 * In your code: Count in shared memory, and add the totals to global memory at the end. Expect a
 * smaller gain for skewed weights than for counts. If the bins do not fit and the data is skewed,
 * combine equal keys within the warp with __match_any_sync.
 *
 * Exercise: How many different bins does a warp hold when 90% of the items share one? From that,
 * predict the sectors that warp_aggregated sends to L2 for each warp, and check with --set
 * hot_pct=90.
 *
 * Answer: About 29 of the 32 lanes hold the hot bin. The other 3.2 are spread over 256 bins, so
 * they seldom meet, and a warp holds about 4.2 different bins. Each gets one add. A sector of 32
 * bytes holds 8 bins, and adds to one sector travel together, so the sectors are a little fewer.
 * Each of the 31 other sectors is touched with a chance of 1 - (1 - 0.1 / 32)^32, or 9.5%. That
 * makes 1 + 31 x 0.095, or about 4 sectors, where plain atomics send about 32.
 *
 * Columns:
 *   hot_pct: the share of the items that fall in bin 0; the rest are spread evenly
 *   items_per_ns: items added to the histogram in a nanosecond
 *   model_rate: the same, predicted
 *   items_per_sm_clock: the measured rate for one SM, in one of its clocks
 *   l2_sectors_per_warp: sectors of atomics that reached L2 for each 32 items
 *   model_sectors: the same, predicted for shared memory: each block's totals, once
 *
 * Course: Threads that cooperate, 3
 * Diagnoses: contended_atomics
 * Results:
 *   block_scope: card, 7% between runs
 */
#include "atomic_contention/counting.cuh"
#include "atomic_contention/problem_model.cuh"
#include "atomic_contention/weighted.cuh"
#include "lesson.cuh"

static const int BLOCKS_PER_SM = 2;

static const lesson_plan PLAN = {
    .x = {.name = "hot_pct", .values = "0,25,50,75,100", .quick = "0,100", .min = 0, .max = 100},
    .counters = "l2_reduction_sectors l2_atomic_sectors",
    .revision = 2,
    .calibration = "dram_read_gb_per_s",
    .one_stream = true,
};

typedef void kernel(uint32_t *totals, const uint32_t *items, uint32_t hot_pct);

static uint32_t *in, *histogram; /* after the histogram comes a private one for each block */
static int blocks;
static size_t item_count;

static void clear_histogram(const point *)
{
    CUDA(cudaMemset(histogram, 0, BINS * sizeof *histogram));
}

template <kernel KERNEL> static void launch(const point *p)
{
    const uint32_t hot_pct = p->x;
    KERNEL<<<blocks, THREADS>>>(histogram, in, hot_pct);
}

static void verify(const point *p)
{
    const uint32_t *wanted = (const uint32_t *)p->data;
    uint32_t *got = copy_to_host(uint32_t, histogram, BINS);
    for (int bin = 0; bin < BINS; bin++)
        expect_equal(bin, got[bin], wanted[bin]);
    free(got);
}

template <kernel KERNEL> static void add(const char *variant, int hot_pct, const uint32_t *wanted)
{
    bench_add({.variant = variant,
               .x = hot_pct,
               .data = wanted,
               .reset = clear_histogram,
               .launch = launch<KERNEL>,
               .verify = verify});
}

static void claim_only_totals(const char *shared_variant, const char *global_variant)
{
    const double total_sectors = blocks * BINS * sizeof *histogram / SECTOR_BYTES;
    EACH_OF (p, shared_variant) {
        const int hot_pct = p->x;
        record(p, "model_sectors", total_sectors / (item_count / WARP));
        claim_within("A histogram in shared memory sends L2 only each block's totals", BY_COUNTER,
                     p, "l2_sectors_per_warp", column(p, "model_sectors"), 0.02,
                     bench_find(global_variant, hot_pct));
    }
}

static void conclude(void)
{
    EACH_POINT (p) {
        const double sectors = column(p, "l2_reduction_sectors") + column(p, "l2_atomic_sectors");
        record(p, "items_per_ns", item_count / column(p, "time_us") / 1e3);
        record(p, "items_per_sm_clock", 1e3 * per(p, "items_per_ns", "sm_mhz") / gpu.sm_count);
        record(p, "l2_sectors_per_warp", sectors / (item_count / WARP));
    }
    claim_only_totals("shared", "global");
    claim_only_totals("weighted_shared", "weighted_global");
    claim_times_in_l2();
    claim_times_in_shared();

    const point *global = bench_last("global"), *shared = bench_last("shared");
    const point *weighted_global = bench_last("weighted_global");
    const point *weighted_shared = bench_last("weighted_shared");
    const point *one_word = bench_find("global", 100), *agreed = bench_find("warp_aggregated", 100);
    claim_within("Lanes that add to one word of global memory reach L2 one by one", BY_COUNTER,
                 one_word, "l2_sectors_per_warp", WARP, 0.02, agreed);
    claim_within("In global memory, adding a weight takes as long as adding one", BY_TIME,
                 weighted_global, "items_per_ns", column(global, "items_per_ns"), 0.1,
                 weighted_shared);
    if (gpu_has(FEATURE_WARP_MATCH)) {
        claim_within("A warp that agrees on one bin sends L2 one add", BY_COUNTER, agreed,
                     "l2_sectors_per_warp", 1, 0.02, one_word);
        claim_within("An atomic of block scope still goes to L2", BY_COUNTER,
                     bench_last("block_scope"), "l2_sectors_per_warp",
                     column(global, "l2_sectors_per_warp"), 0.1, shared);
        claim_within("On the GPU's own memory, an atomic of system scope is as fast as a plain one",
                     BY_TIME, bench_last("system_scope"), "items_per_ns",
                     column(global, "items_per_ns"), 0.1, shared);
    }

    bench_figure("atomic_rate_one_word", column(one_word, "items_per_ns"), "per ns",
                 HIGHER_IS_BETTER, one_word);
    bench_cost("A skewed histogram of counts in global memory", global, shared);
    bench_cost("A skewed histogram of weights in global memory", weighted_global, weighted_shared);
    const int hot_pct = global->x;
    if (gpu_has(FEATURE_MERGED_SHARED_COUNTS))
        bench_finding(
            "With %d%% in one bin, shared memory counts %.0f× as fast as global (weights %.0f×)",
            hot_pct, speedup(shared, global), speedup(weighted_shared, weighted_global));
    else
        bench_finding(
            "With %d%% in one bin, shared memory queues too, but is %.0f× as fast as global",
            hot_pct, speedup(shared, global));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    blocks = gpu.sm_count * BLOCKS_PER_SM;
    item_count = (size_t)blocks * THREADS * ITEMS_PER_THREAD;
    in = new_buffer(uint32_t, item_count, ON_DEVICE, RANDOM_BITS);
    histogram = new_buffer(uint32_t, (1 + blocks) * BINS, ON_DEVICE, ZEROS);
    uint32_t *items = copy_to_host(uint32_t, in, item_count);
    const char *const newer[] = {"system_scope", "block_scope", "warp_aggregated"};
    for (int i = 0; i < COUNT_OF(newer) && !gpu_has(FEATURE_WARP_MATCH); i++)
        bench_skip_variant(newer[i], "it needs %s", feature_needs(FEATURE_WARP_MATCH));

    EACH_VALUE (hot_pct, "hot_pct") {
        uint32_t *counts = (uint32_t *)allocate(BINS, sizeof *counts);
        uint32_t *weights = (uint32_t *)allocate(BINS, sizeof *weights);
        for (size_t i = 0; i < item_count; i++) {
            const uint32_t bin = bin_of(items[i], hot_pct);
            counts[bin]++;
            weights[bin] += weight_of(items[i]);
        }
        add<count_in_global>("global", hot_pct, counts);
        add<count_in_shared>("shared", hot_pct, counts);
        if (gpu_has(FEATURE_WARP_MATCH)) {
            add<count_warp_aggregated>("warp_aggregated", hot_pct, counts);
            add<count_with_block_scope>("block_scope", hot_pct, counts);
            add<count_with_system_scope>("system_scope", hot_pct, counts);
        }
        add<weigh_in_global>("weighted_global", hot_pct, weights);
        add<weigh_in_shared>("weighted_shared", hot_pct, weights);
    }
    free(items);
    bench_measure();
    conclude();
    return bench_finish();
}
