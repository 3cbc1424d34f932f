/* Measures a load's power from the card's energy counter, which moves in steps called ticks. */
#ifndef WARPSCOPE_ENERGY_PROBLEM_METER_CUH
#define WARPSCOPE_ENERGY_PROBLEM_METER_CUH

#include "lesson.cuh"

/* A counter that stands still for this long is taken to be missing. */
static const double LONGEST_TICK_SECONDS = 2;

/* Reading the counter can hold the host up for 20 ms, so more work than that is kept in the queue. */
enum { QUEUED_BURSTS = 6, BURST_US = 5000 };

typedef struct {
    double seconds, joules;
} meter_reading;

/* Some ticks in a row, as places in the lists of all of them. */
typedef struct {
    int first, count;
} tick_window;

/* A load under way. `p` is NULL for no work at all. */
typedef struct {
    const point *p;
    int launches_per_burst, bursts;
} steady_load;

static cudaEvent_t load_began, burst_ended[QUEUED_BURSTS];
static double *tick_lengths, *tick_joules;
static int tick_count;

static void open_meter(void)
{
    CUDA(cudaEventCreate(&load_began));
    for (int i = 0; i < QUEUED_BURSTS; i++)
        CUDA(cudaEventCreate(&burst_ended[i]));
}

static void top_up_queue(steady_load *load)
{
    while (load->p) {
        const cudaEvent_t oldest = burst_ended[load->bursts % QUEUED_BURSTS];
        if (load->bursts >= QUEUED_BURSTS && cudaEventQuery(oldest) == cudaErrorNotReady)
            return;
        for (int i = 0; i < load->launches_per_burst; i++)
            load->p->launch(load->p);
        CUDA(cudaEventRecord(oldest));
        if (++load->bursts % QUEUED_BURSTS == 0)
            return;
    }
}

/* [show] A window starts and ends just as the counter moves */
static meter_reading run_until_tick(meter_reading last, steady_load *load)
{
    meter_reading now = last;
    while (now.joules == last.joules) {
        top_up_queue(load);
        now.joules = read_card_joules(gpu.uuid);
        now.seconds = seconds_now();
        if (now.seconds - last.seconds > LONGEST_TICK_SECONDS)
            bench_skip("this card's energy counter does not move");
    }
    return now;
}

/* The first tick still holds some of what ran before, and is left out. */
static tick_window run_window(steady_load *load, double seconds)
{
    const meter_reading start = run_until_tick({seconds_now(), read_card_joules(gpu.uuid)}, load);
    const int first = tick_count;
    meter_reading end = start;
    while (end.seconds - start.seconds < 0.8 * seconds) {
        const meter_reading next = run_until_tick(end, load);
        tick_lengths = (double *)reallocate(tick_lengths, tick_count + 1, sizeof(double));
        tick_joules = (double *)reallocate(tick_joules, tick_count + 1, sizeof(double));
        tick_lengths[tick_count] = next.seconds - end.seconds;
        tick_joules[tick_count++] = next.joules - end.joules;
        end = next;
    }
    return {first, tick_count - first};
}
/* [end] */

typedef struct {
    tick_window window;
    double launches_per_second;
} metered_load;

static metered_load meter(const point *p, double seconds)
{
    steady_load load = {p, p ? (int)ceil(BURST_US / column(p, "time_us")) : 0, 0};
    CUDA(cudaEventRecord(load_began));
    const tick_window window = run_window(&load, seconds);
    CUDA(cudaDeviceSynchronize());
    float ms = NAN;
    if (load.bursts > 0)
        CUDA(cudaEventElapsedTime(&ms, load_began, burst_ended[(load.bursts - 1) % QUEUED_BURSTS]));
    return {window, 1e3 * load.bursts * load.launches_per_burst / ms};
}

/* The host sees each tick some milliseconds late, and can miss one. But the ticks are evenly spaced,
 * so the usual one says how long they are. The median leaves out a tick that reads high or low. */
static double steady_watts(tick_window window)
{
    const double tick = median(tick_lengths, tick_count);
    OWNED double *watts = (double *)allocate(window.count, sizeof *watts);
    for (int i = 0, at = window.first; i < window.count; i++, at++)
        watts[i] = tick_joules[at] / (fmax(1, round(tick_lengths[at] / tick)) * tick);
    return median(watts, window.count);
}

#endif
