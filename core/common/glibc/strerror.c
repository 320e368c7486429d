/* strerrordesc_np, which came with glibc 2.32: the description in English, whatever the locale. */
#include <locale.h>
#include <string.h>

const char *strerrordesc_np(int number) /* NOLINT(readability-inconsistent-declaration-*) */
{
    /* glibc has this locale ready, and so needs neither memory nor freelocale. */
    return strerror_l(number, newlocale(LC_ALL_MASK, "C", NULL));
}
