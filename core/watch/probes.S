/* The assembler reads this before a watched program's own code. Calling a hook costs more than the
 * test inside it, so each call becomes that test, and a call only if it fails. An access to a
 * window that continues its streak needs no call either. */
#include "core/wire/watch_filter.h"

#ifdef __x86_64__
/* Link-time optimisation names this file twice. */
.ifndef .Lmpisim_probed
.set .Lmpisim_probed, 0

.macro mpisim_probe hook, half, bytes
    leal (, %rdi, 1 << (32 - FILTER_INDEX_BITS - FILTER_GRANULE_BITS)), %eax
    shrl $(32 - FILTER_INDEX_BITS), %eax
    .if \bytes == 16
        cmpw $0, (FILTER_ADDRESS + \half * FILTER_HALF_BYTES)(%rax)
    .else
        cmpb $0, (FILTER_ADDRESS + \half * FILTER_HALF_BYTES)(%rax)
    .endif
    je .Lmpisim_clear\@
    leaq .Lmpisim_clear\@(%rip), %rdx
    movl %edx, %eax
    andl $(STREAK_CALLER_MASK), %eax
    leal (FILTER_ADDRESS + STREAKS_OFFSET + \half * STREAK_BYTES)(, %rax, 2 * STREAK_BYTES / 16), %eax
    cmpq %rdi, STREAK_END_AT(%rax)
    jne .Lmpisim_call\@
    cmpq %rdx, (%rax)
    jne .Lmpisim_call\@
    leaq \bytes(%rdi), %rdx
    cmpq STREAK_LIMIT_AT(%rax), %rdx
    jg .Lmpisim_call\@
    movq %rdx, STREAK_END_AT(%rax)
    jmp .Lmpisim_clear\@
.Lmpisim_call\@:
    callq \hook
.Lmpisim_clear\@:
    .set .Lmpisim_probed, 1
.endm

.macro call target:vararg
    .set .Lmpisim_probed, 0
    .irp bytes, 8, 4, 1, 2, 16
        .irp linkage, @PLT,
            .ifc "\target", "__tsan_read\bytes\linkage"
                mpisim_probe \target, 0, \bytes
            .endif
            .ifc "\target", "__tsan_write\bytes\linkage"
                mpisim_probe \target, 1, \bytes
            .endif
        .endr
    .endr
    .if !.Lmpisim_probed
        callq \target
    .endif
.endm
.endif
#endif
