/* filter.h: writes a seccomp filter. The first rule that a call meets gives its verdict. */
#ifndef MPISIM_FILTER_H
#define MPISIM_FILTER_H

#include "core/common/base.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined __x86_64__
#define FILTER_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined __aarch64__
#define FILTER_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define FILTER_ARCHITECTURE 0
#endif

enum { FILTER_STEP_LIMIT = 256 };

struct filter {
    struct sock_filter steps[FILTER_STEP_LIMIT];
    unsigned short count;
};

enum condition_test { HAS_NONE_OF, HAS_ANY_OF, EQUALS, IS_AT_LEAST };

/* Gives a call its verdict if the low half of one argument passes a test. */
struct condition {
    uint32_t call, argument;
    enum condition_test test;
    uint32_t value, verdict;
};

static inline void filter_add(struct filter *filter, struct sock_filter step)
{
    if (filter->count == FILTER_STEP_LIMIT)
        abort();
    filter->steps[filter->count++] = step;
}

static inline void filter_load(struct filter *filter, size_t offset)
{
    filter_add(filter, (struct sock_filter){BPF_LD | BPF_W | BPF_ABS, 0, 0, (uint32_t)offset});
}

static inline void filter_end(struct filter *filter, uint32_t verdict)
{
    filter_add(filter, (struct sock_filter){BPF_RET | BPF_K, 0, 0, verdict});
}

/* `foreign` is the verdict for the calls of another architecture. */
static inline void filter_begin(struct filter *filter, uint32_t foreign)
{
    filter->count = 0;
    filter_load(filter, offsetof(struct seccomp_data, arch));
    filter_add(filter, (struct sock_filter){BPF_JMP | BPF_JEQ, 1, 0, FILTER_ARCHITECTURE});
    filter_end(filter, foreign);
    filter_load(filter, offsetof(struct seccomp_data, nr));
}

static inline void filter_add_call(struct filter *filter, uint32_t call, uint32_t verdict)
{
    filter_add(filter, (struct sock_filter){BPF_JMP | BPF_JEQ, 0, 1, call});
    filter_end(filter, verdict);
}

static inline void filter_add_condition(struct filter *filter, struct condition condition)
{
    static const uint16_t jumps[] = {[HAS_NONE_OF] = BPF_JSET,
                                     [HAS_ANY_OF] = BPF_JSET,
                                     [EQUALS] = BPF_JEQ,
                                     [IS_AT_LEAST] = BPF_JGE};
    bool is_negated = condition.test == HAS_NONE_OF;
    filter_add(filter, (struct sock_filter){BPF_JMP | BPF_JEQ, 0, 4, condition.call});
    filter_load(filter,
                offsetof(struct seccomp_data, args) + condition.argument * sizeof(uint64_t));
    filter_add(filter, (struct sock_filter){BPF_JMP | jumps[condition.test], is_negated,
                                            !is_negated, condition.value});
    filter_end(filter, condition.verdict);
    filter_load(filter, offsetof(struct seccomp_data, nr));
}

/* Returns what seccomp does. */
static inline int filter_install(struct filter *filter, unsigned flags)
{
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                        &(struct sock_fprog){filter->count, filter->steps});
}

#endif
