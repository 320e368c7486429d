/* keyval.h: attribute keys and their callbacks.
 * A key keeps its number until the program has freed it and its last attribute is gone. */
#ifndef MPISIM_KEYVAL_H
#define MPISIM_KEYVAL_H

#include "core/rank/attribute/attribute.h"

struct keyval {
    struct object object;
    enum object_kind target;
    any_function *copy, *delete;
    void *extra_state;
    const struct attribute_adapter *adapter;
    int attribute_count;
    site_id freed_at;
};

/* Whether `number` is a predefined key of that kind of object. */
bool keyval_is_predefined(int number, enum object_kind target);

/* Finds a key that the program made for that kind of object, and reports any other number. */
int keyval_resolve(int number, enum object_kind target, struct keyval **result);

/* An attribute begins or ceases to use the key. */
void keyval_use(struct keyval *keyval);
void keyval_drop(struct keyval *keyval);

/* Whether the key's copy callback is the predefined one that copies the value as it is. */
bool keyval_copies_plainly(const struct keyval *keyval);

/* For a finding: the place of one of its callbacks. */
site_id keyval_callback_site(const struct keyval *keyval, any_function *function);

/* Run a callback that is not a predefined one, and report its failure. Values are in the form of
 * the key's adapter. */
int keyval_copy(const struct keyval *keyval, const struct object *object, intptr_t *value,
                int *keep);
int keyval_delete(const struct keyval *keyval, const struct object *object, intptr_t value);

#endif
