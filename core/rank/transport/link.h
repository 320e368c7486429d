/* link.h: this process's end of the channel to the simulator. Use it only inside a call. */
#ifndef MPISIM_LINK_H
#define MPISIM_LINK_H

#include "core/wire/channel.h"

const struct identity *link_identity(void);
const struct settings *link_settings(void);
struct heap *link_heap(void);

/* Tells the simulator what it must know before it stands in for this process in later runs. */
void link_admit(enum impurity impurity);

/* Takes up the wishes of `mpisim replay --gdb`. Call it before the program reads anything. */
void link_serve_debugger(void);

/* Connects to the simulator, if that has not been done. */
void link_open(void);

/* Reads the settings and the identity ahead of that, without claiming the lane. False if there is
 * none, or another process has it. */
bool link_preview(void);

/* The real id of a process of the run: 0 until it has claimed its lane, -1 if there is none. */
int link_process_id(int process);

/* False before that, and in a child of fork. */
bool link_is_open(void);

/* The two halves of link_open, for a rank that is forked between them. */
struct channel *link_channel(void);
void link_attach(uint64_t position);

/* For a snapshot, whose forks attach again. The second returns what the rank has admitted. */
struct snapshot_order link_take_snapshot_order(void);
uint32_t link_detach(void);

/* The library's one lock, which nests. link_ask lets go of it while it waits. It is the baton of
 * core/rank/thread/scheduler.h, unless threads are left to the system. */
void link_lock(void);
void link_unlock(void);
int link_let_go(void);
void link_take_back(int former_depth);

/* Whether the calling thread has logged anything, or read its clock. */
bool link_knows_thread(void);

/* payload_new and payload_from that end the run if shared memory is full. */
void *link_payload(struct payload *payload, uint64_t bytes);
struct payload link_payload_from(const void *data, uint64_t bytes);

/* The strings up to the first NULL, each ended by a NUL. */
struct payload link_payload_of_words(const char *const *words);

/* A zeroed entry of that type, with the current call's site. */
struct entry link_entry(enum entry_type type);

/* Stamps the entry with this thread and its clock, and logs it. Returns at once. */
void link_write(struct entry *entry);

/* Logs an entry that is answered, and blocks until then. The reply lasts until the next one. */
struct reply *link_ask(struct entry *entry);

/* The halves of link_ask. A thread that can foresee the reply need not collect it. */
void link_post(struct entry *entry);
bool link_is_answered(void);

/* Whether that reply is likely to take so long that the thread should not yield for it. */
bool link_waits_long(void);
struct reply *link_collect(void);
void link_forgo_reply(void);

/* While a process serves itself, its entries do not wake the simulator; link_rouse does. */
bool link_is_self_serving(void);
void link_set_self_serving(bool self_serving);
void link_rouse(void);

/* The lane of a process of the first job. */
struct lane *link_lane(int process);

/* Ends this process's part in the run. `code` and `context` are as in struct entry. */
_Noreturn void link_stop(enum stop_cause cause, int code, uint64_t context);

/* The same, with an ENTRY_STOP of the caller's making. Safe in a signal handler. */
_Noreturn void link_end(struct entry *entry);

/* What the simulator has advised this thread, or all zeros. */
struct poll_advice *link_poll_advice(void);
enum poll_comparison link_poll_comparison(void);

/* Changes with every entry. */
uint32_t link_position(void);

/* This thread's virtual clock. */
vtime link_clock(void);

/* Moves it up to the latest of any thread of the process, which this one may have waited for. */
void link_catch_up(void);

/* The most threads that have used MPI and been alive at one time. */
uint32_t link_thread_count(void);

/* Lets virtual time pass for this thread, without a word to the simulator. */
void link_spend(vtime duration);

/* For the scheduler, under which threads share one clock and one reply box. */

/* Call it while there is still one thread, which gets the number 0. */
void link_begin_threads(void);

/* Entries are that thread's from here on. */
void link_speak_for(uint32_t number);

/* Logs an entry about a thread that need not be running. */
void link_write_for(uint32_t number, struct entry *entry);

/* Like link_post, when no thread can run. */
void link_post_idle(void);

/* Waits for the next reply to any thread. Returns NULL if the word is set before that, by one who
 * then calls link_interrupt. */
const struct reply *link_listen(const _Atomic uint32_t *interruption);
void link_interrupt(void);

/* The latest reply to the thread that runs. */
struct reply *link_own_reply(void);

#endif
