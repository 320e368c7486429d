/* resource.h: something that operations contend for, in an order that the standard leaves open:
 * a window's lock, the target of atomic operations, a shared file pointer.
 * Claims are granted in order of arrival, unless a chooser gives them other turns (CHOICE_TURN).
 * That is all that schedules, directors and the explorer need to know of them. */
#ifndef MPISIM_RESOURCE_H
#define MPISIM_RESOURCE_H

#include "core/world/engine/operation.h"

/* Embed one, zeroed, in the state that it guards. It must outlive its claims. */
struct resource {
    uint64_t serial; /* from 1 among the resources of the run, once it has been claimed */
    int granted;     /* claims so far */
    GQueue waiting;  /* in order of turn */
    GQueue holders;
};

enum claim_state { CLAIM_MADE, CLAIM_HELD, CLAIM_IN_VAIN, CLAIM_RELEASED };

/* Zero it and fill in the first six fields. It stays in place until it is released. */
struct claim {
    struct operation *operation; /* announced, and not complete before the grant; one claim each */
    bool shared;                 /* its order among other shared claims makes no difference... */
    int family;                  /* ...of the same family */
    bool brief;                  /* the grant releases it, so `granted` may free it */
    uint64_t purpose;            /* optional: equal for claims that attempt the same thing */
    void (*granted)(struct world *world, struct claim *claim); /* at world->now */

    struct resource *resource;
    struct thread *thread;
    int turn; /* how many claims are granted before it */
    enum claim_state state;
    GList link;
    struct timer timer;
    void *notes[OBSERVER_LIMIT];
};

/* The claim reaches the resource at `at`. */
void resource_claim(struct world *world, struct resource *resource, struct claim *claim, vtime at);

/* From `granted`: the brief claim turned out to change nothing, as when a comparison fails. It then
 * commutes with the shared claims of `family`, which only read. */
void resource_note_in_vain(struct world *world, struct claim *claim, int family);

/* Asks again for the turn of every claim that a chooser has put off. */
void resource_recall(struct world *world);

/* `thread` lets go of a granted claim, in the entry that is being committed. */
void resource_release(struct world *world, struct claim *claim, struct thread *thread);

/* Whether only the turn that a chooser gave it, and no holder, keeps the operation waiting. */
bool resource_waits_for_turn(const struct operation *operation);
bool resource_any_waits_for_turn(const struct world *world);

/* For operation_class.awaited: appends the processes that keep the claim waiting. */
void resource_awaited(const struct claim *claim, GArray *ids);

#endif
