#include "walker/loft.h"

#include "gltf/require.h"

static const struct {
    vec3 width, depth;
} AXES[] = {
    [UPWARD] = {{1, 0, 0}, {0, 0, 1}},
    [FORWARD] = {{1, 0, 0}, {0, -1, 0}},
    [LEFTWARD] = {{0, -1, 0}, {0, 0, 1}},
};

/* `frontness` runs from -1 at the back of the ring to 1 at its front. */
static void bind(vertex *point, const ring *section, int joint, double frontness)
{
    /* The hem alone has two joints to a ring, so that a stride can spread it. */
    const double behind = joint == HEM_FRONT ? ease(0.8, -0.8, frontness) : 0;
    const int joints[] = {joint, HEM_BACK, bone_of(joint).parent};
    const double weights[] = {section->share * (1 - behind), section->share * behind,
                              1 - section->share};
    for (size_t i = 0, used = 0; i < COUNT(joints); i++)
        if (weights[i] > 0) {
            point->joints[used] = (uint8_t)joints[i];
            point->weights[used++] = (float)weights[i];
        }
}

/* A ring of no size is a single vertex. */
static uint32_t corners_of(const part *piece, const ring *section)
{
    return section->width > 0 ? piece->corners : 1;
}

/* Returns the index of the ring's first vertex. */
static uint32_t add_ring(geometry *mesh, const part *piece, enum side side, const ring *section,
                         vec3 color)
{
    const uint32_t first = mesh->vertex_count;
    const vec3 centre = add(rest_position(piece->anchor), section->centre);
    /* Corners straddle the axes, which leaves a flat side for a sole. */
    const double step = TURN / piece->corners;
    for (uint32_t corner = 0; corner < corners_of(piece, section); corner++) {
        /* A mirror image goes round the other way, or it would be inside out. */
        const double angle = outward(side) * step * (corner + 0.5);
        const double reach = (1 - piece->pleat * (corner % 2)) / cosine(step / 2);
        const vec3 spoke = add(scale(AXES[piece->axis].width, section->width * sine(angle)),
                               scale(AXES[piece->axis].depth, section->depth * cosine(angle)));
        vertex point = {.color = {[3] = 1}};
        store(point.position, mirrored(side, add(centre, scale(spoke, reach))));
        store(point.color, color);
        bind(&point, section, on_side(side, section->joint), cosine(angle));
        geometry_add_vertex(mesh, point);
    }
    return first;
}

static void add_band(geometry *mesh, uint32_t low, uint32_t low_count, uint32_t high,
                     uint32_t high_count)
{
    for (uint32_t i = 0; i < low_count || i < high_count; i++) {
        const uint32_t start = low + i % low_count, across = high + (i + 1) % high_count;
        if (low_count > 1)
            geometry_add_triangle(mesh, start, low + (i + 1) % low_count, across);
        if (high_count > 1)
            geometry_add_triangle(mesh, start, across, high + i % high_count);
    }
}

void loft(geometry *mesh, const part *piece, enum side side)
{
    REQUIRE(piece->corners >= 3, "a ring needs three corners");
    uint32_t low = 0;
    for (size_t i = 1; i < piece->ring_count; i++) {
        const ring *from = &piece->rings[i - 1], *to = &piece->rings[i];
        if (i == 1 || from->color != to->color)
            low = add_ring(mesh, piece, side, from, *to->color);
        const uint32_t high = add_ring(mesh, piece, side, to, *to->color);
        add_band(mesh, low, corners_of(piece, from), high, corners_of(piece, to));
        low = high;
    }
}

void smooth_normals(geometry *mesh)
{
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        const uint32_t *corners = &mesh->indices[first];
        const vec3 origin = load(mesh->vertices[corners[0]].position);
        const vec3 facing = cross(subtract(load(mesh->vertices[corners[1]].position), origin),
                                  subtract(load(mesh->vertices[corners[2]].position), origin));
        for (int i = 0; i < 3; i++) {
            float *normal = mesh->vertices[corners[i]].normal;
            store(normal, add(load(normal), facing));
        }
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const vec3 sum = load(mesh->vertices[i].normal);
        store(mesh->vertices[i].normal, scale(sum, 1 / length(sum)));
    }
}
