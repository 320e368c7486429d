#include "checker/buffers/inspector.h"

#include "checker/buffers/globals.h"
#include "checker/buffers/members.h"
#include "checker/buffers/spelling.h"

/* A larger array may be a pool that the program carves up for itself. */
enum { POOL_BYTES = 1 << 16 };

/* The object that a buffer starts in. */
struct holder {
    const char *name; /* NULL if none was found */
    int64_t bytes;
    int64_t room; /* from the buffer's first byte on */
    struct element element;
    int line; /* that declares it, if it is local */
};

static struct location location_of(const struct resolved_buffer *resolved_buffer)
{
    return process_location(resolved_buffer->process, resolved_buffer->site);
}

/* Variables may share their bytes, as under EQUIVALENCE: the roomiest counts, and has no type. */
static struct holder find_variable(const struct scope *scope, const int64_t offsets[ORIGINS],
                                   enum storage storage)
{
    struct holder holder = {0};
    int found = 0;
    for (guint i = 0; i < scope->variables->len; i++) {
        const struct variable *variable = &g_array_index(scope->variables, struct variable, i);
        if (variable->origin == ORIGINS ||
            (variable->origin == ORIGIN_MODULE) != (storage == STORAGE_STATIC))
            continue;
        int64_t room = variable->start + variable->bytes - offsets[variable->origin];
        if (room <= 0 || room > variable->bytes)
            continue;
        found++;
        if (room > holder.room)
            holder = (struct holder){variable->name, variable->bytes, room,
                                     type_element(variable->type), variable->line};
    }
    if (found > 1)
        holder.element.kind = ELEMENT_UNKNOWN;
    return holder;
}

static struct holder find_local(const struct resolved_buffer *resolved_buffer)
{
    return find_variable(scope_at(resolved_buffer->owner), resolved_buffer->use.offsets,
                         STORAGE_STACK);
}

/* The symbol table has the size. The type is known if one of the callers can see the variable. */
static struct holder find_global(const struct resolved_buffer *resolved_buffer)
{
    int64_t offset =
        (int64_t)resolved_buffer->owner->offset + resolved_buffer->use.offsets[ORIGIN_MODULE];
    const struct global *global = global_at(resolved_buffer->owner->path, offset);
    if (!global)
        return (struct holder){0};

    struct range range = global->interval.range;
    struct holder holder = {global->symbol, range.end - range.start, range.end - offset};
    for (int i = 0; i < resolved_buffer->site->frame_count; i++) {
        const struct site_frame *frame = &resolved_buffer->site->frames[i];
        if (frame->path != resolved_buffer->owner->path)
            continue;
        struct holder declared = find_variable(
            scope_at(frame), (int64_t[ORIGINS]){[ORIGIN_MODULE] = offset}, STORAGE_STATIC);
        if (declared.room == holder.room ||
            (global->is_padded && declared.element.kind != ELEMENT_UNKNOWN))
            return declared;
    }
    return holder;
}

/* A routine that takes the datatype from its caller declares its buffer with any type it likes. */
static bool fixes_datatype(const struct spelling *spelling,
                           const struct resolved_buffer *resolved_buffer)
{
    return !g_str_has_prefix(resolved_buffer->datatype, "MPI_") ||
           g_str_has_prefix(resolved_buffer->datatype, "MPI_Type_") ||
           g_ascii_strncasecmp(spelling->datatype, "MPI_", 4) == 0;
}

/* Old Fortran carves integers out of an array of reals, and passes them down as what they are.
 * An arena in C or C++ is an array of unsigned words, or serves a container. */
static bool may_be_pool(const struct resolved_buffer *resolved_buffer, struct holder holder,
                        struct element given)
{
    if (holder.bytes >= POOL_BYTES)
        return true;
    if (holder.bytes == holder.element.bytes ||
        element_fit(holder.element, given, resolved_buffer->use.data_bytes) == ELEMENT_FITS)
        return false;
    const struct spelling *spelling = spelling_of(resolved_buffer->site, resolved_buffer->argument);
    return spelling->expression && type_element(spelling->type).kind == given.kind &&
           ((holder.element.kind == ELEMENT_REAL && given.kind != ELEMENT_REAL) ||
            holder.element.kind == ELEMENT_UNSIGNED ||
            g_str_has_suffix(spelling->expression, ".data()"));
}

