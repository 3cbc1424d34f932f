/* Softmax: from three passes over a row to the speed of a copy
 *
 * Question: Softmax turns a row of scores into shares that add up to 1. Each score x becomes
 * exp(x), divided by the sum of these powers over the row. A language model does this to choose
 * each token, with a score for every word that it knows. No output can be written until the whole
 * row has been seen. How many times must the row be read?
 *
 * Prediction: The numbers are BF16, so a copy moves 4 bytes for each: 2 in and 2 out. The formula
 * as it stands reads the row twice, but it is unsafe. The largest float is about exp(88.7), so the
 * sum of n equal scores overflows when they pass 88.7 - ln n. Taking the row's maximum from every
 * score mends that, but finding it is a third pass, which makes 8 bytes. The online kernel finds
 * the maximum and the sum together, and moves 6. The next keeps the row in a block's registers, and
 * moves 4. The last shares a longer row among the blocks of a cluster. Where DRAM sets the pace,
 * time follows these bytes: three passes have half of a copy's speed, online has two thirds, and a
 * row held on chip has all of it.
 *
 * Why: A sum that was made with one maximum can be corrected to another, by multiplying it by
 * exp(old - new). So parts of a row can be summed up separately, by threads, warps or blocks, and
 * merged afterwards. A second read costs DRAM nothing if the row is still in a cache. But every
 * resident block has a row of its own, and long rows together are far larger than L2. RMS norm
 * divides each number by the root of its row's mean square. That too sums a row up and then scales
 * it, so the same kernel does it at the same speed.
 *
 * In your code: Always take the maximum from the scores. When a kernel needs a row twice, keep the
 * row on the chip in between. Better still, fuse it with the kernel that makes the row.
 *
 * Exercise: The three-pass kernel has blocks of 256 threads, and a row for each block. From this
 * GPU's SMs and its L2, work out the length at which the rows in progress fill L2. Then run --set
 * length=4K,8K,16K,32K,64K and watch the bytes read.
 *
 * Answer: With S SMs of T threads, S T / 256 rows are in progress, and each takes 2 bytes a number.
 * They fill an L2 of C bytes at a length of 128 C / (S T). For 40 SMs of 1024 threads and 4 MiB,
 * that is about 13,000. The reads rise from 2 bytes a number towards 6 around that length. They
 * start to rise sooner, because the outputs take room in L2 too, and a large GPU keeps some lines
 * in both halves of its L2.
 *
 * Columns:
 *   length: numbers in a row; there are as many rows as fill the same large array
 *   pct_of_copy: the rate as a share of a plain copy's
 *   model_pct_of_copy: the same, predicted from the bytes where DRAM sets the pace
 *   read_per_number: bytes read from DRAM for each number
 *   model_read: the same, predicted where the rows in progress are far from the size of L2
 *   safe_score: the largest score, of 0 to 255, at which a row of 1024 equal ones comes out right
 *
 * Course: Kernels of language models, 1
 * Toolkit: 11.0
 */
#include "device/quads.cuh"
#include "dram_limits.cuh"
#include "softmax/problem.cuh"
#include "softmax/problem_overflow.cuh"
#include "softmax/problem_picture.cuh"
#include "stages.h"

enum { LONG_ROW = 128 * 1024, PICTURED_ROW = 8192 };

static const lesson_plan PLAN = {
    .x = {.name = "length",
          .values = "1K,3000,8K,32K,50257,128K",
          .quick = "8K,128K",
          .min = 32,
          .max = MIB},
    .counters = "dram_read_bytes",
    .max_samples = 10,
    .one_stream = true,
};

static size_t capacity; /* numbers in each array */
static row_job arrays, probe;

static row_job problem(const point *p)
{
    const int length = p->x;
    return {arrays.in, arrays.out, (int)(capacity / length), length};
}

static void launch(const point *p)
{
    const int rung = p->kind;
    CUDA(LADDER[rung].normalise(problem(p), 0));
}

