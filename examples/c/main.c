/* Stands in for the rest of the flight software: one frame a sol, and a reset every night.
 * It is compiled hard-float, like most flight software, although dropstone uses no floats. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "task.h"

static uint8_t non_volatile[2][TASK_SLOT_BYTES];
static uint16_t counts[TASK_FRAME_SIDE_PX * TASK_FRAME_SIDE_PX];

void rover_observe(const DROPSTONE_Target *target) {
    printf("pick: aim at %" PRIu32 ",%" PRIu32 ", %.2f m away\n", target->aim_x, target->aim_y,
           target->aim.range_m_q16 / 65536.0);
}

void rover_downlink(const uint8_t *packet, size_t bytes) {
    printf("downlink: %zu bytes, checksum %02x%02x%02x%02x\n", bytes, packet[12], packet[13],
           packet[14], packet[15]);
}

void rover_event(const char *call, DROPSTONE_Status status) {
    printf("event: %s ended with cause %" PRIu32 "\n", call, status.code);
}

/* A Rust archive would have displaced the C library's routines with soft-float ones of its own. */
static bool own_floats_work(void) {
    volatile double value = 27.0;
    volatile int64_t wide = 3;
    return fabs(sqrt(value) - 5.196152) < 1e-6 && fmod(value, 5.0) == 2.0 && (double)wide == 3.0;
}

static void to_fixed(int32_t fixed[3], int fraction_bits, double x, double y, double z) {
    const double vector[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) fixed[axis] = lround(ldexp(vector[axis], fraction_bits));
}

/* A rover takes these from its mast and its ephemeris. Here, a Navcam looks down to the right. */
static DROPSTONE_FrameInfo frame_info(uint32_t sol) {
    DROPSTONE_FrameInfo info = {.stamp.sol = sol, .view.rover = DROPSTONE_ROVER_MSL};
    info.view.camera.kind = DROPSTONE_CAMERA_CAHV;
    to_fixed(info.view.camera.c_m_q16, 16, 1.02, 0.66, -1.85);
    to_fixed(info.view.camera.a_q30, 30, 0.0, 0.8, 0.6);
    to_fixed(info.view.camera.h_px_q12, 12, -1224.0, 409.2, 306.9);
    to_fixed(info.view.camera.v_px_q12, 12, 0.0, -325.2, 1286.1);
    to_fixed(info.view.sun_q30, 30, 0.0, 0.0, -1.0);
    return info;
}

/* A full Navcam frame's PDS3 file ends in its counts, as big-endian words. */
static bool read_frame(const char *path) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) return false;
    const bool is_read = fseek(file, -(long)sizeof counts, SEEK_END) == 0 &&
                         fread(counts, sizeof counts, 1, file) == 1;
    fclose(file);
    return is_read;
}

static bool run_cycles(bool is_accepted) {
    while (task_cycle()) {
        /* Other tasks run here. */
    }
    return is_accepted;
}

int main(int count, char **arguments) {
    if (!own_floats_work()) {
        fprintf(stderr, "the C library's floating point has been displaced\n");
        return 1;
    }
    if (count < 2) {
        fprintf(stderr, "usage: %s FRAME.IMG...\n", arguments[0]);
        return 2;
    }
    for (int sol = 1; sol < count; sol++) {
        const DROPSTONE_FrameInfo info = frame_info(sol);
        if (!read_frame(arguments[sol])) {
            fprintf(stderr, "cannot read 1024 x 1024 counts from %s\n", arguments[sol]);
            return 2;
        }
        printf("sol %d\n", sol);
        if (!run_cycles(task_start(non_volatile)) || !run_cycles(task_on_frame(counts, &info)) ||
            !run_cycles(task_on_end_of_sol())) {
            return 1;
        }
    }
    return 0;
}
