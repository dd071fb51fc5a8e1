/* The tables that can be made of a stream, one for each stage. */
#ifndef POREPIPE_REPORT_REPORT_H
#define POREPIPE_REPORT_REPORT_H

#include "crystal/materials.h"
#include "report/table.h"

typedef struct {
    const char *name;
    const char *tool;  /* that makes its data; NULL if every stream has it */
    const char *group; /* where that data is */
    const Heading *headings;
    size_t columns;
    void (*fill)(Table *table, const Materials *materials);
} Report;

/* A new stage adds its report here and to the list in report.c. */
extern const Report STRUCTURE_REPORT, INSERT_REPORT, HISTORY_REPORT;

/* Stops with a usage message if there is none of that name. */
const Report *report_named(const char *name);

/* The report with a row or more for each material that has this numeric column, the stream's last
   stage first. Stops if there is none. */
const Report *report_with_column(const Stream *stream, const char *column);

/* Fails if the stream has not been through the report's stage. */
Table report_make(const Report *report, const Materials *materials);

/* The rows of every input in turn. With no report given, it is that of the last compute stage. */
Table report_streams(const TextList *inputs, const Report *report);

#endif
