/* The instruction cache: when unrolling starts to cost
 *
 * Question: Unrolling a loop saves its counting and branching, so more of it seems always better. But
 * instructions must be fetched from memory too, and they have caches of their own. How large can a loop
 * be before fetching it becomes the limit?
 *
 * Prediction: Each warp scheduler gets one warp, which runs a loop of independent multiply-adds. We make
 * the loop longer and longer, and every instruction is 16 bytes. A loop that fits in the SM's
 * instruction cache runs at the full rate of the FP32 lanes, less one jump back on each trip. A
 * larger one is fetched again on every trip, from the next level. It then runs at that level's
 * rate, whatever its size, until it outgrows that level too. So the cycles for each instruction
 * climb a staircase, whose knees are the sizes of the caches. The added cycles are ones in which
 * the warp has no instruction to issue.
 *
 * Why: A loop is the worst case for a cache that is too small. The cache drops what it has not used for
 * longest, and in a loop that is just what will be needed next. The SM fetches ahead, as straight code is
 * easy to predict, so a miss does not cost a whole latency. But each level can deliver only so many
 * bytes in a cycle. The last level is L2, which instructions share with data. More warps hide part of
 * the wait, if they keep close enough together to use what the first of them has fetched.
 *
 * In your code: Keep a hot loop within the first knee. Unrolling an outer loop, or inlining a large
 * function many times, can pass it quickly: 2048 instructions are 32 KiB. In Nsight Compute, the sign is
 * the stall called "no instruction".
 *
 * Exercise: From the last stair's cycles for each instruction, work out how many bytes of instructions
 * an SM gets from L2 in a cycle. How many warps would each scheduler need to hide that?
 *
 * Answer: The SM's warps run the same code together, so it fetches each instruction once: 16 bytes,
 * divided by the stair's cycles. At 6 cycles that is under 3 bytes a cycle, far less than L2 gives for
 * data. A scheduler that can issue once a cycle has 6 turns for each instruction fetched, so 6 warps
 * would fill them, as long as they stayed together.
 *
 * Columns:
 *   size: bytes of instructions in the loop
 *   model_cycles: the cycles for each instruction, predicted for a loop that is well clear of the knees
 *   first_size: the size at which the curve leaves its first plateau
 *   last_size: the size at which it starts its last climb
 *
 * Course: Warps and blocks, 7
 * Results:
 *   *: 10% between cards
 */
#include "core/curve.h"
#include "instruction_cache/long_loop.cuh"
#include "lesson.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "size",
          .values = "8K,12K,16K,20K,24K,28K,32K,36K,40K,48K,56K,64K,80K,96K,112K,128K,136K,144K,"
                    "160K,192K,256K,320K,384K",
          .min = SEGMENT_BYTES,
          .max = MOST_SEGMENTS * SEGMENT_BYTES,
          .multiple_of = SEGMENT_BYTES},
    .counters = "stall_instruction",
    .min_samples = 3,
    .max_samples = 5,
    .one_stream = true,
};

/* With this offset, x * x + offset never settles, so one step too few gives a different answer. */
static const float OFFSET = -1.9f;
enum { SCHEDULERS = 4, THREADS = SCHEDULERS * WARP, TIMED_SEGMENTS = 8 * MOST_SEGMENTS };

static float *in, *out;

static int segments_of(int64_t size)
{
    return size / SEGMENT_BYTES;
}

static int trips_of(int64_t size)
{
    return TIMED_SEGMENTS / segments_of(size);
}

static void launch(const point *p)
{
    long_loop<<<gpu.sm_count, THREADS>>>(out, in, segments_of(p->x), trips_of(p->x), OFFSET,
                                         reported_cycles());
}

/* Launch a row of blocks for each chain. */
__global__ void check_chains(const float *results, const float *starts, int segments, float offset)
{
    const int chain = blockIdx.y, steps = SEGMENT_FMAS / CHAINS + (chain < SEGMENT_FMAS % CHAINS);
    const size_t at = chain * thread_count() + thread_index();
    float x = starts[at];
    for (int step = 0; step < segments * steps; step++)
        x = fmaf(x, x, offset);
    expect_equal(at, results[at], x);
}

