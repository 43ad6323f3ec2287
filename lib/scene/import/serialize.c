#include "scene/import/serialize.h"

static bool serialize_bytes(rfx_serializer *io, void *bytes, size_t size)
{
    io->failed = io->failed || (io->sending ? fwrite(bytes, 1, size, io->stream)
                                            : fread(bytes, 1, size, io->stream)) != size;
    return !io->failed;
}

/* When receiving, `items` is still the sender's pointer, and is only tested for NULL. */
static void *serialize_array(rfx_serializer *io, void *items, size_t count, size_t size)
{
    if (io->failed || (!items && count == 0))
        return NULL;
    rfx_error error;
    if (!io->sending && !(items = rfx_arena_alloc(io->arena, count, size, &error)))
        io->failed = io->out_of_memory = true;
    return serialize_bytes(io, items, count * size) ? items : NULL;
}

#define PASS(pointer, count) ((pointer) = serialize_array(io, pointer, count, sizeof *(pointer)))

/* Sends or receives an array, then loops over its items until something fails. */
#define PASS_EACH(i, pointer, count)                   \
    PASS(pointer, count);                              \
    for (uint32_t i = 0; !io->failed && (i) < (count); \
         (i)++) /* NOLINT(bugprone-macro-parentheses) */

static void serialize_text(rfx_serializer *io, char **text)
{
    size_t length = io->sending ? strlen(*text) : 0;
    if (serialize_bytes(io, &length, sizeof length) && PASS(*text, length + 1) && !io->sending)
        (*text)[length] = '\0';
}

static void require(rfx_serializer *io, bool holds)
{
    io->failed = io->failed || !holds;
}

static void serialize_mesh(rfx_serializer *io, const rfx_model *model, rfx_mesh *mesh)
{
    require(io, mesh->material < model->material_count);
    PASS(mesh->positions, mesh->vertex_count);
    PASS(mesh->normals, mesh->normals ? mesh->vertex_count : 0);
    PASS(mesh->colors, mesh->colors ? mesh->vertex_count : 0);
    PASS(mesh->second_uvs, mesh->second_uvs ? mesh->vertex_count : 0);
    PASS_EACH (i, mesh->triangles, mesh->triangle_count) {
        for (int k = 0; k < 3; k++)
            require(io, mesh->triangles[i].corners[k] < mesh->vertex_count);
    }
    PASS_EACH (i, mesh->bones, mesh->bone_count) {
        require(io, mesh->bones[i].node < model->node_count);
    }
    PASS_EACH (i, mesh->influences, mesh->influence_count) {
        require(io, mesh->influences[i].vertex < mesh->vertex_count &&
                        mesh->influences[i].bone < mesh->bone_count);
    }
    PASS_EACH (i, mesh->morphs, mesh->morph_count) {
        PASS(mesh->morphs[i].positions, mesh->vertex_count);
        PASS(mesh->morphs[i].normals, mesh->vertex_count);
    }
}

static void serialize_clip(rfx_serializer *io, const rfx_model *model, rfx_animation *clip)
{
    serialize_text(io, &clip->name);
    PASS_EACH (i, clip->tracks, clip->track_count) {
        rfx_animation_track *track = &clip->tracks[i];
        require(io, track->node < model->node_count && track->kind <= RFX_TRACK_MORPH &&
                        track->key_count > 0);
        PASS(track->seconds, track->key_count);
        PASS(track->values, track->key_count);
    }
}

bool rfx_model_serialize(rfx_serializer *io, rfx_model *model)
{
    const rfx_arena own = model->arena;
    serialize_bytes(io, model, sizeof *model);
    model->arena = own;

    PASS_EACH (i, model->nodes, model->node_count) {
        serialize_text(io, &model->nodes[i].name);
        require(io, model->nodes[i].parent < i || model->nodes[i].parent == RFX_NO_INDEX);
    }
    PASS_EACH (i, model->instances, model->instance_count) {
        require(io, model->instances[i].node < model->node_count &&
                        model->instances[i].mesh < model->mesh_count);
    }
    PASS_EACH (i, model->materials, model->material_count) {
        RFX_EACH (map, model->materials[i].maps, RFX_MAP_KINDS)
            require(io, map->image <= model->image_count);
    }
    PASS_EACH (i, model->loose_maps, model->material_count) {
        RFX_EACH (map, model->loose_maps[i].maps, RFX_LOOSE_KINDS)
            require(io, map->image <= model->image_count);
    }
    PASS_EACH (i, model->images, model->image_count) {
        serialize_text(io, &model->images[i].name);
        PASS(model->images[i].embedded.data, model->images[i].embedded.size);
    }
    PASS_EACH (i, model->cameras, model->camera_count) {
        serialize_text(io, &model->cameras[i].name);
        require(io, model->cameras[i].node < model->node_count);
    }
    PASS_EACH (i, model->meshes, model->mesh_count) {
        serialize_mesh(io, model, &model->meshes[i]);
    }
    PASS_EACH (i, model->clips, model->clip_count) {
        serialize_clip(io, model, &model->clips[i]);
    }
    return !io->failed;
}
