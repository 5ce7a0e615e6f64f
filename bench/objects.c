/* The binary form of objects beside memcpy and Boost.Serialization, on one rank. Decoding includes freeing.
 * Usage: bench-objects [NODES values|pointers]   With arguments it runs Lading alone, to show how it scales. */
#include "boost_peer.h"
#include "race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

typedef struct {
    int64_t id;
    double weight;
    char *name;
} node;
LAD_STRUCT(node, id, weight, LAD_TEXT(name));

typedef node *node_ref;
LAD_POINTER(node_ref);

typedef struct {
    size_t n;
    double *x;
    lad_vec(int) cells;
} mesh;
LAD_STRUCT(mesh, n, LAD_COUNTED(x, n), cells);

typedef struct {
    mesh arrays;
    lad_vec(node) values;
    lad_vec(node_ref) pointers;
    lad_buf source, target;
    lad_vec(lad_byte) bytes;
    char *copy;
} state;

static void encode(void *context) {
    state *s = context;
    require(!lad_encode(s->source, &s->bytes), "encoding");
}

static void decode(void *context) {
    state *s = context;
    require(!lad_decode(&s->bytes, s->target) && !lad_drop(s->target), "decoding");
}

static void copy_bytes(void *context) {
    const state *s = context;
    memcpy(s->copy, s->bytes.data, s->bytes.len);
}

/// A decoder has to allocate, so its fair peer does too.
static void copy_to_new_memory(void *context) {
    const state *s = context;
    char *fresh = malloc(s->bytes.len);
    require(fresh != NULL, "out of memory");
    memcpy(fresh, s->bytes.data, s->bytes.len);
    __asm__ volatile("" : : "r"(fresh) : "memory"); // or the compiler drops a copy that nobody reads
    free(fresh);
}

static void verify(state *s, const char *title) {
    lad_vec(lad_byte) again = {0};
    encode(s);
    require(!lad_decode(&s->bytes, s->target) && !lad_encode(s->target, &again) && !lad_drop(s->target) &&
                again.len == s->bytes.len && memcmp(again.data, s->bytes.data, again.len) == 0,
            title);
    lad_vec_free(&again);
}

static void compare(state *s, const char *title, size_t n, const char *peer, contender *peer_encode,
                    contender *peer_decode) {
    double t[4];
    verify(s, title);
    race(MPI_COMM_SELF, n > 1000000 ? 3 : 7, 4, (contender *[]){encode, peer_encode, decode, peer_decode}, s, t);
    printf("%-18s %9zu %-7s %9.2f %9.2f %6.2f %9.2f %9.2f %6.2f %6.2f\n", title, n, peer, 1e3 * t[0], 1e3 * t[1],
           t[1] / t[0], 1e3 * t[2], 1e3 * t[3], t[3] / t[2], (t[1] + t[3]) / (t[0] + t[2]));
}

static void run_alone(state *s, const char *title, size_t n) {
    double t[2];
    struct rusage usage;
    verify(s, title);
    race(MPI_COMM_SELF, 3, 2, (contender *[]){encode, decode}, s, t);
    getrusage(RUSAGE_SELF, &usage);
    printf("%-18s %9zu: a node takes %.0f ns to encode, %.0f ns to decode, and %.0f bytes at the peak\n", title, n,
           1e9 * t[0] / (double)n, 1e9 * t[1] / (double)n, 1024.0 * (double)usage.ru_maxrss / (double)n);
}

static void name_of(size_t i, char name[32]) {
    snprintf(name, 32, i % 2 ? "node %zu" : "a longer node name %zu", i % 100000000);
}

/// What no decoder can avoid: a block for each node and for each name, which the program may free one by one.
static void allocate_nodes(void *context) {
    const state *s = context;
    node **made = malloc(s->pointers.len * sizeof(node *));
    require(made != NULL, "out of memory");
    for (size_t i = 0; i < s->pointers.len; i++) {
        require((made[i] = malloc(sizeof(node))) != NULL, "out of memory");
        made[i]->name = malloc(i % 2 ? 12 : 26);
    }
    __asm__ volatile("" : : "r"(made) : "memory");
    for (size_t i = 0; i < s->pointers.len; i++) free(made[i]->name), free(made[i]);
    free((void *)made);
}

static void show_allocation(state *s, size_t n) {
    double t[2];
    race(MPI_COMM_SELF, 7, 2, (contender *[]){allocate_nodes, boost_decode}, s, t);
    printf("%-18s %9zu %-34s %9.2f %9.2f %6.2f\n", "their malloc, free", n, "Boost", 1e3 * t[0], 1e3 * t[1],
           t[1] / t[0]);
}

static void arrays(state *s, size_t n) {
    mesh target;
    s->arrays = (mesh){n, filled(n * sizeof(double), 1), {filled(n * sizeof(int), 2), n, n}};
    s->copy = filled(12 * n + 64, 3);
    s->source = lad_object(&s->arrays);
    s->target = lad_object(&target);
    compare(s, "arrays", n, "memcpy", copy_bytes, copy_to_new_memory);
    lad_drop(&s->arrays);
    free(s->copy);
}

static void nodes(state *s, size_t n, bool by_pointer, bool alone) {
    const char *title = by_pointer ? "nodes by pointer" : "nodes in a vector";
    lad_vec(node) values = {0};
    lad_vec(node_ref) pointers = {0};
    for (size_t i = 0; i < n; i++) {
        char name[32];
        name_of(i, name);
        const node made = {(int64_t)i, 0.5 * (double)i, strdup(name)};
        node *block = by_pointer ? malloc(sizeof made) : NULL;
        require(made.name && (block || !by_pointer), "out of memory");
        if (block)
            lad_push(&s->pointers, (node *)memcpy(block, &made, sizeof made));
        else
            lad_push(&s->values, made);
    }

    s->source = by_pointer ? lad_object(&s->pointers) : lad_object(&s->values);
    s->target = by_pointer ? lad_object(&pointers) : lad_object(&values);
    if (alone) {
        run_alone(s, title, n);
    } else {
        boost_prepare(n, by_pointer, name_of);
        compare(s, title, n, "Boost", boost_encode, boost_decode);
        if (by_pointer) show_allocation(s, n);
    }
    lad_drop(s->source);
}

static void compare_all(state *s) {
    printf("%-36s %9s %9s %6s %9s %9s %6s %6s\n", "times in ms", "encode", "peer", "speed", "decode", "peer", "speed",
           "both");
    nodes(s, 1000000, false, false);
    nodes(s, 1000000, true, false);
    for (size_t n = 1000000; n <= 10000000; n *= 10) arrays(s, n);
}

int main(int argc, char **argv) {
    state s = {0};
    lad_init(&argc, &argv);
    if (argc == 3)
        nodes(&s, strtoul(argv[1], NULL, 10), strcmp(argv[2], "pointers") == 0, true);
    else
        compare_all(&s);
    lad_vec_free(&s.bytes);
    return lad_finalize();
}
