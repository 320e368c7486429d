#include "tools/cli/invocation.h"

void invocation_init(struct invocation *invocation, const struct command *command)
{
    *invocation = (struct invocation){.command = command};
    invocation->report = report_new(command->name, &invocation->reporting);
}

void invocation_parse(struct invocation *invocation, char **argv, GOptionGroup **own)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_null_terminated(0, NULL, true);
    g_ptr_array_add(groups, launch_option_group(&invocation->launch));
    for (; *own; own++)
        g_ptr_array_add(groups, *own);
    g_ptr_array_add(groups, cluster_option_group(&invocation->launch.cluster));
    g_ptr_array_add(groups, report_option_group(&invocation->reporting));
    invocation->launch.argv =
        command_parse(invocation->command, argv, (GOptionGroup **)groups->pdata);
}

struct staging *invocation_open(struct invocation *invocation, struct input *input)
{
    return invocation->staging =
               staging_open(&invocation->launch, &invocation->schedules, input, invocation->report);
}

int invocation_finish(struct invocation *invocation)
{
    if (invocation->staging)
        staging_commit_files(invocation->staging);
    int status = report_deliver(invocation->report);
    staging_free(invocation->staging);
    report_free(invocation->report);
    schedule_options_clear(&invocation->schedules);
    report_options_clear(&invocation->reporting);
    launch_options_clear(&invocation->launch);
    return status;
}
