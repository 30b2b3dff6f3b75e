/* Where each rank's port is. A rank reports its address; whoever launched the run enters it here,
 * in memory that the ranks which it forks can read. */
#ifndef REAL_NETWORK_DIRECTORY_H
#define REAL_NETWORK_DIRECTORY_H

#include "real/common/report.h"
#include "real/network/port.h"

struct directory;

struct directory *directory_new(GError **error);
void directory_free(struct directory *directory);

/* In a rank. */
void directory_publish(const struct port_facts *facts);

/* In a launcher. Ignores every report but REPORT_PORT. */
void directory_hear(struct directory *directory, const struct rank_report *report);

/* Null until that rank's report has come round. */
const struct port_address *directory_find(const struct directory *directory, int rank);

#endif
