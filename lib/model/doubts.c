#include "model/doubts.h"

#include "base/memory.h"
#include "crystal/materials.h"
#include "model/ions.h"
#include "model/typing.h"
#include "model/zeolite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each is told once for a type. */
typedef enum {
    REMARK = 1,
    OTHER_ELEMENT = 2,
    FOREIGN_PASSED_OVER = 4,
    NUMBER_MATTERS = 8,
    GUEST_PASSED_OVER = 16,
    GUEST_TAKEN = 32,
    NO_RADIUS = 64
} Doubt;

enum { NAMED_ZEOLITES = 5 };

struct Doubts {
    unsigned *told; /* for each host type */
    bool *used;     /* likewise */
    size_t zeolites;
    Cell first_cell;
    bool any_host, told_charges, told_free_guest, told_spheres, told_still_ions;
};

/* An atom, and the type that it took. */
typedef struct {
    const Model *model;
    const char *material, *label;
    int element;
    const HostType *type;
} Atom;

Doubts *doubts_create(const Model *model)
{
    Doubts *doubts = allocate(1, sizeof *doubts);
    doubts->told = allocate(model->forcefield.host_count, sizeof *doubts->told);
    doubts->used = allocate(model->forcefield.host_count, sizeof *doubts->used);
    return doubts;
}

void doubts_free(Doubts *doubts)
{
    if (doubts) {
        free(doubts->told);
        free(doubts->used);
    }
    free(doubts);
}

static size_t index_of(const Model *model, const HostType *type)
{
    return (size_t)(type - model->forcefield.hosts);
}

static bool is_new(const Atom *atom, const HostType *type, Doubt doubt)
{
    unsigned *told = &atom->model->doubts->told[index_of(atom->model, type)];
    const bool fresh = !(*told & doubt);
    *told |= doubt;
    return fresh;
}

#define TELL_OF(atom, format, ...)                                                                 \
    tell("warning: %s: the label %s takes the type %s, " format, (atom)->material, (atom)->label,  \
         (atom)->type->name, __VA_ARGS__)

/* Whether this run could tell the two apart. */
static bool differ(const Model *model, const HostType *a, const HostType *b, bool with_charges)
{
    const Interactions *table = &model->interactions;
    bool found = (with_charges && a->charge != b->charge) ||
                 a->parameters.epsilon != b->parameters.epsilon ||
                 a->parameters.sigma != b->parameters.sigma;
    for (const Site *site = table->sites; site < table->sites + table->site_count; site++) {
        const PairTerms *row = &table->pairs[site->first_pair];
        const PairTerms *one = &row[index_of(model, a)], *other = &row[index_of(model, b)];
        found = found || one->c12 != other->c12 || one->c6 != other->c6 ||
                one->shift != other->shift || one->tail != other->tail;
    }
    return found;
}

static void doubt_number(const Atom *atom, const Candidates *found, UnnumberedRank rank,
                         bool with_charges)
{
    const HostType *kept = found->whole ? found->whole : found->wildcard,
                   *dropped = found->unnumbered;
    const bool is_open = found->whole ? rank != AFTER_WILDCARD : rank == AFTER_WILDCARD;
    if (!kept || !dropped || !is_open || atom->model->forcefield.label_numbers != NUMBERS_AUTO)
        return;
    const HostType *other = atom->type == kept ? dropped : kept;
    if (differ(atom->model, kept, dropped, with_charges) && is_new(atom, other, NUMBER_MATTERS))
        TELL_OF(atom,
                "but %s if RASPA2 ran %s RemoveAtomNumberCodeFromLabel; a file with the line "
                "'label-numbers keep' or 'label-numbers drop' settles it",
                other->name, other == dropped ? "with" : "without");
}

static void doubt_element(const Atom *atom, const Candidates *found)
{
    const HostType *type = atom->type, *foreign = found->foreign;
    const size_t stem = strlen(type->name) - is_wildcard_name(type->name);
    const int element = type->element ? type->element : element_of_symbol(type->name, stem);
    const bool is_spelt = type->element || strncmp(type->name, element_symbol(element), stem) == 0;
    if (element && element != atom->element && is_spelt && is_new(atom, type, OTHER_ELEMENT))
        TELL_OF(atom, "as in RASPA, although the atom is %s and the type may mean %s",
                element_symbol(atom->element), element_symbol(element));
    if (foreign && foreign != type && !found->whole &&
        strlen(foreign->name) - is_wildcard_name(foreign->name) > stem &&
        is_new(atom, foreign, FOREIGN_PASSED_OVER))
        TELL_OF(atom, "since the atom is %s; RASPA may give it %s", element_symbol(atom->element),
                foreign->name);
}

