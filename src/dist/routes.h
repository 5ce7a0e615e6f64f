/* Which cells go to and come from which rank. Routes know nothing of the arrays that will take them. */
#ifndef LAD_DIST_ROUTES_H
#define LAD_DIST_ROUTES_H

#include "view/cut.h"

/// Some cells of a local array, as lad_data_cut takes them.
typedef struct {
    int peer;
    lad_box box;
    lad_ints rows;
} lad_route;

typedef struct {
    lad_route *at;
    size_t n;
} lad_route_list;

/// The routes between two ranks pair up in their order. None is empty.
typedef struct {
    lad_route_list sends, receives;
} lad_routes;

#endif
