#include "scene/world/primitive.h"

#include "base/common.h"
#include "base/maths.h"
#include "base/noise.h"

enum {
    CURVE_STEPS = 10,
    ROUGH_STEPS = 3,
    MOST_TERRAIN_CELLS = 400,
    CELLS_PER_HILL = 7,
    MOST_SHEETS = 6
};

/* A grid of points whose front is on the side from which u turns anticlockwise into v. */
typedef struct sheet {
    int columns, rows; /* of cells */
    bool wraps;        /* its last column of points is its first */
    int face;          /* which of the solid's sheets it is */
} sheet;

static rfx_vec size_of(const rfx_solid *solid)
{
    return rfx_vec_of_numbers(solid->size.coordinates);
}

/* A box's faces are +X, +Y, +Z, then their opposites. Within the unit box that stands on 0. */
static rfx_vec box_point(int face, double u, double v)
{
    double p[3];
    p[face % 3] = face < 3;
    p[(face + 1) % 3] = face < 3 ? u : 1 - u;
    p[(face + 2) % 3] = v;
    return (rfx_vec){p[0] - 0.5, p[1], p[2] - 0.5};
}

/* A round solid's faces are its side, its base and its top. */
static rfx_vec round_point(const rfx_solid *solid, int face, double u, double v)
{
    double radius = face == 0 ? 0.5 : face == 1 ? v / 2 : (1 - v) / 2, y = face == 0 ? v : face - 1;
    if (solid->kind == RFX_SPHERE) {
        radius = rfx_sin(v / 2) / 2;
        y = (1 - rfx_cos(v / 2)) / 2;
    }
    /* Half a side round, so that four sides make a square that lies along the axes. */
    const double turns = u + 0.5 / solid->sides;
    return (rfx_vec){radius * rfx_sin(turns), y, radius * rfx_cos(turns)};
}

static rfx_vec terrain_point(const rfx_solid *solid, double u, double v)
{
    const rfx_vec size = size_of(solid);
    const double x = (u - 0.5) * size.x, z = (0.5 - v) * size.z, across = x / solid->hills,
                 along = z / solid->hills;
    const double height = 0.5 + 0.42 * rfx_smooth_noise(solid->seed, across, 0, along) +
                          0.08 * rfx_smooth_noise(solid->seed, 2.7 * across, 9, 2.7 * along);
    const double rise =
        solid->valley > 0 ? RFX_CLAMP((fabs(x) - solid->valley / 2) / solid->hills, 0, 1) : 1;
    return (rfx_vec){x, height * size.y * rise * rise * (3 - 2 * rise), z};
}

static rfx_vec roughened(const rfx_solid *solid, rfx_vec point)
{
    const rfx_vec size = size_of(solid);
    const double bump = fmax(fmin(fmin(size.x, size.y), size.z), 1e-3);
    double shift[3];
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = rfx_smooth_noise(3 * (int64_t)solid->seed + axis, 2.5 * point.x / bump,
                                       2.5 * point.y / bump, 2.5 * point.z / bump);
    return rfx_add(point, rfx_scale(rfx_vec_of_numbers(shift), solid->rough * bump));
}

static rfx_vec point_on(const rfx_solid *solid, int face, double u, double v)
{
    if (solid->kind == RFX_TERRAIN)
        return terrain_point(solid, u, v);
    const rfx_vec unit = solid->kind == RFX_BOX ? box_point(face, u, v)
                                                : round_point(solid, face, u, v),
                  size = size_of(solid);
    const double width = 1 + ((solid->kind == RFX_CONE ? 0 : solid->taper) - 1) * unit.y;
    const rfx_vec point = {unit.x * width * size.x + solid->lean * unit.y * unit.y,
                           unit.y * size.y + solid->arch * 4 * unit.x * unit.x,
                           unit.z * width * size.z};
    return solid->rough > 0 ? roughened(solid, point) : point;
}

static int terrain_cells(const rfx_solid *solid, double length)
{
    return (int)RFX_CLAMP(length / solid->hills * CELLS_PER_HILL, 1, MOST_TERRAIN_CELLS);
}

static int plan_sheets(const rfx_solid *solid, sheet sheets[MOST_SHEETS])
{
    const int plain = solid->rough > 0 ? ROUGH_STEPS : 1;
    const int steps[3] = {solid->arch != 0 ? CURVE_STEPS : plain,
                          solid->lean != 0 ? CURVE_STEPS : plain, plain};
    switch (solid->kind) {
    case RFX_TERRAIN:
        sheets[0] = (sheet){terrain_cells(solid, size_of(solid).x),
                            terrain_cells(solid, size_of(solid).z), false, 0};
        return 1;
    case RFX_SPHERE:
        sheets[0] = (sheet){solid->sides, RFX_MAX(solid->sides / 2, 2), true, 0};
        return 1;
    case RFX_BOX:
        for (int face = 0; face < MOST_SHEETS; face++)
            sheets[face] = (sheet){steps[(face + 1) % 3], steps[(face + 2) % 3], false, face};
        return MOST_SHEETS;
    default:
        for (int face = 0; face < 3; face++)
            sheets[face] = (sheet){solid->sides, face == 0 ? steps[1] : 1, true, face};
        return 3;
    }
}

/* Those that close to a point at a pole or a tip have no area, and are left out. */
static void add_triangle(rfx_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const rfx_vec facing = rfx_cross(rfx_vec_of(mesh->positions[b] - mesh->positions[a]),
                                     rfx_vec_of(mesh->positions[c] - mesh->positions[a]));
    if (rfx_length(facing) == 0)
        return;
    const rfx_triangle triangle = mesh->triangles[mesh->triangle_count++] =
        (rfx_triangle){{a, b, c}};
    for (int k = 0; k < 3; k++)
        mesh->normals[triangle.corners[k]] += rfx_quad_of(rfx_normalize(facing), 0);
}

static void add_sheet(rfx_mesh *mesh, const rfx_solid *solid, sheet grid)
{
    const uint32_t first = mesh->vertex_count, across = (uint32_t)grid.columns + !grid.wraps;
    for (int row = 0; row <= grid.rows; row++)
        for (uint32_t column = 0; column < across; column++)
            mesh->positions[mesh->vertex_count++] = rfx_quad_of(
                point_on(solid, grid.face, (double)column / grid.columns, (double)row / grid.rows),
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

rfx_mesh *rfx_make_solid(const rfx_solid *solid, rfx_arena *arena, rfx_error *error)
{
    sheet sheets[MOST_SHEETS];
    const int count = plan_sheets(solid, sheets);
    size_t points = 0;
    for (int i = 0; i < count; i++)
        points += (size_t)(sheets[i].columns + 1) * (size_t)(sheets[i].rows + 1);
    rfx_mesh *mesh;
    if (!RFX_NEW(arena, mesh, 1, error) || !RFX_NEW(arena, mesh->positions, points, error) ||
        !RFX_NEW(arena, mesh->normals, points, error) ||
        !RFX_NEW(arena, mesh->triangles, 2 * points, error))
        return NULL;
    for (int i = 0; i < count; i++)
        add_sheet(mesh, solid, sheets[i]);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->normals[i] = rfx_quad_of(rfx_normalize(rfx_vec_of(mesh->normals[i])), 0);
    const bool faceted = solid->kind != RFX_TERRAIN &&
                         (solid->rough > 0 || (solid->kind != RFX_BOX && solid->sides <= 8));
    mesh->flat = solid->shading == RFX_SHADED_AUTO ? faceted : solid->shading == RFX_SHADED_FLAT;
    return mesh;
}
