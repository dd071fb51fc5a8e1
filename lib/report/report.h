/* The tables that can be made of a stream, one for each stage. */
#ifndef POREPIPE_REPORT_REPORT_H
#define POREPIPE_REPORT_REPORT_H

#include "crystal/materials.h"
#include "report/table.h"

/* What a row is about. Only rows about whole materials can be joined. */
typedef enum { ROW_OF_MATERIAL, ROW_OF_PARTICLE, ROW_OF_STREAM } RowKind;

typedef struct Report {
    const char *name;
    const char *tool;  /* that makes its data; NULL if every stream has it */
    const char *group; /* where that data is */
    const Heading *headings;
    size_t columns;
    void (*fill)(const struct Report *report, Table *table, const Materials *materials);
    RowKind rows;
} Report;

/* A new stage adds its report here and to the list in report.c. */
extern const Report STRUCTURE_REPORT, INSERT_REPORT, PARTICLES_REPORT, LJFORCE_REPORT,
    ADVANCE_REPORT, SPH_REPORT, PORES_REPORT, CHARGES_REPORT, HISTORY_REPORT;

/* A stage's `own` status, unless the material was not read. */
const char *status_after(const Materials *materials, size_t material, const char *own);

/* The table of --selectivity A/B. The caller frees it. */
Report *selectivity_report(const char *guests);

/* The report with a row or more for each material that has this numeric column, `extra` and then
   the stream's last stage first. Stops if there is none. */
const Report *report_with_column(const Stream *stream, const char *column, const Report *extra);

/* Fails if the stream has not been through the report's stage. */
Table report_make(const Report *report, const Materials *materials);

/* The rows of every input in turn, of the reports that `names` lists and then `extra`, joined by
   material. With neither, it is the report of the last compute stage. */
Table report_streams(const TextList *inputs, const TextList *names, const Report *extra);

#endif
