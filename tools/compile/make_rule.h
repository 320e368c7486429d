/* make_rule.h: reads the rule, in the syntax of make, in which a compiler lists its inputs. */
#ifndef MPISIM_MAKE_RULE_H
#define MPISIM_MAKE_RULE_H

#include <glib.h>

/* The names after the colon, without their escapes. The caller frees them. */
GStrv make_rule_prerequisites(const char *text);

#endif
