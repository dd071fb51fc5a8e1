/* Chooses the box that is simulated, and sets up the Ewald sum among its guests. */
#ifndef POREPIPE_BOX_SUPERCELL_H
#define POREPIPE_BOX_SUPERCELL_H

#include "crystal/cell.h"
#include "device/compute.h"
#include "energy/box/plan.h"
#include "model/model.h"

/* The fewest copies of the cell in which no site meets two images of another. It has no waves. */
Supercell supercell_for(const Cell *cell, const Cell *mapped, const Model *model);
/* With those edges, and no cells. */
Supercell supercell_of(const Cell *edges);
Cell supercell_edges(const Supercell *box, const Cell *mapped);
/* Between the two faces that an edge joins. */
double box_width(const Supercell *box, int axis);
/* The number of slices, each at least `cutoff` wide, for a search of neighbours. */
int cutoffs_across(const Supercell *box, int axis, double cutoff);

/* Sets the Ewald sum's numbers, and returns a new array of its waves in that precision. */
void *plan_waves(Supercell *box, Precision precision);
/* What the waves count for a lone molecule with no images, and must not. In K. */
double self_energy(const Supercell *box, const Interactions *model, int species);

#endif
