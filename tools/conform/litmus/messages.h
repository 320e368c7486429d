/* Short ways to send and receive, for the messages that a litmus program is not about. */
#ifndef LITMUS_MESSAGES_H
#define LITMUS_MESSAGES_H

#include "litmus.h"

enum { SIGNAL_TAG = 99 };

static inline void send_int(int value, int peer, int tag)
{
    MPI_Send(&value, 1, MPI_INT, peer, tag, MPI_COMM_WORLD);
}

static inline int receive_int(int peer, int tag)
{
    int value = 0;
    MPI_Recv(&value, 1, MPI_INT, peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return value;
}

static inline void signal_to(int peer)
{
    send_int(0, peer, SIGNAL_TAG);
}

static inline void await_signal(int peer)
{
    receive_int(peer, SIGNAL_TAG);
}

static inline void fill(int *large, int value)
{
    for (int i = 0; i < LARGE; i++)
        large[i] = value;
}

static inline const char *all_are(const int *large, int value)
{
    int same = 0;
    for (int i = 0; i < LARGE; i++)
        same += large[i] == value;
    return yes_no(same == LARGE);
}

#endif
