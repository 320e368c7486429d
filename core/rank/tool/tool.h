/* tool.h: what the parts of the tool information interface, MPI_T, share (MPI 5.0, 15.3).
 * Its calls only return their errors, so a tool can probe for what exists without a finding. */
#ifndef MPISIM_TOOL_H
#define MPISIM_TOOL_H

#include "core/rank/call/call.h"

#include <uthash.h>

enum tool_category { CATEGORY_MODEL, CATEGORY_OBJECTS, CATEGORY_FILES, CATEGORY_TIME, CATEGORIES };

/* A category, or the first member of a variable. */
struct tool_item {
    const char *name, *description;
    enum tool_category category;
};

/* A table of such things, `size` bytes each. */
struct tool_table {
    const void *rows;
    int count;
    size_t size;
};

extern const struct tool_table control_table, performance_table;

/* MPI_SUCCESS between MPI_T_init_thread and the MPI_T_finalize that pairs with it. */
int tool_check_open(void);

/* These make that check too. `item` points to a pointer to the table's struct. */
int tool_count(const struct tool_table *table, int *count);
int tool_item_at(const struct tool_table *table, int index, void *item);
int tool_index_of(const struct tool_table *table, const char *name, int *index);

/* Results that the caller may decline with a null pointer. Text follows 15.3.3. */
void tool_give_text(const char *text, char *buffer, int *length);
#define TOOL_GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

enum tool_handle_kind { HANDLE_CONTROL, HANDLE_SESSION, HANDLE_PERFORMANCE };

/* Handles are numbers that are never used again. The last MPI_T_finalize frees those left. */
struct tool_handle {
    uintptr_t number;
    enum tool_handle_kind kind;
    const void *variable;

    /* Of a performance variable, whose value is `sum`, plus any growth since `started_at`. */
    struct tool_handle *session, *prev, *next;
    bool running;
    int64_t sum, started_at;

    struct tool_handle *members; /* of a session */
    UT_hash_handle hh;
};

/* Sets `*name`, a handle of the program's. */
struct tool_handle *tool_handle_new(enum tool_handle_kind kind, void *name);
int tool_handle_find(const void *name, enum tool_handle_kind kind, struct tool_handle **handle);
void tool_handle_free(struct tool_handle *handle);

#endif
