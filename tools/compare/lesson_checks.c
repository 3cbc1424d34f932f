#include "compare/lesson_checks.h"

#include "compare/claim_changes.h"
#include "compare/differences.h"
#include "compare/nominal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A fault shows against several baselines and in many results. A lesson reports the worst case of
 * each kind, so that a sick card's reasons stay readable. */
typedef enum { SPEED, EVIDENCE, CLAIMS, COMPLAINT_KINDS } complaint_kind;

typedef struct {
    char *text;
    health_verdict level;
    const baseline *against;
    double size;
    int count;
} complaint;

/* What one run has of the lesson. */
typedef struct {
    assessment *run;
    bool ran;     /* it left results, undisturbed by any other process */
    bool suspect; /* one of them is too good to be true, so no other run is held to them */
    bool has_reference, has_peers;
    int revision; /* the earliest whose results compare with this run's */
    result_list results;
    claim_list claims;
    complaint complaints[COMPLAINT_KINDS];
} lesson_run;

typedef struct {
    const health_check *check;
    const char *name;
    const result_rules *rules;
    lesson_run *runs; /* in the order of check->runs */
} lesson_check;

static lesson_run *part_of(const lesson_check *l, const assessment *run)
{
    return &l->runs[run - l->check->runs];
}

/* Takes the text. A later baseline is a closer one, so at the same level it has the last word. */
static void complain(lesson_run *own, complaint_kind kind, complaint latest)
{
    complaint *kept = &own->complaints[kind];
    const bool alike = kept->text && kept->against == latest.against;
    latest.count = alike ? kept->count + 1 : 1;
    if (!kept->text || latest.level > kept->level ||
        (latest.level == kept->level && (!alike || latest.size > kept->size))) {
        free(kept->text);
        *kept = latest;
    } else {
        kept->count += alike;
        free(latest.text);
    }
}

static void note_slower_host(assessment *run, const baseline *b, const difference *d)
{
    host_shortfall *host = &run->host;
    host->slower_results++;
    if (d->pct <= host->worst_pct)
        return;
    free(host->worst);
    host->worst_pct = d->pct;
    host->worst = difference_text(d, b->name);
    host->other = &d->base->from->stored;
}

/* Another compiler makes other machine code, and another library picks other kernels. Only the
 * hardware's own ceilings must then still match the reference. */
static bool excused_by_toolkit(const assessment *run, const baseline *b, const difference *d)
{
    return b->kind == REFERENCE && isnan(d->rule->lowest_pct) &&
           !same(fact(run->stored.facts, "toolkit"), fact(b->members[0]->stored.facts, "toolkit"));
}

static void weigh(lesson_run *own, const baseline *b, const difference *d)
{
    const bool worse = d->kind == SLOWER || d->kind == TOO_NOISY;
    if (d->kind == UNCHANGED || d->kind == FASTER)
        return;
    if (worse && d->rule->owner == OF_HOST && b->kind != SAME_CARD) {
        if (b->kind == (own->run->operand || own->run->in_fleet ? PEERS : REFERENCE))
            note_slower_host(own->run, b, d);
        return;
    }
    complaint found = {.text = difference_text(d, b->name),
                       .level = d->kind == SLOWER && b->kind != FASTEST_PEERS ? FAIL : INCONCLUSIVE,
                       .against = b,
                       .size = worse ? d->pct : 0};
    if (excused_by_toolkit(own->run, b, d)) {
        OWNED char *text = found.text;
        found.text = format("%s, whose toolkit is another", text);
        found.level = PASS;
    }
    own->suspect |= d->kind == IMPLAUSIBLE;
    complain(own, worse ? SPEED : EVIDENCE, found);
}

static void count_and_list(const lesson_check *l, lesson_run *own, const baseline *b,
                           const difference *d)
{
    assessment *run = own->run;
    const bool host_counts = d->rule->owner == OF_CARD || b->kind == SAME_CARD;
    if (d->kind == MISSING || d->kind == RESIZED || !host_counts || b->kind == FASTEST_PEERS)
        return;
    if (b->kind == REFERENCE) {
        run->against_reference += !excused_by_toolkit(run, b, d);
        return;
    }
    /* The card's own results have been counted against its peers already. */
    if (b->kind == SAME_CARD && own->has_peers && d->rule->owner == OF_CARD)
        return;
    run->against_peers++;
    run->faster += d->kind == FASTER;
    run->slower += d->kind == SLOWER;
    if (l->check->changes && d->kind != UNCHANGED)
        list_change(l->check->changes, run->name, l->name, d);
}

