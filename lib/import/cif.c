/* CIF files: a structure for each data block that has atoms. */
#include "base/memory.h"
#include "import/cif_atoms.h"
#include "import/format.h"
#include "import/spacegroup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_cell(const BlockReader *reader, Cell *cell)
{
    static const char *const lengths[] = {"_cell_length_a", "_cell_length_b", "_cell_length_c"};
    static const char *const angles[] = {"_cell_angle_alpha", "_cell_angle_beta",
                                         "_cell_angle_gamma"};
    CellParameters parameters;
    for (int k = 0; k < 3; k++)
        parameters.length[k] = block_required(reader, lengths[k]);
    for (int k = 0; k < 3; k++)
        parameters.angle[k] = block_required(reader, angles[k]);
    return block_is_sound(reader) && cell_from_parameters(cell, &parameters, reader->fault);
}

static bool read_operators(const BlockReader *reader, Operators *operators)
{
    static const char *const tags[] = {"_space_group_symop_operation_xyz",
                                       "_symmetry_equiv_pos_as_xyz", NULL};
    const CifItem *item = block_first_item(reader, tags);
    if (!item)
        return block_is_sound(reader);
    if (cif_rows(item) > MOST_OPERATORS)
        return REFUSE(reader->fault, item->line, "more symmetry operators than the limit of %d",
                      MOST_OPERATORS);
    for (size_t row = 0; row < cif_rows(item); row++) {
        const CifValue value = cif_value(reader->cif, item, row);
        Operator symmetry;
        if (!value.text || !operator_parse(value.text, &symmetry))
            return REFUSE(reader->fault, value.line, "'%.60s' is not a symmetry operator",
                          value.text ? value.text : "?");
        operators_add(operators, &symmetry);
    }
    return operators_form_a_group(operators) ||
           REFUSE(reader->fault, item->line,
                  "the symmetry operators do not form a group; one is missing or wrong");
}

static const char *clue(const BlockReader *reader, const char *tag, const char *old_tag, long *line)
{
    const CifItem *item = block_first_item(reader, (const char *const[]){tag, old_tag, NULL});
    const char *text = block_text(reader, item);
    if (!text || !text[strspn(text, " ?")])
        return NULL;
    *line = item->line;
    return text;
}

static GroupClues read_clues(const BlockReader *reader)
{
    GroupClues clues = {0};
    const char *origin = clue(reader, "_space_group_it_coordinate_system_code", NULL, &clues.line);
    const char *number =
        clue(reader, "_space_group_it_number", "_symmetry_int_tables_number", &clues.line);
    clues.hall =
        clue(reader, "_space_group_name_hall", "_symmetry_space_group_name_hall", &clues.line);
    clues.name =
        clue(reader, "_space_group_name_h-m_alt", "_symmetry_space_group_name_h-m", &clues.line);
    if (!clues.name)
        clues.name =
            clue(reader, "_space_group_name_h-m_ref", "_space_group_name_h-m", &clues.line);
    clues.number = number ? spacegroup_number(number) : 0;
    clues.origin = origin && (*origin == '1' || *origin == '2') ? *origin - '0' : 0;
    return clues;
}

/* Operators outrank the name. But where the named group is larger, fits the cell and would add
   atoms, nothing says which of the two is meant. */
static bool check_against_name(const SiteList *list, const GroupClues *clues, size_t atoms,
                               Fault *fault)
{
    SiteList named = *list;
    named.operators = (Operators){0};
    Crystal crystal = {0};
    Fault ignored;
    if (clues->number == 1)
        return true;
    const bool adds_atoms = spacegroup_operators(clues, &list->cell, &named.operators, &ignored) &&
                            named.operators.count > list->operators.count &&
                            sites_assemble(&named, false, &crystal, &ignored) &&
                            crystal.count > atoms;
    if (adds_atoms)
        fault_set(fault, clues->line,
                  "the %zu listed operators give %zu atoms, but the named space group gives %zu; "
                  "remove whichever is wrong",
                  list->operators.count, atoms, crystal.count);
    crystal_free(&crystal);
    free(named.operators.items);
    return !adds_atoms;
}

static void read_block(const BlockReader *reader, const ImportOptions *options, Crystal *crystal)
{
    SiteList list = {0};
    if (read_cell(reader, &list.cell) && block_read_atoms(reader, options->charge_tag, &list) &&
        read_operators(reader, &list.operators)) {
        const bool listed = list.operators.count > 0;
        Fault ignored = {0}; /* beside operators, a faulty name does no harm */
        const GroupClues clues = read_clues(
            &(BlockReader){reader->cif, reader->block, listed ? &ignored : reader->fault});
        if (block_is_sound(reader) &&
            (listed || spacegroup_operators(&clues, &list.cell, &list.operators, reader->fault)) &&
            sites_assemble(&list, options->allow_overlaps, crystal, reader->fault) && listed &&
            !check_against_name(&list, &clues, crystal->count, reader->fault))
            crystal_free(crystal);
    }
    sites_free(&list);
}

static bool names_differ(const TextList *names, Fault *fault)
{
    size_t twins[2];
    return !list_find_twins(names, twins) ||
           REFUSE(fault, 0, "two data blocks are named '%.60s'", list_at(names, twins[0]));
}

static void read_blocks(const Cif *cif, const ImportOptions *options, Structures *structures)
{
    const CifBlock **blocks = allocate(cif->block_count, sizeof *blocks);
    TextList names = {0};
    for (size_t i = 0; i < cif->block_count; i++)
        if (block_has_atoms(&(BlockReader){cif, &cif->blocks[i], &(Fault){0}})) {
            blocks[names.count] = &cif->blocks[i];
            list_add(&names, cif->blocks[i].name);
        }
    Fault fault = {.cause = "no atoms"};
    if (names.count == 0 || !names_differ(&names, &fault)) {
        structures_add(structures)->fault = fault;
        names.count = 0;
    }
    for (size_t i = 0; i < names.count; i++) {
        Structure *structure = structures_add(structures);
        read_block(&(BlockReader){cif, blocks[i], &structure->fault}, options, &structure->crystal);
        if (names.count > 1)
            structure->crystal.name = string_format("%.200s", blocks[i]->name);
    }
    list_free(&names);
    free(blocks);
}

static void read_cif(TextFile *file, const ImportOptions *options, Structures *structures)
{
    Cif cif;
    Fault fault;
    if (cif_parse(file->text.data, &cif, &fault))
        read_blocks(&cif, options, structures);
    else
        structures_add(structures)->fault = fault;
    cif_free(&cif);
}

const Format CIF_FORMAT = {".cif", read_cif};
