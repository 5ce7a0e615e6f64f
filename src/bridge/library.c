#include "bridge/library.h"

lad_library_state lad_library;

bool lad_world_is_running(void) {
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

bool lad_mpi_is_running(void) {
    return lad_library.in_session ? lad_library.stage != LAD_ENDED : lad_world_is_running();
}

lad_err lad_check_comm(MPI_Comm comm) {
    LAD_REQUIRE(comm != MPI_COMM_NULL, LAD_ERR_COMM, "the communicator is MPI_COMM_NULL");
    LAD_REQUIRE(comm, LAD_ERR_COMM, "the communicator is zero: it was never set");
    return LAD_OK;
}

lad_err lad_check_window(MPI_Win win) {
    LAD_REQUIRE(win != MPI_WIN_NULL, LAD_ERR_COMM, "the window is MPI_WIN_NULL");
    LAD_REQUIRE(win, LAD_ERR_COMM, "the window is zero: it was never set");
    return LAD_OK;
}
