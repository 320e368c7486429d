#include "core/rank/process/leaks.h"

#include "core/rank/attribute/keyval.h"
#include "core/rank/call/memory.h"
#include "core/rank/datatype/datatype.h"
#include "core/rank/rma/epoch.h"

#include <uthash.h>

/* Objects that break one rule at the same places, and are reported together. */
struct leak_group {
    struct pile_key {
        struct leak_rules rule;
        enum object_kind kind;
        site_id sites[FINDING_PLACES];
        call_id call; /* at the first */
    } key;
    uint64_t count;
    UT_hash_handle hh;
};

static bool unfreed_excused;

static void pile_up(struct leak_group **piles, const struct pile_key *key)
{
    struct leak_group *pile;
    HASH_FIND(hh, *piles, key, sizeof *key, pile);
    if (!pile) {
        pile = memory_new(1, sizeof *pile);
        pile->key = *key;
        HASH_ADD(hh, *piles, key, sizeof *key, pile);
    }
    pile->count++;
}

static void report(struct leak_group *piles)
{
    struct leak_group *pile = piles;
    HASH_CLEAR(hh, piles);
    for (struct leak_group *next; pile; pile = next) {
        const site_id *sites = pile->key.sites;
        struct fault *fault =
            FAULT(pile->key.rule,
                  AT(.here = site_in_call(sites[0], pile->key.call), .first_callback = sites[1],
                     .second_callback = sites[2], .third_callback = sites[3]),
                  .type = object_type_name(pile->key.kind));
        fault->count = pile->count;
        fault_report(fault);
        next = pile->hh.next;
        free(pile);
    }
}

static struct pile_key describe(const struct object *object)
{
    const struct leak_rules rules[OBJECT_KINDS] = {
        [OBJECT_COMM] = RULE_COMMUNICATOR_NOT_FREED,   [OBJECT_GROUP] = RULE_OBJECT_NOT_FREED,
        [OBJECT_DATATYPE] = RULE_DATATYPE_NOT_FREED,   [OBJECT_OP] = RULE_OBJECT_NOT_FREED,
        [OBJECT_REQUEST] = RULE_OBJECT_NOT_FREED,      [OBJECT_MESSAGE] = RULE_PROBED_MESSAGE_LOST,
        [OBJECT_INFO] = RULE_OBJECT_NOT_FREED,         [OBJECT_ERRHANDLER] = RULE_OBJECT_NOT_FREED,
        [OBJECT_WIN] = RULE_WINDOW_NOT_FREED,          [OBJECT_FILE] = RULE_FILE_NOT_CLOSED,
        [OBJECT_SESSION] = RULE_SESSION_NOT_FINALIZED, [OBJECT_KEYVAL] = RULE_OBJECT_NOT_FREED,
    };
    struct pile_key key = {rules[object->kind], object->kind, {object->made_at}, object->made_in};
    attribute_list_callbacks(object, key.sites + 1, FINDING_PLACES - 1);
    if (object->kind == OBJECT_REQUEST && ((const struct request *)object)->active) {
        key.rule = RULE_REQUEST_NOT_COMPLETED;
        key.sites[0] = ((const struct request *)object)->started_at;
        key.call = ((const struct request *)object)->started_in;
    }
    site_id epoch = object->kind == OBJECT_WIN ? epoch_opened_at((const struct win *)object) : 0;
    if (epoch)
        key = (struct pile_key){RULE_RMA_EPOCH_NEVER_CLOSED, OBJECT_WIN, {epoch}};
    return key;
}

static bool needs_freeing(const struct object *object)
{
    if (object->kind == OBJECT_KEYVAL && ((const struct keyval *)object)->freed_at)
        return false;
    if (object->kind == OBJECT_DATATYPE && ((const struct datatype *)object)->permanent)
        return false;
    return !object_is_predefined(object) && !object->may_remain;
}

static bool is_merely_unfreed(enum rule_id rule)
{
    return rule == RULE_ID_COMMUNICATOR_NOT_FREED || rule == RULE_ID_DATATYPE_NOT_FREED ||
           rule == RULE_ID_WINDOW_NOT_FREED || rule == RULE_ID_OBJECT_NOT_FREED;
}

void leaks_excuse_unfreed(void)
{
    unfreed_excused = true;
}

/* `kinds` ends with 0. */
static void check_kinds(const enum object_kind kinds[], const struct session *session,
                        bool of_session)
{
    struct leak_group *piles = NULL;
    for (; *kinds; kinds++) {
        struct object *object;
        for (uint32_t cursor = 0; (object = object_next(*kinds, &cursor));) {
            if ((of_session && object->session != session) || !needs_freeing(object))
                continue;
            struct pile_key key = describe(object);
            if (!unfreed_excused || !is_merely_unfreed(key.rule.id))
                pile_up(&piles, &key);
            object->restricted |= of_session;
            object->may_remain = true;
        }
    }
    report(piles);
}

void leaks_check_model(const struct session *session)
{
    check_kinds((enum object_kind[]){OBJECT_REQUEST, OBJECT_MESSAGE, OBJECT_FILE, OBJECT_WIN,
                                     OBJECT_COMM, OBJECT_GROUP, 0},
                session, true);
}

void leaks_check_shared(void)
{
    check_kinds((enum object_kind[]){OBJECT_DATATYPE, OBJECT_OP, OBJECT_KEYVAL, 0}, NULL, false);
}

void leaks_check_exit(void)
{
    if (object_count(OBJECT_SESSION) > 0) {
        check_kinds((enum object_kind[]){OBJECT_SESSION, 0}, NULL, false);
        return;
    }
    leaks_check_shared();
    check_kinds((enum object_kind[]){OBJECT_INFO, OBJECT_ERRHANDLER, 0}, NULL, false);
}

void leaks_check_disconnect(const struct comm *comm)
{
    /* Each request holds its communicator, and so do the handle and the call. */
    int holders = comm->object.references - 1 - (call_current()->error_target == &comm->object);
    struct object *object;
    for (uint32_t cursor = 0; holders > 0 && (object = object_next(OBJECT_REQUEST, &cursor));) {
        const struct request *request = (struct request *)object;
        if (request->owner != &comm->object)
            continue;
        holders--;
        if (request->active)
            call_fault_with(RULE_PENDING_AT_DISCONNECT,
                            .started = site_in_call(request->started_at, request->started_in));
        object->restricted = !request->active;
        object->may_remain = true;
    }
}
