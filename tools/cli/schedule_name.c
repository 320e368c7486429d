#include "tools/cli/schedule_name.h"

#include "checker/schedule/schedule.h"

#include <sys/stat.h>

char *schedule_name_of(char *const *argv)
{
    bool interprets = argv[1] && !g_file_test(argv[0], G_FILE_TEST_EXISTS) &&
                      g_file_test(argv[1], G_FILE_TEST_IS_REGULAR);
    g_autofree char *name = g_path_get_basename(argv[interprets]);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return g_strconcat(name, SCHEDULE_EXTENSION, NULL);
}

char *schedule_name_with(const char *name, const char *suffix)
{
    size_t extension = g_str_has_suffix(name, SCHEDULE_EXTENSION) ? strlen(SCHEDULE_EXTENSION) : 0;
    int stem = (int)(strlen(name) - extension);
    return *suffix ? g_strdup_printf("%.*s%s" SCHEDULE_EXTENSION, stem, name, suffix)
                   : g_strdup(name);
}

char *schedule_mark(const char *identity)
{
    enum { DIGITS = 16 };
    g_autofree char *sum =
        identity ? g_compute_checksum_for_string(G_CHECKSUM_MD5, identity, -1) : NULL;
    return g_strndup(sum, DIGITS);
}

static bool is_free(const char *path, const char *mark)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    /* Not schedule_read, which would make it an input. */
    g_autofree char *text = NULL;
    if (!mark || !S_ISREG(status.st_mode) || !g_file_get_contents(path, &text, NULL, NULL) ||
        !strstr(text, mark))
        return false;
    struct schedule *old = schedule_parse(text, path, NULL);
    bool is_ours = old && g_strcmp0(old->finding, mark) == 0 && schedule_is_sealed(old);
    schedule_free(old);
    return is_ours;
}

char *schedule_free_name(const char *usual, const char *mark)
{
    char *path = g_strdup(usual);
    for (int number = 2; !is_free(path, mark); number++) {
        g_autofree char *suffix = g_strconcat("-", DECIMAL(number), NULL);
        g_free(path);
        path = schedule_name_with(usual, suffix);
    }
    return path;
}
