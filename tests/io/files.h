/* What the tests of files share. Each case runs in an empty folder, on the format that the option `format` names. */
#ifndef TESTS_IO_FILES_H
#define TESTS_IO_FILES_H

#include "support/job.h"

#ifdef WITH_HDF5
#include <lading/hdf5.h>
#endif

bool uses_hdf5(void);

/// lad_save and lad_load, or the same with the dataset "data" of an HDF5 file.
lad_err save_buffer(MPI_Comm on, const char *path, lad_buf b);
lad_err load_buffer(const char *path, lad_buf b, bool convert);
#define SAVE(path, b) save_buffer(comm, path, lad_buf_of(b))
#define LOAD(path, b) load_buffer(path, lad_buf_of(b), false)

/// These are collective.
void enter_folder(void);
void leave_folder(void);
int count_files(void);
bool are_same_files(const char *a, const char *b);
void put_file(const char *path, const void *bytes, size_t n);

#define IN_EMPTY_FOLDERS                   \
    BEFORE_EACH(enter) { enter_folder(); } \
    AFTER_EACH(leave) { leave_folder(); }

typedef struct {
    short level;
    double _Complex wave;
} detail;
LAD_STRUCT(detail, level, wave);

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): the padding is under test
    bool alive;
    double position[3];
    void *cache;
    int id;
    char name[6];
    detail details[2];
    float stress[2][2];
} particle;
LAD_STRUCT(particle, alive, position, LAD_SKIP(cache), id, name, details, stress);

/// Its padding is not zero. peer.py makes the same.
particle particle_number(int i);
bool is_particle(const particle *p, int i);

#endif
