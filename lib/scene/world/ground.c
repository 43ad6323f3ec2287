#include "scene/world/ground.h"

#include "base/error.h"

#include <stdlib.h>

/* In metres. */
#define WIDEST_GAP 0.2

enum { MAX_TRIANGLES = 5000000, TRIANGLES_PER_CELL = 4, MAX_ENTRIES_PER_TRIANGLE = 16 };

static size_t cell_along(double offset, const rfx_ground_grid *grid, size_t count)
{
    return (size_t)RFX_CLAMP(offset / grid->cell_size, 0, (double)(count - 1));
}

typedef struct cell_range {
    size_t left, right, near, far;
} cell_range;

static cell_range cells_under(const rfx_ground_grid *grid, const rfx_ground_triangle *triangle)
{
    rfx_bounds box = RFX_BOUNDS_EMPTY;
    for (int k = 0; k < 3; k++)
        rfx_bounds_extend(&box, rfx_vec3_sub(rfx_vec4_xyz(triangle->corners[k]), grid->bounds.low));
    return (cell_range){
        cell_along(box.low.x, grid, grid->columns), cell_along(box.high.x, grid, grid->columns),
        cell_along(box.low.z, grid, grid->rows), cell_along(box.high.z, grid, grid->rows)};
}

/* Doubles the cell size until triangles span few cells on average. Returns the entry count. */
static size_t size_grid(rfx_ground_grid *grid, size_t count)
{
    const rfx_vec3 size = rfx_vec3_sub(grid->bounds.high, grid->bounds.low);
    grid->cell_size = fmax(sqrt(size.x * size.z * TRIANGLES_PER_CELL / (double)count),
                           fmax(size.x + size.z, 1e-9) / (double)count);
    for (;; grid->cell_size *= 2) {
        grid->columns = (size_t)(size.x / grid->cell_size) + 1;
        grid->rows = (size_t)(size.z / grid->cell_size) + 1;
        size_t entry_count = 0;
        for (size_t i = 0; i < count; i++) {
            const cell_range cells = cells_under(grid, &grid->triangles[i]);
            entry_count += (cells.right - cells.left + 1) * (cells.far - cells.near + 1);
        }
        if (entry_count <= count * MAX_ENTRIES_PER_TRIANGLE)
            return entry_count;
    }
}

/* A counting sort: count each cell's triangles, take prefix sums, then fill backwards. */
static void fill_grid(const rfx_ground_grid *grid, size_t count)
{
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            const cell_range cells = cells_under(grid, &grid->triangles[i]);
            for (size_t row = cells.near; row <= cells.far; row++) {
                uint32_t *starts = grid->starts + row * grid->columns;
                for (size_t column = cells.left; pass == 0 && column <= cells.right; column++)
                    starts[column]++;
                for (size_t column = cells.left; pass == 1 && column <= cells.right; column++)
                    grid->entries[--starts[column]] = i;
            }
        }
        for (size_t cell = 0; pass == 0 && cell < grid->columns * grid->rows; cell++)
            grid->starts[cell + 1] += grid->starts[cell];
    }
}

bool rfx_ground_add(rfx_ground *ground, const rfx_shape *shapes, size_t count, rfx_error *error)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += shapes[i].mesh->triangle_count;
    if (total > MAX_TRIANGLES)
        return rfx_fail(error, "a ground of %zu triangles is over the limit of %d", total,
                        MAX_TRIANGLES);
    rfx_ground_triangle *triangle;
    if (total == 0 || !RFX_NEW(&ground->arena, triangle, total, error))
        return total == 0;

    rfx_ground_grid grid = {.bounds = RFX_BOUNDS_EMPTY, .triangles = triangle};
    for (const rfx_shape *shape = shapes; shape < shapes + count; shape++) {
        for (uint32_t i = 0; i < shape->mesh->triangle_count; i++, triangle++) {
            for (int k = 0; k < 3; k++) {
                triangle->corners[k] =
                    rfx_vec4_make(rfx_shape_vertex(shape, shape->mesh->triangles[i].corners[k]), 0);
                rfx_bounds_extend(&grid.bounds, rfx_vec4_xyz(triangle->corners[k]));
            }
        }
    }
    if (!isfinite(rfx_bounds_radius(&grid.bounds)))
        return rfx_fail(error, "this ground is too large");
    const size_t entry_count = size_grid(&grid, total);
    if (!RFX_NEW(&ground->arena, grid.entries, entry_count, error) ||
        !RFX_NEW(&ground->arena, grid.starts, grid.columns * grid.rows + 1, error))
        return false;
    fill_grid(&grid, total);
    return RFX_APPEND(ground->grids, grid) || rfx_out_of_memory(error);
}

