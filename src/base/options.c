#include "base/options.h"

#include "base/arith.h"

#include <lading/version.h>

lad_err lad_read_other_options(void *ours, size_t our_size, const void *given, size_t given_size) {
    enum { LARGEST = 4096 };
    memcpy(ours, given, lad_min_size(our_size, given_size));
    LAD_REQUIRE(given_size <= LARGEST, LAD_ERR_ARG, "the options say that they have %zu bytes: set .size with sizeof",
                given_size);
    for (size_t i = our_size; i < given_size; i++)
        LAD_REQUIRE(!((const char *)given)[i], LAD_ERR_UNSUPPORTED,
                    "an option is set that Lading %s lacks: the program needs a newer release", LAD_VERSION_STRING);
    return LAD_OK;
}
