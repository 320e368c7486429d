#include "core/cli/linkage.h"

#include "core/abi/sonames.h"
#include "core/files/shipped.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <unistd.h>

/* A libmpisim that is built with AddressSanitizer needs its runtime early. This is GCC 12's. */
#ifdef __SANITIZE_ADDRESS__
#define PRELOADED "libasan.so.8:" OWN_LIBRARY
#else
#define PRELOADED OWN_LIBRARY
#endif

static enum linkage linkage_of_needs(Elf *elf, Elf_Scn *section, const GElf_Shdr *header)
{
    enum linkage linkage = LINKAGE_UNKNOWN;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(data, index, &entry); index++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, header->sh_link, entry.d_un.d_val) : NULL;
        if (name && soname_stand_in(name))
            linkage = MIN(linkage, g_str_equal(name, OWN_LIBRARY) ? LINKAGE_OWN : LINKAGE_SHARED);
    }
    return linkage;
}

/* Both libraries name their start-up code in messages, so this works on a stripped file too. */
static bool contains_real_mpi(Elf *elf)
{
    /* In two halves, or mpisim itself would contain them. */
    static const char *const marks[][2] = {
        {"MPII_", "Init_thread"}, {"MPIR_", "Init_thread"}, {"ompi_mpi_", "init: "}};
    size_t size;
    const char *image = elf_rawfile(elf, &size);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        g_autofree char *mark = g_strconcat(marks[i][0], marks[i][1], NULL);
        if (image && memmem(image, size, mark, strlen(mark)))
            return true;
    }
    return false;
}

static enum linkage linkage_of_elf(Elf *elf)
{
    enum linkage linkage = LINKAGE_UNKNOWN;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_DYNAMIC)
            linkage = linkage_of_needs(elf, section, &header);
    }
    return linkage == LINKAGE_UNKNOWN && contains_real_mpi(elf) ? LINKAGE_STATIC : linkage;
}

enum linkage linkage_of(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return LINKAGE_UNKNOWN;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    enum linkage linkage = elf_kind(elf) == ELF_K_ELF ? linkage_of_elf(elf) : LINKAGE_UNKNOWN;
    elf_end(elf);
    close(descriptor);
    return linkage;
}

/* Puts `first` before what the user has in a list with colons. */
static char *prepend(const char *variable, const char *first)
{
    const char *rest = g_getenv(variable);
    return g_strconcat(variable, "=", first, rest && *rest ? ":" : NULL, rest, NULL);
}

char **linkage_variables(void)
{
    g_autofree char *selector = shipped_mpi_path("lib/" SELECTOR_LIBRARY);
    char *variables[] = {
        prepend("LD_AUDIT", selector),
        /* It wraps malloc and the sleeps, so it must come before libc. The selector finds it. */
        prepend("LD_PRELOAD", PRELOADED),
        prepend("ASAN_OPTIONS", "verify_asan_link_order=0"),
        /* With an auditor, all libraries' static thread-local data must fit in this reserve. */
        prepend("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=65536"),
        NULL,
    };
    return g_memdup2(variables, sizeof variables);
}
