/* How a program enters the catalogue. Each is a function that every rank runs, and that returns the rank's result. */
#ifndef TESTS_CHECK_CATALOGUE_H
#define TESTS_CHECK_CATALOGUE_H

#include "support/job.h"

/* `comm` is new for each program. */
extern int last; ///< the highest rank

typedef struct {
    int id;
    float mass;
} id_first;
LAD_STRUCT(id_first, id, mass);

typedef struct {
    float mass;
    int id;
} mass_first;
LAD_STRUCT(mass_first, mass, id);

/// Buffers whose values do not matter. They outlive the operations that a failure leaves running.
extern int ints[100], more_ints[100];
extern float floats[100];
extern lad_group pending;
extern lad_plan plan;

typedef enum {
    NOT_AT_ALL, ///< the program is correct
    LOCALLY,    ///< with or without LADING_CHECK
    BY_CHECK,
} catcher;

/// Who gets the error, unless it is one given rank. The others must succeed.
enum { ALL_RANKS = -1, SOME_RANK = -2 };

typedef struct program {
    const char *file, *name;
    lad_err (*run)(void);
    catcher caught;
    int who;
    lad_err code;
    /// The whole message. * stands for any text, @A and @B for the marked calls' file and line, @R for the rank that
    /// got the error and @L for the last rank.
    const char *message;
    const char *message_on_last; ///< where that differs
    struct program *next;
} program;

void enlist(program *p);

/// Defines the function `name`, whose body follows. The other arguments are the fields from `caught` on.
#define WRONG(name, ...)                                                       \
    static lad_err name(void);                                                 \
    __attribute__((constructor)) static void enlist_##name(void) {             \
        static program p = {__FILE__, #name, name, __VA_ARGS__, .next = NULL}; \
        enlist(&p);                                                            \
    }                                                                          \
    static lad_err name(void)

#define CORRECT(name) WRONG(name, NOT_AT_ALL, ALL_RANKS, LAD_OK, "")

/// Marks a call whose line the message must name.
extern int marked_lines[2];
#define A(...) (marked_lines[0] = __LINE__, __VA_ARGS__)
#define B(...) (marked_lines[1] = __LINE__, __VA_ARGS__)

/// For what a program asserts besides its result.
void expect(bool ok, const char *file, int line, const char *what);
#define EXPECT(...) expect((__VA_ARGS__), __FILE__, __LINE__, __extension__ #__VA_ARGS__)
#define MUST(...) expect((__VA_ARGS__) == LAD_OK, __FILE__, __LINE__, __extension__ #__VA_ARGS__)

#endif
