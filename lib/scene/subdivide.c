#include "scene/subdivide.h"

#include "base/error.h"
#include "base/list.h"

#include <stdlib.h>

enum { MOST_ADDED_TRIANGLES = 400000, DEEPEST = 128 };

/* Whether an edge is halved depends on its two ends alone, so both of its triangles agree. */
typedef struct splitter {
    const rfx_mesh *mesh;
    double squared_limit;
    size_t most_splits, splits;
    RFX_LIST(rfx_quad) added; /* the midpoints' positions */
    RFX_LIST(rfx_midpoint) midpoints;
    RFX_LIST(rfx_triangle) triangles;
    uint32_t *known; /* a hash table of one more than each midpoint's number */
    size_t known_size;
} splitter;

static rfx_quad position_of(const splitter *split, uint32_t vertex)
{
    const uint32_t originals = split->mesh->vertex_count;
    return vertex < originals ? split->mesh->positions[vertex]
                              : split->added.items[vertex - originals];
}

static rfx_quad halfway(rfx_quad a, rfx_quad b)
{
    return a * 0.5f + b * 0.5f;
}

/* The corner where the longest edge starts, or -1 if that edge is short enough. */
static int edge_to_split(const rfx_quad corners[3], double squared_limit)
{
    int start = -1;
    for (int k = 0; k < 3; k++) {
        const rfx_vec edge = rfx_subtract(rfx_vec_of(corners[k]), rfx_vec_of(corners[(k + 1) % 3]));
        if (rfx_dot(edge, edge) > squared_limit) {
            squared_limit = rfx_dot(edge, edge);
            start = k;
        }
    }
    return start;
}

/* There is room for one more midpoint. */
static uint32_t midpoint_of(splitter *split, uint32_t a, uint32_t b)
{
    const rfx_midpoint edge = {{RFX_MIN(a, b), RFX_MAX(a, b)}};
    size_t place = (edge.ends[0] * 0x9e3779b1u + edge.ends[1] * 0x85ebca6bu) % split->known_size;
    while (split->known[place] &&
           memcmp(&split->midpoints.items[split->known[place] - 1], &edge, sizeof edge) != 0)
        place = (place + 1) % split->known_size;
    if (!split->known[place]) {
        const rfx_quad position = halfway(position_of(split, a), position_of(split, b));
        split->added.items[split->added.count++] = position;
        split->midpoints.items[split->midpoints.count++] = edge;
        split->known[place] = (uint32_t)split->midpoints.count;
    }
    return split->mesh->vertex_count + split->known[place] - 1;
}

typedef struct piece {
    rfx_triangle triangle;
    rfx_quad corners[3];
} piece;

/* With no hash table it only counts. False if it passes `most_splits`, or memory runs out. */
static bool split_triangle(splitter *split, rfx_triangle whole)
{
    piece waiting[DEEPEST];
    waiting[0].triangle = whole;
    for (int k = 0; k < 3; k++)
        waiting[0].corners[k] = split->mesh->positions[whole.corners[k]];

    for (int top = 0; top >= 0;) {
        piece *first = &waiting[top], *second = first + 1;
        const int start = edge_to_split(first->corners, split->squared_limit),
                  end = (start + 1) % 3;
        if (start < 0) {
            if (split->known && !RFX_APPEND(split->triangles, first->triangle))
                return false;
            top--;
            continue;
        }
        if (++split->splits > split->most_splits || ++top == DEEPEST)
            return false;
        *second = *first;
        first->corners[start] = second->corners[end] =
            halfway(first->corners[start], first->corners[end]);
        if (!split->known)
            continue;
        if (!RFX_RESERVE(split->added, 1) || !RFX_RESERVE(split->midpoints, 1))
            return false;
        uint32_t *corners = first->triangle.corners;
        corners[start] = second->triangle.corners[end] =
            midpoint_of(split, corners[start], corners[end]);
    }
    return true;
}

