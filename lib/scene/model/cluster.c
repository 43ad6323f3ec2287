#include "scene/model/cluster.h"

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

/* A radix sort on the high 32 bits. Its three passes leave the result in `scratch`. */
static void sort_keys(uint64_t *keys, uint64_t *scratch, size_t count)
{
    for (int shift = 32; shift < 32 + 3 * GRID_BITS; shift += GRID_BITS) {
        size_t starts[GRID + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) % GRID + 1]++;
        for (size_t digit = 1; digit < GRID; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            scratch[starts[(keys[i] >> shift) % GRID]++] = keys[i];
        uint64_t *sorted = scratch;
        scratch = keys;
        keys = sorted;
    }
}

uint64_t *rfx_points_morton_order(uint32_t count, const rfx_bounds *bounds,
                                  rfx_vec3 (*point_of)(const void *context, uint32_t index),
                                  const void *context, rfx_error *error)
{
    uint64_t *sorted = rfx_alloc(2 * (size_t)count, sizeof *sorted, error);
    if (!sorted)
        return NULL;
    const rfx_vec3 size = rfx_vec3_sub(bounds->high, bounds->low);
    const double cells = (GRID - 1) / fmax(fmax(size.x, size.y), fmax(size.z, 1e-30));
    uint64_t *keys = sorted + count;
    for (uint32_t i = 0; i < count; i++) {
        const rfx_vec3 cell =
            rfx_vec3_scale(rfx_vec3_sub(point_of(context, i), bounds->low), cells);
        const uint64_t morton_code = spread_bits((uint32_t)cell.x) |
                                     spread_bits((uint32_t)cell.y) << 1 |
                                     spread_bits((uint32_t)cell.z) << 2;
        keys[i] = morton_code << 32 | i;
    }
    sort_keys(keys, sorted, count);
    return sorted;
}

typedef struct cluster_builder {
    const rfx_mesh *mesh;
    const rfx_triangle *triangles;
    rfx_clusters *result;
    RFX_LIST(rfx_cluster) clusters;
    RFX_LIST(uint32_t) vertices;
    uint32_t *local_index; /* by mesh vertex: its latest index in `vertices`, plus 1 */
} cluster_builder;

/* Takes triangles from `first` on until the cluster is full, and returns how many. */
static uint32_t add_cluster(cluster_builder *builder, const uint64_t *sorted, uint32_t first)
{
    const rfx_mesh *mesh = builder->mesh;
    rfx_cluster cluster = {.first_vertex = (uint32_t)builder->vertices.count,
                           .first_triangle = first};
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    for (uint32_t i = first;
         i < builder->result->triangle_count && i - first < RFX_CLUSTER_TRIANGLES &&
         cluster.vertex_count + 3 <= RFX_CLUSTER_VERTICES;
         i++, cluster.triangle_count++) {
        builder->result->triangle_ids[i] = (uint32_t)sorted[i];
        for (int k = 0; k < 3; k++) {
            const uint32_t vertex = builder->triangles[(uint32_t)sorted[i]].corners[k];
            if (builder->local_index[vertex] <= cluster.first_vertex) {
                builder->vertices.items[builder->vertices.count++] = vertex;
                builder->local_index[vertex] = cluster.first_vertex + ++cluster.vertex_count;
                rfx_bounds_extend(&bounds, rfx_vec4_xyz(mesh->positions[vertex]));
            }
            builder->result->corners[i] |= (builder->local_index[vertex] - 1 - cluster.first_vertex)
                                           << 8 * k;
        }
    }
    cluster.sphere = rfx_bounds_sphere(&bounds);
    builder->clusters.items[builder->clusters.count++] = cluster;
    return cluster.triangle_count;
}

static bool build_clusters(cluster_builder *builder, const uint64_t *sorted, rfx_arena *arena,
                           rfx_error *error)
{
    rfx_clusters *result = builder->result;
    const uint32_t triangles = result->triangle_count;
    if (!RFX_NEW(arena, result->corners, triangles + RFX_ROW_PADDING, error) ||
        !RFX_NEW(arena, result->triangle_ids, triangles, error))
        return false;
    uint32_t done = 0;
    do {
        if (!RFX_RESERVE(builder->clusters, 1) ||
            !RFX_RESERVE(builder->vertices, RFX_CLUSTER_VERTICES))
            return rfx_out_of_memory(error);
        done += add_cluster(builder, sorted, done);
    } while (done < triangles);

    result->count = (uint32_t)builder->clusters.count;
    result->vertex_count = (uint32_t)builder->vertices.count;
    if (!RFX_NEW(arena, result->items, result->count, error) ||
        !RFX_NEW(arena, result->vertices, result->vertex_count + RFX_ROW_PADDING, error))
        return false;
    memcpy(result->items, builder->clusters.items, result->count * sizeof *result->items);
    memcpy(result->vertices, builder->vertices.items, result->vertex_count * sizeof(uint32_t));
    return true;
}

static rfx_vec3 triangle_centre(const void *context, uint32_t triangle)
{
    const cluster_builder *builder = context;
    rfx_bounds bounds = RFX_BOUNDS_EMPTY;
    for (int k = 0; k < 3; k++)
        rfx_bounds_extend(
            &bounds,
            rfx_vec4_xyz(builder->mesh->positions[builder->triangles[triangle].corners[k]]));
    return rfx_bounds_centre(&bounds);
}

bool rfx_clusters_build(const rfx_mesh *mesh, const rfx_triangle *triangles, uint32_t count,
                        rfx_arena *arena, rfx_clusters *clusters, rfx_error *error)
{
    if (count == 0)
        return true;
    const rfx_bounds bounds = rfx_mesh_bounds(mesh);
    *clusters = (rfx_clusters){.triangle_count = count, .sphere = rfx_bounds_sphere(&bounds)};

    cluster_builder builder = {.mesh = mesh, .triangles = triangles, .result = clusters};
    builder.local_index = rfx_alloc(mesh->vertex_count, sizeof(uint32_t), error);
    uint64_t *sorted = rfx_points_morton_order(count, &bounds, triangle_centre, &builder, error);
    const bool built =
        sorted && builder.local_index && build_clusters(&builder, sorted, arena, error);
    free(sorted);
    free(builder.local_index);
    free(builder.clusters.items);
    free(builder.vertices.items);
    return built;
}

bool rfx_mesh_build_clusters(rfx_mesh *mesh, rfx_arena *arena, rfx_error *error)
{
    const bool built = rfx_clusters_build(mesh, mesh->triangles, mesh->triangle_count, arena,
                                          &mesh->clusters, error);
    rfx_arena_release(arena, mesh->triangles);
    mesh->triangles = NULL;
    return built;
}
