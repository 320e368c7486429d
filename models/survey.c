#include "models/survey.h"

#include "core/files/cache_folder.h"

#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum {
    LINE_BITS = 18, /* 6 MB if every line is used; pages are touched as needed */
    MOST_STORED_ANSWERS = 1 << 16,
};

/* A stored survey is a GVariant of host names, their speeds and answers, and then its CRC. */
#define ANSWER_TYPE "(iixd)"
#define STORED_TYPE "(asada" ANSWER_TYPE ")"

struct answer {
    int32_t from_host, to_host;
    struct route route; /* all zeros in an unused line; a latency of VTIME_NEVER for no route */
};
_Static_assert(sizeof(struct answer) == 24, "it has the layout of ANSWER_TYPE");

struct survey {
    char *name, *xml;
    GStrv settings;
    int settings_line;
    bool engine_tried, engine_runs;

    int host_count;
    GStrv host_names;
    double *host_flops;
    struct answer *lines; /* direct-mapped, so its size does not depend on the ranks */

    char *path; /* NULL if there is no cache */
    GArray *answers;
    bool has_news;
};

static struct answer *line_for(const struct survey *survey, int from_host, int to_host)
{
    /* The routes from one host lie side by side, and those among 512 hosts never collide. */
    unsigned position = (unsigned)from_host * 512 + (unsigned)(from_host >> 9) * 77 + to_host;
    return &survey->lines[position % (1U << LINE_BITS)];
}

/* The executable stands for the versions of mpisim and SimGrid. */
static char *path_for(const struct engine_platform *platform)
{
    g_autofree char *folder = cache_folder_open("platforms");
    g_autoptr(GString) description = g_string_new(NULL);
    cache_describe_file(description, "/proc/self/exe");
    cache_describe_text(description, platform->xml);
    for (char *const *setting = platform->settings; *setting; setting++)
        cache_describe_text(description, *setting);
    g_autofree char *digest = cache_digest(description);
    return folder ? g_build_filename(folder, digest, NULL) : NULL;
}

static uint32_t checksum_of(const void *data, size_t bytes)
{
    return (uint32_t)crc32_z(0, data, bytes);
}

/* NULL if the file is missing or damaged. */
static GVariant *read_stored(const char *path)
{
    g_autofree char *data = NULL;
    size_t bytes;
    uint32_t checksum;
    if (!path || !g_file_get_contents(path, &data, &bytes, NULL) || bytes <= sizeof checksum)
        return NULL;
    bytes -= sizeof checksum;
    memcpy(&checksum, data + bytes, sizeof checksum);
    if (checksum != checksum_of(data, bytes))
        return NULL;
    g_autoptr(GBytes) contents = g_bytes_new_take(g_steal_pointer(&data), bytes);
    return g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE(STORED_TYPE), contents, true));
}

static bool recall(struct survey *survey)
{
    g_autoptr(GVariant) stored = read_stored(survey->path);
    g_autoptr(GVariant) speeds = NULL, stored_answers = NULL;
    if (!stored)
        return false;
    cache_folder_touch(survey->path);
    g_variant_get(stored, "(^as@ad@a" ANSWER_TYPE ")", &survey->host_names, &speeds,
                  &stored_answers);
    size_t count;
    const double *flops = g_variant_get_fixed_array(speeds, &count, sizeof *flops);
    survey->host_count = (int)count;
    survey->host_flops = g_memdup2(flops, count * sizeof *flops);

    const struct answer *answers =
        g_variant_get_fixed_array(stored_answers, &count, sizeof *answers);
    g_array_append_vals(survey->answers, answers, (guint)count);
    for (size_t i = 0; i < count; i++)
        *line_for(survey, answers[i].from_host, answers[i].to_host) = answers[i];
    return true;
}

