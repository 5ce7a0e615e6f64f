/* A counter that a macro can advance, for GCC. Two push_macro stacks hold the row and the column of
 * every slot, and LAD_NEXT_SLOT_ pops both. A slot is named like 0_12_; 255 of them can be taken. */
#ifndef LADING_DETAIL_SLOTS_H
#define LADING_DETAIL_SLOTS_H

#include "args.h"

#define LAD_ROW_ 15_
#include "slot_row.h"
#define LAD_ROW_ 14_
#include "slot_row.h"
#define LAD_ROW_ 13_
#include "slot_row.h"
#define LAD_ROW_ 12_
#include "slot_row.h"
#define LAD_ROW_ 11_
#include "slot_row.h"
#define LAD_ROW_ 10_
#include "slot_row.h"
#define LAD_ROW_ 9_
#include "slot_row.h"
#define LAD_ROW_ 8_
#include "slot_row.h"
#define LAD_ROW_ 7_
#include "slot_row.h"
#define LAD_ROW_ 6_
#include "slot_row.h"
#define LAD_ROW_ 5_
#include "slot_row.h"
#define LAD_ROW_ 4_
#include "slot_row.h"
#define LAD_ROW_ 3_
#include "slot_row.h"
#define LAD_ROW_ 2_
#include "slot_row.h"
#define LAD_ROW_ 1_
#include "slot_row.h"
#define LAD_ROW_ 0_
#include "slot_row.h"
#pragma pop_macro("LAD_ROW_")
#pragma pop_macro("LAD_COLUMN_")

#define LAD_NEXT_SLOT_ _Pragma("pop_macro(\"LAD_ROW_\")") _Pragma("pop_macro(\"LAD_COLUMN_\")")

/* The first free slot, and whether it is the one past the limit. */
#define LAD_SLOT_ LAD_CAT_(LAD_ROW_, LAD_COLUMN_)
#define LAD_SLOTS_FULL_ LAD_PROBE_(LAD_CAT_(LAD_LAST_SLOT_, LAD_SLOT_))
#define LAD_LAST_SLOT_15_15_ ~, 1,

/* F(0_0_) F(0_1_) ... for every slot taken so far. */
#define LAD_EACH_SLOT_(F) LAD_CAT_(LAD_ROWS_, LAD_ROW_)(F) LAD_CAT_(LAD_COLUMNS_, LAD_COLUMN_)(F, LAD_ROW_)

#define LAD_COLUMNS_0_(F, row)
#define LAD_COLUMNS_1_(F, row) LAD_COLUMNS_0_(F, row) F(LAD_CAT_(row, 0_))
#define LAD_COLUMNS_2_(F, row) LAD_COLUMNS_1_(F, row) F(LAD_CAT_(row, 1_))
#define LAD_COLUMNS_3_(F, row) LAD_COLUMNS_2_(F, row) F(LAD_CAT_(row, 2_))
#define LAD_COLUMNS_4_(F, row) LAD_COLUMNS_3_(F, row) F(LAD_CAT_(row, 3_))
#define LAD_COLUMNS_5_(F, row) LAD_COLUMNS_4_(F, row) F(LAD_CAT_(row, 4_))
#define LAD_COLUMNS_6_(F, row) LAD_COLUMNS_5_(F, row) F(LAD_CAT_(row, 5_))
#define LAD_COLUMNS_7_(F, row) LAD_COLUMNS_6_(F, row) F(LAD_CAT_(row, 6_))
#define LAD_COLUMNS_8_(F, row) LAD_COLUMNS_7_(F, row) F(LAD_CAT_(row, 7_))
#define LAD_COLUMNS_9_(F, row) LAD_COLUMNS_8_(F, row) F(LAD_CAT_(row, 8_))
#define LAD_COLUMNS_10_(F, row) LAD_COLUMNS_9_(F, row) F(LAD_CAT_(row, 9_))
#define LAD_COLUMNS_11_(F, row) LAD_COLUMNS_10_(F, row) F(LAD_CAT_(row, 10_))
#define LAD_COLUMNS_12_(F, row) LAD_COLUMNS_11_(F, row) F(LAD_CAT_(row, 11_))
#define LAD_COLUMNS_13_(F, row) LAD_COLUMNS_12_(F, row) F(LAD_CAT_(row, 12_))
#define LAD_COLUMNS_14_(F, row) LAD_COLUMNS_13_(F, row) F(LAD_CAT_(row, 13_))
#define LAD_COLUMNS_15_(F, row) LAD_COLUMNS_14_(F, row) F(LAD_CAT_(row, 14_))
#define LAD_COLUMNS_16_(F, row) LAD_COLUMNS_15_(F, row) F(LAD_CAT_(row, 15_))

#define LAD_ROWS_0_(F)
#define LAD_ROWS_1_(F) LAD_ROWS_0_(F) LAD_COLUMNS_16_(F, 0_)
#define LAD_ROWS_2_(F) LAD_ROWS_1_(F) LAD_COLUMNS_16_(F, 1_)
#define LAD_ROWS_3_(F) LAD_ROWS_2_(F) LAD_COLUMNS_16_(F, 2_)
#define LAD_ROWS_4_(F) LAD_ROWS_3_(F) LAD_COLUMNS_16_(F, 3_)
#define LAD_ROWS_5_(F) LAD_ROWS_4_(F) LAD_COLUMNS_16_(F, 4_)
#define LAD_ROWS_6_(F) LAD_ROWS_5_(F) LAD_COLUMNS_16_(F, 5_)
#define LAD_ROWS_7_(F) LAD_ROWS_6_(F) LAD_COLUMNS_16_(F, 6_)
#define LAD_ROWS_8_(F) LAD_ROWS_7_(F) LAD_COLUMNS_16_(F, 7_)
#define LAD_ROWS_9_(F) LAD_ROWS_8_(F) LAD_COLUMNS_16_(F, 8_)
#define LAD_ROWS_10_(F) LAD_ROWS_9_(F) LAD_COLUMNS_16_(F, 9_)
#define LAD_ROWS_11_(F) LAD_ROWS_10_(F) LAD_COLUMNS_16_(F, 10_)
#define LAD_ROWS_12_(F) LAD_ROWS_11_(F) LAD_COLUMNS_16_(F, 11_)
#define LAD_ROWS_13_(F) LAD_ROWS_12_(F) LAD_COLUMNS_16_(F, 12_)
#define LAD_ROWS_14_(F) LAD_ROWS_13_(F) LAD_COLUMNS_16_(F, 13_)
#define LAD_ROWS_15_(F) LAD_ROWS_14_(F) LAD_COLUMNS_16_(F, 14_)

#endif
