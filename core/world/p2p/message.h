/* message.h: sends, receives and probes: when they match, and when they are done. */
#ifndef MPISIM_MESSAGE_H
#define MPISIM_MESSAGE_H

#include "core/world/engine/operation.h"

entry_handler message_commit_send, message_commit_receive, message_commit_cancel;

/* The process that a send goes to. */
struct process *message_destination(const struct world *world, const struct operation *send);

/* A ready send has been matched with a receive that MPI's order does not put before it. */
void message_note_unordered(const struct world *world, const struct operation *send,
                            const struct operation *receive);

/* Lets go of a send that a chooser held: it travels from now on. */
void message_release(struct world *world, struct operation *send);

/* Reports the messages on `communicator` that were never received. */
void message_report_unreceived(struct world *world, const struct communicator *communicator);

/* Whether another rank may have told it something in a way that MPI does not see. */
bool message_hears_outside_mpi(const struct world *world, const struct process *process);

#endif
