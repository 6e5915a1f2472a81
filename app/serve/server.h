/* The HTTP server: the viewer at /, and one world's files under /world/, to this machine alone. */
#ifndef WOLD_APP_SERVE_SERVER_H
#define WOLD_APP_SERVE_SERVER_H

#include <wold/base.h>

typedef struct server {
    const char *folder; /* borrowed; looked up anew for each request, since a re-bake swaps it */
    uint16_t port;      /* 0 asks for a free one, and is replaced by it */
    struct MHD_Daemon *daemon;
} server;

/* Serves from a thread of its own until stopped. The struct must stay where it is. */
wold_status start_server(server *s, wold_error *err);
void stop_server(server *s);

#endif
