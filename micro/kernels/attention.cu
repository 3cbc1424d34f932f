/* Attention: keeping the scores out of memory
 *
 * Question: A language model turns each of a text's n tokens into a query, a key and a value, here
 * of 128 numbers each. Attention scores every query against every key, by a dot product. A softmax
 * turns each query's scores into weights, and its output is the weighted sum of the values. One such
 * job is called a head. Its inputs and its output grow as n, but it has n by n scores. Must those
 * pass through memory?
 *
 * Prediction: Three kernels, one for each part, write the scores twice and read them twice. With
 * numbers of 2 bytes, they read 4 n n bytes for each head, besides the 768 n of the inputs. A fused
 * kernel reads only the inputs. On the FP32 units that saves little time, because the arithmetic
 * takes far longer than the bytes. On tensor cores it is the other way round. If cuBLAS makes the
 * two products, the three kernels can go no faster than DRAM moves the scores. A fused kernel is
 * free of that limit, but meets another. If it does one thing at a time, it needs the time of its
 * products plus that of the softmax's exponentials. On Hopper, the last rungs pass that limit too,
 * by running the softmax beside the products. With a causal mask a query sees no later key. A fused
 * kernel skips the hidden tiles, and takes just over half the time.
 *
 * Why: A softmax needs the largest score of its row, and the row's sum. The online softmax does
 * with the largest so far, and corrects what it has added up when a larger one comes. So a block can
 * make a tile of scores, use it and forget it. This is the idea of FlashAttention. Every block of a
 * head still reads all of its keys and values, but from L2. For each score the two products take 512
 * FLOP, and the softmax takes one exponential. In a cycle, a Hopper SM can make 4096 FLOP on its
 * tensor cores, but only 16 exponentials. So those alone take half as long as the products. They
 * run on other units, and cost nothing if one group of warps makes them while another multiplies.
 * The numbers are BF16, or FP16 before Ampere, and all sums are kept in FP32.
 *
 * In your code: Call a fused attention, such as cuDNN's or FlashAttention. Tell it that the mask is
 * causal, as it cannot skip tiles for a mask that comes as an array. Wherever a large result only
 * passes from one kernel to the next, ask whether it can be used a tile at a time.
 *
 * Exercise: At which n does the unfused attention read twice as many bytes as a fused one? How many
 * times as many does it read at n = 8192? Check the second with --set n=8192.
 *
 * Answer: It reads 768 n + 4 n n bytes where a fused kernel reads 768 n, which is 1 + n / 192 times
 * as many. That is twice at n = 192, and about 44 times at 8192. The scores of one head then take
 * 128 MiB, and its queries, keys and values only 6.
 *
 * Columns:
 *   n: the tokens in a sequence
 *   causal: 1 if a query sees only the keys up to its own place; the rate then counts half the FLOP
 *   heads: how many heads were done at once; fewer for the slow rungs, and where scores need memory
 *   model_tflops: the rate with a mask, predicted from the same kernel's time without one
 *   dram_limit: the rate that DRAM allows if the scores pass through it
 *   serial_limit: the rate that an SM allows if its tensor cores rest for the exponentials
 *   read_per_head: bytes read from DRAM for each head
 *   model_read: the same, predicted
 *
 * Course: Kernels of language models, 2
 * Toolkit: 11.0
 * Results:
 *   bf16_attention, bf16_causal_attention, fp16_attention, fp16_causal_attention: card, 8% between runs
 */
#include "attention/problem_picture.cuh"

static const lesson_plan PLAN = {
    .x = {.name = "n",
          .values = "1024,2048,4096",
          .quick = "4096",
          .min = 1,
          .max = LONGEST_SCORE_ROW},
    .y = {.name = "causal", .values = "0,1", .min = 0, .max = 1},
    .counters = "dram_read_bytes tensor_pipe_pct",
    .max_samples = 12,
    .calibration = "dram_read_gb_per_s dram_write_gb_per_s",
    .one_stream = true,
};

/* An SM gets at least this many tiles of queries, so that the last of them counts for little. */
static const int TILES_FOR_EACH_SM = 12;

/* The reference is made for this many tokens' worth of heads, and the other heads repeat them. */
static const int DISTINCT_TOKENS = 8192;

