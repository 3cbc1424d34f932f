#include "compare/claim_changes.h"

#include "core/verdict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_key(const void *a, const void *b)
{
    const claim_outcome *x = a, *y = b;
    int order = strcmp(x->point, y->point);
    order = order ? order : strcmp(x->column, y->column);
    return order ? order : strcmp(x->text, y->text);
}

/* A row that says "confirmed" must also bear that out. */
static const char *verdict_of_row(const table *claims, int row)
{
    const char *stored = table_text(claims, row, "verdict");
    if (!same(stored, "confirmed"))
        return stored;
    return verdict(table_text(claims, row, "relation"), table_number(claims, row, "expected"),
                   table_number(claims, row, "tolerance"), table_number(claims, row, "measured"));
}

static double missed_pct(const table *claims, int row)
{
    const double ratio =
        table_number(claims, row, "measured") / table_number(claims, row, "expected");
    return 100 * (fabs(ratio - 1) - fmax(0, table_number(claims, row, "tolerance")));
}

static char *objection_to(const table *claims, int row, bool contradicted)
{
    const char *text = table_text(claims, row, "claim"), *point = table_text(claims, row, "point");
    if (!contradicted)
        return format("'%s' is unmeasured at %s", text, point);
    OWNED char *expected = expectation_text(claims, row);
    OWNED char *measured = readable_cell(claims, row, "measured");
    return format("'%s' is contradicted at %s (measured %s, expected %s)", text, point, measured,
                  expected);
}

claim_list claims_read(assessment *run, const char *lesson)
{
    table *claims = stored_table(&run->stored, lesson, ".claims");
    claim_list list = {allocate((size_t)claims->row_count, sizeof(claim_outcome)), 0, claims};
    const bool has_counters = same(fact(run->stored.facts, "counters"), "on");
    EACH_ROW (row, claims) {
        const char *found = verdict_of_row(claims, row), *by = table_text(claims, row, "evidence");
        /* A claim on time may take its expected value from a counter. */
        const bool needs_cupti = same(by, "counter") || same(by, "trace") ||
                                 (!has_counters && isnan(table_number(claims, row, "expected")));
        if (same(found, "unmeasured") && needs_cupti)
            continue;
        const bool contradicted = same(found, "contradicted");
        list.at[list.count++] = (claim_outcome){
            .point = table_text(claims, row, "point"),
            .column = table_text(claims, row, "column"),
            .text = table_text(claims, row, "claim"),
            .objection = same(found, "confirmed") ? NULL : objection_to(claims, row, contradicted),
            .contradicted = contradicted,
            .missed_pct = missed_pct(claims, row),
            .on_time = same(by, "time") || same(by, "trace")};
    }
    qsort(list.at, (size_t)list.count, sizeof(claim_outcome), by_key);
    return list;
}

void claims_free(claim_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->at[i].objection);
    free(list->at);
    table_free(list->stored);
}

bool claims_confirm(const claim_list *list, const claim_outcome *like)
{
    const claim_outcome *found =
        list->count ? bsearch(like, list->at, (size_t)list->count, sizeof *like, by_key) : NULL;
    return found && !found->objection;
}