static void verify(const point *p)
{
    check_chains<<<dim3(gpu.sm_count, CHAINS), THREADS>>>(
        out, in, segments_of(p->x) * (trips_of(p->x) + 1), OFFSET);
}

static const point *beyond(double size)
{
    EACH_POINT (p)
        if (p->x > size)
            return p;
    return bench_find("loop");
}

static void claim_stairs(double first_size, double last_size)
{
    const double full_rate = fmax(1, SCHEDULERS * WARP / gpu_spec(SPEC_FP32_LANES));
    const point *small = bench_first("loop"), *from_l2 = beyond(1.4 * last_size);
    /* The jump back takes the same time in every loop, and the smallest shows how much. */
    const double jump = (column(small, "cycles") - full_rate) * small->x;
    EACH_POINT (p) {
        const double size = p->x;
        if (size <= 0.6 * first_size && p != small) {
            record(p, "model_cycles", gpu.fp32_lanes_per_sm ? full_rate + jump / size : NAN);
            claim_within(
                "A loop that fits in the instruction cache runs at the FP32 lanes' full rate",
                BY_TIME, p, "cycles", column(p, "model_cycles"), MODEL_TOLERANCE, from_l2);
        } else if (size > 1.4 * last_size && p != from_l2) {
            record(p, "model_cycles", column(from_l2, "cycles"));
            claim_within(
                "A loop that outgrows every instruction cache runs at one rate, whatever its size",
                BY_TIME, p, "cycles", column(p, "model_cycles"), MODEL_TOLERANCE, small);
        }
    }
    claim_within("The cycles that a large loop adds are spent waiting for an instruction",
                 BY_COUNTER, from_l2, "stall_instruction",
                 column(from_l2, "cycles") - column(small, "cycles"), 0.25, small);
}

static void conclude(void)
{
    curve cycles = {0};
    EACH_POINT (p)
        curve_add(&cycles, p->x, column(p, "cycles"));
    const plateau first = curve_plateau(&cycles, 0), last = curve_plateau(&cycles, -1);
    const double last_size = curve_plateau(&cycles, -2).knee;
    EACH_POINT (p) {
        record(p, "model_cycles", NAN);
        record(p, "first_size", first.knee);
        record(p, "last_size", last_size);
    }
    const double largest_kib = isnan(first.level) ? NAN : sweep_largest("size") / KIB;
    if (!claim_applies(!isnan(first.knee), "There is no knee in loops of up to %.0f KiB",
                       largest_kib)) {
        bench_finding("Loops of up to %.0f KiB all run at the same rate", largest_kib);
        return;
    }
    claim_stairs(first.knee, last_size);
    bench_figure("instruction_cache_first_size", first.knee / KIB, "KiB", HIGHER_IS_BETTER, NULL);
    bench_figure("instruction_cache_last_size", last_size / KIB, "KiB", HIGHER_IS_BETTER, NULL);
    bench_figure("instruction_fetch_from_l2", last.level, "cycles", LOWER_IS_BETTER, NULL);
    bench_cost("Unrolling a loop beyond the instruction caches", bench_last("loop"),
               bench_first("loop"));
    bench_finding("Loops slow down beyond %.0f KiB, and take %.1f× as long beyond %.0f KiB",
                  first.knee / KIB, last.level / first.level, last_size / KIB);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    if (!gpu_has(FEATURE_16_BYTE_INSTRUCTIONS))
        bench_skip("instructions of 16 bytes need %s", feature_needs(FEATURE_16_BYTE_INSTRUCTIONS));
    const size_t count = (size_t)CHAINS * gpu.sm_count * THREADS;
    in = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, count, ON_DEVICE, OUTPUT);
    EACH_VALUE (size, "size")
        bench_add({.variant = "loop",
                   .x = size,
                   .steps = (double)trips_of(size) * segments_of(size) * SEGMENT_INSTRUCTIONS,
                   .cache = WARM_L2,
                   .launch = launch,
                   .verify = verify});
    bench_measure();
    conclude();
    return bench_finish();
}
