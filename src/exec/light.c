#include "exec/light.h"

#include "bridge/ulfm.h"
#include "exec/cycle.h"

static lad_light *light_of(lad_operation *op) { return (lad_light *)(void *)((char *)op - offsetof(lad_light, op)); }

static void unpack(lad_light *light) {
    if (light->staging) lad_small_move_view(&light->view, light->staging, true);
}

static lad_err finish(lad_operation *op) {
    lad_light *light = light_of(op);
    const lad_request *request = &light->request;
    if (!light->receives || !light->expected.size) return lad_request_result(request);
    LAD_TRY(lad_check_not_withdrawn(request));
    LAD_TRY(lad_check_expected(&light->expected, lad_request_result(request), &request->status, &op->status));
    unpack(light);
    return LAD_OK;
}

/// Its handle is in the first free slot.
void lad_add_as_operation(lad_group_state *s, lad_light *light) {
    static const lad_kind posted = {sizeof(lad_operation), .finish = finish};
    const lad_call call = {light->receives ? "lad_recv" : "lad_send", light->expected.arg.site, .id = light->id,
                           .status = light->receives ? light->status : NULL};
    lad_operation *op = &light->op;
    lad_arena_init(&op->arena);
    lad_operation_init(op, &posted, &call, light->context, NULL);
    op->borrowed = true;
    *lad_add_request(&op->posts, &light->request) = s->slot.set.handles[s->end];
    light->request.may_cancel = light->receives;
    lad_slots_add(s, op);
}

void lad_end_lightness(lad_group *group) {
    lad_group_state *s = group ? group->state : NULL;
    if (!s || !s->light) return;
    const size_t n = s->end;
    s->light = false;
    for (s->end = 0; s->end < n;) lad_add_as_operation(s, light_of(s->slot.ops[s->end]));
    lad_group_trim(group);
}

lad_err lad_fail_to_post(lad_err err, lad_group *group, MPI_Comm comm, const char *site, const char *call) {
    lad_end_lightness(group);
    return lad_raise(err, comm, site, call);
}

static bool are_as_expected(const lad_group_state *s) {
    for (size_t i = 0; i < s->end; i++) {
        const lad_light *light = light_of(s->slot.ops[i]);
        const MPI_Status *status = &s->slot.set.statuses[i];
        if (status->MPI_ERROR || (light->receives && (light->status || lad_quick_size(status) != light->expected.size)))
            return false;
    }
    return true;
}

/// After a wait that has not gone as expected. Those that it has left active stay in the slots.
__attribute__((noinline)) static void hand_over(lad_group_state *s, int code, lad_handling handled) {
    const lad_request_set set = s->slot.set;
    const size_t n = s->end;
    lad_explain_wait_for_all(set, (int)n, code);
    s->light = false;
    s->end = 0;
    for (size_t i = 0; i < n; i++) {
        lad_light *light = light_of(s->slot.ops[i]);
        const bool complete = set.statuses[i].MPI_ERROR != MPI_ERR_PENDING;
        if (complete) lad_withdraw_stranded(&set.handles[i], set.statuses[i].MPI_ERROR);
        set.handles[s->end] = complete ? MPI_REQUEST_NULL : set.handles[i];
        lad_add_as_operation(s, light);
        if (complete) lad_note_completion(&light->request, &set.statuses[i], handled);
    }
}

__attribute__((noinline)) static void do_chores(const lad_group_state *s) {
    for (size_t i = 0; i < s->end; i++) {
        lad_light *light = light_of(s->slot.ops[i]);
        if (light->receives) unpack(light);
        lad_context_release(light->context);
    }
}

void lad_wait_lightly(lad_group *group) {
    lad_group_state *s = group->state;
    lad_handling handled;
    const int code = lad_wait_for_all(s->slot.set, (int)s->end, &handled);
    if (code || !are_as_expected(s)) {
        hand_over(s, code, handled);
        return;
    }
    if (s->has_chores) do_chores(s);
    lad_leave_room(group);
}
