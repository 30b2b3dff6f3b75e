/* Copies between a message's layout and contiguous memory. */
#define CW_WITHOUT_SITES
#include <causeway/paths.h>

enum direction { PACK, UNPACK };

bool cw_is_contiguous(cw_layout layout) {
    return layout.block == 0 || layout.block == layout.stride;
}

/* The largest rectangle that starts at `offset` of the message, as a copy out of it. */
static cw_rectangle leading_rectangle(const cw_transfer *message, uint64_t offset, uint64_t size) {
    const cw_layout layout = message->layout;
    if (cw_is_contiguous(layout)) {
        return (cw_rectangle){.from = message->buffer + offset, .width = size, .rows = 1};
    }
    const uint64_t within = offset % layout.block;
    const uint64_t width = cw_min(layout.block - within, size);
    return (cw_rectangle){
        .from = message->buffer + offset / layout.block * layout.stride + within,
        .from_pitch = layout.stride,
        .to_pitch = width,
        .width = width,
        .rows = width == layout.block ? size / width : 1,
    };
}

static cw_rectangle reversed(cw_rectangle copy) {
    return (cw_rectangle){.to = copy.from,
                          .to_pitch = copy.from_pitch,
                          .from = copy.to,
                          .from_pitch = copy.to_pitch,
                          .width = copy.width,
                          .rows = copy.rows};
}

/* At most three copies: the rest of a block, whole blocks, and the start of one. */
static cw_status copy_range(cw_context *me, enum direction direction, const cw_transfer *message,
                            cw_ptr packed, uint64_t offset, uint64_t size, cw_stream stream) {
    for (uint64_t done = 0; done < size;) {
        cw_rectangle copy = leading_rectangle(message, offset + done, size - done);
        copy.to = packed + done;
        if (direction == UNPACK) {
            copy = reversed(copy);
        }
        if (copy.rows == 1) {
            CW_TRY(cw_copy_async(me, copy.to, copy.from, copy.width, stream));
        } else {
            CW_TRY(cw_copy_2d_async(me, &copy, stream));
        }
        done += copy.width * copy.rows;
    }
    return CW_OK;
}

cw_status cw_pack(cw_context *me, cw_ptr to, const cw_transfer *from, uint64_t offset,
                  uint64_t size, cw_stream stream) {
    return copy_range(me, PACK, from, to, offset, size, stream);
}

cw_status cw_unpack(cw_context *me, const cw_transfer *to, cw_ptr from, uint64_t offset,
                    uint64_t size, cw_stream stream) {
    return copy_range(me, UNPACK, to, from, offset, size, stream);
}

cw_status cw_copy_message(cw_context *me, const cw_transfer *to, const cw_transfer *from,
                          cw_stream stream) {
    if (cw_is_contiguous(to->layout)) {
        return cw_pack(me, to->buffer, from, 0, from->size, stream);
    }
    if (cw_is_contiguous(from->layout)) {
        return cw_unpack(me, to, from->buffer, 0, from->size, stream);
    }
    CW_ASSERT(me, to->layout.block == from->layout.block);
    const cw_rectangle blocks = {.to = to->buffer,
                                 .to_pitch = to->layout.stride,
                                 .from = from->buffer,
                                 .from_pitch = from->layout.stride,
                                 .width = from->layout.block,
                                 .rows = from->size / from->layout.block};
    CW_TRY(cw_copy_2d_async(me, &blocks, stream));
    return cw_copy_async(me, blocks.to + blocks.rows * blocks.to_pitch,
                         blocks.from + blocks.rows * blocks.from_pitch, from->size % blocks.width,
                         stream);
}
