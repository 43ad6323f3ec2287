#include "scene/import/serialize.h"

static bool pass_bytes(rfx_channel_end *end, void *bytes, size_t size)
{
    end->failed = end->failed || (end->sending ? fwrite(bytes, 1, size, end->stream)
                                               : fread(bytes, 1, size, end->stream)) != size;
    return !end->failed;
}

/* The receiver's `items` is still the sender's pointer, which says only whether it is NULL. */
static void *pass_array(rfx_channel_end *end, void *items, size_t count, size_t size)
{
    if (end->failed || (!items && count == 0))
        return NULL;
    rfx_error error;
    if (!end->sending && !(items = rfx_arena_alloc(end->arena, count, size, &error)))
        end->failed = end->out_of_memory = true;
    return pass_bytes(end, items, count * size) ? items : NULL;
}

#define PASS(pointer, count) ((pointer) = pass_array(end, pointer, count, sizeof *(pointer)))

/* Passes an array, and then visits its items for as long as all is well. */
#define PASS_EACH(i, pointer, count)                    \
    PASS(pointer, count);                               \
    for (uint32_t i = 0; !end->failed && (i) < (count); \
         (i)++) /* NOLINT(bugprone-macro-parentheses) */

static void pass_text(rfx_channel_end *end, char **text)
{
    size_t length = end->sending ? strlen(*text) : 0;
    if (pass_bytes(end, &length, sizeof length) && PASS(*text, length + 1) && !end->sending)
        (*text)[length] = '\0';
}

static void require(rfx_channel_end *end, bool holds)
{
    end->failed = end->failed || !holds;
}

static void pass_mesh(rfx_channel_end *end, const rfx_model *model, rfx_mesh *mesh)
{
    require(end, mesh->material < model->material_count);
    PASS(mesh->positions, mesh->vertex_count);
    PASS(mesh->normals, mesh->normals ? mesh->vertex_count : 0);
    PASS(mesh->colors, mesh->colors ? mesh->vertex_count : 0);
    PASS_EACH (i, mesh->triangles, mesh->triangle_count) {
        for (int k = 0; k < 3; k++)
            require(end, mesh->triangles[i].corners[k] < mesh->vertex_count);
    }
    PASS_EACH (i, mesh->bones, mesh->bone_count) {
        require(end, mesh->bones[i].node < model->node_count);
    }
    PASS_EACH (i, mesh->influences, mesh->influence_count) {
        require(end, mesh->influences[i].vertex < mesh->vertex_count &&
                         mesh->influences[i].bone < mesh->bone_count);
    }
    PASS_EACH (i, mesh->morphs, mesh->morph_count) {
        PASS(mesh->morphs[i].positions, mesh->vertex_count);
        PASS(mesh->morphs[i].normals, mesh->vertex_count);
    }
}

static void pass_clip(rfx_channel_end *end, const rfx_model *model, rfx_clip *clip)
{
    pass_text(end, &clip->name);
    PASS_EACH (i, clip->tracks, clip->track_count) {
        rfx_track *track = &clip->tracks[i];
        require(end, track->node < model->node_count && track->kind <= RFX_MORPHS &&
                         track->key_count > 0);
        PASS(track->seconds, track->key_count);
        PASS(track->values, track->key_count);
    }
}

bool rfx_transfer_model(rfx_channel_end *end, rfx_model *model)
{
    const rfx_arena own = model->arena;
    pass_bytes(end, model, sizeof *model);
    model->arena = own;

    PASS_EACH (i, model->nodes, model->node_count) {
        require(end, model->nodes[i].parent < i || model->nodes[i].parent == RFX_NONE);
    }
    PASS_EACH (i, model->instances, model->instance_count) {
        require(end, model->instances[i].node < model->node_count &&
                         model->instances[i].mesh < model->mesh_count);
    }
    PASS_EACH (i, model->materials, model->material_count) {
        const uint32_t image = model->materials[i].image;
        require(end, image < model->image_count || image == RFX_NONE);
    }
    PASS_EACH (i, model->images, model->image_count) {
        pass_text(end, &model->images[i].name);
        PASS(model->images[i].embedded.data, model->images[i].embedded.size);
    }
    PASS_EACH (i, model->cameras, model->camera_count) {
        pass_text(end, &model->cameras[i].name);
        require(end, model->cameras[i].node < model->node_count);
    }
    PASS_EACH (i, model->meshes, model->mesh_count) {
        pass_mesh(end, model, &model->meshes[i]);
    }
    PASS_EACH (i, model->clips, model->clip_count) {
        pass_clip(end, model, &model->clips[i]);
    }
    return !end->failed;
}
