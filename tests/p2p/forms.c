/* Every buffer form at either end of a message, in every way of making the calls, at seeded random sizes.
 * Each form lays a matrix of ints over a pool, and the whole pool is compared, so a write to a gap shows. */
#include "ring.h"

typedef struct {
    int left, middle, right;
} triple;
LAD_STRUCT(triple, left, middle, right);

enum { LONGEST = 160, POOL = 4 * LONGEST * LONGEST + 8 };

typedef struct {
    ptrdiff_t rows, cols;
    lad_vec(int) pool;
    ptrdiff_t origin, down, across; ///< element (i, j) is pool.data[origin + i * down + j * across]

    // What the forms borrow.
    lad_vec(int) alias[LONGEST];
    lad_buf members[LONGEST];
    short picks[LONGEST];
    const lad_type *type;
} matrix;

static lad_buf placed(matrix *m, lad_buf b, ptrdiff_t origin, ptrdiff_t down, ptrdiff_t across) {
    m->origin = origin;
    m->down = down;
    m->across = across;
    return b;
}

static lad_buf as_span(matrix *m) { return placed(m, lad_span(m->pool.data + 1, m->rows * m->cols), 1, m->cols, 1); }

static lad_buf as_array(matrix *m) { return placed(m, lad_array(m->pool.data, m->rows, m->cols), 0, m->cols, 1); }

static lad_buf as_vector(matrix *m) {
    m->alias[0].data = m->pool.data;
    m->alias[0].len = (size_t)(m->rows * m->cols);
    m->alias[0].cap = m->pool.len;
    return placed(m, lad_buf_of(&m->alias[0]), 0, m->cols, 1);
}

static lad_buf as_strided(matrix *m) {
    const ptrdiff_t shape[] = {m->rows, m->cols}, strides[] = {sizeof(int), (m->rows + 1) * (ptrdiff_t)sizeof(int)};
    return placed(m, lad_strided(m->pool.data, 2, shape, strides), 0, 1, m->rows + 1);
}

static lad_buf as_slice(matrix *m) {
    const lad_buf whole = lad_array(m->pool.data, m->rows, m->cols + 2);
    return placed(m, lad_slice(whole, LAD_ALL, lad_range(1, m->cols + 1)), 1, m->cols + 2, 1);
}

static lad_buf as_reversed(matrix *m) {
    const ptrdiff_t last = 2 * m->rows * m->cols;
    return placed(m, lad_slice(&m->pool, lad_step(last, 0, -2)), last, -2 * m->cols, -2);
}

static lad_buf as_transpose(matrix *m) {
    return placed(m, lad_transpose(lad_array(m->pool.data, m->cols, m->rows)), 0, 1, m->rows);
}

static lad_buf as_permuted(matrix *m) {
    const lad_buf cube = lad_permute(lad_array(m->pool.data, m->cols, 2, m->rows), 1, 2, 0);
    return placed(m, lad_slice(cube, 1, LAD_ALL, LAD_ALL), m->rows, 1, 2 * m->rows);
}

static lad_buf as_field(matrix *m) {
    triple *triples = (triple *)m->pool.data;
    return placed(m, lad_fields(lad_span(triples, m->rows * m->cols), middle), 1, 3 * m->cols, 3);
}

static lad_buf as_pick(matrix *m) {
    for (ptrdiff_t i = 0; i < m->rows; i++) m->picks[i] = (short)(2 * (m->rows - i) - 1);
    const lad_buf b = lad_pick(lad_array(m->pool.data, 2 * m->rows, m->cols), lad_span(m->picks, m->rows));
    return placed(m, b, (2 * m->rows - 1) * m->cols, -2 * m->cols, 1);
}

static lad_buf as_join(matrix *m) {
    for (ptrdiff_t i = 0; i < m->rows; i++) m->members[i] = lad_span(m->pool.data + (m->rows - i) * m->cols, m->cols);
    return placed(m, lad_join(m->members, m->rows), m->rows * m->cols, -m->cols, 1);
}

static lad_buf as_typed(matrix *m) {
    CHECK_OK(lad_type_vector(m->rows, m->cols, m->cols + 1, lad_type_of(int), &m->type));
    return placed(m, lad_typed(&m->pool, 1, m->type), 0, m->cols + 1, 1);
}

static lad_buf as_absolute(matrix *m) {
    MPI_Aint address;
    MPI_Get_address(m->pool.data + 2, &address);
    const size_t length = (size_t)(m->rows * m->cols);
    CHECK_OK(lad_type_hindexed(1, &length, &(ptrdiff_t){address}, lad_type_of(int), &m->type));
    return placed(m, lad_raw(MPI_BOTTOM, 1, m->type), 2, m->cols, 1);
}

static lad_buf as_buckets(matrix *m) {
    for (ptrdiff_t i = 0; i < m->rows; i++) {
        m->alias[i].data = m->pool.data + 2 * i * m->cols;
        m->alias[i].len = m->alias[i].cap = (size_t)m->cols;
    }
    return placed(m, lad_buckets(m->alias, m->rows), 0, 2 * m->cols, 1);
}

typedef lad_buf form(matrix *m);
static form *const forms[] = {as_span,     as_array, as_vector, as_strided, as_slice, as_reversed, as_transpose,
                              as_permuted, as_field, as_pick,   as_join,    as_typed, as_absolute, as_buckets};
enum { INPUTS = sizeof forms / sizeof *forms, OUTPUTS = INPUTS - 1 }; // buckets are input only

static lad_buf lay_out(matrix *m, form *f, ptrdiff_t rows, ptrdiff_t cols) {
    m->rows = rows;
    m->cols = cols;
    lad_type_free(&m->type);
    CHECK_OK(lad_resize(&m->pool, 4 * rows * cols + 8));
    memset(m->pool.data, UNTOUCHED, m->pool.len * sizeof(int));
    return f(m);
}

