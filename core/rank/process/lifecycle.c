#include "core/rank/process/lifecycle.h"

#include "core/rank/attribute/attribute.h"
#include "core/rank/call/check.h"
#include "core/rank/comm/construct.h"
#include "core/rank/errors/errhandler.h"
#include "core/rank/errors/error_code.h"
#include "core/rank/identity/machine.h"
#include "core/rank/p2p/send_buffer.h"
#include "core/rank/process/connection.h"
#include "core/rank/process/leaks.h"
#include "core/rank/process/session.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <pthread.h>

/* MPI_UNIVERSE_SIZE leaves room to spawn this many processes. */
enum { UNIVERSE_SPARE = 4 };

/* The World Model's phases, in order. MPI is fully usable in two of them. */
enum phase { NOT_INITIALIZED, RUNNING, SELF_CALLBACKS, WORLD_CALLBACKS, FINALIZED };

static enum phase phase;
static int thread_level;
static pthread_t main_thread;
static site_id started_at, initialized_at, finalized_at;

static struct {
    site_id excused;  /* this one has been reported, or was told that MPI is not finalised */
    bool turned_away; /* one was told that it is, and may have kept its objects for that reason */
} world_callbacks;

void lifecycle_setup(void)
{
    group_setup();
    comm_setup();
    info_setup();
    errhandler_setup();
}

bool lifecycle_is_finalized(void)
{
    return phase == FINALIZED;
}

bool lifecycle_world_is_active(void)
{
    return phase == RUNNING || phase == SELF_CALLBACKS;
}

static int check_world_callback(void)
{
    site_id attribute = attribute_being_deleted();
    if (world_callbacks.excused == attribute)
        return MPI_SUCCESS;
    world_callbacks.excused = attribute;
    return call_fault_at(RULE_CALL_IN_WORLD_CALLBACK,
                         AT(.finalizing = finalized_at, .attribute = attribute));
}

static int refuse_outside_world(void)
{
    if (phase == FINALIZED)
        return call_fault_with(RULE_CALL_AFTER_FINALIZE, .ended = finalized_at);
    if (phase == WORLD_CALLBACKS)
        return check_world_callback();
    return call_fault(RULE_CALL_BEFORE_INIT);
}

int lifecycle_admit(const struct call *call)
{
    unsigned flags = call->info->flags;
    if (lifecycle_world_is_active() || flags & (CALL_ANY_TIME | CALL_STARTS_MPI))
        return MPI_SUCCESS;
    if (session_count() > 0 && !(flags & CALL_WORLD_MODEL))
        return MPI_SUCCESS;
    if (phase == NOT_INITIALIZED && session_last_end() && !(flags & CALL_WORLD_MODEL))
        return call_fault_with(RULE_CALL_AFTER_SESSION, .ended = session_last_end());
    return refuse_outside_world();
}

int lifecycle_admit_object(struct object *object)
{
    if (object->session && object->session->ended_at)
        return call_fault_with(RULE_CALL_AFTER_SESSION, .ended = object->session->ended_at);
    if (object->kind == OBJECT_REQUEST) {
        const struct object *owner = ((struct request *)object)->owner;
        if (owner && owner->kind == OBJECT_COMM && ((struct comm *)owner)->disconnected_at)
            return call_fault_with(RULE_REQUEST_AFTER_DISCONNECT,
                                   .disconnected = ((struct comm *)owner)->disconnected_at);
    }
    if (object->kind == OBJECT_COMM && ((struct comm *)object)->making)
        return comm_check_made((struct comm *)object);
    return refuse_outside_world();
}

static void predefine_attribute(int keyval, int value)
{
    attribute_predefine(&comm_world()->object, keyval, ATTRIBUTE_INTEGER, value);
}

