#include "base/memory.h"

#include "base/fail.h"

#include <stdlib.h>

static void *checked(void *memory, size_t count, size_t size)
{
    if (!memory)
        fail("out of memory: %.0f MB more are needed", (double)count * (double)size / 1e6);
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(larger(count, 1), larger(size, 1)), count, size);
}

void *allocate_aligned(size_t count, size_t size)
{
    return checked(aligned_alloc(size, larger(count, 1) * size), count, size);
}

void *reallocate(void *array, size_t count, size_t size)
{
    return checked(reallocarray(array, larger(count, 1), larger(size, 1)), count, size);
}

void *reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    *capacity = larger(needed, 2 * *capacity);
    return reallocate(array, *capacity, size);
}
