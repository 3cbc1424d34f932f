/* The harness, as a lesson sees it. A lesson takes four steps:
 *
 *   1. It states a plan: which parameters to vary, and which hardware counters to read.
 *   2. It adds points. A point is one way of doing the job (a variant) at one set of parameters.
 *   3. It lets the harness check, time, trace and count every point. Each fills a row of a table.
 *   4. It makes claims: what its model says that the table should hold.
 *
 * docs/writing-a-lesson.md walks through one. */
#ifndef WARPSCOPE_BENCH_H
#define WARPSCOPE_BENCH_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "buffers.h"
#include "core/base.h"
#include "core/card_state.h"
#include "core/stats.h"
#include "core/sweep.h"
#include "gpu.h"

/* ---- The plan ---- */

typedef struct {
    sweep x, y, z;        /* the parameters that are varied, each through a list of values */
    const char *counters; /* names from core/counter_names.c, separated by spaces */
    bool trace;           /* record when each of a point's kernels and copies ran */
    bool trace_paging;    /* and also managed memory's page faults and migrations */
    int min_samples;      /* how often a point is timed; 0 means 5. More tell close rivals apart */
    int max_samples;      /* 0 means 60 */
    /* 0 means 1. Raise it when a point or a figure is added, dropped or measures something else:
     * results of different revisions are not judged against each other. */
    int revision;
    const char *calibration; /* what the model needs to know: names for gpu_measured() */
    bool launches_on_device; /* its kernels launch kernels, so it is skipped under MPS */
    sweep v, w;              /* two more sweeps, for a lesson that has used x, y and z */
    /* Optional: how many seconds of load the sweeps ask for. The time limit grows by as much. */
    double (*extra_seconds)(void);
    bool one_stream; /* it uses only the default stream, which lets CUDA start sooner */
} lesson_plan;

/* Lessons call this as bench_start(argc, argv, &PLAN); see lesson.cuh. */
void bench_start_as(const char *source, const void *device_slots, int argc, char **argv,
                    const lesson_plan *plan);

/* In a lesson outside the checkout a point may lack verify(). Its results are marked unchecked. */
void bench_allow_unchecked(void);

/* Prints the table and the verdicts, writes the profile and returns the exit code. */
int bench_finish(void);

/* Whether the user gave --quick. */
bool bench_quick(void);

/* Wrap each call to cuBLAS or a similar library in this. It ends the lesson on an error. */
#define VENDOR(call) vendor_check((int)(call), #call, __FILE__, __LINE__)
void vendor_check(int status, const char *call, const char *file, int line);

/* Ends the lesson, or leaves one variant out, with a reason that the report shows. */
__attribute__((noreturn)) PRINTF_LIKE(1) void bench_skip(const char *reason, ...);
PRINTF_LIKE(2) void bench_skip_variant(const char *variant, const char *reason, ...);

/* Fails the lesson, and with it the card. The lesson goes on, and its points are kept. */
PRINTF_LIKE(1) void bench_fail(const char *reason, ...);

/* For a lesson that can run for long. A line of progress is shown at once. From the first call of
 * bench_interrupted() on, Ctrl-C only makes it true: the lesson should then finish within seconds. */
PRINTF_LIKE(1) void bench_progress(const char *text, ...);
bool bench_interrupted(void);

/* A sweep's values in ascending order: the plan's, or those of --quick or --set. */
const value_list *sweep_values(const char *name);
int64_t sweep_largest(const char *name);

/* Whether the user chose the sweep's values with --set. */
bool sweep_was_set(const char *name);

/* Adds a value that depends on the GPU, such as the size of its L2 cache. It does nothing if the
 * user has chosen the sweep's values with --set. */
void sweep_offer(const char *name, int64_t value);

