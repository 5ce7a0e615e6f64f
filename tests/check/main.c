/* Runs programs of the catalogue, and compares what they report with their entries. The option mode= says how:
 *
 *   each           as they are, which is the default
 *   twice          each as a communicator's first collective, and again after a good one
 *   lad_finalize   one program, whose error comes from lad_finalize
 *   MPI_Finalize   the same between MPI_Init and MPI_Finalize
 *   fatal          one program with the default error handler */
#include "catalogue.h"

#include <fnmatch.h>

int last, marked_lines[2];
int ints[100], more_ints[100];
float floats[100];
lad_group pending;
lad_plan plan;

static const char *mode;

static bool mode_is(const char *name) { return strcmp(mode, name) == 0; }

void expand_pattern(const char *text, char *pattern, size_t room) {
    FILE *out = fmemopen(pattern, room, "w");
    if (!CHECK(out != NULL)) return;
    for (; *text; text++) {
        if (*text != '@')
            fputc(*text, out);
        else if (*++text == 'A' || *text == 'B')
            fprintf(out, "%s.c:%d", test_file(), marked_lines[*text - 'A']);
        else
            fprintf(out, "%d", *text == 'R' ? rank : last);
    }
    fclose(out);
}

static void judge(const program *p, lad_err err) {
    const bool fails = p->code && (p->who == rank || p->who == ALL_RANKS || (p->who == SOME_RANK && err));
    if (!check_code(err, fails ? p->code : LAD_OK, "", __FILE__, __LINE__, "the code") || !fails) return;
    char pattern[512] = "";
    expand_pattern(rank == last && p->message_on_last ? p->message_on_last : p->message, pattern, sizeof pattern);
    const char *message = lad_last_error()->message;
    check_that(fnmatch(pattern, message, 0) == 0, __FILE__, __LINE__, pattern, message);
}

static void take_maximum(int *values, int n) {
    MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

/// The communicator is never freed: a wrong program may leave traffic on it, which its successor would inherit.
static lad_err run(const program *p, bool after_good_call) {
    if (after_good_call) check_context("after a good collective");
    marked_lines[0] = marked_lines[1] = 0;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (after_good_call) CHECK_OK(lad_barrier(comm));
    const lad_err err = p->run();
    take_maximum(marked_lines, 2);
    return err;
}

static void run_and_judge(const program *p, bool after_good_call) {
    const lad_err err = run(p, after_good_call);
    judge(p, err);
    if (p->who != SOME_RANK) return;
    int any_failed = err != LAD_OK;
    take_maximum(&any_failed, 1);
    CHECK(any_failed);
}

/// MPI_Finalize has no Lading code to return, so that is read from the last error.
static void run_to_the_end(const program *p, bool own_mpi) {
    CHECK_OK(run(p, false));
    if (own_mpi) MPI_Finalize();
    const lad_err err = own_mpi ? lad_last_error()->code : lad_finalize();
    program expected = *p;
    if (own_mpi) expected.who = last; // without lad_init, the ranks do not meet
    judge(&expected, err);
}

static bool runs_many(void) { return mode_is("each") || mode_is("twice"); }

void try_program(const program *p) {
    if (runs_many())
        run_and_judge(p, false);
    else
        run_to_the_end(p, mode_is("MPI_Finalize"));
    if (mode_is("twice")) run_and_judge(p, true);
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    mode = test_option("mode", "each");
    if (mode_is("fatal") || mode_is("lad_finalize"))
        lad_init(&argc, &argv);
    else if (CHECK(runs_many() || mode_is("MPI_Finalize")))
        MPI_Init(&argc, &argv);
    else
        return tests_status();
    if (!mode_is("fatal")) MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    job_find_rank();
    last = size - 1;

    tests_run();
    if (runs_many()) MPI_Finalize();
    if (mode_is("fatal")) job_went_on();
    return tests_status();
}
