#include "support/support.h"

#include <stdatomic.h>

#include "core/jobs.h"

typedef struct nest {
    wold_context *ctx;
    atomic_int *runs;
    size_t first, count;
} nest;

/* Covers count counters, through nested calls of five tasks. */
static wold_status count_nested(void *work, size_t index, wold_error *err)
{
    const nest *outer = work;
    nest inner = {outer->ctx, outer->runs, outer->first + index * (outer->count / 5),
                  outer->count / 5};
    if (inner.count > 1)
        return wold_parallel_for(inner.ctx, 5, count_nested, &inner, err);
    inner.runs[inner.first]++;
    return WOLD_OK;
}

static void run_nested(fixture *f, wold_context *ctx)
{
    atomic_int runs[625] = {0};
    assert_ok(f, wold_parallel_for(ctx, 5, count_nested, &(nest){ctx, runs, 0, 625}, &f->err));
    for (size_t i = 0; i < 625; i++)
        assert_int_equal(runs[i], 1);
}

static void nested_tasks_each_run_once(void **state)
{
    for (size_t threads = 1; threads <= 8; threads *= 2) {
        wold_context *ctx = context_with(threads, NULL);
        for (int round = 0; round < 20; round++)
            run_nested(*state, ctx);
        wold_context_destroy(ctx);
    }
}

static wold_status fail_from_forty(void *work, size_t index, wold_error *err)
{
    (void)work;
    return index < 40 ? WOLD_OK : wold_fail(err, WOLD_INVALID, "task %zu.", index);
}

static void the_lowest_failure_is_reported(void **state)
{
    fixture *f = *state;
    wold_context *ctx = context_with(8, NULL);
    for (int round = 0; round < 50; round++)
        assert_refused(f, wold_parallel_for(ctx, 100, fail_from_forty, NULL, &f->err), WOLD_INVALID,
                       "task 40.");
    wold_context_destroy(ctx);
}

typedef struct host {
    int batches;
    bool cancel;
} host;

static void run_backwards(void *user, size_t count, void (*task)(void *, size_t), void *work)
{
    ((host *)user)->batches++;
    while (count--)
        task(work, count);
}

static bool asked_to_cancel(void *user)
{
    return ((const host *)user)->cancel;
}

static void a_host_can_run_and_cancel_the_tasks(void **state)
{
    fixture *f = *state;
    host own = {0};
    wold_context_desc desc;
    wold_context_desc_init(&desc, sizeof desc);
    desc.user = &own;
    desc.parallel_for = run_backwards;
    desc.should_cancel = asked_to_cancel;
    wold_context *ctx;
    assert_ok(f, wold_context_create(&desc, &ctx, &f->err));
    run_nested(f, ctx);
    assert_int_equal(own.batches, 1 + 5 + 25 + 125);
    assert_refused(f, wold_parallel_for(ctx, 100, fail_from_forty, NULL, &f->err), WOLD_INVALID,
                   "task 40.");
    own.cancel = true;
    assert_refused(f, wold_parallel_for(ctx, 10, fail_from_forty, NULL, &f->err), WOLD_CANCELLED,
                   "cancelled");
    wold_context_destroy(ctx);
}

static void descriptions_of_other_releases_are_told_apart(void **state)
{
    fixture *f = *state;
    wold_context *ctx;
    wold_context_desc desc = {0};
    assert_refused(f, wold_context_create(&desc, &ctx, &f->err), WOLD_INVALID, "_init");

    /* An earlier release's struct ends sooner, and what lies after it is never touched. */
    desc.simd = "not read";
    wold_context_desc_init(&desc, offsetof(wold_context_desc, simd));
    desc.threads = 3;
    assert_string_equal(desc.simd, "not read");
    assert_ok(f, wold_context_create(&desc, &ctx, &f->err));
    assert_int_equal(wold_context_threads(ctx), 3);
    wold_context_destroy(ctx);

    desc.struct_size = sizeof desc + 8;
    assert_refused(f, wold_context_create(&desc, &ctx, &f->err), WOLD_TOO_NEW, "later Wold");
    desc.struct_size = sizeof desc;
    assert_refused(f, wold_context_create(&desc, &ctx, &f->err), WOLD_INVALID, "use scalar, sse2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(nested_tasks_each_run_once),
        TEST(the_lowest_failure_is_reported),
        TEST(a_host_can_run_and_cancel_the_tasks),
        TEST(descriptions_of_other_releases_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
