#include "crystal/regions.h"

#include "base/memory.h"

int regions_add(Regions *regions)
{
    regions->items =
        reserve(regions->items, &regions->capacity, regions->count + 1, sizeof(Region));
    regions->items[regions->count] = (Region){.parent = (int)regions->count};
    return (int)regions->count++;
}

Placed regions_find(Regions *regions, Placed placed)
{
    for (Region *region; (region = &regions->items[placed.region])->parent != placed.region;) {
        const Region *parent = &regions->items[region->parent];
        region->image += parent->image; /* halves the path; a root's own image is 0 */
        region->parent = parent->parent;
        placed = (Placed){region->parent, placed.image - region->image};
    }
    return placed;
}

bool regions_percolates(Regions *regions, int region)
{
    return regions->items[regions_find(regions, (Placed){region, 0}).region].percolates;
}

Placed regions_join(Regions *regions, Placed a, Placed b)
{
    a = regions_find(regions, a);
    b = regions_find(regions, b);
    if (b.region < a.region) { /* the older is likelier the larger, which keeps paths short */
        const Placed older = b;
        b = a;
        a = older;
    }
    Region *kept = &regions->items[a.region], *joined = &regions->items[b.region];
    if (kept == joined) {
        kept->percolates |= a.image != b.image;
        return (Placed){a.region, b.image - a.image};
    }
    kept->percolates |= joined->percolates;
    *joined = (Region){b.image - a.image, a.region, false};
    return (Placed){a.region, 0};
}
