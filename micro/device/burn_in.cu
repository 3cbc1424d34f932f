/* Burn-in: is every result still right when the card is hot?
 *
 * Question: A weak card often works well until it draws its full power. Then, now and again, it gets
 * a bit wrong, and nothing says so. Can this card work at its limit without a single mistake?
 *
 * Prediction: One kernel keeps DRAM, the FP32 units and the tensor cores busy together. It goes round
 * most of the free memory, compares every word with a pattern, and writes back the opposite bits.
 * Meanwhile it works out sums whose answers are known. A healthy card gets all of them right, and its
 * driver counts no error that could not be corrected. The power rises towards the card's limit, and
 * the clock may fall to hold it there. There are enough sums for the SMs to set the pace, so a healthy
 * card does the same work in each cycle throughout: its rate is that of a short burst, scaled by the clock.
 *
 * Why: A circuit needs a certain voltage to keep up with its clock. A heavy load pulls the voltage
 * down and heats the chip, and both use up the margin that a weak part has left. Many cards guard
 * their memory with an error-correcting code (ECC), which mends one wrong bit and reports two. They
 * also replace, or remap, a row of DRAM that keeps failing. The link to the host sends a damaged
 * packet again, which is called a replay. The driver counts all three, and we read its counts before
 * and after the load. But nothing guards the arithmetic, so only a known answer can show its faults.
 *
 * In your code: Burn a new card in for an hour before you trust it, with --set seconds=3600. A few
 * seconds find a broken card, but heat takes minutes to build up. If a long job gives different
 * answers on one card, suspect the card.
 *
 * Exercise: Run --set seconds=120. Which settles first, the power or the temperature? What does the
 * clock do in between?
 *
 * Answer: The power settles within a few seconds, because the card holds it at the limit by choosing
 * its clock. The temperature takes a minute or more, as the heat sink must warm up. A hotter chip
 * leaks more current, which uses part of the power without doing any work. So on a card that is at
 * its limit, the clock goes on falling slowly until the temperature has settled too.
 *
 * Columns:
 *   seconds: how long the load is to last
 *   step: which of the equal parts of that time the row is about
 *   elapsed_s: how long the load had run at the end of that part
 *   power_w: the card's power then; some cards give the mean of the last second
 *   power_limit_w: the most that the card may draw for long
 *   temperature_c: the chip's temperature then, in degrees Celsius
 *   model_gb_per_s: the rate of the short burst before the load, scaled by the clock
 *   from_dram_pct: bytes read from DRAM, as a share of the bytes that were checked
 *   checked_gb: bytes of memory that had been read and compared by then, in 10^9
 *   wrong_results: results that had been wrong by then
 *   ecc_corrected: errors that ECC has corrected since the driver was loaded
 *   ecc_uncorrected: errors that it could not correct
 *   remapped_rows: rows of DRAM that have been replaced by spare ones
 *   link_replays: packets that the link has had to send again
 *
 * Course: The machine and its ceilings, 5
 * Results:
 *   *: not judged
 */
#include "burn_in/checked_load.cuh"
#include "burn_in/problem_health.cuh"
#include "sustained_clocks/clock_readings.cuh"

enum { MOST_SECONDS = 7 * 24 * 3600, MOST_STEPS = 60, STEPS_A_SECOND = 8, PROGRESS_SECONDS = 10 };

static double longest_load(void)
{
    return sweep_largest("seconds");
}

static const lesson_plan PLAN = {
    .x = {.name = "seconds", .values = "3", .quick = "1", .min = 1, .max = MOST_SECONDS},
    .y = {.name = "step", .min = 1, .max = MOST_STEPS},
    .counters = "dram_read_bytes",
    .calibration = "dram_copy_gb_per_s",
    .extra_seconds = longest_load,
    .one_stream = true,
};

static stretch *stretches; /* each is one launch, short enough for a display's watchdog */
static int stretch_count, trips;
static uint32_t *tiles_done;
static known_sums *sums;
static fault_log *faults;
static clock_reading *readings; /* before and after a pass over the memory */

static int blocks(void)
{
    return BLOCKS_PER_SM * gpu.sm_count;
}

static void work_on(stretch *s)
{
    checked_load<<<blocks(), THREADS>>>(tiles_done, *s, sums, trips, gpu_has(FEATURE_WMMA_FP16),
                                        faults);
    s->flipped = ~s->flipped;
}

static void launch(const point *p)
{
    work_on((stretch *)p->data);
}

/* The kernel checks its own results. This checks that it took every tile. */
__global__ void check_tiles_done(const uint32_t *done, size_t warps, size_t tiles)
{
    EACH_INDEX (warp, warps)
        expect_equal(warp, done[warp], tiles / warps + (warp < tiles % warps));
}

static void verify(const point *p)
{
    const stretch *s = (const stretch *)p->data;
    check_tiles_done<<<WHOLE_GPU>>>(tiles_done, blocks() * THREADS / WARP, s->tiles);
}

