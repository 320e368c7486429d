/* _Fork, which came with glibc 2.34. Before that, libraries' fork handlers cannot be kept out. */
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern pid_t __real__Fork(void) __attribute__((weak));
pid_t __fork(void); /* fork, without the wrapper that libmpisim has for the program */

pid_t __wrap__Fork(void)
{
    return __real__Fork ? __real__Fork() : __fork();
}
/* NOLINTEND(bugprone-reserved-identifier) */
