#include "core/rank/thread/gomp_futex.h"

#include "core/rank/thread/futex.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__

/* syscall; cmp $-ENOSYS, %rax. A second call follows for kernels without private futexes. */
static const unsigned char FUTEX_CALL[] = {0x0f, 0x05, 0x48, 0x83, 0xf8, 0xda};

enum { JUMP = 0xe9, JUMP_BYTES = 5, STUB_BYTES = 32, STUB_PAGE_BYTES = 4096 };

/* The first word of a page of stubs is the address that they call. */
/* clang-format off */
static const unsigned char STUB[] = {
    0x48, 0x8d, 0x64, 0x24, 0x80,             /* lea -128(%rsp), %rsp: past the red zone */
    0xff, 0x15, 0, 0, 0, 0,                   /* call *first_word(%rip) */
    0x48, 0x8d, 0xa4, 0x24, 0x80, 0, 0, 0,    /* lea 128(%rsp), %rsp */
    0x48, 0x83, 0xf8, 0xda,                   /* cmp $-ENOSYS, %rax */
    JUMP, 0, 0, 0, 0,
};
/* clang-format on */
enum { END_OF_CALL = 11 };

__attribute__((used)) static long serve(const long *arguments)
{
    return futex_call(arguments, NULL, true);
}

/* Like the instruction, it changes only rax, rcx and r11. */
void gomp_futex_entry(void) __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        "gomp_futex_entry:\n"
        "endbr64\n"
        "push %rbp\n"
        "mov %rsp, %rbp\n"
        ".irp name, r9, r8, r10, rdx, rsi, rdi\n"
        "push %\\name\n"
        ".endr\n"
        "mov %rsp, %rdi\n"
        "sub $512, %rsp\n"
        "and $-16, %rsp\n"
        "fxsave (%rsp)\n"
        "call serve\n"
        "fxrstor (%rsp)\n"
        "lea -48(%rbp), %rsp\n"
        ".irp name, rdi, rsi, rdx, r10, r8, r9, rbp\n"
        "pop %\\name\n"
        ".endr\n"
        "ret\n"
        ".popsection");

/* Fills in the distance with which the instruction that ends at `end` ends. */
static void aim(unsigned char *end, const unsigned char *target)
{
    int32_t distance = (int32_t)(target - end);
    memcpy(end - sizeof distance, &distance, sizeof distance);
}

/* A jump reaches 2 GiB. */
static unsigned char *map_page_near(const unsigned char *code)
{
    enum { STEP = 1 << 20, MOST_STEPS = 1024 };
    for (intptr_t step = 1; step < MOST_STEPS; step++) {
        intptr_t offset = (step % 2 ? -step : step) * STEP;
        void *wanted = as_pointer(((intptr_t)code & -STEP) + offset);
        void *page = mmap(wanted, STUB_PAGE_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if (page == wanted)
            return page;
        if (page != MAP_FAILED)
            munmap(page, STUB_PAGE_BYTES);
    }
    return NULL;
}

/* If the system forbids this, the runtime's threads block unseen, and go astray. */
static void redirect(unsigned char *code, size_t bytes)
{
    unsigned char *end = code + bytes, *call = memmem(code, bytes, FUTEX_CALL, sizeof FUTEX_CALL);
    unsigned char *first_page = code - (uintptr_t)code % STUB_PAGE_BYTES;
    unsigned char *stubs = call ? map_page_near(code) : NULL;
    if (!stubs ||
        mprotect(first_page, (size_t)(end - first_page), PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return;
    memcpy(stubs, &(void (*)(void)){gomp_futex_entry}, sizeof(void *));
    for (unsigned char *stub = stubs + STUB_BYTES; call && stub < stubs + STUB_PAGE_BYTES;
         stub += STUB_BYTES) {
        memcpy(stub, STUB, sizeof STUB);
        aim(stub + END_OF_CALL, stubs);
        aim(stub + sizeof STUB, call + sizeof FUTEX_CALL);
        *call = JUMP;
        aim(call + JUMP_BYTES, stub);
        call = memmem(call, (size_t)(end - call), FUTEX_CALL, sizeof FUTEX_CALL);
    }
    mprotect(stubs, STUB_PAGE_BYTES, PROT_READ | PROT_EXEC);
    mprotect(first_page, (size_t)(end - first_page), PROT_READ | PROT_EXEC);
}

#else

/* Elsewhere libgomp calls the function `syscall`. */
static void redirect(unsigned char *code, size_t bytes)
{
}

#endif

/* The runtime may have been renamed, or linked into the program, but it has its message. */
static bool redirect_if_gomp(const struct dl_find_object *module)
{
    /* In two halves, or this library would have it too. */
    char mark[32];
    stpcpy(stpcpy(mark, "\nlibgo"), "mp: ");
    const ElfW(Ehdr) *header = module->dlfo_map_start;
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    bool is_gomp = false;
    for (int pass = 0; pass < 2; pass++) {
        for (const ElfW(Phdr) *each = segments; each < segments + header->e_phnum; each++) {
            void *start = as_pointer((intptr_t)(module->dlfo_link_map->l_addr + each->p_vaddr));
            if (each->p_type != PT_LOAD || each->p_flags & PF_W)
                continue;
            if (pass == 0)
                is_gomp = is_gomp || memmem(start, each->p_filesz, mark, strlen(mark));
            else if (is_gomp && each->p_flags & PF_X)
                redirect(start, each->p_filesz);
        }
    }
    return is_gomp;
}

bool gomp_futex_redirect(const void *caller)
{
    enum { REMEMBERED = 16 };
    static struct {
        const void *start;
        bool is_gomp;
    } seen[REMEMBERED];
    static size_t count;
    struct dl_find_object module;
    if (_dl_find_object((void *)caller, &module) != 0)
        return false;
    for (size_t i = 0; i < REMEMBERED; i++)
        if (seen[i].start == module.dlfo_map_start)
            return seen[i].is_gomp;
    size_t place = count++ % REMEMBERED;
    seen[place].start = module.dlfo_map_start;
    return seen[place].is_gomp = redirect_if_gomp(&module);
}
