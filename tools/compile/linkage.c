#include "tools/compile/linkage.h"

#include "core/abi/sonames.h"
#include "core/system/shipped.h"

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

struct binary {
    int descriptor;
    Elf *elf; /* NULL unless the file is in that format */
};

static struct binary binary_open(const char *path)
{
    struct binary binary = {open(path, O_RDONLY | O_CLOEXEC)};
    elf_version(EV_CURRENT);
    binary.elf = elf_begin(binary.descriptor, ELF_C_READ_MMAP, NULL);
    if (elf_kind(binary.elf) != ELF_K_ELF)
        g_clear_pointer(&binary.elf, elf_end);
    return binary;
}

static void binary_close(struct binary *binary)
{
    elf_end(binary->elf);
    if (binary->descriptor >= 0)
        close(binary->descriptor);
}

/* The entries of the section of that type, and the section that has their names; or NULL. */
static Elf_Data *find_table(Elf *elf, GElf_Word type, size_t *names)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == type) {
            *names = header.sh_link;
            return elf_getdata(section, NULL);
        }
    }
    return NULL;
}

static enum linkage linkage_of_needs(Elf *elf)
{
    enum linkage linkage = LINKAGE_UNKNOWN;
    size_t names = 0;
    Elf_Data *table = find_table(elf, SHT_DYNAMIC, &names);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(table, index, &entry); index++) {
        const char *name =
            entry.d_tag == DT_NEEDED ? elf_strptr(elf, names, entry.d_un.d_val) : NULL;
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

enum linkage linkage_of(const char *path)
{
    struct binary binary = binary_open(path);
    enum linkage linkage = linkage_of_needs(binary.elf);
    if (linkage == LINKAGE_UNKNOWN && binary.elf && contains_real_mpi(binary.elf))
        linkage = LINKAGE_STATIC;
    binary_close(&binary);
    return linkage;
}

bool linkage_is_binary(const char *path)
{
    struct binary binary = binary_open(path);
    bool is_binary = binary.elf != NULL;
    binary_close(&binary);
    return is_binary;
}

bool linkage_has_ready_sends(const char *path)
{
    struct binary binary = binary_open(path);
    size_t names = 0;
    Elf_Data *table = find_table(binary.elf, SHT_DYNSYM, &names);
    bool found = false;
    GElf_Sym symbol;
    for (int index = 0; !found && gelf_getsym(table, index, &symbol); index++) {
        const char *name = elf_strptr(binary.elf, names, symbol.st_name);
        found = name && (strcasestr(name, "MPI_Rsend") || strcasestr(name, "MPI_Irsend"));
    }
    binary_close(&binary);
    return found;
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
        /* At exit, valgrind would have glibc free what the loader took for the auditor. */
        g_strconcat("VALGRIND_OPTS=--run-libc-freeres=no ", g_getenv("VALGRIND_OPTS"), NULL),
        NULL,
    };
    return g_memdup2(variables, sizeof variables);
}
