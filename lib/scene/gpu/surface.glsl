/* What a triangle of a draw looks like at a pixel. A triangle is the word where its corners start. */

vec3 times_rows(vec4 rows[3], vec4 given)
{
    vec4 point = vec4(given.xyz, 1.0);
    return vec3(dot(rows[0], point), dot(rows[1], point), dot(rows[2], point));
}

Vec as_vec(vec3 v)
{
    return vec(v.x, v.y, v.z);
}

vec3 as_vec3(Vec v)
{
    return vec3(v.x, v.y, v.z);
}

bool has_trait(uint draw, uint trait)
{
    return (draws[draw].traits & trait) != 0u;
}

/* With y downward, so that the first row is the top one. The depth buffer holds the near plane's
 * depth over the altered one, and starts at the far plane. */
vec4 clip_place(uint draw, vec4 given)
{
    vec3 clip = times_rows(draws[draw].to_clip, given);
    Wobbled moved = wobbled(head.mirage, clip.x, clip.y, clip.z);
    return vec4(moved.x, -clip.y, head.near * (moved.depth == clip.z ? 1.0 : clip.z / moved.depth), clip.z);
}

float decay_at(vec3 point, float depth)
{
    if (remoteness(head.mirage, depth) < head.untouched_depth)
        return 0.0;
    Vec drifted = drifted_point(head.mirage, as_vec(point));
    return decay_of(head.mirage, value_noise(cell_around(drifted), drifted), depth);
}

/* Each corner's share of what a pixel sees, times a number that is positive on the front. */
vec3 weights_at(mat3x4 clip, vec2 pixel)
{
    vec2 ray = 2.0 * pixel / vec2(exposure.width, exposure.height) - 1.0;
    vec2 a = clip[0].xy - ray * clip[0].w, b = clip[1].xy - ray * clip[1].w, c = clip[2].xy - ray * clip[2].w;
    return vec3(c.x * b.y - b.x * c.y, a.x * c.y - c.x * a.y, b.x * a.y - a.x * b.y);
}

vec3 shares_of(vec3 weights)
{
    return weights / (weights.x + weights.y + weights.z);
}

Triple triple_at(Address start, uint index)
{
    return Triple(float_at(start, index), float_at(start, index + 1u), float_at(start, index + 2u));
}

vec3 gradients_at(uint draw, vec3 point, vec3 normal)
{
    Address start = draws[draw].gradients;
    Vec place = as_vec(point * exposure.unit - as_vec3(vec_of(draws[draw].gradient_origin)));
    vec3 facing = as_vec3(vec_unit(as_vec(normal))), sum = vec3(0.0);
    for (uint axis = 0u; axis < 3u; axis++) {
        uint at = 10u * (2u * axis + uint(facing[axis] < 0.0));
        Gradient gradient = Gradient(triple_at(start, at), triple_at(start, at + 3u), triple_at(start, at + 6u), float_at(start, at + 9u));
        sum += as_vec3(gradient_color(gradient, place, abs(facing[axis])));
    }
    return sum;
}

vec4 texel_at(uint draw, mat3x2 places, vec3 shares, mat3x4 clip, vec2 pixel)
{
    const float STEP = 0.125;
    Texture source = Texture(draws[draw].mips, draws[draw].texels);
    Mip first = mip_at(source, 0.0);
    vec2 per_step = vec2(first.width, first.height) / STEP, place = places * shares;
    vec3 here = shares_of(weights_at(clip, pixel));
    vec2 across = places * (shares_of(weights_at(clip, pixel + vec2(STEP, 0.0))) - here) * per_step;
    vec2 down = places * (shares_of(weights_at(clip, pixel + vec2(0.0, STEP))) - here) * per_step;
    Rgba texel = read_texture(source, draws[draw].sampling, place.x, place.y, max(dot(across, across), dot(down, down)), true);
    return vec4(texel.channels[0], texel.channels[1], texel.channels[2], texel.channels[3]);
}

struct Surface {
    vec4 color;
    vec3 point, normal;
    float decay;
    bool back_facing;
};

Surface surface_at(uint draw, uint triangle, vec2 pixel)
{
    mat3x4 clip, normals = mat3x4(0.0), colors;
    mat3 points;
    mat3x2 places;
    for (int k = 0; k < 3; k++) {
        uint vertex = kept_words[triangle + uint(k)];
        vec4 given = quad_at(draws[draw].positions, vertex);
        clip[k] = clip_place(draw, given);
        points[k] = times_rows(draws[draw].to_world, given);
        if (draws[draw].normals != GPU_NOWHERE)
            normals[k] = quad_at(draws[draw].normals, vertex);
        colors[k] = draws[draw].colors == GPU_NOWHERE ? vec4(1.0) : quad_at(draws[draw].colors, vertex);
        places[k] = vec2(given.w, normals[k].w);
    }
    vec3 weights = weights_at(clip, pixel);
    float side = weights.x + weights.y + weights.z < 0.0 ? -1.0 : 1.0;
    /* Snapping can put a pixel just outside a sliver. */
    vec3 shares = shares_of(max(weights * side, 1e-30));

    Surface face;
    face.back_facing = (side < 0.0) != has_trait(draw, GPU_MIRRORED);
    face.point = points * shares;
    face.decay = decay_at(face.point, (clip * shares).w);
    face.normal = has_trait(draw, GPU_FLAT) ? cross(points[1] - points[0], points[2] - points[0]) * side
                                            : times_rows(draws[draw].turn_normals, normals * shares) * (face.back_facing ? -1.0 : 1.0);
    face.color = draws[draw].color * (colors * shares);
    if (draws[draw].gradients != GPU_NOWHERE)
        face.color.rgb *= gradients_at(draw, face.point, face.normal);
    if (draws[draw].texels != GPU_NOWHERE)
        face.color *= texel_at(draw, places, shares, clip, pixel);
    return face;
}

vec3 bounded_light(Vec light)
{
    return vec3(bounded(light.x), bounded(light.y), bounded(light.z));
}

vec3 light_from(uint draw, Surface face)
{
    Vec color = as_vec(face.color.rgb);
    if (exposure.lit == 0)
        return as_vec3(vec_saturated(with_glow(color, glow_of(face.decay))));
    return bounded_light(shaded(exposure.look, shadow_map, color, as_vec(face.normal), as_vec(face.point), glow_of(face.decay), has_trait(draw, GPU_LIT)));
}

real contrast_at(Spot spot, int across, int down)
{
    vec4 light = pixel_of(source_plane, spot + ivec2(across, down));
    return contrast_of(as_vec(light.rgb), light.a);
}
