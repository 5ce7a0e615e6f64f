/* Mistakes that must not compile. Each is switched on alone; its comment is a regular expression for the first error.
 */
#include <lading.h>

typedef struct {
    double x, y;
} point;
LAD_STRUCT(point, x, y);

typedef struct {
    char bytes[LAD_MAX_VALUE + 1];
} big;
LAD_STRUCT(big, bytes);

typedef struct {
    int a, b, c;
} trio;

#ifdef FORGOTTEN_FIELD // trio: a field before c is missing: list it, or leave it out with LAD_SKIP
LAD_STRUCT(trio, a, c);
#endif
#ifdef FORGOTTEN_FIRST_FIELD // a field before b is missing
LAD_STRUCT(trio, b, c);
#endif
#ifdef FORGOTTEN_LAST_FIELD // a field at the end is missing
LAD_STRUCT(trio, a, b);
#endif
#ifdef FIELD_LISTED_TWICE // duplicate case
LAD_STRUCT(trio, a, b, c, b);
#endif
#ifdef MISSPELT_FIELD // no member named .dd
LAD_STRUCT(trio, a, b, c, dd);
#endif
#ifdef POINTER_FIELD // pointer
typedef struct {
    double *x;
} holder;
LAD_STRUCT(holder, x);
#endif
#ifdef UNDESCRIBED_FIELD // outer.inner: describe its type first with LAD_STRUCT
typedef struct {
    trio inner;
} outer;
LAD_STRUCT(outer, inner);
#endif
#ifdef FLEXIBLE_ARRAY // leave_a_flexible_array_member_out_of_LAD_STRUCT
typedef struct {
    int n;
    double x[];
} series;
LAD_STRUCT(series, n, x);
#endif
#ifdef WRONG_OPERATION // by_value must be void by_value.point .left, const point .right.
point by_value(point left, point right);
LAD_OP(merge, point, by_value);
#endif