static bool split_all(splitter *split)
{
    for (uint32_t i = 0; i < split->mesh->triangle_count; i++)
        if (!split_triangle(split, split->mesh->triangles[i]))
            return false;
    return true;
}

/* How a mesh is used. */
typedef struct usage {
    double stretch;
    size_t copies, splits;
} usage;

static splitter splitter_for(const rfx_mesh *mesh, const usage *use, double longest, size_t most)
{
    const double limit = longest / use->stretch;
    return (splitter){.mesh = mesh, .squared_limit = limit * limit, .most_splits = most};
}

static bool fits_budget(const rfx_model *model, usage *uses, double longest)
{
    size_t left = MOST_ADDED_TRIANGLES;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        if (uses[i].copies == 0 || !(uses[i].stretch > 0))
            continue;
        splitter counter =
            splitter_for(&model->meshes[i], &uses[i], longest, left / uses[i].copies);
        if (!split_all(&counter))
            return false;
        uses[i].splits = counter.splits;
        left -= counter.splits * uses[i].copies;
    }
    return true;
}

static bool extend(rfx_quad **attribute, const rfx_mesh *mesh, rfx_arena *arena, rfx_error *error)
{
    rfx_quad *longer;
    if (!*attribute)
        return true;
    if (!RFX_NEW(arena, longer, mesh->vertex_count, error))
        return false;
    memcpy(longer, *attribute, (mesh->vertex_count - mesh->midpoint_count) * sizeof *longer);
    rfx_place_midpoints(mesh, longer);
    rfx_arena_release(arena, *attribute);
    *attribute = longer;
    return true;
}

static bool adopt(rfx_mesh *mesh, const splitter *split, rfx_arena *arena, rfx_error *error)
{
    rfx_arena_release(arena, mesh->triangles);
    mesh->triangle_count = (uint32_t)split->triangles.count;
    mesh->midpoint_count = (uint32_t)split->midpoints.count;
    mesh->vertex_count += mesh->midpoint_count;
    if (!RFX_NEW(arena, mesh->triangles, mesh->triangle_count, error) ||
        !RFX_NEW(arena, mesh->midpoints, mesh->midpoint_count, error))
        return false;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        mesh->triangles[i] = split->triangles.items[i];
    for (uint32_t i = 0; i < mesh->midpoint_count; i++)
        mesh->midpoints[i] = split->midpoints.items[i];
    return extend(&mesh->positions, mesh, arena, error) &&
           extend(&mesh->normals, mesh, arena, error) && extend(&mesh->colors, mesh, arena, error);
}

static bool subdivide_mesh(rfx_mesh *mesh, const usage *use, double longest, rfx_arena *arena,
                           rfx_error *error)
{
    splitter split = splitter_for(mesh, use, longest, use->splits);
    split.known_size = 2 * use->splits + 1;
    split.known = rfx_alloc(split.known_size, sizeof *split.known, error);
    const bool done = split.known && (split_all(&split) || rfx_out_of_memory(error)) &&
                      adopt(mesh, &split, arena, error);
    free(split.known);
    free(split.added.items);
    free(split.midpoints.items);
    free(split.triangles.items);
    return done;
}

bool rfx_subdivide(rfx_model *model, const rfx_pose *pose, double longest, rfx_error *error)
{
    usage *uses = rfx_alloc(model->mesh_count, sizeof *uses, error);
    if (!uses)
        return false;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        usage *use = &uses[model->instances[i].mesh];
        const rfx_matrix place = rfx_instance_matrix(pose, i);
        use->stretch = fmax(use->stretch, rfx_greatest_stretch(&place));
        use->copies++;
    }
    while (!fits_budget(model, uses, longest))
        longest *= 1.4;

    bool done = true;
    for (uint32_t i = 0; done && i < model->mesh_count; i++)
        done = uses[i].splits == 0 ||
               subdivide_mesh(&model->meshes[i], &uses[i], longest, &model->arena, error);
    free(uses);
    return done;
}
