#include "checker/timeline/account.h"

#include "checker/findings/diagnostic.h"

#include <inttypes.h>

enum section { SECTION_ALIVE, SECTION_CONNECTED, SECTION_CALLBACKS, SECTIONS };

static const struct {
    const char *key, *heading;
} sections[SECTIONS] = {
    {"alive", "still alive"},
    {"connected", "still connected"},
    {"callbacks", "callbacks that ran, in order"},
};

/* Things of one kind from one site. */
struct account_row {
    enum section section;
    const char *what; /* interned */
    const struct site *site;
    GArray *ranks;
    int64_t count;
};

struct account {
    GTree *holdings; /* a set, in a fixed order */
    GPtrArray *rows;
    GHashTable *known_rows;
};

static int compare_holdings(const void *a, const void *b, void *unused)
{
    const struct holding *one = a, *other = b;
    if (one->process != other->process)
        return one->process - other->process;
    if (one->handle != other->handle)
        return one->handle < other->handle ? -1 : 1;
    return (one->keyval > other->keyval) - (one->keyval < other->keyval);
}

static guint row_hash(const void *data)
{
    const struct account_row *row = data;
    return g_direct_hash(row->what) ^ g_direct_hash(row->site);
}

static gboolean row_equal(const void *a, const void *b)
{
    const struct account_row *one = a, *other = b;
    return one->what == other->what && one->site == other->site;
}

static void row_free(void *data)
{
    g_array_unref(((struct account_row *)data)->ranks);
    g_free(data);
}

struct account *account_new(void)
{
    struct account *account = g_new(struct account, 1);
    *account = (struct account){g_tree_new_full(compare_holdings, NULL, g_free, NULL),
                                g_ptr_array_new_with_free_func(row_free),
                                g_hash_table_new(row_hash, row_equal)};
    return account;
}

void account_free(struct account *account)
{
    g_tree_unref(account->holdings);
    g_hash_table_unref(account->known_rows);
    g_ptr_array_unref(account->rows);
    g_free(account);
}

void account_hold(struct account *account, const struct holding *holding)
{
    struct holding *copy = g_memdup2(holding, sizeof *holding);
    g_tree_replace(account->holdings, copy, copy);
}

struct holding *account_find(const struct account *account, const struct holding *key)
{
    return g_tree_lookup(account->holdings, key);
}

void account_drop(struct account *account, struct holding *holding)
{
    g_tree_remove(account->holdings, holding);
}

static struct account_row *count_in_row(struct account *account, enum section section,
                                        const char *what, const struct site *site)
{
    struct account_row key = {section, g_intern_string(what), site};
    struct account_row *row = g_hash_table_lookup(account->known_rows, &key);
    if (!row) {
        row = g_memdup2(&key, sizeof key);
        row->ranks = ranks_new();
        g_ptr_array_add(account->rows, row);
        g_hash_table_add(account->known_rows, row);
    }
    row->count++;
    return row;
}

static void add_rank(struct account_row *row, const struct process *process)
{
    ranks_add(row->ranks, (struct rank_id){process->job->index, process->rank});
}

void account_note_callback(struct account *account, const struct process *process, const char *what,
                           const struct site *site)
{
    add_rank(count_in_row(account, SECTION_CALLBACKS, what, site), process);
}

char *holding_describe_object(const struct holding *holding)
{
    if (g_str_has_prefix(holding->name, "MPI_"))
        return g_strdup(holding->name);
    return *holding->name ? g_strdup_printf("%s \"%s\"", holding->type, holding->name)
                          : g_strdup(holding->type);
}

void account_note_end(struct account *account, const struct world *world)
{
    for (GTreeNode *node = g_tree_node_first(account->holdings); node;
         node = g_tree_node_next(node)) {
        const struct holding *holding = g_tree_node_key(node);
        g_autofree char *object = holding_describe_object(holding);
        g_autofree char *what = g_strconcat(holding->keyval ? "attribute on " : "", object, NULL);
        add_rank(count_in_row(account, SECTION_ALIVE, what, holding->site),
                 world_process(world, holding->process));
    }
    for (guint i = 0; i < world->communicator_list->len; i++) {
        const struct communicator *communicator = world->communicator_list->pdata[i];
        if (!communicator->linked_jobs)
            continue;
        struct account_row *row = count_in_row(
            account, SECTION_CONNECTED,
            communicator->freed ? "communicator, freed but not disconnected" : "communicator",
            communicator->made_at);
        for (int member = 0; member < communicator->size; member++)
            add_rank(row, world_process(world, communicator->processes[member]));
    }
}

static json_t *row_to_json(const struct account_row *row)
{
    const struct frame *frame = symbols_frame(row->site);
    json_t *json =
        json_pack("{s:o, s:I, s:o, s:o, s:i}", "what", json_text(row->what), "count",
                  (json_int_t)row->count, "call", json_text(row->site ? row->site->call : ""),
                  "file", json_text(frame->file ? frame->file : ""), "line", frame->line);
    json_put_ranks(json, row->ranks);
    return json;
}

json_t *account_to_json(const struct account *account)
{
    json_t *json = json_object();
    for (int section = 0; section < SECTIONS; section++)
        json_object_set_new(json, sections[section].key, json_array());
    for (guint i = 0; i < account->rows->len; i++) {
        const struct account_row *row = account->rows->pdata[i];
        json_array_append_new(json_object_get(json, sections[row->section].key), row_to_json(row));
    }
    return json;
}

static void print_row(const struct account_row *row, struct page *page)
{
    g_autoptr(GString) ranks = g_string_new(NULL);
    ranks_describe(row->ranks, ranks);
    page_print(page, STYLE_PLAIN, "    %" PRId64 " x %s", row->count, row->what);
    if (row->site) {
        g_autofree char *place = frame_describe(symbols_frame(row->site));
        page_print(page, STYLE_PLAIN, ", from %s at %s", row->site->call, place);
    }
    page_line(page, STYLE_PLAIN, " [%s]", ranks->str);
}

void account_print(const struct account *account, struct page *page)
{
    page_line(page, STYLE_BOLD, "account at shutdown");
    for (enum section section = 0; section < SECTIONS; section++) {
        int printed = 0;
        page_print(page, STYLE_PLAIN, "  %s:", sections[section].heading);
        for (guint i = 0; i < account->rows->len; i++) {
            const struct account_row *row = account->rows->pdata[i];
            if (row->section != section)
                continue;
            if (printed++ == 0)
                page_end_line(page);
            print_row(row, page);
        }
        if (printed == 0)
            page_line(page, STYLE_PLAIN, " none");
    }
    page_end_line(page);
}
