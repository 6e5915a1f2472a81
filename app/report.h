/* What the command tells its user while it runs: progress, warnings and errors. */
#ifndef WOLD_APP_REPORT_H
#define WOLD_APP_REPORT_H

#include "cli.h"

/* Points a context's callbacks at the terminal and at Ctrl-C. */
void report_to_terminal(invocation *call, wold_context_desc *desc);

#endif
