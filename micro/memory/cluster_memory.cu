/* Cluster memory: reading another SM's shared memory
 *
 * Question: A cluster is a small group of blocks that run at the same time, on nearby SMs. Its
 * blocks can read each other's shared memory. Is reading a neighbour's shared memory better than
 * passing the data through global memory, where the L2 cache would hold it?
 *
 * Prediction: We measure the latency of one load, and the bytes that an SM can read in a cycle. A
 * neighbour's shared memory answers sooner than L2, though several times later than the block's
 * own. Reading it makes no traffic in L2. It is often thought to be a wide path as well, but it can
 * give an SM fewer bytes a cycle than L2 does. That path alone sets the pace. So a block that keeps
 * its own copy of half of the data reads all of it in half the time.
 *
 * Why: A GPU's SMs are built in groups, called graphics processing clusters (GPCs), and each GPC
 * has a network of its own. A cluster of blocks always runs within one GPC. A load from a neighbour
 * leaves the SM by the same port as a load from L2, so it has no wider a path. It is quicker
 * because it has less far to go, and no cache has to look up whether it holds the address.
 *
 * In your code: Use a cluster to exchange small results quickly, to hold a table that is too large
 * for one SM, or to take load off L2. If you will read data often, copy it into the block's own
 * shared memory.
 *
 * Exercise: Run --set cluster=2,3,5,7, and read the column sms. Each block takes a whole SM here.
 * Which sizes of cluster leave SMs idle, and what does that say about the size of a GPC?
 *
 * Answer: A cluster cannot span two GPCs. So a GPC of g SMs holds as many whole clusters of c
 * blocks as fit, and the remainder of g / c stays idle. A GPC of 16 SMs uses 16, 15, 15 and 14 of
 * them for the four sizes, and one of 18 uses 18, 18, 15 and 14. SMs are built in pairs, so
 * clusters of 2 use them all. To find the sizes, look for GPCs that add up to the GPU's SMs and
 * also give the other three counts. Expect a mixture, because the GPCs of one chip need not have
 * the same number of working SMs.
 *
 * Columns:
 *   size: bytes that each block reads, or that the chain runs through
 *   cluster: blocks in a cluster; each reads from the next
 *   sms: SMs that took part
 *   latency: cycles for one load, in a pointer chase
 *   bytes_per_cycle: bytes that the slowest SM read in a cycle, with all reading at once
 *   model_bytes_per_cycle: the same, predicted for a block that has a copy of half of the data
 *   l2_pct: bytes read from L2, as a share of all that the blocks read
 *
 * Course: Special paths to memory, 7
 * Results:
 *   chase_neighbour, cluster_latency: card, 20% between cards
 *   read_half_copied: added in revision 2
 */
#include "cluster_memory/neighbour.cuh"
#include "lesson.cuh"
#include "pointer_chase/problem.cuh"
#include "reread/problem.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "size",
          .values = "64K",
          .min = MIN_SLICE_BYTES,
          .max = 96 * KIB,
          .multiple_of = ROW_BYTES},
    .y = {.name = "cluster", .values = "2,4,8", .quick = "2", .min = 2, .max = 8},
    .counters = "l2_read_sectors cluster_loads",
    .max_samples = 9,
    .revision = 2,
    .one_stream = true,
};

#if HAS_CLUSTERS
static void run_neighbour_chase(const point *p)
{
    const int chain_bytes = p->x, cluster = p->y;
    const cluster_grid grid = {1, cluster, gpu.shared_per_block};
    CUDA(launch_chase_neighbour(chain_end, reported_cycles(), chain_bytes, grid, NULL));
}

template <bool HALF_COPIED> static void run_neighbour_reread(const point *p)
{
    const int slice_bytes = p->x, cluster = p->y;
    const cluster_grid grid = {reading_blocks(p) / cluster, cluster, gpu.shared_per_block};
    CUDA(launch_reread_neighbour<HALF_COPIED>(slice_sums, reported_cycles(), slices, slice_bytes,
                                              grid, NULL));
}