static void check_results(const lesson_check *l, lesson_run *own, const baseline *b,
                          const standard *base)
{
    const comparison_terms terms = {.lesson = l->name,
                                    .revision = stored_revision(&own->run->stored, l->name),
                                    .threshold_pct = l->check->threshold_pct,
                                    .same_card = b->kind == SAME_CARD,
                                    .same_sweeps = same(own->run->sweeps, b->members[0]->sweeps),
                                    .trusted = b->kind == REFERENCE};
    int count = 0;
    OWNED difference *found = find_differences(own->run, &own->results, base, &terms, &count);
    for (int i = 0; i < count; i++) {
        count_and_list(l, own, b, &found[i]);
        weigh(own, b, &found[i]);
    }
}

static bool serves(const lesson_run *member, int revision)
{
    return member->ran && !member->suspect && member->revision == revision;
}

/* The point whose time the claim rests on; NULL if it rests on something else. */
static const result *timed_point(const lesson_run *own, const claim_outcome *claim)
{
    for (int i = 0; i < own->results.count && claim->on_time; i++)
        if (own->results.at[i].variant && same(own->results.at[i].name, claim->point))
            return &own->results.at[i];
    return NULL;
}

static bool belongs_to_host(const lesson_check *l, const lesson_run *own, const result *r)
{
    return r && result_rule_for(l->rules, own->revision, r->name, r->variant,
                                r->host_timed ? OF_HOST : OF_CARD)
                        .owner == OF_HOST;
}

static bool confirmed_in(const lesson_check *l, const baseline *b, int revision,
                         const claim_outcome *claim)
{
    /* A sample will do, and a fleet that contradicts a claim throughout must not take n squared. */
    enum { MOST_ASKED = 64 };
    for (int i = 0; i < b->member_count; i += 1 + b->member_count / MOST_ASKED) {
        const lesson_run *member = part_of(l, b->members[i]);
        if (serves(member, revision) && claims_confirm(&member->claims, claim))
            return true;
    }
    return false;
}

static void check_claims(const lesson_check *l, lesson_run *own, const baseline *b)
{
    if (b->kind == FASTEST_PEERS || !same(own->run->sweeps, b->members[0]->sweeps))
        return;
    for (int i = 0; i < own->claims.count; i++) {
        const claim_outcome *claim = &own->claims.at[i];
        if (!claim->objection || !confirmed_in(l, b, own->revision, claim))
            continue;
        const result *point = timed_point(own, claim);
        const bool too_noisy =
            claim->contradicted && point && claim->missed_pct < point->spread_pct;
        const bool card_at_fault = claim->contradicted && !too_noisy &&
                                   (b->kind == SAME_CARD || !belongs_to_host(l, own, point));
        complain(own, CLAIMS,
                 (complaint){.text = format(
                                 "%s, and confirmed in %s%s", claim->objection, b->name,
                                 too_noisy ? ", but its samples spread too widely to be sure" : ""),
                             .level = card_at_fault ? FAIL : INCONCLUSIVE,
                             .against = b});
    }
}

/* A commit does not tell its age. The first release's runs are known by having no revisions. */
static bool is_of_older_version(const stored_run *run, const stored_run *other)
{
    const bool has_revisions = table_column(run->status, "revision") >= 0;
    const char *commit = fact(run->facts, "commit");
    if (same(commit, fact(other->facts, "commit")) && !strstr(commit, "-dirty"))
        return false;
    if (!has_revisions)
        return table_column(other->status, "revision") >= 0;
    return strcmp(fact(run->facts, "date"), fact(other->facts, "date")) < 0;
}

/* Whether the lesson may have been written since the run: only newer versions have it. */
static bool came_later(const lesson_check *l, const stored_run *run, const baseline *b)
{
    for (int i = 0; i < b->member_count; i++)
        if (part_of(l, b->members[i])->ran && !is_of_older_version(run, &b->members[i]->stored))
            return false;
    return true;
}

/* For a run that has no results where the baseline has. Its own faults are on record already. */
static void check_absence(const lesson_check *l, lesson_run *own, const baseline *b)
{
    const stored_run *stored = &own->run->stored;
    const int row = table_find(stored->status, "lesson", l->name);
    complaint found = {.level = INCONCLUSIVE, .against = b};
    if (same(stored_status(stored, l->name), "skipped"))
        found.text = format("it ran in %s, and was skipped here: %s", b->name,
                            table_text(stored->status, row, "reason"));
    else if (row < 0 && b->kind != REFERENCE && profile_has(stored->folder, "status") &&
             !stored_is_unfinished(stored) && same(own->run->selection, b->members[0]->selection) &&
             !came_later(l, stored, b))
        found.text = format("it ran in %s, and is missing here", b->name);
    if (found.text)
        complain(own, EVIDENCE, found);
}

