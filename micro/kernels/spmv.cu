/* Sparse matrix times vector: sharing out rows of unequal length
 *
 * Question: A sparse matrix stores only the entries that are not zero, each as a value and a column
 * number. To multiply it by a vector x, we add up value times x[column] along each row. The rows
 * are independent. Should each go to a thread or to a warp? And what if the lengths are skewed, so
 * that a few rows are thousands of times longer than the rest?
 *
 * Prediction: We multiply matrices with the same number of entries and more and more skew, in three
 * ways. With a thread for each row, neighbouring lanes read a whole row apart. Each entry then
 * costs two sectors for its value and its column, and up to one for x. With a warp for each row,
 * the lanes read neighbouring entries, and the two sectors fall to a quarter of one. On skewed rows
 * both kernels must wait for the longest, and most lanes of the first sit idle. That row lies
 * half-way down the matrix. So the first kernel takes half an even matrix's time to reach it, and
 * then as long as that row takes alone. The third kernel, balanced, gives every warp a chunk of 256
 * entries, whichever rows they are in. It does the same work, in the same time, whatever the skew.
 *
 * Why: A warp runs until its longest row is done, and a kernel runs until its slowest warp is done.
 * Equal chunks remove both waits, and let the entries be loaded 16 bytes at a time. The price is
 * that a row can now be spread over several lanes and chunks, so its parts must be joined. Within a
 * warp, that is done by a running sum that starts again at each row. Between warps, a small second
 * kernel does it. The columns here lie near the diagonal, as those of a mesh do, so x comes from
 * the caches.
 *
 * In your code: Look at the length of the longest row as well as the mean. Call cuSPARSE, and let
 * it preprocess a matrix that is used many times. Here that step is not timed, and nor is our own
 * search for where rows and chunks end.
 *
 * Exercise: Run --set band=16M, which scatters the columns over the whole width of the matrix. What
 * limits the balanced kernel now?
 *
 * Answer: The loads of x do. With a narrow band, neighbouring rows use the same few thousand floats
 * of x, which stay in L1. Now each entry picks a float from anywhere in x. That is too much for L1,
 * though it still fits in L2, so most entries fetch a 32-byte sector from L2 to use 4 bytes of it.
 * With the value and the column, an entry takes up to 40 bytes from L2, where it took little more
 * than 8. The kernel slows down, unless L2 is five times as fast as DRAM. No way of sharing out the
 * rows can help. Renumbering them so that the columns lie near the diagonal can.
 *
 * Columns:
 *   skew: the row ranked r by length has a length in proportion to r^(-skew / 100)
 *   row_length: the mean number of entries in a row
 *   band: the columns that a row's entries are spread over
 *   longest_row: entries in the longest row
 *   model_gb_per_s: the rate on skewed rows, predicted from even rows and the longest row alone
 *   pct_of_cusparse: the rate as a share of that of cuSPARSE's faster algorithm for this format
 *   active_threads: threads active in the average warp instruction
 *   sectors_per_entry: sectors loaded for each entry of the matrix
 *   instructions_per_entry: warp instructions for each entry
 *
 * Course: Irregular work and whole pipelines, 1
 * Diagnoses: uneven_work
 * Results:
 *   longest_row_alone: added in revision 2
 */
#include "spmv/baseline.cuh"
#include "spmv/check.cuh"
#include "spmv/ladder.cuh"
#include "spmv/problem.cuh"
#include "spmv/problem_picture.cuh"
#include "stages.h"

static const lesson_plan PLAN = {
    .x = {.name = "skew", .values = "0,20,40,60", .quick = "0,60", .min = 0, .max = 70},
    .y = {.name = "row_length", .values = "11,32,101", .quick = "32", .min = 1, .max = 1024},
    .z = {.name = "band", .values = "2048", .min = 1, .max = GIB},
    .counters = "instructions thread_instructions load_sectors",
    .revision = 2,
    .one_stream = true,
};

static const int USUAL_LENGTH = 32, SKEWED = 60, ENTRY_BYTES = sizeof(float) + sizeof(int);

typedef struct {
    product ours;
    chunk_plan plan;
    int longest_row, longest_at; /* its length, and which row it is */
    int first_offsets[SHOWN_OFFSETS];
#ifdef HAVE_CUSPARSE
    cusparse_product theirs[2];
#endif
} problem;

static const problem *problem_of(const point *p)
{
    return (const problem *)p->data;
}

static void launch(const point *p)
{
    const int rung = p->kind;
    CUDA(multiply(rung, problem_of(p)->ours, problem_of(p)->plan, 0));
}

