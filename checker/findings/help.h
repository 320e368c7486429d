/* help.h: picks the advice of a rule that fits the case. Private to this folder. */
#ifndef MPISIM_HELP_H
#define MPISIM_HELP_H

#include "checker/findings/diagnostic.h"
#include "core/world/interface/subject.h"

/* A template, or NULL. It follows the subject of the main span, or else the language of the call.
 */
const char *help_choose(const struct diagnostic *diagnostic, const struct subject *subject);

/* HELP_CASES for C, C++ and what is not known. */
enum help_case diagnostic_language(const struct diagnostic *diagnostic);

#endif
