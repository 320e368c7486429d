#include "core/system/cache_folder.h"

#include "core/system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DAY_SECONDS = 24 * 60 * 60, KEPT_DAYS = 14, DIGEST_LETTERS = 32 };

static bool make_private(const char *folder)
{
    struct stat status;
    return g_mkdir_with_parents(folder, S_IRWXU) == 0 && lstat(folder, &status) == 0 &&
           S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IRWXG | S_IRWXO)) && access(folder, W_OK) == 0;
}

/* Batch nodes and containers often have no home to write to. */
char *cache_folder_require(const char *kind, GError **error)
{
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "mpisim", kind, NULL);
    if (make_private(usual))
        return g_canonicalize_filename(usual, NULL);
    g_autofree char *spare = g_strdup_printf("%s/mpisim-%s-%u", g_get_tmp_dir(), kind, geteuid());
    if (make_private(spare))
        return g_canonicalize_filename(spare, NULL);
    refuse(error, "cannot make %s a private folder for %s; set XDG_CACHE_HOME", usual, kind);
    return NULL;
}

void cache_folder_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

static bool is_older(const char *path, time_t days)
{
    struct stat status;
    return stat(path, &status) != 0 || status.st_mtime < time(NULL) - days * DAY_SECONDS;
}

void cache_folder_prune(const char *folder)
{
    g_autofree char *stamp = g_build_filename(folder, "pruned", NULL);
    if (!is_older(stamp, 1) || !g_file_set_contents(stamp, "", 0, NULL))
        return;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (is_older(path, KEPT_DAYS))
            file_remove_tree(path);
    }
}

void cache_describe_text(GString *description, const char *text)
{
    g_string_append(description, text ? text : "");
    g_string_append_c(description, '\0');
}

/* The change time moves whatever is done to a file, and no tool can set it back. */
void cache_describe_file(GString *description, const char *path)
{
    struct stat status;
    cache_describe_text(description, path);
    if (path && stat(path, &status) == 0)
        g_string_append_printf(description, "%ju %jd %jd.%ld", (uintmax_t)status.st_ino,
                               (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                               status.st_ctim.tv_nsec);
}

char *cache_digest(const GString *description)
{
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, description->str,
                                                 (gssize)description->len);
    digest[DIGEST_LETTERS] = '\0';
    return digest;
}
