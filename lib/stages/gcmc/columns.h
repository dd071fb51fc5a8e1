/* In a wide box, a CPU keeps a copy of a plain gas's atoms in columns along the third edge. Each is
   as wide as the cutoff, so an atom meets only those of nine. A GPU's crew takes all at once. */
#ifndef POREPIPE_GCMC_COLUMNS_H
#define POREPIPE_GCMC_COLUMNS_H

#include "stages/gcmc/meet.h"

enum { COLUMNS_MET = 9 };

/* Each column is stored as a chain's molecules are. It is sorted by height, so that sums do not
   depend on where a launch began. */
struct Columns {
    int across[2], capacity, most; /* the last is the highest count so far */
    int *count;
    real *store;
};

FORMULA bool has_columns(const Walker *walker)
{
    return TEAM == 1 && walker->plain && walker->columns;
}

FORMULA int row_of(const Walker *walker, int slot, int axis)
{
    const int across = walker->columns->across[axis];
    return pp_min((int)(field(walker, CENTRE + axis)[slot] * (real)across), across - 1);
}

FORMULA int column_of(const Walker *walker, int slot)
{
    return row_of(walker, slot, 0) * walker->columns->across[1] + row_of(walker, slot, 1);
}

/* The walker, with that column's atoms in place of its own. */
FORMULA Walker column_view(const Walker *walker, int column)
{
    Walker view = *walker;
    view.capacity = walker->columns->capacity;
    view.count = walker->columns->count[column];
    view.store = &walker->columns->store[(size_t)column * ORIENTATION * (size_t)view.capacity];
    return view;
}

/* By height, and then by the other coordinates, which often tie on a guide's lattice. */
FORMULA bool comes_before(const Walker *view, int place, const Walker *walker, int slot)
{
    int k = 2;
    while (k > 0 && field(view, CENTRE + k)[place] == field(walker, CENTRE + k)[slot])
        k--;
    return field(view, CENTRE + k)[place] < field(walker, CENTRE + k)[slot];
}

/* Where an atom lies in its column, or would. */
FORMULA int place_in_column(const Walker *walker, const Walker *view, int slot)
{
    int place = 0;
    for (int i = 0; i < view->count; i++)
        place += field(view, CENTRE + 2)[i] < field(walker, CENTRE + 2)[slot];
    while (place < view->count && comes_before(view, place, walker, slot))
        place++;
    return place;
}

/* `change` is 1 to add the atom, or −1 to take it out. */
FORMULA void change_column(const Walker *walker, int slot, int change)
{
    Columns *columns = walker->columns;
    const int column = column_of(walker, slot);
    const Walker view = column_view(walker, column);
    const int place = place_in_column(walker, &view, slot);
    for (int which = COMPONENT; which < ORIENTATION; which += which == COMPONENT ? CENTRE : 1) {
        real *values = field(&view, which);
        for (int i = place + 1; change < 0 && i < view.count; i++)
            values[i - 1] = values[i];
        for (int i = view.count; change > 0 && i > place; i--)
            values[i] = values[i - 1];
        if (change > 0)
            values[place] = field(walker, which)[slot];
    }
    columns->count[column] += change;
    columns->most = pp_max(columns->most, columns->count[column]);
}

/* As `meet_atoms`, with all the chain's atoms. Its own column comes first, as the likeliest to
   repel it. */
FORMULA reals meet_columns(const Walker *walker, int slot, int skipped, real enough)
{
    const int *across = walker->columns->across,
              row[2] = {row_of(walker, slot, 0), row_of(walker, slot, 1)},
              with_skipped = skipped == NOBODY ? NOBODY : column_of(walker, skipped);
    const Sources sources = sources_of(walker, slot, 0);
    int near[2][3];
    for (int k = 0; k < 2; k++) {
        near[k][0] = row[k];
        near[k][1] = (row[k] ? row[k] : across[k]) - 1;
        near[k][2] = row[k] + 1 < across[k] ? row[k] + 1 : 0;
    }
    reals total = reals_all(0);
    for (int i = 0; i < COLUMNS_MET && !any_above(total, enough); i++) {
        const int column = near[0][i / 3] * across[1] + near[1][i % 3];
        const Walker view = column_view(walker, column);
        const int hidden =
            column == with_skipped ? place_in_column(walker, &view, skipped) : NOBODY;
        for (int start = 0; start < view.count; start += LANES)
            total += meet_vectors(&view, &sources, start, 1, view.count, hidden);
    }
    return total;
}

#endif
