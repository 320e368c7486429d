/* element.h: short ways to read and change an element of a platform file. */
#ifndef MPISIM_ELEMENT_H
#define MPISIM_ELEMENT_H

#include <glib.h>
#include <libxml/tree.h>
#include <stdbool.h>

static inline const char *name_of(const xmlNode *node)
{
    return (const char *)node->name;
}

static inline bool is(const xmlNode *node, const char *name)
{
    return g_str_equal(name_of(node), name);
}

/* "" if there is no such attribute. Documents with entities are refused, so it is one piece. */
static inline const char *attribute(const xmlNode *node, const char *name)
{
    const xmlAttr *found = xmlHasProp(node, BAD_CAST name);
    bool has_text =
        found && found->type == XML_ATTRIBUTE_NODE && found->children && found->children->content;
    return has_text ? (const char *)found->children->content : "";
}

static inline void set(xmlNode *node, const char *name, const char *value)
{
    xmlSetProp(node, BAD_CAST name, BAD_CAST value);
}

#endif
