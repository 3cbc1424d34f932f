/* Claims that a baseline confirmed and a run does not. */
#ifndef WARPSCOPE_CLAIM_CHANGES_H
#define WARPSCOPE_CLAIM_CHANGES_H

#include "compare/assessment.h"

typedef struct {
    const char *point, *column, *text; /* these tell it from every other */
    char *objection; /* NULL if it is confirmed; otherwise what was found, in words */
    bool contradicted, on_time;
    double missed_pct; /* how far the measurement lies beyond what the claim allows */
} claim_outcome;

typedef struct {
    claim_outcome *at; /* sorted */
    int count;
    table *stored; /* which holds their texts */
} claim_list;

/* Leaves out the claims that lack only a counter or a trace, which many users are denied. */
claim_list claims_read(assessment *run, const char *lesson);
void claims_free(claim_list *list);

bool claims_confirm(const claim_list *list, const claim_outcome *like);

#endif
