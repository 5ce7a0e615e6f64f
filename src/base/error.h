/* Raising errors. Code deep down states the cause; the public function then adds who asked, and where. */
#ifndef LAD_BASE_ERROR_H
#define LAD_BASE_ERROR_H

#include <lading/error.h>

/// Makes this the thread's last error.
void lad_set_error(lad_err code, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/// The same for a better account of the last error. It keeps MPI's code, and returns `code`.
lad_err lad_reword_error(lad_err code, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/// Records what MPI returned for the last error.
void lad_set_mpi_code(int mpi_code);

/// Notes that the last error repeats one that another rank reports, so that a fault is printed once.
void lad_mark_secondary(void);
bool lad_is_secondary(void);

enum { LAD_MESSAGE_SIZE = 1024 };

/// A copy of the last error, for a call that goes on after a failure and then returns it.
typedef struct {
    lad_error error;
    char message[LAD_MESSAGE_SIZE];
} lad_saved_error;

void lad_save_error(lad_saved_error *saved);

/// Makes it the last error again, and returns its code.
lad_err lad_restore_error(const lad_saved_error *saved);

/// Puts "'name': " before the last error's cause, and returns `code`.
lad_err lad_blame(lad_err code, const char *name);

/// Puts "file:line: call on rank r: " before the last error's cause. `call` may be NULL, and `rank` negative.
lad_err lad_report(lad_err code, const char *site, const char *call, int rank);

/// What a short path returns for a call that it leaves to the general one.
#define LAD_DECLINED ((lad_err)-1)

#define LAD_FAIL(code, ...) (lad_set_error(code, __VA_ARGS__), (lad_err)(code))

#define LAD_REQUIRE(condition, code, ...)                                          \
    do {                                                                           \
        if (__builtin_expect(!(condition), 0)) return LAD_FAIL(code, __VA_ARGS__); \
    } while (0)

#define LAD_TRY(call)                                                 \
    do {                                                              \
        const lad_err failure_ = (call);                              \
        if (__builtin_expect(failure_ != LAD_OK, 0)) return failure_; \
    } while (0)

#endif
