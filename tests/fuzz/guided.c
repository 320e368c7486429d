/* guided.c: the entry points for clang's libFuzzer. FUZZ_TARGET names the target. */
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t bytes, size_t room);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autoptr(GByteArray) input = g_byte_array_append(g_byte_array_sized_new(1), data, bytes);
    target_named(getenv("FUZZ_TARGET"))->feed(input);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t room, unsigned seed)
{
    const struct target *target = target_named(getenv("FUZZ_TARGET"));
    /* libFuzzer's own changes suit text, but mostly tear the rows of a log apart. */
    if (seed % 8 < (target->mutate == mutate_text ? 6 : 1))
        return LLVMFuzzerMutate(data, bytes, room);
    g_autoptr(GRand) random_chooser = g_rand_new_with_seed(seed);
    g_autoptr(GByteArray) input = g_byte_array_append(g_byte_array_sized_new(1), data, bytes);
    target->mutate(input, random_chooser);
    memcpy(data, input->data, MIN(input->len, room));
    return MIN(input->len, room);
}
