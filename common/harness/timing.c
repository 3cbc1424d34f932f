#include "harness/timing.h"

#include "harness/kernels.h"
#include "harness/launch.h"
#include "harness/streams.h"
#include "harness/timer.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 200 };

static const double THROTTLED_BELOW = 0.9;

typedef struct {
    int count;
    int overruns; /* the samples in which the GPU was still busy after the timer had stopped */
    bool done;
    double seconds;
    double time_us[MAX_SAMPLES], sm_mhz[MAX_SAMPLES], cycles[MAX_SAMPLES];
} samples;

static double take_reported_cycles(void)
{
    unsigned long long cycles = 0;
    CUDA(cudaMemcpy(&cycles, &bench.slots->cycles, sizeof cycles, cudaMemcpyDeviceToHost));
    return cycles ? (double)cycles : (double)NAN;
}

/* Returns false, and keeps nothing, if the host's pace got into a device time. */
static bool try_sample(const entry *e, samples *s)
{
    const double began = seconds_now();
    const bool counts_cycles = e->point.steps > 0;
    prepare(e);
    if (counts_cycles)
        CUDA(cudaMemset(&bench.slots->cycles, 0, sizeof bench.slots->cycles));
    const sample taken = time_launch(e);
    if (taken.host_paced)
        return false;
    s->time_us[s->count] = taken.time_us;
    s->sm_mhz[s->count] = taken.sm_mhz;
    s->cycles[s->count] = counts_cycles ? take_reported_cycles() : (double)NAN;
    s->overruns += outlasted_timer(&taken);
    s->count++;
    s->seconds += seconds_now() - began;
    return true;
}

static void take_sample(entry *e, samples *s)
{
    for (int i = 0; i < GATE_TRIES; i++)
        if (try_sample(e, s))
            return;
    add_note("timer",
             "%s: timed on the host, which could not queue it all before the GPU began. Its "
             "launch() waits for the GPU, makes more launches than the queue holds (about 1,000), "
             "or takes over %d ms. For device time, queue less or launch a graph",
             e->name, GATE_LIMIT_MS);
    e->timer = HOST_TIME;
    *s = (samples){0};
    try_sample(e, s);
}

double bench_trial_us(const point *p)
{
    static char name[] = "trial";
    if (bench.options.once)
        return NAN;
    timer_open();
    const entry e = {.point = *p, .name = name, .timer = DEVICE_TIME};
    for (int i = 0; i < GATE_TRIES && !launches_are_serialised(); i++) {
        prepare(&e);
        const sample taken = time_launch(&e);
        if (!taken.host_paced)
            return taken.time_us;
    }
    return NAN;
}

static void time_all_on_host(entry **entries, int count)
{
    static bool noted;
    for (int i = 0; i < count; i++) {
        if (entries[i]->timer == DEVICE_TIME && !noted) {
            add_note("timer",
                     "every point was timed on the host, because a debugger or profiler "
                     "runs launches one at a time. Run the lesson on its own for device time");
            noted = true;
        }
        entries[i]->timer = HOST_TIME;
    }
}

static stopping_rule rule_for_lesson(void)
{
    stopping_rule rule = {.min_samples = 5, .max_samples = 60, .error_pct = 0.15, .seconds = 0.02};
    if (bench.plan->min_samples)
        rule.min_samples = bench.plan->min_samples;
    if (bench.plan->max_samples)
        rule.max_samples = bench.plan->max_samples;
    if (rule.min_samples > MAX_SAMPLES || rule.max_samples > MAX_SAMPLES)
        give_up(EXIT_FAILED, "a point takes at most %d samples", MAX_SAMPLES);
    if (bench.options.quick) {
        rule.min_samples = rule.min_samples < 3 ? rule.min_samples : 3;
        rule.seconds /= 4;
    }
    return rule;
}

static void record_samples(entry *e, const samples *s)
{
    const point *p = &e->point;
    /* A busy host can make one wait look long, but not all of them. */
    if (s->overruns == s->count && s->count >= 3 && !has_untimed_stream()) {
        e->failed = true;
        add_note("failed",
                 "%s: the GPU was still working after the timer had stopped, on a non-blocking "
                 "stream that the harness does not know. Use bench_stream(), make the default "
                 "stream wait for that one, or set .timer = HOST_TIME",
                 e->name);
        return;
    }
    const double middle = median(s->time_us, s->count);
    const double us = middle > 0 ? middle : (double)NAN;
    if (isnan(us))
        add_note("timer",
                 "%s: no time, because it took no longer than an empty kernel. Give it more work, "
                 "on the default stream or one from bench_stream()",
                 e->name);
    record(p, "time_us", us);
    record(p, "spread_pct", round(100 * spread_pct(s->time_us, s->count)) / 100);
    record(p, "samples", s->count);
    record(p, "sm_mhz", round(median(s->sm_mhz, s->count)));
    record_text(p, "timer", e->timer == HOST_TIME ? "host" : "device");
    if (p->bytes > 0)
        record(p, "gb_per_s", p->bytes / us / 1e3);
    if (p->flops > 0)
        record(p, "tflops", p->flops / us / 1e6);
    if (p->steps > 0)
        record(p, "cycles", median(s->cycles, s->count) / p->steps);
}

void time_points(entry **entries, int count)
{
    timer_open();
    if (launches_are_serialised())
        time_all_on_host(entries, count);
    const stopping_rule rule = rule_for_lesson();
    samples *all = allocate((size_t)count, sizeof *all);
    for (int turn = 0, left = count; left > 0; turn++)
        for (int step = 0; step < count; step++) {
            /* Forwards, then backwards: no point always runs in the same one's wake. */
            const int i = turn % 2 ? count - 1 - step : step;
            samples *s = &all[i];
            if (s->done)
                continue;
            take_sample(entries[i], s);
            s->done = enough_samples(&rule, s->time_us, s->count, s->seconds);
            left -= s->done;
        }
    for (int i = 0; i < count; i++)
        record_samples(entries[i], &all[i]);
    free(all);
}

void note_throttling(void)
{
    const point *slowest = bench_highest(NULL, "sm_mhz");
    EACH_POINT (p)
        if (column(p, "sm_mhz") < column(slowest, "sm_mhz"))
            slowest = p;
    if (column(slowest, "sm_mhz") < THROTTLED_BELOW * gpu.nominal_mhz)
        add_note("throttled", "the SM clock was %.0f of a nominal %.0f MHz at %s",
                 column(slowest, "sm_mhz"), gpu.nominal_mhz, entry_of(slowest)->name);
}
