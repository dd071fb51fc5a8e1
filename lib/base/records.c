#include "base/records.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TextList read_records(const char *path, char separator)
{
    FILE *file = strcmp(path, "-") ? fopen(path, "r") : stdin;
    TextList records = {0};
    char *record = NULL;
    size_t capacity = 0;
    for (ssize_t length; file && (length = getdelim(&record, &capacity, separator, file)) > 0;)
        list_add_bytes(&records, record, (size_t)length - (record[length - 1] == separator));
    if (!file || ferror(file))
        fail("%s: %s", path, strerror(errno));
    fclose(file);
    free(record);
    return records;
}
