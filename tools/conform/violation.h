/* violation.h: a litmus program that the library failed, as a finding and as a bug report. */
#ifndef MPISIM_VIOLATION_H
#define MPISIM_VIOLATION_H

#include "checker/findings/diagnostic.h"
#include "tools/conform/litmus_test.h"

struct diagnostic *violation_diagnose(const struct litmus_test *litmus_test);

/* Writes a program that needs nothing of mpisim, and whose first comments tell what is wrong. */
bool violation_write_program(const struct litmus_test *litmus_test, const struct library *library,
                             const char *path, GError **error);

#endif
