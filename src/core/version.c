#include <wold/base.h>

const char *wold_version(void)
{
    return WOLD_VERSION;
}
