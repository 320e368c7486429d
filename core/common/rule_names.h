/* rule_names.h: a rule's arguments and labels by name, so that the compiler checks them.
 * RULE_INVALID_TAG, from the generated rule_ids.h, is a struct. Its `id` is RULE_ID_INVALID_TAG,
 * and its type has the names. Rules of one family have one type, so code can choose among them. */
#ifndef MPISIM_RULE_NAMES_H
#define MPISIM_RULE_NAMES_H

#include "core/common/base.h"

#pragma GCC diagnostic error "-Woverride-init"
#pragma GCC diagnostic error "-Wint-conversion"
#if __has_attribute(designated_init)
#pragma GCC diagnostic error "-Wdesignated-init"
#define BY_NAME __attribute__((designated_init))
#else
#define BY_NAME
#endif

/* What a rank gives for a label: see struct fault. */
typedef uint64_t rule_site;

/* The label's position. A first label without a name is called `here`. */
#define LABEL(rule, name) ((int)(offsetof(typeof(*(rule).labels), name) / sizeof(rule_site)))

/* From `.tag = DECIMAL(tag), ...`, the list that a finding carries. It lasts for the enclosing
 * block. Every argument must be given; NULL leaves out the notes and labels that use it. */
#define RULE_ARGUMENTS(rule, ...) LIST_BY_NAME(typeof(*(rule).arguments), __VA_ARGS__)
#define OWN_ARGUMENTS(rule, ...) LIST_BY_NAME(typeof(*(rule).own_arguments), __VA_ARGS__)

#define LIST_BY_NAME(type, ...)                                                                    \
    list_of_fields((const char *[NUMBER_OF(__VA_ARGS__) + 1]){0}, &(type){__VA_ARGS__},            \
                   ASSERTING(sizeof(type) == NUMBER_OF(__VA_ARGS__) * sizeof(char *),              \
                             "an argument of the rule is missing") +                               \
                       sizeof(type))
#define NUMBER_OF(...) NINTH(__VA_ARGS__ __VA_OPT__(, ) 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define ASSERTING(condition, problem) sizeof(struct { _Static_assert(condition, problem); })

SELDOM const char *const *list_of_fields(const char **list, const void *fields, size_t bytes);

#endif
