/* A lesson's life: start, measure, finish. */
#include "core/environment.h"
#include "core/gpu_lock.h"
#include "core/picture_table.h"
#include "core/profile.h"
#include "cupti/profiler.h"
#include "harness/calibration.h"
#include "harness/claims.h"
#include "harness/counting.h"
#include "harness/crash_guard.h"
#include "harness/gpu_facts.h"
#include "harness/memory.h"
#include "harness/output.h"
#include "harness/picture_frames.h"
#include "harness/ranges.h"
#include "harness/sharing.h"
#include "harness/state.h"
#include "harness/sweeps.h"
#include "harness/timing.h"
#include "harness/tracing.h"
#include "harness/verify.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_help(void)
{
    printf("Usage: %s [OPTION]...\n"
           "Measures one effect and prints its table and verdicts.\n"
           "--explain %s, given to run_all.sh or warpscope, prints the lesson's text.\n\n",
           bench.name, bench.name);
    options_print_help(FOR_LESSON, stdout);
    sweeps_print(stdout);
}

static void create_tables(void)
{
    bench.results = table_new("variant");
    for (int i = 0; i < AXES && axis(i); i++)
        table_add_column(bench.results, axis(i)->name);
    table_add_column(bench.results, "time_us");
    table_add_column(bench.results, "spread_pct");
    table_add_column(bench.results, "samples");
    table_add_column(bench.results, "sm_mhz");
    table_add_column(bench.results, "timer");
    bench.claims = table_new(CLAIM_COLUMNS);
    bench.figures = table_new(SUMMARY_COLUMNS);
    bench.costs = table_new(COST_COLUMNS);
    bench.notes = table_new(NOTE_COLUMNS);
    bench.trace = table_new(TRACE_COLUMNS);
    bench.calibration = table_new(CALIBRATION_COLUMNS);
    bench.picture = table_new(PICTURE_COLUMNS);
    bench.run = table_new(RUN_COLUMNS);
}

/* Whether a metric exists depends on the chip; all other options need no GPU to be checked. */
static void check_options_and_exit(void)
{
    if (bench.options.metric_count) {
        gpu_describe(bench.options.device);
        gpu_create_context();
    }
    crash_guard(true);
    counting_open();
    for (int i = 0; i < AXES && axis(i); i++)
        puts(axis(i)->name);
    if (bench.plan->extra_seconds)
        printf("+%.0f\n", bench.plan->extra_seconds());
    exit(EXIT_SUCCESS);
}

/* MPS refuses to load a program whose kernels launch kernels, so the lesson cannot ask for itself. */
static void skip_if_mps_would_refuse(void)
{
    if (bench.plan->launches_on_device && shared_through_mps(gpu.index, gpu.uuid))
        bench_skip("the Multi-Process Service (MPS) does not let kernels launch kernels");
}

/* Each takes over a tenth of a second. Until it is started, CUPTI costs a launch nothing. */
static void create_context_while_cupti_loads(void)
{
    const bool wanted =
        (bench.plan->counters && counters_wanted()) || (bench.plan->trace && !bench.options.once);
    pthread_t loader;
    const bool loading = wanted && pthread_create(&loader, NULL, profiler_preload, NULL) == 0;
    gpu_create_context();
    if (loading)
        pthread_join(loader, NULL);
}

/* The context comes last, so that a lesson which waits its turn is not seen on the GPU. */
static void take_gpu(void)
{
    /* Setting up CUDA's usual eight work queues is a tenth of a small lesson's time. */
    if (bench.plan->one_stream && !bench.options.once)
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", true);
    if (!bench.options.once)
        sharing_start();
    gpu_describe(bench.options.device);
    sharing_wait_until_started();
    gpu_lock(gpu.uuid);
    bench.began = seconds_now();
    if (!bench.options.once)
        sharing_look_first(gpu.uuid);
    skip_if_mps_would_refuse();
    create_context_while_cupti_loads();
    skip_if_mps_would_refuse(); /* NVML lists this lesson only now */
}

static void note_sharing(void)
{
    const char *seen = bench.options.once ? NULL : sharing_look_last(gpu.uuid);
    if (!seen)
        return;
    add_note("shared",
             "%s, so these figures may be low, and the claims that it can disturb are unmeasured",
             seen);
    withdraw_disturbed_claims();
}

