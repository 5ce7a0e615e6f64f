/* What the macros of distributed arrays expand to. `text` is the argument list as written. */
#ifndef LADING_DETAIL_DISTRIBUTED_H
#define LADING_DETAIL_DISTRIBUTED_H

struct lad_grid;
struct lad_index_map;

// clang-format off

/* d itself, if it points to a grid or an index map. */
#define LAD_DISTRIBUTION_(d)                                                                                   \
    (__extension__({                                                                                           \
        _Static_assert(_Generic((d), struct lad_grid *: 1, const struct lad_grid *: 1, struct lad_index_map *: 1, \
                                const struct lad_index_map *: 1, default: 0),                                  \
                       "lad_on takes the address of a lad_grid or a lad_index_map first: write lad_on(&g, u)"); \
    }), (d))

// clang-format on

#define LAD_REDISTRIBUTE_(text, comm, in, ...)                              \
    (lad_redistribute)(comm, LAD_IN_(in), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), \
                       LAD_OPTIONS_(lad_redistribute_opts, text, __VA_ARGS__))
#define LAD_COLLECT_(text, comm, in, ...)                                \
    (lad_collect)(comm, LAD_IN_(in), LAD_ARRAY_(LAD_LAST_(__VA_ARGS__)), \
                  LAD_OPTIONS_(lad_collect_opts, text, __VA_ARGS__))
#define LAD_DISTRIBUTE_(text, comm, whole, ...)                                 \
    (lad_distribute)(comm, LAD_ARRAY_(whole), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), \
                     LAD_OPTIONS_(lad_collect_opts, text, __VA_ARGS__))

#endif
