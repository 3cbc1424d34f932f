/* Compare-and-swap: the price of building your own atomic
 *
 * Question: An atomic operation changes a word of memory in one step, so that no other thread's
 * update is lost. Any such operation can be built from a loop round atomicCAS (compare-and-swap),
 * which stores a new value only if the word still holds the old one. What does that loop cost when
 * n threads want the same word?
 *
 * Prediction: The native atomicAdd is one request for each warp, however many of its lanes name the
 * same word. A CAS loop has one winner in each round, and the losers try again. So n lanes need n
 * rounds, and make (n + 1) / 2 attempts each: 8 lanes make 36 attempts between them. A round is a
 * trip to the L2 cache and back, so a warp that has the GPU to itself takes n times as long. On a
 * full GPU the attempts also queue at L2. A maximum built on CAS needs far fewer rounds, because a
 * thread that sees a larger value can leave.
 *
 * Why: A native atomic sends its operand to L2, which does the arithmetic there and never fails.
 * With CAS the thread does the arithmetic itself, on a value that it read earlier. That value is
 * out of date as soon as another thread wins. Each loser must make another round trip, so the total
 * work grows with the square of the number of rivals.
 *
 * In your code: Use the native atomic where there is one. Where there is not, leave the loop as
 * soon as there is nothing to change, and combine the values within the warp first.
 *
 * Exercise: A warp of 32 rivals for a maximum needs 1 + 1/2 + ... + 1/32 rounds on average. Work
 * out why. Then see what happens when the rivals span several warps, with --set
 * contention=32,64,128.
 *
 * Answer: Think of the lanes as served in a fixed order that has nothing to do with their values. A
 * lane wins a round only if its value is larger than all those before it, as otherwise it has
 * already left. The i-th of a set of random values is the largest so far with a chance of 1 in i.
 * Adding those chances for 32 lanes gives about 4.06 rounds. With several warps on a word, the
 * attempts for a maximum hardly change, since the sum of 1 / i grows very slowly. The attempts for
 * a sum go on growing with the rivals, because every one of them must still win a round.
 *
 * Columns:
 *   contention: threads that update each word
 *   ns_per_update: for the lone warp, the time until all its lanes have updated a row
 *   model_ns: the same, predicted from the time without rivals
 *   attempts: atomic operations that the average update took
 *   requests_per_warp: atomic requests that the average warp sent for its 32 updates
 *   model_requests: the same, predicted where all rivals are in one warp
 *
 * Course: Threads that cooperate, 4
 * Diagnoses: cas_loop
 * Results:
 *   lone_warp: added in revision 2
 */
#include "atomic_cas/problem_picture.cuh"
#include "atomic_cas/updates.cuh"
#include "lesson.cuh"

enum { THREADS = 256, UPDATES = 1 << 20, BLOCKS = UPDATES / THREADS };
typedef enum { SUM, MAXIMUM, SUM_ALONE } operation;

static const lesson_plan PLAN = {
    .x = {.name = "contention",
          .values = "1,2,4,8,16,32,128",
          .quick = "1,32",
          .min = 1,
          .max = 1024,
          .powers_of_two = true},
    .counters = "atomic_requests reduction_requests",
    .revision = 2,
    .one_stream = true,
};

typedef void kernel(uint32_t *targets, uint32_t *tries, const uint32_t *values,
                    unsigned contention);

static uint32_t *operands, *words, *attempts;

__global__ void check_words(const uint32_t *targets, const uint32_t *values, operation wanted,
                            int contention)
{
    EACH_INDEX (word, (size_t)UPDATES / contention) {
        uint32_t sum = 0;
        float largest = 0;
        for (size_t i = word * contention; i < (word + 1) * contention; i++) {
            sum += values[i];
            largest = fmaxf(largest, fabsf(__uint_as_float(values[i])));
        }
        expect_equal(word, targets[word], wanted == MAXIMUM ? __float_as_uint(largest) : sum);
    }
}

/* Every row of the lone warp must hold the same sums. */
__global__ void check_rows(const uint32_t *targets, const uint32_t *values, int contention)
{
    uint32_t sum = 0;
    for (int i = 0; i < contention; i++)
        sum += values[threadIdx.x * contention + i];
    const int word = blockIdx.x * ROW_WORDS + threadIdx.x;
    expect_equal(word, targets[word], sum);
}

static int updates(const point *p)
{
    return p->kind == SUM_ALONE ? ROWS * WARP : UPDATES;
}

static void clear_words(const point *)
{
    CUDA(cudaMemset(words, 0, UPDATES * sizeof *words));
}

static void launch(const point *p)
{
    kernel *const update = (kernel *)p->data;
    const unsigned contention = p->x;
    const bool alone = p->kind == SUM_ALONE;
    update<<<alone ? 1 : BLOCKS, alone ? WARP : THREADS>>>(words, attempts, operands, contention);
}

