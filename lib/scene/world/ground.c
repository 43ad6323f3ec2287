#include "scene/world/ground.h"

#include "base/error.h"

#include <stdlib.h>

enum { MOST_FACETS = 5000000, FACETS_PER_CELL = 4, MOST_LISTINGS_PER_FACET = 16 };

static size_t cell_along(double offset, const rfx_terrace *terrace, size_t count)
{
    return (size_t)RFX_CLAMP(offset / terrace->cell_size, 0, (double)(count - 1));
}

typedef struct cell_range {
    size_t left, right, near, far;
} cell_range;

static cell_range cells_under(const rfx_terrace *terrace, const rfx_facet *facet)
{
    rfx_bounds box = RFX_NO_BOUNDS;
    for (int k = 0; k < 3; k++)
        rfx_include(&box, rfx_subtract(rfx_vec_of(facet->corners[k]), terrace->bounds.low));
    return (cell_range){cell_along(box.low.x, terrace, terrace->columns),
                        cell_along(box.high.x, terrace, terrace->columns),
                        cell_along(box.low.z, terrace, terrace->rows),
                        cell_along(box.high.z, terrace, terrace->rows)};
}

/* Coarsens the grid until large facets no longer swamp it. Returns how many listings there are. */
static size_t size_grid(rfx_terrace *terrace, size_t count)
{
    const rfx_vec size = rfx_subtract(terrace->bounds.high, terrace->bounds.low);
    terrace->cell_size = fmax(sqrt(size.x * size.z * FACETS_PER_CELL / (double)count),
                              fmax(size.x + size.z, 1e-9) / (double)count);
    for (;; terrace->cell_size *= 2) {
        terrace->columns = (size_t)(size.x / terrace->cell_size) + 1;
        terrace->rows = (size_t)(size.z / terrace->cell_size) + 1;
        size_t listings = 0;
        for (size_t i = 0; i < count; i++) {
            const cell_range cells = cells_under(terrace, &terrace->facets[i]);
            listings += (cells.right - cells.left + 1) * (cells.far - cells.near + 1);
        }
        if (listings <= count * MOST_LISTINGS_PER_FACET)
            return listings;
    }
}

/* Counts each cell's facets, sums those counts, and then lists the facets back from each sum. */
static void fill_grid(const rfx_terrace *terrace, size_t count)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            const cell_range cells = cells_under(terrace, &terrace->facets[i]);
            for (size_t row = cells.near; row <= cells.far; row++) {
                uint32_t *starts = terrace->starts + row * terrace->columns;
                for (size_t column = cells.left; pass == 0 && column <= cells.right; column++)
                    starts[column]++;
                for (size_t column = cells.left; pass == 1 && column <= cells.right; column++)
                    terrace->listed[--starts[column]] = i;
            }
        }
        for (size_t cell = 0; pass == 0 && cell < terrace->columns * terrace->rows; cell++)
            terrace->starts[cell + 1] += terrace->starts[cell];
    }
}

bool rfx_add_ground(rfx_ground *ground, const rfx_shape *shapes, size_t count, rfx_error *error)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += shapes[i].mesh->triangle_count;
    if (total > MOST_FACETS)
        return rfx_fail(error, "a ground of %zu triangles is over the limit of %d", total,
                        MOST_FACETS);
    rfx_facet *facet;
    if (total == 0 || !RFX_NEW(&ground->arena, facet, total, error))
        return total == 0;

    rfx_terrace terrace = {.bounds = RFX_NO_BOUNDS, .facets = facet};
    for (const rfx_shape *shape = shapes; shape < shapes + count; shape++) {
        for (uint32_t i = 0; i < shape->mesh->triangle_count; i++, facet++) {
            for (int k = 0; k < 3; k++) {
                facet->corners[k] =
                    rfx_quad_of(rfx_shape_point(shape, shape->mesh->triangles[i].corners[k]), 0);
                rfx_include(&terrace.bounds, rfx_vec_of(facet->corners[k]));
            }
        }
    }
    if (!isfinite(rfx_radius_of(&terrace.bounds)))
        return rfx_fail(error, "this ground is too large");
    const size_t listings = size_grid(&terrace, total);
    if (!RFX_NEW(&ground->arena, terrace.listed, listings, error) ||
        !RFX_NEW(&ground->arena, terrace.starts, terrace.columns * terrace.rows + 1, error))
        return false;
    fill_grid(&terrace, total);
    return RFX_APPEND(ground->terraces, terrace) || rfx_out_of_memory(error);
}

void rfx_ground_free(rfx_ground *ground)
{
    free(ground->terraces.items);
    rfx_arena_free(&ground->arena);
}

static double height_in(const rfx_facet *facet, rfx_vec point)
{
    const rfx_vec first = rfx_vec_of(facet->corners[0]), p = rfx_subtract(point, first);
    const rfx_vec b = rfx_subtract(rfx_vec_of(facet->corners[1]), first),
                  c = rfx_subtract(rfx_vec_of(facet->corners[2]), first);
    const double area = b.x * c.z - c.x * b.z, slack = 1e-6;
    if (area == 0)
        return -INFINITY;
    const double s = (p.x * c.z - c.x * p.z) / area, t = (b.x * p.z - p.x * b.z) / area;
    return s >= -slack && t >= -slack && s + t <= 1 + slack ? first.y + s * b.y + t * c.y
                                                            : -INFINITY;
}

rfx_vec rfx_on_ground(const rfx_ground *ground, rfx_vec point)
{
    double highest = -INFINITY;
    for (size_t i = 0; i < ground->terraces.count; i++) {
        const rfx_terrace *terrace = &ground->terraces.items[i];
        const rfx_vec offset = rfx_subtract(point, terrace->bounds.low);
        const size_t cell = cell_along(offset.z, terrace, terrace->rows) * terrace->columns +
                            cell_along(offset.x, terrace, terrace->columns);
        for (uint32_t k = terrace->starts[cell]; k < terrace->starts[cell + 1]; k++)
            highest = fmax(highest, height_in(&terrace->facets[terrace->listed[k]], point));
    }
    point.y += isfinite(highest) ? highest : 0;
    return point;
}
