/* What only HDF5 files have: names, groups, objects, and handles that the program made. */
#include "files.h"

#include <stdlib.h>
#include <unistd.h>

IN_EMPTY_FOLDERS

typedef struct {
    char *title;
    int steps;
} settings;
LAD_STRUCT(settings, LAD_TEXT(title), steps);

TEST(a_checkpoint_has_many_parts) {
    hid_t file;
    settings s = {rank ? "not this" : "\"ü\"", 5 + rank}, back = {0};
    double x = 0;
    CHECK_OK(lad_h5_create(comm, "a.h5", &file));
    CHECK_OK(lad_h5_write(comm, file, "step/größe/x", lad_value(rank + 0.5)));
    const hid_t group = H5Gopen2(file, "step", H5P_DEFAULT);
    CHECK_OK(lad_h5_write(comm, group, "y", &rank));
#ifdef WITH_JSON
    CHECK_OK(lad_h5_write(comm, group, "settings", lad_object(&s)));
#endif
    CHECK_FAILS(lad_h5_close(comm, &file), LAD_ERR_STATE, "1 of them are open");
    CHECK(H5Gclose(group) >= 0 && access("a.h5", F_OK) != 0);
    CHECK(!lad_h5_close(comm, &file) && file == H5I_INVALID_HID && count_files() == 1);

    CHECK_OK(lad_h5_open(comm, "a.h5", &file));
    CHECK(!lad_h5_read(comm, file, "/step/größe/x", &x) && x == rank + 0.5);
#ifdef WITH_JSON
    CHECK(!lad_h5_read(comm, file, "step/settings", lad_object(&back)) && back.steps == 5 &&
          strcmp(back.title, "\"ü\"") == 0);
    CHECK_OK(lad_drop(&back));
#endif
    CHECK_FAILS(lad_h5_read(comm, file, "step/größe/x", lad_object(&back)), size > 1 ? LAD_ERR_SIZE : LAD_ERR_TYPE,
                "string of JSON");
    CHECK_FAILS(lad_h5_read(comm, file, "absent/x", &x), LAD_ERR_FILE,
                "'a.h5': 'absent/x': the file has no such dataset");
    CHECK_FAILS(lad_h5_read(comm, file, "step", &x), LAD_ERR_FILE, "not a dataset");
    CHECK_FAILS(lad_h5_write(comm, file, "z", &x), LAD_ERR_FILE, "no write intent");
    if (size > 1)
        CHECK_FAILS(lad_h5_read(comm, file, "x", rank ? lad_buf_of(&x) : lad_object(&s)), LAD_ERR_MISMATCH,
                    "an object");
    CHECK_OK(lad_h5_close(comm, &file));
    CHECK_FAILS(lad_h5_read(comm, file, "x", &x), LAD_ERR_ARG, "no open file");
    CHECK(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) == 0);
}

TEST(a_checkpoint_that_lacks_a_part_replaces_nothing) {
    hid_t file;
    int back = 0;
    CHECK_OK(SAVE("a.h5", lad_value(1)));
    CHECK(!lad_h5_create(comm, "a.h5", &file) && !lad_h5_write(comm, file, "data", lad_value(2)));
    CHECK_FAILS(lad_h5_write(comm, file, "data", lad_value(3)), LAD_ERR_FILE,
                "'a.h5': 'data': the file has that name already");
    CHECK_FAILS(lad_h5_close(comm, &file), LAD_ERR_FILE, "left as it was, since a write has failed");
    CHECK(!LOAD("a.h5", &back) && back == 1 && count_files() == 1);
}

TEST(a_write_to_a_closed_group_spoils_the_checkpoint) {
    hid_t file;
    CHECK_OK(lad_h5_create(comm, "a.h5", &file));
    CHECK_FAILS(lad_h5_write(comm, H5I_INVALID_HID, "data", &rank), LAD_ERR_ARG, "no open file or group");
    CHECK_FAILS(lad_h5_close(comm, &file), LAD_ERR_ARG, "a write has failed");
    CHECK(count_files() == 0);
}

#ifdef WITH_JSON
TEST(an_object_is_read_through_a_link_to_another_file) {
    hid_t file;
    int back = 0;
    CHECK(!lad_h5_create(comm, "part.h5", &file) && !lad_h5_write(comm, file, "n", lad_object(&size)) &&
          !lad_h5_close(comm, &file));
    CHECK_OK(lad_h5_create(comm, "all.h5", &file));
    CHECK(H5Lcreate_external("part.h5", "/n", file, "n", H5P_DEFAULT, H5P_DEFAULT) >= 0 && !lad_h5_close(comm, &file));
    CHECK(!lad_h5_open(comm, "all.h5", &file) && !lad_h5_read(comm, file, "n", lad_object(&back)) && back == size);
    CHECK_OK(lad_h5_close(comm, &file));
}
#endif

TEST(the_program_may_open_the_file) {
    int back = -1;
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL);
    hid_t file = H5Fcreate("a.h5", H5F_ACC_EXCL, H5P_DEFAULT, access);
    CHECK(!lad_h5_write(comm, file, "data", &rank) && H5Fclose(file) >= 0 && H5Pclose(access) >= 0);
    MPI_Barrier(comm);
    file = H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    CHECK(!lad_h5_read(comm, file, "data", &back) && back == rank);
    if (size > 1) CHECK_FAILS(lad_h5_write(comm, file, "more", &rank), LAD_ERR_COMM, "not open for MPI-IO");
    CHECK_OK(lad_h5_close(comm, &file));
}

TEST_ALONE(a_file_is_never_closed) {
    job_begin(MPI_THREAD_SINGLE);
    hid_t file;
    CHECK_OK(lad_h5_create(comm, "unclosed.h5", &file));
    job_end();
}
