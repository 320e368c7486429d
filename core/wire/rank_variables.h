/* rank_variables.h: the variables that tell a script, or code that runs before MPI_Init, where its
 * rank stands. Beside our own, they are those of MPICH's and Open MPI's launchers. */
#ifndef MPISIM_RANK_VARIABLES_H
#define MPISIM_RANK_VARIABLES_H

#include "core/wire/channel.h"

/* In MPI_COMM_WORLD, and among those of its ranks that share the host. */
enum rank_number { WORLD_RANK, WORLD_SIZE, LOCAL_RANK, LOCAL_SIZE };

static const struct rank_variable {
    const char *name;
    enum rank_number number;
} rank_variables[] = {
    {"MPISIM_RANK", WORLD_RANK},
    {"PMI_RANK", WORLD_RANK},
    {"PMI_SIZE", WORLD_SIZE},
    {"MPI_LOCALRANKID", LOCAL_RANK},
    {"MPI_LOCALNRANKS", LOCAL_SIZE},
    {"OMPI_COMM_WORLD_RANK", WORLD_RANK},
    {"OMPI_COMM_WORLD_SIZE", WORLD_SIZE},
    {"OMPI_COMM_WORLD_LOCAL_RANK", LOCAL_RANK},
    {"OMPI_COMM_WORLD_LOCAL_SIZE", LOCAL_SIZE},
    {"OMPI_COMM_WORLD_NODE_RANK", LOCAL_RANK},
};

static inline int rank_variable_value(const struct rank_variable *variable,
                                      const struct identity *identity)
{
    return (const int[]){identity->rank, identity->job_size, identity->local_rank,
                         identity->local_size}[variable->number];
}

#endif
