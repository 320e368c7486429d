/* rule.h: the rule table, which generate.lua makes from the Lua files beside it. */
#ifndef MPISIM_RULE_H
#define MPISIM_RULE_H

#include "checker/text/terminal.h"
#include "rule_ids.h"

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITIES };

/* Two versions of a small program. All NULL if the rule has none. */
struct rule_example {
    const char *file;    /* its name in tests/rules */
    const char *command; /* the arguments of mpisim that check it */
    const char *wrong, *right;
};

/* Cases for which a rule may have advice of their own. */
enum help_case {
    HELP_FORTRAN,
    HELP_PYTHON,
    HELP_LUA,
    HELP_WINDOW,
    HELP_FILE,
    HELP_COLLECTIVE,
    HELP_CASES
};

/* `message`, `labels`, `notes` and `help` are templates: see checker/findings/wording.h. */
struct rule {
    const char *name;
    const char *class;
    enum severity severity;
    const char *error;    /* NULL if the call goes on */
    const char *standard; /* a section of MPI 5.0, or NULL */
    const char *message;
    const char *const *labels, *const *notes; /* each ends with NULL */
    const char *help;                         /* or NULL */
    const char *help_for[HELP_CASES];         /* in its place, where not NULL */
    const char *explanation;
    struct rule_example example;

    /* Consequences of this rule, which are not reported beside it: anywhere in the same run, or
     * only at a source line that both name. Each list ends with RULE_COUNT. */
    const enum rule_id *supersedes, *supersedes_here;
};

/* Indexed by enum rule_id, which is in the order of the names. */
extern const struct rule rules[RULE_COUNT];

struct rule_class {
    const char *name, *covers;
};

/* Ends with a NULL name. */
extern const struct rule_class rule_classes[];

/* RULE_COUNT if there is no such rule. Letter case does not matter. */
enum rule_id rule_named(const char *name);

const char *severity_name(enum severity severity);
enum style severity_style(enum severity severity);

#endif
