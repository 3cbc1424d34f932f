/* The TLB: what it costs to touch many pages
 *
 * Question: A program's addresses are virtual. Memory is cut into pages, and a table says where each
 * page really lies. A translation lookaside buffer (TLB) is a small cache of that table. How much
 * memory does a TLB cover, and what happens to a kernel that ranges over more?
 *
 * Prediction: We load the same number of cache lines every time, so few that they always hit in L2.
 * Only the number of places over which they are spread changes. While the TLB has an entry for every
 * place, more places cost nothing. With E entries and P places, chosen at random, a share E / P of the
 * loads find their entry, and the rest take the longer time of a miss. The knee is at E places if they
 * lie far apart. Places that lie close together can share an entry, so their knee comes later, at the
 * memory that all the entries cover. That is called the TLB's reach. A second, larger TLB has a second
 * knee, if the card has enough memory to show it.
 *
 * Why: Every load that leaves the SM needs its real address first. A miss in the first TLB adds only a
 * few cycles, which a chain of pointers hardly shows. But the second TLB is shared, and takes fewer
 * requests in a cycle than the SMs can make. So a gather, in which every lane loads from a place of its
 * own, is a far sharper probe. A miss in the last TLB must read the table itself from memory. A warp
 * that loads neighbouring words needs one translation for all its lanes, so streaming never notices.
 *
 * In your code: Random access to a large table, as in a hash table or an embedding, slows down twice:
 * when the table outgrows L2, and when it outgrows a TLB. Sort or group the accesses, so that each
 * block stays within a small part of the table.
 *
 * Exercise: Run --set spacing_mib=2,8,64. From the knees at 2 and at 64, work out how much memory one
 * entry covers. At how many places should the knee for 8 lie?
 *
 * Answer: Places that are 64 MiB apart need an entry each, so their knee gives the number of entries.
 * The knee for 2, times 2 MiB, gives the reach. One entry covers the reach divided by the entries: with
 * knees at 16 and 128 places, that is 16 MiB. Places 8 MiB apart would then share an entry in pairs, and
 * their knee would be at 32. If an entry covers 8 MiB or less, it is at the same place as for 64.
 *
 * Columns:
 *   places: how many separate pages of 2 MiB the lines are spread over
 *   spacing_mib: MiB from one place to the next
 *   giga_loads_per_s: loads by single lanes, in thousands of millions a second
 *   model_giga_loads_per_s: the same, predicted from the shares of hits and misses in the first TLB
 *   l2_hit_pct: loads that the SM's own partition of L2 served
 *
 * Course: The memory hierarchy, 6
 * Results:
 *   *: 8% between cards
 *   last_tlb_*: may be absent
 *   gather places=*, chase places=*: not judged
 */
#include "lesson.cuh"
#include "tlb/check.cuh"

enum { NEAR = PLACE_BYTES >> 20, FAR = 64 }; /* spacings, in MiB */

/* A curve has left its plateau once a load takes this many times as long. */
static const double RISE = 1.25;

static const lesson_plan PLAN = {
    .x = {.name = "places", .min = 1, .max = MIB},
    .y = {.name = "spacing_mib", .values = "2,64", .min = NEAR, .max = 1024, .multiple_of = NEAR},
    .counters = "l2_read_sectors l2_read_hit_sectors",
    .min_samples = 3,
    .max_samples = 5,
    .one_stream = true,
};

static char *buffers[2];
static size_t buffer_bytes[2];
static uint32_t *sums;
static uint64_t *ring_end;

static int gather_blocks(void)
{
    return 4 * gpu.sm_count;
}

static uint32_t most_lines(void)
{
    return gpu.l2_bytes / 8 / LINE_BYTES;
}

static int64_t most_places(int64_t spacing)
{
    return fmin(buffer_bytes[0] / MIB / spacing + buffer_bytes[1] / MIB / spacing, most_lines());
}

static bool have_common_factor(uint32_t a, uint32_t b)
{
    return b ? have_common_factor(b, a % b) : a > 1;
}

static scattering scattering_of(const point *p)
{
    const uint32_t places = p->x;
    const size_t spacing = p->y * MIB;
    /* Steps of this share of a circle, the golden section, keep away from the places just visited. */
    uint32_t skip = 0.382 * places + 1;
    while (have_common_factor(places, skip))
        skip++;
    return {{buffers[0], buffers[1]},
            spacing,
            places,
            (uint32_t)(buffer_bytes[0] / spacing),
            min(most_lines() / places, (uint32_t)LINES_IN_PLACE),
            skip};
}

static void reset(const point *p)
{
    link_ring<<<WHOLE_GPU>>>(scattering_of(p));
}

static void launch_gather(const point *p)
{
    gather<<<gather_blocks(), GATHER_THREADS>>>(sums, scattering_of(p));
}

static void verify_gather(const point *p)
{
    check_gathered<<<gather_blocks(), GATHER_THREADS>>>(sums, scattering_of(p));
}

static void launch_chase(const point *p)
{
    follow_ring<<<1, RING_THREADS>>>(ring_end, scattering_of(p), reported_cycles());
}

static void verify_chase(const point *p)
{
    check_ring_end<<<1, 1>>>(ring_end, scattering_of(p));
}

/* The first gather with this spacing and at least this many places. */
static const point *gather_from(double places, int64_t spacing)
{
    EACH_OF (p, "gather")
        if (p->y == spacing && p->x >= places)
            return p;
    return bench_find("gather");
}

/* The most places that are still on the plateau of `start`; NaN if the curve never leaves it. */
static double knee_after(const point *start)
{
    double last = start->x;
    EACH_OF (p, "gather") {
        if (p->y != start->y || p->x <= start->x)
            continue;
        if (speedup(start, p) > RISE && speedup(start, gather_from(p->x + 1, p->y)) <= RISE)
            continue; /* a stray point */
        if (speedup(start, p) > RISE)
            return last;
        last = p->x;
    }
    return NAN;
}

