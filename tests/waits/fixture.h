/* fixture.h: what the generated cases of scenes.lua run in, on four ranks.
 *
 * In each case one rank, the waiter, sends a token once its call has returned. Another, the late
 * one, receives that token: before its own part if the case is to hang, and else at the end. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 4, TOKEN_TAG = 99 };

static int team, current, rank, waiter, late, hangs;
static char *program, filename[32];
static MPI_Comm four, tokens;
static MPI_Request token_request;

/* The arguments of the calls. Whatever is not null at the end of a case is freed. */
static MPI_Comm comm, made;
static MPI_Group group, remote_group;
static MPI_Win win;
static MPI_File file;
static MPI_Session session;
static MPI_Request request, other_request;
static MPI_Message message;
static char port[MPI_MAX_PORT_NAME], space[1024];
static int out[RANKS], in[RANKS], memory[RANKS], ones[RANKS] = {1, 1, 1, 1}, zeros[RANKS];
static int places[RANKS] = {0, 1, 2, 3}, byte_places[RANKS] = {0, 4, 8, 12};
static MPI_Aint wide_places[RANKS] = {0, 4, 8, 12};
static MPI_Datatype types[RANKS];
static int root, peer, owns_port, result, indices[1];
static void *address;

static void arrive(void)
{
    if (rank == late && hangs)
        MPI_Recv(NULL, 0, MPI_INT, waiter, TOKEN_TAG, tokens, MPI_STATUS_IGNORE);
}

static void leave(void)
{
    if (rank != waiter)
        return;
    printf("returned in case %d\n", current);
    MPI_Isend(NULL, 0, MPI_INT, late, TOKEN_TAG, tokens, &token_request);
}

static void complete(MPI_Request *pending)
{
    MPI_Wait(pending, MPI_STATUS_IGNORE);
}

static void settle_token(void)
{
    if (rank == late && !hangs)
        MPI_Recv(NULL, 0, MPI_INT, waiter, TOKEN_TAG, tokens, MPI_STATUS_IGNORE);
    complete(&token_request);
}

static void select_group(MPI_Group *selected, int first, int last)
{
    MPI_Group all;
    MPI_Comm_group(four, &all);
    MPI_Group_range_incl(all, 1, (int[][3]){{first, last, 1}}, selected);
    MPI_Group_free(&all);
}

static void make_ring(void)
{
    MPI_Cart_create(four, 1, (int[]){RANKS}, ones, 0, &comm);
    MPI_Comm_group(comm, &group);
}

/* Ranks 0 and 1, and ranks 2 and 3. The first of each is its leader. */
static void make_halves(void)
{
    MPI_Comm_split(four, rank / 2, 0, &comm);
    MPI_Comm_group(comm, &group);
    peer = rank < 2 ? 2 : 0;
    select_group(&remote_group, peer, peer + 1);
}

static void make_intercomm(void)
{
    make_halves();
    MPI_Comm half = comm;
    MPI_Intercomm_create(half, 0, four, peer, 0, &comm);
    MPI_Comm_free(&half);
    root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
}

static void make_port(int opener)
{
    owns_port = rank == opener;
    if (owns_port)
        MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, opener, four);
}

static void make_window(void)
{
    MPI_Win_create(memory, sizeof memory, sizeof *memory, MPI_INFO_NULL, four, &win);
}

/* Each rank has its own int of the file. */
static void make_file(void)
{
    MPI_File_open(four, filename, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_seek(file, rank * 4, MPI_SEEK_SET);
}

static void make_session(MPI_Comm *all)
{
    MPI_Group world, own;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
    MPI_Group_range_incl(world, 1, (int[][3]){{team * RANKS, team * RANKS + RANKS - 1, 1}}, &own);
    MPI_Comm_create_from_group(own, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, all);
    MPI_Group_free(&own);
    MPI_Group_free(&world);
}

static void begin_case(int its_waiter, int its_late)
{
    waiter = its_waiter;
    late = its_late;
    root = owns_port = 0;
    peer = rank == waiter ? late : waiter;
    comm = made = MPI_COMM_NULL;
    group = remote_group = MPI_GROUP_NULL;
    win = MPI_WIN_NULL;
    file = MPI_FILE_NULL;
    session = MPI_SESSION_NULL;
    request = other_request = token_request = MPI_REQUEST_NULL;
}

static void end_case(void)
{
    settle_token();
    if (request != MPI_REQUEST_NULL)
        MPI_Request_free(&request);
    if (made != MPI_COMM_NULL)
        MPI_Comm_disconnect(&made);
    if (comm != MPI_COMM_NULL)
        MPI_Comm_free(&comm);
    if (group != MPI_GROUP_NULL)
        MPI_Group_free(&group);
    if (remote_group != MPI_GROUP_NULL)
        MPI_Group_free(&remote_group);
    if (win != MPI_WIN_NULL)
        MPI_Win_free(&win);
    if (file != MPI_FILE_NULL)
        MPI_File_close(&file);
    if (session != MPI_SESSION_NULL)
        MPI_Session_finalize(&session);
    if (owns_port)
        MPI_Close_port(port);
    MPI_Barrier(four);
}

/* The token goes through a session, which outlasts MPI_Finalize. */
static void finalize_in_session(void)
{
    make_session(&tokens);
    MPI_Comm_free(&four);
    arrive();
    MPI_Finalize();
    leave();
    settle_token();
    MPI_Comm_free(&tokens);
    MPI_Session_finalize(&session);
    exit(0);
}

static void run_case(int number);

/* The arguments are "hang" or "twin", and the numbers of the cases. Four ranks run them one after
 * another; with more, each four run one. */
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_get_parent(&made);
    if (made != MPI_COMM_NULL) {
        MPI_Comm_disconnect(&made);
        return MPI_Finalize();
    }
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    team = rank / RANKS;
    rank %= RANKS;
    MPI_Comm_split(MPI_COMM_WORLD, team, 0, &four);
    tokens = four;
    program = argv[0];
    snprintf(filename, sizeof filename, "data%d", team);
    for (int i = 0; i < RANKS; i++)
        types[i] = MPI_INT;
    hangs = strcmp(argv[1], "hang") == 0;
    for (int i = 2 + team; i < argc; i += size / RANKS)
        run_case(current = atoi(argv[i]));
    MPI_Comm_free(&four);
    return MPI_Finalize();
}
