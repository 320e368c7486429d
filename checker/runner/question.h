/* question.h: a choice, put into words for a person. */
#ifndef MPISIM_QUESTION_H
#define MPISIM_QUESTION_H

#include "checker/text/terminal.h"
#include "core/world/interface/chooser.h"

/* Where the rank is, and a line for each answer that is possible now. */
void question_print(struct page *page, const struct choice *choice, guint number);

/* False if `text` is no answer to it. A source that has not sent yet is one. */
bool question_read_answer(const struct choice *choice, const char *text, int *answer);

#endif
