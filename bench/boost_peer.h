/* Boost.Serialization's binary archive on the same data as bench/objects.c. */
#ifndef BENCH_BOOST_PEER_H
#define BENCH_BOOST_PEER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes n nodes, held in a vector by value or, if `by_pointer`, each through a tracked pointer.
void boost_prepare(size_t n, int by_pointer, void (*name_of)(size_t i, char name[32]));
void boost_encode(void *unused);
/// Also destroys what it made.
void boost_decode(void *unused);

#ifdef __cplusplus
}
#endif
#endif
