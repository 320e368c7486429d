/* generate.c: builds a program from exchanges that fit, and then disturbs their order a little. */
#include "core/wire/collective.h"
#include "tests/unit/toy/toy.h"

#include <mpi.h>
#include <stdio.h>

enum feature {
    COLLECTIVES,
    PROBES,
    REQUESTS,
    POLLS,
    CANCELS,
    STARTALLS,
    CLAIMS,
    BRANCHES,
    FEATURES
};

struct generator {
    GRand *random;
    struct toy toy;
    bool has[FEATURES];
};

static int below(struct generator *generator, int bound)
{
    return g_rand_int_range(generator->random, 0, bound);
}

static bool one_in(struct generator *generator, int odds)
{
    return below(generator, odds) == 0;
}

static bool uses(struct generator *generator, enum feature feature, int odds)
{
    return generator->has[feature] && one_in(generator, odds);
}

static void add(struct generator *generator, int rank, struct toy_instruction instruction)
{
    struct toy *toy = &generator->toy;
    if (toy->lengths[rank] < TOY_LENGTH)
        toy->code[rank][toy->lengths[rank]++] = instruction;
    toy->codes_used |= 1U << instruction.code;
    toy->flags_used |= instruction.flags;
}

static unsigned poll_flags(struct generator *generator)
{
    return !uses(generator, POLLS, 2) ? 0
           : one_in(generator, 2)     ? TOY_POLLS
                                      : TOY_POLLS | TOY_LOOPS;
}

static void add_transfer(struct generator *generator, int rank, struct toy_instruction transfer)
{
    if (uses(generator, CANCELS, 4))
        transfer.flags |= TOY_NONBLOCKING | TOY_CANCELLED_LATER;
    else if (uses(generator, REQUESTS, 2))
        transfer.flags |= TOY_NONBLOCKING;
    add(generator, rank, transfer);
    if (transfer.flags & TOY_CANCELLED_LATER)
        add(generator, rank, (struct toy_instruction){TOY_CANCEL});
    else if (transfer.flags & TOY_NONBLOCKING && one_in(generator, 2))
        add(generator, rank,
            (struct toy_instruction){TOY_WAIT, 0, below(generator, 3), poll_flags(generator)});
}

static void add_message(struct generator *generator)
{
    int ranks = generator->toy.ranks;
    int to = one_in(generator, 2) ? 0 : below(generator, ranks);
    int from = (to + 1 + below(generator, ranks - 1)) % ranks;
    struct toy_instruction send = {TOY_SEND, to, one_in(generator, 4),
                                   one_in(generator, 6) ? TOY_SYNCHRONOUS : 0};
    struct toy_instruction receive = {TOY_RECEIVE, one_in(generator, 3) ? from : MPI_ANY_SOURCE,
                                      one_in(generator, 4) ? MPI_ANY_TAG : send.tag};
    if (uses(generator, STARTALLS, 3)) {
        int rank = one_in(generator, 2) ? from : to;
        struct toy_instruction twice = rank == from ? send : receive;
        twice.flags |= TOY_NONBLOCKING;
        add(generator, rank, (struct toy_instruction){TOY_STARTALL});
        add(generator, rank, twice);
        twice.tag = one_in(generator, 2) ? twice.tag : 1;
        add(generator, rank, twice);
        add(generator, rank == from ? to : from, rank == from ? receive : send);
        send.tag = receive.tag = twice.tag == MPI_ANY_TAG ? 0 : twice.tag;
        add(generator, rank == from ? to : from, rank == from ? receive : send);
        return;
    }
    add_transfer(generator, from, send);
    if (uses(generator, PROBES, 2)) {
        struct toy_instruction probe = {TOY_PROBE, receive.peer, receive.tag,
                                        poll_flags(generator)};
        add(generator, to, probe);
        if (probe.flags != TOY_POLLS)
            receive.peer = TOY_LAST_SOURCE;
    }
    add_transfer(generator, to, receive);
    if (uses(generator, BRANCHES, 4)) {
        add(generator, to, (struct toy_instruction){TOY_SEND, TOY_LAST_SOURCE, 2});
        add(generator, from, (struct toy_instruction){TOY_RECEIVE, to, 2});
    } else if (uses(generator, BRANCHES, 2)) {
        add(generator, to, (struct toy_instruction){TOY_SWAP_IF, from});
    }
}

