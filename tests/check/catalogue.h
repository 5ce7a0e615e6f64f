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

typedef struct {
    lad_err (*run)(void);
    catcher caught;
    int who;
    lad_err code;
    /// The whole message. * stands for any text, @A and @B for the marked calls' file and line, @R for the rank that
    /// got the error and @L for the last rank.
    const char *message;
    const char *message_on_last; ///< where that differs
} program;

/// Replaces the @ signs in such a message.
void expand_pattern(const char *text, char *pattern, size_t room);

/// Runs the program, and compares what it reports with its entry.
void try_program(const program *p);

/// A case that is a program, whose body follows. The other arguments are the fields from `caught` on.
#define WRONG(name, ...) PROGRAM_(TEST, name, __VA_ARGS__)
#define WRONG_ALONE(name, ...) PROGRAM_(TEST_ALONE, name, __VA_ARGS__)
#define PROGRAM_(CASE, name, ...)                                     \
    static lad_err name(void);                                        \
    CASE(name) { try_program(&(program){.run = name, __VA_ARGS__}); } \
    static lad_err name(void)

#define CORRECT(name) WRONG(name, NOT_AT_ALL, ALL_RANKS, LAD_OK, "")

/// Marks a call whose line the message must name.
extern int marked_lines[2];
#define A(...) (marked_lines[0] = __LINE__, __VA_ARGS__)
#define B(...) (marked_lines[1] = __LINE__, __VA_ARGS__)

#endif
