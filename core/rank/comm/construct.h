/* construct.h: the steps that communicator constructors are made of.
 * No process hands out contexts: each member computes the same one from the same history. */
#ifndef MPISIM_CONSTRUCT_H
#define MPISIM_CONSTRUCT_H

#include "core/rank/collective.h"
#include "core/rank/info.h"
#include "core/rank/transfer.h"

/* The name of a host, as a kind of hardware resource. */
#define HOST_RESOURCE "mpisim://host"

uint64_t context_mix(uint64_t context, uint64_t detail);
uint64_t context_of_text(const char *text);

/* A new context. Every member must derive it at the same point among its calls on `parent`. */
uint64_t context_derive(struct comm *parent);

/* For members with no parent to count on: a new context each time that they use the same key. */
uint64_t context_repeat(uint64_t key);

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
struct comm *comm_new_twin(struct comm *comm, uint64_t context);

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

/* The intercommunicator to the parents of a spawned job, or NULL. */
void comm_set_parent(struct comm *parent);
const struct comm *comm_parent(void);

/* One group's half of an intercommunicator that is being made. */
struct bridge {
    struct comm *local;
    int leader;
    int error;            /* at the leader: why it cannot reach the other one */
    struct envelope peer; /* at the leader: the other one */
};

/* Collective over both groups: the leaders swap their groups, and each tells its own. */
int bridge_build(const struct bridge *bridge, struct comm **result);

/* The same for leaders with no communicator in common. They know each other's process, and both
 * know a key that no other pair is using. */
struct appointment {
    int process;
    uint64_t key;
};
int bridge_build_by_appointment(struct bridge bridge, struct appointment appointment,
                                struct comm **result);

#endif
