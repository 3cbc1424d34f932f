/* Distance in L2: not every address is equally far from an SM
 *
 * Question: L2 is spoken of as one cache with one latency. But it is made of many slices, spread over a
 * large chip, and each address has its home in one of them. How long does each SM take to reach each
 * address? What does that map show of how the chip is built?
 *
 * Prediction: One thread on every SM times an atomic at each of 96 addresses. The latency depends on
 * both the SM and the address. SMs that sit together see the same pattern. Some GPUs (A100, H100, B200)
 * build L2 as two partitions, and there every SM finds half of the addresses much further away than the
 * rest. We then send each SM on a route through its nearest addresses, and swap more and more of them
 * for its furthest. The time for a step is the mean of the map's latencies along the route. Where there
 * are two partitions, the sectors that cross between them grow in step with the far addresses.
 *
 * Why: A signal needs several cycles for each few millimetres of the chip. SMs come in clusters that
 * share one way into the network that leads to the slices, so they share their distances too. A request
 * for the other partition must also cross the bridge between the two. Ordinary loads hide most of this,
 * because the near partition keeps a copy of whatever they fetch from the far one. An atomic must act on
 * the one true value, so it always goes all the way.
 *
 * In your code: Neighbouring addresses are spread over all the slices, so a large array always meets
 * the average. A single word does not. A lock or a counter can be much slower for some blocks than for
 * others, and a benchmark of one address from one SM tells you little.
 *
 * Exercise: Predict the cycles for --set far_pct=0,12,100 from the rows for 0 and 100. Which blocks win
 * most often, if all of them keep asking for one lock?
 *
 * Answer: 12% of 32 stops, rounded down, is 3. So the step takes the near latency, plus about 3 / 32 of
 * the difference between far and near. It is a little more than that, as the first addresses to be
 * swapped in are the very furthest. A block that is near the lock's home hears sooner that it has failed,
 * and so asks again sooner. It gets more tries in the same time, and wins more often.
 *
 * Columns:
 *   far_pct: the share of a route's addresses that are among the SM's furthest
 *   model_cycles: the cycles for a step, predicted from the map; like `cycles`, of the slowest SM
 *   crossings: sectors that passed between the partitions, for each atomic
 *   model_crossings: the same, predicted from the route that has only near addresses
 *   partitions: how many partitions the map shows
 *   sm_groups: how many groups of SMs see the same pattern of latencies
 *
 * Course: The memory hierarchy, 7
 * Results:
 *   *: 10% between cards
 *   map, l2_sm_groups: not judged
 */
#include "l2_distance/problem_map.cuh"
#include "picture.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "far_pct", .values = "0,25,50,75,100", .quick = "0,100", .min = 0, .max = 100},
    .counters = "l2_crossing_sectors",
    .min_samples = 3,
    .max_samples = 5,
    .one_stream = true,
};

enum { NO_ROUTE = -1, ROUTE_STEPS = ROUTE_LAPS * ROUTE_LENGTH };

static uint32_t *words, *checksums;
static sm_distances *map_on_device;

static void launch_map(const point *p)
{
    (void)p;
    map_distances<<<gpu.sm_count, 1, gpu.shared_per_block>>>(map_on_device, words);
}

__global__ void check_map(const sm_distances *map)
{
    expect_equal(blockIdx.x, map[blockIdx.x].checksum, ADDRESSES * (ADDRESSES - 1) / 2);
}

static sm_distances *map;

/* The outputs are poisoned before each check, so this is when the map is kept. */
static void verify_map(const point *p)
{
    (void)p;
    check_map<<<gpu.sm_count, 1>>>(map_on_device);
    CUDA(cudaMemcpy(map, map_on_device, gpu.sm_count * sizeof *map, cudaMemcpyDeviceToHost));
}

static void launch_route(const point *p)
{
    follow_routes<<<gpu.sm_count, 1, gpu.shared_per_block>>>(checksums, (const sm_route *)p->data,
                                                             words, reported_cycles());
}

__global__ void check_routes(const uint32_t *sums)
{
    expect_equal(blockIdx.x, sums[blockIdx.x], ROUTE_STEPS);
}

static void verify_route(const point *p)
{
    (void)p;
    check_routes<<<gpu.sm_count, 1>>>(checksums);
}

static void add_route(int far_pct)
{
    sm_route *routes = (sm_route *)allocate(gpu.sm_count, sizeof *routes);
    sm_route *on_device = new_buffer(sm_route, gpu.sm_count, ON_DEVICE, ZEROS);
    double slowest = NAN;
    for (int sm = 0; sm < gpu.sm_count; sm++)
        slowest = fmax(slowest, plan_route(&routes[sm], &map[sm], far_pct, sm));
    CUDA(cudaMemcpy(on_device, routes, gpu.sm_count * sizeof *routes, cudaMemcpyHostToDevice));
    free(routes);
    const point *p = bench_add({.variant = "route",
                                .x = far_pct,
                                .data = on_device,
                                .steps = ROUTE_STEPS,
                                .cache = WARM_L2,
                                .launch = launch_route,
                                .verify = verify_route});
    record(p, "model_cycles", slowest);
}

