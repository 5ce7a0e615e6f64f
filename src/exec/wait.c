#include "exec/wait.h"

#include "check/watchdog.h"
#include "context/private.h"

lad_err lad_wait_until(bool (*poll)(void *state), void *state, const lad_operation *op,
                       lad_phrase (*awaited)(const lad_operation *op)) {
    for (lad_watchdog watchdog = {0}; !poll(state);) {
        if (lad_library.fault_tolerant) lad_follow_revocation(op->context);
        if (op->checks && awaited && lad_watchdog_expired(&watchdog))
            LAD_TRY(lad_watchdog_report(&op->context->check, op->site, op->name, awaited(op).text));
    }
    return LAD_OK;
}
