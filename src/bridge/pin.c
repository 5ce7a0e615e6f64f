#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for dladdr
#include "bridge/pin.h"

#include <dlfcn.h>

/* Weak, so that no program has to link libdl for Lading's sake. One that can unload Lading has it already. */
#pragma weak dladdr
#pragma weak dlopen

void lad_pin_code(void) {
    static const char here = 0;
    Dl_info object;
    if (!dladdr || !dlopen || !dladdr(&here, &object)) return;
    (void)dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
