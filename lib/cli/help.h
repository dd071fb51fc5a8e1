/* The text of --help, from which the man pages are made too. */
#ifndef POREPIPE_CLI_HELP_H
#define POREPIPE_CLI_HELP_H

#include "cli/command.h"

void print_help(const Tool *tool, const Option *options, size_t count);

#endif
