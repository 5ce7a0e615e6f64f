/* Scenarios: short, right uses of every part of Lading, which the tests here run under stress.
 *
 * Each brings the numbers 0 to n - 1 into a vector or a column of its scene, on any number of ranks, and returns
 * its first error. It frees what it made, also after a failure. Threads may play at once, each with its own scene. */
#ifndef TESTS_ABUSE_SCENE_H
#define TESTS_ABUSE_SCENE_H

#include "support/test.h"

#include <lading.h>

enum { LEAST_N = 10, MOST_N = 1000, MOST_RANKS = 4 };

typedef struct {
    MPI_Comm comm; ///< a periodic Cartesian ring, with MPI_ERRORS_RETURN
    int rank, size, next, prev;
    int n;
    void (*stress)(void); ///< or NULL; runs just before a scenario
    void (*relent)(void); ///< ends that: after it, or sooner if it needs Lading to clean up

    lad_vec(int) out;
    int cells[MOST_N][3];
    int copies;       ///< of the numbers, that `out` is to hold
    bool fills_cells; ///< their middle column
    bool in_steps;    ///< a failure may come after some cells were filled
    int mistake;      ///< the line of the first EXPECT that failed
} scene;

typedef struct {
    const char *name;
    lad_err (*run)(scene *);
    bool needs_mpi;
} scenario;

/// What running a scenario as a case means. Each program defines it.
void try_scenario(const scenario *what);

/// Collective. Gives the scene a ring of its own.
void scene_open(scene *s, MPI_Comm all);
void scene_close(scene *s);

/// Returns what the scenario did wrong, or NULL. After an error, its output must be as it was.
const char *play(const scenario *what, scene *s, int n, lad_err *err);

/* For the scenarios. */

/// A case that is a scenario. Its body is also the function `name`, with the parameter `scene *s`.
#define SCENARIO(name) SCENARIO_(name, true)
#define LOCAL_SCENARIO(name) SCENARIO_(name, false) ///< one that needs no MPI
#define SCENARIO_(name, needs_mpi)                                    \
    static lad_err name(scene *s);                                    \
    TEST(name) { try_scenario(&(scenario){#name, name, needs_mpi}); } \
    static lad_err name(scene *s)

#define EXPECT(s, condition) ((s)->mistake = (s)->mistake || (condition) ? (s)->mistake : __LINE__)

/// Makes the call unless an earlier one has failed.
#define THEN(err, call) ((err) = (err) ? (err) : (call))

typedef struct {
    int number;
    double weight;
} item;
LAD_STRUCT(item, number, weight);

/// The numbers in four forms. Fill them once, before any thread starts.
extern int numbers[MOST_N], grid[MOST_N][2], repeated[MOST_RANKS][MOST_N][2];
extern item items[MOST_N];
void fill_inputs(void);

lad_buf column(const scene *s);          ///< the numbers, with gaps
lad_buf column_for_each(const scene *s); ///< the same, once for each rank
lad_buf into_vector(scene *s, int copies);
lad_buf into_cells(scene *s);

void relent(const scene *s);

#endif
