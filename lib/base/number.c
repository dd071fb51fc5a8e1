#include "base/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool made_of(const char *string, const char *characters)
{
    return *string && !string[strspn(string, characters)];
}

bool parse_number(const char *string, double *value)
{
    if (!made_of(string, "0123456789+-.eE"))
        return false;
    char *end;
    *value = strtod(string, &end);
    return !*end && isfinite(*value);
}

bool parse_count(const char *string, uint64_t *value)
{
    if (made_of(string, "0123456789")) {
        errno = 0;
        *value = strtoull(string, NULL, 10);
        return errno == 0;
    }
    double number;
    if (!parse_number(string, &number) || number < 0 || number >= 0x1p64 || number != floor(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

Numeral exact_numeral(double value)
{
    Numeral numeral;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, value);
        if (strtod(numeral.text, NULL) == value)
            break;
    }
    return numeral;
}
