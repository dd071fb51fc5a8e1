#include "base/output.h"

#include "base/fail.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Noreturn static void fail_to_write(const Output *output)
{
    fail("cannot write %s: %s", output->name, strerror(errno));
}

static mode_t new_file_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void open_temporary(Output *output, mode_t mode)
{
    const char *slash = strrchr(output->target, '/');
    const int folder_length = slash ? (int)(slash - output->target) + 1 : 0;
    output->temporary = string_format("%.*s.porepipe-XXXXXX", folder_length, output->target);
    remove_on_failure(output->temporary);
    const int descriptor = mkstemp(output->temporary);
    if (descriptor < 0)
        fail_to_write(output);
    fchmod(descriptor, mode); /* some file systems have no modes, which is no failure */
    output->file = fdopen(descriptor, "w");
}

Output output_open(const char *path)
{
    if (!path || strcmp(path, "-") == 0)
        return (Output){.file = stdout, .name = "standard output"};
    Output output = {.name = path};
    struct stat old;
    if (stat(path, &old) != 0) {
        output.target = string_format("%s", path);
        open_temporary(&output, new_file_mode());
    } else if (!S_ISREG(old.st_mode)) {
        output.file = fopen(path, "w");
    } else {
        output.target = realpath(path, NULL); /* replace the file, not a link to it */
        if (!output.target || access(path, W_OK) != 0)
            fail_to_write(&output);
        open_temporary(&output, old.st_mode & 0777);
    }
    if (!output.file)
        fail_to_write(&output);
    return output;
}

void output_commit(Output *output)
{
    if (fflush(output->file) != 0 || ferror(output->file) || fclose(output->file) != 0)
        fail_to_write(output);
    if (output->temporary) {
        if (rename(output->temporary, output->target) != 0)
            fail_to_write(output);
        remove_on_failure(NULL);
    }
    free(output->temporary);
    free(output->target);
    *output = (Output){0};
}
