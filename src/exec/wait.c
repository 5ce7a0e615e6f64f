#include "exec/wait.h"

#include "check/watchdog.h"

lad_err lad_wait_until(bool (*poll)(void *state), void *state, const lad_operation *op,
                       lad_phrase (*awaited)(const lad_operation *op)) {
    for (lad_watchdog watchdog = {0}; !poll(state);)
        if (op->checks && awaited && lad_watchdog_expired(&watchdog))
            LAD_TRY(lad_watchdog_report(&op->context->check, op->site, op->name, awaited(op).text));
    return LAD_OK;
}
