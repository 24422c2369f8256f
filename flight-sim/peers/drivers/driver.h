/* What every driver shares. A driver reads the file that its first argument names and writes the
 * second. Both hold bytes and 32-bit numbers, in the PowerPC's own byte order. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
/* The plugin counts from a call of the first to the next call of the second. */
__attribute__((noipa)) void meter_start(void) { __asm__ volatile("" ::: "memory"); }
__attribute__((noipa)) void meter_stop(void) { __asm__ volatile("" ::: "memory"); }
#ifdef __cplusplus
}
#endif

static FILE *input_file, *output_file;

static inline void require(int condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "driver: %s\n", complaint);
        exit(1);
    }
}

static inline void open_files(int count, char **arguments) {
    require(count == 3, "the arguments are an input file and an output file");
    input_file = fopen(arguments[1], "rb");
    output_file = fopen(arguments[2], "wb");
    require(input_file && output_file, "cannot open the input or the output");
}

static inline void take(void *to, size_t bytes) {
    require(fread(to, 1, bytes, input_file) == bytes, "the input is too short");
}

static inline int32_t take_word(void) {
    int32_t word;
    take(&word, sizeof word);
    return word;
}

static inline void give(const void *from, size_t bytes) {
    require(fwrite(from, 1, bytes, output_file) == bytes, "cannot write the output");
}

/* The 750 has no instruction that turns an integer into a float, and a table is the quickest way.
 */
static float level_as_float[256];

__attribute__((constructor)) static void fill_levels(void) {
    for (int level = 0; level < 256; level++) level_as_float[level] = (float)level;
}