static void add_neighbours(int64_t size, int cluster)
{
    int clusters = 0;
    CUDA(count_resident_clusters(&clusters, {1, cluster, gpu.shared_per_block}));
    if (clusters == 0)
        return bench_skip_variant("read_neighbour", "no room for a cluster of %d", cluster);
    bench_add({.variant = "chase_neighbour",
               .x = size,
               .y = cluster,
               .steps = CHASE_STEPS,
               .launch = run_neighbour_chase,
               .verify = verify_chase});
    add_reread("read_neighbour", size, cluster, clusters * cluster, run_neighbour_reread<false>);
    add_reread("read_half_copied", size, cluster, clusters * cluster, run_neighbour_reread<true>);
}
#else
static void add_neighbours(int64_t, int)
{
    bench_skip("clusters need CUDA 11.8");
}
#endif

/* Half as many bytes cross the network, while the block's own memory serves the rest. */
static double model_bytes_per_cycle(const point *half_copied)
{
    const int64_t size = half_copied->x, cluster = half_copied->y;
    return 2 * bytes_per_cycle(bench_find("read_neighbour", size, cluster));
}

static void conclude(const point *l2_chase)
{
    EACH_POINT (p) {
        const bool reads = p->bytes > 0;
        record(p, "sms", reads ? reading_blocks(p) : NAN);
        record(p, "latency", reads ? NAN : column(p, "cycles"));
        record(p, "bytes_per_cycle", reads ? bytes_per_cycle(p) : NAN);
        record(p, "model_bytes_per_cycle",
               same(p->variant, "read_half_copied") ? model_bytes_per_cycle(p) : NAN);
        record(p, "l2_pct",
               reads ? 100 * SECTOR_BYTES * column(p, "l2_read_sectors") / p->bytes : NAN);
    }
    const point *own_read = bench_first("read_own"), *l2_read = bench_first("read_l2");
    EACH_OF (p, "chase_neighbour")
        claim_at_most("Another block's shared memory answers at least a tenth sooner than L2",
                      BY_TIME, p, "latency", 0.9 * column(l2_chase, "latency"), NULL);
    EACH_OF (p, "read_neighbour") {
        claim_at_most("Reading another block's shared memory makes no traffic in L2", BY_COUNTER, p,
                      "l2_pct", 1, l2_read);
        claim_within("Every load from another block's shared memory crosses the cluster's network",
                     BY_COUNTER, p, "cluster_loads", p->bytes / (WARP * sizeof(uint4)), 0.01,
                     own_read);
    }
    EACH_OF (p, "read_half_copied")
        claim_within(
            "A block reads a neighbour's data twice as fast if it has its own copy of half",
            BY_TIME, p, "bytes_per_cycle", column(p, "model_bytes_per_cycle"), MODEL_TOLERANCE,
            own_read);
    const point *chased = bench_first("chase_neighbour"), *read = bench_first("read_neighbour");
    bench_figure("cluster_latency", column(chased, "latency"), "cycles", LOWER_IS_BETTER, chased);
    bench_figure("cluster_bandwidth", column(read, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, read);
    bench_cost("Rereading a neighbour's shared memory", read, own_read);
    bench_finding(
        "Another SM's shared memory has %.0f%% of L2's latency and %.0f%% of its bandwidth",
        100 * column(chased, "latency") / column(l2_chase, "latency"),
        100 * bytes_per_cycle(read) / bytes_per_cycle(l2_read));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    if (!gpu_has(FEATURE_CLUSTERS))
        bench_skip("clusters need %s", feature_needs(FEATURE_CLUSTERS));
    const size_t beyond_l1 = MIB;
    new_chain(beyond_l1);
    new_slices(sweep_largest("size"));
    allow_shared_bytes((const void *)chase_neighbour, gpu.shared_per_block);
    allow_shared_bytes((const void *)reread_neighbour, gpu.shared_per_block);
    allow_shared_bytes((const void *)reread_half_copied, gpu.shared_per_block);

    EACH_VALUE (size, "size") {
        bench_add({.variant = "chase_own",
                   .x = size,
                   .steps = CHASE_STEPS,
                   .launch = run_shared_chase,
                   .verify = verify_chase});
        add_reread("read_own", size, 0, gpu.sm_count, run_shared_reread);
        EACH_VALUE (cluster, "cluster")
            add_neighbours(size, cluster);
        add_reread("read_l2", size, 0, gpu.sm_count, run_global_reread<PAST_L1>);
    }
    const point *l2_chase = add_global_chase("chase_l2", beyond_l1);
    bench_measure();
    conclude(l2_chase);
    return bench_finish();
}
