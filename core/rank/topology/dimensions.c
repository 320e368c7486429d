/* dimensions.c: MPI_Dims_create, by a search for the factors that lie closest together. */
#include "core/rank/call/check.h"
#include "impl.h"

#include <limits.h>
#include <string.h>

/* No int has more factors above 1, or more divisors. */
enum { MOST_FACTORS = 31, MOST_DIVISORS = 1600 };

struct factor_search {
    int divisors[MOST_DIVISORS], divisor_count; /* ascending */
    int count;
    int trial[MOST_FACTORS], best[MOST_FACTORS]; /* descending */
    int best_spread;
};

static void list_divisors(struct factor_search *search, int number)
{
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[search->divisor_count++] = divisor;
    for (int i = search->divisor_count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[search->divisor_count++] = number / search->divisors[i];
}

/* base to the power `exponent`, or something above INT_MAX. */
static int64_t capped_power(int64_t base, int exponent)
{
    int64_t power = 1;
    for (; exponent > 0 && power <= INT_MAX; exponent--)
        power *= base;
    return power;
}

/* Of two with the same spread, the better has the larger factors at its small end. */
static bool trial_is_better(const struct factor_search *search, int spread)
{
    int index = search->count - 1;
    while (index > 0 && search->trial[index] == search->best[index])
        index--;
    return spread < search->best_spread ||
           (spread == search->best_spread && search->trial[index] > search->best[index]);
}

/* Splits `rest` over the factors from `index` on. */
static void factorise(struct factor_search *search, int index, int rest)
{
    if (index == search->count) {
        int spread = search->trial[0] - search->trial[index - 1];
        if (trial_is_better(search, spread)) {
            search->best_spread = spread;
            memcpy(search->best, search->trial, sizeof search->best);
        }
        return;
    }
    int left = search->count - index;
    int limit = index == 0 ? rest : (int)smaller(rest, search->trial[index - 1]);
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= limit; i++) {
        int factor = search->trial[index] = search->divisors[i];
        if (rest % factor != 0 || capped_power(factor, left) < rest)
            continue;
        int64_t smallest_useful = larger(1, (int64_t)search->trial[0] - search->best_spread);
        if (capped_power(smallest_useful, left - 1) > rest / factor)
            break;
        factorise(search, index + 1, rest / factor);
    }
}

int impl_dims_create(int nnodes, int ndims, int dims[])
{
    int error = check_range(nnodes, 1, INT_MAX, "nnodes");
    if (error)
        return error;
    int open_count = 0;
    int64_t fixed = 1;
    for (int i = 0; i < ndims; i++) {
        if (dims[i] < 0)
            return call_fault(RULE_INVALID_DIMENSION, .dimension = DECIMAL(i),
                              .size = DECIMAL(dims[i]));
        open_count += dims[i] == 0;
        fixed = smaller(fixed * larger(dims[i], 1), UINT_MAX);
    }
    if (nnodes % fixed != 0 || (open_count == 0 && fixed != nnodes))
        return call_fault(RULE_DIMENSIONS_DO_NOT_FIT, .product = DECIMAL(fixed),
                          .nodes = DECIMAL(nnodes));
    if (open_count == 0)
        return MPI_SUCCESS;

    struct factor_search search = {.count = (int)smaller(open_count, MOST_FACTORS),
                                   .best_spread = INT_MAX};
    list_divisors(&search, (int)(nnodes / fixed));
    factorise(&search, 0, (int)(nnodes / fixed));
    for (int i = 0, next = 0; i < ndims; i++)
        if (dims[i] == 0)
            dims[i] = next < search.count ? search.best[next++] : 1;
    return MPI_SUCCESS;
}