static void add_collective(struct generator *generator)
{
    static const int patterns[] = {PATTERN_BARRIER, PATTERN_BCAST, PATTERN_GATHER, PATTERN_SCAN};
    struct toy_instruction collective = {TOY_COLLECTIVE, below(generator, generator->toy.ranks),
                                         patterns[below(generator, COUNT_OF(patterns))],
                                         uses(generator, REQUESTS, 3) ? TOY_NONBLOCKING : 0};
    for (int rank = 0; rank < generator->toy.ranks; rank++)
        add(generator, rank, collective);
}

static bool is_bound(const struct toy_instruction *code, int at)
{
    return code[at].code == TOY_STARTALL || (at > 0 && code[at - 1].code == TOY_STARTALL) ||
           (at > 1 && code[at - 2].code == TOY_STARTALL);
}

static bool may_swap(const struct toy *toy, int rank, int at)
{
    const struct toy_instruction *code = toy->code[rank];
    return at + 1 < toy->lengths[rank] && !is_bound(code, at) && !is_bound(code, at + 1) &&
           !(code[at].code == TOY_COLLECTIVE && code[at + 1].code == TOY_COLLECTIVE);
}

static void disturb(struct generator *generator, int rank)
{
    struct toy *toy = &generator->toy;
    struct toy_instruction *code = toy->code[rank];
    for (int at = 0; at < toy->lengths[rank]; at++) {
        if (may_swap(toy, rank, at) && one_in(generator, 4)) {
            struct toy_instruction first = code[at];
            code[at] = code[at + 1];
            code[at + 1] = first;
        }
    }
    for (int at = 0; at < toy->lengths[rank]; at++)
        if (code[at].code == TOY_SWAP_IF &&
            (!may_swap(toy, rank, at + 1) || code[at + 1].code == TOY_SWAP_IF ||
             code[at + 2].code == TOY_SWAP_IF))
            code[at].peer = TOY_RANKS;
}

struct toy toy_generate(uint32_t seed)
{
    static const int rarity[FEATURES] = {2, 3, 2, 3, 6, 10, 8, 2};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct generator generator = {random};
    generator.toy.ranks = one_in(&generator, 8) ? 2 : 3 + one_in(&generator, 2);
    for (int feature = 0; feature < FEATURES; feature++)
        generator.has[feature] = one_in(&generator, rarity[feature]);
    /* A probe that has seen a message which is then cancelled is not explored. */
    generator.has[CANCELS] &= !generator.has[PROBES];

    for (int exchanges = 3 + below(&generator, 4); exchanges > 0; exchanges--) {
        if (uses(&generator, COLLECTIVES, 5))
            add_collective(&generator);
        else if (uses(&generator, CLAIMS, 2))
            add(&generator, below(&generator, generator.toy.ranks),
                (struct toy_instruction){TOY_CLAIM,
                                         .flags = one_in(&generator, 3) ? TOY_SHARED : 0});
        else
            add_message(&generator);
    }
    for (int rank = 0; rank < generator.toy.ranks; rank++)
        disturb(&generator, rank);
    return generator.toy;
}

void toy_print(const struct toy *toy)
{
    static const char *const names[] = {"send",   "receive",  "probe", "collective", "wait",
                                        "cancel", "startall", "claim", "swap-if"};
    for (int rank = 0; rank < toy->ranks; rank++) {
        printf("rank %d:", rank);
        for (int at = 0; at < toy->lengths[rank]; at++) {
            const struct toy_instruction *instruction = &toy->code[rank][at];
            printf(" %s(%d, %d, %#x)", names[instruction->code], instruction->peer,
                   instruction->tag, instruction->flags);
        }
        putchar('\n');
    }
}
