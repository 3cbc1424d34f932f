/* Data layout: an array of structs, or a struct of arrays?
 *
 * Question: A table holds many records, such as particles, and each record has several fields, such
 * as x, y and z. Neighbouring threads work on neighbouring records. An array of structs stores the
 * table a record at a time, as a row-major matrix stores its rows. A struct of arrays stores it a
 * field at a time. Which is faster?
 *
 * Prediction: First, each thread reads just one field. Memory moves in sectors of 8 floats, so in
 * an array of structs the other fields come too. With f floats in a record, only 1 / min(f, 8) of
 * the bytes moved are used. In a struct of arrays they are all used. Either way, the kernel takes
 * the time that DRAM needs for the bytes moved. Second, each thread reads its whole record, as in
 * summing a row of a matrix. Now DRAM wastes nothing in either layout, but L1 can be the limit.
 * With row-major rows of c floats, where c is a power of two, a warp's load takes L1 min(c, 32)
 * cycles. The kernel takes the longer of L1's time and DRAM's.
 *
 * Why: The lanes of a warp read the same field of 32 neighbouring records, and every sector that
 * they touch arrives whole. The other fields of the sector wait in L1, and are not wasted if the
 * thread wants them soon. But L1 is divided into 32 banks, as shared memory is, and each bank gives
 * one float a cycle. With rows of 32 floats, every lane's float is in the same bank, so the lanes
 * are served one at a time.
 *
 * In your code: Store together what neighbouring threads read together, which usually means an
 * array for each field. Small structs that are always read whole do no harm. To sum the long rows
 * of a row-major matrix, give each row to a warp and not to a single thread.
 *
 * Exercise: A struct of x, y and z has 3 fields. Predict the share of the bytes moved that are
 * used, at --set fields=3,6,12.
 *
 * Answer: A warp always uses 32 floats, or 128 bytes. With 3 fields its records cover 384 bytes,
 * and each of those 12 sectors holds a wanted float, so it uses a third of what moves. With 6
 * fields it touches 24 sectors and uses a sixth. With 12 fields a record is longer than a sector,
 * so some sectors are skipped. Each lane then touches a sector of its own and uses 4 of its 32
 * bytes, which is an eighth and not a twelfth. A struct of arrays uses every byte in all three
 * cases.
 *
 * Columns:
 *   fields: floats in each record, of which one is read
 *   columns: floats in each row of the matrix, all of which are read
 *   model_gb_per_s: the useful bytes over the longer of DRAM's time and L1's
 *   used_pct: bytes that loads asked for, as a share of those in the sectors they touched
 *   model_used_pct: the same, predicted
 *   dram_used_pct: bytes that loads asked for, as a share of those read from DRAM
 *
 * Course: Access patterns, 3
 * Diagnoses: array_of_structs
 */
#include "data_layout/problem_model.cuh"
#include "data_layout/problem_picture.cuh"
#include "lesson.cuh"

enum { THREADS = 256, RECORDS_PER_THREAD = 16, RECORDS_PER_BLOCK = THREADS * RECORDS_PER_THREAD };
enum { MIN_COLUMNS = 4 };
enum { BY_RECORD, BY_FIELD }; /* what is stored together: a point's .kind */

static const lesson_plan PLAN = {
    .x = {.name = "fields", .values = "1,2,4,8,16", .quick = "2,8", .min = 1, .max = 64},
    .y = {.name = "columns",
          .values = "4,8,16,32,64,256",
          .quick = "4,64",
          .min = MIN_COLUMNS,
          .max = 1024},
    .counters = "load_sectors dram_read_bytes",
    .calibration = "dram_read_gb_per_s dram_write_gb_per_s",
    .one_stream = true,
};

/* The two layouts differ only in the steps, in floats, to the next record and to the next field. */
typedef struct {
    const float *values;
    size_t records, record_step, field_step;
    int fields;
} table;

static float *in, *out;
static size_t count;

/* [show] One kernel reads a field in either layout */
static HOST_DEVICE size_t index_of(size_t record, int field, table t)
{
    return record * t.record_step + field * t.field_step;
}

static __device__ float field_of(table t, size_t record, int field)
{
    return t.values[index_of(record, field, t)];
}

