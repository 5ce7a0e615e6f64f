/* A store holds a sequence of elements in one of many layouts, and knows what they should be. It works out their
 * addresses by itself, so it can judge the library. Each element is made from a number, its id. */
#ifndef TESTS_COLLECTIVE_STORE_H
#define TESTS_COLLECTIVE_STORE_H

#include <lading.h>

/// A C type. The sum of two elements is the element made from the sum of their ids, and id 0 makes zeros.
typedef struct {
    const char *name;
    size_t size;
    size_t wrapper_size, wrapper_offset; ///< of a struct that has the element among other fields
    lad_buf (*span)(void *p, size_t n);
    lad_buf (*wrapped)(void *p, size_t n);
    void (*make)(void *p, uint32_t id);
    bool (*is)(const void *p, uint32_t id);
    void (*paint)(void *p, int byte); ///< fills the fields, and not the padding
    const lad_op *ordered;            ///< applies compose_ids; NULL if the type is too narrow for an id
} element;

enum { ELEMENTS = 5 };
extern const element *const elements[ELEMENTS];

/// Associative, but not commutative.
uint32_t compose_ids(uint32_t left, uint32_t right);

typedef enum { DENSE, STRIDED, REVERSED, FIELDS, PICKED, JOINED, TYPED, TRANSPOSED, VECTOR, LAYOUTS } layout;
extern const char *const layout_names[LAYOUTS];

typedef struct store store;

/// A vector's memory is the library's to move. In all other layouts, the bytes between the elements hold `canary`.
store *store_new(const element *e, layout form, size_t n, int canary);
/// A vector of `len` elements, into which n will arrive under this policy.
store *store_new_growing(const element *e, size_t len, size_t n, lad_resize_policy policy);
void store_free(store *s);

lad_buf store_buf(const store *s);
/// Writes element i.
void store_put(store *s, size_t i, uint32_t id);
/// Says what the call under test has to write to element i. All others have to stay.
void store_expect(store *s, size_t i, uint32_t id);
/// What is wrong with the store's contents, or NULL. It can be asked once.
const char *store_fault(store *s);

/// Zeroed memory, or the end of the program.
void *zeroed(size_t n, size_t item);

#endif
