/* entry.h: what a rank tells the simulator, and what the simulator answers.
 * A process writes entries to its log in program order. A thread that needs an answer then blocks
 * until its one reply comes. The payloads of an entry or reply pass to the reader. */
#ifndef MPISIM_ENTRY_H
#define MPISIM_ENTRY_H

#include "core/common/signature.h"
#include "core/wire/buffer_use.h"
#include "core/wire/collective.h"
#include "core/wire/connection.h"
#include "core/wire/fact.h"
#include "core/wire/file.h"
#include "core/wire/freed_send.h"
#include "core/wire/heap.h"
#include "core/wire/subject.h"
#include "core/wire/thread_step.h"
#include "core/wire/unset.h"
#include "core/wire/window.h"

/* A place where one process calls MPI, numbered from 1 by that process. 0 is no place. */
typedef uint32_t site_id;

/* A site of any process. Processes are numbered from 0 across all jobs, in order of launch. */
struct place {
    int32_t process;
    site_id site;
};

enum entry_type {
    ENTRY_SITE,    /* defines `site`; the payload is its text (see core/world/interface/site.h) */
    ENTRY_THREAD,  /* a further thread begins to use MPI */
    ENTRY_FINDING, /* the payload is the arguments, each ended by a NUL */
    ENTRY_STOP,    /* the process cannot go on; no reply comes */
    ENTRY_EXIT,    /* only tells from which site the process calls exit */
    ENTRY_PAUSE,   /* blocks until `time`, so that others get their turn */
    ENTRY_INIT,
    ENTRY_SESSION, /* only shows that the process uses MPI */
    ENTRY_FINALIZE,
    ENTRY_COMMUNICATOR, /* the payload is struct process_range[], first group then second */
    ENTRY_RELEASE,      /* one member is done with a communicator */
    ENTRY_CONNECTION,
    ENTRY_SEND,
    ENTRY_RECEIVE,
    ENTRY_WAIT,    /* the payload is the slots, as uint32_t[] */
    ENTRY_ABANDON, /* the program freed an active request */
    ENTRY_CANCEL,
    ENTRY_STARTALL, /* asks in which order to start `startall.count` requests */
    ENTRY_COLLECTIVE,
    ENTRY_BUFFER,        /* see core/wire/buffer_use.h */
    ENTRY_RECLAIM,       /* the reply counts 1 if the buffered send in `slot` has left its buffer */
    ENTRY_GATE,          /* an operation that is done at... */
    ENTRY_GATE_OPEN,     /* ...this entry, with the same slot */
    ENTRY_LOCAL,         /* an operation that stands for a complete request in one wait */
    ENTRY_EXTRA_THREADS, /* the process has further threads, which may never have called MPI */
    ENTRY_FACT,
    ENTRY_WINDOW,
    ENTRY_FILE,
    ENTRY_MRECV, /* the receive of a message that a matched probe has taken begins */
    ENTRY_LOOK,  /* a question about pending data, which is answered within the turn */
    ENTRY_FREED_SEND,
    ENTRY_UNSET,   /* only for observers */
    ENTRY_PROCESS, /* see enum process_event */
    ENTRY_STATE,   /* see core/rank/state/state.h; the payload is its windows, as struct range[] */
    ENTRY_THREAD_STEP,
    ENTRY_TYPES,
};

enum entry_flag {
    ENTRY_THEN_WAIT = 1,       /* an operation, and a blocking wait for it */
    ENTRY_THEN_FINISH = 2,     /* a send, or a wait for sends, that needs no answer */
    ENTRY_SETTLED = 4,         /* a wait that blocks only because the run is steered */
    ENTRY_OPENS_CALL = 0x8000, /* the first entry of an MPI call */
    ENTRY_ANNOUNCES = 0x4000,  /* only a copy, for the checkpoint, which answers it */
    ENTRY_INTERNAL = 8,   /* part of another call, such as the leaders' exchange in a constructor */
    ENTRY_QUIET = 256,    /* nothing was printed in the turn that this entry ends */
    ENTRY_AHEAD = 512,    /* only in a log: the reply before this entry was never collected */
    ENTRY_REPEATS = 1024, /* the process is as it was at its mark: see enum poll_comparison */
};

/* RELEASE_DESTROYED follows one of the others, once no request uses the communicator either. */
enum release_kind { RELEASE_FREED, RELEASE_DISCONNECTED, RELEASE_INTERNAL, RELEASE_DESTROYED };
enum send_mode { SEND_STANDARD, SEND_SYNCHRONOUS, SEND_READY, SEND_BUFFERED };
enum receive_mode { RECEIVE_DATA, RECEIVE_PROBE, RECEIVE_MATCHED_PROBE };
enum wait_mode { WAIT_ALL, WAIT_ANY, WAIT_SOME };
enum look_kind {
    LOOK_AT_ALL,   /* the reply has every preview that is due */
    LOOK_AT_START, /* that of `look.slot`, or COMPLETION_NOTHING if the call is to wait for it */
    LOOK_WHEN_TO_READ, /* the reply counts 1 if the call's buffer is to be read late */
};
enum process_event {
    PROCESS_READS_CLOCK, /* at a new site; within the turn, one completion's `bytes` is the gain */
    PROCESS_STARTS_CHILD,
    PROCESS_SHARES_MEMORY,
    PROCESS_CREATES_TASK, /* at a new place; answered like the first, with 1 to run it at once */
    PROCESS_LACKS_TURNS,  /* a thread has had all of a place; answered with the number of further */
};
enum stop_cause { STOP_ABORT, STOP_FATAL_ERROR, STOP_SIGNAL, STOP_UNSUPPORTED };

