#include <stdio.h>

#include "cli.h"

int main(void)
{
    return puts(wold_version()) < 0;
}
