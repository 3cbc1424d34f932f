/* Breadth-first search: scanning every vertex, or keeping a queue
 *
 * Question: A breadth-first search finds how many edges lie between one vertex of a graph and each
 * of the others. It works level by level: the vertices found last, called the frontier, lead to
 * those of the next level. The simplest kernel gives every vertex a thread, which checks at every
 * level whether it is in the frontier. A queue lists only the frontier, but needs atomics. When is
 * the queue faster?
 *
 * Prediction: We search graphs of the same size and more and more levels. A scan reads all V
 * vertices at each of L levels. With 8 to a sector, that is L V / 8 sectors before it has followed
 * an edge. On a deep graph those passes take nearly all of its time. We time one pass on a graph
 * that is only a path, and predict that each further level adds that much. A queue visits each edge
 * once and nothing else, so it wins on a deep graph. We then improve the queue in three steps. Each
 * block gathers the vertices that it finds in shared memory, which leaves just one global atomic
 * for each edge. Four lanes take each vertex, and share the sectors that hold its edges. Then the
 * host launches 16 levels at a time, and so waits for the GPU a sixteenth as often. On a shallow
 * graph the queue still loses to the scan, because most vertices are found in a few huge levels. The
 * last rung turns round for those levels, and wins at every depth.
 *
 * Why: A scan's loads are coalesced and it needs no atomics. A few passes therefore cost little
 * beside the scattered visits to neighbours that any search must make. But a road map or a mesh has
 * hundreds of levels, and hundreds of passes cost far more. A queue does only the useful work, but
 * every warp must take its turn at the one counter that marks the queue's end. Once that is cured,
 * a small frontier leaves the GPU mostly waiting. Each thread waits for one edge after another, and
 * the host waits to learn whether there is more to do. A huge frontier has the opposite fault: nearly
 * all its edges lead to vertices that have been found already. It is then cheaper for the few that
 * are left to look back along their own edges, for any one that comes from the frontier.
 *
 * In your code: Find out how many levels your graphs have. Keep the size of the work on the GPU, so
 * that the host can launch the next step without waiting for this one. If you search a graph often,
 * store its edges both ways, as we do before the timing starts.
 *
 * Exercise: Run --set hops=2,8,32. At how many levels does batched_levels overtake scan_vertices?
 *
 * Answer: Both searches follow every edge once. The queue pays extra for an atomic on each edge,
 * however many levels there are. The scan pays extra for a pass over the vertices at each level. So
 * the queue wins once the levels outnumber its extra time divided by the time of one pass. With 4
 * edges to a vertex, a pass reads an eighth of a sector for each vertex, while the atomics touch 4
 * sectors, which is 32 times as many. Expect the two to cross at a few tens of levels, depending on
 * how fast this GPU's atomics are. Read the column levels, not hops: even at hops=2 the search
 * needs about 20 levels to reach every vertex.
 *
 * Timeline: Pick a deep graph and zoom in. Under frontier_queue, each level is a short kernel, a
 * tiny copy and a gap while the host reads it. Under batched_levels the kernels come in close runs,
 * with one copy after each run.
 *
 * Columns:
 *   hops: the fewest edges that could lead half-way round the ring of vertices
 *   levels: levels that the search found
 *   model_us: a deep scan's time, predicted from the shallowest graph's and from scan_path's
 *   giga_edges_per_s: edges visited, in thousands of millions a second
 *   speedup: the scan's time over this one's
 *   sectors_per_edge: sectors loaded for each edge visited
 *   atomics_per_edge: sectors of atomics at L2 for each edge visited
 *   host_trips: copies that told the host whether to go on
 *
 * Course: Irregular work and whole pipelines, 2
 * Results:
 *   *: host, 8% between runs
 *   scan_path: added in revision 2
 *   direction_switching: added in revision 3
 */
#include "bfs/check.cuh"
#include "bfs/ladder.cuh"
#include "bfs/problem.cuh"

enum { DEGREE = 4, VERTICES_PER_THREAD = 64, PATH_LEVELS = 64 };
enum { SHALLOW = 2, MOST_HOPS_TRACED = 100, DEEP = 400 }; /* in hops */
/* Its level and its place in the queue, its offset and edges in two directions, and a little more. */
enum { BYTES_PER_VERTEX = (2 + 2 * (1 + DEGREE)) * sizeof(int) + 1 };

static const lesson_plan PLAN = {
    .x = {.name = "hops", .values = "1,16,100,400", .quick = "1,100", .min = 1, .max = 2048},
    .counters = "load_sectors l2_atomic_sectors",
    .trace = true,
    .revision = 3,
    .one_stream = true,
};

/* The graphs take turns in one piece of memory, so that a small GPU can search a large one. */
static search current;
static launch_context context;
static void *scan_workspace;

static void make_graph(const point *p)
{
    const int hops = p->x;
    choose_edges<<<WHOLE_GPU>>>(current.g, DEGREE, current.g.vertices / 2 / hops);
    if (p->kind == DIRECTION_SWITCHING)
        reverse_edges(current, scan_workspace);
}

static void make_path(const point *p)
{
    (void)p;
    lay_path<<<WHOLE_GPU>>>(current.g, PATH_LEVELS);
}

