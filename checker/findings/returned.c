#include "checker/findings/returned.h"

#include "checker/findings/lines.h"

static GHashTable *marked_stacks(const GPtrArray *marks, int label)
{
    GHashTable *stacks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < marks->len; i++) {
        const GPtrArray *sites = ((const struct tally *)marks->pdata[i])->tallied_sites;
        for (guint k = 0; k < sites->len; k++) {
            const struct tallied_site *each = sites->pdata[k];
            if (each->label == label)
                g_hash_table_add(stacks, (void *)stack_name(symbols_backtrace(each->site)));
        }
    }
    return stacks;
}

static bool is_at(const struct diagnostic *diagnostic, GHashTable *stacks)
{
    for (guint i = 0; i < diagnostic->spans->len; i++) {
        const struct span *span = diagnostic->spans->pdata[i];
        if (g_hash_table_contains(stacks, stack_name(span->backtrace)))
            return true;
    }
    return false;
}

/* Besides those with an error class, there are a few whose class depends on the case. */
static bool fails_calls(enum rule_id rule)
{
    return rules[rule].severity == SEVERITY_ERROR &&
           (rules[rule].error || g_str_equal(rules[rule].class, "handle") ||
            rule == RULE_ID_CALLBACK_FAILED || rule == RULE_ID_PREDEFINED_OBJECT_FREED ||
            rule == RULE_ID_FILE_ACCESS_PENDING || rule == RULE_ID_MESSAGE_TYPE_MISMATCH);
}

static void make_note(struct diagnostic *diagnostic)
{
    g_autofree char *identity = diagnostic->identity;
    g_ptr_array_add(diagnostic->notes,
                    g_strdup_printf("without --allow-returned-errors, this is the error %s",
                                    rules[diagnostic->rule].name));
    diagnostic->rule = RULE_ID_ERROR_RETURNED;
    diagnostic->identity = g_strjoin(" ", rules[diagnostic->rule].name, identity, NULL);
    g_clear_pointer(&diagnostic->help, g_free);
}

/* Python turns every error that is returned into an exception, which nobody may have wanted. */
static bool has_crash(const GPtrArray *diagnostics)
{
    for (guint i = 0; i < diagnostics->len; i++)
        if (g_str_equal(rules[((struct diagnostic *)diagnostics->pdata[i])->rule].class, "crash"))
            return true;
    return false;
}

void returned_errors_resolve(const struct returned_errors *errors, GPtrArray *diagnostics)
{
    const GPtrArray *marks = errors->marks;
    bool advises = !has_crash(diagnostics);
    g_autoptr(GHashTable) returned = marked_stacks(marks, LABEL(RULE_ERROR_RETURNED, returned));
    g_autoptr(GHashTable) fatal = marked_stacks(marks, LABEL(RULE_ERROR_RETURNED, fatal));
    for (guint i = 0; i < diagnostics->len; i++) {
        struct diagnostic *each = diagnostics->pdata[i];
        if (!fails_calls(each->rule) || !is_at(each, returned) || is_at(each, fatal))
            continue;
        if (errors->are_allowed)
            make_note(each);
        else if (advises)
            g_ptr_array_add(each->notes,
                            g_strdup("the error was returned to the program; if that is what it "
                                     "tests, --allow-returned-errors makes this a note"));
    }
}
