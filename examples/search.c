/* Breadth-first search of an undirected graph. Prints how many vertices lie at each distance from the source.
 *
 *     mpiexec -n 4 search FILE
 *
 * A line of the file is an edge: two vertex numbers, parted by blanks, a comma or a semicolon. From '#' or '%' on,
 * a line is a comment. The source is the first vertex in the file. Vertex v belongs to rank v % ranks. */
#include "text.h"

#include <inttypes.h>
#include <limits.h>

enum { UNREACHED = INT_MAX - 1 };

/// Every edge is stored twice, once at each end.
typedef struct {
    int64_t from, to;
    int distance; ///< of `from`
} edge;
LAD_STRUCT(edge, from, to, distance);

#define BLANKS L" \t\u00A0"

/// Reads a vertex number, and moves *s past it and the separator that follows.
static bool parse_vertex(wchar_t **s, int64_t *vertex) {
    if (!iswdigit((wint_t) * *s)) return false;
    errno = 0;
    *vertex = wcstoll(*s, s, 10);
    *s += wcsspn(*s, BLANKS);
    if (**s == ',' || **s == ';') *s += 1 + wcsspn(*s + 1, BLANKS);
    return !errno;
}

static bool parse_line(wchar_t *s, lad_vec(edge) *edges) {
    s[wcscspn(s, L"#%")] = 0;
    s += wcsspn(s, BLANKS);
    if (!*s) return true;
    int64_t a, b;
    if (!parse_vertex(&s, &a) || !parse_vertex(&s, &b) || *s) return false;
    return !lad_push(edges, (edge){a, b, UNREACHED}) && !lad_push(edges, (edge){b, a, UNREACHED});
}

static bool read_edges(const char *path, lad_vec(edge) *edges) {
    lad_vec(wchar_t) text = {0};
    bool ok = use_utf8() && read_text(path, &text);
    for (size_t at = 0, number = 1; ok && at < text.len; number++) {
        wchar_t *line = text.data + at, *end = wmemchr(line, '\n', text.len - at);
        at += (size_t)(end - line) + 1;
        *end = 0;
        ok = parse_line(line, edges) ||
             complain("%s:%zu: expected two vertex numbers, or '#' before a comment: %.60ls", path, number, line);
    }
    lad_vec_free(&text);
    return ok && (edges->len || complain("%s: there are no edges", path));
}

static int by_vertex(const void *a, const void *b) {
    const edge *x = a, *y = b;
    return (x->from > y->from) - (x->from < y->from);
}

static void sort(lad_vec(edge) *edges) {
    if (edges->len) qsort(edges->data, edges->len, sizeof(edge), by_vertex);
}

/// Some edge from `vertex`, in sorted edges. A vertex's owner always has one.
static edge *find(const lad_vec(edge) *edges, int64_t vertex) {
    if (!edges->data) abort();
    return bsearch(&(edge){.from = vertex}, edges->data, edges->len, sizeof(edge), by_vertex);
}

/// If `vertex` has not been reached before, records its distance and adds its neighbours to `next`.
static void visit(lad_vec(edge) *edges, int64_t vertex, int distance, lad_vec(int64_t) *next) {
    edge *e = find(edges, vertex);
    if (e->distance != UNREACHED) return;
    while (e > edges->data && e[-1].from == vertex) e--;
    for (; e < edges->data + edges->len && e->from == vertex; e++) {
        e->distance = distance;
        lad_push(next, e->to);
    }
}

/// Collective. Moves every edge to the owner of its first vertex.
static void distribute(MPI_Comm comm, lad_vec(edge) *edges) {
    const int ranks = lad_size(comm);
    lad_vec(int) owners = {0};
    for (size_t i = 0; i < edges->len; i++) lad_push(&owners, (int)(edges->data[i].from % ranks));
    lad_shuffle(comm, edges, &owners, edges);
    sort(edges);
    lad_vec_free(&owners);
}

static void search(MPI_Comm comm, lad_vec(edge) *edges, int64_t source) {
    const int ranks = lad_size(comm);
    lad_vec(int64_t) frontier = {0}, next = {0};
    lad_vec(int) owners = {0};
    if (source % ranks == lad_rank(comm)) lad_push(&frontier, source);
    for (int distance = 0; lad_any(comm, frontier.len > 0); distance++) {
        next.len = owners.len = 0;
        for (size_t i = 0; i < frontier.len; i++) visit(edges, frontier.data[i], distance, &next);
        for (size_t i = 0; i < next.len; i++) lad_push(&owners, (int)(next.data[i] % ranks));
        lad_shuffle(comm, &next, &owners, &frontier, .sparse = true);
    }
    lad_vec_free(&frontier);
    lad_vec_free(&next);
    lad_vec_free(&owners);
}

/// Prints the result, from the whole graph. It is right if every vertex is one step beyond its nearest neighbour.
static bool report(lad_vec(edge) *edges, int64_t source) {
    lad_vec(size_t) at_distance = {0};
    size_t unreached = 0;
    bool ok = true;
    sort(edges);
    for (const edge *e = edges->data, *end = e + edges->len; e < end;) {
        const edge first = *e;
        int expected = first.from == source ? 0 : UNREACHED;
        for (; e < end && e->from == first.from; e++) {
            const int through = find(edges, e->to)->distance + 1;
            if (through < expected) expected = through;
        }
        if (first.distance != expected) ok = complain("vertex %" PRId64 " has the wrong distance", first.from);
        if (expected != UNREACHED && (size_t)expected >= at_distance.len) lad_resize(&at_distance, expected + 1);
        ++*(expected == UNREACHED ? &unreached : &at_distance.data[expected]);
    }
    printf("%zu edges, searched from vertex %" PRId64 "\n", edges->len / 2, source);
    for (size_t d = 0; d < at_distance.len; d++) printf("%8zu at distance %zu\n", at_distance.data[d], d);
    printf("%8zu unreached\n", unreached);
    lad_vec_free(&at_distance);
    return ok;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    const bool is_root = lad_rank(comm) == 0;
    lad_vec(edge) edges = {0}, all = {0};
    bool ok = !is_root || (argc == 2 ? read_edges(argv[1], &edges) : complain("usage: search FILE"));
    if (lad_all(comm, ok)) {
        int64_t source = edges.len ? edges.data[0].from : 0;
        lad_bcast(comm, &source);
        distribute(comm, &edges);
        search(comm, &edges, source);
        lad_gatherv(comm, &edges, &all);
        if (is_root) ok = report(&all, source);
    }
    lad_vec_free(&edges);
    lad_vec_free(&all);
    return finish(ok);
}
