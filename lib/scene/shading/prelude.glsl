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
#define R_OF_INT(value) float(value)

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

#define ShadowMap sampler2D

/* Three texels in a row, from a column on. Each is 1 / the depth of what is nearest the sun. */
vec3 shadow_texels(ShadowMap map, real column, real row)
{
    ivec2 at = ivec2(column, row);
    return vec3(texelFetch(map, at, 0).r, texelFetch(map, at + ivec2(1, 0), 0).r, texelFetch(map, at + ivec2(2, 0), 0).r);
}

#define ShadowTexels vec3
#define texel_of(texels, index) texels[index]

/* A pixel of the lit frame, from which its neighbours are reached. */
#define Spot ivec2
uniform sampler2D contrasts;

real contrast_at(Spot spot, int across, int down)
{
    return texelFetch(contrasts, clamp(spot + ivec2(across, down), ivec2(0), textureSize(contrasts, 0) - 1), 0).r;
}
