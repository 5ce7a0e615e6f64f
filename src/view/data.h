/* A buffer as one call sees it: checked, with its vectors read and its type resolved. */
#ifndef LAD_VIEW_DATA_H
#define LAD_VIEW_DATA_H

#include "base/site.h"
#include "base/vec.h"
#include "view/ints.h"

#include <lading/device.h>

typedef struct {
    size_t n;
    ptrdiff_t stride;
} lad_dim;

enum { LAD_NO_AXIS = -1 };

/// Must not move once opened: a value lives inside it.
typedef struct lad_data {
    lad_arg arg;
    char *base;
    const char *origin; ///< the address that the view was made from
    lad_node *element;  ///< a join's tells no layout; it is NULL if the members have none in common, and count as one
    size_t count;       ///< elements
    size_t item, size;  ///< packed bytes of one element, and of all
    lad_basic basic;    ///< the one basic type of all the data, or LAD_MIXED
    bool dense;         ///< the memory at lad_data_start is the packed form already
    bool contiguous;    ///< the same, but it may be on a device
    bool on_device;     ///< some of it is; never if it is empty
    bool is_list;       ///< a join, a zip or buckets: the data is in `members`, and there are no axes
    bool is_zip;        ///< see zip.h
    bool is_value;
    bool ends_array;  ///< what follows its memory is known to be another array
    int ndim, picked; ///< the picked axis has an element for each index in `pick`
    lad_ints pick;
    size_t rows;        ///< that the picked axis had before the pick
    lad_interval reach; ///< the addresses that the data lies within, if size > 0
    lad_any_vec *vec;   ///< if the buffer is a vector that can be resized; for a zip of them, the first
    /* Only if it is on_device: lad_data_open sets the stream, and lad_space_attach the rest of these three. */
    const lad_space *space;
    lad_device_queue queue;
    bool scattered; ///< a join that is partly elsewhere
    size_t nmembers;
    struct lad_data *members;
    union {
        lad_dim dim[LAD_MAX_AXES];
        _Alignas(16) char value[LAD_MAX_VALUE];
    };
} lad_data;

/// Work that is done for each member then costs more than it saves.
static inline bool lad_has_many_members(const lad_data *data) { return data->is_list && data->nmembers > 8; }

enum {
    LAD_READ = 0,
    LAD_WRITE = 1,
    LAD_WITH_PARTS = 2,   ///< the caller reads the partition, if there is one
    LAD_REMOTE = 4,       ///< the buffer only describes places in another rank's window
    LAD_UNSTAGED = 8,     ///< the memory is used after the call, so it cannot be a lad_value
    LAD_IN_PART = 16,     ///< the caller checks the indices that it uses, with lad_check_indices_in
    LAD_WITH_GHOSTS = 32, ///< the buffer is a lad_on, and all of its array is meant
};

/// The arena keeps the types alive, and holds a join's members. Errors name the argument.
lad_err lad_data_open(lad_data *data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena);

/// Makes `data` describe `count` neighbouring elements at `base`.
lad_err lad_data_set_span(lad_data *data, void *base, size_t count, lad_node *element);

/// Works out the sizes from the axes.
lad_err lad_data_measure(lad_data *data, bool on_device);

/// Makes `data` describe the same layout, `distance` bytes further on.
void lad_data_move(lad_data *data, ptrdiff_t distance);

/// Whether its members follow each other in the packed form.
static inline bool lad_is_join(const lad_data *data) { return data->is_list && !data->is_zip; }

static inline bool lad_may_pick(const lad_data *data) { return data->is_list || data->picked != LAD_NO_AXIS; }
static inline bool lad_has_device_list(const lad_data *data) {
    return data->picked != LAD_NO_AXIS && data->pick.on_device;
}
/// Checks the indices of every pick that has them on the host.
lad_err lad_check_indices(const lad_data *data);

/// The same for the indices that some bytes of the packed form come from.
lad_err lad_check_indices_in(const lad_data *data, size_t offset, size_t size);

/// Whether the elements follow each other in memory, in order; they may have gaps inside.
bool lad_data_is_array(const lad_data *data);

static inline char *lad_data_start(const lad_data *data) { return lad_address(NULL, data->reach.low); }

/* For messages. */
#define LAD_NAME(data) (lad_arg_name((data)->arg).text)
static inline const char *lad_element_name(const lad_data *data) {
    return data->element ? data->element->name : "joined record";
}

/// "12 double"; or "13 bytes" where that is no whole number of data's elements.
lad_phrase lad_amount(const lad_data *data, size_t bytes);

/* For a message of which only the size is known: "13 bytes"; and beside it, "12 double (96 bytes)". */
lad_phrase lad_size_phrase(size_t bytes);
lad_phrase lad_amount_and_size(const lad_data *data, size_t bytes);

/// Of the first `count` elements.
lad_signature lad_data_signature(const lad_data *data, size_t count);

lad_pattern_digest lad_data_pattern(const lad_data *data);

/// Checks that data of a's type can arrive as b's type, whatever their lengths.
lad_err lad_check_types(const lad_data *a, const lad_data *b);

/// Checks that the data is of lad_byte or of a character type.
lad_err lad_check_bytes(const lad_data *data);

/// The layout as a tree, held by the arena. Its offsets count from data->base, which is NULL for a join.
lad_err lad_data_tree(const lad_data *data, lad_arena *arena, lad_node **out);

#endif