void lifecycle_start(int level)
{
    if (started_at && level <= thread_level)
        return;
    thread_level = level;
    bool first = !started_at;
    started_at = call_site();
    if (!first)
        return;
    main_thread = pthread_self();
    machine_stop_tuning();
    info_describe_environment();
    predefine_attribute(MPI_TAG_UB, link_settings()->tag_ub);
    predefine_attribute(MPI_IO, MPI_ANY_SOURCE);
    predefine_attribute(MPI_HOST, MPI_PROC_NULL);
    predefine_attribute(MPI_WTIME_IS_GLOBAL, link_settings()->former.real_clocks);
    predefine_attribute(MPI_APPNUM, link_identity()->appnum);
    predefine_attribute(MPI_UNIVERSE_SIZE, link_identity()->job_size + UNIVERSE_SPARE);
    error_code_publish_last();
}

int lifecycle_thread_level(void)
{
    return thread_level;
}

site_id lifecycle_started_at(void)
{
    return started_at;
}

bool lifecycle_on_main_thread(void)
{
    return pthread_equal(main_thread, pthread_self());
}

static int initialize(int level)
{
    if (phase != NOT_INITIALIZED)
        return call_fault_with(RULE_SECOND_INIT, .first = initialized_at);
    lifecycle_start(level);
    main_thread = pthread_self();
    initialized_at = call_site();
    struct entry entry = link_entry(ENTRY_INIT);
    link_write(&entry);
    comm_start_world();
    phase = RUNNING;
    return link_identity()->job > 0 ? connection_greet_parents() : MPI_SUCCESS;
}

int impl_init(int *argc, char ***argv)
{
    return initialize(MPI_THREAD_SINGLE);
}

int impl_init_thread(int *argc, char ***argv, int required, int *provided)
{
    if (required != MPI_THREAD_SINGLE && required != MPI_THREAD_FUNNELED &&
        required != MPI_THREAD_SERIALIZED && required != MPI_THREAD_MULTIPLE)
        return check_unknown_constant(required, "required");
    *provided = required;
    return initialize(required);
}

int impl_finalize(void)
{
    if (phase != RUNNING)
        return call_fault_with(RULE_CALL_AFTER_FINALIZE, .ended = finalized_at);
    finalized_at = call_site();
    phase = SELF_CALLBACKS;
    int self_error = attribute_finalize(&comm_self()->object);
    if (self_error)
        errhandler_raise(NULL, self_error);

    /* MPI promises these callbacks nothing. Libraries run them, some with MPI half shut down. */
    phase = WORLD_CALLBACKS;
    attribute_finalize(&comm_world()->object);
    if (world_callbacks.turned_away)
        leaks_excuse_unfreed();

    send_buffer_drop(&comm_world()->send_buffer);
    send_buffer_drop(&comm_self()->send_buffer);
    if (session_count() == 0)
        send_buffer_drop_for_process();
    leaks_check_model(NULL);
    if (session_count() == 0 && !session_last_end())
        leaks_check_shared();
    comm_world()->object.restricted = comm_self()->object.restricted = true;
    struct entry entry = link_entry(ENTRY_FINALIZE);
    request_perform(&entry);
    phase = FINALIZED;
    return MPI_SUCCESS;
}

int impl_initialized(int *flag)
{
    *flag = phase != NOT_INITIALIZED;
    return MPI_SUCCESS;
}

int impl_finalized(int *flag)
{
    *flag = phase == FINALIZED ||
            (phase == WORLD_CALLBACKS && link_settings()->finalized_in_world_callbacks);
    if (phase == WORLD_CALLBACKS && *flag)
        world_callbacks.turned_away = true;
    else if (phase == WORLD_CALLBACKS)
        world_callbacks.excused = attribute_being_deleted();
    return MPI_SUCCESS;
}

int impl_query_thread(int *provided)
{
    *provided = thread_level;
    return MPI_SUCCESS;
}

int impl_is_thread_main(int *flag)
{
    *flag = lifecycle_on_main_thread();
    return MPI_SUCCESS;
}

int impl_abort(struct comm *comm, int errorcode)
{
    link_stop(STOP_ABORT, errorcode, comm->context);
}

/* This comes after the program's own atexit functions and destructors. */
__attribute__((destructor)) static void check_exit(void)
{
    if (!started_at || (phase != NOT_INITIALIZED && phase != FINALIZED) || !link_is_open())
        return;
    struct call call;
    call_begin_quietly(&call);
    leaks_check_exit();
    call_end(&call, MPI_SUCCESS);
}
