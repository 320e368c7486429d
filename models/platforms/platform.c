#include "models/platforms/platform.h"

#include "core/system/files.h"
#include "core/system/shipped.h"
#include "models/platforms/element.h"
#include "models/platforms/wifi.h"

#include <libxml/parser.h>

enum {
    FILE_MEBIBYTES = 64,
    HOST_LIMIT = 1 << 20,
    DEPTH_LIMIT = 64,
    FULL_ZONE_LIMIT = 8192,  /* SimGrid keeps a table of all pairs */
    FLOYD_ZONE_LIMIT = 1024, /* and here takes cubic time to fill it */
    TOPOLOGY_LIMIT = 1 << 28,
};

static const char default_cluster[] =
    "<platform version='4.1'><cluster id='default' prefix='node-' suffix='' radical='0-%d'"
    " speed='1Gf' bw='10GBps' lat='1us'/></platform>";

static const char prolog[] =
    "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>";

static const char *const kept_elements[] = {
    "platform", "zone",      "AS",      "cluster",     "cabinet",         "peer",
    "host",     "host_link", "router",  "link",        "backbone",        "route",
    "link_ctn", "zoneRoute", "ASroute", "bypassRoute", "bypassZoneRoute", "bypassASroute",
    "disk",     "prop",      NULL,
};

/* Deployments, and profiles that change or switch off a resource, have no part in a run. */
static const char *const dropped_elements[] = {
    "config", "actor", "process", "trace", "trace_connect", "random", NULL,
};
static const char *const dropped_attributes[] = {
    "state_file", "speed_file", "availability_file", "bandwidth_file", "latency_file", NULL,
};

static const struct quantity {
    const char *noun, *example;
    double least, most; /* in any unit */
    const char *const *attributes;
} quantities[] = {
    {"bandwidth", "10GBps", 1e-6, 1e18, ARGUMENTS("bandwidth", "bw", "bw_in", "bw_out")},
    {"latency", "1us", 0, 1e12, ARGUMENTS("latency", "lat", "bb_lat", "loopback_lat")},
    {"speed", "1Gf", 1e-6, 1e21, ARGUMENTS("speed")},
};

struct platform_reader {
    struct platform *platform;
    GError **error;
    int wanted_hosts;
    int64_t hosts;
    long line; /* of the output */
};

#define REFUSE(reader, node, ...)                                                                  \
    refuse_at((reader)->error, (reader)->platform->name, (int)xmlGetLineNo(node), __VA_ARGS__)

/* Reads "7" or "0-15", and the comma after it. */
static bool read_range(const char **text, int64_t *first, int64_t *last)
{
    char *end = NULL;
    if (!g_ascii_isdigit(**text))
        return false;
    *first = *last = g_ascii_strtoll(*text, &end, 10);
    if (end[0] == '-' && g_ascii_isdigit(end[1]))
        *last = g_ascii_strtoll(end + 1, &end, 10);
    *text = end + (*end == ',');
    *text += strspn(*text, " ");
    return *first <= *last && *last < INT32_MAX;
}

static bool count_radical(struct platform_reader *reader, xmlNode *node)
{
    bool cut = reader->platform->uniform;
    g_autoptr(GString) kept = g_string_new("");
    const char *text = attribute(node, "radical");
    int64_t previous = -1;
    do {
        int64_t first = 0, last = 0;
        if (!read_range(&text, &first, &last))
            return REFUSE(reader, node, "the radical must be numbers and ranges, such as 0-15,20");
        cut = cut && first > previous; /* or else the first hosts are not those listed first */
        previous = last;
        int64_t room = reader->wanted_hosts - reader->hosts;
        if (room > 0)
            g_string_append_printf(kept, "%s%d-%d", kept->len ? "," : "", (int)first,
                                   (int)smaller(last, first + room - 1));
        reader->hosts += last - first + 1;
    } while (*text);
    if (cut)
        set(node, "radical", kept->str);
    return true;
}

/* The product of a topology's numbers bounds its switches and links. */
static bool check_topology(struct platform_reader *reader, const xmlNode *node)
{
    g_auto(GStrv) numbers = g_strsplit_set(attribute(node, "topo_parameters"), ",;", -1);
    double product = 1;
    for (char **text = numbers; *text; text++) {
        gint64 number = 0;
        if (!g_ascii_string_to_signed(g_strstrip(*text), 10, 1, INT32_MAX, &number, NULL))
            return REFUSE(reader, node, "topo_parameters must be positive numbers");
        product *= (double)number;
    }
    return product <= TOPOLOGY_LIMIT ||
           REFUSE(reader, node, "the topology is too large: its numbers multiply to more than %d",
                  TOPOLOGY_LIMIT);
}