static void release(matrix *m) {
    lad_type_free(&m->type);
    lad_vec_free(&m->pool);
}

static int *element(const matrix *m, ptrdiff_t k) {
    return &m->pool.data[m->origin + k / m->cols * m->down + k % m->cols * m->across];
}

static void write_values(const matrix *m, int sender) {
    for (ptrdiff_t k = 0; k < m->rows * m->cols; k++) *element(m, k) = sender * POOL + (int)k;
}

/// Wipes the elements as it goes, so that anything left is a stray write.
static bool holds_only_values(const matrix *m, int sender) {
    for (ptrdiff_t k = 0; k < m->rows * m->cols; k++) {
        if (*element(m, k) != sender * POOL + (int)k) return false;
        memset(element(m, k), UNTOUCHED, sizeof(int));
    }
    return untouched(m->pool.data, m->pool.len * sizeof(int));
}

static void blocking(lad_buf in, lad_buf out, lad_status *status) {
    if (rank == 0) CHECK_OK(lad_send(comm, in, next, .async = size == 1 ? &sends : NULL));
    CHECK_OK(lad_recv(comm, out, prev, .status = status));
    if (rank != 0) CHECK_OK(lad_send(comm, in, next));
}

static void in_background(lad_buf in, lad_buf out, lad_status *status) {
    CHECK_OK(lad_recv(comm, out, prev, .status = status, .async = &sends));
    POST(in, next);
}

static void synchronously(lad_buf in, lad_buf out, lad_status *status) {
    CHECK_OK(lad_recv(comm, out, job_any_source(prev), .tag = MPI_ANY_TAG, .status = status, .async = &sends));
    CHECK_OK(lad_send(comm, in, next, .synchronous = true));
}

static void both_ways(lad_buf in, lad_buf out, lad_status *status) {
    CHECK_OK(lad_sendrecv(comm, in, next, out, prev, .status = status));
}

static void both_ways_in_background(lad_buf in, lad_buf out, lad_status *status) {
    CHECK_OK(lad_sendrecv(comm, in, next, out, prev, .status = status, .async = &sends));
}

static void after_probing(lad_buf in, lad_buf out, lad_status *status) {
    bool arrived = false;
    POST(in, next);
    CHECK_OK(lad_probe(comm, prev, status));
    CHECK_OK(lad_try_recv(comm, out, prev, &arrived, .status = status));
    CHECK(arrived);
}

typedef void way(lad_buf in, lad_buf out, lad_status *status);
static way *const ways[] = {blocking, in_background, synchronously, both_ways, both_ways_in_background, after_probing};
enum { WAYS = sizeof ways / sizeof *ways };

/// Mostly small, and now and then past the size from which MPI stops sending eagerly.
static void draw_shape(uint64_t seed, ptrdiff_t *rows, ptrdiff_t *cols) {
    const bool large = draw(&seed, 8) == 0;
    *rows = (ptrdiff_t)(large ? LONGEST - draw(&seed, LONGEST / 2) : draw(&seed, 12));
    *cols = (ptrdiff_t)(large ? LONGEST - draw(&seed, LONGEST) : 1 + draw(&seed, 12));
}

static matrix source, target;

AFTER_EACH(release_the_matrices) {
    release(&source);
    release(&target);
}

TEST(every_pair_of_forms) {
    for (size_t i = 0; i < (size_t)INPUTS * OUTPUTS * WAYS; i += messages_are_slow() ? 29 : size > 1 ? 3 : 1) {
        const size_t from = i % INPUTS, to = i / INPUTS % OUTPUTS, how = i / INPUTS / OUTPUTS;
        ptrdiff_t rows, cols;
        draw_shape(i, &rows, &cols);
        check_context("form %zu to %zu, way %zu, %td x %td", from, to, how, rows, cols);
        const lad_buf in = lay_out(&source, forms[from], rows, cols), out = lay_out(&target, forms[to], rows, cols);
        lad_status status = {0};
        write_values(&source, rank);
        ways[how](in, out, &status);
        CHECK_OK(lad_wait(&sends));
        CHECK(holds_only_values(&target, prev) && holds_only_values(&source, rank));
        CHECK(status.source == prev && status.tag == 0 && status.bytes == (size_t)(rows * cols) * sizeof(int));
    }
}

TEST(every_form_replaced) {
    for (size_t i = 0; i < (size_t)OUTPUTS * 8; i += messages_are_slow() ? 9 : 1) {
        ptrdiff_t rows, cols;
        draw_shape(i, &rows, &cols);
        check_context("case %zu, %td x %td", i, rows, cols);
        const lad_buf b = lay_out(&target, forms[i % OUTPUTS], rows, cols);
        write_values(&target, rank);
        (i % 2 ? both_ways : both_ways_in_background)(b, b, NULL);
        CHECK_OK(lad_wait(&sends));
        CHECK(holds_only_values(&target, prev));
    }
}

/// A shorter message fills the first rows, and leaves the others alone.
TEST(every_form_in_part) {
    for (size_t i = 0; i < (size_t)OUTPUTS * 2; i += messages_are_slow() ? 5 : 1) {
        check_context("case %zu", i);
        const lad_buf in = lay_out(&source, as_span, 4, 7), out = lay_out(&target, forms[i / 2], 9, 7);
        write_values(&source, rank);
        CHECK_OK(lad_sendrecv(comm, in, next, out, prev, .partial = true, .async = i % 2 ? &sends : NULL));
        CHECK_OK(lad_wait(&sends));
        target.rows = source.rows;
        CHECK(holds_only_values(&target, prev));
    }
}
