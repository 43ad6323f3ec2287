/* Shades a triangle at a pixel. A triangle is named by the word offset of its first index. */

vec3 mul_rows(vec4 rows[3], vec4 position)
{
    vec4 point = vec4(position.xyz, 1.0);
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

bool has_flag(uint draw, uint flag)
{
    return (draws[draw].flags & flag) != 0u;
}

/* y is flipped, so that row 0 is the top one. Depth is reversed: the buffer holds the near plane's
 * depth over the wobbled depth. */
vec4 clip_position(uint draw, vec4 position)
{
    vec3 clip = mul_rows(draws[draw].to_clip, position);
    Wobbled moved = apply_wobble(head.mirage, clip.x, clip.y, clip.z);
    return vec4(moved.x, -clip.y, head.near * (moved.depth == clip.z ? 1.0 : clip.z / moved.depth), clip.z);
}

float decay_at(vec3 point, float depth)
{
    if (dissolve_depth(head.mirage, depth) < head.dissolve_start)
        return 0.0;
    Vec drifted = drifted_point(head.mirage, as_vec(point));
    return decay_of(head.mirage, value_noise(cell_around(drifted), drifted), depth);
}

/* Perspective-correct barycentrics, not yet normalized. Their sum is positive on a front face. */
vec3 weights_at(mat3x4 clip, vec2 pixel)
{
    vec2 ray = 2.0 * pixel / vec2(pass.width, pass.height) - 1.0;
    vec2 a = clip[0].xy - ray * clip[0].w, b = clip[1].xy - ray * clip[1].w, c = clip[2].xy - ray * clip[2].w;
    return vec3(c.x * b.y - b.x * c.y, a.x * c.y - c.x * a.y, b.x * a.y - a.x * b.y);
}

vec3 normalize_weights(vec3 weights)
{
    return weights / (weights.x + weights.y + weights.z);
}

Float3 float3_at(Address start, uint index)
{
    return Float3(float_at(start, index), float_at(start, index + 1u), float_at(start, index + 2u));
}

vec3 gradients_at(uint draw, vec3 point, vec3 normal)
{
    Address start = draws[draw].gradients;
    Vec local = as_vec(point * pass.unit - as_vec3(vec_of(draws[draw].gradient_origin)));
    vec3 facing = as_vec3(vec_normalize(as_vec(normal))), sum = vec3(0.0);
    for (uint axis = 0u; axis < 3u; axis++) {
        uint at = 10u * (2u * axis + uint(facing[axis] < 0.0));
        Gradient gradient = Gradient(float3_at(start, at), float3_at(start, at + 3u), float3_at(start, at + 6u), float_at(start, at + 9u));
        sum += as_vec3(gradient_color(gradient, local, abs(facing[axis])));
    }
    return sum;
}

vec4 texel_at(uint draw, mat3x2 uvs, vec3 barycentrics, mat3x4 clip, vec2 pixel)
{
    const float STEP = 0.125;
    Texture source = Texture(draws[draw].mips, draws[draw].texels);
    Mip first = mip_at(source, 0.0);
    vec2 per_step = vec2(first.width, first.height) / STEP, at = uvs * barycentrics;
    vec3 here = normalize_weights(weights_at(clip, pixel));
    vec2 dx = uvs * (normalize_weights(weights_at(clip, pixel + vec2(STEP, 0.0))) - here) * per_step;
    vec2 dy = uvs * (normalize_weights(weights_at(clip, pixel + vec2(0.0, STEP))) - here) * per_step;
    Rgba texel = read_texture(source, draws[draw].sampling, at.x, at.y, max(dot(dx, dx), dot(dy, dy)), true);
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
    mat3x2 uvs;
    for (int k = 0; k < 3; k++) {
        uint vertex = static_words[triangle + uint(k)];
        vec4 position = vec4_at(draws[draw].positions, vertex);
        clip[k] = clip_position(draw, position);
        points[k] = mul_rows(draws[draw].to_world, position);
        if (draws[draw].normals != GPU_NULL)
            normals[k] = vec4_at(draws[draw].normals, vertex);
        colors[k] = draws[draw].colors == GPU_NULL ? vec4(1.0) : vec4_at(draws[draw].colors, vertex);
        uvs[k] = vec2(position.w, normals[k].w);
    }
    vec3 weights = weights_at(clip, pixel);
    float side = weights.x + weights.y + weights.z < 0.0 ? -1.0 : 1.0;
    /* Vertex snapping can put a pixel just outside a thin triangle. */
    vec3 barycentrics = normalize_weights(max(weights * side, 1e-30));

    Surface surface;
    surface.back_facing = (side < 0.0) != has_flag(draw, GPU_MIRRORED);
    surface.point = points * barycentrics;
    surface.decay = decay_at(surface.point, (clip * barycentrics).w);
    surface.normal = has_flag(draw, GPU_FLAT) ? cross(points[1] - points[0], points[2] - points[0]) * side
                                            : mul_rows(draws[draw].normal_matrix, normals * barycentrics) * (surface.back_facing ? -1.0 : 1.0);
    surface.color = draws[draw].color * (colors * barycentrics);
    if (draws[draw].gradients != GPU_NULL)
        surface.color.rgb *= gradients_at(draw, surface.point, surface.normal);
    if (draws[draw].texels != GPU_NULL)
        surface.color *= texel_at(draw, uvs, barycentrics, clip, pixel);
    return surface;
}

vec3 clamp_light3(Vec light)
{
    return vec3(clamp_light(light.x), clamp_light(light.y), clamp_light(light.z));
}

vec3 shade(uint draw, Surface surface)
{
    Vec color = as_vec(surface.color.rgb);
    if (pass.lit == 0)
        return as_vec3(vec_saturate(with_glow(color, glow_of(surface.decay))));
    return clamp_light3(shade_surface(pass.look, shadow_map, color, as_vec(surface.normal), as_vec(surface.point), glow_of(surface.decay), has_flag(draw, GPU_LIT)));
}

real luma_at(LumaCursor cursor, int dx, int dy)
{
    vec4 light = pixel_of(source_texture, cursor + ivec2(dx, dy));
    return edge_luma(as_vec(light.rgb), light.a);
}