static void doubt_guests(const Atom *atom)
{
    const Model *model = atom->model;
    const TextList *names = &model->forcefield.guests_only;
    const HostType *type = atom->type;
    for (size_t n = 0; n < names->count; n++)
        if (strcasecmp(list_at(names, n), atom->label) == 0 &&
            is_new(atom, type, GUEST_PASSED_OVER))
            TELL_OF(atom, "since %s is a guest's; RASPA may give it that", list_at(names, n));
    /* An ion or a noble gas is the same thing in a host. */
    if (strcmp(type->name, element_symbol(atom->element)) != 0 && is_new(atom, type, GUEST_TAKEN))
        for (size_t g = 0; g < model->guest_count; g++)
            if (!model->guests[g]->built_in && guest_has_site(model->guests[g], type->name))
                TELL_OF(atom, "which is also a site of the guest %s", model->guests[g]->name);
}

static void doubt_types(const Model *model, const Crystal *crystal, const int *types,
                        bool with_charges)
{
    const ForceField *field = &model->forcefield;
    Typing typing = typing_create(field, crystal);
    for (size_t i = 0; i < crystal->count; i++) {
        const HostType *type = &field->hosts[types[i]];
        if (type->kind != BY_NAME)
            continue;
        const Atom atom = {model, crystal->name, list_at(&crystal->labels, i), crystal->element[i],
                           type};
        const Candidates found = candidates_of(&typing, i);
        if (type->remark && is_new(&atom, type, REMARK))
            TELL_OF(&atom, "%s", list_at(&field->remarks, type->remark - 1));
        doubt_number(&atom, &found, typing.rank, with_charges);
        doubt_element(&atom, &found);
        doubt_guests(&atom);
        if (model->needs_radii && type->parameters.sigma == 0 && !is_hidden(atom.element) &&
            atom.element != HYDROGEN && is_new(&atom, type, NO_RADIUS))
            TELL_OF(&atom, "%s", "which has no radius");
    }
    typing_free(&typing);
}

/* RASPA takes the types' unless it is told otherwise. */
static void doubt_charges(const Model *model, const Crystal *crystal, const int *types)
{
    const ForceField *field = &model->forcefield;
    for (size_t i = 0; !model->doubts->told_charges && i < crystal->count; i++) {
        const HostType *type = &field->hosts[types[i]];
        model->doubts->told_charges =
            type->charge != 0 && fabs(type->charge - crystal->charge[i]) > 1e-3;
        if (model->doubts->told_charges)
            tell("warning: %s keeps its own charges, such as %g e where the type %s has %g; a file "
                 "with the line 'charges types' or 'charges crystal' settles it",
                 crystal->name, crystal->charge[i], type->name, type->charge);
    }
}

/* Pairs given for its oxygen are the user's own model. */
static void doubt_zeolite(const Model *model, const Crystal *crystal, const int *types)
{
    const ForceField *field = &model->forcefield;
    size_t atom = 0;
    while (atom < crystal->count && crystal->element[atom] != ZEOLITE_OXYGEN)
        atom++;
    if (atom == crystal->count)
        return;
    const HostType *oxygen = &field->hosts[types[atom]];
    bool is_general = oxygen->is_general;
    for (size_t i = 0; i < field->pair_count; i++)
        is_general &= field->pairs[i].among_guests || !field->pairs[i].has_parameters ||
                      strcasecmp(field->pairs[i].other, oxygen->name) != 0;
    if (is_general && is_zeolite(crystal) && model->doubts->zeolites++ < NAMED_ZEOLITES)
        tell("warning: %s looks like a zeolite, where UFF and DREIDING bind guests far too "
             "strongly; "
             "--forcefield trappe-zeo is made for silicates, but has no P or Ge",
             crystal->name);
}

/* Where guests meet, a user would expect ions to move too. */
static void doubt_still_ions(const Model *model, const Crystal *crystal)
{
    bool *told = &model->doubts->told_still_ions;
    if (!model->interactions.guest_pairs || *told || !is_zeolite(crystal))
        return;
    for (size_t i = 0; !*told && i < crystal->count; i++) {
        const int element = crystal->element[i];
        *told = may_be_ion(element) && valence_of(element) > 0 && !is_mobile(crystal, i);
        if (*told)
            tell("warning: the %s of %s is held still; it moves after cations --keep-places, with "
                 "each element that is to move in --ion",
                 element_symbol(element), crystal->name);
    }
}

