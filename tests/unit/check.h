/* The unit tests' one assertion. */
#ifndef POREPIPE_TESTS_CHECK_H
#define POREPIPE_TESTS_CHECK_H

#include "base/fail.h"

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail("%s:%d: %s is false", __FILE__, __LINE__, #condition);                            \
    } while (0)

#endif
