/* Mobile ions: RASPA's components of a fixed number, and gRASPA's moving parts of a host. */
#include "model/ions.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/textfile.h"
#include "model/zeolite.h"
#include "raspa/translation.h"
#include "screen/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char MOVES[] = "*Translation*Probability *Reinsertion*Probability Regrow*Probability";

static void add_ions(Translation *made, const char *type, double count)
{
    add_option(&made->cations, "--ion", type);
    add_option(&made->ion_counts, "--count", lasting("%.0f", count));
}

static void translate_component(Translation *made, int c)
{
    Input *input = &made->input;
    const Guest *guest = forcefield_guest(&made->field, made->components[c].name);
    const char *type = guest->sites->name;
    if (guest->site_count > 1 || guest->sites->charge == 0)
        fail("%s: a fixed number of %s, with no swap moves, cannot be modelled; only ions of one "
             "atom can",
             input->path, guest->name);
    if (!input_has_move(input, c, MOVES))
        fail(
            "%s: %s has no moves, and would stay where chance put it; put it in the crystal's file",
            input->path, guest->name);
    const int element = element_of_label(type, &(bool){false});
    if (is_zeolite(&made->crystal) && count_of_element(&made->crystal, element))
        fail("%s: ions of %s that move beside the crystal's own, which do not, cannot be modelled",
             input->path, type);
    const double count = input_number(input, c, "CreateNumberOfMolecules", 0),
                 cells = made->cells[0] * made->cells[1] * made->cells[2];
    if (fmod(count, cells) != 0)
        refuse_keyword(
            input, input_find(input, c, "CreateNumberOfMolecules"),
            lasting("does not give each of the %g cells the same whole number of ions", cells));
    add_ions(made, type, count / cells);
}

/* The number after the colon of the next line that starts with `key`; or NAN. */
static double next_value(TextFile *file, const char *key)
{
    for (char *line; (line = textfile_next_line(file));) {
        char *colon = strchr(line, ':');
        double value;
        if (colon && matches(lasting("%s*", key), trim_blanks(line)))
            return parse_number(trim_blanks(colon + 1), &value) ? value : NAN;
    }
    return NAN;
}

/* It must be every atom of one element, each by itself. */
static void translate_host_part(Translation *made, int part)
{
    Crystal *crystal = &made->crystal;
    const char *path = lasting("%s/Framework_Component_%d.def", made->input.folder, part);
    TextFile file;
    Fault fault;
    if (!textfile_read(&file, path, &fault))
        fail_in_file(path, &fault);
    const double count = next_value(&file, "Number_of_Molecules"),
                 size = next_value(&file, "Number_of_atoms");
    size_t first = 0, listed = 0;
    for (; size == 1 && (double)listed < count; listed++) {
        const double atom = next_value(&file, "Atom_Indices");
        if (!(atom >= 0 && atom < (double)crystal->count))
            fail("%s does not list %g atoms of the crystal's %zu", path, count, crystal->count);
        first = listed ? first : (size_t)atom;
        if (crystal->element[(size_t)atom] != crystal->element[first])
            break;
    }
    textfile_free(&file);
    if ((double)listed != count || !is_zeolite(crystal) ||
        listed != count_of_element(crystal, crystal->element[first]))
        fail("%s: this moving part of the host cannot be modelled; only all of a zeolite's ions of "
             "one element can move",
             path);
    if (!crystal->mobile)
        crystal->mobile = allocate(crystal->count, sizeof *crystal->mobile);
    for (size_t i = 0; i < crystal->count; i++)
        crystal->mobile[i] |= crystal->element[i] == crystal->element[first];
    const char *label = list_at(&crystal->labels, first);
    int length = (int)strlen(label);
    while (length > 1 && strchr("0123456789", label[length - 1]))
        length--;
    add_ions(made, lasting("%.*s", length, label), count);
}

static void translate_host_parts(Translation *made)
{
    Input *input = &made->input;
    const bool is_split = input_says_yes(input, WHOLE_RUN, "SeparateFrameworkComponents");
    const double parts = input_number(input, WHOLE_RUN, "NumberofFrameworkComponents", 1);
    int part = 0;
    for (const Keyword *keyword = input->keywords; keyword < input->keywords + input->count;
         keyword++) {
        if (!is_split || keyword->scope != HOST_PART)
            continue;
        if (matches("Framework_Component_", keyword->key))
            part = (int)fmax(0, fmin(keyword_number(input, keyword, 0), parts));
        if (part >= 0 && matches("*Probability", keyword->key) && !is_off(keyword)) {
            if (part == 0 || part >= parts)
                refuse_keyword(input, keyword, "moves no separate part of the host");
            translate_host_part(made, part);
            part = -1;
        }
    }
}

/* cations gives aluminium's oxygens their own label wherever the force field has it. */
static void check_oxygens(Translation *made)
{
    Input *input = &made->input;
    const Crystal *crystal = &made->crystal;
    const char *key = "ModifyOx*gensConnectedToAluminium";
    const Keyword *keyword = input_find(input, WHOLE_RUN, key);
    const bool is_asked = keyword && !is_off(keyword);
    if (!count_of_element(crystal, ZEOLITE_ALUMINIUM) ||
        list_find(&crystal->labels, ALUMINIUM_OXYGEN) < crystal->labels.count)
        return;
    if (is_asked && !made->cations.count)
        refuse_keyword(input, keyword, "cannot be translated without ions; label them Oa");
    if (!is_asked && made->cations.count && forcefield_find_host(&made->field, ALUMINIUM_OXYGEN))
        tell("warning: the oxygens on aluminium take the force field's type Oa, as they would in "
             "RASPA2 only with ModifyOxygensConnectedToAluminium");
}

/* The ions seldom leave the pattern that they start in, so a crystal's own is part of the state. */
static void translate_places(Translation *made, bool are_created)
{
    const char *instead = "the ions are placed by annealing";
    Fault fault;
    if (!are_created && ions_have_room(&made->crystal, instead, &fault)) {
        list_add(&made->cations, "--keep-places");
        return;
    }
    for (size_t i = 0; i < made->ion_counts.count; i++)
        list_add(&made->cations, list_at(&made->ion_counts, i));
    tell("warning: %s. RASPA's stay in the pattern that they first freeze in, so its loadings can "
         "differ by several percent",
         are_created ? instead : fault.cause);
}

void translate_ions(Translation *made)
{
    for (int c = 0; c < made->input.component_count; c++)
        if (made->components[c].role == ION)
            translate_component(made, c);
    const bool are_created = made->cations.count > 0;
    translate_host_parts(made);
    check_oxygens(made);
    if (!made->cations.count)
        return;
    if (!made->has_charges)
        fail("%s: ions cannot be modelled without the host's charges", made->input.path);
    translate_places(made, are_created);
}