static bool check_zone_size(struct platform_reader *reader, xmlNode *zone)
{
    const char *routing = attribute(zone, "routing");
    int limit = !g_ascii_strcasecmp(routing, "Floyd")  ? FLOYD_ZONE_LIMIT
                : !g_ascii_strcasecmp(routing, "Full") ? FULL_ZONE_LIMIT
                                                       : INT_MAX;
    int members = 0;
    for (xmlNode *child = xmlFirstElementChild(zone); child; child = xmlNextElementSibling(child))
        members += *attribute(child, "id") && !is(child, "link") && !is(child, "prop");
    return members <= limit ||
           REFUSE(reader, zone, "a zone with %s routing may have %d members, and this has %d",
                  routing, limit, members);
}

/* SimGrid checks the unit, but takes any number, and then gives times that mean nothing. */
static bool check_quantity(struct platform_reader *reader, const xmlNode *node, const char *name)
{
    for (const struct quantity *each = quantities; each < quantities + COUNT_OF(quantities);
         each++) {
        if (!g_strv_contains(each->attributes, name) || !*attribute(node, name))
            continue;
        double number = g_ascii_strtod(attribute(node, name), NULL);
        return (number >= each->least && number <= each->most) ||
               REFUSE(reader, node, "a %s must be a number from %g to %g with a unit, such as %s",
                      each->noun, each->least, each->most, each->example);
    }
    return true;
}

static bool check_element(struct platform_reader *reader, xmlNode *node, int depth)
{
    if (depth > DEPTH_LIMIT)
        return REFUSE(reader, node, "elements are nested more than %d deep", DEPTH_LIMIT);
    if (!g_strv_contains(kept_elements, name_of(node)))
        return REFUSE(reader, node, "<%s> is not an element of SimGrid platforms", name_of(node));
    if ((is(node, "cluster") || is(node, "cabinet")) &&
        !(count_radical(reader, node) && check_topology(reader, node)))
        return false;
    if ((is(node, "zone") || is(node, "AS")) && !check_zone_size(reader, node))
        return false;
    for (const xmlAttr *each = node->properties; each; each = each->next)
        if (!check_quantity(reader, node, (const char *)each->name))
            return false;
    /* The DTD makes it optional, but SimGrid cannot read its own default. */
    if (is(node, "link") && !*attribute(node, "latency"))
        set(node, "latency", "0s");

    reader->hosts += is(node, "host") || is(node, "peer");
    if (*attribute(node, "loopback_bw") ||
        (is(node, "route") && g_str_equal(attribute(node, "src"), attribute(node, "dst"))))
        reader->platform->has_loopback = true;
    return reader->hosts <= HOST_LIMIT ||
           REFUSE(reader, node, "the platform has more than %d hosts", HOST_LIMIT);
}

/* Other settings would load plugins, write traces or change how actors run. */
static bool read_config(struct platform_reader *reader, xmlNode *config)
{
    reader->platform->settings_line = (int)xmlGetLineNo(config);
    for (xmlNode *prop = xmlFirstElementChild(config); prop; prop = xmlNextElementSibling(prop)) {
        const char *id = attribute(prop, "id"), *value = attribute(prop, "value");
        if (!g_str_has_prefix(id, "network/"))
            continue;
        if (strpbrk(id, " ,\t\n") || strpbrk(value, " ,\t\n"))
            return REFUSE(reader, prop, "a network setting cannot hold spaces or commas");
        /* Under the other models, such as ns-3, routes have no bandwidth to ask for. */
        if (!g_str_equal(id, "network/model") ||
            g_strv_contains(ARGUMENTS("CM02", "LV08", "SMPI"), value))
            g_ptr_array_add(reader->platform->settings, g_strconcat(id, ":", value, NULL));
        else
            reader->platform->unknown_model_line = (int)xmlGetLineNo(prop);
    }
    return true;
}

static void write_start_tag(struct platform_reader *reader, const xmlNode *node)
{
    GString *xml = reader->platform->xml;
    for (; reader->line < xmlGetLineNo(node); reader->line++)
        g_string_append_c(xml, '\n');
    g_string_append_printf(xml, "<%s", name_of(node));
    for (const xmlAttr *each = node->properties; each; each = each->next) {
        const char *name = (const char *)each->name;
        if (each->ns || g_strv_contains(dropped_attributes, name))
            continue;
        g_autofree char *value = g_markup_escape_text(attribute(node, name), -1);
        g_string_append_printf(xml, " %s=\"%s\"", name, value);
    }
    g_string_append_c(xml, '>');
}

static bool read_element(struct platform_reader *reader, xmlNode *node, int depth)
{
    if (g_strv_contains(dropped_elements, name_of(node)))
        return !is(node, "config") || read_config(reader, node);
    wifi_to_wires(node);
    if (!check_element(reader, node, depth))
        return false;
    /* SimGrid 4.0 crashes on a cluster with a topology that is in no zone. */
    bool needs_zone = depth == 1 && is(node, "cluster") && *attribute(node, "topology");
    g_string_append(reader->platform->xml, needs_zone ? "<zone id='(top)' routing='Full'>" : "");
    write_start_tag(reader, node);
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (!read_element(reader, child, depth + 1))
            return false;
    g_string_append_printf(reader->platform->xml, "</%s>%s", name_of(node),
                           needs_zone ? "</zone>" : "");
    return true;
}