typedef struct {
    double began, checked_bytes;
    double bytes, cycles, ns; /* of the present step */
    fault_log found;
    bool stopped;
} progress;

/* An error that ECC cannot correct ends the context, and what was seen until then must be kept. */
static void make_pass(progress *so_far)
{
    clock_reading *before = &readings[0], *after = &readings[1];
    double bytes = 0;
    read_clocks_before<<<1, 1>>>(before);
    for (stretch *s = stretches; s < stretches + stretch_count; s++) {
        work_on(s);
        bytes += (double)s->tiles * TILE_BYTES;
    }
    read_clocks_after<<<gpu.sm_count, 1>>>(after, before);
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        error = cudaMemcpy(&so_far->found, faults, sizeof *faults, cudaMemcpyDeviceToHost);
    const double seconds = seconds_now() - so_far->began;
    if (error != cudaSuccess)
        bench_fail("the GPU stopped after %.1f s of load: %s", seconds, cudaGetErrorString(error));
    else if (so_far->found.count)
        fail_for_fault(&so_far->found, seconds);
    so_far->stopped = error != cudaSuccess || so_far->found.count || bench_interrupted();
    if (error != cudaSuccess)
        return;
    so_far->checked_bytes += bytes;
    if (after->ns > before->ns) {
        so_far->bytes += 2 * bytes;
        so_far->cycles += after->cycles - before->cycles;
        so_far->ns += after->ns - before->ns;
    }
}

static void record_state(const point *p, const progress *so_far)
{
    const card_state now = read_card_state(gpu.uuid);
    record(p, "elapsed_s", seconds_now() - so_far->began);
    record(p, "power_w", now.power_w);
    record(p, "power_limit_w", now.power_limit_w);
    record(p, "temperature_c", now.temperature_c);
    record(p, "checked_gb", so_far->checked_bytes / 1e9);
    record(p, "wrong_results", so_far->found.count);
}

static void show_progress(const progress *so_far, int seconds)
{
    static int shown;
    const int elapsed = seconds_now() - so_far->began;
    if (elapsed / PROGRESS_SECONDS == shown)
        return;
    shown = elapsed / PROGRESS_SECONDS;
    const card_state now = read_card_state(gpu.uuid);
    const char *state =
        isnan(now.power_w) ? NULL : format(", %.0f W, %.0f °C", now.power_w, now.temperature_c);
    bench_progress("%d of %d s: %.0f GB checked, %llu wrong%s", elapsed, seconds,
                   so_far->checked_bytes / 1e9, so_far->found.count, state ? state : "");
    free((void *)state);
}

/* However long the load, it leaves the same few rows. */
static void burn(int seconds, const point *after)
{
    progress so_far = {.began = seconds_now()};
    (void)bench_interrupted(); /* from here on, Ctrl-C only ends the load */
    EACH_VALUE (step, "step") {
        const double until = so_far.began + (double)seconds * step / sweep_largest("step");
        if (so_far.stopped || seconds_now() > until)
            continue;
        so_far.bytes = so_far.cycles = so_far.ns = 0;
        do {
            make_pass(&so_far);
            show_progress(&so_far, seconds);
        } while (!so_far.stopped && seconds_now() < until);
        const point *p = bench_add({.variant = "under_load", .x = seconds, .y = step});
        record(p, "sm_mhz", round(1e3 * so_far.cycles / so_far.ns));
        record(p, "gb_per_s", so_far.bytes / so_far.ns);
        record_state(p, &so_far);
    }
    record_state(after, &so_far);
}

/* DRAM has a clock of its own, so a load that waits for it does not follow the SMs'. */
static bool sms_set_pace(const point *burst)
{
    const double dram_pct = 100 * column(burst, "gb_per_s") / gpu_measured("dram_copy_gb_per_s");
    return claim_applies(
        dram_pct < 80, "The load runs at %.0f%% of a copy's rate, so it need not follow the clock",
        dram_pct);
}

