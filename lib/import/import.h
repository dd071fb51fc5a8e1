/* Reads files of one format into a new stream. */
#ifndef POREPIPE_IMPORT_IMPORT_H
#define POREPIPE_IMPORT_IMPORT_H

#include "import/format.h"
#include "stream/stream.h"

void import_files(Stream *stream, const TextList *operands, const Format *format,
                  const ImportOptions *options);

#endif
