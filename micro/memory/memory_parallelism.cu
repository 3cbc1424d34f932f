/* Memory parallelism: bandwidth is bytes in flight over latency
 *
 * Question: A load from DRAM takes hundreds of cycles, so a GPU works on many loads at once. Bytes
 * that have been asked for, but have not yet arrived, are said to be in flight. How many must be in
 * flight to keep DRAM busy?
 *
 * Prediction: We vary the number of warps on each SM, and the bytes that each thread asks for at a
 * time. Little's law says that bandwidth is the bytes in flight divided by the latency. For
 * example, 40,000 bytes that take 400 ns to arrive give 100 GB/s. While few bytes are in flight,
 * the latency is that of an idle GPU. The bandwidth then grows in step with the bytes, whether they
 * come from more warps or from wider loads. With twice the bytes that DRAM's rate needs, a kernel
 * gets that rate. Any more only wait longer.
 *
 * Why: A warp does not stop at a load. It goes on issuing instructions until it needs the result.
 * So the bytes in flight are the number of warps, times the loads that each has issued, times the
 * bytes in a load. DRAM's peak rate times the idle latency is the least that could keep DRAM busy,
 * and one SM's share of that is the figure dram_in_flight. The real need is a few times as much.
 * DRAM is made of separate channels, and queues form at some while others are idle. A warp also has
 * to wait for the slowest of its loads.
 *
 * In your code: Load 16 bytes a thread, and issue several loads before you use the first. One
 * 4-byte load a thread cannot keep a fast DRAM busy, even if every SM holds all the warps that it
 * can.
 *
 * Exercise: From the idle latency, predict each variant's bandwidth at --set warps=3,6.
 *
 * Answer: Multiply the SMs, the warps, 32 lanes and the bytes for each thread, and divide by
 * latency_ns in the row idle. Bytes a nanosecond are GB/s. With 100 SMs, 400 ns and 3 warps, 4
 * bytes a thread give 100 x 3 x 32 x 4 / 400 = 96 GB/s, and 16 bytes give 384. Six warps double
 * both. For 128 bytes a thread the formula gives 3072 and 6144 GB/s, but no kernel can pass DRAM's
 * own rate. Trust the formula up to about a quarter of that rate. Beyond it loads start to queue,
 * the latency grows, and the measured rate falls short.
 *
 * Columns:
 *   warps: warps on each SM; the variant says how many bytes each thread asks for at a time
 *   in_flight: bytes that one SM asks for at a time
 *   latency_ns: time from one round of loads to the next
 *   model_gb_per_s: the bytes in flight over the idle latency, or DRAM's rate; NaN at the corner
 *   wait_cycles: cycles that a warp waited for memory in each round, by the stall counters
 *   wait_growth: that wait, over the wait with half as many warps
 *
 * Course: The memory hierarchy, 3
 * Diagnoses: few_bytes_in_flight
 * Results:
 *   dram_in_flight: only in revision 1, 10% between runs, 30% between cards
 */
#include "dram_limits.cuh"
#include "lesson.cuh"

enum { MAX_THREADS = 1024, MAX_LOADS = 8 };

static const lesson_plan PLAN = {
    .x = {.name = "warps", .values = "1,2,4,8,16,32", .quick = "1,4,16,32", .min = 1, .max = 32},
    .counters = "dram_read_bytes instructions stall_global",
    .max_samples = 9,
    .revision = 2,
    .calibration = "dram_read_gb_per_s",
    .one_stream = true,
};

static uint32_t *in, *out;
static size_t in_bytes;
static int max_rounds;

/* [show] WORD and LOADS set the bytes that each thread has in flight */
/* A round issues LOADS loads and then adds them up, so it cannot overlap the next. */
template <typename WORD, int LOADS>
__global__ void __launch_bounds__(MAX_THREADS, 1)
    read_in_rounds(uint32_t *sums, const WORD *words, int rounds)
{
    const WORD *next = words + thread_index() / WARP * (LOADS * WARP) + threadIdx.x % WARP;
    uint32_t sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++, next += LOADS * thread_count())
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            sum += sum_of_parts(next[i * WARP]);
    sums[thread_index()] = warp_sum(sum);
}
/* [end] */

