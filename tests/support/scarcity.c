#include "support/scarcity.h"

#include <stdlib.h>

#include "support/support.h"

typedef struct ledger {
    size_t made, live, refused_at;
} ledger;

static void *reallocate(void *user, void *block, size_t size)
{
    ledger *book = user;
    if (!size) {
        book->live--;
        free(block);
        return NULL;
    }
    if (++book->made == book->refused_at)
        return NULL;
    book->live += !block;
    return realloc(block, size);
}

/* Returns how many allocations the work asked for. With 0 none is refused. */
static size_t attempt(scarce_work *work, const void *user, size_t refused)
{
    ledger book = {0};
    wold_context_desc desc;
    wold_context_desc_init(&desc, sizeof desc);
    desc.threads = 1;
    desc.user = &book;
    desc.reallocate = reallocate;
    wold_context *ctx;
    wold_error err = {0};
    assert_int_equal(wold_context_create(&desc, &ctx, &err), WOLD_OK);
    book.made = 0;
    book.refused_at = refused;
    const wold_status status = work(ctx, user, &err);
    wold_context_destroy(ctx);
    if (status != (refused ? WOLD_NO_MEMORY : WOLD_OK) || book.live)
        fail_msg("allocation %zu refused: status %d (%s), %zu blocks left", refused, (int)status,
                 err.message, book.live);
    return book.made;
}

void refuse_allocations(scarce_work *work, const void *user, size_t tries)
{
    const size_t count = attempt(work, user, 0);
    assert_true(count > 0);
    for (size_t refused = 1; refused <= count; refused += (count + tries - 1) / tries)
        attempt(work, user, refused);
}
