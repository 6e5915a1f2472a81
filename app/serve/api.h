/* The routes under /api/. Only the server's own pages reach them, and a POST needs the token. */
#ifndef WOLD_APP_SERVE_API_H
#define WOLD_APP_SERVE_API_H

#include <stdio.h>

#include <microhttpd.h>
#include <wold/base.h>

typedef struct api_request {
    struct MHD_Connection *connection;
    const char *route; /* what follows /api/ */
    bool post;
    char *body; /* followed by a zero byte; NULL if empty */
    size_t size;
    /* The answer, which starts out as empty JSON with status 200. */
    FILE *out;
    unsigned status;
    const char *type;
} api_request;

typedef struct server_api {
    const char *token;
    const char *upload_route; /* the one that may take a large body */
    void *user;
    /* Called on the connection's own thread, so it may wait. */
    void (*answer)(void *user, api_request *request);
} server_api;

/* A value from the address's query, or NULL. */
const char *query_text(const api_request *request, const char *name);
/* Answers with {"error": {"code", "message", "key"}}. key may be NULL. */
void answer_error(api_request *request, unsigned status, const char *code, const char *message,
                  const char *key);

typedef struct api_answer {
    struct MHD_Response *response; /* NULL while more of the request is to come */
    unsigned status;
    const char *type;
} api_answer;

/* For the server: one call of its handler. False if the connection must be dropped. */
bool take_api_request(const server_api *api, api_request head, const char *body, size_t *body_size,
                      void **state, api_answer *answer);
void end_api_request(void *state);

#endif
