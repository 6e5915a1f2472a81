/* Running out of memory on purpose. */
#ifndef WOLD_TESTS_SCARCITY_H
#define WOLD_TESTS_SCARCITY_H

#include <wold/context.h>

/* Does some work with ctx, frees all that it made, and returns how that went. */
typedef wold_status scarce_work(wold_context *ctx, const void *user, wold_error *err);

/* Runs work once with all the memory it wants, and then up to `tries` times with one allocation
 * refused, spread evenly over those that it made. Each of those runs must give WOLD_NO_MEMORY and
 * leave nothing allocated. */
void refuse_allocations(scarce_work *work, const void *user, size_t tries);

#endif
