/* What is refused on a device, and in which words. */
#include "twin.h"

enum { ROWS = 8 };

typedef struct {
    char *name;
} label;
LAD_STRUCT(label, LAD_TEXT(name));

static uint64_t seed;
static int on_host[ROWS], *there;

BEFORE_EACH(allocate_on_the_device) { there = gpu_allocate(0, sizeof on_host); }
AFTER_EACH(free_on_the_device) { gpu_free(there); }

TEST(memory_that_is_elsewhere) {
    char words[64];
    (void)snprintf(words, sizeof words, "is not %s device memory", gpu_space_name);
    int here[ROWS] = {0};
    CHECK_FAILS(lad_copy(lad_device(here), on_host), LAD_ERR_BUFFER, words);
    CHECK_FAILS(lad_copy(on_host, lad_device(here)), LAD_ERR_BUFFER, "it is marked lad_device, but 0x");

    const size_t two = 2;
    const ptrdiff_t to_the_host = (ptrdiff_t)((uintptr_t)here - (uintptr_t)there);
    CHECK_FAILS(lad_copy(lad_device(lad_strided(there, 1, &two, &to_the_host)), lad_span(here + 2, 2)), LAD_ERR_BUFFER,
                to_the_host > 0 ? "which is not memory of" : words);
}

TEST(forms_of_the_host) {
    lad_vec(int) v = {0};
    lad_vec(char) text = {0};
    label named = {NULL};
    CHECK_FAILS(lad_copy(on_host, lad_device(&v)), LAD_ERR_BUFFER, "a vector cannot be on a device");
    CHECK_FAILS(lad_pack(lad_device(lad_value(1)), &text), LAD_ERR_BUFFER, "a lad_value cannot be on a device");
    CHECK_FAILS(lad_encode(lad_device(lad_object(&named)), &text), LAD_ERR_BUFFER, "an object cannot be on a device");
    CHECK_FAILS(lad_encode(lad_object(lad_device(&named)), &text), LAD_ERR_BUFFER, "an object cannot be on a device");
    CHECK_FAILS(lad_pack(lad_device(lad_device(lad_span(there, 1))), &text), LAD_ERR_BUFFER, "only one lad_device");

    const lad_buf with_vector[] = {lad_span(there, 1), lad_buf_of(&v)}, with_value[] = {lad_value(1)};
    CHECK_FAILS(lad_pack(lad_device(lad_join(with_vector, 2)), &text), LAD_ERR_BUFFER,
                "a vector cannot be on a device");
    CHECK_FAILS(lad_pack(lad_device(lad_join(with_value, 1)), &text), LAD_ERR_BUFFER, "a lad_value cannot be on a");
    CHECK(!v.data && !text.len);
}

TEST(misplaced_indices) {
    const lad_buf rows = lad_device(lad_span(there, ROWS)), two = lad_span(on_host, 2);
    const int here[] = {0, ROWS};
    CHECK_FAILS(lad_copy(lad_pick(rows, here), two), LAD_ERR_INDEX, "index number 1 is 8, but there are 8 rows");
    CHECK_FAILS(lad_copy(lad_pick(rows, lad_device(here)), two), LAD_ERR_BUFFER, "its indices are not on its");
    CHECK_FAILS(lad_copy(lad_pick(here, lad_device(lad_span(there, 2))), two), LAD_ERR_BUFFER,
                "its indices are on a device, but it is not");
    CHECK_FAILS(lad_copy(lad_pick(rows, lad_raw((char *)there + 1, 2, &lad_builtin_int)), two), LAD_ERR_TYPE,
                "indices on a device must be aligned");
    CHECK_FAILS(lad_copy(lad_slice(lad_pick(rows, lad_span(there, 2)), 1), lad_span(on_host, 1)), LAD_ERR_BUFFER,
                "the host cannot look up one index");
    CHECK_FAILS(lad_copy(lad_pick(rows, lad_span(there, ROWS)), rows), LAD_ERR_OVERLAP, "lie within the output");
    if (gpu_devices < 2) return;
    int *other = gpu_allocate(1, sizeof here);
    CHECK_FAILS(lad_copy(lad_pick(rows, lad_span(other, 2)), two), LAD_ERR_BUFFER, "its indices are not on its");
    gpu_free(other);
}