static void conclude(const point *burst, const point *after)
{
    const bool follows_clock = sms_set_pace(burst);
    const point *last = bench_last("under_load");
    double watts = 0, readings_taken = 0;
    EACH_OF (p, "under_load") {
        /* The first half is left out of the mean, as the power is still rising. */
        if (2 * column(p, "elapsed_s") > column(last, "elapsed_s")) {
            watts += column(p, "power_w");
            readings_taken++;
        }
        if (follows_clock) {
            record(p, "model_gb_per_s", per(burst, "gb_per_s", "sm_mhz") * column(p, "sm_mhz"));
            claim_within("However hot the card gets, it does the same work in each cycle", BY_TIME,
                         p, "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, NULL);
        }
    }
    EACH_POINT (p)
        record(p, "from_dram_pct", 100 * column(p, "dram_read_bytes") / (p->bytes / 2));
    claim_within("Every word that the load checks comes from DRAM, and not from a cache",
                 BY_COUNTER, burst, "from_dram_pct", 100, 0.02, bench_find("within_l2"));
    claim_at_most("Under load, no result is wrong", BY_VALUE, after, "wrong_results", 0, NULL);
    const double mean_w = watts / readings_taken;
    if (!bench_quick()) {
        bench_figure("load_power", mean_w, "W", HIGHER_IS_BETTER, NULL);
        bench_figure("load_temperature", column(after, "temperature_c"), "°C", LOWER_IS_BETTER,
                     NULL);
    }
    const double wrong = column(after, "wrong_results"), seconds = column(after, "elapsed_s");
    if (wrong > 0)
        bench_finding("This card is faulty: it gave a wrong result within %.1f s of load", seconds);
    else if (isnan(mean_w))
        bench_finding("No result was wrong in %.0f s of load, with %.0f GB of memory checked",
                      seconds, column(after, "checked_gb"));
    else
        bench_finding("No result was wrong in %.0f s at %.0f W, which is %.0f%% of the power limit",
                      seconds, mean_w, 100 * mean_w / column(after, "power_limit_w"));
}

static const point *add_burst(const char *variant, const stretch *s, cache_state cache)
{
    return bench_add({.variant = variant,
                      .data = s,
                      .bytes = 2.0 * s->tiles * TILE_BYTES,
                      .cache = cache,
                      .launch = launch,
                      .verify = verify});
}

/* So little memory that it stays in L2, where checking it would say nothing of DRAM. */
static const stretch *new_small_stretch(void)
{
    static stretch small;
    small.tiles = blocks_for(gpu.l2_bytes / 8, TILE_BYTES);
    small.memory = (uint4 *)new_bytes(small.tiles * TILE_BYTES, ON_DEVICE, ZEROS);
    write_pattern<<<WHOLE_GPU>>>(small);
    return &small;
}

static void share_out_memory(void)
{
    const size_t most_tiles = bytes_beyond_l2(16, 1) / TILE_BYTES;
    const size_t tiles = fmax(memory_left() * 0.98, 2.0 * gpu.l2_bytes) / TILE_BYTES;
    uint4 *memory = (uint4 *)new_bytes(tiles * TILE_BYTES, ON_DEVICE, ZEROS);
    stretch_count = blocks_for(tiles, most_tiles);
    stretches = (stretch *)allocate(stretch_count, sizeof *stretches);
    for (int i = 0; i < stretch_count; i++) {
        const size_t first = i * most_tiles, count = min(most_tiles, tiles - first);
        stretches[i] = {memory, first, count, 0};
        write_pattern<<<WHOLE_GPU>>>(stretches[i]);
    }
}

static void choose_sums(void)
{
    /* The multiply-adds alone take as long as a plain copy would, which keeps both busy.
     * A Jetson has no pin rate, and nothing is measured under a profiler: fmin() takes either. */
    const double gb_per_s = fmin(gpu_measured("dram_copy_gb_per_s"), gpu.pin_gb_per_s);
    const double flops_per_tile = 1e3 * gpu.nominal_fp32_tflops / gb_per_s * 2 * TILE_BYTES;
    trips = fmin(fmax(flops_per_tile / (2 * WARP * FMAS_PER_TRIP), 1), MOST_TRIPS);
    known_sums *on_host = (known_sums *)allocate(1, sizeof *on_host);
    work_out_fp32_sums(on_host, trips);
    work_out_tensor_sums(on_host);
    sums = new_buffer(known_sums, 1, ON_DEVICE, ZEROS);
    CUDA(cudaMemcpy(sums, on_host, sizeof *sums, cudaMemcpyHostToDevice));
    free(on_host);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const int seconds = sweep_largest("seconds");
    for (int step = 1; step <= min(STEPS_A_SECOND * seconds, (int)MOST_STEPS); step++)
        sweep_offer("step", step);
    tiles_done = new_buffer(uint32_t, blocks() * THREADS / WARP, ON_DEVICE, OUTPUT);
    faults = new_buffer(fault_log, 1, ON_DEVICE, ZEROS);
    readings = new_buffer(clock_reading, 2, PINNED, ZEROS);
    choose_sums();
    const stretch *small = new_small_stretch();
    share_out_memory();

    const card_errors at_start = read_card_errors(gpu.uuid);
    const point *burst = add_burst("before", &stretches[0], COLD_L2);
    add_burst("within_l2", small, WARM_L2);
    const progress nothing_yet = {.began = seconds_now()};
    record_state(burst, &nothing_yet);
    record(burst, "model_gb_per_s", NAN);
    bench_measure();

    /* Where nothing is timed, as under a profiler, one pass shows what those launches found. */
    const point *after = bench_add({.variant = "after"});
    if (isnan(column(burst, "time_us"))) {
        progress once = nothing_yet;
        make_pass(&once);
    } else {
        burn(seconds, after);
    }
    const card_errors at_end = read_card_errors(gpu.uuid);
    record_errors(burst, &at_start);
    record_errors(after, &at_end);
    fail_for_errors(&at_start, &at_end);
    conclude(burst, after);
    return bench_finish();
}