void mistakes(MPI_Comm comm, double *p, double parameter[4], double x) {
    double a[4] = {0};
    const double fixed[4] = {0};
    point points[2] = {{0, 0}};
    lad_vec(double) v = {0};

#ifdef BARE_POINTER // p is a bare pointer, which has no length: write lad_span
    lad_send(comm, p, 1);
#endif
#ifdef GRID_BY_VALUE // lad_on takes the address of a lad_grid or a lad_index_map first
    lad_grid g = {0};
    lad_halo(comm, lad_on(g, p));
#endif
#ifdef VALUE_ON_A_GRID // x is a value
    lad_halo(comm, lad_on(&(lad_grid){0}, x));
#endif
#ifdef ARRAY_PARAMETER // parameter is a bare pointer
    lad_bcast(comm, parameter);
#endif
#ifdef POINTER_IN_A_FORM // p is a bare pointer
    lad_send(comm, lad_slice(p, 0), 1);
#endif
#ifdef ADDRESS_OF_AN_ELEMENT // could mean one element or many: write lad_span
    lad_send(comm, &a[1], 1);
#endif
#ifdef ADDRESS_OF_A_POINTER // the elements of &p are pointers
    lad_send(comm, &p, 1);
#endif
#ifdef PLAIN_VALUE // x is a value: write &x or lad_value
    lad_send(comm, x, 1);
#endif
#ifdef VECTOR_BY_VALUE // v is a value: write &x
    lad_send(comm, v, 1);
#endif
#ifdef ARRAY_OF_VECTORS // is an array of vectors: write lad_buckets
    lad_vec(double) vecs[2] = {{0}};
    lad_alltoallv(comm, vecs, &v);
#endif
#ifdef BUCKETS_OF_NUMBERS // lad_buckets takes an array of lad_vec
    lad_alltoallv(comm, lad_buckets(a, 4), &v);
#endif
#ifdef UNDESCRIBED_STRUCT // the type of &t is unknown: describe it with LAD_STRUCT
    trio t = {0};
    lad_send(comm, &t, 1);
#endif
#ifdef UNDESCRIBED_TYPE // this type is unknown: describe it with LAD_STRUCT
    lad_type_name(lad_type_of(trio));
#endif
#ifdef CONST_OUTPUT // fixed is const and cannot be an output
    lad_recv(comm, fixed, 0);
#endif
#ifdef CONST_RESULT // fixed is const and cannot be an output
    lad_allreduce(comm, a, fixed, LAD_SUM);
#endif
#ifdef LITERAL_OUTPUT // text.* is const and cannot be an output
    lad_recv(comm, "text", 0);
#endif
#ifdef UNNAMED_OPTION // options are named, as in .tag = 1
    lad_bcast(comm, a, 2);
#endif
#ifdef OPTION_OF_ANOTHER_CALL // no member named .root|designator .root
    lad_send(comm, a, 1, .root = 0);
#endif
#ifdef BIG_VALUE // too big for lad_value: name it and write &x
    lad_send(comm, lad_value((big){{0}}), 1);
#endif
#ifdef POINTER_AS_VALUE // lad_value takes a number or a described struct
    lad_send(comm, lad_value(p), 1);
#endif
#ifdef SUM_OF_AN_ARRAY // for an array, write lad_allreduce
    lad_sum(comm, a);
#endif
#ifdef FLOAT_SIZE // invalid operands.*double
    lad_send(comm, lad_span(p, 2.5), 1);
#endif
#ifdef FLOAT_INDEX // invalid operands.*double
    lad_send(comm, lad_slice(a, x), 1);
#endif
#ifdef MPI_OPERATION // write LAD_SUM for MPI_SUM, LAD_MAX for MPI_MAX
    lad_allreduce(comm, &x, &x, MPI_MAX);
#endif
#ifdef MPI_OPERATION_IN_A_SCAN // this is an MPI_Op
    MPI_Op op = MPI_SUM;
    lad_scan(comm, &x, &x, op);
#endif
#ifdef MPI_OPERATION_IN_A_WINDOW // this is an MPI_Op
    lad_accumulate(MPI_WIN_NULL, &x, 0, 0, MPI_REPLACE);
#endif
#if !defined(__clang__) && __GNUC__ < 12 // where the next two are only warnings
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#endif
#ifdef STATUS_OF_MPI // lad_status .*MPI_Status
    MPI_Status status;
    lad_recv(comm, a, 0, .status = &status);
#endif
#ifdef PLAN_AS_A_GROUP // lad_group .*lad_plan
    lad_plan plan = {0};
    lad_send(comm, a, 0, .async = &plan);
#endif
#ifdef GROUP_AS_A_PLAN // lad_plan .*lad_group
    lad_group group = {0};
    lad_halo(comm, a, .plan = &group);
#endif
#ifdef IN_PLACE_OF_MPI // write LAD_IN_PLACE for MPI_IN_PLACE
    lad_allreduce(comm, MPI_IN_PLACE, a, LAD_SUM);
#endif
#ifdef NULL_BUFFER // LAD_NONE for NULL
    lad_gather(comm, a, NULL);
#endif
#ifdef SPAN_OF_VOID // is a void .: cast it, or write lad_bytes
    lad_send(comm, lad_span((void *)p, 2), 1);
#endif
#ifdef UNDESCRIBED_VECTOR // describe_the_element_type_with_LAD_STRUCT
    lad_vec(trio) trios = {0};
    lad_push(&trios, (trio){0});
    lad_send(comm, &trios, 1);
#endif
#ifdef DESCRIPTION_IN_A_FUNCTION // describe trio at file scope
    LAD_STRUCT(trio, a, b, c);
#endif
#ifdef BARE_COMPOUND_LITERAL // put a compound literal in parentheses
    lad_send(comm, (int[]){1, 2, 3}, 1);
#endif
#ifdef BARE_COMPOUND_LITERAL_AS_INPUT // put a compound literal in parentheses
    lad_allreduce(comm, (double[]){1, 2, 3, 4}, a, LAD_SUM);
#endif

    // The same arguments, used rightly.
    const lad_buf all[] = {lad_span(p, 2),    lad_span(parameter, 4), lad_value(x),  lad_buf_of(a),
                           lad_buf_of(fixed), lad_fields(points, x),  lad_buf_of(&v)};
    lad_send(comm, lad_join(all, 7), 1);
}
