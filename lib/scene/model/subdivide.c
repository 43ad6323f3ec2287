#include "scene/model/subdivide.h"

#include "base/error.h"
#include "base/list.h"
#include "scene/model/cluster.h"

#include <stdlib.h>

enum { MOST_ADDED_TRIANGLES = 400000, DEEPEST = 128 };

/* Whether an edge is halved depends on its two ends alone, so both of its triangles agree. */
typedef struct splitter {
    const rfx_mesh *mesh;
    rfx_matrix measure; /* takes an edge that is just short enough to a length of 1 */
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

/* The corner where the longest edge starts, or -1 if that edge is short enough. */
static int edge_to_split(const rfx_quad corners[3], const rfx_matrix *measure)
{
    double squared_limit = 1;
    int start = -1;
    for (int k = 0; k < 3; k++) {
        const rfx_vec edge = rfx_turn(
            measure, rfx_subtract(rfx_vec_of(corners[k]), rfx_vec_of(corners[(k + 1) % 3])));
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
        const rfx_quad position = rfx_halfway(position_of(split, a), position_of(split, b));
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
        const int start = edge_to_split(first->corners, &split->measure), end = (start + 1) % 3;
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
            rfx_halfway(first->corners[start], first->corners[end]);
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

typedef struct plan {
    const rfx_mesh_use *uses;
    size_t count;
    double longest, level_weight;
    size_t *splits; /* by use */
} plan;

static splitter splitter_for(const plan *chosen, size_t index, size_t most_splits)
{
    const double up = 1 / chosen->longest, level = chosen->level_weight * up;
    const rfx_matrix weights = {.x = {level, 0, 0}, .y = {0, up, 0}, .z = {0, 0, level}};
    const rfx_mesh_use *use = &chosen->uses[index];
    return (splitter){.mesh = use->mesh,
                      .measure = rfx_compose(&weights, &use->place),
                      .most_splits = most_splits};
}

static bool fits_budget(const plan *chosen)
{
    size_t left = MOST_ADDED_TRIANGLES;
    for (size_t i = 0; i < chosen->count; i++) {
        splitter counter = splitter_for(chosen, i, left / chosen->uses[i].copies);
        if (!split_all(&counter))
            return false;
        chosen->splits[i] = counter.splits;
        left -= counter.splits * chosen->uses[i].copies;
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
    mesh->midpoint_count = (uint32_t)split->midpoints.count;
    mesh->vertex_count += mesh->midpoint_count;
    if (!RFX_NEW(arena, mesh->midpoints, mesh->midpoint_count, error))
        return false;
    for (uint32_t i = 0; i < mesh->midpoint_count; i++)
        mesh->midpoints[i] = split->midpoints.items[i];
    return extend(&mesh->positions, mesh, arena, error) &&
           extend(&mesh->normals, mesh, arena, error) &&
           extend(&mesh->colors, mesh, arena, error) &&
           rfx_cluster_triangles(mesh, split->triangles.items, (uint32_t)split->triangles.count,
                                 arena, &mesh->fine, error);
}

static bool subdivide_mesh(const plan *chosen, size_t index, rfx_arena *arena, rfx_error *error)
{
    splitter split = splitter_for(chosen, index, chosen->splits[index]);
    split.known_size = 2 * split.most_splits + 1;
    split.known = rfx_alloc(split.known_size, sizeof *split.known, error);
    const bool done = split.known && (split_all(&split) || rfx_out_of_memory(error)) &&
                      adopt(chosen->uses[index].mesh, &split, arena, error);
    free(split.known);
    free(split.added.items);
    free(split.midpoints.items);
    free(split.triangles.items);
    return done;
}

bool rfx_subdivide(const rfx_mesh_use *uses, size_t count, double longest, double level_weight,
                   rfx_arena *arena, rfx_error *error)
{
    plan chosen = {uses, count, longest, level_weight, rfx_alloc(count, sizeof(size_t), error)};
    bool done = chosen.splits != NULL;
    while (done && !fits_budget(&chosen))
        chosen.longest *= 1.4;
    for (size_t i = 0; done && i < count; i++)
        done = chosen.splits[i] == 0 || subdivide_mesh(&chosen, i, arena, error);
    free(chosen.splits);
    return done;
}
