#include "transport/polling.h"

#include "context/private.h"

#include <sched.h>

lad_err lad_give_way(lad_transfer *t) {
    // A yield can cost a whole time slice if another program takes the core, so a rank with its own polls first.
    enum { POLLS_BEFORE_YIELD = 1000 };
    // A probe that finds a message returns at once. Only one that does not makes MPI work on its other requests.
    // Under ULFM it also fails if the peer has.
    lad_envelope none;
    LAD_TRY(lad_probe_message(t->posts->comm, t->peer, LAD_UNUSED_TAG, false, &none));
    if (t->context->machine.crowded || ++t->channel.idle >= POLLS_BEFORE_YIELD) sched_yield();
    return LAD_OK;
}

lad_err lad_receive_in_place(lad_transfer *t) {
    t->payload->staged = true;
    t->payload->on_device = false;
    return LAD_OK;
}
