#include "scene/model/pose.h"

#include "base/common.h"

/* Key times were floats, so a key meant for a frame's time may be slightly after it. */
#define KEY_EPSILON_SECONDS 1e-5

typedef struct node_trs {
    rfx_vec4 trs[3]; /* by rfx_track_kind */
    bool animated;
} node_trs;

/* The four columns of a bone's matrix, and the three of its normal matrix. */
typedef struct skin_matrix {
    rfx_vec4 points[4], normals[3];
} skin_matrix;

struct rfx_pose_scratch {
    node_trs *nodes, *other_nodes;
    rfx_clip_blend blend;
    skin_matrix *bones;
    rfx_vec4 *unskinned_positions, *unskinned_normals;
};

static rfx_vec4 interpolate(rfx_track_kind kind, rfx_vec4 from, rfx_vec4 to, double t)
{
    return kind == RFX_TRACK_ROTATION ? rfx_quat_slerp(from, to, t) : from + (to - from) * (float)t;
}

static rfx_vec4 value_at(const rfx_animation_track *track, double seconds)
{
    uint32_t after = 0; /* the first key after `seconds` */
    for (uint32_t end = track->key_count; after < end;) {
        const uint32_t middle = after + (end - after) / 2;
        if (track->seconds[middle] <= seconds + KEY_EPSILON_SECONDS)
            after = middle + 1;
        else
            end = middle;
    }
    if (after == 0 || after == track->key_count)
        return track->values[after - (after > 0)];
    const double from = track->seconds[after - 1];
    const double t = fmax((seconds - from) / (track->seconds[after] - from), 0);
    return interpolate(track->kind, track->values[after - 1], track->values[after], t);
}

static void sample_nodes(const rfx_model *model, rfx_clip_sample sample, node_trs *nodes)
{
    for (uint32_t i = 0; i < model->node_count; i++) {
        const rfx_model_node *node = &model->nodes[i];
        nodes[i] = (node_trs){.trs = {node->translation, node->rotation, node->scale}};
    }
    for (uint32_t i = 0; sample.clip && i < sample.clip->track_count; i++) {
        const rfx_animation_track *track = &sample.clip->tracks[i];
        if (track->kind != RFX_TRACK_MORPH) {
            nodes[track->node].trs[track->kind] = value_at(track, sample.seconds);
            nodes[track->node].animated = true;
        }
    }
}

static void blend_nodes(const rfx_model *model, struct rfx_pose_scratch *scratch)
{
    const rfx_clip_sample *samples = scratch->blend.samples;
    sample_nodes(model, samples[0], scratch->nodes);
    double weight = samples[0].weight;
    for (int k = 1; k < scratch->blend.count; k++) {
        sample_nodes(model, samples[k], scratch->other_nodes);
        weight += samples[k].weight;
        const double share = samples[k].weight / weight;
        for (uint32_t i = 0; i < model->node_count; i++) {
            rfx_vec4 *own = scratch->nodes[i].trs;
            const rfx_vec4 *other = scratch->other_nodes[i].trs;
            for (rfx_track_kind kind = 0; kind < RFX_TRACK_MORPH; kind++)
                own[kind] = interpolate(kind, own[kind], other[kind], share);
            scratch->nodes[i].animated |= scratch->other_nodes[i].animated;
        }
    }
}

static void update_nodes(rfx_pose *pose)
{
    static const rfx_mat4 z_to_y = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}};
    const rfx_model *model = pose->model;
    blend_nodes(model, pose->scratch);
    const node_trs *local_poses = pose->scratch->nodes;
    const rfx_mat4 world = model->z_up ? z_to_y : RFX_MAT4_IDENTITY;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const rfx_model_node *node = &model->nodes[i];
        const rfx_vec4 *trs = local_poses[i].trs;
        const rfx_mat4 local =
            local_poses[i].animated
                ? rfx_mat4_from_trs(rfx_vec4_xyz(trs[RFX_TRACK_TRANSLATION]),
                                    trs[RFX_TRACK_ROTATION], rfx_vec4_xyz(trs[RFX_TRACK_SCALE]))
                : node->rest;
        pose->nodes[i] = rfx_mat4_mul(
            node->parent == RFX_NO_INDEX ? &world : &pose->nodes[node->parent], &local);
    }
}

