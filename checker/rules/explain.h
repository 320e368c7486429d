/* explain.h: the rule table as a reference. */
#ifndef MPISIM_EXPLAIN_H
#define MPISIM_EXPLAIN_H

#include "checker/rules/rule.h"
#include "checker/text/terminal.h"

/* The rule, its place in the standard, and a wrong and a right program. */
void explain_rule(struct page *page, const struct rule *rule);

/* Lists, by class, the rules whose name or class contains `word`. Returns how many there are. */
int explain_list(struct page *page, const char *word);

/* The text of docs/reference/rules.md. */
void explain_markdown(struct page *page);

#endif