#ifdef HAVE_CUSPARSE
static void launch_cusparse(const point *p)
{
    const int algorithm = p->kind;
    multiply_by_cusparse(problem_of(p)->theirs[algorithm]);
}
#endif

static void verify(const point *p)
{
    const product *ours = &problem_of(p)->ours;
    check_product<<<WHOLE_GPU>>>(ours->a, ours->x, ours->y);
}

/* The same arrays, seen as a matrix that has only the longest row. */
static product longest_row_of(const point *p)
{
    product row = problem_of(p)->ours;
    row.a.offsets += problem_of(p)->longest_at;
    row.y += problem_of(p)->longest_at;
    row.a.rows = 1;
    return row;
}

static void launch_longest_row(const point *p)
{
    CUDA(multiply_thread_per_row(longest_row_of(p), 0));
}

static void verify_longest_row(const point *p)
{
    const product row = longest_row_of(p);
    check_product<<<WHOLE_GPU>>>(row.a, row.x, row.y);
}

/* Lengths follow a power law, like links to web pages. A prime multiplier shuffles the ranks. */
static problem *new_problem(int rows, int mean_length, float skew, int band)
{
    problem *made = (problem *)allocate(1, sizeof *made);
    int *offsets = (int *)allocate(rows + 1, sizeof(int));
    for (int row = 0; row < rows; row++) {
        const float rank = ((row + rows / 2) * 2654435761ULL % rows + 0.5f) / rows;
        const int length = min((int)(mean_length * (1 - skew) * powf(rank, -skew) + 0.5f), rows);
        offsets[row + 1] = offsets[row] + length;
        if (length > made->longest_row) {
            made->longest_row = length;
            made->longest_at = row;
        }
    }
    made->ours = new_product(new_csr(offsets, rows, rows, band));
    made->plan = new_chunk_plan(made->ours.a);
    for (int row = 0; row < SHOWN_OFFSETS; row++)
        made->first_offsets[row] = offsets[min(row, rows)];
    free(offsets);
#ifdef HAVE_CUSPARSE
    made->theirs[0] = plan_for_cusparse(made->ours, CUSPARSE_SPMV_CSR_ALG1);
    made->theirs[1] = plan_for_cusparse(made->ours, CUSPARSE_SPMV_CSR_ALG2);
#endif
    return made;
}

static void add_matrix(int entries, int skew, int length, int band, bool counted)
{
    const problem *made = new_problem(entries / length, length, skew / 100.0f, band);
    const csr a = made->ours.a;
    point p = {.x = skew,
               .y = length,
               .z = band,
               .data = made,
               .bytes = 4 * (2.0 * a.entries + 3.0 * a.rows), /* every array, once */
               .timed_only = !counted,
               .launch = launch,
               .verify = verify};
    for (int rung = 0; rung < RUNGS; rung++) {
        p.variant = VARIANTS[rung];
        p.kind = rung;
        bench_add(p);
    }
#ifdef HAVE_CUSPARSE
    p.launch = launch_cusparse;
    for (int algorithm = 0; algorithm < COUNT_OF(made->theirs); algorithm++) {
        p.variant = algorithm == 0 ? "cusparse_alg1" : "cusparse_alg2";
        p.kind = algorithm;
        bench_add(p);
    }
#endif
    if (skew == SKEWED && length == USUAL_LENGTH)
        bench_add({.variant = "longest_row_alone",
                   .x = skew,
                   .y = length,
                   .z = band,
                   .data = made,
                   .timed_only = true,
                   .launch = launch_longest_row,
                   .verify = verify_longest_row});
}

/* Another variant on the same matrix. */
static const point *rival(const char *variant, const point *p)
{
    const int skew = p->x, length = p->y, band = p->z;
    return bench_find(variant, skew, length, band);
}

static void predict_rate(const char *text, const point *p, double gb_per_s, double tolerance,
                         const point *control)
{
    record(p, "model_gb_per_s", gb_per_s);
    claim_within(text, BY_TIME, p, "gb_per_s", gb_per_s, tolerance, control);
}

static void claim_wait_for_longest_row(const point *skewed, const point *even)
{
    const double row_us = column(rival("longest_row_alone", skewed), "time_us");
    const double even_us = column(even, "time_us");
    if (claim_applies(sets_pace(row_us, even_us),
                      "The longest row does not set the pace here: alone it takes %.0f µs, and a "
                      "whole matrix of even rows %.0f µs",
                      row_us, even_us))
        predict_rate("With a thread for each row, the kernel ends when its longest row does",
                     skewed, skewed->bytes / (even_us / 2 + row_us) / 1e3, MODEL_TOLERANCE,
                     rival("balanced", skewed));
}

