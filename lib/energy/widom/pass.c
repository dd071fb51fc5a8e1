/* The height of a pass. The map gives the way over it only roughly, from one basin's bottom to the
   other's. The guest is let down to its lowest energy in windows across that way, and then in more
   windows between the places that it took, until those leave no room for a ridge. */
#include "energy/widom/landscape.h"

#include "crystal/binned.h"
#include "crystal/cell.h"

/* In Å. A bulky guest's pores are narrower, so the way strays farther from them. */
static const double WINDOW_RADIUS = 0.6, BULKY_WINDOW_RADIUS = 0.8;
/* Between places WIDE_GAP apart, a ridge can rise from `sure` to `low`. Closer than NARROW_GAP it
   adds some tens of kelvin at most. */
static const double WIDE_GAP = 0.6, NARROW_GAP = 0.16;
enum { LONGEST_SLOPE = 24, WAY_POINTS = 2 * LONGEST_SLOPE + 2, MOST_HALVINGS = 4, AHEAD = 2 };

/* In Å, running on through the cell's faces. The pass is between the two middle points. */
typedef struct {
    double point[WAY_POINTS][3];
    int end[2], last[2]; /* on each side: of the points, and of those that need a window */
    bool to_bottom[2];   /* whether those reach the basin's */
} Way;

static void place_of(const Landscape *land, Voxel voxel, double place[3])
{
    const Cell cell = grid_cell(&land->probe.potential->hosts[land->probe.host].grid);
    double fraction[3];
    for (int k = 0; k < 3; k++)
        fraction[k] =
            (voxel.at[k] + 0.5) / land->rows.size[k] + (double)image_along(voxel.image, k);
    to_cartesian(&cell, fraction, place);
}

static Lowest lowest_in(const Landscape *land, const Window *window, double enough)
{
    return land->kernels->lowest(&land->probe, window, (Wanted){enough, land->low, land->high});
}

static double window_radius(const Landscape *land)
{
    return land->probe.contact > 0 ? BULKY_WINDOW_RADIUS : WINDOW_RADIUS;
}

/* All the ways into a basin end here, so that they join up. */
static Lowest floor_of(Landscape *land, Placed placed)
{
    Basin *basin = &land->basins[placed.region];
    Window ball = {.radius = window_radius(land)};
    place_of(land, basin->bottom, ball.centre);
    if (isnan(basin->floor.energy))
        basin->floor = lowest_in(land, &ball, land->sure);
    Voxel copy = basin->bottom;
    copy.image = placed.image;
    Lowest floor = {.energy = basin->floor.energy};
    place_of(land, copy, floor.place);
    for (int k = 0; k < 3; k++)
        floor.place[k] += basin->floor.place[k] - ball.centre[k];
    return floor;
}

static void follow_drainage(const Landscape *land, Way *way, Voxel voxel, int side)
{
    const int step = 2 * side - 1;
    bool sure = false;
    int at = LONGEST_SLOPE + side, index;
    for (;; at += step, voxel = voxel_beside(land, voxel, land->downhill[index])) {
        index = index_of(land, voxel.at);
        place_of(land, voxel, way->point[at]);
        way->last[side] = sure ? way->last[side] : at;
        sure |= land->energy[index] < land->sure;
        if (land->downhill[index] == NOWHERE || at == side * (WAY_POINTS - 1))
            break;
    }
    way->end[side] = at;
    way->to_bottom[side] = !sure && land->downhill[index] == NOWHERE;
}

/* `half_steps` counts along the way, so that there are windows between its voxels too. */
static Window window_across(const Landscape *land, const Way *way, int half_steps)
{
    const int below = half_steps / 2, above = (half_steps + 1) / 2;
    const double *behind = way->point[below - AHEAD > way->end[0] ? below - AHEAD : way->end[0]];
    const double *ahead = way->point[above + AHEAD < way->end[1] ? above + AHEAD : way->end[1]];
    Window window = {.radius = window_radius(land)};
    for (int k = 0; k < 3; k++) {
        window.centre[k] = (way->point[below][k] + way->point[above][k]) / 2;
        window.normal[k] = ahead[k] - behind[k];
    }
    return window;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_HALVINGS deep */
static double ridge_between(const Landscape *land, const Lowest *a, const Lowest *b, int halvings)
{
    Window window;
    for (int k = 0; k < 3; k++) {
        window.centre[k] = (a->place[k] + b->place[k]) / 2;
        window.normal[k] = b->place[k] - a->place[k];
    }
    const double gap = sqrt(dot(window.normal, window.normal)), known = fmax(a->energy, b->energy);
    const double room = (land->low - land->sure) * fmin(1, pow(gap / WIDE_GAP, 2));
    if (halvings == MOST_HALVINGS || gap < NARROW_GAP || known + room < land->low ||
        known >= land->high)
        return known;
    window.radius = fmin(window_radius(land), 0.1 + 0.6 * gap);
    const Lowest middle = lowest_in(land, &window, -INFINITY);
    const double first = ridge_between(land, a, &middle, halvings + 1);
    return first >= land->high ? first : fmax(first, ridge_between(land, &middle, b, halvings + 1));
}

/* A search that stopped early, as low enough, did not find the true place. */
static void finish_search(const Landscape *land, const Way *way, int half_steps, Lowest *found,
                          bool *finished)
{
    if (found[half_steps].energy < land->sure && !finished[half_steps]) {
        const Window window = window_across(land, way, half_steps);
        found[half_steps] = lowest_in(land, &window, -INFINITY);
    }
    finished[half_steps] = true;
}

double pass_height(Landscape *land, const Pass *pass)
{
    Way way;
    follow_drainage(land, &way, pass->voxel, 0);
    follow_drainage(land, &way, voxel_beside(land, pass->voxel, pass->direction), 1);
    Lowest floors[2] = {0}, found[2 * WAY_POINTS] = {0};
    double height = -INFINITY;
    for (int side = 0; side < 2 && height < land->high; side++)
        if (way.to_bottom[side]) {
            floors[side] = floor_of(land, side ? pass->to : (Placed){pass->from, 0});
            height = fmax(height, floors[side].energy);
        }
    const int first = 2 * way.last[0], last = 2 * way.last[1];
    /* From the top, which is likeliest to be too high. */
    for (int away = 0; away < 2 * WAY_POINTS - 1 && height < land->high; away++) {
        const int half_steps = WAY_POINTS - 1 + (away % 2 ? -(away + 1) / 2 : away / 2);
        if (half_steps < first || half_steps > last)
            continue;
        const Window window = window_across(land, &way, half_steps);
        found[half_steps] = lowest_in(land, &window, land->sure);
        height = fmax(height, found[half_steps].energy);
    }
    bool finished[2 * WAY_POINTS] = {0};
    for (int i = first; i < last && height < land->high; i++)
        if (fmax(found[i].energy, found[i + 1].energy) >= land->sure) {
            finish_search(land, &way, i, found, finished);
            finish_search(land, &way, i + 1, found, finished);
            height = fmax(height, ridge_between(land, &found[i], &found[i + 1], 0));
        }
    for (int side = 0; side < 2 && height < land->high; side++)
        if (way.to_bottom[side])
            height =
                fmax(height, ridge_between(land, &found[2 * way.last[side]], &floors[side], 0));
    return height;
}