/* Shorter sequences spend too much of their time on a tile's start and end. */
static const int LONG_SEQUENCE = 4096;

static attention_buffers buffers;
static size_t tokens, room_for_scores;

static int top_rung(void)
{
    return method_runs(PERSISTENT) ? PERSISTENT : MMA;
}

static const point *find(int method, int n, bool causal)
{
    return bench_find(method_name(method), n, causal);
}

static void claim_reads(const point *p)
{
    const int n = p->x, method = p->kind;
    const bool in_memory = keeps_scores_in_memory(method);
    if (in_memory ? !scores_outgrow_l2(p) : !heads_stay_in_l2(n))
        return;
    record(p, "model_read", model_read_bytes(method, n));
    claim_within(in_memory ? "Scores in memory are read twice, so the bytes grow as n squared"
                           : "A fused kernel reads only its inputs, so the bytes grow as n",
                 BY_COUNTER, p, "read_per_head", column(p, "model_read"), 0.1,
                 find(in_memory ? FUSED : THREE_KERNELS, n, false));
}

static void claim_unfused_limit(const point *p, const point *fused)
{
    if (!p->data || !scores_outgrow_l2(p) ||
        !claim_applies(sets_pace(dram_over_tensor(p), 1),
                       "these tensor cores are too slow for DRAM to hold them up much: a product's "
                       "scores take %.1f times as long as its arithmetic",
                       dram_over_tensor(p)))
        return;
    record(p, "dram_limit", p->flops / unfused_dram_us(p) / 1e6);
    claim_at_most("With its scores in memory, attention is no faster than DRAM can move them",
                  BY_TIME, p, "tflops", column(p, "dram_limit"), fused);
}

static void claim_overlap(const point *p)
{
    const point *in_step = find(WGMMA, p->x, false);
    if (!p->data)
        return;
    const double share = share_left_by_exponentials();
    record(p, "serial_limit", share * p->flops / busiest_tensor_us(p) / 1e6);
    claim_at_least("Overlapped, attention takes less time than its products plus its exponentials",
                   BY_TIME, p, "tflops", column(p, "serial_limit"), in_step);
    claim_at_least("The tensor pipe is busier than it could be if it rested for the exponentials",
                   BY_COUNTER, p, "tensor_pipe_pct", 100 * share, in_step);
}

/* The two points are compared in cycles, as their clocks may differ. */
static void claim_mask(const point *masked, const point *plain)
{
    if (!masked->data || !plain->data)
        return;
    const double cycles = column(plain, "time_us") * column(plain, "sm_mhz");
    const double us =
        share_left_by_mask(masked->kind, masked->x) * cycles / column(masked, "sm_mhz");
    record(masked, "model_tflops", masked->flops / us / 1e6);
    claim_within("A causal mask saves the time of the tiles that it hides", BY_TIME, masked,
                 "tflops", column(masked, "model_tflops"), MODEL_TOLERANCE,
                 find(UNFUSED_CUBLAS, masked->x, true));
}

static void declare_figure(const char *kind, const point *p)
{
    bench_figure(format("%s_%s", gpu_has(FEATURE_MMA_BF16) ? "bf16" : "fp16", kind),
                 column(p, "tflops"), "TFLOP/s", HIGHER_IS_BETTER, p);
}

static void conclude(int n)
{
    EACH_POINT (p) {
        const bool attends = p->x > 0;
        record(p, "heads", attends ? problem_of(p)->heads : NAN);
        record(p, "model_tflops", NAN); /* unless a claim has one */
        record(p, "dram_limit", NAN);
        record(p, "serial_limit", NAN);
        record(p, "read_per_head", per(p, "dram_read_bytes", "heads"));
        record(p, "model_read", NAN);
    }
    if (dram_moves_only_data())
        EACH_POINT (p)
            if (p->x > 0 && !p->y)
                claim_reads(p);

    const point *unfused =
        find(method_runs(UNFUSED_CUBLAS) ? UNFUSED_CUBLAS : THREE_KERNELS, n, false);
    const point *top = find(top_rung(), n, false), *masked = find(top_rung(), n, true);
    if (claim_applies(n >= LONG_SEQUENCE, "below n = %d, a tile's start and end hide its pace",
                      LONG_SEQUENCE)) {
        claim_unfused_limit(find(UNFUSED_CUBLAS, n, false), top);
        claim_overlap(find(PERSISTENT, n, false));
        claim_mask(masked, top);
    }
    declare_figure("attention", top);
    declare_figure("causal_attention", masked);
    bench_cost("Attention with its scores in memory", unfused, top);
    bench_finding("Attention runs at %.0f TFLOP/s with its scores in memory, and at %.0f without",
                  column(unfused, "tflops"), column(top, "tflops"));
}

