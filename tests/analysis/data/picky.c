/* A user's protocol that fails at sizes of one chosen pattern, and gives no other sign of them. */
#include <causeway/paths.h>

enum { TAIL, BEFORE_END, LAST_SLOT, CONSTANT, LESS_HEADER, ONE_SIZE, UNALIGNED, NEVER };

static bool is_bad(cw_context *me, uint64_t size) {
    const uint64_t block = cw_setting(me, "block_size");
    const uint64_t header = cw_setting(me, "header");
    const uint64_t ring = block * cw_setting(me, "depth");
    switch (cw_setting(me, "pattern")) {
    case TAIL:
        return size > block && (size - 1) % block < header;
    case BEFORE_END:
        return size % block > block - header;
    case LAST_SLOT:
        return size > ring && (size - 1) % ring < header;
    case CONSTANT:
        return size > 8192 && (size - 1) % 8192 < 100;
    case LESS_HEADER:
        return size > block && size % (block - header) < 5 * header;
    case ONE_SIZE:
        return size == 2 * block + header;
    case UNALIGNED:
        return size % 4 != 0;
    default:
        return false;
    }
}

static cw_status on_send(cw_context *me, const cw_transfer *send) {
    CW_ASSERT(me, !is_bad(me, send->size));
    return CW_DECLINE;
}

static const cw_parameter parameters[] = {
    {.name = "block_size", .type = CW_SIZE, .value = 3001, .minimum = 100},
    {.name = "header", .type = CW_SIZE, .value = 24, .maximum = 99},
    {.name = "depth", .type = CW_COUNT, .value = 5, .minimum = 1, .maximum = 8},
    {.name = "pattern",
     .type = CW_CHOICE,
     .choices = CW_NAMES("tail", "before_end", "last_slot", "constant", "less_header", "one_size",
                         "unaligned", "never"),
     .design = true},
    {0},
};

static const cw_path gate = {
    .version = CW_VERSION, .name = "gate", .parameters = parameters, .on_send = on_send};

CW_PROTOCOL(picky) = {
    .version = CW_VERSION, .name = "<picky>", .paths = CW_PATHS(&gate, &cw_path_staged)};
