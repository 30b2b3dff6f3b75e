#include "protocols/registry.h"

extern const cw_protocol cw_protocol_smcuda;
extern const cw_protocol cw_protocol_mvapich;
extern const cw_protocol cw_protocol_pipeline;
extern const cw_protocol cw_protocol_fifo;

const cw_protocol *const shipped_protocols[] = {
    &cw_protocol_smcuda, &cw_protocol_mvapich, &cw_protocol_pipeline, &cw_protocol_fifo, NULL,
};