/* One point gives the time of a hit, and one far past the knee that of a miss. */
static void claim_hits_and_misses(int64_t spacing)
{
    const point *hits = gather_from(0, spacing);
    const double fit = knee_after(hits), hit_us = column(hits, "time_us");
    const point *misses = gather_from(16 * fit, spacing);
    const double miss_us = hit_us + (column(misses, "time_us") - hit_us) / (1 - fit / misses->x);
    EACH_OF (p, "gather") {
        const double places = p->x, hit_share = fmin(1, fit / places);
        /* Close to the knee, it matters just how the places fall into entries. */
        const bool clear_of_knee = places <= fit / 2 || places >= 2 * fit;
        if (p->y != spacing || p == hits || places >= misses->x || !clear_of_knee)
            continue;
        const double us = hit_share * hit_us + (1 - hit_share) * miss_us;
        record(p, "model_giga_loads_per_s",
               column(p, "giga_loads_per_s") * column(p, "time_us") / us);
        claim_within("A gather's time follows the share of its places that the first TLB holds",
                     BY_TIME, p, "time_us", us, MODEL_TOLERANCE, places > fit ? hits : misses);
    }
    claim_within("Past the TLB's knee, as many loads hit in L2 as before it", BY_COUNTER, misses,
                 "l2_hit_pct", column(hits, "l2_hit_pct"), 0.05, NULL);
}

static double chase_cycles(const point *like)
{
    return column(bench_find("chase", like->x, like->y), "cycles");
}

static void report_last_tlb(const point *misses)
{
    const double fit = knee_after(misses), largest = most_places(NEAR);
    if (!claim_applies(!isnan(fit), "There is no second knee within the %.1f GiB that were probed",
                       isnan(column(misses, "time_us")) ? NAN : largest * NEAR / 1024))
        return;
    bench_figure("last_tlb_reach", fit * NEAR / 1024, "GiB", HIGHER_IS_BETTER, NULL);
}

static void conclude(void)
{
    EACH_POINT (p) {
        const double loads = p->steps ? NAN : (double)gather_blocks() * GATHER_THREADS * GATHERS;
        record(p, "giga_loads_per_s", loads / column(p, "time_us") / 1e3);
        record(p, "model_giga_loads_per_s", NAN);
        record(p, "l2_hit_pct", 100 * per(p, "l2_read_hit_sectors", "l2_read_sectors"));
    }
    const point *hits = gather_from(0, NEAR), *far_hits = gather_from(0, FAR);
    const double fit = knee_after(hits), entries = knee_after(far_hits);
    const double probed_mib = isnan(column(hits, "time_us")) ? NAN : most_places(NEAR) * NEAR;
    if (!claim_applies(!isnan(fit), "There is no knee within the %.0f MiB that were probed",
                       probed_mib)) {
        bench_finding("No TLB slows a gather down within %.0f MiB", probed_mib);
        return;
    }
    EACH_VALUE (spacing, "spacing_mib")
        if (!isnan(
                column(gather_from(16 * knee_after(gather_from(0, spacing)), spacing), "time_us")))
            claim_hits_and_misses(spacing);
    const point *misses = gather_from(16 * fit, NEAR);
    bench_figure("tlb_reach", fit * NEAR, "MiB", HIGHER_IS_BETTER, NULL);
    bench_figure("tlb_entries", entries, "entries", HIGHER_IS_BETTER, NULL);
    bench_figure("l2_latency_after_tlb_miss", chase_cycles(misses), "cycles", LOWER_IS_BETTER,
                 NULL);
    report_last_tlb(misses);
    bench_cost("Gathering from more pages than the TLB holds", misses, hits);
    bench_finding("Beyond the TLB's reach of %.0f MiB, a gather from L2 takes %.1f× as long",
                  fit * NEAR, speedup(hits, misses));
}

/* A buffer may take most of what is free. On a large card a second one takes most of the rest, which
 * still leaves enough for the counters. */
static void take_memory(void)
{
    for (int i = 0; i < 2; i++) {
        buffer_bytes[i] = 0.99 * memory_left();
        if (i > 0 && (gpu.integrated || buffer_bytes[i] < 4 * GIB))
            buffer_bytes[i] = 0;
        else
            buffers[i] = new_buffer(char, buffer_bytes[i], ON_DEVICE, ZEROS);
    }
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    sums = new_buffer(uint32_t, gather_blocks() * GATHER_THREADS, ON_DEVICE, OUTPUT);
    ring_end = new_buffer(uint64_t, 1, ON_DEVICE, OUTPUT);
    take_memory();
    for (int64_t places = 4; places < most_places(NEAR); places *= 2) {
        sweep_offer("places", places);
        if (!bench_quick() && places <= 256)
            sweep_offer("places", places * 3 / 2);
    }
    sweep_offer("places", most_places(NEAR));

    EACH_VALUE (spacing, "spacing_mib")
        EACH_VALUE (places, "places") {
            if (places > most_places(spacing))
                continue;
            bench_add({.variant = "gather",
                       .x = places,
                       .y = spacing,
                       .cache = WARM_L2,
                       .reset = reset,
                       .launch = launch_gather,
                       .verify = verify_gather});
            if (spacing == NEAR)
                bench_add({.variant = "chase",
                           .x = places,
                           .y = spacing,
                           .steps = RING_STEPS,
                           .cache = WARM_L2,
                           .timed_only = true,
                           .reset = reset,
                           .launch = launch_chase,
                           .verify = verify_chase});
        }
    bench_measure();
    conclude();
    return bench_finish();
}