static bool is_one_flat_cluster(xmlNode *node)
{
    while (!is(node, "cluster")) {
        if (xmlChildElementCount(node) != 1)
            return false;
        node = xmlFirstElementChild(node);
    }
    return g_strv_contains((const char *[]){"", "FLAT", NULL}, attribute(node, "topology"));
}

static bool check_one_top(struct platform_reader *reader, xmlNode *root)
{
    int tops = 0;
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node))
        if (g_strv_contains(ARGUMENTS("zone", "AS", "cluster"), name_of(node)) && ++tops > 1)
            return REFUSE(reader, node,
                          "a platform has one zone or cluster at its top; put these in a <zone>");
    return true;
}

static bool read_document(struct platform_reader *reader, xmlDoc *document)
{
    xmlNode *root = xmlDocGetRootElement(document);
    if (document->intSubset && document->intSubset->entities)
        return REFUSE(reader, root, "the DOCTYPE declares entities, which platforms may not use");
    if (!is(root, "platform"))
        return REFUSE(reader, root, "expected <platform>, but found <%s>", name_of(root));
    if (!*attribute(root, "version"))
        set(root, "version", "4.1");
    if (attribute(root, "version")[0] != '4')
        return REFUSE(reader, root, "the platform has version %s, and SimGrid reads only 4 and 4.1",
                      attribute(root, "version"));
    reader->platform->uniform = is_one_flat_cluster(root);
    return check_one_top(reader, root) && read_element(reader, root, 0) &&
           (reader->hosts > 0 || REFUSE(reader, root, "the platform has no host"));
}

struct parse {
    const char *name;
    GError *error;
};

static void keep_first_error(void *data, const xmlError *problem)
{
    struct parse *parse = data;
    if (parse->error || problem->level < XML_ERR_ERROR)
        return;
    g_autofree char *cause = g_strndup(problem->message, strcspn(problem->message, "\n"));
    refuse_at(&parse->error, parse->name, problem->line, "%s", cause);
}

/* XML wants its declaration on the first line; blank lines before it move to just after it. */
static void lift_declaration(GString *text)
{
    if (g_str_has_prefix(text->str, "\xEF\xBB\xBF"))
        g_string_erase(text, 0, 3);
    size_t blank = strspn(text->str, " \t\r\n");
    const char *end = strstr(text->str, "?>");
    if (blank == 0 || !g_str_has_prefix(text->str + blank, "<?xml") || !end)
        return;
    g_autofree char *lines = g_strndup(text->str, blank);
    g_string_insert(text, end + 2 - text->str, lines);
    g_string_erase(text, 0, (gssize)blank);
}

static xmlDoc *parse_text(const char *name, GString *text, GError **error)
{
    struct parse parse = {.name = name};
    lift_declaration(text);
    /* Before libxml2 2.12, the error was not const. */
    xmlSetStructuredErrorFunc(&parse, (xmlStructuredErrorFunc)keep_first_error);
    xmlDoc *document = xmlReadMemory(text->str, (int)text->len, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_NOBLANKS);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (document && !parse.error)
        return document;
    if (!parse.error)
        refuse_at(&parse.error, name, 1, "the file is empty");
    g_propagate_error(error, parse.error);
    xmlFreeDoc(document);
    return NULL;
}

static GString *default_text(int wanted_hosts)
{
    GString *text = g_string_new("");
    g_string_printf(text, default_cluster, wanted_hosts - 1);
    return text;
}

struct platform *platform_read(const char *name, int wanted_hosts, GError **error)
{
    static const struct shelf shelf = {"platform", "models/platforms", ".xml"};
    g_autofree char *path = name ? shipped_find(&shelf, name, error) : NULL;
    if (name && !path)
        return NULL;
    g_autoptr(GString) text =
        path ? file_read(path, FILE_MEBIBYTES, error) : default_text(wanted_hosts);
    name = name ? name : "the default cluster";
    xmlDoc *document = text ? parse_text(name, text, error) : NULL;
    if (!document)
        return NULL;

    struct platform *platform = g_new(struct platform, 1);
    *platform = (struct platform){
        .name = g_strdup(name),
        .shipped = !path || !g_str_equal(path, name),
        .xml = g_string_new(prolog),
        .settings = g_ptr_array_new_with_free_func(g_free),
    };
    struct platform_reader reader = {platform, error, .wanted_hosts = wanted_hosts, .line = 1};
    if (!read_document(&reader, document))
        g_clear_pointer(&platform, platform_free);
    xmlFreeDoc(document);
    return platform;
}

void platform_free(struct platform *platform)
{
    g_free(platform->name);
    g_string_free(platform->xml, true);
    g_ptr_array_unref(platform->settings);
    g_free(platform);
}
