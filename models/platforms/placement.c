#include "models/platforms/placement.h"

#include "core/system/files.h"
#include "models/simgrid/engine.h"

#define IGNORED_KEYS "(?:\\s+(?:max.slots|binding|ifhn|user|port)=\\S+)*"

enum { FILE_MEBIBYTES = 16, SLOT_LIMIT = 1 << 22 };

struct hostfile_line {
    char *name;
    int line, slots;
};

struct hostfile {
    const char *path;
    GArray *listings;
    int slot_count;
    int *slots; /* the host of each, once they are found */
};

static void listing_clear(void *listing)
{
    g_free(((struct hostfile_line *)listing)->name);
}

static bool read_line(struct placement *placement, const GRegex *syntax, char *text, int line,
                      GError **error)
{
    struct hostfile *file = placement->hostfile;
    text[strcspn(text, "#")] = '\0';
    if (!*g_strstrip(text))
        return true;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, text, 0, &match))
        return refuse_at(error, file->path, line, "expected HOST, HOST:COUNT or HOST slots=COUNT");

    g_autofree char *digits = g_match_info_fetch(match, 2);
    int64_t slots =
        digits && *digits ? g_ascii_strtoll(digits, NULL, 10) : placement->ranks_per_host;
    if (slots < 1 || slots > SLOT_LIMIT - file->slot_count)
        return refuse_at(error, file->path, line,
                         "a host needs at least 1 slot, and a file may have %d in all", SLOT_LIMIT);
    struct hostfile_line listing = {g_match_info_fetch(match, 1), line, (int)slots};
    g_array_append_val(file->listings, listing);
    file->slot_count += listing.slots;
    return true;
}

static bool read_lines(struct placement *placement, const char *path, char *text,
                       const char *separator, GError **error)
{
    g_autoptr(GRegex) syntax =
        g_regex_new("^([^\\s:]+)" IGNORED_KEYS
                    "(?:(?:\\s*:|\\s+(?:slots|cpu|count)\\s*=)\\s*(\\d+))?" IGNORED_KEYS "$",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    struct hostfile *file = placement->hostfile = g_new(struct hostfile, 1);
    *file = (struct hostfile){path, g_array_new(false, false, sizeof(struct hostfile_line))};
    g_array_set_clear_func(file->listings, listing_clear);

    int line = 1;
    for (char *rest = text; rest; line++)
        if (!read_line(placement, syntax, strsep(&rest, separator), line, error))
            return false;
    return file->slot_count > 0 || refuse_at(error, path, 1, "the file names no host");
}

bool placement_read_hostfile(struct placement *placement, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, FILE_MEBIBYTES, error);
    return text && read_lines(placement, path, text, "\n", error);
}

bool placement_read_hosts(struct placement *placement, const char *list, GError **error)
{
    g_autofree char *text = g_strdup(list);
    return read_lines(placement, "--hosts", text, ",", error);
}

int placement_slot_count(const struct placement *placement)
{
    return placement->hostfile ? placement->hostfile->slot_count : 0;
}

int placement_highest_number(const struct placement *placement)
{
    const GArray *listings = placement->hostfile->listings;
    int64_t highest = listings->len - 1;
    for (guint i = 0; i < listings->len; i++) {
        char *rest = g_array_index(listings, struct hostfile_line, i).name;
        while ((rest = strpbrk(rest, G_CSET_DIGITS)))
            highest = larger(highest, g_ascii_strtoll(rest, &rest, 10));
    }
    return (int)smaller(highest, INT_MAX);
}

/* From a name, as it is and in lower case, to the host's number plus one. */
static GHashTable *index_hosts(void)
{
    GHashTable *hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int host = 0; host < engine_host_count(); host++)
        g_hash_table_insert(hosts, g_ascii_strdown(engine_host_name(host), -1),
                            GINT_TO_POINTER(host + 1));
    /* An exact name wins over one that differs in case. */
    for (int host = 0; host < engine_host_count(); host++)
        g_hash_table_insert(hosts, g_strdup(engine_host_name(host)), GINT_TO_POINTER(host + 1));
    return hosts;
}

static int find_host(GHashTable *hosts, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    void *found = g_hash_table_lookup(hosts, name);
    return GPOINTER_TO_INT(found ? found : g_hash_table_lookup(hosts, lower)) - 1;
}

/* Unless the index knows one of the file's names, each becomes that of the next host. */
static void index_real_names(GHashTable *hosts, const GArray *listings)
{
    for (guint i = 0; i < listings->len; i++)
        if (find_host(hosts, g_array_index(listings, struct hostfile_line, i).name) >= 0)
            return;
    for (guint i = 0, named = 0; i < listings->len; i++) {
        const char *name = g_array_index(listings, struct hostfile_line, i).name;
        if (find_host(hosts, name) < 0)
            g_hash_table_insert(hosts, g_ascii_strdown(name, -1),
                                GUINT_TO_POINTER(named++ % (guint)engine_host_count() + 1));
    }
}

bool placement_find_hosts(struct placement *placement, GError **error)
{
    placement->host_count = engine_host_count();
    struct hostfile *file = placement->hostfile;
    if (!file)
        return true;
    g_autoptr(GHashTable) hosts = index_hosts();
    if (placement->takes_real_names)
        index_real_names(hosts, file->listings);
    int *slot = file->slots = g_new(int, file->slot_count);
    for (guint i = 0; i < file->listings->len; i++) {
        const struct hostfile_line *listing =
            &g_array_index(file->listings, struct hostfile_line, i);
        int host = find_host(hosts, listing->name);
        if (host < 0)
            return refuse_at(error, file->path, listing->line,
                             "the platform has no host '%s'; its first is '%s'", listing->name,
                             engine_host_name(0));
        for (int left = listing->slots; left > 0; left--)
            *slot++ = host;
    }
    return true;
}

int placement_host(const struct placement *placement, int process)
{
    const struct hostfile *file = placement->hostfile;
    return file ? file->slots[process % file->slot_count]
                : process / placement->ranks_per_host % placement->host_count;
}

void placement_clear(struct placement *placement)
{
    if (!placement->hostfile)
        return;
    g_array_unref(placement->hostfile->listings);
    g_free(placement->hostfile->slots);
    g_clear_pointer(&placement->hostfile, g_free);
}
