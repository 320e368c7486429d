#include "tools/cli/program_options.h"

#include "core/system/files.h"
#include "tools/cli/command.h"
#include "tools/compile/charge.h"
#include "tools/compile/watch.h"

#include <stdlib.h>
#include <string.h>

enum { DIGEST_DIGITS = 16, DIGESTED_BYTES_LIMIT = 1 << 28 };

GOptionGroup *program_option_group(struct program_options *options)
{
    const GOptionEntry entries[] = {
        {"ranks", 'n', 0, G_OPTION_ARG_FILENAME, &options->ranks,
         "The number of ranks (also -np); run and explore take a list, as in 1-4,7", "N"},
        {"programs", 0, 0, G_OPTION_ARG_STRING, &options->programs,
         "The ranks of several programs, with ' : ' between their commands", "N,N"},
        {"line-prefix", 0, 0, G_OPTION_ARG_FILENAME, &options->line_prefix,
         "Put this before each line of output; %r is the rank, %s the stream", "TEXT"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &options->model,
         "The MPI library to imitate: a name or a Lua file", "MODEL"},
        {"scenario", 0, 0, G_OPTION_ARG_FILENAME, &options->scenario,
         "Steer the run by this Lua director", "F.lua"},
        {"notice-after", 0, 0, G_OPTION_ARG_DOUBLE, &options->notice_seconds,
         "Say where a rank is that has been outside MPI for so long (default 20)", "S"},
        {"system-threads", 0, 0, G_OPTION_ARG_NONE, &options->system_threads,
         "Let a rank's threads run side by side, in the system's order"},
        {"system-clocks", 0, 0, G_OPTION_ARG_NONE, &options->system_clocks,
         "Leave clocks, process ids and random numbers to the system"},
        {"private-files", 0, 0, G_OPTION_ARG_NONE, &options->has_private_files, PRIVATE_FILES_HELP},
        {"charge-compute", 0, 0, G_OPTION_ARG_NONE, &charge_sources,
         "Compile a source file so that its computation takes virtual time"},
        {"watch-memory", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &watch_sources},
        {"no-watch-memory", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &watch_sources,
         "Compile a source file without the checks on its loads and stores"},
        G_OPTION_ENTRY_NULL,
    };
    return command_options("Program options", entries);
}

void program_options_clear(struct program_options *options)
{
    g_free(options->cluster.platform);
    g_free(options->cluster.hostfile);
    g_free(options->cluster.network);
    g_free(options->cluster.hosts);
    g_free(options->ranks);
    g_free(options->programs);
    g_free(options->line_prefix);
    g_free(options->model);
    g_free(options->scenario);
}

GArray *program_options_split_ranks(struct program_options *options, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(options->programs, ",", -1);
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int));
    int total = 0;
    for (char **part = parts; *part; part++) {
        gint64 count;
        if (total == WORLD_PROCESS_LIMIT ||
            !g_ascii_string_to_signed(*part, 10, 1, WORLD_PROCESS_LIMIT - total, &count, NULL)) {
            refuse(error, "each program needs a number of ranks, at most %d in all; '%s' is none",
                   WORLD_PROCESS_LIMIT, *part);
            return NULL;
        }
        g_array_append_vals(ranks, &(int){(int)count}, 1);
        total += (int)count;
    }
    if (options->cluster.ranks != 0 && options->cluster.ranks != total) {
        refuse(error, "the programs have %d ranks in all, not %d", total, options->cluster.ranks);
        return NULL;
    }
    options->cluster.ranks = total;
    return g_steal_pointer(&ranks);
}

char *command_digest(const struct program_options *options)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (char **word = options->argv; *word; word++) {
        g_autofree char *path = g_canonicalize_filename(*word, options->directory);
        if (word == options->argv && !g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_free(path);
            path = g_find_program_in_path(*word);
        }
        g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                          ? g_mapped_file_new(path, false, NULL)
                                          : NULL;
        if (file && g_mapped_file_get_length(file) > 0)
            g_checksum_update(checksum, (const guchar *)g_mapped_file_get_contents(file),
                              (gssize)MIN(g_mapped_file_get_length(file), DIGESTED_BYTES_LIMIT));
    }
    return g_strndup(g_checksum_get_string(checksum), DIGEST_DIGITS);
}

static char *real_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

static char *folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return real_path(folder);
}

/* Both are absolute. */
static char *relative_path(const char *from, const char *to)
{
    g_auto(GStrv) source = g_strsplit(from + 1, "/", -1);
    g_auto(GStrv) target = g_strsplit(to + 1, "/", -1);
    guint shared = 0;
    while (source[shared] && g_strcmp0(source[shared], target[shared]) == 0)
        shared++;
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    for (guint i = shared; source[i]; i++)
        g_strv_builder_add(parts, "..");
    g_strv_builder_addv(parts, (const char **)target + shared);
    g_auto(GStrv) list = g_strv_builder_end(parts);
    return list[0] ? g_strjoinv("/", list) : g_strdup(".");
}

struct schedule *schedule_of_command(const struct program_options *options, const char *path)
{
    struct schedule *schedule = schedule_new();
    for (char **word = options->argv; *word; word++)
        g_ptr_array_add(schedule->command, g_strdup(*word));
    schedule->ranks = options->cluster.ranks;
    if (options->schedule_version > 0)
        schedule->version = options->schedule_version;