/* All lengths share the buffers, but each has its own numbers. */
template <typename T> static void fill_for(const attention_problem *problem)
{
    static int filled_n;
    attention_problem all = *problem;
    all.heads = tokens / all.n;
    if (filled_n != all.n)
        fill_inputs<T>(&all, 1);
    filled_n = all.n;
}

template <typename T> static void restore_inputs(const point *p)
{
    fill_for<T>(problem_of(p));
}

/* The rungs on the FP32 units are slow, so they get fewer heads. */
static int heads_for(int method, int n)
{
    const size_t head_scores = start_of_scores(n, 1, 0), all = tokens / n;
    const size_t with_room = min(room_for_scores / head_scores, all);
    return keeps_scores_in_memory(method) ? with_room : method == FUSED ? blocks_for(all, 8) : all;
}

template <typename T> static void add_points(int n, bool causal)
{
    const int distinct_heads = min(blocks_for(DISTINCT_TOKENS, n), (unsigned)(tokens / n));
    attention_problem problem = {buffers, 0, n, causal, distinct_heads, NULL};
    fill_for<T>(&problem);
    make_reference<T>(&problem);
    for (int method = 0; method < METHODS; method++) {
        const point p = {.variant = method_name(method),
                         .x = n,
                         .y = causal,
                         .timed_only = causal,
                         .reset = restore_inputs<T>};
        problem.heads = heads_for(method, n);
        if (!method_runs(method) || (causal && method < MMA))
            continue;
        if (problem.heads > 0)
            add_method<T>(p, method, problem);
        else if (!causal)
            bench_skip_variant(p.variant, "at n = %d, one head's scores do not fit in memory", n);
    }
}

static void allocate_buffers(int longest)
{
    const size_t token_bytes = 4 * matrix_bytes(1);
    tokens = LONGEST_SCORE_ROW;
    while (tokens < (size_t)TILES_FOR_EACH_SM * TILE_SIDE * gpu.sm_count &&
           2 * tokens * token_bytes <= memory_left() / 2)
        tokens *= 2;
    uint16_t **const inputs[] = {&buffers.q, &buffers.k, &buffers.v};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        *inputs[i] = new_buffer(uint16_t, tokens *HEAD_SIZE, ON_DEVICE, ZEROS);
    buffers.out = new_buffer(uint16_t, tokens *HEAD_SIZE, ON_DEVICE, OUTPUT);

    /* Enough to outgrow L2, and for one head of the longest sequence if that leaves memory over. */
    const size_t one_head = start_of_scores(longest, 1, 0);
    room_for_scores = bytes_beyond_l2(4, 2) / sizeof(uint16_t);
    if (one_head > room_for_scores && one_head * sizeof(uint16_t) <= memory_left() / 2)
        room_for_scores = one_head;
    buffers.scores = new_buffer(uint16_t, room_for_scores, ON_DEVICE, OUTPUT);
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    if (!gpu_has(FEATURE_MMA_FP16))
        bench_skip("needs %s", feature_needs(FEATURE_MMA_FP16));
    for (int rung = WGMMA; rung < RUNGS && !has_wgmma(); rung++)
        bench_skip_variant(RUNG_NAMES[rung], "needs %s",
                           gpu_has(FEATURE_WGMMA) ? "CUDA 12" : feature_needs(FEATURE_WGMMA));
    library_for("cublas", "cuBLAS");
    const int longest = sweep_largest("n");
    allocate_buffers(longest);
    EACH_VALUE (n, "n")
        EACH_VALUE (causal, "causal")
            if (gpu_has(FEATURE_MMA_BF16))
                add_points<nv_bfloat16>(n, causal);
            else
                add_points<half>(n, causal);
    add_ceilings();
    bench_measure();
    conclude(longest);
    draw_picture(longest, top_rung());
    return bench_finish();
}
