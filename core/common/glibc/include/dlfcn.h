/* Adds _dl_find_object to the headers of a glibc before 2.35, such as conda-forge's. */
#ifndef MPISIM_DLFCN_H
#define MPISIM_DLFCN_H

#pragma GCC system_header
#include_next <dlfcn.h>

#if !__GLIBC_PREREQ(2, 35)
struct dl_find_object {
    unsigned long long dlfo_flags;
    void *dlfo_map_start, *dlfo_map_end;
    struct link_map *dlfo_link_map;
    void *dlfo_eh_frame;
    unsigned long long reserved[7];
};

int _dl_find_object(void *address, struct dl_find_object *found);
#endif

#endif
