/* For the libraries that the launcher preloads. */
#ifndef TESTS_CLUSTER_HIDDEN_H
#define TESTS_CLUSTER_HIDDEN_H

#include <dlfcn.h>

/// The function that the preloaded one of that name hides.
#define HIDDEN(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

#endif