static void doubt_free_guests(const Model *model, const Crystal *crystal, const bool *used)
{
    const Interactions *table = &model->interactions;
    for (size_t g = 0; !model->doubts->told_free_guest && g < model->guest_count; g++) {
        const Site *sites = &table->sites[table->species[g].first_site];
        bool is_felt = false, has_size = false;
        for (int s = 0; s < table->species[g].site_count; s++) {
            has_size |= sites[s].repels || model->guests[g]->sites[s].parameters.epsilon > 0;
            for (size_t h = 0; h < model->forcefield.host_count; h++)
                is_felt |= used[h] && table->pairs[sites[s].first_pair + (int)h].c12 > 0;
        }
        model->doubts->told_free_guest = has_size && !is_felt;
        if (model->doubts->told_free_guest)
            tell("warning: no atom of %s repels %s in this force field", crystal->name,
                 model->guests[g]->name);
    }
}

static void doubt_spheres(const Model *model, const Crystal *crystal)
{
    struct Doubts *doubts = model->doubts;
    if (!doubts->any_host)
        doubts->first_cell = crystal->cell;
    for (int k = 0; k < 9 && model->interactions.sphere_count && !doubts->told_spheres; k++)
        if (fabs(crystal->cell.axis[k / 3][k % 3] - doubts->first_cell.axis[k / 3][k % 3]) > 0.5) {
            tell("warning: blocking spheres are for one crystal, but %s has another cell than the "
                 "first; --block-pockets finds each one's pockets",
                 crystal->name);
            doubts->told_spheres = true;
        }
}

void tell_doubts(const Model *model, const Crystal *crystal, const int *types, const bool *used)
{
    const ForceField *field = &model->forcefield;
    const bool is_charged =
        (host_parts(model) & WITH_CHARGES) || (model->guest_count == 0 && !model->no_charges);
    const bool own_charges = is_charged && uses_own_charges(field, crystal);
    doubt_spheres(model, crystal);
    model->doubts->any_host = true;
    for (size_t h = 0; h < field->host_count; h++)
        model->doubts->used[h] |= used[h];
    doubt_types(model, crystal, types, is_charged && !own_charges);
    if (own_charges && field->charges == CHARGES_AUTO)
        doubt_charges(model, crystal, types);
    doubt_zeolite(model, crystal, types);
    doubt_still_ions(model, crystal);
    if (!model->needs_radii)
        doubt_free_guests(model, crystal, used);
}

/* A line that a later one replaced, or that is for another guest, is no oversight. */
static bool *find_unused_lines(const Model *model)
{
    const ForceField *field = &model->forcefield;
    const bool *used = model->doubts->used;
    bool *unused = allocate(field->lines.count + 1, sizeof *unused);
    for (size_t h = 0; h < field->host_count; h++)
        unused[field->hosts[h].origin] = true;
    for (size_t h = 0; h < field->host_count; h++)
        unused[field->hosts[h].origin] &= !used[h];
    for (const GivenPair *pair = field->pairs; pair < field->pairs + field->pair_count; pair++) {
        unused[pair->origin] = guests_have_site(model->guests, model->guest_count, pair->site);
        for (size_t h = 0; pair->origin && h < field->host_count; h++)
            unused[pair->origin] &= !used[h] || strcasecmp(field->hosts[h].name, pair->other) != 0;
    }
    return unused;
}

void tell_unused_lines(const Model *model)
{
    enum { MOST_NAMED = 8 };
    if (!model->doubts || !model->doubts->any_host)
        return;
    if (model->doubts->zeolites > NAMED_ZEOLITES)
        tell("warning: %zu more materials look like zeolites",
             model->doubts->zeolites - NAMED_ZEOLITES);
    const TextList *lines = &model->forcefield.lines;
    bool *unused = find_unused_lines(model);
    Text named = {0};
    size_t count = 0;
    for (size_t i = 0; i < lines->count; i++)
        if (unused[i + 1] && count++ < MOST_NAMED)
            text_add(&named, "%s%s", count > 1 ? ", " : "", list_at(lines, i));
    if (count > MOST_NAMED)
        text_add(&named, " and %zu more lines", count - MOST_NAMED);
    if (count)
        tell("warning: no atom matches %s; insert --print-types shows what each takes",
             text_of(&named));
    text_free(&named);
    free(unused);
}