/* A loop over a sweep: EACH_VALUE (stride, "stride") bench_add(...); */
#define EACH_VALUE(value, name)                                                                 \
    for (int64_t value = 0, value##_i = 0; value##_i < sweep_values(name)->count &&             \
                                           ((value) = sweep_values(name)->at[value##_i], true); \
         value##_i++)

/* ---- Points ---- */

typedef enum {
    COLD_L2, /* the L2 cache is emptied before each launch, so data comes from DRAM */
    WARM_L2  /* an untimed launch comes just before each timed one, and leaves its data in L2 */
} cache_state;

/* Device time needs all of launch() to be queued before the GPU starts. If launch() waits for the
 * GPU, or makes more than about 1,000 launches, the point gets host time and a note that says so. */
typedef enum {
    DEVICE_TIME, /* the GPU's own time for the work, less what an empty kernel takes */
    HOST_TIME    /* the wall clock, from calling launch() until the GPU is idle */
} timer_kind;

typedef struct point point;
struct point {
    const char *variant; /* which way of doing the job this is, in snake_case */
    int64_t x, y, z;     /* the values of the plan's sweeps */
    int kind;            /* kind and data are yours, to tell launch() and verify() what to do */
    const void *data;
    double bytes; /* useful bytes a launch moves: gives the column gb_per_s */
    double flops; /* floating-point operations in a launch: gives tflops */
    double steps; /* how many steps the kernel's report_cycles() covers: gives cycles a step */
    cache_state cache;
    timer_kind timer;
    bool timed_only;                /* leave this point out of the counter and trace passes */
    void (*reset)(const point *p);  /* optional: restores the inputs before every launch, untimed */
    void (*launch)(const point *p); /* the work that is measured */
    /* Checks every output of one launch with expect_*(). It is called before the timing and again
     * after it, so it must work more than once. Only the first launch's record() calls are kept. */
    void (*verify)(const point *p);
    int64_t v, w; /* the values of the plan's further sweeps, if it has any */
};

/* Adds a point, and with it a row of the table. The pointer stays valid until the lesson ends. */
const point *bench_add(point p);

/* Measures the points added since the last call. */
void bench_measure(void);

/* The time of one launch of a point that is not in the table, in microseconds, for choosing among
 * a library's kernels before bench_measure(). The kernel must have run before, so that it is
 * loaded. It is NaN where there is no device time, as with --once or under a profiler. */
double bench_trial_us(const point *p);

/* A new stream, which Nsight shows under this name. */
PRINTF_LIKE(1) cudaStream_t bench_stream(const char *name, ...);

/* Whether ordinary streams wait for the default stream. On a share of a GPU they may not. */
bool streams_wait_for_default(void);

/* Leaves a non-blocking stream out of device time, for work that only competes with what is timed.
 * The harness times the work on every other stream. */
void bench_leave_untimed(cudaStream_t stream);

/* ---- The finished table ---- */

/* EACH_POINT loops over the points that passed their checks, EACH_OF over one variant's. */
const point *bench_next(const point *after, const char *variant);
#define EACH_OF(p, variant) \
    for (const point *p = bench_next(NULL, variant); (p); (p) = bench_next(p, variant))
#define EACH_POINT(p) EACH_OF (p, NULL)

/* bench_find("strided", 8) takes a variant, then x, y and z as far as the point uses them.
 * These never return NULL: a point that was not run, or that failed, has NaN in every column. */
#define bench_find(...) bench_find_like({__VA_ARGS__})
const point *bench_find_like(point like);
const point *bench_first(const char *variant);
const point *bench_last(const char *variant);
/* The point with the largest value in the column `name`. `variant` may be NULL, for any. */
const point *bench_highest(const char *variant, const char *name);

/* column() reads a cell of the point's row: time_us, spread_pct, samples, sm_mhz, a rate, a counter,
 * or a column of your own, which record() makes. A value that was not measured is NaN. */
double column(const point *p, const char *name);
void record(const point *p, const char *name, double value);
void record_text(const point *p, const char *name, const char *text);

/* One column divided by another, and how many times as fast as `baseline` the point is. */
double per(const point *p, const char *numerator, const char *denominator);
double speedup(const point *p, const point *baseline);

/* A trace is a timeline, with a bar for each thing that the point did. These sum up the bars of some
 * kinds, and are NaN without a trace. `kinds` is NULL for all, or names with spaces between, from:
 *   kernel copy_in copy_out copy_device copy_peer memset    the GPU's work
 *   gpu_fault cpu_fault migrate_in migrate_out              managed memory, with .trace_paging
 *   host_call host_work host_wait                           what trace_host() marks */
double trace_count(const point *p, const char *kinds);
double trace_bytes(const point *p, const char *kinds);
double trace_total_us(const point *p, const char *kinds); /* the sum of the durations */
double trace_busy_us(const point *p, const char *kinds);  /* while at least one was running */
double trace_span_us(const point *p, const char *kinds);  /* first start to last end */
double trace_peak(const point *p, const char *kinds);     /* the most that ran at one time */
/* For how long a bar of `kinds` and a bar of `other_kinds` ran together. */
double trace_overlap_us(const point *p, const char *kinds, const char *other_kinds);

/* The point's bars of some kinds one by one, from index 0. It returns false after the last. */
bool trace_bar(const point *p, const char *kinds, int index, double *start_us, double *end_us);

/* Call this in launch() to show what the CPU does next: "host_call" (into CUDA), "host_work" or
 * "host_wait". The bar lasts until the next call, or until launch() returns; NULL only ends it.
 * These bars go in the timeline's lane 0. Outside the trace pass it does nothing. */
void trace_host(const char *kind);

/* Adds a bar to the point's timeline, for what the trace does not see, such as single blocks. */
void trace_add(const point *p, int lane, const char *kind, double start_us, double end_us);

/* ---- Conclusions ---- */

/* A basic rate or latency of this GPU, from a short probe that ran before the lesson's points.
 * The plan's .calibration lists those that the lesson needs, with spaces between:
 *   dram_read_gb_per_s  dram_write_gb_per_s   a kernel that only streams, on every SM
 *   dram_copy_gb_per_s                        the same, with bytes read and written both counted
 *   l2_read_gb_per_s  l2_write_gb_per_s       the same, within L2
 *   dram_latency_ns  l2_latency_ns            one load, on an otherwise idle GPU
 *   link_in_gb_per_s  link_out_gb_per_s       a large copy from or to pinned memory
 *   kernel_gap_us                             what one more empty kernel adds to a stream */
double gpu_measured(const char *quantity);

/* How close a predicted time or rate must come, on either side. */
#define MODEL_TOLERANCE 0.15

/* Guards claims about an effect that some GPUs lack: if (claim_applies(holds, ...)) claim(...);
 * `holds` is the precondition. If it is false, the report says that the effect is absent here, in
 * the words of `otherwise`. A NaN in those words means that nobody knows, which counts as present,
 * so that the claims show as unmeasured. */
PRINTF_LIKE(2) bool claim_applies(bool holds, const char *otherwise, ...);

/* What a claim rests on. BY_VALUE is for something that the lesson computed, such as an error. */
typedef enum { BY_COUNTER, BY_TRACE, BY_TIME, BY_VALUE } evidence;

/* A claim says what the column `name` should hold at the point `p`, and is confirmed, contradicted
 * or, if a value is NaN, unmeasured. `tolerance` is a fraction of `expected`: 0.1 allows 10%.
 * `control` is a point that lacks the effect, or NULL. The same test is put to it, and should fail
 * there: a test that every point passes would prove nothing. */
void claim_within(const char *text, evidence by, const point *p, const char *name, double expected,
                  double tolerance, const point *control);
void claim_at_least(const char *text, evidence by, const point *p, const char *name, double bound,
                    const point *control);
void claim_at_most(const char *text, evidence by, const point *p, const char *name, double bound,
                   const point *control);

typedef enum { HIGHER_IS_BETTER, LOWER_IS_BETTER } direction;

/* A headline number for the report's data sheet, such as DRAM's bandwidth. `source` is the point
 * that it comes from, whose spread says how noisy it is, or NULL. */
void bench_figure(const char *name, double value, const char *unit, direction better,
                  const point *source);

/* What the lesson's mistake costs: how many times as long `slow` takes as `fast`. If their .flops,
 * .bytes or .steps differ, the times are compared for each unit of that work. */
void bench_cost(const char *mistake, const point *slow, const point *fast);

/* The chart's title: one line of at most 80 characters, made from this run's numbers.
 * It is dropped if one of them is NaN. */
PRINTF_LIKE(1) void bench_finding(const char *text, ...);

/* How many of the counters in core/counter_names.c this GPU offers; NaN if it offers none. */
double bench_usable_counters(void);

#ifdef __cplusplus
}
#endif

#endif
