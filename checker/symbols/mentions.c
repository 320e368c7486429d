#include "checker/symbols/mentions.h"

#include "core/common/base.h"

#include <dwarf.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>

enum { SHORTEST_TEXT = 6, LONGEST_TEXT = 512, LONGEST_MENTION = 48, REACH_BYTES = 1 << 16 };

struct section {
    const unsigned char *bytes;
    uint64_t address, size;
};

static struct section section_named(Elf *file, const char *wanted)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(file, &names) != 0)
        return (struct section){0};
    for (Elf_Scn *each = NULL; (each = elf_nextscn(file, each)) && gelf_getshdr(each, &header);) {
        if (g_strcmp0(elf_strptr(file, names, header.sh_name), wanted) != 0)
            continue;
        const Elf_Data *data = elf_rawdata(each, NULL);
        if (data && data->d_buf)
            return (struct section){data->d_buf, header.sh_addr, data->d_size};
    }
    return (struct section){0};
}

static bool section_holds(const struct section *section, uint64_t address)
{
    return address - section->address < section->size;
}

static int32_t read_int32(const unsigned char *bytes)
{
    int32_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

/* The unwinder's sorted table has the start of each function, also in a stripped file. The bounds
 * are narrowed to the function at the address. */
static bool narrow_to_function(Elf *file, uint64_t address, uint64_t *start, uint64_t *end)
{
    enum { COUNT_AT = 8, TABLE_AT = 12, ROW_BYTES = 8 };
    static const unsigned char usual_format[] = {
        1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4};
    struct section table = section_named(file, ".eh_frame_hdr");
    if (table.size < TABLE_AT || memcmp(table.bytes, usual_format, sizeof usual_format) != 0)
        return false;
    size_t low = 0, high = MIN((uint32_t)read_int32(table.bytes + COUNT_AT),
                               (table.size - TABLE_AT) / ROW_BYTES);
    while (low < high) {
        size_t middle = (low + high) / 2;
        uint64_t entry = table.address + read_int32(table.bytes + TABLE_AT + middle * ROW_BYTES);
        if (entry <= address) {
            *start = MAX(*start, entry);
            low = middle + 1;
        } else {
            *end = MIN(*end, entry);
            high = middle;
        }
    }
    return low > 0;
}

enum { LEA_BYTES = 7 };

/* What an instruction that starts here would load as an address, or 0. Bytes that only look like
 * one hardly ever point at the start of a string. */
static uint64_t loaded_address(const unsigned char *code, uint64_t address, bool is_fixed)
{
    bool is_relative_lea = (code[0] & 0xFB) == 0x48 && code[1] == 0x8D && (code[2] & 0xC7) == 0x05;
    if (is_relative_lea)
        return address + LEA_BYTES + read_int32(code + 3);
    bool is_move_of_constant = (code[0] & 0xF8) == 0xB8;
    return is_fixed && is_move_of_constant ? (uint32_t)read_int32(code + 1) : 0;
}

static char *text_at(const struct section *strings, uint64_t address)
{
    if (!section_holds(strings, address))
        return NULL;
    const char *text = (const char *)strings->bytes + (address - strings->address);
    size_t room = MIN(strings->address + strings->size - address, LONGEST_TEXT), length = 0;
    while (length < room && g_ascii_isprint(text[length]))
        length++;
    return length >= SHORTEST_TEXT ? g_strndup(text, length) : NULL;
}

/* The better kinds come first. Headers are left out, since their code is inlined everywhere. */
static const char *const kinds[] = {
    "[\\w+-]+\\.(?:c|cc|cpp|cxx|C|[fF](?:90|95|03|08)?)\\b(?![./])",
    "^[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+$",
    "^(?!.*(?:std::|vector::|basic_string))[^\"]*?\\K[A-Za-z]{3,}(?:[ _:,-]+[A-Za-z]+)+",
};

struct mention {
    char *text;
    size_t kind;
    uint64_t distance;
};

static void consider(struct mention *best, const char *text, uint64_t distance)
{
    static GRegex *patterns[COUNT_OF(kinds)];
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (best->text && (kind > best->kind || (kind == best->kind && distance >= best->distance)))
            return;
        if (!patterns[kind])
            patterns[kind] = g_regex_new(kinds[kind], G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(patterns[kind], text, 0, &match)) {
            g_free(best->text);
            *best = (struct mention){g_match_info_fetch(match, 0), kind, distance};
        }
    }
}

const char *mention_near(Elf *file, uint64_t address)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(file, &header) || header.e_machine != EM_X86_64)
        return NULL;
    struct section code = section_named(file, ".text"), strings = section_named(file, ".rodata");
    if (!section_holds(&code, address))
        return NULL;
    uint64_t start = address - MIN(address - code.address, REACH_BYTES);
    uint64_t end = MIN(code.address + code.size, address + REACH_BYTES);
    if (!narrow_to_function(file, address, &start, &end))
        return NULL;

    struct mention best = {0};
    for (uint64_t at = start; at + LEA_BYTES <= end; at++) {
        uint64_t target =
            loaded_address(code.bytes + (at - code.address), at, header.e_type == ET_EXEC);
        g_autofree char *text = target ? text_at(&strings, target) : NULL;
        if (text)
            consider(&best, text, at < address ? address - at : at - address);
    }
    g_autofree char *mention = g_strndup(best.text, LONGEST_MENTION);
    g_free(best.text);
    return g_intern_string(mention);
}
