/* access_map.h: a map from bytes to the latest access to each.
 * It keeps extents, which ascend and share no byte, in blocks. The blocks of several maps lie in
 * one index, so that a search need not try each map. */
#ifndef MPISIM_WORLD_ACCESS_MAP_H
#define MPISIM_WORLD_ACCESS_MAP_H

#include "core/common/intervals.h"
#include "core/world/access/access.h"

struct extent {
    struct range range;
    struct data_access *access; /* held */
};

/* Its bounds hold all its extents, perhaps with room to spare, and meet no others in its map. */
struct extent_block {
    struct interval in_map, in_index;
    struct access_map *map;
    struct extent *extents;
    int count, capacity;
    /* For the searcher. Both are reset when the extents change. */
    int misses;
    GHashTable *ordered_for;
};

/* Zero it, and set `index`. */
struct access_map {
    struct intervals *index;
    struct intervals blocks;
    struct extent_block *latest; /* that was changed */
};

void access_map_set(struct access_map *map, struct range range, struct data_access *access);
void access_map_set_all(struct access_map *map, const struct range *runs, size_t count,
                        struct data_access *access);
void access_map_erase(struct access_map *map, struct range range);
void access_map_clear(struct access_map *map);

/* The position of the first extent that ends above the address, or the count. */
int extent_block_search(const struct extent_block *block, intptr_t address);

/* How many of the first runs, ACCESS_MAP_BATCH at most, are quickly seen to meet no extent of the
 * index; perhaps none. */
enum { ACCESS_MAP_BATCH = 64 };
size_t access_maps_miss(const struct intervals *index, const struct range *runs, size_t count);

/* Moves half of the extents, if there are several, to a new block, and tightens the bounds. */
void extent_block_split(struct extent_block *block);

#endif
