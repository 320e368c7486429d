/* _dl_find_object, which came with glibc 2.35. libgcc's unwinder calls it too. */
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, performance-no-int-to-ptr) */

extern __typeof__(_dl_find_object) __real__dl_find_object __attribute__((weak));

struct search {
    uintptr_t address;
    struct dl_find_object *found;
};

/* Unlike dladdr1, this reads no symbol table. The loader's list is locked during the search. */
static struct link_map *link_map_with(uintptr_t dynamic_section)
{
    struct link_map *map = _r_debug.r_map;
    while (map && (uintptr_t)map->l_ld != dynamic_section)
        map = map->l_next;
    return map;
}

static int examine(struct dl_phdr_info *module, size_t size, void *data)
{
    const struct search *search = data;
    uintptr_t start = UINTPTR_MAX, end = 0, dynamic_section = 0, unwind_table = 0;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        uintptr_t address = module->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            start = address < start ? address & -(uintptr_t)getpagesize() : start;
            end = address + segment->p_memsz;
        }
        dynamic_section = segment->p_type == PT_DYNAMIC ? address : dynamic_section;
        unwind_table = segment->p_type == PT_GNU_EH_FRAME ? address : unwind_table;
    }
    if (search->address < start || search->address >= end)
        return false;
    *search->found = (struct dl_find_object){.dlfo_map_start = (void *)start,
                                             .dlfo_map_end = (void *)end,
                                             .dlfo_link_map = link_map_with(dynamic_section),
                                             .dlfo_eh_frame = (void *)unwind_table};
    return search->found->dlfo_link_map != NULL;
}

int __wrap__dl_find_object(void *address, struct dl_find_object *found)
{
    if (__real__dl_find_object)
        return __real__dl_find_object(address, found);
    return dl_iterate_phdr(examine, &(struct search){(uintptr_t)address, found}) ? 0 : -1;
}

/* NOLINTEND(bugprone-reserved-identifier, performance-no-int-to-ptr) */
