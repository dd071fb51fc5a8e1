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

/* A crystal file is mostly short decimals, and strtod would take a quarter of the time to read it.
   Here the digits and the power of ten are both exact, so one division rounds as strtod does. */
static bool parse_short_decimal(const char *string, double *value)
{
    int64_t digits = 0, power = 1;
    int count = 0;
    const char *point = NULL;
    for (const char *c = string + (*string == '-'); *c; c++) {
        if (*c == '.' && !point) {
            point = c;
        } else if (*c < '0' || *c > '9' || ++count > DBL_DIG) {
            return false;
        } else {
            digits = 10 * digits + (*c - '0');
            power *= point ? 10 : 1;
        }
    }
    *value = (double)digits / (double)(*string == '-' ? -power : power);
    return count > 0;
}

bool parse_number(const char *string, double *value)
{
    if (parse_short_decimal(string, value))
        return true;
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
