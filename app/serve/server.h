/* The HTTP server: a page at /, and one world's files under /world/, to this machine alone. */
#ifndef WOLD_APP_SERVE_SERVER_H
#define WOLD_APP_SERVE_SERVER_H

#include "cli.h"

typedef struct server {
    const char *folder; /* borrowed; looked up anew for each request, since a re-bake swaps it */
    uint16_t port;      /* 0 asks for a free one, and is replaced by it */
    const char *page;   /* the bundled file at / */
    const struct server_api *api; /* what answers under /api/, or NULL */
    struct MHD_Daemon *daemon;
} server;

/* Serves from threads of its own until stopped. The struct must stay where it is. */
wold_status start_server(server *s, wold_error *err);
void stop_server(server *s);

/* Opens url in a browser, unless the option "no-open" is given, and returns on Ctrl-C. tick, which
 * may be NULL, is called a few times a second. */
void wait_for_interrupt(const invocation *call, char *url, void (*tick)(void *user), void *user);

#endif
