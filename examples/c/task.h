/* A cyclic task round dropstone, as a cFS application or an F Prime component would have it.
 * One task calls all of these, and none of them runs for longer than one step. */
#ifndef TASK_H
#define TASK_H

#include <stdbool.h>

#include "dropstone.h"

#define TASK_FRAME_SIDE_PX 1024
#define TASK_SLOT_BYTES (64 * 1024)

/* After every reset. The slots are two areas of non-volatile memory, which hold the prior. */
bool task_start(uint8_t slots[2][TASK_SLOT_BYTES]);

/* Commands, which are refused while the task is busy. `counts` stays in place until it is idle. */
bool task_on_frame(const uint16_t *counts, const DROPSTONE_FrameInfo *info);
bool task_on_end_of_sol(void);

/* At every wake-up from the scheduler, or call of the rate group. Returns whether work is left. */
bool task_cycle(void);

/* What the rest of the flight software provides. */
void rover_observe(const DROPSTONE_Target *target);
void rover_downlink(const uint8_t *packet, size_t bytes);
void rover_event(const char *call, DROPSTONE_Status status);

#endif
