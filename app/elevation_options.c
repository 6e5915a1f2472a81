/* These options are not implemented. */
#include "cli.h"

static const option options[] = {{0}};

const option_group elevation_options = {"Elevation", options};
