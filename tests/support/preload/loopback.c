/* Preloaded into mpirun. Open MPI 4 listens on every address whatever oob_tcp_if_include says, and
 * a test must not be reachable from another machine. */
#include <dlfcn.h>
#include <netinet/in.h>
#include <string.h>

typedef int bind_function(int fd, const struct sockaddr *address, socklen_t size);

/* Under its own name, the declaration would have to match the C library's transparent union. */
__attribute__((visibility("default"))) bind_function bind_to_loopback __asm__("bind");

int bind_to_loopback(int fd, const struct sockaddr *address, socklen_t size) {
    bind_function *next = (bind_function *)dlsym(RTLD_NEXT, "bind");
    if (address->sa_family == AF_INET) {
        struct sockaddr_in local;
        memcpy(&local, address, sizeof local);
        local.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        return next(fd, (struct sockaddr *)&local, sizeof local);
    }
    if (address->sa_family == AF_INET6) {
        struct sockaddr_in6 local;
        memcpy(&local, address, sizeof local);
        local.sin6_addr = in6addr_loopback;
        return next(fd, (struct sockaddr *)&local, sizeof local);
    }
    return next(fd, address, size);
}
