/* unit.h: cmocka, with the headers that it needs before it. */
#ifndef MPISIM_UNIT_H
#define MPISIM_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
