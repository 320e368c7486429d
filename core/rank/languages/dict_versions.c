#include "core/rank/languages/dict_versions.h"

#include "core/rank/languages/python.h"

#include <dlfcn.h>
#include <string.h>

enum { VERSION_WORD = 3, HALF_BITS = 32 }; /* ma_version_tag, of a PyDictObject */
#define MARK UINT64_C(0x4d9e87d3)
#define PYTHON(name, type) ((typeof(type) *)dlsym(RTLD_DEFAULT, name))

static bool is_marked;

static uint64_t next_version(void)
{
    int lock = PYTHON("PyGILState_Ensure", int(void))();
    uint64_t *dict = PYTHON("PyDict_New", uint64_t * (void))();
    uint64_t version = dict ? dict[VERSION_WORD] : 0;
    PYTHON("Py_DecRef", void(void *))(dict);
    PYTHON("PyGILState_Release", void(int))(lock);
    return version;
}

/* The counter is not exported. It is the word of the interpreter's data that follows new dicts. */
__attribute__((no_sanitize("address"))) void dict_versions_mark(void)
{
    static bool has_tried;
    if (has_tried || !python_is_loaded || !PYTHON("Py_IsInitialized", int(void))())
        return;
    has_tried = true;
    volatile uint64_t *word = dlsym(RTLD_DEFAULT, "_Py_NoneStruct");
    struct dl_find_object interpreter;
    uint64_t version = next_version();
    if (version == 0 || _dl_find_object((void *)word, &interpreter) != 0)
        return;
    for (; !is_marked && (void *)(word + 1) <= interpreter.dlfo_map_end; word++) {
        uint64_t before = *word;
        if (before != version)
            continue;
        version = next_version();
        is_marked = version != before && *word == version;
        if (is_marked)
            *word += MARK << HALF_BITS;
    }
}

void dict_versions_blank(char *copy, size_t bytes)
{
    uint64_t word;
    for (size_t at = 0; is_marked && at + sizeof word <= bytes; at += sizeof word) {
        memcpy(&word, copy + at, sizeof word);
        if (word >> HALF_BITS == MARK)
            memset(copy + at, 0, sizeof word);
    }
}
