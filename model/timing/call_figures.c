#include "model/timing/call_figures.h"

static const enum figure figures_of_calls[CALL_KIND_COUNT] = {
#define CALL(KIND, name, function, wording, traits, cost, ...) [CALL_##KIND] = FIGURE_##cost,
#include "harness/calls/table.def"
};

enum figure figure_of_call(enum call_kind call) {
    return call == CALL_KIND_COUNT ? FIGURE_FREE : figures_of_calls[call];
}

bool call_launches(enum call_kind call) {
    return figure_of_call(call) == FIGURE_LAUNCH_US;
}
