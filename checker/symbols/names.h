/* names.h: functions' names as people write them. Results are interned; NULL gives NULL. */
#ifndef MPISIM_NAMES_H
#define MPISIM_NAMES_H

/* Demangled, without parameters, and without suffixes such as ".cold" and "@@GLIBC_2.34". */
const char *name_of_symbol(const char *symbol);

/* Such a name without a template's arguments and return type, and "module::procedure" for
 * gfortran's "__module_MOD_procedure". */
const char *name_shorten(const char *name);

#endif
