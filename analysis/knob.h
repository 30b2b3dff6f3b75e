/* One value of a run that an analysis may change. */
#ifndef ANALYSIS_KNOB_H
#define ANALYSIS_KNOB_H

#include "harness/scenario/scenario.h"

enum knob_scope { KNOB_PROTOCOL, KNOB_WORKLOAD, KNOB_MACHINE };

struct knob {
    enum knob_scope scope;
    const cw_parameter *parameter;
};

/* The keys that override every way in which the run's scenario may have set it. */
GStrv knob_keys(const struct knob *knob, const struct run *run);
void knob_set(const struct knob *knob, const struct run *run, uint64_t value,
              struct scenario *scenario);

/* Its highest value. One with no limit of its own gets a generous one. */
uint64_t knob_maximum(const struct knob *knob);

/* The shortest key that names it: with a prefix only if an earlier scope has the same name. */
char *knob_name(const struct knob *knob, const struct run *run);

/* In users' own words where it has an alias: `MV2_USE_SHARED_MEM=0`. --set reads it back. */
char *knob_spelling(const struct knob *knob, const struct run *run, uint64_t value);

#endif