/* SMs are sorted by how like the first one they are, and addresses by their distance from it. */
static void draw_map(const point *p, const int *leaders)
{
    enum { ROWS = 16, SHADES = 4 };
    static const picture_colour COLOURS[SHADES] = {PICTURE_BLUE, PICTURE_SKY, PICTURE_YELLOW,
                                                   PICTURE_RED};
    const int columns = min(gpu.sm_count, 150);
    int addresses[ADDRESSES], *sms = (int *)allocate(gpu.sm_count, sizeof(int));
    float *unlike = (float *)allocate(gpu.sm_count, sizeof(float)), least = INFINITY, most = 0;
    for (int sm = 0; sm < gpu.sm_count; sm++) {
        unlike[sm] = -likeness(&map[0], &map[leaders[sm]]);
        for (int i = 0; i < ADDRESSES; i++)
            least = fminf(least, map[sm].cycles[i]), most = fmaxf(most, map[sm].cycles[i]);
    }
    order_by(sms, unlike, gpu.sm_count);
    order_by(addresses, map[0].cycles, ADDRESSES);
    if (!(most > least) || !picture_frame(p, "the map"))
        return;
    const float band = (most - least) / SHADES;
    const int grid = picture_grid(
        ROWS, columns,
        "A row for each of %d addresses, and a column for each SM, with like ones together", ROWS);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < columns; column++) {
            const sm_distances *from = &map[sms[column * gpu.sm_count / columns]];
            const float cycles = from->cycles[addresses[row * ADDRESSES / ROWS]];
            picture_cell(grid, row, column,
                         COLOURS[min((int)((cycles - least) / band), SHADES - 1)], NULL);
        }
    for (int i = 0; i < SHADES; i++)
        picture_key(COLOURS[i], "%.0f to %.0f cycles", least + i * band, least + (i + 1) * band);
    picture_caption("An atomic takes from %.0f to %.0f cycles, by its SM and its address", least,
                    most);
    free(sms);
    free(unlike);
}

static void claim_crossings(const point *mapped, const point *nearest)
{
    if (!claim_applies(!gpu.mig_instance, "A MIG instance may lie within one partition of L2"))
        return;
    claim_within("The map shows as many partitions of L2 as this architecture has", BY_VALUE,
                 mapped, "partitions", gpu_spec(SPEC_L2_PARTITIONS), 0, NULL);
    if (!claim_applies(!(gpu_spec(SPEC_L2_PARTITIONS) == 1),
                       "This GPU's L2 is one partition, so no sector crosses to another"))
        return;
    /* The kernel's other traffic crosses too, as much on one route as on another. */
    EACH_OF (p, "route") {
        const int far_pct = p->x;
        if (far_pct < 50)
            continue;
        const double far_share = (double)far_stops(far_pct) / ROUTE_LENGTH;
        record(p, "model_crossings", column(nearest, "crossings") + far_share);
        claim_within("Each atomic on a far address sends one more sector between the partitions",
                     BY_COUNTER, p, "crossings", column(p, "model_crossings"), 0.1, nearest);
    }
}

static void conclude(const point *mapped)
{
    const point *nearest = bench_find("route", 0), *furthest = bench_find("route", 100);
    const bool has_map = map[0].cycles[0] > 0;
    int *leaders = (int *)allocate(gpu.sm_count, sizeof(int)), divided = 0;
    for (int sm = 0; sm < gpu.sm_count; sm++)
        divided += isfinite(partition_gap(&map[sm]));
    record(mapped, "partitions", has_map ? 1 + (2 * divided > gpu.sm_count) : NAN);
    record(mapped, "sm_groups", has_map ? group_sms(leaders, map, gpu.sm_count) : NAN);
    EACH_OF (p, "route") {
        const int far_pct = p->x;
        const point *other_end = far_pct < 50 ? furthest : nearest;
        const bool differs = fabs(log(speedup(p, other_end))) > 2 * MODEL_TOLERANCE;
        record(p, "crossings", column(p, "l2_crossing_sectors") / gpu.sm_count / ROUTE_STEPS);
        claim_within("A route takes the mean of the map's latencies along it", BY_TIME, p, "cycles",
                     column(p, "model_cycles"), MODEL_TOLERANCE, differs ? other_end : NULL);
    }
    claim_crossings(mapped, nearest);
    draw_map(mapped, leaders);
    bench_figure("l2_near_atomic_latency", column(nearest, "cycles"), "cycles", LOWER_IS_BETTER,
                 nearest);
    bench_figure("l2_far_atomic_latency", column(furthest, "cycles"), "cycles", LOWER_IS_BETTER,
                 furthest);
    bench_figure("l2_partitions", column(mapped, "partitions"), "partitions", HIGHER_IS_BETTER,
                 NULL);
    bench_figure("l2_sm_groups", column(mapped, "sm_groups"), "groups", HIGHER_IS_BETTER, NULL);
    bench_cost("An atomic whose home is on the far side of L2", furthest, nearest);
    bench_finding("An atomic takes %.0f cycles at a near address in L2, and %.0f at a far one",
                  column(nearest, "cycles"), column(furthest, "cycles"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    words = new_buffer(uint32_t, ADDRESSES *ADDRESS_WORDS, ON_DEVICE, ZEROS);
    checksums = new_buffer(uint32_t, gpu.sm_count, ON_DEVICE, OUTPUT);
    map_on_device = new_buffer(sm_distances, gpu.sm_count, ON_DEVICE, OUTPUT);
    map = (sm_distances *)allocate(gpu.sm_count, sizeof *map);
    number_addresses<<<1, ADDRESSES>>>(words);
    allow_shared_bytes((const void *)map_distances, gpu.shared_per_block);
    allow_shared_bytes((const void *)follow_routes, gpu.shared_per_block);

    const point *mapped = bench_add({.variant = "map",
                                     .x = NO_ROUTE,
                                     .cache = WARM_L2,
                                     .timed_only = true,
                                     .launch = launch_map,
                                     .verify = verify_map});
    record(mapped, "model_cycles", NAN);
    record(mapped, "crossings", NAN);
    record(mapped, "model_crossings", NAN);
    bench_measure();
    EACH_VALUE (far_pct, "far_pct")
        add_route(far_pct);
    bench_measure();
    conclude(mapped);
    return bench_finish();
}