static void verify(const point *p)
{
    const method *how = &LADDER[p->kind];
    check_rows<<<WHOLE_GPU>>>(problem(p), how->function);
    if (how->function == SOFTMAX)
        record(p, "safe_score", largest_safe_score(how, probe));
}

static void launch_copy(const point *)
{
    plain_copy((float *)arrays.out, (const float *)arrays.in, (int)(capacity / 2), 0);
}

static void verify_copy(const point *)
{
    expect_arrays_equal((const uint32_t *)arrays.out, (const uint32_t *)arrays.in, capacity / 2);
}

static double numbers(const point *p)
{
    return p->bytes / (2 * sizeof(__nv_bfloat16));
}

/* The rows that blocks are walking along at one time, as a multiple of L2. */
static double rows_over_l2(const point *p)
{
    const row_job job = problem(p);
    const int blocks = gpu.sm_count * min(gpu.threads_per_sm / walking_threads(job.length),
                                          gpu_attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
    return (double)min(blocks, job.rows) * job.length * sizeof(__nv_bfloat16) / gpu.l2_bytes;
}

/* How many of a row's reads reach DRAM. NaN where L2 keeps some rows and loses others. */
static double dram_reads(const point *p)
{
    const int length = p->x, reads = reads_of_row(p->kind, length);
    if (reads == 1 || rows_over_l2(p) <= 1.0 / 5)
        return 1;
    return rows_over_l2(p) >= 4 ? reads : NAN;
}

static double copy_us(void)
{
    return column(bench_first("copy"), "time_us");
}

static double dram_us(const point *p)
{
    return copy_us() * (dram_reads(p) + 1) / 2;
}

/* A number needs two powers, from the special-function units. */
static double powers_us(const point *p)
{
    return sm_cycles_us(p, 2 * numbers(p) / gpu_spec(SPEC_SPECIAL_FUNCTION_LANES));
}

/* A point of the longest rows that reads them from DRAM another number of times, or NULL. */
static const point *reading_otherwise(const point *p)
{
    const int longest = sweep_largest("length");
    EACH_POINT (other)
        if (other->x == longest && fabs(dram_reads(other) - dram_reads(p)) >= 1)
            return other;
    return NULL;
}

static void claim_bytes(const point *p)
{
    const int length = p->x, reads = reads_of_row(p->kind, length);
    const char *text = reads == 1           ? "A row held on chip is read from DRAM once"
                       : dram_reads(p) == 1 ? "Short rows stay in the caches between passes"
                                            : "Long rows come from DRAM again in each pass";
    record(p, "model_read", dram_reads(p) * sizeof(__nv_bfloat16));
    claim_within(text, BY_COUNTER, p, "read_per_number", column(p, "model_read"), 0.1,
                 reading_otherwise(p));
}

static void claim_rate(const char *text, const point *p)
{
    record(p, "model_pct_of_copy", 100 * copy_us() / longer_stage(dram_us(p), powers_us(p)));
    claim_within(text, BY_TIME, p, "pct_of_copy", column(p, "model_pct_of_copy"), MODEL_TOLERANCE,
                 reading_otherwise(p));
}

static void claim_rates(int best)
{
    const point *last = bench_last(LADDER[best].variant);
    const bool dram_limits_held_rows = claim_applies(
        outlasts(copy_us(), powers_us(last), CLEAR_OF_CORNER),
        "DRAM alone does not set the pace of a row held on chip here: its powers keep the SMs busy "
        "for %.0f%% of a copy's time",
        100 * powers_us(last) / copy_us());
    EACH_POINT (p) {
        const int length = p->x, rung = p->kind;
        if (length < WARP * FEW_OCTETS * OCTET) /* the copy, or a row that leaves lanes idle */
            continue;
        if (dram_reads(p) > 1 && outlasts(dram_us(p), powers_us(p), CLEAR_OF_CORNER))
            claim_rate("With long rows, time follows the bytes of all the passes", p);
        else if (dram_limits_held_rows && rung >= best && reads_of_row(rung, length) == 1)
            claim_rate("With its row held on chip, the kernel takes as long as a copy", p);
    }
}

static void claim_overflow(void)
{
    const point *unsafe = bench_first("no_maximum");
    claim_within("Without the maximum, the sum overflows once scores pass 88.7 - ln n", BY_VALUE,
                 unsafe, "safe_score", model_safe_score(), 0, bench_first("three_passes"));
    for (int rung = THREE_PASSES; rung <= REGISTERS; rung++)
        claim_at_least("With the maximum taken away, no score overflows", BY_VALUE,
                       bench_first(LADDER[rung].variant), "safe_score", PROBE_ROWS - 1, unsafe);
}

static void conclude(int best)
{
    EACH_POINT (p) {
        record(p, "pct_of_copy",
               100 * column(p, "gb_per_s") / column(bench_first("copy"), "gb_per_s"));
        record(p, "read_per_number", column(p, "dram_read_bytes") / numbers(p));
        record(p, "model_pct_of_copy", NAN); /* unless a claim has one */
        record(p, "model_read", NAN);
    }
    if (dram_moves_only_data())
        EACH_POINT (p)
            if (!p->timed_only && !isnan(dram_reads(p)))
                claim_bytes(p);
    claim_rates(best);
    claim_overflow();

    const point *slow = bench_last("three_passes"), *fast = bench_last(LADDER[best].variant);
    bench_figure("softmax", column(fast, "gb_per_s"), "GB/s", HIGHER_IS_BETTER, fast);
    bench_cost("Reading a long row three times", slow, fast);
    bench_finding(
        "On long rows, three passes have %.0f%% of a copy's speed, and the last kernel %.0f%%",
        column(slow, "pct_of_copy"), column(fast, "pct_of_copy"));
}

static void add(int rung, int length)
{
    const size_t rows = capacity / length;
    bench_add({.variant = LADDER[rung].variant,
               .x = length,
               .kind = rung,
               .bytes = 2.0 * rows * length * sizeof(__nv_bfloat16),
               .launch = launch,
               .verify = verify});
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    /* Far more than L2, and enough for every resident block to have a long row. */
    const size_t resident = (size_t)gpu.sm_count * gpu.threads_per_sm / WALKING_THREADS;
    const int l2_multiple = blocks_for(resident * LONG_ROW * sizeof(__nv_bfloat16), gpu.l2_bytes);
    capacity = bytes_beyond_l2(max(8, l2_multiple), 2) / sizeof(__nv_bfloat16);
    if (capacity < (size_t)sweep_largest("length"))
        bench_skip("the longest row does not fit in the memory that is left");
    probe = new_probe();
    __nv_bfloat16 *scores = new_buffer(__nv_bfloat16, capacity, ON_DEVICE, ZEROS);
    fill_scores<<<WHOLE_GPU>>>(scores, capacity, 8);
    arrays.in = scores;
    arrays.out = new_buffer(__nv_bfloat16, capacity, ON_DEVICE, OUTPUT);

    const int best = has_cluster_rung() ? CLUSTER : REGISTERS;
    EACH_VALUE (length, "length") {
        if (length == sweep_largest("length"))
            add(NO_MAXIMUM, length);
        for (int rung = THREE_PASSES; rung <= best; rung++)
            add(rung, length);
        add(best == CLUSTER ? RMS_CLUSTER : RMS_REGISTERS, length);
    }
    bench_add({.variant = "copy",
               .bytes = 2.0 * capacity * sizeof(__nv_bfloat16),
               .timed_only = true,
               .launch = launch_copy,
               .verify = verify_copy});
    bench_measure();
    conclude(best);
    draw_picture(PICTURED_ROW, sweep_largest("length"));
    return bench_finish();
}
