/* Races: when threads share data
 *
 * Question: Thousands of threads each add 1 to the same counter. In another kernel, threads pass
 * values to each other through shared memory. Both look right, and neither reports an error. What
 * do they compute, and what does it take to mend them?
 *
 * Prediction: One thread alone counts correctly. With more, nearly every update is lost: the 32
 * threads of a warp load the same old value together and all store the same new one, so at most 1
 * in 32 survives, and other warps overwrite most of those. With atomicAdd none is lost. The price
 * is that warps take turns at the counter, so once they queue, twice as many take twice as long. In
 * the tile, a thread may read its element before another warp has written it. How often is a matter
 * of chance, and no model predicts it. With a barrier between the writes and the reads it never
 * happens.
 *
 * Why: Adding 1 is three steps: load, add, store. CUDA promises nothing about the order in which
 * different threads take their steps. When the result depends on that order, the program has a
 * race. An atomic has the memory system do all three as one step. A barrier, __syncthreads(),
 * holds each thread until its whole block has arrived. Two of the kernels here are wrong on
 * purpose. They are checked only for what is certain, and the table says how wrong they were.
 *
 * In your code: If two threads use one address and either of them writes, you need an atomic, or a
 * barrier between them. A test that passes does not show that there is no race, so let a tool look:
 * compute-sanitizer --tool racecheck build/bin/races --once --quick names the write and the read
 * that race in the tile. It watches only shared memory, so it says nothing of the counter.
 *
 * Exercise: What will the racing counter hold after 2, 8 and 32 threads have each added 1 a
 * thousand times? Check with --set threads=2,8,32. Would a barrier after each addition mend it?
 *
 * Answer: 1,000 each time. Up to 32 threads are one warp, whose lanes take each step together. In
 * each round they all load the same value and store that plus 1, so the counter rises by 1, and
 * 1/2, 7/8 and 31/32 of the updates are lost. CUDA does not promise even that. A barrier would not
 * help: between two barriers all the threads still load and store at once, and a barrier does not
 * reach other blocks at all.
 *
 * Columns:
 *   threads: threads that each add 1 to the counter, 1,000 times
 *   final_count: what the counter held after the first launch
 *   lost_pct: the share of updates that were lost, or of the tile's reads that came too early
 *   ns_per_turn: the time, over the additions made by whole warps
 *   model_us: the warps' additions, times the length of a turn with the most threads
 *   atomics_per_turn: atomic requests that a warp sent for each of its additions
 *   stores_per_turn: sectors that a warp stored for each of its additions
 *
 * Course: First steps, 3
 * Results:
 *   racing_*: not judged
 *   atomic_counter: card, 7% between runs, 10% between cards
 *   tile_with_barrier: card, 7% between runs, 10% between cards
 */
#include "lesson.cuh"
#include "races/counter.cuh"
#include "races/problem_picture.cuh"
#include "races/reverse_tiles.cuh"

static const int THREADS = 256;

static const lesson_plan PLAN = {
    .x = {.name = "threads",
          .values = "1,32,256,1K,2K,4K,8K,16K",
          .quick = "1,32,2K,4K",
          .min = 1,
          .max = 64 * KIB},
    .counters = "reduction_requests atomic_requests store_sectors",
    .one_stream = true,
};

static unsigned *counter;
static float *in, *out;
static size_t tile_elements;

/* ---- The counter ---- */

static void clear_counter(const point *)
{
    CUDA(cudaMemset(counter, 0, sizeof *counter));
}

static void launch_racing_counter(const point *p)
{
    count_racing<<<blocks_for(p->x, THREADS), THREADS>>>(counter, p->x);
}

static void launch_atomic_counter(const point *p)
{
    count_atomically<<<blocks_for(p->x, THREADS), THREADS>>>(counter, p->x);
}

/* A race can lose updates but cannot invent any, and every store writes at least 1. */
static void verify_counter(const point *p)
{
    const bool races = p->launch == launch_racing_counter && p->x > 1;
    const double updates = (double)p->x * ADDS_PER_THREAD, least = races ? 1 : updates;
    unsigned count = 0;
    CUDA(cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost));
    expect_near(0, count, (least + updates) / 2, (updates - least) / 2);
    record(p, "final_count", count);
    record(p, "lost_pct", 100 * (1 - count / updates));
}

/* ---- The tile ---- */

static void launch_racing_tile(const point *)
{
    CUDA(reverse_tiles<false>(out, in, tile_elements, 0));
}

static void launch_tile_with_barrier(const point *)
{
    CUDA(reverse_tiles<true>(out, in, tile_elements, 0));
}

