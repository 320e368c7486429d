#include "tools/mark/submission.h"

#include "core/system/files.h"
#include "core/system/subprocess.h"
#include "tools/compile/sources.h"

enum { DEPTH_LIMIT = 4 };

static void submission_free(void *pointer)
{
    struct submission *submission = pointer;
    g_free(submission->name);
    g_strfreev(submission->command);
    g_strfreev(submission->sources);
    g_free(submission->problem);
    g_free(submission);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GPtrArray *list_folder(const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;
    GPtrArray *paths = flags_new();
    for (const char *name; (name = g_dir_read_name(entries));)
        if (*name != '.')
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

static bool is_python(const char *path)
{
    return g_str_has_suffix(path, ".py");
}

static void gather_sources(const char *path, int depth, GPtrArray *sources)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        (language_of_source(path) || is_python(path) || g_str_has_suffix(path, ".lua")))
        g_ptr_array_add(sources, g_strdup(path));
    /* CMake leaves programs of its own there. */
    if (depth == DEPTH_LIMIT || g_str_has_suffix(path, "/CMakeFiles"))
        return;
    g_autoptr(GPtrArray) inside = list_folder(path, NULL);
    for (guint i = 0; inside && i < inside->len; i++)
        gather_sources(inside->pdata[i], depth + 1, sources);
}

static bool is_imported(const char *script, const GPtrArray *sources)
{
    g_autofree char *file = g_path_get_basename(script);
    g_autofree char *module = g_regex_escape_string(file, (int)(strlen(file) - strlen(".py")));
    g_autofree char *import = g_strdup_printf("^\\h*(from|import)\\h[^#\\n]*\\b%s\\b", module);
    for (guint i = 0; i < sources->len; i++)
        if (sources->pdata[i] != script && source_matches(sources->pdata[i], NULL, import))
            return true;
    return g_str_equal(file, "__init__.py");
}

/* The files at which a program may start. Scripts beside a compiled program only serve it. */
static GPtrArray *find_mains(const GPtrArray *sources)
{
    GPtrArray *mains = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++)
        if (sources->len == 1 ||
            (language_of_source(sources->pdata[i]) && sources_has_main(sources->pdata[i], NULL)))
            g_ptr_array_add(mains, sources->pdata[i]);
    bool is_found = mains->len > 0;
    for (guint i = 0; !is_found && i < sources->len; i++)
        if (is_python(sources->pdata[i]) && !is_imported(sources->pdata[i], sources))
            g_ptr_array_add(mains, sources->pdata[i]);
    return mains;
}

/* The first python3 on the PATH is often one of its own, without the system's packages. */
static const char *python_command(void)
{
    static const char *const candidates[] = {"python3", "/usr/bin/python3"};
    static const char *found;
    for (size_t i = 0; !found && i < COUNT_OF(candidates); i++) {
        g_auto(Subprocess)
            python = {.argv = ARGUMENTS(candidates[i], "-c", "import mpi4py"), .captures = true};
        if (subprocess_run(&python, NULL) && subprocess_succeeded(&python))
            found = candidates[i];
    }
    return found;
}

static bool make_command(GPtrArray *command, const GPtrArray *sources, GError **error)
{
    if (sources->len == 0)
        return refuse(error, "it has no source in C, C++, Fortran, Python or Lua");
    g_autoptr(GPtrArray) mains = find_mains(sources);
    if (mains->len != 1)
        return refuse(error, "it has %u main programs, and needs one", mains->len);
    const char *first = mains->pdata[0];
    if (is_python(first) && !python_command())
        return refuse(error, "no python3 here has mpi4py");
    if (is_python(first))
        g_ptr_array_add(command, g_strdup(python_command()));
    g_ptr_array_add(command, g_strdup(first));
    const struct language *language = language_of_source(first);
    for (guint i = 0; language && i < sources->len; i++) {
        const struct language *other = language_of_source(sources->pdata[i]);
        if (other && other != language)
            return refuse(error, "it mixes %s and %s", language->name, other->name);
        if (other && sources->pdata[i] != first)
            g_ptr_array_add(command, g_strdup(sources->pdata[i]));
    }
    return true;
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path), *suffix = strrchr(name, '.');
    if (suffix && !g_file_test(path, G_FILE_TEST_IS_DIR))
        *suffix = '\0';
    return name;
}