/* Reads one field of every record. A thread takes several, so writing the sums hardly counts. */
__global__ void sum_one_field(float *sums, table t)
{
    const size_t first = (size_t)blockIdx.x * RECORDS_PER_BLOCK + threadIdx.x;
    float sum = 0;
#pragma unroll
    for (int i = 0; i < RECORDS_PER_THREAD; i++)
        sum += field_of(t, first + i * THREADS, t.fields - 1);
    sums[thread_index()] = sum;
}
/* [end] */

/* Reads every field: each thread sums one record, which is a row of a matrix. */
__global__ void sum_rows(float *sums, table t)
{
    float sum = 0;
    for (int field = 0; field < t.fields; field++)
        sum += field_of(t, thread_index(), field);
    sums[thread_index()] = sum;
}

__global__ void check_sums(const float *sums, table t, int records_each, int first_field)
{
    const size_t first = (size_t)blockIdx.x * THREADS * records_each + threadIdx.x;
    float sum = 0;
    for (int i = 0; i < records_each; i++)
        for (int field = first_field; field < t.fields; field++)
            sum += field_of(t, first + i * THREADS, field);
    expect_equal(thread_index(), sums[thread_index()], sum);
}

/* [slow] An array of structs: neighbouring lanes read a whole record apart */
static table as_array_of_structs(size_t records, int fields)
{
    const size_t record_step = fields, field_step = 1; /* x y z x y z x y z ... */
    return {in, records, record_step, field_step, fields};
}
/* [end] */

/* [fast] A struct of arrays: neighbouring lanes read neighbouring floats */
static table as_struct_of_arrays(size_t records, int fields)
{
    const size_t record_step = 1, field_step = records; /* x x x ... y y y ... z z z ... */
    return {in, records, record_step, field_step, fields};
}
/* [end] */

static table table_of(int layout, int fields)
{
    const size_t records = count / fields / RECORDS_PER_BLOCK * RECORDS_PER_BLOCK;
    if (records == 0)
        bench_skip("there is too little memory for records of %d floats", fields);
    return layout == BY_RECORD ? as_array_of_structs(records, fields)
                               : as_struct_of_arrays(records, fields);
}

static void launch_one_field(const point *p)
{
    const int layout = p->kind, fields = p->x;
    const table t = table_of(layout, fields);
    sum_one_field<<<t.records / RECORDS_PER_BLOCK, THREADS>>>(out, t);
}

static void verify_one_field(const point *p)
{
    const int layout = p->kind, fields = p->x;
    const table t = table_of(layout, fields);
    check_sums<<<t.records / RECORDS_PER_BLOCK, THREADS>>>(out, t, RECORDS_PER_THREAD, fields - 1);
}

static void launch_rows(const point *p)
{
    const int layout = p->kind, columns = p->y;
    const table t = table_of(layout, columns);
    sum_rows<<<t.records / THREADS, THREADS>>>(out, t);
}

static void verify_rows(const point *p)
{
    const int layout = p->kind, columns = p->y;
    const table t = table_of(layout, columns);
    check_sums<<<t.records / THREADS, THREADS>>>(out, t, 1, 0);
}

static void add_one_field(const char *variant, int layout, int fields)
{
    const double loads = table_of(layout, fields).records;
    bench_add({.variant = variant,
               .x = fields,
               .kind = layout,
               .bytes = loads * sizeof(float),
               .launch = launch_one_field,
               .verify = verify_one_field});
}

static void add_rows(const char *variant, int layout, int columns)
{
    const double loads = table_of(layout, columns).records * columns;
    bench_add({.variant = variant,
               .y = columns,
               .kind = layout,
               .bytes = loads * sizeof(float),
               .launch = launch_rows,
               .verify = verify_rows});
}

static void claim_rate(const char *text, const point *p, double time_ns, const point *control)
{
    record(p, "model_gb_per_s", p->bytes / time_ns);
    claim_within(text, BY_TIME, p, "gb_per_s", p->bytes / time_ns, MODEL_TOLERANCE, control);
}

static void claim_one_field(const point *p, const point *structs, const point *arrays)
{
    const int layout = p->kind, fields = p->x, floats = layout == BY_FIELD ? 1 : fields;
    if (streams_from_dram(p, floats))
        claim_rate("Reading one field takes as long as DRAM needs for the sectors that it is in", p,
                   dram_time_ns(floats * p->bytes, p->bytes / RECORDS_PER_THREAD),
                   floats == 1 ? structs : arrays);
}

