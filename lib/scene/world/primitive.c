#include "scene/world/primitive.h"

#include "base/common.h"
#include "base/maths.h"
#include "base/noise.h"
#include "scene/maths/scalar.h"

enum {
    CURVE_STEPS = 10,
    ROUGH_STEPS = 3,
    MAX_TERRAIN_CELLS = 400,
    CELLS_PER_HILL = 7,
    MAX_PATCHES = 6
};

/* A grid of vertices over (u, v). Seen from the front, u turns anticlockwise into v. */
typedef struct patch {
    int columns, rows; /* of cells */
    bool wraps;        /* its last column of points is its first */
    int face;          /* which face of the primitive it is */
} patch;

static rfx_vec3 size_of(const rfx_primitive *primitive)
{
    return rfx_vec3_from_array(primitive->size.coordinates);
}

/* A point on the unit box that stands on the origin. Faces are +X, +Y, +Z, -X, -Y and -Z. */
static rfx_vec3 box_point(int face, double u, double v)
{
    double p[3];
    p[face % 3] = face < 3;
    p[(face + 1) % 3] = face < 3 ? u : 1 - u;
    p[(face + 2) % 3] = v;
    return (rfx_vec3){p[0] - 0.5, p[1], p[2] - 0.5};
}

/* A point on a sphere, cylinder or cone. Faces are the side, the base and the top. */
static rfx_vec3 round_point(const rfx_primitive *primitive, int face, double u, double v)
{
    double radius = face == 0 ? 0.5 : face == 1 ? v / 2 : (1 - v) / 2, y = face == 0 ? v : face - 1;
    if (primitive->kind == RFX_PRIMITIVE_SPHERE) {
        radius = rfx_sin(v / 2) / 2;
        y = (1 - rfx_cos(v / 2)) / 2;
    }
    /* Rotate by half a side, so that four sides make an axis-aligned square. */
    const double turns = u + 0.5 / primitive->sides;
    return (rfx_vec3){radius * rfx_sin(turns), y, radius * rfx_cos(turns)};
}

static rfx_vec3 terrain_point(const rfx_primitive *primitive, double u, double v)
{
    const rfx_vec3 size = size_of(primitive);
    const double x = (u - 0.5) * size.x, z = (0.5 - v) * size.z, across = x / primitive->hills,
                 along = z / primitive->hills;
    const double height = 0.5 + 0.42 * rfx_noise_smooth(primitive->seed, across, 0, along) +
                          0.08 * rfx_noise_smooth(primitive->seed, 2.7 * across, 9, 2.7 * along);
    const double rise = primitive->valley > 0
                            ? RFX_CLAMP((fabs(x) - primitive->valley / 2) / primitive->hills, 0, 1)
                            : 1;
    return (rfx_vec3){x, height * size.y * rise * rise * (3 - 2 * rise), z};
}

static rfx_vec3 roughened(const rfx_primitive *primitive, rfx_vec3 point)
{
    const rfx_vec3 size = size_of(primitive);
    const double bump = fmax(fmin(fmin(size.x, size.y), size.z), 1e-3);
    double shift[3];
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = rfx_noise_smooth(3 * (int64_t)primitive->seed + axis, 2.5 * point.x / bump,
                                       2.5 * point.y / bump, 2.5 * point.z / bump);
    return rfx_vec3_add_scaled(point, rfx_vec3_from_array(shift), primitive->rough * bump);
}

static rfx_vec3 point_on(const rfx_primitive *primitive, int face, double u, double v)
{
    if (primitive->kind == RFX_PRIMITIVE_TERRAIN)
        return terrain_point(primitive, u, v);
    const rfx_vec3 unit = primitive->kind == RFX_PRIMITIVE_BOX ? box_point(face, u, v)
                                                               : round_point(primitive, face, u, v),
                   size = size_of(primitive);
    const double width =
        1 + ((primitive->kind == RFX_PRIMITIVE_CONE ? 0 : primitive->taper) - 1) * unit.y;
    const rfx_vec3 point = {unit.x * width * size.x + primitive->lean * unit.y * unit.y,
                            unit.y * size.y + primitive->arch * 4 * unit.x * unit.x,
                            unit.z * width * size.z};
    return primitive->rough > 0 ? roughened(primitive, point) : point;
}

static int terrain_cells(const rfx_primitive *primitive, double length)
{
    return (int)RFX_CLAMP(length / primitive->hills * CELLS_PER_HILL, 1, MAX_TERRAIN_CELLS);
}

