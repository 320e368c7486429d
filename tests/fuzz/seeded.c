/* seeded.c: the fuzzer without guidance, which makes the same inputs every time.
 *   fuzz TARGET COUNT FILE...    feeds each file as it is, and then COUNT mutations in all
 *   fuzz record RANKS PROGRAM    writes the logs of a run, as a seed for the target "wire"
 * The input that is being fed is in last-input. */
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/tape.h"
#include "tests/fuzz/target.h"

#include <fcntl.h>
#include <unistd.h>

enum { MOST_MUTATIONS = 4 };

static int record(int ranks, char *const *argv)
{
    GError *error = NULL;
    g_autoptr(GByteArray) logs = tape_record(argv, ranks, &error);
    g_assert_no_error(error);
    return fwrite(logs->data, 1, logs->len, stdout) != logs->len;
}

static void fuzz(const struct target *target, int count, char *const *paths, int path_count)
{
    int last_input = open("last-input", O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    for (int round = 0; round < path_count + count; round++) {
        g_autoptr(GRand) random_chooser = g_rand_new_with_seed(round);
        g_autoptr(GByteArray) input = target_read_seed(paths[round % path_count]);
        for (guint left = round < path_count ? 0 : 1 + mutate_pick(random_chooser, MOST_MUTATIONS);
             left > 0; left--)
            target->mutate(input, random_chooser);
        g_assert_no_errno((int)pwrite(last_input, input->data, input->len, 0));
        g_assert_no_errno(ftruncate(last_input, input->len));
        target->feed(input);
    }
    close(last_input);
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        g_printerr("usage: fuzz TARGET COUNT FILE...  or  fuzz record RANKS PROGRAM\n");
        return EXIT_UNABLE;
    }
    int number = (int)strtol(argv[2], NULL, 10);
    if (g_str_equal(argv[1], "record"))
        return record(number, argv + 3);
    fuzz(target_named(argv[1]), number, argv + 3, argc - 3);
    return EXIT_CLEAN;
}