static void check_type(const struct world *world, const struct resolved_buffer *resolved_buffer,
                       struct holder holder)
{
    struct element given = element_of_datatype(resolved_buffer->use.basic);
    if (given.kind == ELEMENT_UNKNOWN)
        return;
    /* A descriptor has the type that the caller declares, which outranks that of the storage. */
    struct element described = element_of_fortran(resolved_buffer->use.described);
    if (described.kind != ELEMENT_UNKNOWN) {
        if (element_fit(described, given, resolved_buffer->use.data_bytes) == ELEMENT_FITS)
            return;
        const struct spelling *spelling =
            spelling_of(resolved_buffer->site, resolved_buffer->argument);
        if (spelling->text && fixes_datatype(spelling, resolved_buffer))
            holder = (struct holder){.name = spelling->text, .element = described};
    }
    if (holder.element.kind == ELEMENT_UNKNOWN || may_be_pool(resolved_buffer, holder, given)) {
        const struct spelling *spelling =
            spelling_of(resolved_buffer->site, resolved_buffer->argument);
        if (!spelling->expression || !fixes_datatype(spelling, resolved_buffer))
            return;
        holder =
            (struct holder){.name = spelling->expression, .element = type_element(spelling->type)};
    }
    enum element_fit fit = element_fit(holder.element, given, resolved_buffer->use.data_bytes);
    if (fit != ELEMENT_FITS)
        world_fault(world,
                    fit == ELEMENT_DIFFERS ? RULE_BUFFER_TYPE_DIFFERS : RULE_BUFFER_TYPE_LOOSE,
                    location_of(resolved_buffer), .argument = resolved_buffer->argument,
                    .variable = holder.name, .declared = holder.element.name, .given = given.name);
}

static void check_members(const struct world *world, const struct resolved_buffer *resolved_buffer)
{
    const struct spelling *spelling = spelling_of(resolved_buffer->site, resolved_buffer->argument);
    if (!spelling->expression)
        return;
    struct misfit misfit = members_compare(spelling->type, resolved_buffer->fields,
                                           (int)resolved_buffer->use.field_count);
    const char *member = misfit.member ? misfit.member : spelling->expression;
    if (misfit.is_partial) {
        struct location location = location_of(resolved_buffer);
        finding_gap(world->setup.findings, &location,
                    "only the first %d fields of the datatype were compared with the members of %s",
                    BUFFER_FIELDS, spelling->expression);
    }
    if (misfit.fit == ELEMENT_FITS_LOOSELY)
        world_fault(world, RULE_BUFFER_TYPE_LOOSE, location_of(resolved_buffer),
                    .argument = resolved_buffer->argument, .variable = member,
                    .declared = misfit.declared, .given = misfit.given);
    else if (misfit.fit == ELEMENT_DIFFERS)
        world_fault(world, RULE_STRUCT_LAYOUT_DIFFERS, location_of(resolved_buffer),
                    .variable = spelling->expression, .given = misfit.given,
                    .offset = DECIMAL(misfit.offset), .member = misfit.declared ? member : NULL,
                    .declared = misfit.declared);
}

/* Reports `&p` for `p`, or a table of rows for the rows. Addresses may be sent on purpose, as
 * bytes or as integers of their size. */
static bool check_pointers(const struct world *world, const struct resolved_buffer *resolved_buffer,
                           struct holder holder, bool overruns)
{
    struct element given = element_of_datatype(resolved_buffer->use.basic);
    bool may_be_addresses = given.kind == ELEMENT_UNKNOWN || given.kind == ELEMENT_CHARACTER ||
                            (given.kind != ELEMENT_REAL && given.bytes == sizeof(void *));
    if ((may_be_addresses && !overruns) || holder.element.kind != ELEMENT_UNKNOWN ||
        resolved_buffer->use.footprint.element_bytes > 0)
        return false;
    const struct spelling *spelling = spelling_of(resolved_buffer->site, resolved_buffer->argument);
    if (!spelling->holds_pointers || !fixes_datatype(spelling, resolved_buffer))
        return false;
    world_fault(world, RULE_BUFFER_IS_POINTER, location_of(resolved_buffer),
                .argument = resolved_buffer->argument, .expression = spelling->expression,
                .datatype = resolved_buffer->datatype);
    return true;
}

/* The variable that lies `distance` bytes after the buffer's start, in the same frame or module. */
static struct holder find_holder(const struct resolved_buffer *resolved_buffer, int64_t distance)
{
    struct resolved_buffer moved = *resolved_buffer;
    for (int origin = 0; origin < ORIGINS; origin++)
        moved.use.offsets[origin] += distance;
    return moved.use.storage == STORAGE_STACK    ? find_local(&moved)
           : moved.use.storage == STORAGE_STATIC ? find_global(&moved)
                                                 : (struct holder){0};
}

