/* LAD_MAP_(F, c, x, y, z) expands to F(c, 3, x) F(c, 2, y) F(c, 1, z), and LAD_COUNT_(x, y, z) to 3.
 * The preprocessor cannot loop, so there is one line for each of the 64 arguments allowed. */
#ifndef LADING_DETAIL_MAP_H
#define LADING_DETAIL_MAP_H

#include "args.h"

#define LAD_MAP_(F, c, ...) LAD_CAT_(LAD_MAP_, LAD_COUNT_(__VA_ARGS__))(F, c, __VA_ARGS__)
#define LAD_COUNT_(...)                                                                                                \
    LAD_65TH_(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, \
              41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16,  \
              15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, )
#define LAD_65TH_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, a22, \
                  a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36, a37, a38, a39, a40, a41, a42,  \
                  a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, a54, a55, a56, a57, a58, a59, a60, a61, a62,  \
                  a63, a64, n, ...)                                                                                    \
    n

#define LAD_MAP_1(F, c, x) F(c, 1, x)
#define LAD_MAP_2(F, c, x, ...) F(c, 2, x) LAD_MAP_1(F, c, __VA_ARGS__)
#define LAD_MAP_3(F, c, x, ...) F(c, 3, x) LAD_MAP_2(F, c, __VA_ARGS__)
#define LAD_MAP_4(F, c, x, ...) F(c, 4, x) LAD_MAP_3(F, c, __VA_ARGS__)
#define LAD_MAP_5(F, c, x, ...) F(c, 5, x) LAD_MAP_4(F, c, __VA_ARGS__)
#define LAD_MAP_6(F, c, x, ...) F(c, 6, x) LAD_MAP_5(F, c, __VA_ARGS__)
#define LAD_MAP_7(F, c, x, ...) F(c, 7, x) LAD_MAP_6(F, c, __VA_ARGS__)
#define LAD_MAP_8(F, c, x, ...) F(c, 8, x) LAD_MAP_7(F, c, __VA_ARGS__)
#define LAD_MAP_9(F, c, x, ...) F(c, 9, x) LAD_MAP_8(F, c, __VA_ARGS__)
#define LAD_MAP_10(F, c, x, ...) F(c, 10, x) LAD_MAP_9(F, c, __VA_ARGS__)
#define LAD_MAP_11(F, c, x, ...) F(c, 11, x) LAD_MAP_10(F, c, __VA_ARGS__)
#define LAD_MAP_12(F, c, x, ...) F(c, 12, x) LAD_MAP_11(F, c, __VA_ARGS__)
#define LAD_MAP_13(F, c, x, ...) F(c, 13, x) LAD_MAP_12(F, c, __VA_ARGS__)
#define LAD_MAP_14(F, c, x, ...) F(c, 14, x) LAD_MAP_13(F, c, __VA_ARGS__)
#define LAD_MAP_15(F, c, x, ...) F(c, 15, x) LAD_MAP_14(F, c, __VA_ARGS__)
#define LAD_MAP_16(F, c, x, ...) F(c, 16, x) LAD_MAP_15(F, c, __VA_ARGS__)
#define LAD_MAP_17(F, c, x, ...) F(c, 17, x) LAD_MAP_16(F, c, __VA_ARGS__)
#define LAD_MAP_18(F, c, x, ...) F(c, 18, x) LAD_MAP_17(F, c, __VA_ARGS__)
#define LAD_MAP_19(F, c, x, ...) F(c, 19, x) LAD_MAP_18(F, c, __VA_ARGS__)
#define LAD_MAP_20(F, c, x, ...) F(c, 20, x) LAD_MAP_19(F, c, __VA_ARGS__)
#define LAD_MAP_21(F, c, x, ...) F(c, 21, x) LAD_MAP_20(F, c, __VA_ARGS__)
#define LAD_MAP_22(F, c, x, ...) F(c, 22, x) LAD_MAP_21(F, c, __VA_ARGS__)
#define LAD_MAP_23(F, c, x, ...) F(c, 23, x) LAD_MAP_22(F, c, __VA_ARGS__)
#define LAD_MAP_24(F, c, x, ...) F(c, 24, x) LAD_MAP_23(F, c, __VA_ARGS__)
#define LAD_MAP_25(F, c, x, ...) F(c, 25, x) LAD_MAP_24(F, c, __VA_ARGS__)
#define LAD_MAP_26(F, c, x, ...) F(c, 26, x) LAD_MAP_25(F, c, __VA_ARGS__)
#define LAD_MAP_27(F, c, x, ...) F(c, 27, x) LAD_MAP_26(F, c, __VA_ARGS__)
#define LAD_MAP_28(F, c, x, ...) F(c, 28, x) LAD_MAP_27(F, c, __VA_ARGS__)
#define LAD_MAP_29(F, c, x, ...) F(c, 29, x) LAD_MAP_28(F, c, __VA_ARGS__)
#define LAD_MAP_30(F, c, x, ...) F(c, 30, x) LAD_MAP_29(F, c, __VA_ARGS__)
#define LAD_MAP_31(F, c, x, ...) F(c, 31, x) LAD_MAP_30(F, c, __VA_ARGS__)
#define LAD_MAP_32(F, c, x, ...) F(c, 32, x) LAD_MAP_31(F, c, __VA_ARGS__)
#define LAD_MAP_33(F, c, x, ...) F(c, 33, x) LAD_MAP_32(F, c, __VA_ARGS__)
#define LAD_MAP_34(F, c, x, ...) F(c, 34, x) LAD_MAP_33(F, c, __VA_ARGS__)
#define LAD_MAP_35(F, c, x, ...) F(c, 35, x) LAD_MAP_34(F, c, __VA_ARGS__)
#define LAD_MAP_36(F, c, x, ...) F(c, 36, x) LAD_MAP_35(F, c, __VA_ARGS__)
#define LAD_MAP_37(F, c, x, ...) F(c, 37, x) LAD_MAP_36(F, c, __VA_ARGS__)
#define LAD_MAP_38(F, c, x, ...) F(c, 38, x) LAD_MAP_37(F, c, __VA_ARGS__)
#define LAD_MAP_39(F, c, x, ...) F(c, 39, x) LAD_MAP_38(F, c, __VA_ARGS__)
#define LAD_MAP_40(F, c, x, ...) F(c, 40, x) LAD_MAP_39(F, c, __VA_ARGS__)
#define LAD_MAP_41(F, c, x, ...) F(c, 41, x) LAD_MAP_40(F, c, __VA_ARGS__)
#define LAD_MAP_42(F, c, x, ...) F(c, 42, x) LAD_MAP_41(F, c, __VA_ARGS__)
#define LAD_MAP_43(F, c, x, ...) F(c, 43, x) LAD_MAP_42(F, c, __VA_ARGS__)
#define LAD_MAP_44(F, c, x, ...) F(c, 44, x) LAD_MAP_43(F, c, __VA_ARGS__)
#define LAD_MAP_45(F, c, x, ...) F(c, 45, x) LAD_MAP_44(F, c, __VA_ARGS__)
#define LAD_MAP_46(F, c, x, ...) F(c, 46, x) LAD_MAP_45(F, c, __VA_ARGS__)
#define LAD_MAP_47(F, c, x, ...) F(c, 47, x) LAD_MAP_46(F, c, __VA_ARGS__)
#define LAD_MAP_48(F, c, x, ...) F(c, 48, x) LAD_MAP_47(F, c, __VA_ARGS__)
#define LAD_MAP_49(F, c, x, ...) F(c, 49, x) LAD_MAP_48(F, c, __VA_ARGS__)
#define LAD_MAP_50(F, c, x, ...) F(c, 50, x) LAD_MAP_49(F, c, __VA_ARGS__)
#define LAD_MAP_51(F, c, x, ...) F(c, 51, x) LAD_MAP_50(F, c, __VA_ARGS__)
#define LAD_MAP_52(F, c, x, ...) F(c, 52, x) LAD_MAP_51(F, c, __VA_ARGS__)
#define LAD_MAP_53(F, c, x, ...) F(c, 53, x) LAD_MAP_52(F, c, __VA_ARGS__)
#define LAD_MAP_54(F, c, x, ...) F(c, 54, x) LAD_MAP_53(F, c, __VA_ARGS__)
#define LAD_MAP_55(F, c, x, ...) F(c, 55, x) LAD_MAP_54(F, c, __VA_ARGS__)
#define LAD_MAP_56(F, c, x, ...) F(c, 56, x) LAD_MAP_55(F, c, __VA_ARGS__)
#define LAD_MAP_57(F, c, x, ...) F(c, 57, x) LAD_MAP_56(F, c, __VA_ARGS__)
#define LAD_MAP_58(F, c, x, ...) F(c, 58, x) LAD_MAP_57(F, c, __VA_ARGS__)
#define LAD_MAP_59(F, c, x, ...) F(c, 59, x) LAD_MAP_58(F, c, __VA_ARGS__)
#define LAD_MAP_60(F, c, x, ...) F(c, 60, x) LAD_MAP_59(F, c, __VA_ARGS__)
#define LAD_MAP_61(F, c, x, ...) F(c, 61, x) LAD_MAP_60(F, c, __VA_ARGS__)
#define LAD_MAP_62(F, c, x, ...) F(c, 62, x) LAD_MAP_61(F, c, __VA_ARGS__)
#define LAD_MAP_63(F, c, x, ...) F(c, 63, x) LAD_MAP_62(F, c, __VA_ARGS__)
#define LAD_MAP_64(F, c, x, ...) F(c, 64, x) LAD_MAP_63(F, c, __VA_ARGS__)

#endif
