/* The shading is written once, in what C and GLSL share, over a `real`: here one float, and in
 * prelude.h a SIMD vector. To give the same bits on every CPU, and to stay valid in both, it keeps
 * to these habits:
 *
 *   - literals end in f, and R() turns a float into a real
 *   - choose() and both() stand for ?: and &&; only uniforms decide a branch
 *   - structs go by value, and there is no vec3
 *   - the sine and the like are our own; tables and textures are read by the prelude
 */
#define real float
#define mask bool
#define INLINE
#define STRUCT(name) struct name
#define R(value) (value)

#define choose(condition, chosen, otherwise) ((condition) ? (chosen) : (otherwise))
#define both(a, b) ((a) && (b))
#define lesser min
#define greater max
#define magnitude abs
#define round_down floor
#define square_root sqrt

/* The noise at a cell's corners, from 0 to 65535: x changes fastest, then y. */
struct Cell {
    real corners[8];
};

uniform sampler3D lattice;

Cell lattice_cell(real x, real y, real z)
{
    Cell cell;
    for (int i = 0; i < 8; i++)
        cell.corners[i] = texelFetch(lattice, (ivec3(x, y, z) + ivec3(i & 1, i >> 1 & 1, i >> 2)) & 63, 0).r * 65535.0;
    return cell;
}

#define corner_of(cell, corner) cell.corners[corner]
