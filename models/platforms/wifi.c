#include "models/platforms/wifi.h"

#include "models/platforms/element.h"

static xmlNode *add(xmlNode *parent, const char *name, const char *id)
{
    xmlNode *node = xmlNewChild(parent, NULL, BAD_CAST name, NULL);
    if (id)
        set(node, "id", id);
    return node;
}

/* The first child of that kind, and with that id unless it is NULL. */
static xmlNode *find(xmlNode *zone, const char *name, const char *id)
{
    xmlNode *node = xmlFirstElementChild(zone);
    while (node && !(is(node, name) && (!id || g_str_equal(attribute(node, "id"), id))))
        node = xmlNextElementSibling(node);
    return node;
}

static int number_in(xmlNode *zone, const char *property, int usual, int least, int most)
{
    const xmlNode *node = find(zone, "prop", property);
    int64_t number = node ? g_ascii_strtoll(attribute(node, "value"), NULL, 10) : usual;
    return (int)CLAMP(number, least, most);
}

/* A zone that was written for ns-3 has no link, but a coding scheme and a number of streams. */
static xmlNode *add_air(xmlNode *zone)
{
    static const int kbps[] = {6500, 13000, 19500, 26000, 39000, 52000, 58500, 65000}; /* 802.11n */
    int rate = kbps[number_in(zone, "mcs", 3, 0, 31) % 8] * number_in(zone, "nss", 1, 1, 4);
    g_autofree char *id = g_strconcat(attribute(zone, "id"), " air", NULL);
    g_autofree char *bandwidth = g_strdup_printf("%dkbps", rate);
    xmlNode *link = add(zone, "link", id);
    set(link, "bandwidth", bandwidth);
    return link;
}

static void rewrite_link(xmlNode *link)
{
    const char *rates = attribute(link, "bandwidth");
    g_autofree char *first = g_strndup(rates, strcspn(rates, ",;"));
    set(link, "bandwidth", first);
    set(link, "sharing_policy", "SHARED");
}

static void rewrite_zone(xmlNode *zone)
{
    xmlNode *air = find(zone, "link", NULL), *named = find(zone, "prop", "access_point");
    air = air ? air : add_air(zone);
    rewrite_link(air);
    g_autofree char *unnamed = g_strconcat(attribute(zone, "id"), " access point", NULL);
    const char *hub = named ? attribute(named, "value") : unnamed;
    if (!named)
        add(zone, "router", hub);
    set(zone, "routing", "DijkstraCache");
    for (xmlNode *node = xmlFirstElementChild(zone); node; node = xmlNextElementSibling(node)) {
        if (!(is(node, "host") || is(node, "router")) || g_str_equal(attribute(node, "id"), hub))
            continue;
        xmlNode *route = add(zone, "route", NULL);
        set(route, "src", attribute(node, "id"));
        set(route, "dst", hub);
        add(route, "link_ctn", attribute(air, "id"));
    }
}

void wifi_to_wires(xmlNode *node)
{
    if (g_ascii_strcasecmp(attribute(node, "routing"), "wifi") == 0)
        rewrite_zone(node);
    else if (is(node, "link") && g_str_equal(attribute(node, "sharing_policy"), "WIFI"))
        rewrite_link(node);
}
