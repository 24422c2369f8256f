/* In: a name's length, the name, then two doubles for each set of arguments. Out: two for each result.
 * The Rust package in math/ does the rest, and has one interval. */
#include <stdbool.h>

#include "driver.h"

enum { ARGUMENTS = 1000 };

bool dropstone_race(const char (*name)[32], size_t length, double (*pairs)[ARGUMENTS][2]);

int main(int count, char **arguments) {
    static double pairs[ARGUMENTS][2];
    static char name[32];
    open_files(count, arguments);
    const size_t length = take_word();
    require(length <= sizeof name, "the name is too long");
    take(name, length);
    take(pairs, sizeof pairs);
    require(dropstone_race(&name, length, &pairs), "no function has this name");
    give(pairs, sizeof pairs);
}
