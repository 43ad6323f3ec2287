/* Converts a parameter's value to and from the components that keyframes interpolate. */
#include "param/param.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

bool rfx_param_is_animatable(const rfx_param *param)
{
    static const bool blends[RFX_TYPE_COUNT] = {
        [RFX_TYPE_INTEGER] = true, [RFX_TYPE_NUMBER] = true, [RFX_TYPE_EXACT] = true,
        [RFX_TYPE_SPEED] = true,   [RFX_TYPE_GAIN] = true,   [RFX_TYPE_OFFSET] = true,
        [RFX_TYPE_POINT] = true,   [RFX_TYPE_RANGE] = true,  [RFX_TYPE_COLOR] = true,
        [RFX_TYPE_LENGTH] = true,  [RFX_TYPE_PAIR] = true,
    };
    return blends[param->type] && !param->steady;
}

/* Premultiplied, so that a colour does not darken on its way to transparent. */
static void split_color(rfx_pixel color, double *numbers)
{
    numbers[3] = rfx_alpha(color);
    for (int c = 0; c < 3; c++)
        numbers[c] = rfx_channel(color, c) * numbers[3];
}

rfx_pixel rfx_color_from_components(const double *numbers)
{
    rfx_pixel color = (rfx_pixel)lround(numbers[3]) << 24;
    for (int c = 0; color && c < 3; c++)
        color |= (rfx_pixel)lround(fmin(fmax(numbers[c] / numbers[3], 0), 255)) << 8 * c;
    return color;
}

void rfx_param_to_components(const rfx_param *param, const rfx_any_value *value, double *numbers)
{
    switch (param->type) {
    case RFX_TYPE_INTEGER:
        numbers[0] = value->integer;
        break;
    case RFX_TYPE_EXACT:
        numbers[0] = rfx_rational_to_double(value->exact);
        break;
    case RFX_TYPE_SPEED:
        numbers[0] = rfx_rational_to_double(value->speed.laps);
        numbers[1] = rfx_rational_to_double(value->speed.pixels);
        break;
    case RFX_TYPE_LENGTH:
        numbers[0] = value->length.pixels;
        numbers[1] = value->length.share;
        break;
    case RFX_TYPE_OFFSET:
        numbers[0] = value->lengths.x.pixels;
        numbers[1] = value->lengths.x.share;
        numbers[2] = value->lengths.y.pixels;
        numbers[3] = value->lengths.y.share;
        break;
    case RFX_TYPE_PAIR:
        numbers[0] = value->pair.x;
        numbers[1] = value->pair.y;
        break;
    case RFX_TYPE_POINT:
        memcpy(numbers, value->point.coordinates, sizeof value->point.coordinates);
        break;
    case RFX_TYPE_RANGE:
        numbers[0] = value->range.from;
        numbers[1] = value->range.to;
        break;
    case RFX_TYPE_COLOR:
        split_color(value->color.color, numbers);
        break;
    default:
        numbers[0] = value->number;
    }
}

void rfx_param_clamp_components(const rfx_param *param, double *numbers)
{
    const bool has_range = param->min < param->max;
    const double low = has_range ? param->min : -RFX_MAX_PIXEL_SPEED,
                 high = has_range ? param->max : RFX_MAX_PIXEL_SPEED,
                 share = RFX_MAX_PERCENT / 100.0;
    switch (param->type) {
    case RFX_TYPE_COLOR:
        numbers[3] = RFX_CLAMP(numbers[3], 0, 255);
        break;
    case RFX_TYPE_SPEED:
        numbers[0] = RFX_CLAMP(numbers[0], low, high);
        numbers[1] = RFX_CLAMP(numbers[1], -RFX_MAX_PIXEL_SPEED, RFX_MAX_PIXEL_SPEED);
        break;
    case RFX_TYPE_LENGTH:
    case RFX_TYPE_OFFSET:
        /* Either part of a length may be 0, whatever its range. */
        for (int i = 0; i < (param->type == RFX_TYPE_OFFSET ? 4 : 2); i += 2) {
            numbers[i] = RFX_CLAMP(numbers[i], numbers[i + 1] != 0 ? fmin(low, 0) : low, high);
            numbers[i + 1] = RFX_CLAMP(numbers[i + 1], low < 0 ? -share : 0, share);
        }
        break;
    default:
        for (int i = 0; i < (param->type == RFX_TYPE_POINT ? 3 : 1 + rfx_param_is_tuple(param));
             i++)
            numbers[i] =
                RFX_CLAMP(numbers[i], i && param->type == RFX_TYPE_RANGE ? numbers[0] : low, high);
    }
}

void rfx_param_store_components(const rfx_param *param, const double *numbers, void *values)
{
    void *field = rfx_param_field(param, values);
    switch (param->type) {
    case RFX_TYPE_INTEGER:
        *(int *)field = (int)lround(numbers[0]);
        break;
    case RFX_TYPE_EXACT:
        *(rfx_rational *)field = rfx_rational_from_double(numbers[0], RFX_MAX_DENOMINATOR);
        break;
    case RFX_TYPE_SPEED:
        *(rfx_speed *)field =
            (rfx_speed){rfx_rational_from_double(numbers[0], RFX_MAX_DENOMINATOR),
                        rfx_rational_from_double(numbers[1], RFX_MAX_DENOMINATOR)};
        break;
    case RFX_TYPE_LENGTH:
        *(rfx_length *)field = (rfx_length){numbers[0], numbers[1]};
        break;
    case RFX_TYPE_OFFSET:
        *(rfx_lengths_option *)field = (rfx_lengths_option){true, .x = {numbers[0], numbers[1]},
                                                            .y = {numbers[2], numbers[3]}};
        break;
    case RFX_TYPE_PAIR:
        *(rfx_pair *)field = (rfx_pair){numbers[0], numbers[1]};
        break;
    case RFX_TYPE_POINT:
        *(rfx_point_option *)field = (rfx_point_option){true, {numbers[0], numbers[1], numbers[2]}};
        break;
    case RFX_TYPE_RANGE:
        *(rfx_range_option *)field = (rfx_range_option){true, numbers[0], numbers[1]};
        break;
    case RFX_TYPE_COLOR:
        *(rfx_color_option *)field = (rfx_color_option){true, rfx_color_from_components(numbers)};
        break;
    default:
        *(double *)field = numbers[0];
    }
}
