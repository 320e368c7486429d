/* wording.h: fills in the templates of the rule table.
 *
 *     {tag}         an argument of the finding, by any name; the generator makes it a position
 *     {own_tag}     in a label, an argument that each location has for itself
 *     {call}        the MPI call at the main location; in a label, {own_call} is the one there
 *     {ranks}       "ranks 0-3": all that are concerned, or in a label those at its location
 *     {count}       how often it happened
 *     {functions}   the functions at the related locations that are no MPI calls
 *     {object}      "communicator", "window" or "file": what the main location's call is on
 *     {X^}          the number that a 32-bit int turns into X; empty unless X is far below 0
 *     {X?text}      the text and then X, unless X is empty
 *     {X|one|many}  a word that agrees with the number X, which is any of the above */
#ifndef MPISIM_WORDING_H
#define MPISIM_WORDING_H

#include "checker/findings/ranks.h"
#include "core/common/base.h"

struct wording {
    char *const *arguments; /* ends with NULL */
    const char *call, *own_call;
    const GArray *ranks;
    uint64_t count;
    const char *functions, *object;
};

/* The caller frees the result. */
char *wording_fill(const char *pattern, const struct wording *wording);

/* The same, but NULL if the template is NULL or uses an argument that is empty or missing. */
char *wording_fill_optional(const char *pattern, const struct wording *wording);

#endif
