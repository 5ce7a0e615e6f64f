/* The trees of recent views, and so their datatypes. The table is small, so that ever new shapes take no more memory.
 */
#ifndef LAD_BRIDGE_RECENT_H
#define LAD_BRIDGE_RECENT_H

#include "view/data.h"

/// As lad_data_tree.
lad_err lad_recent_tree(const lad_data *data, lad_arena *arena, lad_node **out);

void lad_recent_trees_end(void);

#endif
