#include "screen/steps.h"

#include "base/memory.h"
#include "config.h"
#include "formats/import.h"
#include "screen/funnel.h"
#include "screen/system.h"
#include "stages/gcmc/states.h"
#include "stream/spool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Stands for one item on an axis in a script's head, where a user's text must not be. */
static const char *case_mark(const Option *option, const char *value)
{
    return lasting(" %s", digest_of(lasting("%s=%s", option->name, value)));
}

/* On an axis, an item named twice counts once. */
static void add_value(TextList *values, const Option *option, const char *value)
{
    if (!option->axis || list_find(values, value) == values->count)
        list_add(values, value ? value : "");
}

/* The values given for an option. An axis has its default, so that more can be added to it. A stage
   that takes only pure guests gets those of the mixtures too. */
static TextList values_of(const Request *request, const Option *option)
{
    const Setting *const end = request->settings + request->setting_count;
    TextList values = {0};
    for (const Setting *at = request->settings; at < end; at++)
        if (at->is_part && option->required && option->reads == READS_MOLECULE)
            add_value(&values, option, at->value);
    for (const Setting *at = request->settings; at < end; at++)
        if (!at->is_part && strcmp(at->option->name, option->name) == 0)
            add_value(&values, option, at->value);
    if (values.count == 0 && option->axis && option->preset)
        list_add(&values, option->preset);
    return values;
}

/* With `marks`, it takes only the values that are `among` them, or only those that are not. */
static const char *words_for(const Request *request, const Option *option, const char *marks,
                             bool among)
{
    const char *words = "";
    TextList values = values_of(request, option);
    for (size_t i = 0; i < values.count; i++) {
        const char *value = list_at(&values, i);
        if (marks && (strstr(marks, case_mark(option, value)) != NULL) != among)
            continue;
        if (*words && (option->words || option->numbers))
            words = lasting("%s,%s", words, quoted(value));
        else
            words = lasting("%s --%s%s%s", words, option->name, *value ? " " : "",
                            option->value ? quoted(value) : "");
    }
    list_free(&values);
    return words;
}

/* In the table's order, so that the order on the command line decides nothing. */
static const char *options_for(const Request *request, const Option *option, bool on_axes,
                               const char *fixed)
{
    const char *words = "";
    for (; option->name; option++) {
        const char *more = words_for(request, option, NULL, false);
        if ((option->axis != NULL) == on_axes && !strstr(fixed, more))
            words = lasting("%s%s", words, more);
    }
    return words;
}

static const char *case_marks(const Step *step, const Request *request)
{
    const char *marks = "";
    for (const Option *option = screen_options(step->stage); option->name; option++) {
        TextList values = values_of(request, option);
        for (size_t i = 0; option->axis && i < values.count; i++)
            marks = lasting("%s%s", marks, case_mark(option, list_at(&values, i)));
        list_free(&values);
    }
    return marks;
}

/* The cases of earlier stages do not bear on this one's numbers. They may change which materials a
   filter passes, but then what was made cannot be merged with what is new, and is made afresh. */
static void fill_head(Step *step, const Request *request)
{
    const char *input = step->source ? step->source->head : PACKAGE_VERSION,
               *before = step->source ? step->source->setup : PACKAGE_VERSION;
    const int device = step->stage ? (int)request->compute.device : 0;
    step->setup = digest_of(lasting("%s %d %s%s", before, device, step->tool, step->options));
    step->head = lasting("# setup %s\n# cases%s\n# input %s\n", step->setup,
                         step->stage ? case_marks(step, request) : "",
                         digest_of(lasting("%s%s", input, step->cases)));
}

static const Step *add_step(Steps *steps, Step step)
{
    steps->items[steps->count] = step;
    return &steps->items[steps->count++];
}

static void add_table(Steps *steps, const char *name, const Step *source, const char *option,
                      const char *value)
{
    add_step(steps, (Step){name, "tsv", source, NULL, "reduce --format tsv", "",
                           .cases = lasting(" --%s %s", option, quoted(value))});
}

