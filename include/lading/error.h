/* Error codes and the thread's last error. See docs/errors.md. */
#ifndef LADING_ERROR_H
#define LADING_ERROR_H

#include "detail/config.h"

LAD_BEGIN_

/// LAD_OK or one of the codes below. The numbers never change; new codes are added at the end.
typedef int lad_err;
enum {
    LAD_OK = 0,
    LAD_ERR_ARG,         ///< an argument or option that makes no sense
    LAD_ERR_BUFFER,      ///< a buffer of a form that the call cannot take, or at NULL
    LAD_ERR_SIZE,        ///< sizes that do not agree
    LAD_ERR_TRUNCATE,    ///< a message longer than its buffer
    LAD_ERR_TYPE,        ///< types that do not agree
    LAD_ERR_INDEX,       ///< an index, range or layout outside its buffer
    LAD_ERR_OVERFLOW,    ///< a size that cannot be represented
    LAD_ERR_OVERLAP,     ///< output that overlaps itself or the input
    LAD_ERR_RANGE,       ///< a value that does not fit its stored form
    LAD_ERR_LIMIT,       ///< past one of the stated limits
    LAD_ERR_NO_MEMORY,   ///< an allocation failed
    LAD_ERR_COMM,        ///< a communicator or window that the call cannot take
    LAD_ERR_RANK,        ///< a peer or root that does not exist
    LAD_ERR_TAG,         ///< a tag out of range
    LAD_ERR_OP,          ///< an operation that means nothing for the type
    LAD_ERR_STATE,       ///< a call at the wrong time
    LAD_ERR_SETTING,     ///< a LADING_* variable that is malformed, or differs between ranks
    LAD_ERR_UNSUPPORTED, ///< something that this MPI library or this build cannot do
    LAD_ERR_CANCELLED,   ///< a receive that lad_cancel withdrew
    LAD_ERR_MPI,         ///< MPI itself failed; see lad_error.mpi_code
    LAD_ERR_MISMATCH,    ///< ranks whose calls do not belong together
    LAD_ERR_FORMAT,      ///< an encoded object or a file that is cut off, corrupted or malformed
    LAD_ERR_TIMEOUT,     ///< a call that waited longer than LADING_TIMEOUT
    LAD_ERR_DEVICE,      ///< a GPU or its runtime failed
    LAD_ERR_FILE,        ///< a file that cannot be opened, read or written
    LAD_ERR_PEER_FAILED, ///< a rank that has died
    LAD_ERR_REVOKED,     ///< a communicator that has been revoked
};

typedef struct lad_error {
    lad_err code;
    int mpi_code;        ///< what MPI returned, or 0 if the error is Lading's own
    const char *file;    ///< of the call; "" if it was made without the macros
    int line;            ///< 0 if unknown
    const char *message; ///< one line: "heat.c:41: lad_gather on rank 0: ..."
} lad_error;

/// A short constant description of a code.
const char *lad_strerror(lad_err code);

/// The calling thread's last failure. Successful calls leave it alone. A call that needs MPI while that is not running
/// prints its message, and exits with status 1.
const lad_error *lad_last_error(void);

/// Adds a call site (see LAD_OPTIONS_HEAD_) to the last error if `code` is one, and returns `code`.
lad_err lad_locate(lad_err code, const char *site);

LAD_END_

#endif
