/* Usage: trees-random [trees=N] [first=NUMBER]
 * Random type trees against their type maps, and against MPI. A tree's number is its seed. */
#include "scratch.h"
#include "tree.h"

#include "support/job.h"

#include <stdlib.h>

enum {
    MOST_ITEMS = 3,
    MOST_BYTES = MOST_ITEMS * MOST_ENTRIES * MOST_LEAF_SIZE,
    MARGIN = 64,
    ORIGIN = 4 * MOST_ITEMS * MOST_REACH,
    CANARY = 0xA5,
};

static uint64_t seed;
static MPI_File file;
static unsigned char source[2 * ORIGIN], target[2 * ORIGIN], wanted[2 * ORIGIN], packed[MOST_BYTES + MARGIN];

/// Some items of a type at ORIGIN, and what the type map says about them.
static struct {
    int count;
    size_t size, low, length; ///< the packed size; and the memory that the data spans, with margins
    size_t places[MOST_BYTES];
    unsigned char packed[MOST_BYTES];
    bool overlaps;
} items;

/// Also leaves in `wanted` what unpacking over canaries must give. Bytes that are covered twice get one value.
static void lay_out_items(const type_map *map) {
    size_t low = ORIGIN, high = ORIGIN;
    items.count = 1 + (int)draw(&seed, MOST_ITEMS);
    items.size = 0;
    for (int item = 0; item < items.count; item++) {
        for (size_t i = 0; i < map->n; i++) {
            const size_t first = (size_t)(ORIGIN + item * map_extent(map) + map->entries[i].offset);
            const size_t end = first + (size_t)map->entries[i].leaf->size;
            for (size_t at = first; at < end; at++) items.places[items.size++] = at;
            if (first < low) low = first;
            if (end > high) high = end;
        }
    }
    items.low = low - MARGIN;
    items.length = high + MARGIN - items.low;
    items.overlaps = false;
    memset(wanted + items.low, CANARY, items.length);
    for (size_t i = 0; i < items.size; i++) {
        items.overlaps |= wanted[items.places[i]] != CANARY;
        items.packed[i] = wanted[items.places[i]] = source[items.places[i]];
    }
}

static bool all_canaries(const unsigned char *p, size_t n) { return *p == CANARY && memcmp(p, p + 1, n - 1) == 0; }

static void wipe(void) {
    memset(packed, CANARY, items.size + MARGIN);
    memset(target + items.low, CANARY, items.length);
}

static bool packed_right(void) {
    return memcmp(packed, items.packed, items.size) == 0 && all_canaries(packed + items.size, MARGIN);
}

static bool unpacked_right(void) { return memcmp(target + items.low, wanted + items.low, items.length) == 0; }

static void check_details(const lad_type *type, const type_map *map) {
    lad_type_details info;
    ptrdiff_t low, high;
    if (!CHECK_OK(lad_type_info(type, &info))) return;
    CHECK(info.size == (size_t)map_measure(map, &low, &high));
    CHECK(info.elements == map->n);
    CHECK(info.lb == map->lb && info.extent == map_extent(map));
    CHECK(info.true_lb == low && info.true_extent == high - low);
}

/// A struct of single elements with the map's bounds.
static const lad_type *flatten(const type_map *map) {
    static size_t ones[MOST_ENTRIES];
    static ptrdiff_t displs[MOST_ENTRIES];
    static const lad_type *types[MOST_ENTRIES];
    for (size_t i = 0; i < map->n; i++) {
        ones[i] = 1;
        displs[i] = map->entries[i].offset;
        types[i] = map->entries[i].leaf->type;
    }
    const lad_type *list = NULL, *flat = NULL;
    CHECK_OK(lad_type_struct(map->n, ones, displs, types, &list));
    CHECK_OK(lad_type_resized(list, map->lb, map_extent(map), &flat));
    lad_type_free(&list);
    return flat;
}