/* An element may join several variables, but cannot end inside a value, nor just past a struct. */
static bool leaves_variable(const struct resolved_buffer *resolved_buffer, struct holder holder)
{
    enum { NEAR_BYTES = 16 };
    struct buffer_field cut;
    int64_t beyond = fields_first_beyond(resolved_buffer->fields, resolved_buffer->use.field_count,
                                         holder.room, &cut);
    int64_t value_bytes = element_of_datatype(cut.basic).bytes;
    if (value_bytes > 0 && cut.bytes % value_bytes != 0)
        return true;
    return holder.element.kind == ELEMENT_UNKNOWN && holder.bytes > (int64_t)sizeof(void *) &&
           beyond < holder.room + NEAR_BYTES &&
           (cut.bytes > 0 || !find_holder(resolved_buffer, beyond).name);
}

static void judge_block(const struct world *world, const struct resolved_buffer *resolved_buffer,
                        struct holder holder)
{
    struct block_place block = resolved_buffer->use.block;
    if (!holder.name || !block_is_outside(block, holder.bytes - holder.room, holder.room) ||
        (block.may_join && find_holder(resolved_buffer, block.offset).name))
        return;
    world_fault(world, RULE_DISPLACEMENT_OUTSIDE_BUFFER, location_of(resolved_buffer),
                .argument = resolved_buffer->argument, .value = DECIMAL(block.displacement),
                .buffer = block.is_written ? "recvbuf" : "sendbuf",
                .unit = block_counts_bytes(block, holder.room) ? resolved_buffer->datatype : NULL);
}

static void judge(const struct world *world, const struct resolved_buffer *resolved_buffer,
                  struct holder holder)
{
    const struct buffer_use *use = &resolved_buffer->use;
    bool overruns = holder.name && (footprint_overruns(use->footprint, holder.room) ||
                                    leaves_variable(resolved_buffer, holder));
    if (use->purpose == PURPOSE_ARGUMENT) {
        if (overruns)
            world_fault(world, RULE_ARGUMENT_TOO_SMALL, location_of(resolved_buffer),
                        .argument = resolved_buffer->argument,
                        .bytes = DECIMAL(use->footprint.bytes), .room = DECIMAL(holder.room),
                        .variable = holder.name);
        return;
    }
    if (use->purpose != PURPOSE_MESSAGE) {
        if (check_pointers(world, resolved_buffer, holder, overruns))
            return;
        check_type(world, resolved_buffer, holder);
        if (use->field_count > 0)
            check_members(world, resolved_buffer);
    }
    if (overruns)
        world_fault(world,
                    use->purpose == PURPOSE_RECEIVE ? RULE_RECEIVE_COUNT_TOO_LARGE
                                                    : RULE_BUFFER_TOO_SMALL,
                    location_of(resolved_buffer), .argument = resolved_buffer->argument,
                    .items = DECIMAL(use->count), .datatype = resolved_buffer->datatype,
                    .bytes = DECIMAL(use->footprint.bytes), .room = DECIMAL(holder.room),
                    .variable = holder.name, .block_bytes = NULL);
}

/* An OpenMP region is a function inside another. A private copy in it has the declaration of a
 * variable outside. */
static void judge_unset(const struct world *world, const struct resolved_buffer *resolved_buffer,
                        struct holder holder)
{
    if (!holder.name || resolved_buffer->use.storage != STORAGE_STACK)
        return;
    const GArray *variables = scope_at(resolved_buffer->owner)->variables;
    for (guint i = 0; i < variables->len; i++) {
        const struct variable *outer = &g_array_index(variables, struct variable, i);
        if (!outer->is_in_frame && outer->line == holder.line &&
            strcmp(outer->name, holder.name) == 0) {
            world_fault(world, RULE_PRIVATE_COPY_NOT_SET, location_of(resolved_buffer),
                        .variable = holder.name);
            return;
        }
    }
}

void inspect_buffer(const struct world *world, const struct resolved_buffer *resolved_buffer)
{
    const struct buffer_use *use = &resolved_buffer->use;
    struct holder holder = find_holder(resolved_buffer, 0);
    if (use->purpose == PURPOSE_BLOCK)
        judge_block(world, resolved_buffer, holder);
    else if (use->purpose == PURPOSE_UNSET)
        judge_unset(world, resolved_buffer, holder);
    else if (use->purpose != PURPOSE_QUESTION)
        judge(world, resolved_buffer, holder);
    *resolved_buffer->room = holder.room;
    *resolved_buffer->variable = holder.name;
}
