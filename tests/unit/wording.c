#include "checker/findings/wording.h"
#include "checker/text/terminal.h"
#include "tests/unit/unit.h"

static void expect_ranks(const char *expected, const struct rank_id *ids, size_t count)
{
    g_autoptr(GArray) ranks = ranks_new();
    for (size_t i = 0; i < count; i++)
        ranks_add(ranks, ids[i]);
    g_autoptr(GString) text = g_string_new(NULL);
    ranks_describe(ranks, text);
    assert_string_equal(text->str, expected);
}

static void ranks_are_sorted_and_joined(void **state)
{
    const struct rank_id ids[] = {{0, 1}, {0, 0}, {0, 1}, {0, 2}, {0, 9}, {0, 7}, {1, 3}};
    expect_ranks("rank 1", ids, 1);
    expect_ranks("ranks 0 and 1", ids, 3);
    expect_ranks("ranks 0-2", ids, 4);
    expect_ranks("ranks 0-2, 7 and 9", ids, 6);
    expect_ranks("ranks 0-2, 7 and 9, and rank 3 of job 1", ids, 7);
}

static void a_long_list_of_ranks_is_cut(void **state)
{
    struct rank_id even[5000];
    for (int i = 0; i < (int)COUNT_OF(even); i++)
        even[i] = (struct rank_id){0, 2 * i};
    expect_ranks("ranks 0, 2, 4, 6, 8, 10, 12, 14 and 4992 more", even, COUNT_OF(even));
}

static void templates_are_filled_once(void **state)
{
    g_autoptr(GArray) ranks = ranks_new();
    ranks_add(ranks, (struct rank_id){0, 3});
    struct wording wording = {(char *[]){"2", "{1}", "", NULL}, "MPI_Send", "MPI_Recv", ranks, 1};

    g_autofree char *text =
        wording_fill("{ranks} {ranks|has|have} {1} {1|byte|bytes} of {2} in {call}", &wording);
    assert_string_equal(text, "rank 3 has 2 bytes of {1} in MPI_Send");
    assert_null(wording_fill_optional("empty: {3}", &wording));
    assert_null(wording_fill_optional("missing: {4}", &wording));
}

static void control_characters_are_spelt_out(void **state)
{
    g_autofree char *text = text_printable("a\033[2J\r\xc2\x9b\xe2\x80\xae\xff é");
    assert_string_equal(text, "a\\x1b[2J\\x0d\\x9b\\u202e\xef\xbf\xbd é");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_are_sorted_and_joined),
        cmocka_unit_test(a_long_list_of_ranks_is_cut),
        cmocka_unit_test(templates_are_filled_once),
        cmocka_unit_test(control_characters_are_spelt_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
