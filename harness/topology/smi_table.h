/* The table that `nvidia-smi topo -m` prints, as people paste it. */
#ifndef HARNESS_TOPOLOGY_SMI_TABLE_H
#define HARNESS_TOPOLOGY_SMI_TABLE_H

#include "harness/topology/internal.h"

struct smi_cell {
    enum pci_path path; /* PATH_SELF on the diagonal and for NVLink */
    int nvlinks;
};

struct smi_row {
    char *name;
    int gpu_number; /* -1 for a NIC */
    int line;
    GArray *cells;      /* of struct smi_cell, one for each row */
    char *cpu_affinity; /* null if there is none */
};

/* Of struct smi_row: square and symmetric, with at least one GPU. Null, with `error`, otherwise. */
GPtrArray *smi_table_parse(const char *text, bool *lacks_nic_rows, GError **error);

static inline struct smi_cell smi_table_cell(const GPtrArray *rows, guint row, guint column) {
    const struct smi_row *cells = rows->pdata[row];
    return g_array_index(cells->cells, struct smi_cell, column);
}

#endif
