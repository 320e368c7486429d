/* command.h: the commands of mpisim, and the parsing of their options.
 * A new command is a file that defines a struct command, and a row in the table of main.c. */
#ifndef MPISIM_COMMAND_H
#define MPISIM_COMMAND_H

#include "checker/report/report.h"

struct command {
    const char *name;
    const char *operands; /* "PROGRAM [ARGS]" */
    const char *summary;  /* one line, for `mpisim --help` */
    const char *examples; /* indented lines, for the command's own --help */
    bool runs_program;    /* options stop at the first operand */
    bool simulates;       /* it starts ranks, so it runs below a keeper */
    bool launches;        /* it runs programs under a real library */

    /* argv[0] is the command's name. Returns the exit status. */
    int (*main)(const struct command *command, int argc, char **argv);
};

#define OPTION_GROUPS(...) ((GOptionGroup *[]){__VA_ARGS__, NULL})

/* A group that holds `entries`, which end with G_OPTION_ENTRY_NULL. Use G_OPTION_ARG_FILENAME for
 * text, since it takes any bytes. */
GOptionGroup *command_options(const char *title, const GOptionEntry *entries);

/* Parses and frees the groups, and returns the operands: a NULL-terminated part of `argv`.
 * It exits after --help, and after a mistake. A command that simulates or launches gets --max-time,
 * and from here on heeds core/system/interruption.h. */
char **command_parse(const struct command *command, char **argv, GOptionGroup **groups);

/* Says what is wrong with the command line, and exits with EXIT_UNABLE. */
_Noreturn void command_misused(const struct command *command, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Prints the error and frees it. Returns EXIT_UNABLE. */
int command_fail(GError *error);

#endif
