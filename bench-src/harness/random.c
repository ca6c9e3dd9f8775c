#include "harness/random.h"

#include "harness/outcome.h"
#include "harness/sample.h"
#include "harness/series.h"

Random random_for_round(uint64_t round) {
    Random seeder = {series_number_or(settings(), "seed", 0)};
    return (Random){random_next(&seeder) ^ (round * 0xd1342543de82ef95)};
}

Random *round_random(void) {
    static Random random;
    if (random.state == 0)
        random = random_for_round(sample_round());
    return &random;
}

size_t *random_order(Random *random, size_t count) {
    size_t *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}
