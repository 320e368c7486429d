// ranks: 48
// expect: clean
// Random chains of group constructors, checked against plain lists of world ranks.
#include <assert.h>
#include <mpi.h>
#include <stdlib.h>

enum { SIZE = 48, KEPT = 8, ROUNDS = 3000 };

struct model {
    MPI_Group group;
    int size, ranks[SIZE];
};

static int position(const struct model *model, int world_rank)
{
    for (int i = 0; i < model->size; i++)
        if (model->ranks[i] == world_rank)
            return i;
    return MPI_UNDEFINED;
}

static void add_filtered(struct model *to, const struct model *from, const struct model *other,
                         int in_other)
{
    for (int i = 0; i < from->size; i++)
        if ((position(other, from->ranks[i]) != MPI_UNDEFINED) == in_other)
            to->ranks[to->size++] = from->ranks[i];
}

static struct model shuffled(const struct model *from)
{
    struct model result = {.size = from->size - rand() % 2};
    int order[SIZE];
    for (int i = 0; i < from->size; i++) {
        int j = rand() % (i + 1);
        order[i] = order[j];
        order[j] = i;
    }
    for (int i = 0; i < result.size; i++)
        result.ranks[i] = from->ranks[order[i]];
    MPI_Group_incl(from->group, result.size, order, &result.group);
    return result;
}

static struct model ranged(const struct model *from, int include)
{
    int first = rand() % from->size, last = rand() % from->size;
    int stride = (1 + rand() % 3) * (first <= last ? 1 : -1);
    struct model listed = {0}, rest = {0};
    for (int i = 0; i <= (last - first) / stride; i++)
        listed.ranks[listed.size++] = from->ranks[first + i * stride];
    add_filtered(&rest, from, &listed, 0);
    struct model result = include ? listed : rest;
    (include ? MPI_Group_range_incl : MPI_Group_range_excl)(
        from->group, 1, (int[][3]){{first, last, stride}}, &result.group);
    return result;
}

static struct model derive(const struct model *a, const struct model *b)
{
    struct model result = {0};
    int kind = rand() % (a->size > 0 ? 6 : 3);
    if (kind == 0) {
        result = *a;
        add_filtered(&result, b, a, 0);
        MPI_Group_union(a->group, b->group, &result.group);
    } else if (kind < 3) {
        add_filtered(&result, a, b, kind == 1);
        (kind == 1 ? MPI_Group_intersection : MPI_Group_difference)(a->group, b->group,
                                                                    &result.group);
    } else {
        result = kind == 3 ? shuffled(a) : ranged(a, kind == 4);
    }
    return result;
}

static void check(const struct model *model, const struct model *world, int own_rank)
{
    int size, rank, comparison, translated[SIZE];
    MPI_Group_size(model->group, &size);
    MPI_Group_rank(model->group, &rank);
    assert(size == model->size && rank == position(model, own_rank));
    MPI_Group_translate_ranks(world->group, SIZE, world->ranks, model->group, translated);
    for (int i = 0; i < SIZE; i++)
        assert(translated[i] == position(model, i));

    MPI_Group listed;
    MPI_Group_incl(world->group, model->size, model->ranks, &listed);
    MPI_Group_compare(listed, model->group, &comparison);
    assert(comparison == MPI_IDENT);
    MPI_Group_free(&listed);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    srand(rank);
    struct model kept[KEPT];
    for (int k = 0; k < KEPT; k++) {
        kept[k].size = SIZE;
        for (int i = 0; i < SIZE; i++)
            kept[k].ranks[i] = i;
        MPI_Comm_group(MPI_COMM_WORLD, &kept[k].group);
    }
    for (int round = 0; round < ROUNDS / SIZE; round++) {
        struct model next = derive(&kept[rand() % KEPT], &kept[rand() % KEPT]);
        check(&next, &kept[0], rank);
        struct model *victim = &kept[1 + rand() % (KEPT - 1)];
        MPI_Group_free(&victim->group);
        *victim = next;
    }
    for (int k = 0; k < KEPT; k++)
        MPI_Group_free(&kept[k].group);
    MPI_Finalize();
}
