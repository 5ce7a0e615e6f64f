/* Refusals and failures in calls with a communicator. All ranks make the same mistake, so none is left waiting. */
#include "trial.h"

enum { ROOM = 8 };

static int *there;

BEFORE_EACH(allocate_on_the_device) {
    check_context("%s", aware ? "GPU-aware" : "staged");
    there = gpu_allocate(0, ROOM * sizeof *there);
}

AFTER_EACH(free_on_the_device) { gpu_free(there); }

TEST(refused_forms) {
    const lad_buf device = lad_device(lad_span(there, ROOM));
    int here[ROOM] = {0};
    lad_vec(int) v = {0};
    CHECK_FAILS(lad_send(comm, lad_device(here), next), LAD_ERR_BUFFER, "is not simulated device memory");
    CHECK_FAILS(lad_allreduce(comm, device, lad_device(here), LAD_SUM), LAD_ERR_BUFFER, "is not simulated device");
    CHECK_FAILS(lad_recv(comm, lad_device(&v), prev), LAD_ERR_BUFFER, "a vector cannot be on a device");
    CHECK_FAILS(lad_send(comm, lad_device(lad_value(1)), next), LAD_ERR_BUFFER, "a lad_value cannot be on a device");
    CHECK_FAILS(lad_send(comm, lad_device(lad_object(&rank)), next), LAD_ERR_BUFFER, "an object cannot be on a device");
    CHECK_FAILS(lad_alltoallv(comm, lad_parts(device, lad_device(lad_span(there, size))), &v), LAD_ERR_BUFFER,
                "the counts cannot be on a device");
    CHECK_FAILS(lad_alltoallv(comm, lad_parts_at(device, lad_span(here, size), lad_device(lad_span(there, size))), &v),
                LAD_ERR_BUFFER, "the displacements cannot be on a device");
}

TEST(refused_windows) {
    static const char words[] = "is on a device, but one-sided calls take only the host's memory";
    const lad_buf device = lad_device(lad_span(there, ROOM));
    int here[ROOM] = {0};
    MPI_Win win = MPI_WIN_NULL;
    CHECK_FAILS(lad_win_create(comm, device, &win), LAD_ERR_UNSUPPORTED, words);
    if (!CHECK_OK(lad_win_create(comm, here, &win))) return;
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    CHECK_FAILS(lad_put(win, device, next, 0), LAD_ERR_UNSUPPORTED, words);
    CHECK_FAILS(lad_get(win, device, next, 0), LAD_ERR_UNSUPPORTED, words);
    CHECK_FAILS(lad_accumulate(win, device, next, 0, LAD_SUM), LAD_ERR_UNSUPPORTED, words);
    CHECK_OK(lad_win_free(&win));
}

TEST(refused_rebinding) {
    int here[ROOM], *other = gpu_allocate(1, sizeof here);
    lad_plan plan = {0};
    CHECK_OK(lad_sendrecv(comm, lad_device(lad_span(there, ROOM)), next, here, prev, .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    CHECK_FAILS(lad_rebind(&plan, there, here), LAD_ERR_BUFFER, "which is not memory of simulated device 0");
    CHECK_FAILS(lad_rebind(&plan, there, other), LAD_ERR_BUFFER, "which is not memory of simulated device 0");
    CHECK_FAILS(lad_rebind(&plan, there, there + 1), LAD_ERR_BUFFER, "which is not memory of simulated device 0");
    CHECK_OK(lad_plan_free(&plan));
    gpu_free(other);
}

static lad_err reduce_and_wait(lad_buf b) {
    lad_group group = {0};
    const lad_err err = lad_allreduce(comm, b, b, LAD_SUM, .async = &group);
    return err ? err : lad_wait(&group);
}

static lad_err gather_in_place(lad_buf b) { return lad_allgather(comm, LAD_IN_PLACE, b); }

static lad_err run_plan_once(lad_buf b) {
    lad_plan plan = {0};
    lad_err err =
        lad_sendrecv(comm, lad_slice(b, lad_range(0, 2)), next, lad_slice(b, lad_range(2, 4)), prev, .plan = &plan);
    if (!err) err = lad_commit(comm, &plan);
    if (!err) err = lad_start(&plan);
    if (!err) err = lad_wait(&plan);
    CHECK_OK(lad_plan_free(&plan));
    return err;
}

static void check_failure_at_every_step(lad_err (*call)(lad_buf), lad_buf b) {
    int step = 1;
    for (;; step++) {
        lad_free_staging();
        CHECK(sim.live == 1 && !sim.pending);
        sim_fail_at(step);
        const lad_err err = call(b);
        if (!err) break;
        CHECK_FAILS(err, LAD_ERR_DEVICE, "the GPU was told to fail");
    }
    CHECK(sim_fails() && step > 4); // so no failure was swallowed
    sim_fail_at(0);
}

TEST(failure_at_every_step) {
    const lad_buf strided = lad_slice(lad_device(lad_span((unsigned *)there, ROOM)), lad_step(0, ROOM, 2));
    check_failure_at_every_step(reduce_and_wait, strided);
    check_failure_at_every_step(gather_in_place, strided);
    check_failure_at_every_step(run_plan_once, strided);
}

TEST(explanations) {
    const char *way = aware ? "where MPI takes it" : "and copied through pinned memory of the host";
    const lad_buf device = lad_device(lad_span(there, ROOM));
    CHECK(strstr(lad_explain(device), "contiguous on simulated device 0") && strstr(lad_explain(device), way));
    CHECK(strstr(lad_explain(lad_slice(device, lad_step(0, ROOM, 2))), "packed on simulated device 0"));
}