enum { FINDING_PLACES = 4, ENTRY_FIELD_BYTES = 104 };

struct process_range {
    int32_t first, count, stride;
};

struct entry {
    uint8_t type;
    uint8_t seal; /* only in a log: see entry_seal */
    uint16_t flags;
    uint32_t thread;
    site_id site;
    uint32_t slot; /* the operation's name in this process, until it is finished; from 1 */
    vtime time;
    union {
        struct {
            uint64_t box; /* heap position of the thread's reply box */
        } new_thread;
        struct {
            uint32_t rule;
            uint64_t count;
            struct place places[FINDING_PLACES]; /* by label; site 0 leaves out any but the first */
            struct call_subject subject;         /* of the first */
            call_id calls[FINDING_PLACES];
        } finding;
        struct {
            uint32_t cause;
            int32_t code;     /* error code or signal; STOP_UNSUPPORTED's payload is a name */
            uint64_t context; /* of the communicator aborted */
        } stop;
        struct {
            uint64_t context;
            uint32_t first_ranges; /* of an intercommunicator; otherwise all of them */
            int32_t member;        /* the caller's index in the two groups laid end to end */
            uint32_t role;
        } communicator;
        struct {
            uint64_t context;
            int32_t member;
            uint32_t kind;
            site_id made_at;
        } release;
        struct {
            uint32_t action;
        } connection;
        struct {
            uint64_t context;
            int32_t member; /* the caller's index, as above */
            int32_t peer;   /* a rank as the program gave it, or MPI_ANY_SOURCE */
            int32_t tag;
            uint16_t mode; /* send_mode or receive_mode */
            uint16_t poll; /* a probe that may find nothing */
            int64_t capacity;
            struct signature signature;
            /* For core/rank/transport/direct/direct.h. */
            int32_t peer_process; /* -1 for a wildcard, or on an intercommunicator */
            uint32_t sequence;    /* of a send, among those to that process; or 0 */
            bool irrevocable;     /* a send that can be neither cancelled nor held back */
        } message;
        struct {
            uint16_t mode;
            uint16_t poll; /* a test: it may complete nothing */
        } wait;
        struct {
            uint32_t count;
        } startall;
        struct {
            uint64_t context;
            int32_t member;
            uint32_t ticket;
        } mrecv;
        struct {
            uint32_t kind, slot;
            uint32_t is_late; /* by default */
        } look;
        struct {
            uint32_t event;
            uint32_t nth; /* of the process's sites that read a clock */
        } process;
        struct {
            uint32_t sleeps; /* it is not to go on before its turn */
        } pause;
        struct {
            uint64_t hash;                         /* or 0 */
            uint16_t has_lasting_call, has_stored; /* since its last state; to its windows */
            uint16_t is_last;                      /* the rank has hashed as much as it will */
        } state;
        struct share collective;
        struct file_step file;
        struct fact fact;
        struct freed_send_step freed_send;
        struct unset_value unset;
        struct buffer_use buffer;
        struct {
            uint32_t may_call; /* the thread level lets them */
        } extra_threads;
        struct thread_step thread_step;
        struct window_step window;
        unsigned char fields[ENTRY_FIELD_BYTES];
    };
    struct payload payload;
};
_Static_assert(sizeof(struct entry) == 192, "an entry is three cache lines");

enum completion_flag {
    COMPLETION_CANCELLED = 1,
    COMPLETION_NOTHING = 2,    /* a probe's "no" */
    COMPLETION_IN_PLACE = 4,   /* the data is in the buffer already, and not in the payload */
    COMPLETION_UNEVEN = 8,     /* each block of a collective comes after its length, an int64_t */
    COMPLETION_PREVIEW = 16,   /* only the data: the operation stays pending */
    COMPLETION_TOLERABLE = 32, /* the data has come, so `error` is not to end the program */
};

/* The result of one operation. Kinds other than messages use the fields as they see fit. */
struct completion {
    uint32_t slot;
    uint32_t flags;
    int32_t source, tag;
    struct place sender;
    int32_t error;     /* an MPI error class, whose finding the simulator has already made */
    uint32_t sequence; /* of a message that is received, as in its entry */
    uint32_t ticket;   /* of a matched probe's message, for ENTRY_MRECV; 0 if none is needed */
    int64_t bytes;
    struct signature signature;
    struct payload payload;
};

enum { REPLY_COMPLETIONS = 4 };

/* What a thread is to do at its next wait, to show whether it goes round in a circle. */
enum poll_comparison {
    COMPARE_NOTHING,
    COMPARE_AFRESH, /* mark the state of the process */
    COMPARE_AGAIN,  /* compare it with the mark */
};

/* Comes with the reply to a poll that failed. It holds until the thread logs anything else. */
struct poll_advice {
    uint8_t comparison : 2; /* this alone holds until the next reply */
    bool still : 1;         /* many have failed, with nothing else happening */
    bool binding : 1;       /* it must refuse that many, even after other entries: poll.h */
    uint16_t refusals;      /* how many repeats of them the rank may refuse by itself */
};

struct reply {
    vtime time; /* the thread's clock from here on */
    struct poll_advice advice;
    uint32_t count;         /* of completions: those waited for, and abandoned receives */
    uint32_t thread, cause; /* enum reply_cause */
    struct payload payload; /* all the completions, if they do not fit below; or a start order */
    struct completion completions[REPLY_COMPLETIONS];
};

#endif
