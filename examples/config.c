/* Reads a JSON configuration on rank 0 and broadcasts it. Usage: config FILE, such as data/config.json */
#include "text.h"

typedef struct {
    char *name;
    double at[2];
} probe;
LAD_STRUCT(probe, LAD_TEXT(name), at);

typedef struct {
    char *title;
    unsigned steps;
    double time_step;
    unsigned grid[2];
    bool periodic;
    lad_vec(probe) probes;
    char *restart; ///< a file's name, or NULL
} config;
LAD_STRUCT(config, LAD_TEXT(title), steps, time_step, grid, periodic, probes, LAD_TEXT(restart));

static bool read_config(const char *path, config *c) {
    lad_vec(char) text = {0};
    const bool ok =
        read_bytes(path, &text) && (!lad_decode(&text, lad_object(&*c)) ||
                                    complain("%s is not a configuration\n%s", path, lad_last_error()->message));
    lad_vec_free(&text);
    return ok;
}

/// Collective. Whether this rank's text is the same as rank 0's.
static bool agrees(MPI_Comm comm, const char *text) {
    lad_vec(char) first = {0};
    lad_copy(lad_str(text), &first);
    lad_bcastv(comm, &first);
    const bool same = first.data && strcmp(first.data, text) == 0;
    lad_vec_free(&first);
    return same;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    const int rank = lad_rank(comm), last = lad_size(comm) - 1;

    config c = {0};
    const bool read = rank != 0 || (argc == 2 ? read_config(argv[1], &c) : complain("usage: config FILE"));
    if (!lad_all(comm, read)) return finish(false);
    lad_bcast(comm, lad_object(&c));

    lad_vec(char) json = {0};
    if (lad_encode(lad_object(&c, .format = LAD_JSON), &json)) MPI_Abort(comm, EXIT_FAILURE);
    const bool ok = lad_all(comm, agrees(comm, json.data));
    if (rank == last) printf("%s\n%s\n", json.data, ok ? "every rank has this configuration" : "WRONG");
    lad_vec_free(&json);
    lad_drop(&c);
    return finish(ok);
}