__global__ void check_sums(const uint32_t *sums, const uint32_t *words, int per_thread, int rounds)
{
    const size_t warp = thread_index() / WARP;
    uint32_t sum = 0;
    for (int round = 0; round < rounds; round++)
        for (int i = threadIdx.x % WARP; i < per_thread * WARP; i += WARP)
            sum += words[(round * thread_count() + warp * WARP) * per_thread + i];
    expect_equal(thread_index(), sums[thread_index()], warp_sum(sum));
}

/* A point with no `warps` is one warp on an otherwise idle GPU. */
static int blocks(const point *p)
{
    const int warps = p->x;
    return warps ? gpu.sm_count : 1;
}

static int threads(const point *p)
{
    const int warps = p->x;
    return warps ? warps * WARP : WARP;
}

/* What one block, and so one SM, asks for in a round. */
static size_t bytes_in_flight(const point *p)
{
    const size_t bytes_per_thread = p->kind;
    return threads(p) * bytes_per_thread;
}

static size_t bytes_per_round(const point *p)
{
    return blocks(p) * bytes_in_flight(p);
}

static int rounds(const point *p)
{
    return fmin(max_rounds, in_bytes / bytes_per_round(p));
}

template <typename WORD, int LOADS> static void launch(const point *p)
{
    read_in_rounds<WORD, LOADS><<<blocks(p), threads(p)>>>(out, (const WORD *)in, rounds(p));
}

static void verify(const point *p)
{
    const int bytes_per_thread = p->kind;
    check_sums<<<blocks(p), threads(p)>>>(out, in, bytes_per_thread / sizeof(uint32_t), rounds(p));
}

template <typename WORD, int LOADS> static const point *add(const char *variant, int warps)
{
    point p = {.variant = variant,
               .x = warps,
               .kind = LOADS * sizeof(WORD), /* bytes for each thread */
               .launch = launch<WORD, LOADS>,
               .verify = verify};
    p.bytes = rounds(&p) * bytes_per_round(&p);
    return bench_add(p);
}

/* What Little's law allows at the idle latency, as a multiple of DRAM's rate. */
static double demand(const point *p, double idle_ns)
{
    return bytes_per_round(p) / idle_ns / gpu_measured("dram_read_gb_per_s");
}

/* Up to a quarter of DRAM's rate, loads seldom queue. The idle warp has one load in flight, and
 * says nothing of a warp that must wait for the slowest of several. */
