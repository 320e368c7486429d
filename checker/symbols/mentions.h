/* mentions.h: a clue to a function that has neither a symbol nor debug information.
 * Assertions, timers and gfortran's run-time checks leave the names of files and functions in
 * stripped code, as strings. Only x86-64 code is read. */
#ifndef MPISIM_MENTIONS_H
#define MPISIM_MENTIONS_H

#include <libelf.h>
#include <stdint.h>

/* A string that the function at the address uses, to search its source for: a source file's name,
 * or else an identifier, or else any words; of those the nearest. Interned, or NULL. */
const char *mention_near(Elf *file, uint64_t address);

#endif
