/* system_call.h: enters the kernel past the C library, and past whatever stands in front of that.
 */
#ifndef MPISIM_SYSTEM_CALL_H
#define MPISIM_SYSTEM_CALL_H

#include <sys/syscall.h>

/* Returns an error as its negative, and leaves errno alone. */
static inline long system_call(long number, long first, long second, long third, long fourth)
{
#ifdef __aarch64__
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third, x3 __asm__("x3") = fourth;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
    return x0;
#else
    register long r10 __asm__("r10") = fourth;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(first), "S"(second), "d"(third), "r"(r10)
                     : "rcx", "r11", "memory");
    return number;
#endif
}

#endif
