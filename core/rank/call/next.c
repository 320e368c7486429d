#include "core/rank/call/next.h"

#include <dlfcn.h>

/* The linker names the ends of the section. */
extern struct next_definition first_definition[] __asm__("__start_next_definitions")
    __attribute__((visibility("hidden")));
extern struct next_definition end_of_definitions[] __asm__("__stop_next_definitions")
    __attribute__((visibility("hidden")));

bool next_all_found;

void *next_look_up(struct next_definition *definition)
{
    void *address = dlsym(RTLD_NEXT, definition->symbol);
    definition->address = address;
    return address;
}

__attribute__((constructor(101))) static void look_up_all(void)
{
    for (struct next_definition *each = first_definition; each < end_of_definitions; each++)
        next_look_up(each);
    dlerror();
    next_all_found = true;
}
