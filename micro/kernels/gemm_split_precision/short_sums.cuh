/* The FP32 GEMM for shapes that are not worth splitting. An FP32 sum errs in step with the terms
 * that one thread adds in a row. At such shapes cuBLAS often shares k among several blocks, which
 * makes it more accurate too. So this gives up a little speed for shorter sums. */
#ifndef WARPSCOPE_SPLIT_SHORT_SUMS_CUH
#define WARPSCOPE_SPLIT_SHORT_SUMS_CUH

#include "../gemm_double_buffer/10_chosen_tile.cuh"

static const int MOST_PIECES = 16; /* that a tile's sums are cut into, in one wave */

/* The error grows with the root of a sum's length, and cuBLAS's sums can be as short as 256. Sums
 * that are still longer than LONGEST_SUM are cut to SHORT_SUM, even at some cost in speed. */
static const int SHORT_SUM = 768, LONGEST_SUM = 1280;

static inline double longest_sum(const tile_plan *plan, int k)
{
    const tile_schedule s = plan->schedule;
    return (s.whole_tiles ? k : fmin(k, (double)s.share * plan->tile.depth)) / plan->tile.groups;
}

/* A plan's time, with a surcharge for each doubling of its sums beyond what is short enough. */
static inline double weighed_clocks(const tile_plan *plan, int k)
{
    const double surcharge = 0.04, short_enough = fmax(256, fmin(k / 3.0, SHORT_SUM));
    return plan->clocks * (1 + surcharge * fmax(log2(longest_sum(plan, k) / short_enough), 0));
}

/* Every tile is cut into equal pieces, all in one wave. No such plan is taken to beat the `quickest`. */
static inline tile_plan plan_pieces(gemm_shape s, const tile_facts *t, int pieces, gpu_sms sms,
                                    double quickest)
{
    const int share = blocks_for(blocks_for(s.k, t->depth), pieces);
    tile_plan plan = {{}, {}, INFINITY};
    if (tiles_in(s, t) <= t->blocks_per_sm * sms.count / pieces)
        keep_if_quicker(&plan, s, t, share_out(s, t, 0, share, true), sms);
    plan.clocks = fmax(plan.clocks, quickest);
    return plan;
}

/* A deep product's pieces stay long if they must fit in one wave. These take as many as they need. */
static inline tile_plan plan_waves_of_pieces(gemm_shape s, const tile_facts *t, gpu_sms sms)
{
    const int slices = blocks_for(s.k, t->depth), most = t->blocks_per_sm;
    const int share = blocks_for(slices, blocks_for(s.k, SHORT_SUM * t->groups));
    const tile_schedule schedule = share_out(s, t, 0, share, true);
    const int per_sm = blocks_for(blocks_in(schedule), sms.count), waves = per_sm / most;
    return {*t, schedule,
            LAUNCH_CLOCKS + ZEROING_CLOCKS +
                waves * wave_clocks(t, sms, most, share, 1, ADD_CLOCKS) +
                wave_clocks(t, sms, per_sm % most, share, 1, ADD_CLOCKS)};
}

/* C must have at least NARROWEST_TILE columns. */
static inline tile_plan plan_short_sums(gemm g, gpu_sms sms)
{
    const tile_list tiles = list_tiles(g, sms);
    const tile_plan quickest = plan_product(g, sms);
    tile_plan best = quickest;
    for (const tile_facts *t = tiles.at; t < tiles.at + TILE_KINDS; t++)
        for (int pieces = 2; pieces <= MOST_PIECES && g.n >= t->cols; pieces++) {
            const tile_plan plan = plan_pieces(shape_of(g), t, pieces, sms, quickest.clocks);
            if (plan.tile.kernel && weighed_clocks(&plan, g.k) < weighed_clocks(&best, g.k))
                best = plan;
        }
    /* cuBLAS has no need to cut k if C alone keeps the SMs busy for a few waves. */
    const bool large_c = tiles_in(shape_of(g), &tiles.at[0]) > 4 * sms.count;
    if (large_c || longest_sum(&best, g.k) <= LONGEST_SUM)
        return best;
    best.clocks = INFINITY;
    for (const tile_facts *t = tiles.at; t < tiles.at + TILE_KINDS; t++) {
        const tile_plan plan = plan_waves_of_pieces(shape_of(g), t, sms);
        if (g.n >= t->cols && plan.clocks < best.clocks)
            best = plan;
    }
    return best;
}

#endif
