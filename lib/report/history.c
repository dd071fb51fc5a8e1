#include "stream/history.h"

#include "base/memory.h"
#include "report/report.h"

static Table make(const Materials *materials)
{
    static const Heading headings[] = {{"step", CELL_COUNT},
                                       {"command", CELL_TEXT},
                                       {"version", CELL_TEXT},
                                       {"device", CELL_TEXT}};
    Table table = {0};
    table_add_columns(&table, headings, COUNT_OF(headings));
    History history = history_read(materials->stream);
    for (size_t step = 0; step < history.command.count; step++) {
        table_start_row(&table, 0);
        table_add_count(&table, (int64_t)step + 1);
        table_add_text(&table, list_at(&history.command, step));
        table_add_text(&table, list_at(&history.version, step));
        table_add_text(&table, list_at(&history.device, step));
    }
    history_free(&history);
    return table;
}

const Report HISTORY_REPORT = {.name = "history", .make = make};