static int plan_patches(const rfx_primitive *primitive, patch patches[MAX_PATCHES])
{
    const int plain = primitive->rough > 0 ? ROUGH_STEPS : 1;
    const int steps[3] = {primitive->arch != 0 ? CURVE_STEPS : plain,
                          primitive->lean != 0 ? CURVE_STEPS : plain, plain};
    switch (primitive->kind) {
    case RFX_PRIMITIVE_TERRAIN:
        patches[0] = (patch){terrain_cells(primitive, size_of(primitive).x),
                             terrain_cells(primitive, size_of(primitive).z), false, 0};
        return 1;
    case RFX_PRIMITIVE_SPHERE:
        patches[0] = (patch){primitive->sides, RFX_MAX(primitive->sides / 2, 2), true, 0};
        return 1;
    case RFX_PRIMITIVE_SHAFT:
        patches[0] = (patch){primitive->sides, CURVE_STEPS, true, 0};
        return 1;
    case RFX_PRIMITIVE_BOX:
        for (int face = 0; face < MAX_PATCHES; face++)
            patches[face] = (patch){steps[(face + 1) % 3], steps[(face + 2) % 3], false, face};
        return MAX_PATCHES;
    default:
        for (int face = 0; face < 3; face++)
            patches[face] = (patch){primitive->sides, face == 0 ? steps[1] : 1, true, face};
        return 3;
    }
}

/* Skips degenerate triangles, which occur at poles and tips. */
static void add_triangle(rfx_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const rfx_vec3 facing = rfx_vec3_cross(rfx_vec4_xyz(mesh->positions[b] - mesh->positions[a]),
                                           rfx_vec4_xyz(mesh->positions[c] - mesh->positions[a]));
    if (rfx_vec3_length(facing) == 0)
        return;
    const rfx_triangle triangle = mesh->triangles[mesh->triangle_count++] =
        (rfx_triangle){{a, b, c}};
    for (int k = 0; k < 3; k++)
        mesh->normals[triangle.corners[k]] += rfx_vec4_make(rfx_vec3_normalize(facing), 0);
}

static void add_patch(rfx_mesh *mesh, const rfx_primitive *primitive, patch grid)
{
    const uint32_t first = mesh->vertex_count, across = (uint32_t)grid.columns + !grid.wraps;
    for (int row = 0; row <= grid.rows; row++)
        for (uint32_t column = 0; column < across; column++)
            mesh->positions[mesh->vertex_count++] =
                rfx_vec4_make(point_on(primitive, grid.face, (double)column / grid.columns,
                                       (double)row / grid.rows),
                              0);
    for (uint32_t row = 0; row < (uint32_t)grid.rows; row++) {
        for (uint32_t column = 0; column < (uint32_t)grid.columns; column++) {
            const uint32_t left = first + row * across + column,
                           right = column + 1 < across ? left + 1 : left - column;
            add_triangle(mesh, left, right, right + across);
            add_triangle(mesh, left, right + across, left + across);
        }
    }
}

/* Its vertices' opacity rises from nothing at each end, soonest at the top. */
static bool fade_ends(rfx_mesh *mesh, patch grid, rfx_arena *arena, rfx_error *error)
{
    if (!RFX_NEW(arena, mesh->colors, mesh->vertex_count, error))
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const uint32_t row = i / (uint32_t)grid.columns;
        const double height = (double)row / grid.rows,
                     opacity = rfx_smoothstep(fmin(height / 0.5, (1 - height) / 0.2));
        mesh->colors[i] = (rfx_vec4){1, 1, 1, (float)opacity};
    }
    mesh->is_shaft = true;
    return true;
}

rfx_mesh *rfx_primitive_make_mesh(const rfx_primitive *primitive, rfx_arena *arena,
                                  rfx_error *error)
{
    patch patches[MAX_PATCHES];
    const int count = plan_patches(primitive, patches);
    size_t points = 0;
    for (int i = 0; i < count; i++)
        points += (size_t)(patches[i].columns + 1) * (size_t)(patches[i].rows + 1);
    rfx_mesh *mesh;
    if (!RFX_NEW(arena, mesh, 1, error) || !RFX_NEW(arena, mesh->positions, points, error) ||
        !RFX_NEW(arena, mesh->normals, points, error) ||
        !RFX_NEW(arena, mesh->triangles, 2 * points, error))
        return NULL;
    for (int i = 0; i < count; i++)
        add_patch(mesh, primitive, patches[i]);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->normals[i] = rfx_vec4_make(rfx_vec3_normalize(rfx_vec4_xyz(mesh->normals[i])), 0);
    if (primitive->kind == RFX_PRIMITIVE_SHAFT)
        return fade_ends(mesh, patches[0], arena, error) ? mesh : NULL;
    const bool faceted =
        primitive->kind != RFX_PRIMITIVE_TERRAIN &&
        (primitive->rough > 0 || (primitive->kind != RFX_PRIMITIVE_BOX && primitive->sides <= 8));
    mesh->flat =
        primitive->shading == RFX_SHADED_AUTO ? faceted : primitive->shading == RFX_SHADED_FLAT;
    return mesh;
}
