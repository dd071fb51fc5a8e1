/* Writes a table so that each text stays one inert cell. */
#ifndef POREPIPE_REPORT_PRINT_H
#define POREPIPE_REPORT_PRINT_H

#include "report/table.h"

#include <stdio.h>

#define TABLE_FORMATS "tsv|csv|json|table"
typedef enum { FORMAT_TSV, FORMAT_CSV, FORMAT_JSON, FORMAT_ALIGNED, FORMAT_AUTO } TableFormat;

/* FORMAT_AUTO is aligned on a terminal, and TSV elsewhere. */
void table_print(const Table *table, TableFormat format, FILE *file);

/* Adds a text as a cell of TSV, CSV or the aligned table shows it. */
void format_text(Text *cell, const char *text, TableFormat format);

#endif