static void claim_light_load(const point *p, const point *idle, const point *crowded)
{
    const size_t bytes_per_thread = p->kind;
    const double idle_ns = column(idle, "latency_ns");
    if (p == idle || bytes_per_thread > sizeof(uint4) || !(demand(p, idle_ns) < 0.25))
        return;
    record(p, "model_gb_per_s", bytes_per_round(p) / idle_ns);
    claim_within("With few bytes in flight, bandwidth is those bytes over the idle latency",
                 BY_TIME, p, "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE, crowded);
    claim_within("With few bytes in flight, a warp waits as long as on an idle GPU", BY_COUNTER, p,
                 "wait_cycles", column(idle, "wait_cycles"), 0.15, crowded);
}

static void claim_full_load(const point *p, double idle_ns)
{
    if (!(demand(p, idle_ns) >= CLEAR_OF_CORNER))
        return;
    record(p, "model_gb_per_s", gpu_measured("dram_read_gb_per_s"));
    claim_within("With twice the bytes in flight that DRAM needs, or more, bandwidth is DRAM's",
                 BY_TIME, p, "gb_per_s", column(p, "model_gb_per_s"), MODEL_TOLERANCE,
                 bench_first("4_bytes"));
}

/* Claimed at the first doubling past the corner. Later ones can outgrow L1, and a warp then waits
 * to issue its loads, which is another stall. */
static void claim_longer_wait(double idle_ns, const point *crowded)
{
    if (!claim_applies(
            demand(crowded, idle_ns) >= 2 * CLEAR_OF_CORNER,
            "These SMs ask for at most %.1f times DRAM's rate, too little for long queues",
            demand(crowded, idle_ns)))
        return;
    EACH_OF (p, "128_bytes")
        if (p == crowded ||
            (demand(p, idle_ns) >= 2 * CLEAR_OF_CORNER && !isnan(column(p, "wait_growth")))) {
            claim_within("Once DRAM is busy, twice the bytes in flight wait twice as long",
                         BY_COUNTER, p, "wait_growth", 2, 0.1, bench_find("4_bytes", 2));
            return;
        }
}

static void conclude(const point *idle)
{
    const point *crowded = bench_find("128_bytes", 32);
    EACH_POINT (p) {
        const double warp_rounds = (double)blocks(p) * threads(p) / WARP * rounds(p);
        record(p, "in_flight", bytes_in_flight(p));
        record(p, "latency_ns", 1e3 * column(p, "time_us") / rounds(p));
        record(p, "model_gb_per_s", NAN);
        record(p, "wait_cycles",
               column(p, "stall_global") * column(p, "instructions") / warp_rounds);
    }
    EACH_POINT (p) {
        const int warps = p->x;
        const double half_wait = column(bench_find(p->variant, warps / 2), "wait_cycles");
        record(p, "wait_growth",
               warps > 0 && warps % 2 == 0 ? column(p, "wait_cycles") / half_wait : NAN);
    }
    const double idle_ns = column(idle, "latency_ns");
    EACH_POINT (p) {
        claim_light_load(p, idle, crowded);
        claim_full_load(p, idle_ns);
    }
    claim_longer_wait(idle_ns, crowded);
    if (dram_moves_only_data())
        claim_within("Every byte that the kernel reads comes from DRAM, and none from a cache",
                     BY_COUNTER, crowded, "dram_read_bytes", crowded->bytes, 0.01, NULL);

    /* Little's law: the least in flight that could fill the pins. An integrated GPU does not report
     * their rate, so the measured one stands in. */
    const double full_gb_per_s =
        isnan(gpu.pin_gb_per_s) ? column(crowded, "gb_per_s") : gpu.pin_gb_per_s;
    const double needed_kib = full_gb_per_s * idle_ns / gpu.sm_count / KIB;
    bench_figure("dram_in_flight", needed_kib, "KiB/SM", LOWER_IS_BETTER, idle);
    bench_cost("One 4-byte load in flight, 32 warps an SM", bench_find("4_bytes", 32), crowded);
    bench_finding("To move %.0f GB/s at %.0f ns a load, each SM needs %.1f KiB or more in flight",
                  full_gb_per_s, idle_ns, needed_kib);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    /* At 32 warps every variant reads the whole array. With fewer it may stop sooner. */
    const size_t all_threads = (size_t)gpu.sm_count * MAX_THREADS;
    const size_t largest_round = all_threads * MAX_LOADS * sizeof(uint4);
    in_bytes = max(bytes_beyond_l2(16, 2) / largest_round, (size_t)1) * largest_round;
    max_rounds = in_bytes / (all_threads * sizeof(uint32_t));
    in = new_buffer(uint32_t, in_bytes / sizeof(uint32_t), ON_DEVICE, RANDOM_BITS);
    out = new_buffer(uint32_t, all_threads, ON_DEVICE, OUTPUT);

    const point *idle = add<uint4, 1>("idle", 0);
    EACH_VALUE (warps, "warps") {
        add<uint32_t, 1>("4_bytes", warps);
        add<uint4, 1>("16_bytes", warps);
        add<uint4, MAX_LOADS>("128_bytes", warps);
    }
    bench_measure();
    conclude(idle);
    return bench_finish();
}
