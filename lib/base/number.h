/* Numbers in text. The whole string must be the number, and the locale plays no part. */
#ifndef POREPIPE_BASE_NUMBER_H
#define POREPIPE_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double *values;
    size_t count;
} NumberList;

/* A finite decimal number. */
bool parse_number(const char *string, double *value);
/* A whole number from 0 up, in digits or like 1e6. */
bool parse_count(const char *string, uint64_t *value);

typedef struct {
    char text[32];
} Numeral;

/* A short form that reads back as exactly `value`. */
Numeral exact_numeral(double value);

#endif
