/* construct.h: the steps that communicator constructors are made of. */
#ifndef MPISIM_CONSTRUCT_H
#define MPISIM_CONSTRUCT_H

#include "core/rank/attribute/info.h"
#include "core/rank/collective/internal.h"
#include "core/rank/comm/context.h"

/* The name of a host, as a kind of hardware resource. */
#define HOST_RESOURCE "mpisim://host"

/* Predefines MPI_COMM_WORLD and MPI_COMM_SELF, and later gives them their members. */
void comm_setup(void);
void comm_start_world(void);
struct comm *comm_world(void);
struct comm *comm_self(void);

/* Makes and announces a communicator with one reference, in the session of `group`. It takes the
 * references to the groups; `remote` is NULL for an intracommunicator. */
struct comm *comm_new(uint64_t context, struct group *group, struct group *remote);
struct comm *comm_new_internal(uint64_t context, struct group *group);

/* A new communicator with the groups of `comm`, and nothing else of it. */
struct comm *comm_new_alike(struct comm *comm);
struct comm *comm_new_twin(struct comm *comm, uint64_t context, enum comm_role role);

/* Collective: the communicator of the members with this colour, or NULL for MPI_UNDEFINED. */
int comm_split(struct comm *comm, int64_t colour, int key, struct comm **result);

/* Gives the program the communicator, with the error handler of `parent` if there is one.
 * A NULL `comm` gives MPI_COMM_NULL. */
MPI_Comm comm_publish(struct comm *comm, const struct comm *parent);

/* The first and last steps of the constructors that start from groups, and have no parent. */
int comm_check_group_call(const struct group *group, const char *stringtag,
                          struct errhandler *handler, const MPI_Comm *result);
MPI_Comm comm_publish_with(struct comm *comm, const struct info *info, struct errhandler *handler);

void comm_take_hints(struct comm *comm, const struct info *info);

/* The program may not use `comm` until the request is complete; comm_check_made reports that. */
void comm_await(struct comm *comm, struct request *request);
int comm_check_made(struct comm *comm);

/* Report a communicator of the other kind. */
int comm_require_intra(const struct comm *comm);
int comm_require_inter(const struct comm *comm);

/* Sets what MPI_Comm_get_parent returns, until the program frees it. */
void comm_set_parent(struct comm *parent);

#endif