/// Spoils a copy of the map in one place, or leaves it alone.
static void mutate(type_map *map) {
    const size_t dice = draw(&seed, map->n ? 8 : 4);
    if (dice == 2) map->lb--;
    if (dice == 3) map->ub++;
    if (dice < 4) return;
    entry *a = &map->entries[draw(&seed, map->n)], *b = &map->entries[draw(&seed, map->n)], old = *a;
    if (dice == 4) a->offset++;
    if (dice == 5) a->leaf = leaf_draw(&seed, a->leaf);
    if (dice == 6) *a = *b, *b = old;
    if (dice == 7) map->n--;
}

static void check_comparisons(const lad_type *type, const type_map *map) {
    static entry entries[MOST_ENTRIES];
    type_map other = *map;
    other.entries = entries;
    for (size_t i = 0; i < map->n; i++) entries[i] = map->entries[i];
    mutate(&other);
    bool matches = other.n == map->n, same_places = other.lb == map->lb && other.ub == map->ub;
    for (size_t i = 0; i < other.n; i++) {
        matches &= entries[i].leaf == map->entries[i].leaf;
        same_places &= entries[i].offset == map->entries[i].offset;
    }
    const lad_type *flat = flatten(&other);
    lad_type_details a, b;
    CHECK(lad_type_matches(type, flat) == matches);
    CHECK(lad_type_equal(type, flat) == (matches && same_places));
    if (CHECK_OK(lad_type_info(type, &a)) && CHECK_OK(lad_type_info(flat, &b)))
        CHECK((memcmp(&a.signature, &b.signature, sizeof a.signature) == 0) == matches);
    lad_type_free(&flat);
}

/// Works backwards, so that a range that spills over its end spoils what is done.
static void check_ranges(lad_buf in, lad_buf out, bool writable) {
    wipe();
    for (size_t end = items.size; end;) {
        const size_t begin = draw(&seed, end);
        CHECK_OK(lad_pack_range(in, begin, end - begin, packed + begin));
        if (writable) CHECK_OK(lad_unpack_range(out, begin, end - begin, items.packed + begin));
        if (begin) CHECK(packed[begin - 1] == CANARY && (items.overlaps || target[items.places[begin - 1]] == CANARY));
        end = begin;
    }
    CHECK(packed_right());
    if (writable) CHECK(unpacked_right());
}

static void check_engine(const lad_type *type) {
    const lad_buf in = lad_raw(source + ORIGIN, items.count, type), out = lad_raw(target + ORIGIN, items.count, type);
    size_t used = SIZE_MAX;
    wipe();
    CHECK_OK(lad_pack(in, packed, .used = &used));
    CHECK(used == items.size && packed_right());
    const lad_err err = lad_unpack(items.packed, out);
    if (err)
        CHECK(err == LAD_ERR_OVERLAP && items.overlaps && all_canaries(target + items.low, items.length));
    else
        CHECK(unpacked_right());
    check_ranges(in, out, !err);
}

static bool mpi_follows_the_map(MPI_Datatype datatype) {
    int written = 0, read = 0;
    wipe();
    if (items.size) MPI_Pack(source + ORIGIN, items.count, datatype, packed, (int)items.size, &written, comm);
    if (written != (int)items.size || !packed_right()) return false;
    if (items.overlaps || !items.size) return true;
    MPI_Unpack(items.packed, written, &read, target + ORIGIN, items.count, datatype, comm);
    return read == written && unpacked_right();
}

static void check_datatype(const lad_type *type, const type_map *map) {
    MPI_Datatype datatype;
    MPI_Aint lb, extent, true_lb, true_extent;
    int bytes;
    ptrdiff_t low, high;
    if (!CHECK_OK(lad_type_to_mpi(type, &datatype))) return;
    MPI_Type_size(datatype, &bytes);
    MPI_Type_get_extent(datatype, &lb, &extent);
    MPI_Type_get_true_extent(datatype, &true_lb, &true_extent);
    CHECK(bytes == map_measure(map, &low, &high) && lb == map->lb && extent == map_extent(map));
    if (bytes) CHECK(true_lb == low && true_extent == high - low);
    CHECK(mpi_follows_the_map(datatype));

    const lad_type *back = NULL;
    CHECK_OK(lad_type_from_mpi(datatype, &back));
    CHECK(lad_type_equal(back, type));
    lad_type_free(&back);
}