static struct submission *submission_new(const char *path, char *name)
{
    struct submission *submission = g_new0(struct submission, 1);
    submission->name = name;
    g_autoptr(GPtrArray) sources = flags_new();
    g_autoptr(GPtrArray) command = flags_new();
    g_autoptr(GError) error = NULL;
    gather_sources(path, 0, sources);
    submission->sources = g_strdupv((char **)sources->pdata);
    if (make_command(command, sources, &error))
        submission->command = g_strdupv((char **)command->pdata);
    else
        submission->problem = g_strdup(error->message);
    return submission;
}

static bool is_ignored(const char *path, const char *const *ignored, size_t count)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *other = ignored[i] ? g_canonicalize_filename(ignored[i], NULL) : NULL;
        if (g_strcmp0(absolute, other) == 0)
            return true;
    }
    return !g_file_test(path, G_FILE_TEST_IS_DIR) &&
           g_regex_match_simple("\\.(h|hpp|hh|inc|txt|md|csv|dat|in)$", path, G_REGEX_RAW, 0);
}

GPtrArray *submissions_find(const char *folder, const char *const *ignored, size_t ignored_count,
                            GError **error)
{
    g_autoptr(GPtrArray) paths = list_folder(folder, error);
    if (!paths)
        return NULL;
    /* Where two would have one name, each has that of its file. */
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = paths->len; i-- > 0;) {
        if (is_ignored(paths->pdata[i], ignored, ignored_count))
            g_ptr_array_remove_index(paths, i);
        else if (!g_hash_table_add(names, stem_of(paths->pdata[i])))
            g_hash_table_add(shared, stem_of(paths->pdata[i]));
        else if (!g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR))
            g_hash_table_add(names, g_path_get_basename(paths->pdata[i]));
    }
    if (paths->len == 0) {
        refuse(error, "%s holds no submission", folder);
        return NULL;
    }
    GPtrArray *submissions = g_ptr_array_new_with_free_func(submission_free);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autofree char *stem = stem_of(path);
        char *name = g_hash_table_contains(shared, stem) ? g_path_get_basename(path)
                                                         : g_steal_pointer(&stem);
        g_ptr_array_add(submissions, submission_new(path, name));
    }
    return submissions;
}

static bool any_source_matches(const struct submission *submission, const char *pattern)
{
    for (char **source = submission->sources; *source; source++)
        if (source_matches(*source, NULL, pattern))
            return true;
    return false;
}

bool submission_reads_input(const struct submission *submission)
{
    return any_source_matches(submission, "\\b(scanf|getchar|input)\\s*\\(|\\b(stdin|cin)\\b|"
                                          "\\bread\\s*\\(?\\s*[*5]\\s*[,)]");
}

bool submission_divides_by(const struct submission *submission, int number)
{
    /* A divisor, a step, a loop's bound, the last of a range, or a constant named for ranks. */
    g_autofree char *pattern =
        g_strdup_printf("([\\w)]\\h*(//?|%%|\\+=|<)|\\b(range\\(|do\\h.*=|for\\h.*=).*,|"
                        "\\b(n?p|\\w*(proc|rank|task|worker)\\w*|(\\w+_)?size)\\h*[=\\h])\\h*%d\\h*"
                        "([;,)+*!]|\\r?$)",
                        number);
    return any_source_matches(submission, pattern);
}

bool submission_names_call(const struct submission *submission, const char *call)
{
    g_autofree char *pattern =
        g_strdup_printf("^(?!\\h*(//|/?\\*|!|#)).*\\bMPI[_.]%s\\h*\\(", call + strlen("MPI_"));
    return any_source_matches(submission, pattern);
}
