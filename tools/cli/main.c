#include "core/system/helper.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/commands/wrapper.h"
#include "tools/compile/mpiexec.h"

#include <locale.h>
#include <sys/wait.h>

static const struct command *const commands[] = {
    &command_run,   &command_explore, &command_replay,  &command_record, &command_step,
    &command_merge, &command_compare, &command_conform, &command_mark,   &command_explain,
    &command_cc,    &command_cxx,     &command_fc,
};

static void print_overview(FILE *stream)
{
    fputs("Usage: mpisim COMMAND [OPTIONS] ...\n\n"
          "Runs MPI programs on a simulated cluster, and says where they break the standard.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  mpisim run -n 4 app.c       compile it, run it and check it\n"
          "  mpisim explore -n 4 ./app   try every behaviour that the standard allows\n"
          "  mpisim run --help           the options of a command\n"
          "  mpisim --version\n\n"
          "Exit status: 0 no error found; 1 an error found; 2 mpisim could not do the job;\n"
          "3 stopped at a bound without an error; 128 + N after signal N.\n",
          stream);
}

static int exit_status_for(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    int signal = WTERMSIG(status);
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGPIPE)
        return EXIT_SIGNALLED + signal;
    fprintf(stderr,
            "mpisim: the simulator was ended by SIG%s: it was killed, ran out of memory, or has a "
            "bug\n",
            sigabbrev_np(signal));
    return signal == SIGKILL ? EXIT_SIGNALLED + signal : EXIT_UNABLE;
}

static int run_command(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!g_str_equal(argv[0], commands[i]->name))
            continue;
        int status = commands[i]->simulates ? helper_continue_below_keeper() : -1;
        if (status >= 0)
            _Exit(exit_status_for(status));
        return commands[i]->main(commands[i], argc, argv);
    }

    return command_fail(g_error_new(G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                                    "'%s' is not a command; `mpisim --help` lists them", argv[0]));
}

/* argv[0] is the first word after the program's name. */
static int run_line(int argc, char **argv)
{
    if (argc == 0) {
        print_overview(stderr);
        return EXIT_UNABLE;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("mpisim " MPISIM_VERSION);
        return EXIT_CLEAN;
    }
    if (!g_strv_contains(ARGUMENTS("--help", "-h", "help"), argv[0]))
        return run_command(argc, argv);
    if (argc > 1)
        return run_command(2, (char *[]){argv[1], "--help", NULL});
    print_overview(stdout);
    return EXIT_CLEAN;
}

static void ignore_signal(int signal)
{
}

int main(int argc, char **argv)
{
    /* Whatever the user's locale, so that every machine prints the same bytes. */
    setlocale(LC_CTYPE, "C.UTF-8");

    /* A file that outgrows `ulimit -f` is then an error like a full disk. Ranks get the default. */
    signal(SIGXFSZ, ignore_signal);

    /* Commands may drop words from the line, so it is kept until the process ends. */
    static GStrv translated;
    GError *error = NULL;
    translated = mpiexec_translate(argv, &error);
    if (error)
        return command_fail(error);
    int status = translated ? run_line((int)g_strv_length(translated), translated)
                            : run_line(argc - 1, argv + 1);
    if (status == EXIT_CLEAN && (fflush(stdout) != 0 || ferror(stdout)))
        return command_fail(
            g_error_new(G_FILE_ERROR, G_FILE_ERROR_IO, "the output could not be written in full"));
    return status;
}
