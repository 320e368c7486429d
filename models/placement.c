#include "models/placement.h"

#include "core/files/files.h"
#include "core/sim/engine.h"

enum { FILE_MEBIBYTES = 16, SLOT_LIMIT = 1 << 22 };

struct hostfile {
    struct placement *placement;
    const char *path;
    int line;
    GHashTable *hosts; /* from a name in lower case to the host's number plus one */
    GRegex *syntax;
};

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

static int find_host(const struct hostfile *file, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    void *found = g_hash_table_lookup(file->hosts, name);
    return GPOINTER_TO_INT(found ? found : g_hash_table_lookup(file->hosts, lower)) - 1;
}

static bool read_line(const struct hostfile *file, char *text, GError **error)
{
    text[strcspn(text, "#")] = '\0';
    if (!*g_strstrip(text))
        return true;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(file->syntax, text, 0, &match))
        return refuse_at(error, file->path, file->line,
                         "expected HOST, HOST:COUNT or HOST slots=COUNT");

    g_autofree char *name = g_match_info_fetch(match, 1);
    int host = find_host(file, name);
    if (host < 0)
        return refuse_at(error, file->path, file->line,
                         "the platform has no host '%s'; its first is '%s'", name,
                         engine_host_name(0));

    GArray *slots = file->placement->slots;
    g_autofree char *digits = g_match_info_fetch(match, 2);
    int64_t count =
        digits && *digits ? g_ascii_strtoll(digits, NULL, 10) : file->placement->ranks_per_host;
    if (count < 1 || count > SLOT_LIMIT - (int64_t)slots->len)
        return refuse_at(error, file->path, file->line,
                         "a host needs at least 1 slot, and a file may have %d in all", SLOT_LIMIT);
    while (count-- > 0)
        g_array_append_val(slots, host);
    return true;
}

bool placement_read_hostfile(struct placement *placement, const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, FILE_MEBIBYTES, error);
    if (!text)
        return false;
    g_autoptr(GHashTable) hosts = index_hosts();
    g_autoptr(GRegex) syntax =
        g_regex_new("^([^\\s:]+)(?:(?:\\s*:|\\s+slots\\s*=)\\s*(\\d+))?(?:\\s+max.slots=\\d+)?$",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    struct hostfile file = {placement, path, 1, hosts, syntax};
    placement->slots = g_array_new(false, false, sizeof(int));

    for (char *rest = text; rest; file.line++)
        if (!read_line(&file, strsep(&rest, "\n"), error))
            return false;
    return placement->slots->len > 0 || refuse_at(error, path, 1, "the file names no host");
}

int placement_host(const struct placement *placement, int process)
{
    if (placement->slots)
        return g_array_index(placement->slots, int, process % placement->slots->len);
    return process / placement->ranks_per_host % engine_host_count();
}

void placement_clear(struct placement *placement)
{
    g_clear_pointer(&placement->slots, g_array_unref);
}