    const struct cluster_options *cluster = &options->cluster;
    const char *const settings[][2] = {
        {"programs", options->programs},
        {"model", options->model},
        {"scenario", options->scenario},
        {"platform", cluster->platform},
        {"hostfile", cluster->hostfile},
        {"hosts", cluster->hosts},
        {"ranks-per-host", cluster->ranks_per_host ? DECIMAL(cluster->ranks_per_host) : NULL},
        {"network", cluster->network},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (settings[i][1])
            g_ptr_array_add(schedule->options,
                            g_strdup_printf("--%s=%s", settings[i][0], settings[i][1]));

    if (options->system_threads)
        g_ptr_array_add(schedule->options, g_strdup("--system-threads"));
    if (options->system_clocks)
        g_ptr_array_add(schedule->options, g_strdup("--system-clocks"));
    if (charge_sources)
        g_ptr_array_add(schedule->options, g_strdup("--charge-compute"));
    if (!watch_sources)
        g_ptr_array_add(schedule->options, g_strdup("--no-watch-memory"));

    g_autofree char *folder = folder_of(path);
    schedule->origin = real_path(options->directory ? options->directory : ".");
    schedule->directory = relative_path(folder, schedule->origin);
    schedule->program_digest = command_digest(options);
    return schedule;
}

/* How many of the command's words are files, seen from `folder`. */
static int files_found(const struct schedule *schedule, const char *folder)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return -1;
    int found = 0;
    for (guint i = 0; i < schedule->command->len; i++) {
        g_autofree char *path = g_canonicalize_filename(schedule->command->pdata[i], folder);
        found += g_file_test(path, G_FILE_TEST_EXISTS);
    }
    return found;
}

/* The schedule may have been moved with its program, or without it. */
static char *find_directory(const struct schedule *schedule, const char *path)
{
    g_autofree char *folder = folder_of(path);
    g_autofree char *beside =
        g_canonicalize_filename(schedule->directory ? schedule->directory : ".", folder);
    g_autofree char *current = g_get_current_dir();
    const char *candidates[] = {beside, schedule->origin, folder, current};
    const char *best = beside;
    for (size_t i = 1; i < COUNT_OF(candidates); i++)
        if (candidates[i] && files_found(schedule, candidates[i]) > files_found(schedule, best))
            best = candidates[i];
    return real_path(best);
}

/* An absolute path into the folder of the first run follows that folder, if it has to. */
static char *relocate(const char *word, const char *origin, const char *directory)
{
    if (!origin || !g_str_has_prefix(word, origin) || word[strlen(origin)] != '/' ||
        g_file_test(word, G_FILE_TEST_EXISTS))
        return g_strdup(word);
    return g_build_filename(directory, word + strlen(origin), NULL);
}

/* mpisim reads the files of options itself, and stays in its own folder. */
static char *resolve_option(const char *option, const char *origin, const char *directory)
{
    const char *value = strchr(option, '=');
    if (!value)
        return g_strdup(option);
    g_autofree char *moved = relocate(value + 1, origin, directory);
    g_autofree char *path = g_canonicalize_filename(moved, directory);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_strdup_printf("%.*s=%s", (int)(value - option), option, path)
               : g_strdup(option);
}

static bool parse_options(const struct schedule *schedule, const char *path,
                          struct program_options *options, GError **error)
{
    g_auto(GStrv) words = g_new0(char *, schedule->options->len + 2);
    words[0] = g_strdup("mpisim");
    for (guint i = 0; i < schedule->options->len; i++)
        words[i + 1] =
            resolve_option(schedule->options->pdata[i], schedule->origin, schedule->directory);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_add_group(context, program_option_group(options));
    g_option_context_add_group(context, cluster_option_group(&options->cluster));
    g_autoptr(GError) mistake = NULL;
    if (!g_option_context_parse_strv(context, &words, &mistake))
        return refuse(error, "%s: %s", path, mistake->message);
    return !words[1] || refuse(error, "%s: \"%s\" is not an option", path, words[1]);
}

bool schedule_to_command(struct schedule *schedule, const char *path, char **argv,
                         struct program_options *options, GError **error)
{
    char *directory = find_directory(schedule, path);
    g_free(schedule->directory);
    schedule->directory = directory;
    for (guint i = 0; i < schedule->command->len; i++) {
        g_autofree char *word = schedule->command->pdata[i];
        schedule->command->pdata[i] = relocate(word, schedule->origin, directory);
    }
    if (!parse_options(schedule, path, options, error))
        return false;
    g_clear_pointer(&options->ranks, g_free);
    options->cluster.ranks = schedule->ranks;
    if (schedule->version == 1 && options->cluster.ranks_per_host == 0)
        options->cluster.ranks_per_host = 1;
    options->schedule_version = schedule->version;
    /* The recorder numbers threads by their first calls, and keeps no turns. */
    options->system_threads |= schedule->recorded != NULL;
    options->argv = *argv ? argv : (char **)schedule->command->pdata;
    options->directory = *argv ? NULL : directory;
    return true;
}
