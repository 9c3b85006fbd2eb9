/* Runs a fuzz target as an ordinary test, without libFuzzer, on seeded inputs. A target aborts where it finds a fault.
 * Most bytes are zero in most inputs, since zeros stand for the usual choices. */
#include <stdlib.h>

#include "test/support/random.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(void)
{
    rng random = {1};
    for (int round = 0; round < 200000; round++) {
        uint8_t input[96];
        const size_t rarity = rng_between(&random, 1, 8);
        for (size_t i = 0; i < sizeof input; i++)
            input[i] = i < 6 || rng_one_in(&random, rarity) ? (uint8_t)rng_next(&random) : 0;
        LLVMFuzzerTestOneInput(input, rng_below(&random, sizeof input + 1));
    }
    return EXIT_SUCCESS;
}
