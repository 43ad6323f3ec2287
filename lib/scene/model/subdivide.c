#include "scene/model/subdivide.h"

#include "base/error.h"
#include "base/list.h"
#include "scene/model/cluster.h"

#include <stdlib.h>

enum { MAX_ADDED_TRIANGLES = 400000, MAX_DEPTH = 128 };

/* Whether an edge is split depends only on its ends, so its two triangles leave no crack. */
typedef struct splitter {
    const rfx_mesh *mesh;
    rfx_mat4 edge_metric; /* scales the longest allowed edge to a length of 1 */
    size_t max_splits, splits;
    RFX_LIST(rfx_vec4) added; /* the midpoints' positions */
    RFX_LIST(rfx_midpoint) midpoints;
    RFX_LIST(rfx_triangle) triangles;
    uint32_t *table; /* a hash table of the midpoints' indices, plus 1 */
    size_t table_size;
} splitter;

static rfx_vec4 position_of(const splitter *split, uint32_t vertex)
{
    const uint32_t originals = split->mesh->vertex_count;
    return vertex < originals ? split->mesh->positions[vertex]
                              : split->added.items[vertex - originals];
}

/* The corner where the longest edge starts, or -1 if that edge is short enough. */
static int edge_to_split(const rfx_vec4 corners[3], const rfx_mat4 *edge_metric)
{
    double squared_limit = 1;
    int start = -1;
    for (int k = 0; k < 3; k++) {
        const rfx_vec3 edge =
            rfx_mat4_mul_vector(edge_metric, rfx_vec3_sub(rfx_vec4_xyz(corners[k]),
                                                          rfx_vec4_xyz(corners[(k + 1) % 3])));
        if (rfx_vec3_dot(edge, edge) > squared_limit) {
            squared_limit = rfx_vec3_dot(edge, edge);
            start = k;
        }
    }
    return start;
}

/* Finds or adds an edge's midpoint. The caller has reserved room for one more. */
static uint32_t midpoint_of(splitter *split, uint32_t a, uint32_t b)
{
    const rfx_midpoint edge = {{RFX_MIN(a, b), RFX_MAX(a, b)}};
    size_t slot = (edge.ends[0] * 0x9e3779b1u + edge.ends[1] * 0x85ebca6bu) % split->table_size;
    while (split->table[slot] &&
           memcmp(&split->midpoints.items[split->table[slot] - 1], &edge, sizeof edge) != 0)
        slot = (slot + 1) % split->table_size;
    if (!split->table[slot]) {
        const rfx_vec4 position = rfx_vec4_midpoint(position_of(split, a), position_of(split, b));
        split->added.items[split->added.count++] = position;
        split->midpoints.items[split->midpoints.count++] = edge;
        split->table[slot] = (uint32_t)split->midpoints.count;
    }
    return split->mesh->vertex_count + split->table[slot] - 1;
}

typedef struct piece {
    rfx_triangle triangle;
    rfx_vec4 corners[3];
} piece;

/* Only counts splits if `table` is NULL. False past `max_splits`, or if memory runs out. */
static bool split_triangle(splitter *split, rfx_triangle whole)
{
    piece stack[MAX_DEPTH];
    stack[0].triangle = whole;
    for (int k = 0; k < 3; k++)
        stack[0].corners[k] = split->mesh->positions[whole.corners[k]];

    for (int top = 0; top >= 0;) {
        piece *first = &stack[top], *second = first + 1;
        const int start = edge_to_split(first->corners, &split->edge_metric), end = (start + 1) % 3;
        if (start < 0) {
            if (split->table && !RFX_APPEND(split->triangles, first->triangle))
                return false;
            top--;
            continue;
        }
        if (++split->splits > split->max_splits || ++top == MAX_DEPTH)
            return false;
        *second = *first;
        first->corners[start] = second->corners[end] =
            rfx_vec4_midpoint(first->corners[start], first->corners[end]);
        if (!split->table)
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

typedef struct subdivision {
    const rfx_mesh_use *uses;
    size_t count;
    double longest, horizontal_weight;
    double coarseness; /* every edge may be this many times as long */
    size_t *splits;    /* by use */
} subdivision;

static splitter splitter_for(const subdivision *plan, size_t index, size_t max_splits)
{
    const rfx_mesh_use *use = &plan->uses[index];
    const double up = 1 / (plan->coarseness * fmin(plan->longest, use->longest_bent)),
                 horizontal = fmax(plan->horizontal_weight / plan->longest, 1 / use->longest_bent) /
                              plan->coarseness;
    const rfx_mat4 weights = {.x = {horizontal, 0, 0}, .y = {0, up, 0}, .z = {0, 0, horizontal}};
    return (splitter){.mesh = use->mesh,
                      .edge_metric = rfx_mat4_mul(&weights, &use->transform),
                      .max_splits = max_splits};
}

static bool fits_budget(const subdivision *plan)
{
    size_t left = MAX_ADDED_TRIANGLES;
    for (size_t i = 0; i < plan->count; i++) {
        splitter counter = splitter_for(plan, i, left / plan->uses[i].copies);
        if (!split_all(&counter))
            return false;
        plan->splits[i] = counter.splits;
        left -= counter.splits * plan->uses[i].copies;
    }
    return true;
}

static bool extend(rfx_vec4 **attribute, const rfx_mesh *mesh, rfx_arena *arena, rfx_error *error)
{
    rfx_vec4 *longer;
    if (!*attribute)
        return true;
    if (!RFX_NEW(arena, longer, mesh->vertex_count, error))
        return false;
    memcpy(longer, *attribute, (mesh->vertex_count - mesh->midpoint_count) * sizeof *longer);
    rfx_mesh_fill_midpoints(mesh, longer);
    rfx_arena_release(arena, *attribute);
    *attribute = longer;
    return true;
}

static bool apply_splits(rfx_mesh *mesh, const splitter *split, rfx_arena *arena, rfx_error *error)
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
           extend(&mesh->second_uvs, mesh, arena, error) &&
           rfx_clusters_build(mesh, split->triangles.items, (uint32_t)split->triangles.count, arena,
                              &mesh->fine, error);
}

static bool subdivide_mesh(const subdivision *plan, size_t index, rfx_arena *arena,
                           rfx_error *error)
{
    splitter split = splitter_for(plan, index, plan->splits[index]);
    split.table_size = 2 * split.max_splits + 1;
    split.table = rfx_alloc(split.table_size, sizeof *split.table, error);
    const bool done = split.table && (split_all(&split) || rfx_out_of_memory(error)) &&
                      apply_splits(plan->uses[index].mesh, &split, arena, error);
    free(split.table);
    free(split.added.items);
    free(split.midpoints.items);
    free(split.triangles.items);
    return done;
}

bool rfx_meshes_subdivide(const rfx_mesh_use *uses, size_t count, double longest,
                          double horizontal_weight, rfx_arena *arena, rfx_error *error)
{
    subdivision plan = {
        uses, count, longest, horizontal_weight, 1, rfx_alloc(count, sizeof(size_t), error)};
    bool done = plan.splits != NULL;
    while (done && !fits_budget(&plan))
        plan.coarseness *= 1.4;
    for (size_t i = 0; done && i < count; i++)
        done = plan.splits[i] == 0 || subdivide_mesh(&plan, i, arena, error);
    free(plan.splits);
    return done;
}