/// The rows are the middle third of their memory, so a stray write would show. The list is {2, stray, 5}.
static void check_stray(const lad_type *type, const void *list) {
    const twin t = twin_make(gpu_queue(0, 1), 3 * ROWS * sizeof(int), &seed);
    void *indices = gpu_allocate(0, 3 * type->size);
    gpu_write(t.queue, indices, list, 3 * type->size);
    const lad_buf rows = marked(&t, SUBJECT, lad_span((int *)(void *)t.at[SUBJECT] + ROWS, ROWS));
    const lad_buf picked = lad_pick(rows, lad_device(lad_raw(indices, 3, type)));
    int three[] = {1, 2, 3}, *model = (int *)(void *)t.at[MODEL] + ROWS;
    CHECK_FAILS(lad_copy(three, picked), LAD_ERR_INDEX,
                "'picked': an index in a list on the device is outside its rows");
    model[2] = 1;
    model[5] = 3;
    CHECK(twin_agrees(&t));
    CHECK_FAILS(lad_copy(picked, three), LAD_ERR_INDEX, "is outside its rows");
    CHECK_OK(lad_copy(lad_slice(picked, lad_step(2, -1, -2)), lad_span(three, 2)));
    CHECK_VALUES(int, three, 3, 1);
    gpu_free(indices);
    twin_free(&t);
}

TEST(stray_indices) {
#define CHECK_STRAY(T, stray) check_stray(lad_type_of(T), (const T[]){2, stray, 5})
    CHECK_STRAY(int8_t, -1);
    CHECK_STRAY(uint8_t, ROWS);
    CHECK_STRAY(int16_t, INT16_MIN);
    CHECK_STRAY(uint16_t, 256);
    CHECK_STRAY(int32_t, -1);
    CHECK_STRAY(uint32_t, UINT32_MAX);
    CHECK_STRAY(int64_t, INT64_C(1) << 32);
    CHECK_STRAY(uint64_t, UINT64_MAX);
}

TEST(what_is_allowed) {
    const int values[] = {4, 5, 6};
    lad_vec(int) v = {0};
    lad_buf_details details;
    CHECK_OK(lad_copy(values, lad_device(lad_span(there, 3))));
    CHECK_OK(lad_copy(lad_slice(lad_device(lad_span(there, 3)), lad_step(2, -1, -1)), &v));
    if (CHECK(v.len == 3)) CHECK_VALUES(int, v.data, 6, 5, 4);
    CHECK_OK(lad_copy(lad_device(lad_span((int *)NULL, 0)), &v));
    CHECK(v.len == 0);
    CHECK_OK(lad_buf_info(lad_device(lad_span(there, 3)), &details));
    CHECK(details.on_device && details.contiguous && details.data == there);
    CHECK(strcmp(lad_kernel_name(lad_device(lad_transpose(lad_array(there, 2, 2)))), gpu_space_name) == 0);
    lad_vec_free(&v);
}

/// An object's bytes are only bytes.
TEST(encoded_objects) {
    enum { ROOM = 256 };
    char *memory = gpu_allocate(0, ROOM), name[] = "quay";
    label sent = {name}, received = {NULL};
    size_t used = 0;
    CHECK_OK(lad_encode(lad_object(&sent), lad_device(lad_span(memory, ROOM)), .used = &used));
    if (CHECK_OK(lad_decode(lad_device(lad_span(memory, used)), lad_object(&received))))
        CHECK(strcmp(received.name, name) == 0);
    lad_drop(&received);
    gpu_free(memory);
}
