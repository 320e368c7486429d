#include "core/rank/collective/op_freedom.h"

#include "core/rank/call/gap.h"
#include "core/rank/call/memory.h"
#include "core/rank/datatype/typemap.h"
#include "core/rank/process/isolation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uthash.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    ALWAYS_TRIED = 32, /* reductions of one line; after those, each power of two */
    PIECES_TRIED = 256,
    STACK_BYTES_SET = 4096,
};

enum freedom { FREEDOM_NONE, FREEDOM_PIECES, FREEDOM_BRACKETING, FREEDOM_ORDER };

/* Where to cut a list of operands into the two halves that are combined last. */
enum bracketing { FROM_THE_RIGHT, FROM_THE_LEFT, AS_A_TREE };
enum order { BY_RANK, REVERSED, ROTATED };

static const struct folding {
    enum freedom freedom;
    enum bracketing bracketing;
    enum order order;
    const char *words;
} foldings[] = {
    {FREEDOM_NONE, FROM_THE_RIGHT, BY_RANK},
    {FREEDOM_PIECES, FROM_THE_RIGHT, BY_RANK, "it is given one element at a time"},
    {FREEDOM_BRACKETING, FROM_THE_LEFT, BY_RANK, "it computes (a op b) op c, not a op (b op c)"},
    {FREEDOM_BRACKETING, AS_A_TREE, BY_RANK, "it combines the ranks in pairs"},
    {FREEDOM_ORDER, FROM_THE_RIGHT, REVERSED, "it takes the ranks in reverse order"},
    {FREEDOM_ORDER, FROM_THE_RIGHT, ROTATED, "it takes the first rank last"},
    /* An element that the function skips is right by luck if the last rank has the maximum. */
    {FREEDOM_PIECES, FROM_THE_RIGHT, REVERSED,
     "it is given one element at a time, with the ranks in reverse order"},
};

struct experiment {
    const struct op *op;
    const struct operands *operands;
};

/* What the copy of the process tells. */
struct observations {
    const struct folding *volatile under_way; /* while the function runs */
    volatile int64_t calls;
    const struct folding *culprit;
    struct difference difference;
};

/* Room for the function's two arguments. */
struct workspace {
    const struct experiment *experiment;
    struct observations *observations;
    const struct folding *folding;
    struct buffer in, inout;
    int64_t first; /* of the operands' elements */
    int stack_filler;
};

/* Memory that cannot be reached begins `slack` bytes after the last element. */
static struct buffer map_buffer(struct datatype *type, int64_t count, int64_t slack)
{
    struct buffer buffer = {NULL, count, type};
    struct byte_span span = buffer_span(buffer);
    int64_t padding = type->lb + type->extent - type->true_lb - type->true_extent;
    int64_t end = span.end + larger(smaller(padding, INT16_MAX), 0) + slack;
    int64_t page = getpagesize(), usable = (end - span.start + INT16_MAX + page) & -page;
    char *memory = mmap(NULL, (size_t)(2 * usable), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory, (size_t)usable, PROT_READ | PROT_WRITE) != 0)
        _exit(1);
    intptr_t alignment = slack > 0 ? (intptr_t) _Alignof(max_align_t) : type->map->alignment;
    buffer.address = as_pointer(((intptr_t)memory + usable - end) & -alignment);
    return buffer;
}

static struct workspace workspace_new(const struct experiment *experiment,
                                      struct observations *observations, int64_t count,
                                      int64_t slack)
{
    struct datatype *type = experiment->operands->type;
    return (struct workspace){experiment, observations, &foldings[0],
                              map_buffer(type, count, slack), map_buffer(type, count, slack)};
}

