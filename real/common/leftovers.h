/* The CUDA driver keeps a process's IPC events in files under /dev/shm, and removes them only at an
 * orderly exit, which a rank that is stopped does not make. */
#ifndef REAL_COMMON_LEFTOVERS_H
#define REAL_COMMON_LEFTOVERS_H

#include <sys/types.h>

/* `pid` must still be the rank's: this process, or a child that has ended but not been reaped. */
void leftovers_remove(pid_t pid);

#endif