static void launch(const point *p)
{
    const int rung = p->kind;
    CUDA(LADDER[rung].run(current, context));
}

/* The check also learns how far the search went, which the columns need. */
static void verify(const point *p)
{
    const extent seen = expect_levels(current);
    record(p, "levels", seen.levels);
    *(int *)p->data = seen.edges;
}

/* A scan needs one pass more than there are levels, to find that nothing is left. */
static double passes(const point *scan)
{
    return column(scan, "levels") + 1;
}

/* Every graph has about the same edges to follow. The shallowest shows what that costs, and a deeper
 * one adds a pass for each further level. */
static void claim_deep_scans(void)
{
    const point *path = bench_find("scan_path"), *shallow = bench_first("scan_vertices");
    const double pass_us = column(path, "time_us") / passes(path);
    EACH_OF (p, "scan_vertices") {
        const int hops = p->x;
        if (hops < DEEP || p == shallow)
            continue;
        record(p, "model_us", column(shallow, "time_us") + (passes(p) - passes(shallow)) * pass_us);
        claim_within("Each further level of a graph adds the time of one empty pass to a scan",
                     BY_TIME, p, "time_us", column(p, "model_us"), MODEL_TOLERANCE,
                     bench_find("batched_levels", hops));
    }
}

static void conclude(int counted_hops)
{
    EACH_POINT (p) {
        const int hops = p->x;
        const double edges = *(const int *)p->data;
        record(p, "model_us", NAN); /* unless claim_deep_scans() has a prediction */
        record(p, "giga_edges_per_s", edges / column(p, "time_us") / 1e3);
        record(p, "speedup", speedup(p, bench_find("scan_vertices", hops)));
        record(p, "sectors_per_edge", column(p, "load_sectors") / edges);
        record(p, "atomics_per_edge", column(p, "l2_atomic_sectors") / edges);
        record(p, "host_trips", trace_count(p, "copy_out"));
    }
    const point *scan = bench_find("scan_vertices", counted_hops);
    const point *queue = bench_find("frontier_queue", counted_hops);
    const point *blocks = bench_find("block_queues", counted_hops);
    const point *groups = bench_find("lane_groups", counted_hops);
    const double levels = column(scan, "levels");
    claim_at_least("A scan reads every vertex at every level", BY_COUNTER, scan, "sectors_per_edge",
                   levels / DEGREE * sizeof(int) / SECTOR_BYTES, queue);
    claim_within("With a queue in each block, a search makes one global atomic for each edge",
                 BY_COUNTER, blocks, "atomics_per_edge", 1, 0.02, queue);
    claim_within("Lanes that share a vertex save about half a sector on each edge", BY_COUNTER,
                 groups, "sectors_per_edge", column(blocks, "sectors_per_edge") - 0.5, 0.1, queue);
    claim_within("The host waits for the GPU only once for each batch of levels", BY_TRACE,
                 bench_find("batched_levels", counted_hops), "host_trips",
                 ceil(levels / LEVELS_PER_BATCH), 0, groups);
    const point *deep = bench_last("batched_levels");
    claim_deep_scans();
    const point *turning = bench_first("direction_switching");
    const int fewest_hops = turning->x;
    if (fewest_hops <= SHALLOW)
        claim_at_most("Turning round at its largest levels speeds up the search of a shallow graph",
                      BY_TIME, turning, "time_us",
                      column(bench_find("batched_levels", fewest_hops), "time_us"), NULL);

    bench_figure("bfs_deep", column(deep, "giga_edges_per_s"), "Gedge/s", HIGHER_IS_BETTER, deep);
    bench_cost("Scanning every vertex of a deep graph", bench_last("scan_vertices"), deep);
    bench_finding("On a graph %.0f levels deep, a queue is %.1f× as fast as scanning every vertex",
                  column(deep, "levels"), column(deep, "speedup"));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    int vertices = VERTICES_PER_THREAD * gpu.sm_count * gpu.threads_per_sm;
    while ((size_t)vertices * BYTES_PER_VERTEX > memory_left() && vertices > (int)MIB)
        vertices /= 2;
    current = new_search(vertices, DEGREE);
    scan_workspace = new_scan_workspace(vertices);
    context = new_launch_context(0);

    /* Counters and the trace take one graph of middling depth: each level adds to the trace. */
    int counted_hops = sweep_values("hops")->at[0];
    EACH_VALUE (hops, "hops")
        counted_hops = hops <= MOST_HOPS_TRACED ? hops : counted_hops;
    EACH_VALUE (hops, "hops")
        for (int rung = 0; rung < RUNGS; rung++)
            bench_add({.variant = LADDER[rung].variant,
                       .x = hops,
                       .kind = rung,
                       .data = allocate(1, sizeof(int)),
                       .timer = HOST_TIME,
                       .timed_only = hops != counted_hops,
                       .reset = make_graph,
                       .launch = launch,
                       .verify = verify});
    if (sweep_largest("hops") >= DEEP)
        bench_add({.variant = "scan_path",
                   .kind = SCAN_VERTICES,
                   .data = allocate(1, sizeof(int)),
                   .timer = HOST_TIME,
                   .timed_only = true,
                   .reset = make_path,
                   .launch = launch,
                   .verify = verify});
    bench_measure();
    conclude(counted_hops);
    return bench_finish();
}
