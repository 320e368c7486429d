#include "core/world/interface/site.h"

#include <stdlib.h>

enum { FRAME_LIMIT = 128 };

static GHashTable *sites; /* by text */
static GPtrArray *sites_in_order;

static struct site_frame parse_frame(const char *line)
{
    struct site_frame frame = {0};
    char *rest;
    if (line[0] == ':')
        frame.line = (int)strtol(line + 1, &rest, 10);
    else
        frame.offset = strtoull(line, &rest, 16);
    if (*rest == ',') {
        g_autofree char *function = g_strndup(rest + 1, strcspn(rest + 1, " "));
        frame.function = *function ? g_intern_string(function) : NULL;
        rest += 1 + strlen(function);
    }
    frame.path = g_intern_string(*rest == ' ' ? rest + 1 : rest);
    return frame;
}

static struct site *parse_site(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", FRAME_LIMIT + 1);
    struct site *site = g_malloc0(sizeof *site + g_strv_length(lines) * sizeof *site->frames);
    site->text = text;
    site->call = g_intern_string(lines[0] ? lines[0] : "");
    for (int i = 1; lines[0] && lines[i]; i++)
        if (*lines[i])
            site->frames[site->frame_count++] = parse_frame(lines[i]);
    return site;
}

const struct site *site_intern(const char *text, size_t bytes)
{
    if (!sites) {
        sites = g_hash_table_new(g_str_hash, g_str_equal);
        sites_in_order = g_ptr_array_new();
    }

    g_autofree char *key = g_strndup(text, bytes);
    struct site *site = g_hash_table_lookup(sites, key);
    if (!site) {
        site = parse_site(key);
        g_hash_table_insert(sites, g_steal_pointer(&key), site);
        g_ptr_array_add(sites_in_order, site);
    }
    return site;
}

GPtrArray *sites_seen(void)
{
    return sites_in_order ? g_ptr_array_ref(sites_in_order) : g_ptr_array_new();
}
