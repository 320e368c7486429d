/* mpisim explain: the rule table. */
#include "checker/rules/explain.h"
#include "tools/cli/commands/commands.h"

static int explain_main(const struct command *command, int argc, char **argv)
{
    gboolean markdown = false;
    const GOptionEntry entries[] = {
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, "Print the whole reference as Markdown"},
        G_OPTION_ENTRY_NULL,
    };
    char **names = command_parse(command, argv, OPTION_GROUPS(command_options("Options", entries)));
    if (g_strv_length(names) > (markdown ? 0 : 1))
        command_misused(command, "there are too many operands");

    const char *name = names[0] ? names[0] : "";
    struct page page = page_new(markdown ? NULL : stdout);
    bool known = true;
    if (markdown)
        explain_markdown(&page);
    else if (rule_named(name) != RULE_COUNT)
        explain_rule(&page, &rules[rule_named(name)]);
    else
        known = explain_list(&page, name) > 0;
    page_flush(&page, stdout);
    if (!known)
        command_misused(command, "no rule is called '%s'; `mpisim explain` lists them", name);
    return EXIT_CLEAN;
}

const struct command command_explain = {
    .name = "explain",
    .operands = "[RULE]",
    .summary = "Show a rule with a wrong and a right program, or list the rules",
    .examples =
        "  mpisim explain invalid-tag\n"
        "  mpisim explain leak          # the rules with that word in their name or class\n",
    .main = explain_main,
};
