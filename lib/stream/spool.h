/* Moves the bytes of an HDF5 file between pipes and seekable files, checking its length. */
#ifndef POREPIPE_STREAM_SPOOL_H
#define POREPIPE_STREAM_SPOOL_H

/* An empty file in $TMPDIR that has no name, so that nothing can be left behind. */
int spool_create(void);

/* Copies exactly one HDF5 file from `source`, and fails on anything else. */
void spool_fill(int spool, const char *spool_name, int source, const char *source_name);

/* The same checks for a regular file that is read where it lies. */
void spool_check(int file, const char *name);

void spool_drain(int spool, int target, const char *target_name);

#endif
