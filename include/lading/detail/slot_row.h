/* Pushes the 16 slot numbers whose first digit is LAD_ROW_, last first. Included once a row, so it has no guard. */
#define LAD_COLUMN_ 15_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 14_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 13_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 12_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 11_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 10_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 9_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 8_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 7_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 6_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 5_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 4_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 3_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 2_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 1_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#define LAD_COLUMN_ 0_
#pragma push_macro("LAD_ROW_")
#pragma push_macro("LAD_COLUMN_")
#undef LAD_COLUMN_
#undef LAD_ROW_