static void claim_row_major(const point *p, const point *structs)
{
    const int columns = p->y;
    if (columns < LONG_ROW || !rows_stay_in_banked_l1(columns))
        return;
    const double dram_ns = dram_time_ns(p->bytes, p->bytes / columns),
                 l1_ns = l1_time_ns(p, columns);
    const bool l1_is_slower = l1_ns > (1 + 2 * MODEL_TOLERANCE) * dram_ns;
    claim_rate(
        "Summing row-major rows takes the longer of DRAM's time and that of L1's bank conflicts", p,
        fmax(l1_ns, dram_ns), l1_is_slower ? bench_find("column_major", 0, columns) : structs);
}

static void conclude(void)
{
    const point *structs = bench_find("array_of_structs", 8);
    const point *arrays = bench_find("struct_of_arrays", 8);
    const point *long_rows = bench_last("row_major"), *long_columns = bench_last("column_major");
    EACH_POINT (p) {
        const int layout = p->kind, fields = p->x, columns = p->y;
        const int record_floats = fields ? fields : columns; /* a point has one or the other */
        record(p, "model_gb_per_s", NAN);
        record(p, "used_pct", 100 * p->bytes / SECTOR_BYTES / column(p, "load_sectors"));
        record(p, "model_used_pct", 100 / (layout == BY_FIELD ? 1 : fmin(record_floats, 8)));
        record(p, "dram_used_pct", 100 * p->bytes / column(p, "dram_read_bytes"));
    }
    EACH_POINT (p) {
        const double model = column(p, "model_used_pct");
        claim_within("A load uses 1 / min(f, 8) of the bytes moved from structs of f floats, and "
                     "all from a struct of arrays",
                     BY_COUNTER, p, "used_pct", model, 0.01, model == 100 ? structs : arrays);
        const int layout = p->kind, fields = p->x;
        if (fields)
            claim_one_field(p, structs, arrays);
        else if (layout == BY_RECORD)
            claim_row_major(p, structs);
    }
    if (dram_moves_only_data())
        claim_within("DRAM wastes nothing on records that are read whole", BY_COUNTER,
                     bench_find("row_major", 0, 8), "dram_used_pct", 100, 0.02, structs);
    claim_within("Small records that are read whole are as fast in either layout", BY_TIME,
                 bench_find("row_major", 0, 4), "gb_per_s",
                 column(bench_find("column_major", 0, 4), "gb_per_s"), 0.1, structs);
    bench_cost("Reading one field from structs of eight", structs, arrays);
    bench_cost("A thread for each row of a row-major matrix", long_rows, long_columns);
    bench_finding("To read one field of eight, a struct of arrays is %.1f× as fast as structs",
                  speedup(arrays, structs));
}

/* A frame shows the first warp as it reads the first field. */
static void draw_frame(const point *p)
{
    const int layout = p->kind, fields = p->x, columns = p->y, floats = fields ? fields : columns;
    const char *name = layout == BY_RECORD ? "an array of structs" : "a struct of arrays";
    if (!picture_frame(p, "%s, %s %d fields", layout == BY_RECORD ? "structs" : "arrays",
                       fields ? "1 of" : "all", floats))
        return;
    const int64_t *indices = picture_record(index_of, WARP, 0, table_of(layout, floats));
    if (fields)
        draw_one_field(indices, name, fields);
    else
        draw_banks(indices, name, columns);
}

static void draw_picture(void)
{
    for (int fields = 2; fields <= 8; fields *= 2)
        draw_frame(bench_find("array_of_structs", fields));
    draw_frame(bench_find("struct_of_arrays", 8));
    draw_frame(bench_find("row_major", 0, 16));
    draw_frame(bench_find("row_major", 0, 32));
    draw_frame(bench_find("column_major", 0, 32));
}

int main(int argc, char **argv)
{
    bench_start(argc, argv, &PLAN);
    count = bytes_beyond_l2(16, 2) / sizeof(float);
    in = new_buffer(float, count, ON_DEVICE, RANDOM_FLOATS);
    out = new_buffer(float, count / MIN_COLUMNS, ON_DEVICE, OUTPUT);

    EACH_VALUE (fields, "fields") {
        add_one_field("array_of_structs", BY_RECORD, fields);
        add_one_field("struct_of_arrays", BY_FIELD, fields);
    }
    EACH_VALUE (columns, "columns") {
        add_rows("row_major", BY_RECORD, columns);
        add_rows("column_major", BY_FIELD, columns);
    }
    bench_measure();
    conclude();
    draw_picture();
    return bench_finish();
}
