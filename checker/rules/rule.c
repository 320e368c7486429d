#include "checker/rules/rule.h"

#include <strings.h>

enum rule_id rule_named(const char *name)
{
    int rule = 0;
    while (rule < RULE_COUNT && strcasecmp(rules[rule].name, name) != 0)
        rule++;
    return rule;
}

const char *severity_name(enum severity severity)
{
    static const char *const names[SEVERITIES] = {"error", "warning", "note"};
    return names[severity];
}

enum style severity_style(enum severity severity)
{
    static const enum style styles[SEVERITIES] = {STYLE_RED, STYLE_YELLOW, STYLE_GREEN};
    return styles[severity];
}
