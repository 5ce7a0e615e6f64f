/* Advice to the system about large blocks. */
#ifndef LAD_BASE_PAGES_H
#define LAD_BASE_PAGES_H

#include <stddef.h>

/// Touching a fresh page costs more than filling it, so from this size on a block is better off on huge pages.
enum { LAD_HUGE_BLOCK = 4 << 20 };

/// Does nothing where the system has none, or has them turned off.
void lad_ask_for_huge_pages(void *memory, size_t size);

/// For fresh memory that is about to be filled: one call is quicker than a fault for each page.
void lad_ask_for_pages_now(void *memory, size_t size);

#endif
