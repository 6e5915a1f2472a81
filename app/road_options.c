/* These options are not implemented. */
#include "cli.h"

static const option options[] = {{0}};

const option_group road_options = {"Road", options};
