/* mpisim merge: one report from those of the shards of an exploration. */
#include "checker/explore/merge.h"
#include "core/system/files.h"
#include "tools/cli/commands/commands.h"

static int merge_main(const struct command *command, int argc, char **argv)
{
    struct report_options options = {0};
    char **paths = command_parse(command, argv, OPTION_GROUPS(report_option_group(&options)));
    if (!paths[0])
        command_misused(command, "name the JSON reports of the shards");
    for (char **path = paths; *path; path++)
        file_protect(*path);

    struct report *report = report_new(command->name, &options);
    g_autoptr(GError) error = NULL;
    if (!report_prepare(report, &error) || !merge_reports(report, paths, &error))
        report_fail(report, "%s", error->message);
    int status = report_deliver(report);

    report_free(report);
    report_options_clear(&options);
    return status;
}

const struct command command_merge = {
    .name = "merge",
    .operands = "REPORT.json...",
    .summary = "Join the reports of the shards of an exploration",
    .examples = "  mpisim merge part-*.json\n"
                "  mpisim merge --json all.json --junit all.xml part-*.json\n",
    .main = merge_main,
};
