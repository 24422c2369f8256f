/* Local RX of one band with windows of 3 and 5, as plain C on the FPU.
 * In: a count, then 64x64 crops. Out: their scores. One interval for all of them. */
#include <stddef.h>

#include "driver.h"

enum { SIDE = 64, INNER_SIDE = SIDE - 4, RING = 16 };

/* Sums of levels and of their squares, which stay below 2^24 and so are exact. */
typedef struct {
    float levels, squares;
} Sums;

static Sums plus(Sums a, Sums b) { return (Sums){a.levels + b.levels, a.squares + b.squares}; }

static Sums with(Sums sums, float level) {
    return (Sums){sums.levels + level, sums.squares + level * level};
}

/* A column of five pixels: its two ends, and all of it. */
typedef struct {
    Sums ends, whole;
} Column;

static inline Column column_at(const float *top) {
    Sums ends = with((Sums){top[0], top[0] * top[0]}, top[4 * SIDE]);
    return (Column){ends, with(with(with(ends, top[SIDE]), top[2 * SIDE]), top[3 * SIDE])};
}

static float local_rx(const uint8_t *crop) {
    static float levels[SIDE * SIDE];
    for (size_t at = 0; at < SIDE * SIDE; at++) levels[at] = level_as_float[crop[at]];

    float total = 0;
    for (const float *row = levels; row < levels + INNER_SIDE * SIDE; row += SIDE) {
        Column a = column_at(row), b = column_at(row + 1), c = column_at(row + 2),
               d = column_at(row + 3);
        /* Unrolled, so that sliding the window moves no register. */
#pragma GCC unroll 5
        for (size_t x = 0; x < INNER_SIDE; x++) {
            Column e = column_at(row + x + 4);
            Sums ring = plus(plus(a.whole, e.whole), plus(plus(b.ends, c.ends), d.ends));
            float offset = RING * row[2 * SIDE + x + 2] - ring.levels;
            float spread = RING * ring.squares - ring.levels * ring.levels;
            if (spread > 0) total += offset * offset / spread;
            a = b, b = c, c = d, d = e;
        }
    }
    return total * (RING - 1) / RING / (INNER_SIDE * INNER_SIDE);
}

int main(int count, char **arguments) {
    open_files(count, arguments);
    const int crop_count = take_word();
    uint8_t *crops = malloc(crop_count * SIDE * SIDE);
    float *scores = malloc(crop_count * sizeof(float));
    require(crops && scores, "out of memory");
    take(crops, crop_count * SIDE * SIDE);

    meter_start();
    for (int at = 0; at < crop_count; at++) scores[at] = local_rx(crops + at * SIDE * SIDE);
    meter_stop();

    give(scores, crop_count * sizeof(float));
}