static rfx_mat4 bone_matrix(const rfx_pose *pose, const rfx_bone *bone)
{
    return rfx_mat4_mul(&pose->nodes[bone->node], &bone->inverse_bind);
}

/* An instance's mesh-to-world matrix. A skinned mesh uses its first bone's. */
static rfx_mat4 instance_matrix(const rfx_pose *pose, uint32_t instance)
{
    const rfx_mesh_instance *entry = &pose->model->instances[instance];
    const rfx_mesh *mesh = &pose->model->meshes[entry->mesh];
    rfx_mat4 transform =
        mesh->bone_count ? bone_matrix(pose, &mesh->bones[0]) : pose->nodes[entry->node];
    transform.origin = rfx_mat4_mul_point(&transform, rfx_vec4_xyz(mesh->origin));
    return transform;
}

static float morph_weight(rfx_clip_sample sample, uint32_t node, const rfx_mesh *mesh,
                          uint32_t morph)
{
    for (uint32_t i = 0; sample.clip && i < sample.clip->track_count; i++) {
        const rfx_animation_track *track = &sample.clip->tracks[i];
        if (track->kind == RFX_TRACK_MORPH && track->node == node && track->morph == morph)
            return value_at(track, sample.seconds)[0];
    }
    return mesh->morphs[morph].rest_weight;
}

static void morph(const rfx_pose *pose, uint32_t node, const rfx_mesh *mesh, rfx_vec4 *positions,
                  rfx_vec4 *normals)
{
    const rfx_clip_blend *blend = &pose->scratch->blend;
    const uint32_t count = mesh->vertex_count - mesh->midpoint_count;
    memcpy(positions, mesh->positions, count * sizeof *positions);
    memcpy(normals, mesh->normals, count * sizeof *normals);
    for (uint32_t m = 0; m < mesh->morph_count; m++) {
        const rfx_morph *target = &mesh->morphs[m];
        float weight = 0;
        RFX_EACH (sample, blend->samples, blend->count)
            weight += (float)sample->weight * morph_weight(*sample, node, mesh, m);
        for (uint32_t i = 0; weight != 0 && i < count; i++) {
            positions[i] += target->positions[i] * weight;
            normals[i] += target->normals[i] * weight;
        }
    }
}

static rfx_vec4 mul_columns(const rfx_vec4 columns[3], rfx_vec4 v)
{
    return columns[0] * v[0] + columns[1] * v[1] + columns[2] * v[2];
}

static void skin(const rfx_pose *pose, const rfx_mesh *mesh, rfx_vec4 *positions, rfx_vec4 *normals)
{
    const struct rfx_pose_scratch *scratch = pose->scratch;
    for (uint32_t i = 0; i < mesh->bone_count; i++) {
        const rfx_mat4 m = bone_matrix(pose, &mesh->bones[i]), n = rfx_mat4_normal_matrix(&m);
        scratch->bones[i] =
            (skin_matrix){{rfx_vec4_make(m.x, 0), rfx_vec4_make(m.y, 0), rfx_vec4_make(m.z, 0),
                           rfx_vec4_make(m.origin, 0)},
                          {rfx_vec4_make(n.x, 0), rfx_vec4_make(n.y, 0), rfx_vec4_make(n.z, 0)}};
    }
    for (uint32_t i = 0; i < mesh->vertex_count - mesh->midpoint_count; i++) {
        positions[i] = (rfx_vec4){0, 0, 0, mesh->positions[i][3]};
        normals[i] = (rfx_vec4){0, 0, 0, mesh->normals[i][3]};
    }
    for (uint32_t i = 0; i < mesh->influence_count; i++) {
        const rfx_influence influence = mesh->influences[i];
        const skin_matrix *bone = &scratch->bones[influence.bone];
        positions[influence.vertex] +=
            (mul_columns(bone->points, scratch->unskinned_positions[influence.vertex]) +
             bone->points[3]) *
            influence.weight;
        normals[influence.vertex] +=
            mul_columns(bone->normals, scratch->unskinned_normals[influence.vertex]) *
            influence.weight;
    }
}

