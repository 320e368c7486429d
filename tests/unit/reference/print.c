/* print.c: writes a program as C. Call N has the result x[N], and the request r[N]. */
#include "tests/unit/reference/toy.h"

#include <glib.h>
#include <stdio.h>

static const char PRELUDE[] =
    "#include <mpi.h>\n"
    "#include <stdio.h>\n\n"
    "static int x[64], cells[3][3], number[] = {0, 1, 2, 3, 4}, rank, flag;\n"
    "static char out[128], in[64][65], space[4096];\n"
    "static MPI_Request r[64];\n"
    "static MPI_Message m[64];\n"
    "static MPI_Status s[64];\n"
    "static MPI_Comm c[3], part;\n"
    "static MPI_Group all, g[16];\n"
    "static MPI_Win w[3];\n\n"
    "static int length(int n) { int bytes; MPI_Get_count(&s[n], MPI_CHAR, &bytes); return bytes; "
    "}\n"
    "static int cancelled(int n) { MPI_Test_cancelled(&s[n], &flag); return flag; }\n\n"
    "/* Waits for, or tests, some of r. Gives a bit for each that it completes. */\n"
    "#define COMPLETE(call, ...) ({ int ids[] = {__VA_ARGS__}, n = sizeof ids / sizeof *ids; \\\n"
    "    MPI_Request q[64]; MPI_Status t[64]; int at[64], done = 1, bits = 0; \\\n"
    "    for (int i = 0; i < n; i++) q[i] = r[ids[i]], at[i] = i; \\\n"
    "    call; \\\n"
    "    for (int i = 0; i < n; i++) if (q[i] != r[ids[i]]) { \\\n"
    "        int k = 0; while (at[k] != i) k++; \\\n"
    "        s[ids[i]] = t[k], r[ids[i]] = q[i], bits |= 1 << i; } \\\n"
    "    flag = done, bits; })\n\n"
    "int main(void)\n{\n"
    "    MPI_Init(NULL, NULL);\n"
    "    MPI_Comm_rank(c[0] = MPI_COMM_WORLD, &rank);\n"
    "    MPI_Buffer_attach(space, sizeof space);\n"
    "    for (int i = 0; i < 64; i++)\n"
    "        r[i] = MPI_REQUEST_NULL, out[i + 1] = (char)(i + 1);\n";

const char *call_name(const struct call *call)
{
    static const char *const by_mode[][2] = {
        [MODE_STANDARD] = {"Send", "Isend"},
        [MODE_SYNCHRONOUS] = {"Ssend", "Issend"},
        [MODE_READY] = {"Rsend", "Irsend"},
        [MODE_BUFFERED] = {"Bsend", "Ibsend"},
        [MODE_BARRIER] = {"Barrier", "Ibarrier"},
        [MODE_BCAST] = {"Bcast", "Ibcast"},
        [MODE_GATHER] = {"Gather", "Igather"},
        [MODE_ALLGATHER] = {"Allgather", "Iallgather"},
        [MODE_SCAN] = {"Scan", "Iscan"},
        [MODE_ALL] = {"Waitall", "Testall"},
        [MODE_ANY] = {"Waitany", "Testany"},
        [MODE_SOME] = {"Waitsome", "Testsome"},
        [MODE_PUT] = {"Put"},
        [MODE_ADD] = {"Accumulate"},
        [MODE_GET] = {"Get"},
        [MODE_READ] = {"Fetch_and_op"},
        [MODE_FETCH_ADD] = {"Fetch_and_op"},
        [MODE_SWAP] = {"Fetch_and_op"},
        [MODE_SWAP_IF_ZERO] = {"Compare_and_swap"},
    };
    static const char *const by_code[][2] = {
        [CALL_RECEIVE] = {"Recv", "Irecv"},
        [CALL_PROBE] = {"Probe", "Iprobe"},
        [CALL_MPROBE] = {"Mprobe", "Improbe"},
        [CALL_MRECV] = {"Mrecv", "Imrecv"},
        [CALL_STARTALL] = {"Startall"},
        [CALL_CANCEL] = {"Cancel"},
        [CALL_LOCK] = {"Win_lock", "Win_lock_all"},
        [CALL_UNLOCK] = {"Win_unlock", "Win_unlock_all"},
        [CALL_FLUSH] = {"Win_flush"},
        [CALL_POST] = {"Win_post"},
        [CALL_START] = {"Win_start"},
        [CALL_COMPLETE] = {"Win_complete"},
        [CALL_WIN_WAIT] = {"Win_wait", "Win_test"},
    };
    bool is_variant = call->nonblocking || call->mode == MODE_LOCK_ALL ||
                      (call->polling != POLL_NEVER && call->code != CALL_ACCESS);
    return (by_code[call->code][0] ? by_code[call->code] : by_mode[call->mode])[is_variant];
}

