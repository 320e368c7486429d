/* generalized.c: requests for operations that the program carries out itself (MPI 5.0, 13.2). */
#include "core/rank/p2p/gate.h"
#include "impl.h"

#include <uthash.h>

struct generalized {
    struct request request;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *free;
    MPI_Grequest_cancel_function *cancel;
    void *state;
    uint32_t gate;
    bool complete;
    MPI_Request handle;
    UT_hash_handle hh;
};

/* Those that are not complete, by handle: a copy of it stays good after MPI_Request_free. */
static struct generalized *incomplete;

static int outcome(const struct generalized *generalized, const char *callback, int error)
{
    if (error)
        call_fault_with(RULE_REQUEST_CALLBACK_FAILED, .started = generalized->request.started_at,
                        .role = callback, .code = DECIMAL(error));
    return error;
}

static int start(struct request *request)
{
    ((struct generalized *)request)->gate = gate_close(request);
    return MPI_SUCCESS;
}

static void query(struct request *request)
{
    struct generalized *generalized = (struct generalized *)request;
    request->error =
        outcome(generalized, "query", generalized->query(generalized->state, &request->status));
}

static int release_state(struct generalized *generalized)
{
    return outcome(generalized, "free", generalized->free(generalized->state));
}

static void finish(struct request *request)
{
    if (request->abandoned)
        return;
    query(request);
    int error = release_state((struct generalized *)request);
    if (error)
        request->error = error;
}

static void abandon(struct request *request)
{
    struct generalized *generalized = (struct generalized *)request;
    if (generalized->complete)
        release_state(generalized);
}

static int cancel(struct request *request)
{
    struct generalized *generalized = (struct generalized *)request;
    return outcome(generalized, "cancel",
                   generalized->cancel(generalized->state, generalized->complete));
}

int impl_grequest_start(MPI_Grequest_query_function *query_fn, MPI_Grequest_free_function *free_fn,
                        MPI_Grequest_cancel_function *cancel_fn, void *extra_state,
                        MPI_Request *request)
{
    static const struct request_class class = {.size = sizeof(struct generalized),
                                               .may_free_active = true,
                                               .start = start,
                                               .peek = query,
                                               .finish = finish,
                                               .abandon = abandon,
                                               .cancel = cancel};
    struct generalized *generalized = request_new(&class, NULL);
    generalized->query = query_fn;
    generalized->free = free_fn;
    generalized->cancel = cancel_fn;
    generalized->state = extra_state;
    int error = request_launch(&generalized->request, (struct form){FORM_NONBLOCKING, request});
    generalized->handle = *request;
    HASH_ADD_PTR(incomplete, handle, generalized);
    return error;
}

int impl_grequest_complete(MPI_Request request)
{
    struct generalized *generalized;
    HASH_FIND_PTR(incomplete, &request, generalized);
    if (!generalized) {
        struct request *other;
        int error = object_resolve(request, OBJECT_REQUEST, "request", &other);
        return error ? error : request_misused(other, "complete already, or not generalized");
    }
    HASH_DEL(incomplete, generalized);
    generalized->complete = true;
    uint32_t gate = generalized->gate;
    int error = generalized->request.abandoned ? release_state(generalized) : MPI_SUCCESS;
    gate_open(gate);
    return error;
}
