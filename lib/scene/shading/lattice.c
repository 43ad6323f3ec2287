#include "scene/shading/lattice.h"

#include "scene/maths/scalar.h"

#include <pthread.h>
#include <sleef.h>

enum { SIZE = RFX_LATTICE_SIZE };

rfx_lattice_face rfx_lattice[SIZE][SIZE][SIZE + 1];

/* Coordinates run from -32 to 31. */
static int coordinate(int index)
{
    return index < SIZE / 2 ? index : index - SIZE;
}

/* frac(43758.5453 * sin(12.9898 x + 78.233 y + 56.787 z)). The angle-sum identity for z saves a
 * quarter of a million calls. */
static void fill(void)
{
    Sleef_double_2 along_z[SIZE];
    for (int z = 0; z < SIZE; z++)
        along_z[z] = Sleef_cinz_sincosd1_u10purec(56.787 * coordinate(z));
    for (int column = 0; column < SIZE * SIZE; column++) {
        const int x = column / SIZE, y = column % SIZE;
        const Sleef_double_2 across =
            Sleef_cinz_sincosd1_u10purec(12.9898 * coordinate(x) + 78.233 * coordinate(y));
        for (int z = 0; z <= SIZE; z++) {
            const double hash =
                43758.5453 * (across.x * along_z[z % SIZE].y + across.y * along_z[z % SIZE].x);
            const uint16_t value = (uint16_t)(rfx_fract(hash) * UINT16_MAX + 0.5);
            for (int corner = 0; corner < 4; corner++)
                rfx_lattice[(x + SIZE - corner % 2) % SIZE][(y + SIZE - corner / 2) % SIZE][z]
                    .corners[corner] = value;
        }
    }
}

void rfx_lattice_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill);
}
