#include "core/world/rma/flags.h"

static void drop_race(struct flag_reader *reader)
{
    g_clear_pointer(&reader->race.load, window_access_release);
    g_clear_pointer(&reader->race.write, window_access_release);
}

static void reader_free(void *reader)
{
    drop_race(reader);
    g_free(reader);
}

struct flag_reader *flags_note_load(struct flag_readers *readers, const struct site *site,
                                    struct range bounds)
{
    if (!readers->by_site) {
        readers->by_site = g_hash_table_new(NULL, NULL);
        readers->in_order = g_ptr_array_new_with_free_func(reader_free);
    }
    struct flag_reader *reader = g_hash_table_lookup(readers->by_site, site);
    if (!reader) {
        reader = g_new0(struct flag_reader, 1);
        g_hash_table_insert(readers->by_site, (void *)site, reader);
        g_ptr_array_add(readers->in_order, reader);
    }
    reader->repeats |= ranges_meet(reader->bounds, bounds);
    reader->bounds = bounds;
    return reader;
}

bool flags_reader_races(const struct flag_reader *reader)
{
    const struct flag_race *race = &reader->race;
    return race->write && !race->write->is_polled && (race->told || !reader->repeats);
}

void flags_note_race(struct flag_readers *readers, struct flag_race race)
{
    struct flag_reader *reader = g_hash_table_lookup(readers->by_site, race.load->base.site);
    race.write->is_polled |=
        race.write->was_loaded || (!race.told && (race.seen || reader->repeats));
    race.write->was_loaded = true;
    reader->polls |= race.write->is_polled;
    if (race.write->is_polled || flags_reader_races(reader))
        return;
    drop_race(reader);
    access_retain(&race.load->base);
    access_retain(&race.write->base);
    reader->race = race;
}

void flags_clear(struct flag_readers *readers)
{
    g_clear_pointer(&readers->by_site, g_hash_table_unref);
    g_clear_pointer(&readers->in_order, g_ptr_array_unref);
}
