/* Links with nothing but the library. It is never run. */
#include "paircore.h"

paircore_pair pair;
paircore_gt gt;

void start(void) {
    paircore_pairing(&gt, &pair, 1, 0);
}
