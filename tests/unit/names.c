#include "checker/symbols/names.h"
#include "tests/unit/unit.h"

static void symbols_become_readable(void **state)
{
    assert_null(name_of_symbol(NULL));
    assert_string_equal(name_of_symbol("solve._omp_fn.0"), "solve");
    assert_string_equal(name_of_symbol("_ZNK4mesh4Halo4sendEi.cold"), "mesh::Halo::send");
    assert_string_equal(name_of_symbol("_Z3sumIdET_S0_"), "double sum<double>");
}

static void names_are_shortened(void **state)
{
    static const char *const pairs[][2] = {
        {"main", "main"},
        {"<module>", "<module>"},
        {"__message_passing_MOD_mp_sum", "message_passing::mp_sum"},
        {"GET_MOD_COUNT", "GET_MOD_COUNT"},
        {"std::vector<long, std::allocator<long> > io::Comm::gather<long>", "io::Comm::gather"},
        {"unsigned int const& Grid<2, (Order)1>::at<char>", "Grid::at"},
        {"(anonymous namespace)::exchange[abi:cxx11]", "exchange"},
        {"run(int, char**)::{lambda(int)#1}::operator()", "run::{lambda#1}::operator()"},
        {"Mesh::sweep() const::{lambda()#2}::operator()", "Mesh::sweep::{lambda#2}::operator()"},
        {"Stream& operator<< <Cell<3> >", "operator<<"},
        {"Handle<int>::operator->", "Handle::operator->"},
        {"Request<int>::operator bool", "Request::operator bool"},
        {"Request<int>::~Request", "Request::~Request"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        assert_string_equal(name_shorten(pairs[i][0]), pairs[i][1]);
    assert_null(name_shorten(NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(symbols_become_readable),
                                       cmocka_unit_test(names_are_shortened)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