static const Step *add_stage(Steps *steps, const Request *request, const Stage *stage,
                             const Stage *next, const Step *source)
{
    const char *always = stage->screen.always ? lasting(" %s", stage->screen.always) : "";
    if (next && next->screen.before)
        always = lasting("%s %s", always, next->screen.before);
    const char *tool = lasting("%s --keep-going%s", stage->tool.name, always);
    const char *options = options_for(request, screen_options(stage), false, tool);
    if (request->precision && stage->screen.role == SCREEN_SAMPLES)
        options = lasting("%s --precision %s", options, quoted(request->precision));
    return add_step(steps,
                    (Step){stage->tool.name, "h5", source, stage, tool, options,
                           .cases = options_for(request, screen_options(stage), true, tool)});
}

/* A stage's further tables. */
static void add_details(Steps *steps, const Step *source)
{
    const char *options = lasting("%s%s", source->cases, source->options);
    if (strstr(options, " --psd"))
        add_table(steps, "psd", source, "of", "psd");
    if (strstr(options, " --method 'flat'") || strstr(options, " --relative-pressure ")) {
        add_table(steps, "branches", source, "of", "branches");
        add_table(steps, "loops", source, "of", "loops");
    }
    if (strcmp(source->name, "advance") == 0)
        add_table(steps, "diffusion", source, "of", "diffusion");
}

static const Step *add_filter(Steps *steps, const Request *request, const Step *source)
{
    const char *tests = tests_after(request, source->stage),
               *name = source->stage->screen.role == SCREEN_MEASURES
                           ? "picked"
                           : lasting("picked-%s", source->name);
    return *tests ? add_step(steps, (Step){name, "h5", source, NULL, "h5pick", tests, .cases = ""})
                  : source;
}

void choose_steps(Steps *steps, const Request *request)
{
    static ImportOptions unused;
    const char *converter = "cif2h5 --keep-going --files0-from -", *joined = "";
    const Option rows[] = {IMPORT_OPTIONS(unused), CIF_OPTIONS(unused), {0}};
    steps->count = 0;
    const Step *last =
        add_step(steps, (Step){"hosts", "h5", NULL, NULL, converter,
                               options_for(request, rows, false, converter), .cases = ""});
    add_table(steps, "structure", last, "of", "structure");
    for (size_t i = 0; request->stages[i]; i++) {
        const Stage *stage = request->stages[i];
        const char *report =
            (stage->screen.results ? stage->screen.results : stage->reports[0])->name;
        last = add_stage(steps, request, stage, request->stages[i + 1], last);
        if (stage->screen.role != SCREEN_SAMPLES)
            joined = lasting("%s,%s", joined, report);
        if (stage->screen.role != SCREEN_SAMPLES || request->stages[i + 1])
            add_table(steps, stage->tool.name, last, "of", report);
        else
            joined = lasting(",%s%s", report, joined);
        add_details(steps, last);
        last = add_filter(steps, request, last);
    }
    add_table(steps, "results", last, "of", joined + 1);
    if (request->swing)
        add_table(steps, "swing", last, "swing", request->swing);
    if (request->selectivity)
        add_table(steps, "selectivity", last, "selectivity", request->selectivity);
    for (size_t i = 0; i < steps->count; i++)
        fill_head(&steps->items[i], request);
}

/* The cell of a row that is under a heading of its table; "" if there is no such heading. */
static const char *cell_under(const char *table, const char *row, const char *name)
{
    const char *heading = strstr(table, lasting("\t%s\t", name));
    if (!heading || heading > strchrnul(table, '\n'))
        return "";
    for (const char *c = table; c <= heading; c++)
        row = *c == '\t' ? strchr(row, '\t') + 1 : row;
    return lasting("%.*s", (int)strcspn(row, "\t"), row);
}

/* A/B, for the first two guests in a table, or in one of its gases; NULL if there are none. A
   membrane can part two pure gases as well. The water of --humidity is no guest that the user
   named. */
