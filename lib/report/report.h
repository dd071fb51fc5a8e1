/* The tables that can be made of a stream, one for each stage. */
#ifndef POREPIPE_REPORT_REPORT_H
#define POREPIPE_REPORT_REPORT_H

#include "crystal/materials.h"
#include "report/table.h"

typedef struct {
    const char *name;
    const char *tool;  /* that makes its data; NULL if every stream has it */
    const char *group; /* where that data is */
    Table (*make)(const Materials *materials);
} Report;

/* A new stage adds its report here and to the list in report.c. */
extern const Report STRUCTURE_REPORT, INSERT_REPORT, HISTORY_REPORT;

/* Stops with a usage message if there is none of that name. */
const Report *report_named(const char *name);

/* The rows of every input in turn. With no report given, it is that of the last compute stage. */
Table report_streams(const TextList *inputs, const Report *report);

#endif