static void print_envelope(const struct toy *toy, const struct call *call)
{
    if (call->subject != NO_CALL)
        printf("s[%d].MPI_SOURCE", call->subject);
    else if (call->peer == ANY)
        printf("MPI_ANY_SOURCE");
    else
        printf("%d", comm_rank_of(&toy->comms[call->comm], call->peer));
    printf(call->tag == ANY ? ", MPI_ANY_TAG" : ", %d", call->tag);
    printf(", c[%d]", call->comm);
}

static void print_message(const struct toy *toy, int id, bool is_persistent)
{
    const struct call *call = &toy->calls[id];
    struct call blocking = *call;
    blocking.nonblocking = false;
    printf("%sMPI_%s%s(", call->polling == POLL_LOOP ? "do " : "",
           call_name(is_persistent ? &blocking : call), is_persistent ? "_init" : "");
    if (call->code == CALL_SEND)
        printf("&out[%d], %d, MPI_CHAR, ", id + 1, id + 1);
    else if (call->code == CALL_RECEIVE || call->code == CALL_MRECV)
        printf("in[%d], 65, MPI_CHAR, ", id);
    if (call->code == CALL_MRECV)
        printf("&m[%d]", call->subject);
    else
        print_envelope(toy, call);
    printf("%s", call->polling == POLL_NEVER ? "" : ", &flag");
    if (call->code == CALL_MPROBE)
        printf(", &m[%d]", id);
    if (call->nonblocking || call->code != CALL_SEND)
        printf(", &%c[%d]", call->nonblocking ? 'r' : 's', id);
    printf(")%s", call->polling == POLL_LOOP ? "; while (!flag)" : "");
    if (call_takes_message(call) && !call->nonblocking)
        printf("; x[%d] = %slength(%d)", id, call->polling == POLL_ONCE ? "!flag ? 0 : " : "", id);
}

static void print_collective(const struct toy *toy, int id)
{
    const struct call *call = &toy->calls[id];
    const struct comm *comm = &toy->comms[call->comm];
    printf("MPI_%s(", call_name(call));
    if (call->mode == MODE_BCAST)
        printf("in[%d], 1, MPI_CHAR, ", id);
    else if (call->mode == MODE_SCAN)
        printf("out, in[%d], 1, MPI_BYTE, MPI_BOR, ", id);
    else if (call->mode != MODE_BARRIER)
        printf("out, 1, MPI_CHAR, in[%d], 1, MPI_CHAR, ", id);
    if (call->mode == MODE_BCAST || call->mode == MODE_GATHER) {
        if (comm_peers_of(comm, call->rank) >> call->peer & 1)
            printf("%d, ", comm_rank_of(comm, call->peer));
        else
            printf("%s, ", call->rank == call->peer ? "MPI_ROOT" : "MPI_PROC_NULL");
    }
    printf("c[%d]", call->comm);
    printf(call->nonblocking ? ", &r[%d])" : ")", id);
}

static void print_wait(const struct call *call, int id)
{
    const char *flag = call->polling == POLL_NEVER ? "" : "&done, ";
    printf("%sx[%d] = %sCOMPLETE(MPI_%s(n, q, %s%st)", call->polling == POLL_LOOP ? "do " : "", id,
           call->mode == MODE_ALL ? "!!" : "", call_name(call),
           call->mode == MODE_ANY    ? "at, "
           : call->mode == MODE_SOME ? "&done, at, "
                                     : "",
           call->mode == MODE_SOME ? "" : flag);
    FOR_EACH_BIT (request, call->requests)
        printf(", %d", (int)request);
    printf(")%s", call->polling == POLL_LOOP ? "; while (!flag)" : "");
}

static void print_access(const struct call *call, int id)
{
    const char *op = call->mode == MODE_READ   ? "MPI_NO_OP"
                     : call->mode == MODE_SWAP ? "MPI_REPLACE"
                                               : "MPI_SUM";
    printf("%sMPI_%s(", call->polling == POLL_LOOP ? "do { " : "", call_name(call));
    if (call->mode == MODE_GET)
        printf("&x[%d], 1, MPI_INT, %d, %d, 1, MPI_INT", id, call->peer, call->cell);
    else if (!call_fetches(call))
        printf("&number[%d], 1, MPI_INT, %d, %d, 1, MPI_INT", call->operand, call->peer,
               call->cell);
    else
        printf("&number[%d], %s&x[%d], MPI_INT, %d, %d", call->operand,
               call->mode == MODE_SWAP_IF_ZERO ? "&number[0], " : "", id, call->peer, call->cell);
    if (call->cell != CELL_DATA && call->mode != MODE_SWAP_IF_ZERO)
        printf(", %s", op);
    printf(", w[%d])", call->window);
    if (call->polling == POLL_LOOP)
        printf("; MPI_Win_flush(%d, w[%d]); } while (%sx[%d])", call->peer, call->window,
               call->mode == MODE_READ ? "!" : "", id);
}

