#include "tools/record/library/substitute.h"

#include "tools/record/library/allocate.h"
#include "tools/record/library/directives.h"

#include <sched.h>

/* MPI_Sendrecv's are those of a send and of a receive, which share the communicator. */
enum { HALF_ARGUMENTS = 5, SENDRECV_COMM = 11, SENDRECV_STATUS = 12 };

/* A function ignores the arguments that it does not have. */
typedef int any_call(word, word, word, word, word, word, word, word, word, word, word, word);

static THREAD_LOCAL struct {
    word *requests;
    size_t count;
} barriers;

/* The shape of the call under way, which a forwarder is not given. */
static THREAD_LOCAL const struct shape *current;

static void *function_named(const char *name)
{
    enum { KNOWN = 64 };
    static THREAD_LOCAL struct {
        const char *name;
        void *function;
    } known[KNOWN];
    size_t place = (uintptr_t)name % KNOWN;
    if (known[place].name != name) {
        known[place].function = vendor_symbol(name);
        known[place].name = name;
    }
    return known[place].function;
}

static int call_with(void *function, const word *a)
{
    return ((any_call *)function)(a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10],
                                  a[11], a[12]);
}

static int test(word *request, int *flag, word status)
{
    return ((int (*)(word *, int *, word))function_named("PMPI_Test"))(request, flag, status);
}

static int finish(word *request, word status)
{
    int flag = false, error;
    while (!(error = test(request, &flag, status)) && !flag)
        sched_yield();
    return error;
}

/* The nonblocking form takes a request in place of the status, or else at the end. */
static int start_and_finish(void *function, const word *arguments)
{
    const struct shape *shape = current;
    word given[MOST_ARGUMENTS] = {0}, request = 0;
    memcpy(given, arguments, (shape->argument_count + 1) * sizeof *given);
    int status = shape->positions[ROLE_STATUS];
    given[status ? status : shape->argument_count + 1] = (word)&request;
    int error = call_with(function, given);
    return error ? error : finish(&request, status ? arguments[status] : vendor.status_ignore);
}

static int start_half(void *function, const word *half, word comm, word *request)
{
    word given[MOST_ARGUMENTS] = {[HALF_ARGUMENTS + 1] = comm, (word)request};
    memcpy(given + 1, half, HALF_ARGUMENTS * sizeof *given);
    return call_with(function, given);
}

static int send_and_receive(void *start_send, const word *arguments)
{
    word send = 0, receive = 0, comm = arguments[SENDRECV_COMM];
    int error =
        start_half(function_named("PMPI_Irecv"), arguments + 1 + HALF_ARGUMENTS, comm, &receive);
    if (error || (error = start_half(start_send, arguments + 1, comm, &send)))
        return error;
    error = finish(&receive, arguments[SENDRECV_STATUS]);
    int send_error = finish(&send, vendor.status_ignore);
    return error ? error : send_error;
}

bool substitute_can_unbuffer(const struct shape *shape)
{
    return shape->call != RECORDED_SENDRECV || !(shape->traits & TRAIT_LARGE);
}

void substitute(struct shape *copy, bool is_unbuffered)
{
    bool is_large = copy->traits & TRAIT_LARGE;
    const char *synchronous = is_large ? "PMPI_Issend_c" : "PMPI_Issend";
    current = copy;
    if (copy->call == RECORDED_SENDRECV && !is_large) {
        copy->real = function_named(is_unbuffered ? synchronous : "PMPI_Isend");
        copy->forward = send_and_receive;
    } else if (copy->positions[ROLE_REQUEST] && is_unbuffered) {
        copy->real = function_named(synchronous);
    } else if (copy->nonblocking && (is_unbuffered || plan->yields)) {
        copy->real = function_named(is_unbuffered ? synchronous : copy->nonblocking);
        copy->forward = start_and_finish;
    }
}

static void forget_complete_barriers(void)
{
    for (size_t i = barriers.count; i-- > 0;) {
        int flag = false;
        if (test(&barriers.requests[i], &flag, vendor.status_ignore) != 0 || flag)
            barriers.requests[i] = barriers.requests[--barriers.count];
    }
}

void substitute_barrier(word comm, bool waits)
{
    word request = 0;
    if (((int (*)(word, word *))function_named("PMPI_Ibarrier"))(comm, &request) != 0)
        return;
    if (waits) {
        finish(&request, vendor.status_ignore);
        return;
    }
    forget_complete_barriers();
    barriers.requests =
        allocated(reallocarray(barriers.requests, barriers.count + 1, sizeof request));
    barriers.requests[barriers.count++] = request;
}

void substitute_finish(void)
{
    while (barriers.count > 0)
        finish(&barriers.requests[--barriers.count], vendor.status_ignore);
}