static void verify(const point *p)
{
    const operation wanted = (operation)p->kind;
    const int contention = p->x;
    if (wanted == SUM_ALONE)
        check_rows<<<ROWS, WARP / contention>>>(words, operands, contention);
    else
        check_words<<<WHOLE_GPU>>>(words, operands, wanted, contention);
    uint32_t *counts = copy_to_host(uint32_t, attempts, updates(p));
    double total = 0;
    for (int i = 0; i < updates(p); i++)
        total += counts[i];
    record(p, "attempts", total / updates(p));
    free(counts);
}

static void add(const char *variant, kernel *update, operation wanted, int contention)
{
    bench_add({.variant = variant,
               .x = contention,
               .kind = wanted,
               .data = (const void *)update,
               .cache = WARM_L2,
               .reset = clear_words,
               .launch = launch,
               .verify = verify});
}

static void claim_round_trips(void)
{
    EACH_OF (p, "lone_warp")
        record(p, "ns_per_update", 1e3 * column(p, "time_us") / ROWS);
    const point *fewest = bench_first("lone_warp");
    EACH_OF (p, "lone_warp") {
        const int contention = p->x;
        if (p == fewest)
            continue;
        record(p, "model_ns", column(fewest, "ns_per_update") * contention / fewest->x);
        claim_within("In a CAS loop, a lone warp waits for one round trip to L2 for each rival",
                     BY_TIME, p, "ns_per_update", column(p, "model_ns"), MODEL_TOLERANCE, NULL);
    }
}

static void conclude(void)
{
    EACH_POINT (p) {
        const double requests = column(p, "atomic_requests") + column(p, "reduction_requests");
        record(p, "requests_per_warp", requests / (updates(p) / WARP));
    }
    const point *whole_warp = bench_find("cas_add", WARP);
    EACH_OF (p, "native_add") {
        record(p, "model_requests", 1);
        claim_within("A native atomicAdd is one request a warp, however many lanes share a word",
                     BY_COUNTER, p, "requests_per_warp", column(p, "model_requests"), 0.01,
                     whole_warp);
    }
    EACH_OF (p, "cas_add") {
        const int contention = p->x;
        if (contention > WARP) /* the order in which different warps arrive is not predictable */
            continue;
        const point *control = contention == 1 ? whole_warp : bench_find("native_add", contention);
        record(p, "model_requests", contention);
        claim_within("A CAS loop sends one request for each rival in the warp", BY_COUNTER, p,
                     "requests_per_warp", column(p, "model_requests"), 0.01, control);
        claim_within("In a CAS loop, each of n rivals tries (n + 1) / 2 times on average", BY_VALUE,
                     p, "attempts", (contention + 1) / 2.0, 0.01, control);
    }
    /* Of values in a random order, the i-th is the largest so far with a chance of 1 in i. */
    double records = 0;
    for (int i = 1; i <= WARP; i++)
        records += 1.0 / i;
    claim_within("A CAS maximum needs a round only for each value that is the largest so far",
                 BY_COUNTER, bench_find("cas_max", WARP), "requests_per_warp", records, 0.03,
                 whole_warp);
    claim_round_trips();

    const point *native = bench_last("native_add"), *loop = bench_last("cas_add");
    const int most_contention = loop->x;
    bench_cost("A CAS loop where a native atomic exists", loop, native);
    bench_finding("With %d threads on a word, a CAS loop takes %.0f× as long as atomicAdd",
                  most_contention, speedup(native, loop));
}

/* Runs the timed kernel once more, and draws what its first warp counted. */
static void draw_frame(const char *variant, const char *method, int contention)
{
    const point *p = bench_find(variant, contention);
    if (!picture_frame(p, "%s, %d on a word", method, contention))
        return;
    clear_words(p);
    launch(p);
    draw_attempts(method, contention, p->kind == MAXIMUM, attempts, operands);
}

static void draw_picture(void)
{
    draw_frame("native_add", "atomicAdd", WARP);
    const int contentions[] = {1, 4, 8, WARP};
    for (const int contention : contentions)
        draw_frame("cas_add", "a CAS sum", contention);
    draw_frame("cas_max", "a CAS maximum", WARP);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    operands = new_buffer(uint32_t, UPDATES, ON_DEVICE, RANDOM_FLOATS);
    words = new_buffer(uint32_t, UPDATES, ON_DEVICE, ZEROS);
    attempts = new_buffer(uint32_t, UPDATES, ON_DEVICE, OUTPUT);

    EACH_VALUE (contention, "contention") {
        add("native_add", native_add, SUM, contention);
        add("cas_add", cas_add, SUM, contention);
        add("cas_max", cas_max, MAXIMUM, contention);
        if (contention <= WARP)
            add("lone_warp", cas_add_alone, SUM_ALONE, contention);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
