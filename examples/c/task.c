#include "task.h"

/* Units of work for each cycle. One takes at most a million instructions. */
#define CREDIT 1

/* `flight-sim budget` gives the exact size; dropstone_init refuses an arena that is too short. */
static uint64_t arena[2 * 1024 * 1024 / sizeof(uint64_t)];

static struct Task {
    enum { IDLE, LOADING, RANKING, COMMITTING, SAVING } state;
    DROPSTONE_Handle *engine;
    uint8_t (*slots)[TASK_SLOT_BYTES];
    DROPSTONE_FrameInfo info;
    uint8_t packet[DROPSTONE_PACKET_BYTES];
    size_t packet_bytes;
} task;

static bool succeeded(const char *call, DROPSTONE_Status status) {
    if (status.code != 0) rover_event(call, status);
    return status.code == 0;
}

static bool begun(int state, DROPSTONE_Status status) {
    if (status.code == 0) task.state = state;
    return succeeded("begin", status);
}

bool task_start(uint8_t slots[2][TASK_SLOT_BYTES]) {
    DROPSTONE_Params params;
    task = (struct Task){.slots = slots};
    return succeeded("params", dropstone_default_params(&params)) &&
           succeeded("init", dropstone_init(&params, arena, sizeof arena, &task.engine)) &&
           begun(LOADING,
                 dropstone_begin_load_from_slots(task.engine, slots[0], slots[1], TASK_SLOT_BYTES));
}

bool task_on_frame(const uint16_t *counts, const DROPSTONE_FrameInfo *info) {
    const uint32_t side = TASK_FRAME_SIDE_PX;
    const DROPSTONE_Samples samples = {.start = counts, .count = side * side, .bits = 12};
    if (task.state != IDLE) return false;
    task.info = *info;
    return begun(RANKING, dropstone_begin_frame(task.engine, &samples, side, side, &task.info, NULL));
}

bool task_on_end_of_sol(void) {
    return task.state == IDLE && begun(COMMITTING, dropstone_begin_commit(task.engine));
}

static void act_on_picks(void) {
    DROPSTONE_ResultsView results;
    if (!succeeded("results", dropstone_results(task.engine, &results))) return;
    for (uint32_t pick = 0; pick < results.summary->pick_count; pick++) {
        rover_observe(&results.targets[results.summary->picks[pick].pick.target]);
    }
    succeeded("pack", dropstone_pack_results(task.engine, task.packet, sizeof task.packet,
                                             &task.packet_bytes));
}

static void send_and_save(void) {
    if (task.packet_bytes != 0) rover_downlink(task.packet, task.packet_bytes);
    while (task.packet_bytes != 0) task.packet[--task.packet_bytes] = 0;
    begun(SAVING, dropstone_begin_save_to_slots(task.engine, task.slots[0], task.slots[1],
                                                TASK_SLOT_BYTES));
}

bool task_cycle(void) {
    const int state = task.state;
    DROPSTONE_StepReport step;
    if (state == IDLE) return false;

    /* An error ends the job and leaves the prior as it was. At the first start both slots are
     * blank, so the load ends in DROPSTONE_Cause_NoWholeSlot and the prior starts empty. */
    const bool is_sound = succeeded("step", dropstone_step(task.engine, CREDIT, &step));
    if (is_sound && !step.done) return true;
    task.state = IDLE;
    if (is_sound && state == RANKING) act_on_picks();
    if (is_sound && state == COMMITTING) send_and_save();
    return task.state != IDLE;
}
