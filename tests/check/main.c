/* Runs programs of the catalogue, and compares what they report with their entries.
 *
 *   test-check each FILE...         all programs in these files
 *   test-check twice FILE...        each as a communicator's first collective, and again after a good one
 *   test-check lad_finalize NAME    one program, whose error comes from lad_finalize
 *   test-check MPI_Finalize NAME    the same between MPI_Init and MPI_Finalize
 *   test-check fatal NAME           one program with the default error handler */
#include "catalogue.h"
#include "support/job.h"

#include <fnmatch.h>

int last, marked_lines[2];
int ints[100], more_ints[100];
float floats[100];
lad_group pending;
lad_plan plan;

static program *programs;

void enlist(program *p) {
    program **end = &programs;
    while (*end) end = &(*end)->next;
    *end = p;
    const char *slash = strrchr(p->file, '/');
    if (slash) p->file = slash + 1;
}

void expect(bool ok, const char *file, int line, const char *what) {
    check_that(ok, file, line, what, lad_last_error()->message);
}

static void fill_in(const program *p, const char *text, FILE *out) {
    for (; *text; text++) {
        if (*text != '@')
            fputc(*text, out);
        else if (*++text == 'A' || *text == 'B')
            fprintf(out, "%s:%d", p->file, marked_lines[*text - 'A']);
        else
            fprintf(out, "%d", *text == 'R' ? rank : last);
    }
}

static void judge(const program *p, lad_err err) {
    const bool fails = p->code && (p->who == rank || p->who == ALL_RANKS || (p->who == SOME_RANK && err));
    if (!check_code(err, fails ? p->code : LAD_OK, "", p->file, 0, "the code") || !fails) return;
    char pattern[512] = "";
    FILE *out = fmemopen(pattern, sizeof pattern, "w");
    if (!CHECK(out != NULL)) return;
    fill_in(p, rank == last && p->message_on_last ? p->message_on_last : p->message, out);
    fclose(out);
    const char *message = lad_last_error()->message;
    check_that(fnmatch(pattern, message, 0) == 0, p->file, 0, pattern, message);
}

static void take_maximum(int *values, int n) {
    MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
}

/// The communicator is never freed: a wrong program may leave traffic on it, which its successor would inherit.
static lad_err run(const program *p, bool after_good_call) {
    check_context("%s%s, rank %d of %d", p->name, after_good_call ? " after a good collective" : "", rank, last + 1);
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

static void run_file(const char *file, bool twice) {
    int count = 0;
    for (const program *p = programs; p; p = p->next) {
        if (strcmp(p->file, file) != 0) continue;
        run_and_judge(p, false);
        if (twice) run_and_judge(p, true);
        count++;
    }
    CHECK(count > 0);
}

/// MPI_Finalize has no Lading code to return, so that is read from the last error.
static void run_to_the_end(const char *name, bool own_mpi) {
    const program *p = programs;
    while (p && strcmp(p->name, name) != 0) p = p->next;
    if (!CHECK(p != NULL)) return;
    CHECK_OK(run(p, false));
    if (own_mpi) MPI_Finalize();
    const lad_err err = own_mpi ? lad_last_error()->code : lad_finalize();
    program expected = *p;
    if (own_mpi) expected.who = last; // without lad_init, the ranks do not meet
    judge(&expected, err);
}

int main(int argc, char **argv) {
    if (!CHECK(argc > 2)) return 1;
    const bool fatal = strcmp(argv[1], "fatal") == 0, own_mpi = !fatal && strcmp(argv[1], "lad_finalize") != 0,
               twice = strcmp(argv[1], "twice") == 0;
    if (own_mpi)
        MPI_Init(&argc, &argv);
    else
        lad_init(&argc, &argv);
    if (!fatal) MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    rank = lad_rank(MPI_COMM_WORLD);
    last = lad_size(MPI_COMM_WORLD) - 1;

    if (twice || strcmp(argv[1], "each") == 0) {
        for (int i = 2; i < argc; i++) run_file(argv[i], twice);
        MPI_Finalize();
    } else {
        run_to_the_end(argv[2], own_mpi);
    }
    if (fatal) puts("the job went on");
    return check_failures != 0;
}