static void conclude(int length, int band)
{
    EACH_POINT (p) {
        const double entries = problem_of(p)->ours.a.entries;
        record(p, "longest_row", problem_of(p)->longest_row);
        record(p, "model_gb_per_s", NAN); /* unless predict_rate() has one */
        const double over_cusparse =
            fmin(speedup(p, rival("cusparse_alg1", p)), speedup(p, rival("cusparse_alg2", p)));
        record(p, "pct_of_cusparse", p->bytes > 0 ? 100 * over_cusparse : NAN);
        record(p, "active_threads", per(p, "thread_instructions", "instructions"));
        record(p, "sectors_per_entry", column(p, "load_sectors") / entries);
        record(p, "instructions_per_entry", column(p, "instructions") / entries);
    }
    const point *even = bench_find("balanced", 0, length, band);
    const point *skewed = bench_find("balanced", SKEWED, length, band);
    const point *by_thread = rival("thread_per_row", even), *by_warp = rival("warp_per_row", even);
    const point *stuck_thread = rival("thread_per_row", skewed);
    claim_at_least("A thread for each row loads a sector for each value and each column",
                   BY_COUNTER, by_thread, "sectors_per_entry", 2, by_warp);
    claim_at_most("A warp for each row loads a quarter of a sector an entry, and up to one of x",
                  BY_COUNTER, by_warp, "sectors_per_entry", 1.25 + 2.0 / length, by_thread);
    claim_at_most("With a thread for each row, skewed rows leave most lanes idle", BY_COUNTER,
                  stuck_thread, "active_threads", WARP / 2, by_thread);
    claim_within("Equal chunks of entries take the same instructions, however skewed the rows",
                 BY_COUNTER, skewed, "instructions_per_entry",
                 column(even, "instructions_per_entry"), 0.05, stuck_thread);
    predict_rate("Equal chunks of entries take the same time, however skewed the rows", skewed,
                 column(even, "gb_per_s"), 0.1, rival("warp_per_row", skewed));
    claim_wait_for_longest_row(stuck_thread, by_thread);

    bench_figure("spmv_skewed", column(skewed, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, skewed);
    bench_cost("A thread for each row of a skewed matrix", stuck_thread, skewed);
    bench_finding("On uneven rows, equal shares of work are %.0f× as fast as a thread for each row",
                  speedup(skewed, stuck_thread));
}

static void draw_picture(int length, int band)
{
    const point *even = bench_find("thread_per_row", 0, length, band);
    const point *skewed = bench_find("thread_per_row", SKEWED, length, band);
    if (picture_frame(even, "even rows"))
        draw_thread_per_row(problem_of(even)->first_offsets, "even");
    if (picture_frame(skewed, "skewed rows"))
        draw_thread_per_row(problem_of(skewed)->first_offsets, "skewed");
    const point *by_warp = bench_find("warp_per_row", SKEWED, length, band);
    if (picture_frame(by_warp, "a warp for each row"))
        draw_warp_per_row(problem_of(by_warp)->first_offsets);
    const point *balanced = bench_find("balanced", SKEWED, length, band);
    if (picture_frame(balanced, "equal chunks"))
        draw_chunks(problem_of(balanced)->first_offsets);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    const value_list *skews = sweep_values("skew"), *lengths = sweep_values("row_length");
    library_for("cusparse", "cuSPARSE");

    /* The middle length has the counters and every skew. The others have the least and the most.
     * Half as much again is allowed for each matrix's vectors and workspace. */
    const int middle = lengths->at[lengths->count / 2];
    const int matrices = sweep_values("band")->count * (skews->count + 2 * (lengths->count - 1));
    const size_t matrix_bytes = bytes_beyond_l2(4, matrices * 3 / 2);
    const bool all_fit = matrices * matrix_bytes * 3 / 2 <= memory_left();
    if (!all_fit && lengths->count > 1)
        bench_skip_variant("all", "there is memory only for row_length = %d", middle);
    EACH_VALUE (band, "band")
        EACH_VALUE (length, "row_length")
            EACH_VALUE (skew, "skew") {
                const bool extreme = skew == skews->at[0] || skew == sweep_largest("skew");
                if (length == middle || (all_fit && extreme))
                    add_matrix(matrix_bytes / ENTRY_BYTES, skew, length, band, length == middle);
            }
    bench_measure();
    conclude(USUAL_LENGTH, sweep_largest("band"));
    draw_picture(USUAL_LENGTH, sweep_largest("band"));
    return bench_finish();
}
