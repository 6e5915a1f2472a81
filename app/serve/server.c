#include "server.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <microhttpd.h>

#include "api.h"
#include "bundle.h"

enum {
    IDLE_SECONDS = 60,
    MAX_CONNECTIONS = 256
};

/* WebAssembly is the meshopt decoder's; blob: and data: are images embedded in tiles. */
static const char viewer_policy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self' blob: data:; connect-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'";
/* A world may come from a stranger, so nothing in it may run. */
static const char data_policy[] = "default-src 'none'; sandbox";
static const char plain_text[] = "text/plain; charset=utf-8";

/* Only the viewer's own files get the types that a browser would run. */
static const char *media_type(const char *name, bool trusted)
{
    static const struct {
        const char *ending, *type;
        bool runs;
    } types[] = {
        {".json", "application/json"},
        {".glb", "model/gltf-binary"},
        {".gltf", "model/gltf+json"},
        {".png", "image/png"},
        {".jpg", "image/jpeg"},
        {".jpeg", "image/jpeg"},
        {".txt", plain_text},
        {".html", "text/html; charset=utf-8", true},
        {".js", "text/javascript; charset=utf-8", true},
        {".css", "text/css; charset=utf-8", true},
        {".svg", "image/svg+xml", true},
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < sizeof types / sizeof *types; i++)
        if (strcasecmp(ending, types[i].ending) == 0 && (trusted || !types[i].runs))
            return types[i].type;
    return "application/octet-stream";
}

/* Takes the response, which may be NULL for want of memory. */
static enum MHD_Result reply(struct MHD_Connection *connection, unsigned status,
                             struct MHD_Response *response, const char *type, const char *policy)
{
    if (!response)
        return MHD_NO;
    /* A re-bake keeps the names, so a browser may store a file but must ask before using it. */
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Content-Security-Policy", policy},
        {"Cache-Control", "no-cache"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Allow", "GET, HEAD"},
    };
    enum MHD_Result result = MHD_YES;
    for (size_t i = 0; result == MHD_YES && i < sizeof headers / sizeof *headers; i++)
        result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (result == MHD_YES)
        result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *lasting_bytes(const char *bytes, size_t size)
{
    return MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT);
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why)
{
    return reply(connection, status, lasting_bytes(why, strlen(why)), plain_text, data_policy);
}

/* Opens one name at a time, following no link and no name that starts with a dot: that keeps out
 * both ".." and the world's private state. Gives -1 if there is no such file. */
static int open_within(const char *folder, const char *path)
{
    int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (bool more = true; file >= 0 && more;) {
        const size_t length = strcspn(path, "/");
        const int parent = file;
        file = -1;
        if (length <= NAME_MAX && path[0] != '.') {
            char name[NAME_MAX + 1];
            snprintf(name, sizeof name, "%.*s", (int)length, path);
            /* Opening a named pipe would otherwise wait for ever. */
            file = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        }
        close(parent);
        more = path[length] == '/';
        path += length + 1;
    }
    return file;
}

static enum MHD_Result serve_world(const server *s, struct MHD_Connection *connection,
                                   const char *path)
{
    const int file = open_within(s->folder, path);
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) ||
        fcntl(file, F_SETFL, 0) != 0) {
        if (file >= 0)
            close(file);
        return refuse(connection, MHD_HTTP_NOT_FOUND, "The world has no such file.\n");
    }
    /* The response closes the file. It sends no body with "not modified". */
    struct MHD_Response *response = MHD_create_response_from_fd64((uint64_t)facts.st_size, file);
    if (!response) {
        close(file);
        return MHD_NO;
    }
    char tag[80];
    snprintf(tag, sizeof tag, "\"%jx-%jx-%jx-%lx\"", (uintmax_t)facts.st_ino,
             (uintmax_t)facts.st_size, (uintmax_t)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
    MHD_add_response_header(response, "ETag", tag);
    const char *held = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "If-None-Match");
    return reply(connection, held && strstr(held, tag) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK,
                 response, media_type(path, false), data_policy);
}

/* A page elsewhere can point its own name at 127.0.0.1; the Host header gives it away. Any port
 * will do, so that a forwarded one works. */
static bool names_this_machine(const char *host)
{
    if (!host || (strncmp(host, "127.0.0.1", 9) != 0 && strncasecmp(host, "localhost", 9) != 0))
        return false;
    const char *port = host + 9;
    return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
}

static enum MHD_Result serve_api(const server *s, api_request head, const char *body,
                                 size_t *body_size, void **state)
{
    api_answer given;
    if (!take_api_request(s->api, head, body, body_size, state, &given))
        return MHD_NO;
    return given.response
               ? reply(head.connection, given.status, given.response, given.type, data_policy)
               : MHD_YES;
}

static void forget(void *user, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    if (*state != user)
        end_api_request(*state);
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **state)
{
    (void)version;
    const server *s = user;
    const bool post = strcmp(method, "POST") == 0;
    if (!names_this_machine(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host")))
        return refuse(connection, MHD_HTTP_FORBIDDEN, "Use the name 127.0.0.1 or localhost.\n");
    if (s->api && strncmp(url, "/api/", 5) == 0 && (post || strcmp(method, "GET") == 0))
        return serve_api(s, (api_request){connection, url + 5, post}, body, body_size, state);
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "This server only reads.\n");
    /* An answer given before the request has ended would close the connection. */
    if (!*state || *body_size) {
        *state = user;
        *body_size = 0;
        return MHD_YES;
    }
    if (strncmp(url, "/world/", 7) == 0)
        return serve_world(s, connection, url + 7);
    const bundled_file *file = url[0] == '/' ? find_bundled_file(url[1] ? url + 1 : s->page) : NULL;
    if (!file)
        return refuse(connection, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
    const size_t size = (uintptr_t)file->end - (uintptr_t)file->start;
    return reply(connection, MHD_HTTP_OK, lasting_bytes(file->start, size),
                 media_type(file->name, true), viewer_policy);
}

/* The socket is made here, not by the library, so that a refusal can be explained. */
static wold_status listen_on_loopback(uint16_t *port, int *listener, wold_error *err)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*listener >= 0 &&
        setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(*listener, (struct sockaddr *)&address, size) == 0 &&
        listen(*listener, SOMAXCONN) == 0 &&
        getsockname(*listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return WOLD_OK;
    }
    const int cause = errno;
    if (*listener >= 0)
        close(*listener);
    return wold_fail(err, WOLD_IO,
                     "cannot listen on port %u: %s; choose another, or leave --port out for a "
                     "free one",
                     *port, strerror(cause));
}

wold_status start_server(server *s, wold_error *err)
{
    int listener;
    TRY(listen_on_loopback(&s->port, &listener, err));
    /* A browser that hangs up in the middle of a file must not end the command. */
    signal(SIGPIPE, SIG_IGN);
    const unsigned threads =
        MHD_USE_AUTO_INTERNAL_THREAD | (s->api ? MHD_USE_THREAD_PER_CONNECTION : 0);
    s->daemon =
        MHD_start_daemon(threads, 0, NULL, NULL, answer, s, MHD_OPTION_NOTIFY_COMPLETED, forget, s,
                         MHD_OPTION_THREAD_STACK_SIZE, (size_t)8 << 20, MHD_OPTION_LISTEN_SOCKET,
                         listener, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_END);
    if (s->daemon)
        return WOLD_OK;
    close(listener);
    return wold_fail(err, WOLD_IO, "cannot start the web server: %s", strerror(errno));
}

void stop_server(server *s)
{
    MHD_stop_daemon(s->daemon);
    s->daemon = NULL;
}
