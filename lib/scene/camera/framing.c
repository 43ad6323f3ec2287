#include "scene/camera/framing.h"

#define FRAME_FILLED 0.86

/* With more points than enough, fewer moments are sampled; with more than the most, fewer vertices.
 */
enum { MOST_MOMENTS = 12, ENOUGH_POINTS = 1000000, MOST_POINTS = 4000000 };

static bool add_point(rfx_outline *outline, rfx_vec point)
{
    rfx_include(&outline->bounds, point);
    return RFX_APPEND(outline->points, point);
}

static bool add_shape(rfx_outline *outline, const rfx_shape *shape, uint32_t step)
{
    /* Games hide things by scaling them to nothing. */
    const rfx_matrix place = rfx_compose(&shape->place, &shape->skin);
    bool room = true;
    for (uint32_t i = 0; room && rfx_greatest_stretch(&place) != 0 && i < shape->mesh->vertex_count;
         i += step)
        room = add_point(outline, rfx_shape_point(shape, i));
    return room;
}

static bool add_crowd(rfx_outline *outline, const rfx_crowd *crowd)
{
    bool room = true;
    for (uint32_t i = 0; room && i < crowd->place_count; i += crowd->place_count / 4096 + 1) {
        const rfx_matrix copy = rfx_matrix_of_place(crowd->places[i]);
        for (int way = 0; room && way < RFX_WAYS; way++) {
            rfx_quad end = crowd->sphere;
            end[way / 2] += way % 2 ? end[3] : -end[3];
            room = add_point(outline, rfx_move(&copy, rfx_vec_of(end)));
        }
    }
    return room;
}

bool rfx_trace_outline(rfx_outline *outline, rfx_troupe *troupe, rfx_error *error)
{
    const rfx_world *world = troupe->world;
    const rfx_clip *clip = world->actors.count ? world->actors.items[0].clip : NULL;
    outline->bounds = RFX_NO_BOUNDS;
    size_t vertices = 0;
    for (size_t i = 0; i < troupe->shapes.count; i++)
        vertices += troupe->shapes.items[i].mesh->vertex_count;
    const uint32_t step = (uint32_t)(vertices / MOST_POINTS + 1);
    bool room = true;
    for (size_t i = 0; room && i < world->crowds.count; i++)
        room = add_crowd(outline, &world->crowds.items[i]);
    for (size_t i = 0; room && i < troupe->shapes.count; i++)
        room = add_shape(outline, &troupe->shapes.items[i], step);

    const size_t moments =
        clip ? RFX_CLAMP(ENOUGH_POINTS / (outline->points.count + 1), 1, MOST_MOMENTS) : 0;
    for (size_t moment = 1; room && moment <= moments; moment++) {
        /* The last is just short of where the clip starts again. */
        rfx_troupe_seek(troupe, 0, clip->seconds * ((double)moment - 0.01) / (double)moments);
        for (size_t i = world->fixtures.count; room && i < troupe->shapes.count; i++)
            room = add_shape(outline, &troupe->shapes.items[i], step);
    }
    rfx_troupe_seek(troupe, 0, 0);
    return room || rfx_out_of_memory(error);
}

double rfx_framing_distance(const rfx_outline *outline, rfx_vec target, const rfx_view *view,
                            double aspect)
{
    const double least_gap = rfx_radius_of(&outline->bounds) / 3,
                 per_height = view->zoom / FRAME_FILLED;
    double distance = 0;
    for (size_t i = 0; i < outline->points.count; i++) {
        const rfx_vec offset = rfx_subtract(outline->points.items[i], target);
        const double across = fabs(rfx_dot(offset, view->right)) * per_height / aspect,
                     down = fabs(rfx_dot(offset, view->up)) * per_height;
        const double needed =
            RFX_MAX(RFX_MAX(across, down), least_gap) - rfx_dot(offset, view->forward);
        distance = RFX_MAX(distance, needed);
    }
    return distance;
}

rfx_depths rfx_depths_of(const rfx_outline *outline, const rfx_view *view, double aspect)
{
    rfx_depths found = {INFINITY, 0};
    for (size_t i = 0; i < outline->points.count; i++) {
        const rfx_vec offset = rfx_subtract(outline->points.items[i], view->eye);
        const double depth = rfx_dot(offset, view->forward);
        found.farthest = RFX_MAX(found.farthest, depth);
        if (depth < found.nearest && fabs(rfx_dot(offset, view->up)) * view->zoom < depth &&
            fabs(rfx_dot(offset, view->right)) * view->zoom < depth * aspect)
            found.nearest = depth;
    }
    return found;
}
