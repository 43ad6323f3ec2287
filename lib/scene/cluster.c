#include "scene/cluster.h"

#include "base/error.h"
#include "base/list.h"

#include <stdlib.h>

enum { GRID_BITS = 10, GRID = 1 << GRID_BITS };

/* Puts two zeros before each of 10 bits. */
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

static rfx_quad sphere_around(const rfx_bounds *bounds)
{
    /* A little wider, to cover the centre's rounding. */
    const rfx_vec centre = rfx_centre_of(bounds);
    return rfx_quad_of(centre, rfx_radius_of(bounds) * 1.001 + rfx_length(centre) * 1e-6);
}

/* Each triangle's place on a Z-order curve in the high word, and its number in the low. */
static void make_keys(const rfx_mesh *mesh, const rfx_bounds *bounds, uint64_t *keys)
{
    const rfx_vec size = rfx_subtract(bounds->high, bounds->low);
    const double cells = (GRID - 1) / fmax(fmax(size.x, size.y), fmax(size.z, 1e-30));
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        rfx_vec sum = {0, 0, 0};
        for (int k = 0; k < 3; k++)
            sum = rfx_add(sum,
                          rfx_subtract(rfx_vec_of(mesh->positions[mesh->triangles[i].corners[k]]),
                                       bounds->low));
        const rfx_vec cell = rfx_scale(sum, cells / 3);
        const uint64_t place = spread_bits((uint32_t)cell.x) | spread_bits((uint32_t)cell.y) << 1 |
                               spread_bits((uint32_t)cell.z) << 2;
        keys[i] = place << 32 | i;
    }
}

/* A radix sort by the high words. Its three passes leave the result in `spare`. */
static void sort_keys(uint64_t *keys, uint64_t *spare, size_t count)
{
    for (int shift = 32; shift < 32 + 3 * GRID_BITS; shift += GRID_BITS) {
        size_t starts[GRID + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) % GRID + 1]++;
        for (size_t digit = 1; digit < GRID; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(keys[i] >> shift) % GRID]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
}

typedef struct builder {
    rfx_mesh *mesh;
    RFX_LIST(rfx_cluster) clusters;
    RFX_LIST(uint32_t) vertices;
    uint32_t *listed_at; /* by mesh vertex: one more than its latest place in `vertices` */
} builder;

/* Takes triangles from `first` on until the cluster is full, and returns how many. */
static uint32_t add_cluster(builder *build, const uint64_t *sorted, uint32_t first)
{
    const rfx_mesh *mesh = build->mesh;
    rfx_cluster cluster = {.first_vertex = (uint32_t)build->vertices.count,
                           .first_triangle = first};
    rfx_bounds bounds = RFX_NO_BOUNDS;
    for (uint32_t i = first; i < mesh->triangle_count && i - first < RFX_CLUSTER_TRIANGLES &&
                             cluster.vertex_count + 3 <= RFX_CLUSTER_VERTICES;
         i++, cluster.triangle_count++) {
        mesh->clusters.numbers[i] = (uint32_t)sorted[i];
        for (int k = 0; k < 3; k++) {
            const uint32_t vertex = mesh->triangles[(uint32_t)sorted[i]].corners[k];
            if (build->listed_at[vertex] <= cluster.first_vertex) {
                build->vertices.items[build->vertices.count++] = vertex;
                build->listed_at[vertex] = cluster.first_vertex + ++cluster.vertex_count;
                rfx_include(&bounds, rfx_vec_of(mesh->positions[vertex]));
            }
            mesh->clusters.corners[i] |= (build->listed_at[vertex] - 1 - cluster.first_vertex)
                                         << 8 * k;
        }
    }
    cluster.sphere = sphere_around(&bounds);
    build->clusters.items[build->clusters.count++] = cluster;
    return cluster.triangle_count;
}

static bool gather(builder *build, const uint64_t *sorted, rfx_arena *arena, rfx_error *error)
{
    rfx_clusters *result = &build->mesh->clusters;
    const uint32_t triangles = build->mesh->triangle_count;
    if (!RFX_NEW(arena, result->corners, triangles + RFX_ROW_SLACK, error) ||
        !RFX_NEW(arena, result->numbers, triangles, error))
        return false;
    uint32_t done = 0;
    do {
        if (!RFX_RESERVE(build->clusters, 1) || !RFX_RESERVE(build->vertices, RFX_CLUSTER_VERTICES))
            return rfx_out_of_memory(error);
        done += add_cluster(build, sorted, done);
    } while (done < triangles);

    result->count = (uint32_t)build->clusters.count;
    result->vertex_count = (uint32_t)build->vertices.count;
    if (!RFX_NEW(arena, result->items, result->count, error) ||
        !RFX_NEW(arena, result->vertices, result->vertex_count + RFX_ROW_SLACK, error))
        return false;
    memcpy(result->items, build->clusters.items, result->count * sizeof *result->items);
    memcpy(result->vertices, build->vertices.items, result->vertex_count * sizeof(uint32_t));
    return true;
}

bool rfx_cluster_mesh(rfx_mesh *mesh, rfx_arena *arena, rfx_error *error)
{
    if (mesh->triangle_count == 0)
        return true;
    rfx_bounds bounds = RFX_NO_BOUNDS;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        rfx_include(&bounds, rfx_vec_of(mesh->positions[i]));
    mesh->clusters.sphere = sphere_around(&bounds);

    builder build = {.mesh = mesh,
                     .listed_at = rfx_alloc(mesh->vertex_count, sizeof(uint32_t), error)};
    uint64_t *keys = rfx_alloc(2 * (size_t)mesh->triangle_count, sizeof *keys, error);
    bool built = keys && build.listed_at;
    if (built) {
        uint64_t *sorted = keys + mesh->triangle_count;
        make_keys(mesh, &bounds, keys);
        sort_keys(keys, sorted, mesh->triangle_count);
        built = gather(&build, sorted, arena, error);
    }
    free(keys);
    free(build.listed_at);
    free(build.clusters.items);
    free(build.vertices.items);
    rfx_arena_release(arena, mesh->triangles);
    mesh->triangles = NULL;
    return built;
}