/* What the function leaves unset in a struct of its own then shows, as it depends on this. */
__attribute__((noinline)) static void set_stack(int filler)
{
    char stack[STACK_BYTES_SET];
    memset(stack, filler, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

static void combine(const struct workspace *space, const unsigned char *in, unsigned char *inout)
{
    int64_t bytes = buffer_bytes(space->in);
    buffer_unpack(space->in, 0, bytes, in);
    buffer_unpack(space->inout, 0, bytes, inout);
    space->observations->calls++;
    space->observations->under_way = space->folding;
    set_stack(space->stack_filler);
    op_apply(space->experiment->op, space->in.address, space->inout);
    space->observations->under_way = NULL;
    buffer_pack(space->inout, 0, bytes, inout);
}

static const unsigned char *operand_at(const struct workspace *space, int place)
{
    const struct operands *operands = space->experiment->operands;
    enum order order = space->folding->order;
    int member = order == REVERSED  ? operands->members - 1 - place
                 : order == ROTATED ? (place + 1) % operands->members
                                    : place;
    return operands_at(operands, member, space->first);
}

/* Of the operands from `first` up to `end`. The caller frees it. */
static unsigned char *fold(const struct workspace *space, int first, int end)
{
    size_t bytes = (size_t)buffer_bytes(space->in);
    enum bracketing bracketing = space->folding->bracketing;
    if (bracketing == FROM_THE_RIGHT || end - first == 1) {
        unsigned char *total = memory_copy(operand_at(space, end - 1), bytes, 1);
        for (int place = end - 2; place >= first; place--)
            combine(space, operand_at(space, place), total);
        return total;
    }
    int width = bracketing == AS_A_TREE ? (end - first + 1) / 2 : 1;
    unsigned char *total = fold(space, first, first + width);
    for (first += width; first < end; first += width) {
        unsigned char *next = fold(space, first, (int)smaller(first + width, end));
        combine(space, total, next);
        free(total);
        total = next;
    }
    return total;
}

/* Whether the function makes the same of two results, as that argument and with any operand. */
static bool treats_alike(const struct workspace *whole, const unsigned char *usual,
                         const unsigned char *other, bool as_inout)
{
    struct workspace space = *whole;
    space.folding = &foldings[0];
    const struct operands *operands = space.experiment->operands;
    size_t bytes = (size_t)buffer_bytes(space.in);
    struct difference gravest = {0};
    for (int member = 0; member < operands->members && gravest.kind < DIFFERENCE_KEPT; member++) {
        const unsigned char *operand = operands_at(operands, member, 0);
        unsigned char *from_usual = memory_copy(as_inout ? usual : operand, bytes, 1);
        unsigned char *from_other = memory_copy(as_inout ? other : operand, bytes, 1);
        combine(&space, as_inout ? operand : usual, from_usual);
        combine(&space, as_inout ? operand : other, from_other);
        for (int64_t i = 0, at = 0; i < operands->count; i++, at += operands->type->size)
            difference_find(
                operands,
                (struct element_results){i, from_usual + at, from_usual + at, from_other + at},
                &gravest);
        free(from_usual);
        free(from_other);
    }
    return gravest.kind < DIFFERENCE_KEPT;
}

/* Compares a folding of the workspace's elements with those of the two whole results. */
static void compare(const struct workspace *space, const unsigned char *usual,
                    const unsigned char *repeated)
{
    const struct operands *operands = space->experiment->operands;
    unsigned char *other = fold(space, 0, operands->members);
    int64_t size = operands->type->size;
    struct difference gravest = {0};
    bool follows_lists = true;
    for (int64_t i = 0, at = space->first; i < space->in.count; i++, at++) {
        struct element_results results = {at, usual + at * size, repeated + at * size,
                                          other + i * size};
        struct difference found = {0};
        difference_find(operands, results, &found);
        if (found.kind >= DIFFERENCE_KEPT && follows_lists)
            follows_lists = difference_may_follow_list(operands, results, found.byte);
        if (found.kind > gravest.kind)
            gravest = found;
    }
    if (space->folding->freedom == FREEDOM_PIECES) {
        /* Pieces leave each value where it was, so there is no other that they could keep. */
        if (gravest.kind > DIFFERENCE_UNSTEADY)
            gravest.kind = DIFFERENCE_COMPUTED;
    } else if (gravest.kind >= DIFFERENCE_KEPT && follows_lists &&
               (treats_alike(space, usual, other, false) ||
                treats_alike(space, usual, other, true))) {
        /* What lies past the end of a list, where the function never looks, is left over. */
        gravest.kind = DIFFERENCE_KEPT_BYTES;
    }
    free(other);
    if (gravest.kind > space->observations->difference.kind) {
        space->observations->difference = gravest;
        space->observations->culprit = space->folding;
    }
}

static void compare_pieces(const struct workspace *whole, const unsigned char *usual,
                           const unsigned char *repeated)
{
    struct workspace piece = workspace_new(whole->experiment, whole->observations, 1, 0);
    piece.folding = whole->folding;
    int64_t count = whole->in.count, tried = smaller(count, PIECES_TRIED);
    for (int64_t i = 0; i < tried; i++) {
        piece.first = i * (count - 1) / (tried - 1);
        compare(&piece, usual, repeated);
    }
}

static bool is_open(const struct experiment *experiment, enum freedom freedom)
{
    return (freedom == FREEDOM_PIECES && experiment->operands->count > 1) ||
           (freedom == FREEDOM_BRACKETING && experiment->operands->members > 2) ||
           (freedom == FREEDOM_ORDER && experiment->op->commutative);
}

static struct workspace whole_workspace(const struct experiment *experiment, void *observations)
{
    return workspace_new(experiment, observations, experiment->operands->count, INT16_MAX);
}

/* The whole results in that order, with two kinds of stack. The caller frees them. */
static void fold_twice(struct workspace *space, enum order order, unsigned char *results[2])
{
    static const struct folding plain[] = {[BY_RANK] = {FREEDOM_NONE, FROM_THE_RIGHT, BY_RANK},
                                           [REVERSED] = {FREEDOM_NONE, FROM_THE_RIGHT, REVERSED}};
    space->folding = &plain[order];
    for (int i = 0; i < 2; i++) {
        space->stack_filler = i * UINT8_MAX;
        free(results[i]);
        results[i] = fold(space, 0, space->experiment->operands->members);
    }
    space->stack_filler = 0;
}

static void try_foldings(const void *context, void *notes)
{
    const struct experiment *experiment = context;
    struct workspace space = whole_workspace(experiment, notes);
    unsigned char *results[2] = {0};
    fold_twice(&space, BY_RANK, results);
    const struct difference *gravest = &space.observations->difference;
    for (size_t i = 0; i < COUNT_OF(foldings) && gravest->kind < DIFFERENCE_COMPUTED; i++) {
        const struct folding *folding = &foldings[i];
        if (!is_open(experiment, folding->freedom) ||
            (folding->order != BY_RANK && !is_open(experiment, FREEDOM_ORDER)))
            continue;
        if (folding->freedom == FREEDOM_PIECES && folding->order != BY_RANK)
            fold_twice(&space, folding->order, results);
        space.folding = folding;
        if (folding->freedom == FREEDOM_PIECES)
            compare_pieces(&space, results[0], results[1]);
        else
            compare(&space, results[0], results[1]);
    }
    free(results[0]);
    free(results[1]);
}

/* As many calls as led to a failure, but all in the usual way. */
static void repeat_usual_folding(const void *context, void *notes)
{
    struct workspace space = whole_workspace(context, notes);
    int64_t calls = space.observations->calls;
    for (space.observations->calls = 0; space.observations->calls < calls;)
        free(fold(&space, 0, space.experiment->operands->members));
}

static struct op_freedom_rules rule_of(enum freedom freedom, enum difference_kind kind)
{
    if (freedom == FREEDOM_PIECES)
        return RULE_OP_DEPENDS_ON_PIECES;
    if (kind == DIFFERENCE_KEPT)
        return RULE_OP_KEEPS_EITHER_VALUE;
    return freedom == FREEDOM_BRACKETING ? RULE_OP_NOT_ASSOCIATIVE : RULE_OP_NOT_COMMUTATIVE;
}

static void report_difference(const struct op *op, const struct observations *seen, site_id site)
{
    const struct difference *difference = &seen->difference;
    char value[2 * VALUE_TEXT_BYTES + sizeof "the value at byte  of element "] = "";
    if (difference->byte > 0)
        stpcpy(stpcpy(stpcpy(value, "the value at byte "), DECIMAL(difference->byte)), " of ");
    stpcpy(stpcpy(strchr(value, '\0'), "element "), DECIMAL(difference->element));
    call_fault_at(rule_of(seen->culprit->freedom, difference->kind),
                  AT(.here = site, .made = op->object.made_at), .way = seen->culprit->words,
                  .value = value, .usual = difference->usual, .other = difference->other,
                  .fatal_way = NULL);
}

/* Returns whether there is any use in trying again. */
static bool conduct(const struct experiment *experiment, site_id site)
{
    struct observations seen = {0};
    enum isolation_end end = isolation_run(try_foldings, experiment, &seen, sizeof seen);
    const struct folding *fatal = end == ISOLATION_FAILED ? seen.under_way : NULL;
    enum difference_kind kind = seen.difference.kind;
    if (seen.culprit && kind >= DIFFERENCE_KEPT) {
        report_difference(experiment->op, &seen, site);
        return false;
    }
    if (fatal && fatal->freedom != FREEDOM_NONE &&
        isolation_run(repeat_usual_folding, experiment, &seen, sizeof seen) == ISOLATION_RETURNED) {
        call_fault_at(rule_of(fatal->freedom, DIFFERENCE_COMPUTED),
                      AT(.here = site, .made = experiment->op->object.made_at), .way = NULL,
                      .value = NULL, .usual = NULL, .other = NULL, .fatal_way = fatal->words);
        return false;
    }
    if (end != ISOLATION_RETURNED)
        call_gap("the reduction function was not tried on other pieces and in other orders, since "
                 "it cannot run apart from the program");
    else if (kind != DIFFERENCE_NONE)
        call_gap("the result of the reduction function varies in bytes that were taken for "
                 "padding, for the unused end of a list, or for never set");
    return end == ISOLATION_RETURNED;
}

/* The reductions of one line with one function. */
struct op_use {
    struct op_use_key {
        any_function *function;
        uintptr_t site;
    } key;
    uint64_t count, latest_digest;
    bool is_settled;
    UT_hash_handle hh;
};

static struct op_use *use_of(struct op_use_key key)
{
    static struct op_use *uses;
    struct op_use *use;
    HASH_FIND(hh, uses, &key, sizeof key, use);
    if (!use) {
        use = memory_new(1, sizeof *use);
        use->key = key;
        HASH_ADD(hh, uses, key, sizeof key, use);
    }
    return use;
}

void op_freedom_check(const struct op *op, const struct operands *operands, site_id site)
{
    struct experiment experiment = {op, operands};
    if (operands->members < 2 ||
        !(is_open(&experiment, FREEDOM_PIECES) || is_open(&experiment, FREEDOM_BRACKETING) ||
          is_open(&experiment, FREEDOM_ORDER)))
        return;
    struct op_use *use = use_of((struct op_use_key){op->function, site});
    if (use->is_settled)
        return;
    size_t bytes = (size_t)(operands_at(operands, operands->members, 0) - operands->streams);
    uint64_t digest =
        XXH3_64bits_withSeed(operands->streams, bytes, 2 * operands->count + op->commutative);
    if (digest == use->latest_digest)
        return;
    use->latest_digest = digest;
    use->count++;
    if (use->count <= ALWAYS_TRIED || (use->count & (use->count - 1)) == 0)
        use->is_settled = !conduct(&experiment, site);
    else if (use->count == ALWAYS_TRIED + 1)
        call_gap("after the first %d reductions, only some were tried on other pieces and in other "
                 "orders",
                 ALWAYS_TRIED);
}
