#include "protocols/registry.h"

extern const cw_protocol cw_protocol_pipeline;

const cw_protocol *const shipped_protocols[] = {
    &cw_protocol_pipeline,
    NULL,
};