static void check_type(const lad_type *type, const type_map *map) {
    lay_out_items(map);
    check_details(type, map);
    check_engine(type);
    check_datatype(type, map);
}

/// MPICH 4.0's MPI-IO takes data without gaps to start at zero when it starts below. Lading does not hide that.
static bool starts_low(const tree *t) {
    ptrdiff_t low, high;
    const ptrdiff_t bytes = map_measure(&t->map, &low, &high);
    bool found = bytes && bytes == high - low && (low < 0 || low < t->map.lb);
    for (ptrdiff_t i = 0; i < tree_children(t); i++) found |= starts_low(t->children[i]);
    return found;
}

static void check_file(const lad_type *type) {
    MPI_Datatype datatype;
    if (!items.size || !CHECK_OK(lad_type_to_mpi(type, &datatype))) return;
    wipe();
    MPI_File_write_at(file, 0, source + ORIGIN, items.count, datatype, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, packed, (int)items.size, MPI_BYTE, MPI_STATUS_IGNORE);
    CHECK(packed_right());
}

static void check_constructed(const tree *t) {
    const lad_type *type = NULL;
    if (!CHECK_OK(tree_build(t, &type))) return;
    check_type(type, &t->map);
    check_comparisons(type, &t->map);
    if (draw(&seed, 8) == 0 && !starts_low(t)) check_file(type); // only some, since files are slow
    lad_type_free(&type);
}

/// Whether MPI can be trusted with its own datatype. Lading's datatypes must be right in these cases too:
/// - with an empty part, Open MPI may ignore the extent, and MPICH may divide by zero;
/// - Open MPI reads forwards when a stride is -1 byte;
/// - Open MPI 5.0 rounds the distance between complex numbers down to a multiple of their size;
/// - MPICH misplaces repeats of a block whose items have a negative extent.
static bool is_tame(const tree *t) {
    bool tame = t->map.n && map_extent(&t->map) >= 0;
    for (size_t i = 0; i < t->map.n; i++) {
        const entry *e = &t->map.entries[i];
        if (e->leaf->size > e->leaf->align) tame &= e->offset % e->leaf->size == 0;
    }
    if (t->kind == VECTOR) tame &= t->stride * map_extent(&t->children[0]->map) != -1;
    if (t->kind == HVECTOR) tame &= t->stride != -1;
    for (ptrdiff_t i = 0; i < tree_children(t); i++) tame &= is_tame(t->children[i]);
    return tame;
}

static void check_decoded(tree *t) {
    MPI_Datatype datatype = tree_build_natively(t);
    const lad_type *type = NULL;
    if (map_is_within(&t->map, 2 * MOST_REACH) && CHECK_OK(lad_type_from_mpi(datatype, &type))) {
        check_type(type, &t->map);
        MPI_Type_commit(&datatype);
        if (is_tame(t)) CHECK(mpi_follows_the_map(datatype));
    }
    lad_type_free(&type);
    MPI_Type_free(&datatype);
}

TEST(random_trees) {
    const size_t count = test_number("trees", 1), first = test_number("first", 0);
    for (size_t i = 0; i < sizeof source; i++) source[i] = (unsigned char)(CANARY + 1 + draw(&seed, 255));
    file = scratch_open();
    size_t done = 0;
    for (; done < count && check_failures < 20; done++) {
        const int before = check_failures;
        seed = first + done;
        check_context("tree %zu", first + done);
        tree *t = tree_draw(&seed);
        check_constructed(t);
        check_decoded(t);
        if (check_failures != before) {
            tree_print(stderr, t);
            fputs("\n", stderr);
        }
        tree_free(t);
    }
    printf("%zu trees, %d failed checks\n", done, check_failures);
    MPI_File_close(&file);
}
