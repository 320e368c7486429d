#include "models/libraries/model.h"

#include "core/system/files.h"
#include "models/sandbox/sandbox.h"

const struct shelf model_shelf = {"model", "models/libraries", ".lua"};

/* The keys of early_exit_bytes: MPI's own collectives by pattern, and then two calls by name. */
enum { EXIT_COMM_FREE = PATTERNS, EXIT_COMM_DISCONNECT, EXIT_KINDS };
static const char *const exit_keys[EXIT_KINDS] = {
    [PATTERN_BCAST] = "bcast",
    [PATTERN_SCATTER] = "scatter",
    [PATTERN_GATHER] = "gather",
    [PATTERN_ALLGATHER] = "allgather",
    [PATTERN_ALLTOALL] = "alltoall",
    [PATTERN_NEIGHBOUR] = "neighbor",
    [PATTERN_REDUCE] = "reduce",
    [PATTERN_ALLREDUCE] = "allreduce",
    [PATTERN_REDUCE_SCATTER] = "reduce_scatter",
    [PATTERN_SCAN] = "scan",
    [PATTERN_EXSCAN] = "exscan",
    [EXIT_COMM_FREE] = "comm_free",
    [EXIT_COMM_DISCONNECT] = "comm_disconnect",
};

struct model {
    struct chooser chooser;
    struct settings settings;
    char *description;
    int64_t early_exit_bytes[EXIT_KINDS]; /* the most with which a rank leaves early, or -1 */
};

static int exit_kind(const struct collective_view *view, const struct site *site)
{
    if (site && g_str_equal(site->call, "MPI_Comm_free"))
        return EXIT_COMM_FREE;
    if (site && g_str_equal(site->call, "MPI_Comm_disconnect"))
        return EXIT_COMM_DISCONNECT;
    return view->pattern;
}

static int choose_synchronising(struct chooser *chooser, const struct choice *choice)
{
    const struct model *model = CONTAINER_OF(chooser, struct model, chooser);
    if (choice->operation->class->kind != OPERATION_COLLECTIVE)
        return choice->answer;
    struct collective_view view = collective_view(choice->operation);
    return view.bytes > model->early_exit_bytes[exit_kind(&view, choice->site)];
}

static int64_t integer_field(lua_State *lua, const char *key, int64_t by_default)
{
    int64_t value = lua_getfield(lua, -1, key) == LUA_TNIL ? by_default : lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static bool boolean_field(lua_State *lua, const char *key, bool by_default)
{
    lua_getfield(lua, -1, key);
    bool value = lua_isnil(lua, -1) ? by_default : lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static struct settings read_settings(lua_State *lua)
{
    const struct settings standard = SETTINGS_STANDARD;
    return (struct settings){
        .eager_bytes = integer_field(lua, "eager_bytes", standard.eager_bytes),
        .self_eager_bytes = integer_field(lua, "self_eager_bytes", standard.self_eager_bytes),
        .fills_early = boolean_field(lua, "fills_early", false),
        .fills_reductions_late = boolean_field(lua, "fills_reductions_late", false),
        .immediate_receive_bytes = integer_field(lua, "immediate_receive_bytes", 0),
        .immediate_transfers = boolean_field(lua, "immediate_transfers", false),
        .reads_unbuffered_late = boolean_field(lua, "reads_unbuffered_late", false),
        .tag_ub = (int32_t)integer_field(lua, "tag_ub", standard.tag_ub),
        .request_limit = (int32_t)integer_field(lua, "request_limit", 0),
        .process_limit = (int32_t)integer_field(lua, "process_limit", 0),
        .grants_only_asked_thread_level =
            boolean_field(lua, "grants_only_asked_thread_level", false),
        .skips_delete_callbacks = boolean_field(lua, "skips_delete_callbacks", false),
        .finalized_in_world_callbacks = boolean_field(lua, "finalized_in_world_callbacks",
                                                      standard.finalized_in_world_callbacks),
        .finalize_ignores_other_jobs = boolean_field(lua, "finalize_ignores_other_jobs", false),
    };
}

/* A model that treats all collectives alike needs no chooser. */
static void read_early_exits(struct model *model, lua_State *lua)
{
    int64_t by_default = integer_field(lua, "default", INT64_MAX);
    bool alike = by_default == INT64_MAX || by_default < 0;
    for (int kind = 0; kind < EXIT_KINDS; kind++) {
        const char *key = exit_keys[kind];
        model->early_exit_bytes[kind] = key ? integer_field(lua, key, by_default) : by_default;
        alike = alike && model->early_exit_bytes[kind] == by_default;
    }
    model->settings.collectives_synchronise = by_default < 0;
    if (!alike)
        model->chooser = (struct chooser){1U << CHOICE_SYNC, choose_synchronising};
}

/* It is `standard`, which every run would otherwise start Lua for. */
static struct model *model_new(void)
{
    struct model *model = g_new(struct model, 1);
    *model = (struct model){.settings = SETTINGS_STANDARD};
    return model;
}

static struct model *read_model(lua_State *lua)
{
    struct model *model = model_new();
    model->settings = read_settings(lua);
    lua_getfield(lua, -1, "description");
    model->description = g_strdup(lua_tostring(lua, -1));
    if (lua_getfield(lua, -2, "early_exit_bytes") == LUA_TTABLE)
        read_early_exits(model, lua);
    return model;
}

struct model *model_load(const char *name, GError **error)
{
    if (!name)
        return model_new();
    g_autofree char *path = shipped_find(&model_shelf, name, error);
    g_autofree char *text = path ? sandbox_read(path, error) : NULL;
    if (!text)
        return NULL;

    struct model *model = NULL;
    struct sandbox *sandbox = sandbox_new(path);
    if (sandbox_require(sandbox, "models.sandbox.model", error)) {
        lua_pushstring(sandbox->lua, text);
        if (sandbox_call(sandbox, 1, 1, error))
            model = read_model(sandbox->lua);
    }
    sandbox_free(sandbox);
    return model;
}

const char *model_description(const struct model *model)
{
    return model->description ? model->description : "";
}

bool model_admits(const struct model *model, int ranks)
{
    return model->settings.process_limit == 0 || ranks <= model->settings.process_limit;
}

void model_attach(struct model *model, struct world_setup *setup)
{
    setup->settings = model->settings;
    if (model->chooser.kinds)
        setup->choosers[0] = &model->chooser;
}

void model_free(struct model *model)
{
    if (model)
        g_free(model->description);
    g_free(model);
}