static bool finishing;

/* A lesson that skips or fails on the way still leaves its row of status.tsv. */
static void record_early_exit(int code, void *unused)
{
    (void)unused;
    if (finishing || code == EXIT_USAGE)
        return;
    note_sharing();
    write_run_and_notes();
    write_status(code, bench.reason ? bench.reason : "it ended before bench_finish()");
}

void bench_start_as(const char *source, const void *device_slots, int argc, char **argv,
                    const lesson_plan *plan)
{
    const char *file = basename(source);
    bench.name = format("%.*s", (int)strcspn(file, "."), file);
    bench.plan = plan;
    bench.options = options_parse(argc, argv, FOR_LESSON);
    if (bench.options.help) {
        print_help();
        exit(EXIT_SUCCESS);
    }
    /* A library may have read them already, before main(), so the lesson starts again. */
    if (set_variables_aside(!bench.options.once))
        execv("/proc/self/exe", argv);
    sweeps_open();
    create_tables();
    crash_guard_open(argv);
    if (bench.options.check_options)
        check_options_and_exit();
    take_gpu();
    crash_guard(true);
    counting_open();
    crash_guard(false);
    check_output_folder();
    if (bench.options.out)
        on_exit(record_early_exit, NULL);
    CUDA(cudaGetSymbolAddress((void **)&bench.slots, device_slots));
    range_push(bench.name);
    phase_begin(SET_UP);
    memory_open();
    calibrate();
}

/* Those of the points from `first` on that have a launch() and have not failed. */
static int choose_points(int first, bool for_cupti, entry **chosen)
{
    int count = 0;
    for (int i = first; i < bench.entry_count; i++) {
        entry *e = bench.entries[i];
        if (bench.options.only && !same(e->point.variant, bench.options.only))
            continue;
        if (e->point.launch && !e->failed && !(for_cupti && e->point.timed_only))
            chosen[count++] = e;
    }
    return count;
}

static void run_pass(phase which, void (*pass)(entry **, int), int first, bool for_cupti)
{
    OWNED entry **chosen = allocate((size_t)bench.entry_count, sizeof(entry *));
    const int count = choose_points(first, for_cupti, chosen);
    phase_begin(which);
    if (count > 0)
        pass(chosen, count);
    phase_end();
}

/* Returns whether CUPTI let the pass run. */
static bool run_cupti_pass(phase which, bool (*pass)(entry **, int), int first)
{
    OWNED entry **chosen = allocate((size_t)bench.entry_count, sizeof(entry *));
    const int count = choose_points(first, true, chosen);
    phase_begin(which);
    crash_guard(true);
    const bool ran = count > 0 && pass(chosen, count);
    crash_guard(false);
    phase_end();
    return ran;
}

void bench_measure(void)
{
    static int measured;
    phase_end();
    run_pass(VERIFY, verify_points, measured, false);
    if (!bench.options.once) {
        /* Timing comes first: once CUPTI is loaded, every launch costs the host a little more. */
        run_pass(TIME, time_points, measured, false);
        run_pass(RECHECK, recheck_after_timing, measured, false);
        const bool traced = bench.plan->trace && run_cupti_pass(TRACE, trace_points, measured);
        const bool counted = run_cupti_pass(COUNT, count_points, measured);
        if (traced || counted)
            run_pass(RECHECK, recheck_after_profiling, measured, true);
    }
    measured = bench.entry_count;
    phase_begin(SET_UP);
}

static void require_the_only_variant(void)
{
    if (bench.options.only && table_find(bench.results, "variant", bench.options.only) < 0)
        quit(EXIT_USAGE, "--only names '%s', but %s has no such variant on this GPU",
             bench.options.only, bench.name);
}

int bench_finish(void)
{
    phase_end();
    range_pop();
    require_the_only_variant();
    finish_picture();
    note_throttling();
    note_sharing();
    print_results();
    finishing = true;
    const int failure = table_find(bench.notes, "kind", "failed");
    const int code = failure < 0 ? EXIT_SUCCESS : EXIT_FAILED;
    const char *reason = failure < 0 ? "" : table_text(bench.notes, failure, "text");
    if (bench.options.out) {
        write_results();
        write_status(code, reason);
    }
    if (code != EXIT_SUCCESS)
        quit(code, "%s", reason);
    return EXIT_SUCCESS;
}
