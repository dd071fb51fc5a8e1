/* HDF5's Fletcher-32 checksum, several times faster than the library's own filter. */
#ifndef POREPIPE_STREAM_FLETCHER_H
#define POREPIPE_STREAM_FLETCHER_H

#include <stddef.h>
#include <stdint.h>

uint32_t fletcher32(const unsigned char *bytes, size_t length);

#endif