static const char *first_two_guests(const char *table)
{
    const char *first = "", *first_gas = "";
    const bool of_membranes = strstr(table, "\tpermeability_barrer\t") != NULL;
    for (const char *row = table; (row = strchr(row, '\n')) && *++row;) {
        const char *guest = cell_under(table, row, "guest"), *gas = cell_under(table, row, "gas");
        if (strstr(gas, HUMIDITY_MARK) && strcmp(guest, WATER) == 0)
            continue;
        const bool are_pure = strcmp(gas, guest) == 0 && strcmp(first_gas, first) == 0;
        if (*first && strcmp(guest, first) != 0 &&
            (strcmp(gas, first_gas) == 0 || (of_membranes && are_pure)))
            return lasting("%s/%s", first, guest);
        first = guest;
        first_gas = gas;
    }
    return NULL;
}

void try_steps(Steps *steps, Request *request)
{
    int made[COUNT_OF(steps->items)];
    for (size_t i = 0; i < steps->count; i++) {
        const Step *step = &steps->items[i];
        const int errors = spool_create();
        const char *command =
            step->source ? lasting("POREPIPE_DEVICE=cpu exec %s%s%s </proc/self/fd/%d", step->tool,
                                   step->cases, step->options, made[step->source - steps->items])
                         : lasting("exec cif2h5 --keep-going%s /dev/null", step->options);
        const int status = run_shell(command, STDIN_FILENO, made[i] = spool_create(), errors);
        if (status != 0 && strcmp(step->name, "selectivity") == 0)
            fail_usage("--selectivity takes two different guests of the screen, as A/B, and with "
                       "pressures two of one --mixture; not '%s'",
                       request->selectivity);
        if (status != 0) {
            fputs(text_of_spool(errors), stderr);
            _exit(status);
        }
        if (!request->selectivity && strcmp(step->ending, "tsv") == 0 &&
            (request->selectivity = first_two_guests(text_of_spool(made[i]))))
            choose_steps(steps, request);      /* those tried so far stay as they are */
        if (strcmp(step->tool, "h5pick") == 0) /* the tables need the material that it drops */
            dup2(made[step->source - steps->items], made[i]);
        close(errors);
    }
    for (size_t i = 0; i < steps->count; i++)
        close(made[i]);
}

const char *script_command(const Step *step, const Request *request)
{
    static ImportOptions unused;
    const char *command = lasting("%s%s%s -o \"$2\"\n", step->tool, step->cases, step->options),
               *cssr = "cssr2h5 --keep-going --files0-from -";
    const Option rows[] = {IMPORT_OPTIONS(unused), {0}};
    return step->source ? command
                        : lasting("[[ $1 != cssr ]] || exec %s%s -o \"$2\"\n%s", cssr,
                                  options_for(request, rows, false, cssr), command);
}

/* The new items of one axis, with the old items of the axes before it and all of those after.
   So the passes together cover each new combination once. */
static const char *pass_along(const Step *step, const Request *request, const char *axis,
                              const char *old_marks)
{
    const char *words = "";
    bool any_new = false;
    for (const Option *option = screen_options(step->stage); option->name; option++) {
        if (!option->axis)
            continue;
        const int order = strcmp(option->axis, axis);
        const char *more = words_for(request, option, order > 0 ? NULL : old_marks, order < 0);
        any_new |= order == 0 && *more;
        words = lasting("%s%s", words, more);
    }
    return any_new ? lasting(" | %s%s%s", step->tool, words, step->options) : "";
}

const char *script_extension(const Step *step, const Request *request, const char *old_script)
{
    const char *start = lasting("# setup %s\n# cases", step->setup), *pipe = "cat";
    if (!step->stage || strncmp(old_script, start, strlen(start)) != 0)
        return NULL;
    const char *line = old_script + strlen(start), *marks = case_marks(step, request);
    const char *old_marks = lasting("%.*s", (int)strcspn(line, "\n"), line);
    for (const char *mark = old_marks; *mark; mark = strchrnul(mark + 1, ' '))
        if (!strstr(marks, lasting("%.17s", mark)))
            return NULL;
    for (const Option *option = screen_options(step->stage); option->name; option++) {
        const char *pass = option->axis ? pass_along(step, request, option->axis, old_marks) : "";
        pipe = strstr(pipe, pass) ? pipe : lasting("%s%s", pipe, pass);
    }
    return pipe;
}