void rfx_ground_free(rfx_ground *ground)
{
    free(ground->grids.items);
    rfx_arena_free(&ground->arena);
    *ground = (rfx_ground){0};
}

static double height_in(const rfx_ground_triangle *triangle, rfx_vec3 point)
{
    const rfx_vec3 first = rfx_vec4_xyz(triangle->corners[0]), p = rfx_vec3_sub(point, first);
    const rfx_vec3 b = rfx_vec3_sub(rfx_vec4_xyz(triangle->corners[1]), first),
                   c = rfx_vec3_sub(rfx_vec4_xyz(triangle->corners[2]), first);
    const double area = b.x * c.z - c.x * b.z, slack = 1e-6;
    if (area == 0)
        return -INFINITY;
    const double s = (p.x * c.z - c.x * p.z) / area, t = (b.x * p.z - p.x * b.z) / area;
    return s >= -slack && t >= -slack && s + t <= 1 + slack ? first.y + s * b.y + t * c.y
                                                            : -INFINITY;
}

double rfx_ground_height(const rfx_ground *ground, rfx_vec3 point)
{
    double highest = -INFINITY;
    RFX_EACH (grid, ground->grids.items, ground->grids.count) {
        const rfx_vec3 offset = rfx_vec3_sub(point, grid->bounds.low);
        const size_t cell = cell_along(offset.z, grid, grid->rows) * grid->columns +
                            cell_along(offset.x, grid, grid->columns);
        for (uint32_t k = grid->starts[cell]; k < grid->starts[cell + 1]; k++)
            highest = fmax(highest, height_in(&grid->triangles[grid->entries[k]], point));
    }
    return highest;
}

rfx_vec3 rfx_ground_raise(const rfx_ground *ground, rfx_vec3 point)
{
    const double height = rfx_ground_height(ground, point);
    point.y += isfinite(height) ? height : 0;
    return point;
}

/* A slope or a stair is lower on one side, so only a dip is filled. Where two joints cross, only
 * the diagonals find ground. */
rfx_vec3 rfx_ground_raise_over_gaps(const rfx_ground *ground, rfx_vec3 point)
{
    static const rfx_vec3 ACROSS[] = {{WIDEST_GAP, 0, 0},
                                      {0, 0, WIDEST_GAP},
                                      {WIDEST_GAP, 0, WIDEST_GAP},
                                      {WIDEST_GAP, 0, -WIDEST_GAP}};
    double height = rfx_ground_height(ground, point);
    RFX_EACH (across, ACROSS, RFX_COUNT(ACROSS))
        height = fmax(height, fmin(rfx_ground_height(ground, rfx_vec3_add(point, *across)),
                                   rfx_ground_height(ground, rfx_vec3_sub(point, *across))));
    point.y += isfinite(height) ? height : 0;
    return point;
}

/* A side that overhangs the ground's edge counts as level with the middle. */
rfx_ground_fit rfx_ground_fit_under(const rfx_ground *ground, const rfx_mat4 *frame, rfx_vec3 half)
{
    const double middle = rfx_ground_height(ground, frame->origin);
    rfx_vec3 ends[4];
    double rise = 0;
    for (int i = 0; i < 4; i++) {
        const rfx_vec3 side = {i == 0   ? half.x
                               : i == 1 ? -half.x
                                        : 0,
                               0,
                               i == 2   ? half.z
                               : i == 3 ? -half.z
                                        : 0};
        ends[i] = rfx_mat4_mul_point(frame, side);
        const double above = rfx_ground_height(ground, ends[i]) - middle;
        ends[i].y = isfinite(above) ? above : 0;
        rise += ends[i].y / 4;
    }
    rfx_vec3 up = rfx_vec3_normalize(
        rfx_vec3_cross(rfx_vec3_sub(ends[2], ends[3]), rfx_vec3_sub(ends[0], ends[1])));
    up = rfx_vec3_scale(up, up.y < 0 ? -1 : 1);
    const rfx_vec3 halfway = rfx_vec3_normalize((rfx_vec3){up.x, up.y + 1, up.z});
    return (rfx_ground_fit){rfx_vec4_make((rfx_vec3){halfway.z, 0, -halfway.x}, halfway.y), rise};
}
