#include "tools/cli/commands/wrapper.h"

#include "core/system/files.h"
#include "core/system/shipped.h"
#include "tools/compile/charge.h"
#include "tools/compile/compiler.h"
#include "tools/compile/interfaces.h"
#include "tools/compile/watch.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum command_part {
    PART_COMPILER = 1,
    PART_COMPILE_FLAGS = 2,
    PART_ARGUMENTS = 4,
    PART_LINK_FLAGS = 8,
    PART_ALL = 15,
};

/* What build systems ask the wrappers of MPICH and Open MPI. */
static const struct query {
    const char *option;
    unsigned parts;
    const char *folder; /* of the home, in place of parts */
    const char *text;   /* in place of both */
} queries[] = {
    {"-show", PART_ALL},
    {"-showme", PART_ALL},
    {"-link-info", PART_ALL},
    {"-link_info", PART_ALL},
    {"-compile-info", PART_ALL & ~PART_LINK_FLAGS},
    {"-compile_info", PART_ALL & ~PART_LINK_FLAGS},
    {"-showme:command", PART_COMPILER},
    {"-showme:compile", PART_COMPILE_FLAGS},
    {"-show-compile-info", PART_COMPILE_FLAGS},
    {"-showme:link", PART_LINK_FLAGS},
    {"-show-link-info", PART_LINK_FLAGS},
    {"-showme:incdirs", .folder = "include"},
    {"-showme:libdirs", .folder = "lib"},
    {"-showme:home", .folder = "."},
    {"-showme:bindir", .folder = "bin"},
    {"-showme:libs", .text = "mpi_abi mpisim"},
    {"-showme:version", .text = "mpisim " MPISIM_VERSION},
};

static const struct query *query_named(const char *argument)
{
    const char *option = g_str_has_prefix(argument, "--") ? argument + 1 : argument;
    for (size_t index = 0; index < COUNT_OF(queries); index++) {
        if (g_str_equal(queries[index].option, option))
            return &queries[index];
    }
    return NULL;
}

static bool stops_before_linking(char *const *arguments)
{
    for (; *arguments; arguments++) {
        if (g_strv_contains(ARGUMENTS("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"), *arguments))
            return true;
    }
    return false;
}

/* `mpicc -v` asks the compiler about itself, and libraries would turn that into a link. */
static bool names_a_file(char *const *arguments)
{
    for (; *arguments; arguments++) {
        if (**arguments != '-' || g_str_equal(*arguments, "-"))
            return true;
    }
    return false;
}

static GPtrArray *assemble(const struct language *language, unsigned parts, char *const *arguments,
                           GError **error)
{
    g_autoptr(GPtrArray) line = flags_new();
    if (parts & PART_COMPILER && !language_add_compiler(language, line, error))
        return NULL;
    if (parts & PART_COMPILE_FLAGS && !language_add_compile_flags(language, line, error))
        return NULL;
    if (parts & PART_ARGUMENTS)
        flags_add(line, (const char *const *)arguments);
    charge_translate_option(line);
    bool watched = watch_take_option(line);
    bool links = parts & PART_LINK_FLAGS && !stops_before_linking(arguments);
    if (watched && !watch_is_possible(language, line, error))
        return NULL;
    if (watched)
        watch_add_compile_flags(language, line);
    if (watched && links)
        watch_add_link_flags(line, parts & PART_ARGUMENTS && names_a_file(arguments));
    if (links && !language_add_link_flags(language, line, error))
        return NULL;
    return g_steal_pointer(&line);
}

/* Quotes as a shell needs it and CMake can read it: after the option, and only if it must. */
static void print_word(const char *word)
{
    if (*word && !strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]#~!{}")) {
        fputs(word, stdout);
        return;
    }
    int option = g_str_has_prefix(word, "-I") || g_str_has_prefix(word, "-L") ? 2 : 0;
    printf("%.*s\"", option, word);
    for (const char *letter = word + option; *letter; letter++)
        printf("%s%c", strchr("\"\\$`", *letter) ? "\\" : "", *letter);
    putchar('"');
}

static int answer(const struct language *language, const struct query *query,
                  char *const *arguments)
{
    if (!query->parts) {
        g_autofree char *folder = query->folder ? shipped_mpi_path(query->folder) : NULL;
        puts(folder ? folder : query->text);
        return EXIT_SUCCESS;
    }
    GError *error = NULL;
    g_autoptr(GPtrArray) line = assemble(language, query->parts, arguments, &error);
    if (!line)
        return command_fail(error);
    for (guint index = 0; index < line->len; index++) {
        fputs(index ? " " : "", stdout);
        print_word(line->pdata[index]);
    }
    putchar('\n');
    return EXIT_SUCCESS;
}

static int compile(const struct language *language, char *const *arguments)
{
    GError *error = NULL;
    unsigned parts = names_a_file(arguments) ? PART_ALL : PART_ALL & ~PART_LINK_FLAGS;
    g_autoptr(GPtrArray) line = assemble(language, parts, arguments, &error);
    if (line) {
        if (compiler_of(language).family == COMPILER_GCC)
            interfaces_add_if_possible(line, NULL, false);
        execvp(line->pdata[0], (char **)line->pdata);
        refuse(&error, "cannot run the %s compiler %s: %s", language->name, (char *)line->pdata[0],
               g_strerror(errno));
    }
    return command_fail(error);
}

static int wrapper_main(const struct command *command, int argc, char **argv)
{
    if (argc == 1)
        command_misused(command, "there is nothing to compile");
    if (argc == 2 && g_str_equal(argv[1], "--help"))
        command_parse(command, argv, (GOptionGroup *[]){NULL});

    const struct query *query = NULL;
    char **kept = argv + 1;
    for (char **argument = argv + 1; *argument; argument++) {
        const struct query *named = query_named(*argument);
        if (named)
            query = named;
        else
            *kept++ = *argument;
    }
    *kept = NULL;
    const struct language *language = language_of_command(command->name);
    return query ? answer(language, query, argv + 1) : compile(language, argv + 1);
}

#define WRAPPER(word, language, source)                                                            \
    {                                                                                              \
        .name = (word), .operands = "COMPILER-ARGUMENTS",                                          \
        .summary = "Compile and link a " language " program against mpisim",                       \
        .examples =                                                                                \
            "  mpisim " word " -O2 -o app " source "\n"                                            \
            "  mpisim " word " --watch-memory -o app " source "    check loads and stores too\n"   \
            "  mpisim " word " -show    print the command, and run nothing\n",                     \
        .main = wrapper_main,                                                                      \
    }

const struct command command_cc = WRAPPER("cc", "C", "app.c");
const struct command command_cxx = WRAPPER("c++", "C++", "app.cpp");
const struct command command_fc = WRAPPER("fc", "Fortran", "app.f90");
