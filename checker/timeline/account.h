/* account.h: what was still alive or connected when a run ended, and which callbacks had run. */
#ifndef MPISIM_ACCOUNT_H
#define MPISIM_ACCOUNT_H

#include "checker/text/terminal.h"
#include "core/wire/fact.h"
#include "core/world/interface/operations.h"

#include <jansson.h>

/* An object of a process, or with a keyval, an attribute of that object. */
struct holding {
    int process;
    uint32_t handle, keyval;
    const char *type, *name; /* of the object; interned; the name may be empty */
    const struct site *site;
    int64_t moment; /* that began it */
};

struct account;

struct account *account_new(void);
void account_free(struct account *account);

void account_hold(struct account *account, const struct holding *holding);

/* The one with the same process, handle and keyval, or NULL. */
struct holding *account_find(const struct account *account, const struct holding *key);
void account_drop(struct account *account, struct holding *holding);

/* `what` is in words, and `site` made the keyval. */
void account_note_callback(struct account *account, const struct process *process, const char *what,
                           const struct site *site);

void account_note_end(struct account *account, const struct world *world);

/* {"alive": ROWS, "connected": ROWS, "callbacks": ROWS}, as docs/reference/reports.md describes. */
json_t *account_to_json(const struct account *account);
void account_print(const struct account *account, struct page *page);

/* "MPI_Comm \"grid\"", or "MPI_COMM_SELF". The caller frees it. */
char *holding_describe_object(const struct holding *holding);

#endif
