#include "tests/fuzz/tape.h"

#include "checker/findings/findings.h"
#include "models/platforms/cluster.h"
#include "tests/fuzz/mutate.h"
#include "tools/compile/program.h"

#include <string.h>

enum { RECORDED_BYTES = 1 << 17, RECORDED_PAYLOAD_BYTES = 1 << 12 };

GPtrArray *tape_read(const GByteArray *input, struct tape_header *header)
{
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    *header = (struct tape_header){0};
    if (input->len >= sizeof *header)
        memcpy(header, input->data, sizeof *header);
    struct row row;
    for (size_t at = sizeof *header; at + sizeof row <= input->len;) {
        memcpy(&row, input->data + at, sizeof row);
        size_t bytes = sizeof row + row.data_bytes;
        if (at + bytes <= input->len)
            g_ptr_array_add(rows, g_memdup2(input->data + at, bytes));
        at += bytes;
    }
    return rows;
}

static void append(GByteArray *output, const struct row *row, const void *data)
{
    g_byte_array_append(output, (const guint8 *)row, sizeof *row);
    g_byte_array_append(output, data, row->data_bytes);
}

/* Most of an entry is unused, so the fields that come first are hit more often. */
static void mutate_entry(struct entry *entry, GRand *random_chooser)
{
    static const size_t reaches[] = {16, 48, 64, 96, offsetof(struct entry, payload)};
    mutate_number(entry, reaches[mutate_pick(random_chooser, COUNT_OF(reaches))], random_chooser);
}

static void mutate_rows(GPtrArray *rows, GRand *random_chooser)
{
    guint index = mutate_pick(random_chooser, rows->len),
          other = mutate_pick(random_chooser, rows->len);
    struct row *row = rows->pdata[index];
    const struct row *model = rows->pdata[other];
    switch (mutate_pick(random_chooser, 16)) {
    case 0:
        g_ptr_array_remove_index(rows, index);
        break;
    case 1:
        g_ptr_array_insert(rows, (int)other, g_memdup2(row, sizeof *row + row->data_bytes));
        break;
    case 2:
        g_ptr_array_insert(rows, (int)other, g_ptr_array_steal_index(rows, index));
        break;
    case 3:
        row->data_bytes = mutate_pick(random_chooser, row->data_bytes);
        break;
    case 4:
    case 5:
        mutate_number(row->data, row->data_bytes, random_chooser);
        break;
    case 6:
        row->forgery = FORGERY_PAYLOAD;
        row->entry.payload = model->entry.payload;
        row->entry.payload.block %= 1 << 15;
        mutate_number(&row->entry.payload, 3 * sizeof(uint64_t), random_chooser);
        break;
    case 7:
        row->forgery = FORGERY_HEADER;
        row->stray_offset = (uint16_t)g_rand_int(random_chooser);
        mutate_number(&row->stray_value, sizeof row->stray_value, random_chooser);
        break;
    case 8:
        row->entry.slot = model->entry.slot;
        row->entry.flags ^= 1 << mutate_pick(random_chooser, 4);
        break;
    default:
        mutate_entry(&row->entry, random_chooser);
    }
}

void tape_mutate(GByteArray *input, GRand *random_chooser)
{
    struct tape_header header;
    g_autoptr(GPtrArray) rows = tape_read(input, &header);
    if (mutate_pick(random_chooser, 4) == 0)
        mutate_number(&header, sizeof header, random_chooser);
    if (rows->len > 0)
        mutate_rows(rows, random_chooser);
    g_byte_array_append(g_byte_array_set_size(input, 0), (const guint8 *)&header, sizeof header);
    for (guint i = 0; i < rows->len; i++)
        append(input, rows->pdata[i], ((const struct row *)rows->pdata[i])->data);
}

static int host_of(struct network *network, int process)
{
    return process;
}

static const char *host_name(struct network *network, int host)
{
    return "host";
}

static bool route(struct network *network, int from, int to, struct route *found)
{
    *found = (struct route){.latency = 1000, .ns_per_byte = 0.1};
    return true;
}

struct network *tape_network(void)
{
    static struct network network = {.host_of = host_of, .host_name = host_name, .route = route};
    return &network;
}

struct cluster *tape_cluster(void)
{
    static struct cluster *cluster;
    static const struct cluster_options options = {.ranks = 1};
    if (!cluster)
        cluster = cluster_open(&options, NULL);
    g_assert_true(cluster_load(cluster, NULL));
    return cluster;
}

struct recorder {
    struct observer observer;
    GByteArray *output;
};

static void record_entry(struct observer *observer, const struct process *process,
                         const struct entry *entry)
{
    GByteArray *output = CONTAINER_OF(observer, struct recorder, observer)->output;
    struct row row = {.process = (uint8_t)process->id,
                      .data_bytes = (uint32_t)MIN(entry->payload.bytes, RECORDED_PAYLOAD_BYTES),
                      .entry = *entry};
    if (output->len < RECORDED_BYTES)
        append(output, &row, payload_data(observer->world->setup.heap, &entry->payload));
}

GByteArray *tape_record(char *const *argv, int ranks, GError **error)
{
    struct program program = {0};
    struct runtime *runtime =
        program_open(&program, argv, NULL, error) ? runtime_new(&program, ranks, error) : NULL;
    if (!runtime)
        return NULL;
    struct recorder recorder = {{.committed = record_entry}, g_byte_array_new()};
    g_byte_array_append(recorder.output, (const guint8 *)&(struct tape_header){(uint8_t)ranks},
                        sizeof(struct tape_header));
    struct findings *findings = findings_new();
    struct run_setup setup = {.world = {.settings = SETTINGS_STANDARD,
                                        .findings = findings_sink(findings),
                                        .observers = {&recorder.observer}},
                              .input = -1};
    cluster_attach(tape_cluster(), &setup);
    setup.world.settings.shown = true;
    g_free(runtime_run(runtime, &setup).reason);
    findings_free(findings);
    runtime_free(runtime);
    program_close(&program);
    return recorder.output;
}
