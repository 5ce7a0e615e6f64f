#include "calls.h"

#include <math.h>
#include <string.h>

MPI_Comm given_comm;
MPI_Win given_win;
lad_group busy_group;
lad_plan idle_plan, running_plan;

static const int in[2] = {1, 2}, ranks[2];
static int out[2];
static double reals[2];
static bool flag;
static lad_status status;
static lad_group group;
static lad_plan plan;
static lad_grid grid;
static lad_index_map map;
static MPI_Win new_win;
static MPI_Datatype datatype;
static const lad_type *type;
static lad_mpi_buf mpi_buf;

bool outputs_are_intact(void) { return !out[0] && !out[1] && !group.state && !plan.state && !type && !mpi_buf.data; }

#define C given_comm
#define W given_win

/// For the calls that return no code: whether the expression left a new last error.
#define SETS_ERROR(expression) \
    (lad_reserve(&(lad_vec(int)){0}, -1), (expression) && lad_last_error()->code != LAD_ERR_ARG)

// A suffix tells apart the ways into one call: the short paths, groups, plans, and the functions behind macros.
#define CALLS(X)                                                                                               \
    X(COMMUNICATOR, rank, , lad_rank(C) == -1)                                                                 \
    X(COMMUNICATOR, rank, _function, (lad_rank)(C) == -1)                                                      \
    X(COMMUNICATOR, size, , lad_size(C) == -1)                                                                 \
    X(COMMUNICATOR, size, _function, (lad_size)(C) == -1)                                                      \
    X(COMMUNICATOR, send, , lad_send(C, in, 0))                                                                \
    X(COMMUNICATOR, send, _view, lad_send(C, lad_slice(in, 1), 0))                                             \
    X(COMMUNICATOR, send, _async, lad_send(C, in, 0, .async = &group))                                         \
    X(COMMUNICATOR, send, _plan, lad_send(C, in, 0, .plan = &plan))                                            \
    X(COMMUNICATOR, recv, , lad_recv(C, out, 0))                                                               \
    X(COMMUNICATOR, recv, _view, lad_recv(C, lad_slice(out, 1), 0))                                            \
    X(COMMUNICATOR, sendrecv, , lad_sendrecv(C, in, 0, out, 0))                                                \
    X(COMMUNICATOR, try_recv, , lad_try_recv(C, out, 0, &flag))                                                \
    X(COMMUNICATOR, probe, , lad_probe(C, 0, &status))                                                         \
    X(COMMUNICATOR, barrier, , lad_barrier(C))                                                                 \
    X(COMMUNICATOR, bcast, , lad_bcast(C, out))                                                                \
    X(COMMUNICATOR, bcast, _object, lad_bcast(C, lad_object(out)))                                             \
    X(COMMUNICATOR, bcastv, , lad_bcastv(C, out))                                                              \
    X(COMMUNICATOR, gather, , lad_gather(C, in, out))                                                          \
    X(COMMUNICATOR, gatherv, , lad_gatherv(C, in, out))                                                        \
    X(COMMUNICATOR, allgather, , lad_allgather(C, in, out))                                                    \
    X(COMMUNICATOR, allgatherv, , lad_allgatherv(C, in, out))                                                  \
    X(COMMUNICATOR, scatter, , lad_scatter(C, in, out))                                                        \
    X(COMMUNICATOR, scatterv, , lad_scatterv(C, in, out))                                                      \
    X(COMMUNICATOR, alltoall, , lad_alltoall(C, in, out))                                                      \
    X(COMMUNICATOR, alltoallv, , lad_alltoallv(C, in, out))                                                    \
    X(COMMUNICATOR, neighbor_allgather, , lad_neighbor_allgather(C, in, out))                                  \
    X(COMMUNICATOR, neighbor_allgatherv, , lad_neighbor_allgatherv(C, in, out))                                \
    X(COMMUNICATOR, neighbor_alltoall, , lad_neighbor_alltoall(C, in, out))                                    \
    X(COMMUNICATOR, neighbor_alltoallv, , lad_neighbor_alltoallv(C, in, out))                                  \
    X(COMMUNICATOR, shuffle, , lad_shuffle(C, in, ranks, out))                                                 \
    X(COMMUNICATOR, reduce, , lad_reduce(C, in, out, LAD_SUM))                                                 \
    X(COMMUNICATOR, allreduce, , lad_allreduce(C, in, out, LAD_SUM))                                           \
    X(COMMUNICATOR, allreduce, _view, lad_allreduce(C, lad_transpose(in), out, LAD_SUM))                       \
    X(COMMUNICATOR, scan, , lad_scan(C, in, out, LAD_SUM))                                                     \
    X(COMMUNICATOR, exscan, , lad_exscan(C, in, out, LAD_SUM))                                                 \
    X(COMMUNICATOR, reduce_scatter, , lad_reduce_scatter(C, in, out, LAD_SUM))                                 \
    X(COMMUNICATOR, sum, , lad_sum(C, 1) == 0)                                                                 \
    X(COMMUNICATOR, min, , lad_min(C, 1) == 0)                                                                 \
    X(COMMUNICATOR, max, , lad_max(C, 1) == 0)                                                                 \
    X(COMMUNICATOR, all, , !lad_all(C, true))                                                                  \
    X(COMMUNICATOR, any, , !lad_any(C, true))                                                                  \
    X(COMMUNICATOR, commit, , lad_commit(C, &plan))                                                            \
    X(COMMUNICATOR, halo, , lad_halo(C, out))                                                                  \
    X(COMMUNICATOR, halo_reduce, , lad_halo_reduce(C, out, LAD_SUM))                                           \
    X(COMMUNICATOR, grid_create, , lad_grid_create(C, in, &grid))                                              \
    X(COMMUNICATOR, grid_adopt, , lad_grid_adopt(C, ranks, in, &grid))                                         \
    X(COMMUNICATOR, index_map_create, , lad_index_map_create(C, 3, in, &map))                                  \
    X(COMMUNICATOR, index_map_adopt, , lad_index_map_adopt(C, in, in, &map))                                   \
    X(COMMUNICATOR, redistribute, , lad_redistribute(C, lad_on(&map, in), lad_on(&map, out)))                  \
    X(COMMUNICATOR, collect, , lad_collect(C, lad_on(&map, in), out))                                          \
    X(COMMUNICATOR, distribute, , lad_distribute(C, in, lad_on(&map, out)))                                    \
    X(COMMUNICATOR, exact_sum, , isnan(lad_exact_sum(C, reals)))                                               \
    X(COMMUNICATOR, exact_dot, , isnan(lad_exact_dot(C, reals, reals)))                                        \
    X(COMMUNICATOR, exact_sums, , lad_exact_sums(C, lad_join(NULL, 0), lad_span(reals, 0)))                    \
    X(COMMUNICATOR, exact_dots, , lad_exact_dots(C, lad_join(NULL, 0), lad_join(NULL, 0), lad_span(reals, 0))) \
    X(COMMUNICATOR, sort, , lad_sort(C, out))                                                                  \
    X(COMMUNICATOR, sort_by, , lad_sort_by(C, out, in))                                                        \
    X(COMMUNICATOR, balance, , lad_balance(C, out))                                                            \
    X(COMMUNICATOR, balance_by, , lad_balance_by(C, out, in))                                                  \
    X(COMMUNICATOR, save, , lad_save(C, "absent/a", in))                                                       \
    X(COMMUNICATOR, load, , lad_load(C, "absent/a", out))                                                      \
    X(COMMUNICATOR, file_info, , lad_file_info(C, "absent/a", &(lad_file_details){0}))                         \
    X(COMMUNICATOR, win_create, , lad_win_create(C, out, &new_win))                                            \
    X(COMMUNICATOR, win_adopt, , lad_win_adopt(C, out, W))                                                     \
    X(COMMUNICATOR, win_allocate, , lad_win_allocate(C, 1, &(int *){NULL}, &new_win))                          \
    X(COMMUNICATOR, revoke, , lad_revoke(C))                                                                   \
    X(COMMUNICATOR, shrink, , lad_shrink(C, &(MPI_Comm){MPI_COMM_NULL}))                                       \
    X(WINDOW, get_accumulate, , lad_get_accumulate(W, in, out, 0, 0, LAD_SUM))                                 \
    X(WINDOW, fetch_op, , lad_fetch_op(W, lad_span(in + 0, 1), lad_span(out + 0, 1), 0, 0, LAD_SUM))           \
    X(WINDOW, compare_swap, ,                                                                                  \
      lad_compare_swap(W, lad_span(in + 0, 1), lad_span(in + 1, 1), lad_span(out + 0, 1), 0, 0))               \
    X(WINDOW, put, , lad_put(W, in, 0, 0))                                                                     \
    X(WINDOW, get, , lad_get(W, out, 0, 0))                                                                    \
    X(WINDOW, accumulate, , lad_accumulate(W, in, 0, 0, LAD_SUM))                                              \
    X(NO_HANDLE, finalize, , lad_finalize())                                                                   \
    X(NO_HANDLE, processor_name, , !*lad_processor_name())                                                     \
    X(NO_HANDLE, wtime, , SETS_ERROR(lad_wtime() == 0))                                                        \
    X(NO_HANDLE, start, , lad_start(&idle_plan))                                                               \
    X(NO_HANDLE, execute, , lad_execute(&idle_plan))                                                           \
    X(NO_HANDLER, type_to_mpi, , lad_type_to_mpi(lad_type_of(int), &datatype))                                 \
    X(NO_HANDLER, type_from_mpi, , lad_type_from_mpi(MPI_INT, &type))                                          \
    X(NO_HANDLER, buf_to_mpi, , lad_buf_to_mpi(in, &mpi_buf))                                                  \
    X(NO_HANDLER, explain, , SETS_ERROR(!strstr(lad_explain(in), "bytes")))                                    \
    X(START, init, , lad_init(NULL, NULL))                                                                     \
    X(OPEN_WORK, wait, , lad_group_wait(&busy_group))                                                          \
    X(OPEN_WORK, test, , lad_group_test(&busy_group, &flag))                                                   \
    X(OPEN_WORK, wait_any, , !lad_wait_any(&busy_group, &status))                                              \
    X(OPEN_WORK, test_any, , !lad_test_any(&busy_group, &status))                                              \
    X(OPEN_WORK, cancel, , lad_cancel(&busy_group))                                                            \
    X(OPEN_WORK, wait, _plan, lad_plan_wait(&running_plan))                                                    \
    X(OPEN_WORK, test, _plan, lad_plan_test(&running_plan, &flag))                                             \
    X(OPEN_WORK, plan_free, , lad_plan_free(&idle_plan))                                                       \
    X(OPEN_WORK, win_free, , lad_win_free(&W))

#define DEFINE(kind, name, suffix, ...) \
    static bool try_##name##suffix(void) { return __VA_ARGS__; }
CALLS(DEFINE)

#define ENTRY(kind, name, suffix, ...) {kind, "lad_" #name, try_##name##suffix},
const call calls[] = {CALLS(ENTRY){0}};