static void deform(const rfx_pose *pose, uint32_t node, rfx_shape *shape)
{
    rfx_vec4 *positions = shape->positions, *normals = shape->normals;
    const rfx_mesh *mesh = shape->mesh;
    if (mesh->bone_count) {
        morph(pose, node, mesh, pose->scratch->unskinned_positions,
              pose->scratch->unskinned_normals);
        skin(pose, mesh, positions, normals);
        shape->skin = shape->transform;
        shape->transform = RFX_MAT4_IDENTITY;
    } else {
        morph(pose, node, mesh, positions, normals);
    }
    rfx_mesh_fill_midpoints(mesh, positions);
    rfx_mesh_fill_midpoints(mesh, normals);
}

void rfx_pose_seek(rfx_pose *pose, double seconds)
{
    rfx_pose_blend(pose, &(rfx_clip_blend){{{pose->clip, seconds, 1}}, 1});
}

void rfx_pose_blend(rfx_pose *pose, const rfx_clip_blend *blend)
{
    pose->scratch->blend = *blend;
    update_nodes(pose);
    for (uint32_t i = 0; i < pose->model->instance_count; i++) {
        rfx_shape *shape = &pose->shapes[i];
        shape->transform = instance_matrix(pose, i);
        shape->mirrored = rfx_mat4_determinant(&shape->transform) < 0;
        if (rfx_mesh_deforms(shape->mesh))
            deform(pose, pose->model->instances[i].node, shape);
    }
}

static bool make_scratch(rfx_pose *pose, rfx_error *error)
{
    const rfx_model *model = pose->model;
    uint32_t bones = 0, vertices = 0;
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        bones = RFX_MAX(bones, model->meshes[i].bone_count);
        if (model->meshes[i].bone_count)
            vertices = RFX_MAX(vertices, model->meshes[i].vertex_count);
    }
    rfx_arena *arena = &pose->arena;
    return RFX_NEW(arena, pose->scratch, 1, error) &&
           RFX_NEW(arena, pose->scratch->nodes, model->node_count, error) &&
           RFX_NEW(arena, pose->scratch->other_nodes, model->node_count, error) &&
           RFX_NEW(arena, pose->scratch->bones, bones, error) &&
           RFX_NEW(arena, pose->scratch->unskinned_positions, vertices, error) &&
           RFX_NEW(arena, pose->scratch->unskinned_normals, vertices, error);
}

bool rfx_pose_init(rfx_pose *pose, const rfx_model *model, const rfx_animation *clip,
                   rfx_error *error)
{
    *pose = (rfx_pose){.model = model, .clip = clip};
    if (!make_scratch(pose, error) ||
        !RFX_NEW(&pose->arena, pose->nodes, model->node_count, error) ||
        !RFX_NEW(&pose->arena, pose->shapes, model->instance_count, error))
        return false;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        rfx_mesh *mesh = &model->meshes[model->instances[i].mesh];
        rfx_shape *shape = &pose->shapes[i];
        *shape = (rfx_shape){
            .mesh = mesh, .skin = RFX_MAT4_IDENTITY, .material = &model->materials[mesh->material]};
        if (rfx_mesh_deforms(mesh) &&
            (!RFX_NEW(&pose->arena, shape->positions, mesh->vertex_count, error) ||
             !RFX_NEW(&pose->arena, shape->normals, mesh->vertex_count, error)))
            return false;
    }
    rfx_pose_seek(pose, 0);
    return true;
}

void rfx_pose_free(rfx_pose *pose)
{
    rfx_arena_free(&pose->arena);
}
