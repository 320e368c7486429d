#include "tools/compile/compiler.h"

#include "core/system/scratch.h"
#include "core/system/subprocess.h"

bool compiler_add_command(const struct language *language, GPtrArray *flags, GError **error)
{
    guint before = flags->len;
    if (!flags_add_variable(flags, language->compiler_variable, error))
        return false;
    if (flags->len == before)
        flags_add(flags, ARGUMENTS(language->compiler));
    return true;
}

static struct compiler named_in(const char *text)
{
    g_autoptr(GRegex) gcc =
        g_regex_new("\\) (\\d+)\\.(?s:.*)Free Software Foundation", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(gcc, text, 0, &match)) {
        g_autofree char *version = g_match_info_fetch(match, 1);
        return (struct compiler){COMPILER_GCC, (int)g_ascii_strtoll(version, NULL, 10)};
    }
    return (struct compiler){strstr(text, "flang")   ? COMPILER_FLANG
                             : strstr(text, "clang") ? COMPILER_CLANG
                                                     : COMPILER_OTHER};
}

static struct compiler identify(const struct language *language)
{
    g_autoptr(GPtrArray) line = flags_new();
    if (!compiler_add_command(language, line, NULL))
        return (struct compiler){COMPILER_OTHER};
    /* LLVM's compilers take long to start, so their name must do. Others may be anything. */
    g_autofree char *name = g_path_get_basename(line->pdata[0]);
    if (named_in(name).family != COMPILER_OTHER)
        return named_in(name);
    flags_add(line, ARGUMENTS("--version"));
    /* A site's wrapper may make temporary files even for this. */
    struct scratch scratch = {0};
    g_auto(GStrv) environment = g_get_environ();
    if (scratch_open(&scratch, NULL, NULL))
        environment = g_environ_setenv(environment, "TMPDIR", scratch.path, true);
    g_auto(Subprocess) probe = {
        .argv = (const char *const *)line->pdata, .environment = environment, .captures = true};
    bool has_run = subprocess_run(&probe, NULL);
    scratch_close(&scratch);
    return named_in(has_run ? probe.out->str : "");
}

struct compiler compiler_of(const struct language *language)
{
    static const struct language *asked;
    static struct compiler answer;
    G_LOCK_DEFINE_STATIC(answer);
    G_LOCK(answer);
    if (asked != language)
        answer = identify(language);
    asked = language;
    struct compiler compiler = answer;
    G_UNLOCK(answer);
    return compiler;
}