static void check_revision(const lesson_check *l, const baseline *b, int revision)
{
    OWNED result_list *lists = allocate((size_t)b->member_count, sizeof *lists);
    lesson_run *only = NULL;
    int count = 0;
    for (int i = 0; i < b->member_count; i++)
        if (serves(part_of(l, b->members[i]), revision)) {
            only = part_of(l, b->members[i]);
            lists[count++] = only->results;
        }
    const double rank = b->kind == FASTEST_PEERS ? 0.1 : 0.5;
    standard base = {0}; /* it takes a sort of all the members' results, so only if it is needed */
    for (int i = 0; i < b->judged_count; i++) {
        lesson_run *own = part_of(l, b->judged[i]);
        if (!own->ran || own->revision != revision || (count == 1 && own == only))
            continue;
        if (count == 0 || (b->kind == FASTEST_PEERS && own->has_reference))
            continue;
        if (!base.rules)
            base = standard_from(lists, count, rank, l->rules, revision);
        const int before = own->run->against_peers;
        check_results(l, own, b, &base);
        check_claims(l, own, b);
        own->has_reference |= b->kind == REFERENCE;
        own->has_peers |= b->kind == PEERS;
        /* A baseline of one run is compared too, if only from the other side. */
        if (count == 1 && b->kind == PEERS && i == 0)
            only->run->against_peers += own->run->against_peers - before;
    }
    standard_free(&base);
}

static void check_against(const lesson_check *l, const baseline *b)
{
    bool has_lesson = false;
    for (int i = 0; i < b->member_count; i++)
        has_lesson |= part_of(l, b->members[i])->ran;
    /* Each revision among the judged runs, from the lowest up. */
    for (int done = 0, next = 0; has_lesson; done = next) {
        for (int i = 0; i < b->judged_count; i++) {
            const int revision = part_of(l, b->judged[i])->revision;
            if (revision > done && (next == done || revision < next))
                next = revision;
        }
        if (next == done)
            break;
        check_revision(l, b, next);
    }
    for (int i = 0; i < b->judged_count && has_lesson && b->kind != FASTEST_PEERS; i++)
        if (!part_of(l, b->judged[i])->ran)
            check_absence(l, part_of(l, b->judged[i]), b);
}

static bool beyond_its_limit(const lesson_check *l, const lesson_run *own)
{
    for (int i = 0; i < own->results.count && !own->results.at[i].variant; i++) {
        const result *figure = &own->results.at[i];
        const result_rule rule =
            result_rule_for(l->rules, own->revision, figure->name, NULL, OF_CARD);
        if (100 * figure->value / figure->nominal > rule.highest_pct)
            return true;
    }
    return false;
}

static void open_lesson(const lesson_check *l, lesson_run *own)
{
    const stored_run *stored = &own->run->stored;
    const char *status = stored_status(stored, l->name);
    const bool listed = !same(status, "NaN"), has_table = profile_has(stored->folder, l->name);
    own->revision = comparable_revision(l->rules, stored_revision(stored, l->name));
    if (!listed && profile_has(stored->folder, "status") && !stored_is_unfinished(stored) &&
        (has_table || table_find(stored->summary, "lesson", l->name) >= 0))
        add_reason(own->run, INCONCLUSIVE, l->name, "status.tsv does not say how it ended");
    own->ran = has_measurements(own->run) && has_table && (!listed || same(status, "ok")) &&
               !stored_note(stored, l->name, "shared");
    if (!own->ran)
        return;
    own->results = results_read(own->run, l->name);
    own->claims = claims_read(own->run, l->name);
    own->suspect = beyond_its_limit(l, own);
}

static void report_complaints(const lesson_check *l, lesson_run *own)
{
    for (int kind = 0; kind < COMPLAINT_KINDS; kind++) {
        OWNED char *text = own->complaints[kind].text;
        const int others = own->complaints[kind].count - 1;
        if (!text)
            continue;
        OWNED char *more = others ? format(", and %d more like it", others) : format("%s", "");
        add_reason(own->run, own->complaints[kind].level, l->name, "%s%s", text, more)
            ->may_be_chance = kind != EVIDENCE;
    }
}

void check_lesson(const health_check *check, const char *lesson)
{
    const int total = check->count + check->reference_count;
    OWNED lesson_run *runs = allocate((size_t)total, sizeof *runs);
    const lesson_check l = {check, lesson, rules_of(check->lessons, lesson), runs};
    for (int i = 0; i < total; i++)
        stored_read_ahead(&check->runs[i].stored, lesson);
    for (int i = 0; i < total; i++) {
        runs[i].run = &check->runs[i];
        open_lesson(&l, &runs[i]);
    }
    for (int i = 0; i < check->baselines.count; i++)
        check_against(&l, &check->baselines.at[i]);
    for (int i = 0; i < total; i++)
        report_complaints(&l, &runs[i]);
    for (int i = 0; i < total; i++) {
        results_free(&runs[i].results);
        claims_free(&runs[i].claims);
    }
}
