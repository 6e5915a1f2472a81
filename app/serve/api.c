#include "api.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli.h"

#define MAX_BODY ((size_t)8 << 20)
#define MAX_UPLOAD ((size_t)256 << 20)

const char *query_text(const api_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

static const char *header(const api_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

void answer_error(api_request *request, unsigned status, const char *code, const char *message,
                  const char *key)
{
    json_t *error = json_pack("{s:{s:s,s:o,s:o}}", "error", "code", code, "message",
                              text_value(message), "key", text_value(key ? key : ""));
    request->status = status;
    json_dumpf(error, request->out, JSON_COMPACT);
    json_decref(error);
}

/* A browser says where a request comes from; another program says nothing. */
static bool from_elsewhere(const api_request *request)
{
    const char *origin = header(request, "Origin"), *site = header(request, "Sec-Fetch-Site");
    return (origin && (strncmp(origin, "http://", 7) != 0 ||
                       strcasecmp(origin + 7, header(request, "Host")) != 0)) ||
           (site && strcmp(site, "same-origin") != 0 && strcmp(site, "none") != 0);
}

/* Takes as long wherever the difference lies. */
static bool same_secret(const char *given, const char *secret)
{
    if (!given || strlen(given) != strlen(secret))
        return false;
    int difference = 0;
    for (size_t i = 0; secret[i]; i++)
        difference |= given[i] ^ secret[i];
    return difference == 0;
}

typedef struct refusal {
    unsigned status; /* 0 for none */
    const char *code, *why;
} refusal;

static refusal judge(const server_api *api, const api_request *request)
{
    const char *length = header(request, "Content-Length");
    const bool upload = request->post && strcmp(request->route, api->upload_route) == 0;
    if (from_elsewhere(request))
        return (refusal){MHD_HTTP_FORBIDDEN, "origin", "only the editor's own page may ask"};
    if (request->post && !same_secret(header(request, "X-Wold-Token"), api->token))
        return (refusal){MHD_HTTP_FORBIDDEN, "token",
                         "the token is missing or of an earlier run; open the address that `wold "
                         "edit` printed"};
    if (header(request, "Transfer-Encoding"))
        return (refusal){MHD_HTTP_LENGTH_REQUIRED, "invalid", "give the body's Content-Length"};
    if (length && strtoull(length, NULL, 10) > (!request->post ? 0
                                                : upload       ? MAX_UPLOAD
                                                               : MAX_BODY))
        return (refusal){413, "too-large", "a request is limited to 8 MiB, and a file to 256 MiB"};
    return (refusal){0};
}

static bool respond(const server_api *api, api_request *request, refusal no, api_answer *answer)
{
    char *bytes = NULL;
    size_t size = 0;
    request->status = MHD_HTTP_OK;
    request->type = "application/json";
    request->out = open_memstream(&bytes, &size);
    if (!request->out)
        return false;
    if (no.status)
        answer_error(request, no.status, no.code, no.why, NULL);
    else
        api->answer(api->user, request);
    const bool whole = !ferror(request->out);
    if (fclose(request->out) == 0 && whole)
        *answer = (api_answer){MHD_create_response_from_buffer(size, bytes, MHD_RESPMEM_MUST_FREE),
                               request->status, request->type};
    if (!answer->response)
        free(bytes);
    return answer->response != NULL;
}

static bool add_to_body(api_request *request, const char *part, size_t size)
{
    const size_t length = strtoull(header(request, "Content-Length"), NULL, 10);
    if (!request->body)
        request->body = calloc(length + 1, 1);
    if (!request->body || size > length - request->size)
        return false;
    memcpy(request->body + request->size, part, size);
    request->size += size;
    return true;
}

bool take_api_request(const server_api *api, api_request head, const char *body, size_t *body_size,
                      void **state, api_answer *answer)
{
    api_request *request = *state;
    *answer = (api_answer){0};
    if (!request) {
        const refusal no = judge(api, &head);
        if (no.status)
            return respond(api, &head, no, answer);
        *state = request = malloc(sizeof *request);
        if (request)
            *request = head;
        return request != NULL;
    }
    const size_t size = *body_size;
    *body_size = 0;
    request->route = head.route;
    return size ? add_to_body(request, body, size) : respond(api, request, (refusal){0}, answer);
}

void end_api_request(void *state)
{
    api_request *request = state;
    if (request)
        free(request->body);
    free(request);
}