/* Without the barrier, a thread reads either the right value or the zero that was there before. */
static void verify_tile(const point *p)
{
    float *before = copy_to_host(float, in, tile_elements);
    float *after = copy_to_host(float, out, tile_elements);
    size_t too_early = 0;
    for (size_t i = 0; i < tile_elements; i++) {
        const size_t t = i % REVERSED_TILE;
        const float wanted = before[(i - t) + (REVERSED_TILE - 1 - t)];
        if (p->launch == launch_racing_tile && after[i] == 0 && wanted != 0)
            too_early++;
        else
            expect_equal(i, after[i], wanted);
    }
    record(p, "lost_pct", 100.0 * too_early / tile_elements);
    free(before);
    free(after);
}

/* ---- What the table shows ---- */

/* The compiler joins a warp's 32 atomics on one address into one, so a warp takes one turn. */
static double turns_of(const point *p)
{
    return (double)blocks_for(p->x, WARP) * ADDS_PER_THREAD;
}

/* No GPU states how long a turn takes, so the point with the most threads measures it. A few warps
 * cannot send their atomics fast enough to form a queue. */
static void claim_taking_turns(void)
{
    const point *most = bench_last("atomic_counter");
    EACH_OF (p, "atomic_counter") {
        if (p == most || p->x < 8 * THREADS)
            continue;
        record(p, "model_us", turns_of(p) * column(most, "ns_per_turn") / 1e3);
        claim_within("Warps take turns at an atomic counter, so the time grows with their number",
                     BY_TIME, p, "ns_per_turn", column(most, "ns_per_turn"), MODEL_TOLERANCE,
                     bench_find("atomic_counter", 1));
    }
}

static void conclude(void)
{
    EACH_POINT (p) {
        if (p->verify != verify_counter)
            continue;
        const double atomics = column(p, "reduction_requests") + column(p, "atomic_requests");
        record(p, "ns_per_turn", 1e3 * column(p, "time_us") / turns_of(p));
        record(p, "model_us", NAN);
        record(p, "atomics_per_turn", atomics / turns_of(p));
        record(p, "stores_per_turn", column(p, "store_sectors") / turns_of(p));
    }
    claim_taking_turns();

    /* Whatever order the warps run in, each one's 32 lanes raise the counter by at most 1. */
    const point *racing = bench_last("racing_counter"), *atomic = bench_last("atomic_counter");
    EACH_OF (p, "racing_counter")
        if (p->x >= WARP)
            claim_at_most("Without an atomic, a warp's 32 additions raise the counter by 1 at most",
                          BY_VALUE, p, "final_count", turns_of(p),
                          bench_find("atomic_counter", p->x));
    if (racing->x > 1)
        claim_at_most("With atomicAdd, no update is lost", BY_VALUE, atomic, "lost_pct", 0, racing);
    claim_within("Without an atomic, a warp's 32 stores to the counter merge into one", BY_COUNTER,
                 racing, "stores_per_turn", 1, 0.01, atomic);
    claim_within("With atomicAdd, each of a warp's additions goes to memory as one atomic request",
                 BY_COUNTER, atomic, "atomics_per_turn", 1, 0.01, racing);

    bench_finding("Without an atomic, %d threads that each add %d bring a counter to %.0f",
                  (int)racing->x, ADDS_PER_THREAD, column(racing, "final_count"));
}

static void add_counter(const char *variant, void (*launch)(const point *), int64_t threads)
{
    bench_add({.variant = variant,
               .x = threads,
               .timed_only = threads < sweep_largest("threads"),
               .reset = clear_counter,
               .launch = launch,
               .verify = verify_counter});
}

static void add_tile(const char *variant, void (*launch)(const point *))
{
    bench_add({.variant = variant,
               .bytes = 2.0 * tile_elements * sizeof(float),
               .timed_only = true,
               .launch = launch,
               .verify = verify_tile});
}

static void draw_picture(void)
{
    draw_additions(bench_last("racing_counter"), counter, false);
    draw_additions(bench_last("atomic_counter"), counter, true);
    draw_reads(bench_last("racing_tile"), out, in, false);
    draw_reads(bench_last("tile_with_barrier"), out, in, true);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    tile_elements = (bench_quick() ? 1024 : 4096) * REVERSED_TILE;
    counter = new_buffer(unsigned, 1, ON_DEVICE, ZEROS);
    in = new_buffer(float, tile_elements, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, tile_elements, ON_DEVICE, OUTPUT);

    EACH_VALUE (threads, "threads") {
        add_counter("racing_counter", launch_racing_counter, threads);
        add_counter("atomic_counter", launch_atomic_counter, threads);
    }
    add_tile("racing_tile", launch_racing_tile);
    add_tile("tile_with_barrier", launch_tile_with_barrier);
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