static void store(const struct survey *survey)
{
    g_autoptr(GVariant) stored = g_variant_ref_sink(
        g_variant_new("(^as@ad@a" ANSWER_TYPE ")", survey->host_names,
                      g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE, survey->host_flops,
                                                survey->host_count, sizeof(double)),
                      g_variant_new_fixed_array(G_VARIANT_TYPE(ANSWER_TYPE), survey->answers->data,
                                                survey->answers->len, sizeof(struct answer))));
    g_autoptr(GString) data =
        g_string_new_len(g_variant_get_data(stored), (gssize)g_variant_get_size(stored));
    uint32_t checksum = checksum_of(data->str, data->len);
    g_string_append_len(data, (const char *)&checksum, sizeof checksum);

    g_autofree char *folder = g_path_get_dirname(survey->path);
    cache_folder_prune(folder);
    g_file_set_contents_full(survey->path, data->str, (gssize)data->len,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             S_IRUSR | S_IWUSR, NULL);
}

static bool start_engine(struct survey *survey, GError **error)
{
    survey->engine_tried = true;
    survey->engine_runs =
        engine_start(&(struct engine_platform){survey->name, survey->xml, survey->settings,
                                               survey->settings_line},
                     error);
    return survey->engine_runs;
}

static void learn_hosts(struct survey *survey)
{
    survey->host_count = engine_host_count();
    survey->host_names = g_new0(char *, survey->host_count + 1);
    survey->host_flops = g_new(double, survey->host_count);
    survey->has_news = true;
    for (int host = 0; host < survey->host_count; host++) {
        survey->host_names[host] = g_utf8_make_valid(engine_host_name(host), -1);
        survey->host_flops[host] = engine_host_flops(host);
    }
}

struct survey *survey_open(const struct engine_platform *platform, bool starts_engine,
                           GError **error)
{
    struct survey *survey = g_new(struct survey, 1);
    *survey = (struct survey){.name = g_strdup(platform->name),
                              .xml = g_strdup(platform->xml),
                              .settings = g_strdupv((char **)platform->settings),
                              .settings_line = platform->settings_line,
                              .lines = g_new0(struct answer, 1U << LINE_BITS),
                              .path = starts_engine ? NULL : path_for(platform),
                              .answers = g_array_new(false, false, sizeof(struct answer))};
    if (recall(survey))
        return survey;
    if (start_engine(survey, error))
        learn_hosts(survey);
    else
        g_clear_pointer(&survey, survey_close);
    return survey;
}

void survey_close(struct survey *survey)
{
    if (survey->path && survey->has_news)
        store(survey);
    g_free(survey->name);
    g_free(survey->xml);
    g_strfreev(survey->settings);
    g_strfreev(survey->host_names);
    g_free(survey->host_flops);
    g_free(survey->lines);
    g_free(survey->path);
    g_array_unref(survey->answers);
    g_free(survey);
}

int survey_host_count(const struct survey *survey)
{
    return survey->host_count;
}

const char *survey_host_name(const struct survey *survey, int host)
{
    return survey->host_names[host];
}

double survey_host_flops(const struct survey *survey, int host)
{
    return survey->host_flops[host];
}

static struct answer ask(struct survey *survey, int from_host, int to_host)
{
    struct answer answer = {from_host, to_host, .route.latency = VTIME_NEVER};
    g_autoptr(GError) error = NULL;
    if (!survey->engine_tried && !start_engine(survey, &error))
        g_printerr("mpisim: %s\n", error->message);
    if (!survey->engine_runs)
        return answer;
    engine_route(from_host, to_host, &answer.route);
    if (survey->answers->len < MOST_STORED_ANSWERS) {
        g_array_append_val(survey->answers, answer);
        survey->has_news = true;
    }
    return answer;
}

bool survey_route(struct survey *survey, int from_host, int to_host, struct route *route)
{
    struct answer *line = line_for(survey, from_host, to_host);
    bool is_unused = line->route.latency == 0 && line->route.ns_per_byte == 0;
    if (is_unused || line->from_host != from_host || line->to_host != to_host)
        *line = ask(survey, from_host, to_host);
    if (line->route.latency == VTIME_NEVER)
        return false;
    *route = line->route;
    return true;
}