static void print_synchronisation(const struct call *call)
{
    bool loops = call->polling == POLL_LOOP;
    printf("%sMPI_%s(", loops ? "do " : "", call_name(call));
    if (call->code == CALL_LOCK && call->mode != MODE_LOCK_ALL)
        printf("MPI_LOCK_%s, ", call->mode == MODE_SHARED ? "SHARED" : "EXCLUSIVE");
    if (call->code <= CALL_FLUSH && call->mode != MODE_LOCK_ALL)
        printf("%d, ", call->peer);
    if (call->code == CALL_POST || call->code == CALL_START)
        printf("g[0b%04b], ", call->group);
    if (call->code == CALL_LOCK || call->code == CALL_POST || call->code == CALL_START)
        printf("0, ");
    printf("w[%d]%s", call->window, loops ? ", &flag); while (!flag)" : ")");
}

static void print_call(const struct toy *toy, int id)
{
    const struct call *call = &toy->calls[id];
    if (call->code <= CALL_MRECV)
        print_message(toy, id, false);
    else if (call->code == CALL_COLLECTIVE)
        print_collective(toy, id);
    else if (call->code == CALL_WAIT)
        print_wait(call, id);
    else if (call->code == CALL_ACCESS)
        print_access(call, id);
    else if (call->code == CALL_CANCEL)
        printf("MPI_Cancel(&r[%d]); MPI_Wait(&r[%d], &s[%d]); x[%d] = cancelled(%d)", call->subject,
               call->subject, call->subject, id, call->subject);
    else
        print_synchronisation(call);
}

/* The two requests are neighbours in r, and are completed only by the rank's last wait. */
static void print_startall(const struct toy *toy, int id)
{
    for (int request = id + 1; request <= id + 2; request++) {
        print_message(toy, request, true);
        printf(";\n        ");
    }
    printf("MPI_Startall(2, &r[%d])", id + 1);
}

static void print_rank(const struct toy *toy, int rank)
{
    printf("    if (rank == %d) {\n", rank);
    for (int position = 0; position < toy->lengths[rank]; position++) {
        int id = toy->order[rank][position];
        const struct guard *guard = &toy->calls[id].guard;
        printf("        ");
        if (guard->exists)
            printf("if (x[%d] %s %d) { ", guard->call, guard->equal ? "==" : "!=", guard->value);
        if (toy->calls[id].code == CALL_STARTALL) {
            print_startall(toy, id);
            position += 2;
        } else {
            print_call(toy, id);
        }
        printf(";%s\n", guard->exists ? " }" : "");
    }
    printf("    }\n");
}

static void print_objects(const struct toy *toy, bool has_windows)
{
    for (int index = 1; index < toy->comm_count; index++) {
        const struct comm *comm = &toy->comms[index];
        const char *key = comm->reversed ? "-rank" : "rank";
        if (!comm->groups[1]) {
            printf("    MPI_Comm_split(c[0], 0b%04b >> rank & 1, %s, &c[%d]);\n", comm->groups[0],
                   key, index);
            continue;
        }
        int leaders[2];
        for (int rank = 0; rank < toy->ranks; rank++)
            if (comm_rank_of(comm, rank) == 0)
                leaders[comm->groups[1] >> rank & 1] = rank;
        printf("    flag = 0b%04b >> rank & 1;\n"
               "    MPI_Comm_split(c[0], flag, %s, &part);\n"
               "    MPI_Intercomm_create(part, 0, c[0], flag ? %d : %d, 9, &c[%d]);\n"
               "    MPI_Comm_free(&part);\n"
               "    MPI_Barrier(c[0]);\n",
               comm->groups[1], key, leaders[0], leaders[1], index);
    }
    if (has_windows)
        printf("    MPI_Comm_group(c[0], &all);\n"
               "    for (int set = 1, ranks[4], n; set < %d; set++) {\n"
               "        for (int i = n = 0; i < 4; i++)\n"
               "            ranks[n] = i, n += set >> i & 1;\n"
               "        MPI_Group_incl(all, n, ranks, &g[set]);\n"
               "    }\n"
               "    MPI_Group_free(&all);\n"
               "    for (int i = 0; i < 3; i++)\n"
               "        MPI_Win_create(cells[i], 12, 4, MPI_INFO_NULL, c[0], &w[i]);\n",
               1 << toy->ranks);
}

void toy_print(const struct toy *toy)
{
    printf("// ranks: %d\n%s", toy->ranks, PRELUDE);
    print_objects(toy, toy_has_windows(toy));
    printf("\n");
    for (int rank = 0; rank < toy->ranks; rank++)
        print_rank(toy, rank);
    printf("\n");
    if (toy_has_windows(toy))
        printf("    for (int i = 0; i < 3; i++)\n"
               "        MPI_Win_free(&w[i]);\n"
               "    for (int set = 1; set < %d; set++)\n"
               "        MPI_Group_free(&g[set]);\n",
               1 << toy->ranks);
    for (int index = 1; index < toy->comm_count; index++)
        printf("    MPI_Comm_free(&c[%d]);\n", index);
    printf("    for (int i = 0; i < %d; i++)\n"
           "        printf(\"%%d/%%d \", x[i], in[i][0]);\n"
           "    printf(\"\\n\");\n"
           "    MPI_Finalize();\n}\n",
           toy->call_count);
}
