#include "real/network/directory.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

/* In a report's text, the address follows the port's name. */
enum { ADDRESS_OFFSET = PORT_TEXT_BYTES };

G_STATIC_ASSERT(ADDRESS_OFFSET + PORT_ADDRESS_BYTES <= sizeof((struct rank_report *)NULL)->text);

struct directory {
    _Atomic bool known[CW_RANKS_MAX];
    struct port_address addresses[CW_RANKS_MAX];
};

struct directory *directory_new(GError **error) {
    struct directory *directory =
        mmap(NULL, sizeof *directory, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (directory == MAP_FAILED) {
        unavailable(error, "cannot map memory for the ranks' addresses: %s", g_strerror(errno));
        return NULL;
    }
    return directory;
}

void directory_free(struct directory *directory) {
    munmap(directory, sizeof *directory);
}

void directory_publish(const struct port_facts *facts) {
    struct rank_report report = report_new(REPORT_PORT, "%s", facts->name);
    memcpy(report.text + ADDRESS_OFFSET, &facts->address, sizeof facts->address);
    report_send(&report);
}

void directory_hear(struct directory *directory, const struct rank_report *report) {
    if (report->type == REPORT_PORT) {
        memcpy(&directory->addresses[report->rank], report->text + ADDRESS_OFFSET,
               sizeof(struct port_address));
        directory->known[report->rank] = true;
    }
}

const struct port_address *directory_find(const struct directory *directory, int rank) {
    return directory->known[rank] ? &directory->addresses[rank] : NULL;
}
