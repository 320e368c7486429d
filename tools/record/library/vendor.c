#include "tools/record/library/vendor.h"

#include "recorded_calls.h"
#include "tools/record/library/allocate.h"

#include <dlfcn.h>
#include <stdlib.h>

struct vendor vendor;

static struct {
    int (*test)(void *request, int *flag, void *status);
    int (*get_status)(word request, int *flag, void *status);
    int (*iprobe)(int source, int tag, word comm, int *flag, void *status);
    int (*test_cancelled)(const void *status, int *flag);
    int (*error_class)(int error, int *class);
    int (*grequest_start)(void *query, void *release, void *cancel, void *state, void *request);
    int (*grequest_complete)(word request);
    void *base;
} library;

void *vendor_symbol(const char *name)
{
    /* An interpreter loads the library late, and keeps its names to itself. */
    static const char *const sonames[] = {"libmpi.so.40", "libmpich.so.12", "libmpi.so.12"};
    void *symbol = dlsym(RTLD_NEXT, name);
    for (size_t i = 0; !symbol && i < COUNT_OF(sonames); i++) {
        void *loaded = dlopen(sonames[i], RTLD_LAZY | RTLD_NOLOAD);
        symbol = loaded ? dlsym(loaded, name) : NULL;
    }
    return symbol;
}

/* An executable has its own copy of an object that it uses, and that copy is the one that counts.
 */
static word object_address(const char *name)
{
    void *copy = dlsym(RTLD_DEFAULT, name);
    return (word)(copy ? copy : vendor_symbol(name));
}

bool vendor_identify(void)
{
    if (vendor_symbol("ompi_mpi_comm_world"))
        vendor = (struct vendor){"Open MPI",         .handle_bytes = sizeof(void *),
                                 .status_bytes = 24, .source_offset = 0,
                                 .status_ignore = 0, OPENMPI_CONSTANTS};
    else if (vendor_symbol("MPIR_Dup_fn"))
        vendor = (struct vendor){"MPICH",
                                 .handle_bytes = sizeof(int),
                                 .status_bytes = 20,
                                 .source_offset = 8,
                                 .status_ignore = 1,
                                 MPICH_CONSTANTS};
    else
        return false;

    library.test = vendor_symbol("PMPI_Test");
    library.get_status = vendor_symbol("PMPI_Request_get_status");
    library.iprobe = vendor_symbol("PMPI_Iprobe");
    library.test_cancelled = vendor_symbol("PMPI_Test_cancelled");
    library.error_class = vendor_symbol("PMPI_Error_class");
    library.grequest_start = vendor_symbol("PMPI_Grequest_start");
    library.grequest_complete = vendor_symbol("PMPI_Grequest_complete");
    Dl_info module;
    library.base = dladdr(library.test, &module) ? module.dli_fbase : NULL;
    return library.base != NULL;
}

bool vendor_owns(const void *code)
{
    Dl_info module;
    return dladdr(code, &module) &&
           (module.dli_fbase == library.base || strstr(module.dli_fname, "/mca_") ||
            strstr(module.dli_fname, "/libmca_"));
}

bool vendor_is_tool(const void *function, const void *real)
{
    Dl_info one, other;
    return dladdr(function, &one) && dladdr(real, &other) && one.dli_fbase != other.dli_fbase;
}

bool vendor_find_rank(int *rank, int *ranks)
{
    int (*get_parent)(void *comm) = vendor_symbol("PMPI_Comm_get_parent");
    int (*comm_rank)(word comm, int *rank) = vendor_symbol("PMPI_Comm_rank");
    int (*comm_size)(word comm, int *size) = vendor_symbol("PMPI_Comm_size");
    word parent = 0;
    get_parent(&parent);
    comm_rank(vendor.comm_world, rank);
    comm_size(vendor.comm_world, ranks);
    return vendor_narrow(parent) == vendor.comm_null;
}

bool vendor_allows_threads(void)
{
    int (*query_thread)(int *level) = vendor_symbol("PMPI_Query_thread");
    int level = 0;
    query_thread(&level);
    return level == vendor.thread_multiple;
}

bool vendor_is_truncation(int error)
{
    int class = 0;
    library.error_class(error, &class);
    return class == vendor.err_truncate;
}

bool vendor_is_cancelled(const void *status)
{
    int flag = false;
    library.test_cancelled(status, &flag);
    return flag;
}

bool vendor_is_complete(word request, struct status *status)
{
    int flag = false;
    return library.get_status(request, &flag, status) != 0 || flag;
}

bool vendor_has_message(int source, int tag, word comm)
{
    int flag = false;
    return library.iprobe(source, tag, comm, &flag, &(struct status){0}) != 0 || flag;
}

/* The outcome of the request that a generalized one stands for. */
struct request_result {
    struct status status;
    int error;
};

static int give_outcome(const struct request_result *outcome, void *status)
{
    memcpy(status, &outcome->status, vendor.status_bytes);
    return outcome->error;
}

static int free_outcome(struct request_result *outcome)
{
    free(outcome);
    return 0;
}

static int ignore_cancel(struct request_result *outcome, int complete)
{
    return 0;
}

void vendor_make_distinct(void *request)
{
    struct request_result outcome = {0};
    int flag = false;
    outcome.error = library.test(request, &flag, &outcome.status);
    if (!flag)
        return;
    struct request_result *kept = allocated(malloc(sizeof *kept));
    *kept = outcome;
    library.grequest_start(give_outcome, free_outcome, ignore_cancel, kept, request);
    library.grequest_complete(vendor_handle_at(request, 0));
}
