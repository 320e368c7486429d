#include "core/rank/errors/errhandler.h"

#include "core/rank/call/memory.h"
#include "core/rank/comm/construct.h"
#include "core/rank/languages/callback.h"
#include "core/rank/process/lifecycle.h"
#include "core/rank/transport/link.h"
#include "impl.h"

#include <stdlib.h>

struct errhandler {
    struct object object;
    enum object_kind target;
    any_function *function;
    errhandler_adapter *adapter; /* NULL for a function in C */
    int holders;                 /* each creation and each get must be matched by a free */
};

static struct errhandler are_fatal, aborts, returns;
static struct object file_default;

void errhandler_setup(void)
{
    object_predefine(&are_fatal.object, OBJECT_ERRHANDLER, MPI_ERRORS_ARE_FATAL);
    object_predefine(&aborts.object, OBJECT_ERRHANDLER, MPI_ERRORS_ABORT);
    object_predefine(&returns.object, OBJECT_ERRHANDLER, MPI_ERRORS_RETURN);
    object_init(&file_default, OBJECT_FILE, NULL);
}

struct object *errhandler_file_default(void)
{
    return &file_default;
}

static struct errhandler *handler_of(const struct object *object)
{
    if (object && object->errhandler)
        return object->errhandler;
    return object && object->kind == OBJECT_FILE ? &returns : &are_fatal;
}

/* NULL stands for the initial error handler (9.3). Up to MPI 3.1, errors tied to no object went to
 * MPI_COMM_WORLD; they still do in a program that sets no handler on MPI_COMM_SELF. */
static struct object *target_or_self(struct object *target)
{
    if (target || !lifecycle_world_is_active())
        return target;
    return comm_self()->object.errhandler ? &comm_self()->object : &comm_world()->object;
}

static bool ends_program(const struct errhandler *handler)
{
    return handler == &are_fatal || handler == &aborts;
}

bool errhandler_is_fatal(void)
{
    return errhandler_ends_program(call_current()->error_target);
}

int errhandler_report_failure(const struct fault *fault, const char *cause)
{
    if (errhandler_is_fatal())
        return fault_report(fault);
    call_fault(RULE_FAILURE_RETURNED, .cause = cause);
    return rule_error_class(fault->rule);
}

static void *handle_or_null(const struct object *object)
{
    static void *const nulls[OBJECT_KINDS] = {[OBJECT_COMM] = MPI_COMM_NULL,
                                              [OBJECT_WIN] = MPI_WIN_NULL,
                                              [OBJECT_FILE] = MPI_FILE_NULL,
                                              [OBJECT_SESSION] = MPI_SESSION_NULL};
    return object->handle ? object_handle(object) : nulls[object->kind];
}

void errhandler_mark_failure(struct object *target, site_id site)
{
    bool is_fatal = ends_program(handler_of(target_or_self(target)));
    call_fault_at(RULE_ERROR_RETURNED,
                  AT(.returned = is_fatal ? 0 : site, .fatal = is_fatal ? site : 0));
}

bool errhandler_ends_program(struct object *target)
{
    return ends_program(handler_of(target_or_self(target)));
}

int errhandler_raise(struct object *target, int error)
{
    errhandler_mark_failure(target, call_site());
    target = target_or_self(target);
    const struct errhandler *handler = handler_of(target);
    if (ends_program(handler))
        link_stop(STOP_FATAL_ERROR, error, 0);
    /* All handles are pointers, so a communicator's handler has the others' type too. */
    MPI_Comm handle = handler->function ? handle_or_null(target) : NULL;
    if (handler->adapter)
        handler->adapter(handler->function, target->kind, handle, error);
    else if (handler->function)
        ((MPI_Comm_errhandler_function *)handler->function)(&handle, &error);
    return error;
}

static void replace_handler(struct object *object, struct errhandler *handler)
{
    if (handler)
        object_retain(&handler->object);
    if (object->errhandler)
        object_release(&object->errhandler->object);
    object->errhandler = handler;
}

void errhandler_inherit(struct object *object, const struct object *parent)
{
    replace_handler(object, parent->errhandler);
}

int errhandler_attach(struct object *object, struct errhandler *handler)
{
    if (handler && handler->function && handler->target != object->kind)
        return call_fault_with(RULE_ERRHANDLER_OF_OTHER_KIND, .made = handler->object.made_at,
                               .made_for = object_type_name(handler->target),
                               .used_on = object_type_name(object->kind));
    replace_handler(object, handler);
    return MPI_SUCCESS;
}

static void destroy(struct object *object)
{
    free(object);
}

int errhandler_blame(struct errhandler *handler, enum object_kind kind)
{
    if (!handler)
        return MPI_SUCCESS;
    struct object *stand_in = memory_new(1, sizeof *stand_in);
    object_init(stand_in, kind, destroy);
    int error = errhandler_attach(stand_in, handler);
    if (!error)
        call_blame(stand_in);
    object_release(stand_in);
    return error;
}

void mpisim_errhandler_adapt(void *errhandler, errhandler_adapter *adapter)
{
    struct call call;
    call_begin_quietly(&call);
    struct errhandler *handler = (struct errhandler *)object_find(errhandler, OBJECT_ERRHANDLER);
    if (handler)
        handler->adapter = adapter;
    call_end(&call, MPI_SUCCESS);
}

int impl_object_create_errhandler(enum object_kind target, any_function *function,
                                  MPI_Errhandler *handle)
{
    struct errhandler *handler = memory_new(1, sizeof *handler);
    *handler = (struct errhandler){.target = target, function, .holders = 1};
    object_init(&handler->object, OBJECT_ERRHANDLER, destroy);
    *handle = object_publish(&handler->object);
    return MPI_SUCCESS;
}

/* Of the null handles, only MPI_FILE_NULL has an error handler, and so gets this far. */
static struct object *or_file_default(struct object *object)
{
    return object ? object : &file_default;
}

int impl_object_get_errhandler(enum object_kind kind, struct object *object, MPI_Errhandler *handle)
{
    struct errhandler *handler = handler_of(or_file_default(object));
    if (handler->function && handler->holders++ == 0) {
        object_retain(&handler->object);
        object_publish(&handler->object);
    }
    *handle = object_handle(&handler->object);
    return MPI_SUCCESS;
}

int impl_errhandler_free(MPI_Errhandler *errhandler)
{
    struct errhandler *handler;
    int error = object_resolve(*errhandler, OBJECT_ERRHANDLER, "errhandler", &handler);
    if (error)
        return error;
    if (handler->function && --handler->holders == 0)
        object_unpublish(&handler->object);
    *errhandler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}

int impl_object_set_errhandler(enum object_kind kind, struct object *object,
                               struct errhandler *handler)
{
    return errhandler_attach(or_file_default(object), handler);
}

int impl_object_call_errhandler(enum object_kind kind, struct object *object, int error)
{
    object = or_file_default(object);
    if (ends_program(handler_of(object)))
        call_fault(RULE_FATAL_HANDLER_CALLED, .code = DECIMAL(error));
    errhandler_raise(object, error);
    return MPI_SUCCESS;
}
