#include "real/common/pages.h"

#include <sys/mman.h>
#include <unistd.h>

uint64_t pages_round_up(uint64_t size) {
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

cw_ptr pages_allocate(uint64_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? 0 : pages_address(pages);
}

cw_ptr pages_reserve(cw_ptr address, uint64_t size) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED : 0);
    void *pages = mmap(pages_pointer(address), size, PROT_NONE, flags, -1, 0);
    return pages == MAP_FAILED ? 0 : pages_address(pages);
}

void pages_free(cw_ptr address, uint64_t size) {
    munmap(pages_pointer(address), size);
}
