#include "scene/gpu/upload.h"

#include <stdlib.h>

enum { WORDS_PER_QUAD = 4 };

_Static_assert(RFX_CLUSTER_TRIANGLES <= 1 << GPU_TRIANGLE_BITS,
               "a sample cannot name its triangle");

/* `bytes` may be NULL. */
static bool place(const rfx_uploader *up, const void *bytes, size_t size, bool is_fresh,
                  Address *address, rfx_error *error)
{
    rfx_store *store = is_fresh ? up->fresh : up->kept;
    *address = GPU_NOWHERE;
    if (!bytes)
        return true;
    if ((*address = rfx_store_find(store, bytes)) == GPU_NOWHERE &&
        !rfx_store_add(up->gl, store, bytes, bytes, size, address, error))
        return false;
    *address += is_fresh ? GPU_FRESH : 0;
    return true;
}

static bool place_triangles(const rfx_uploader *up, const rfx_clusters *clusters, rfx_error *error)
{
    if (rfx_store_find(up->kept, clusters->corners) != GPU_NOWHERE)
        return true;
    rfx_triangle *triangles = rfx_alloc(clusters->triangle_count + 1, sizeof *triangles, error);
    if (!triangles)
        return false;
    RFX_EACH (cluster, clusters->items, clusters->count)
        for (uint32_t i = cluster->first_triangle;
             i < cluster->first_triangle + cluster->triangle_count; i++)
            triangles[i] = rfx_corners_of(clusters, cluster, i);
    const bool added =
        rfx_store_add(up->gl, up->kept, clusters->corners, triangles,
                      clusters->triangle_count * sizeof *triangles, &(Address){0}, error);
    free(triangles);
    return added;
}

static bool describe(const rfx_uploader *up, const rfx_draw *draw, Draw *record, rfx_error *error)
{
    const rfx_mesh *mesh = draw->mesh;
    const rfx_material *material = draw->material;
    const rfx_texture *texture = material->texture;
    *record = (Draw){
        .color = material->color,
        .gradient_origin = rfx_triple_of(rfx_vec_of(draw->gradient_origin)),
        .cutoff = material->cutoff,
        .mips = GPU_NOWHERE,
        .texels = GPU_NOWHERE,
        .traits = (draw->mirrored ? GPU_MIRRORED : 0) | (draw->two_sided ? GPU_TWO_SIDED : 0) |
                  (draw->lit ? GPU_LIT : 0) | (mesh->flat ? GPU_FLAT : 0),
    };
    if (texture)
        record->sampling = texture->sampling;
    memcpy(record->to_world, draw->to_world, sizeof draw->to_world);
    memcpy(record->to_clip, draw->to_clip, sizeof draw->to_clip);
    memcpy(record->turn_normals, draw->turn_normals, sizeof draw->turn_normals);
    const size_t size = mesh->vertex_count * sizeof(rfx_quad);
    const bool posed = draw->positions != mesh->positions, changing = texture == up->changing;
    return place_triangles(up, draw->clusters, error) &&
           place(up, draw->positions, size, posed, &record->positions, error) &&
           place(up, draw->needs_normals ? draw->normals : NULL, size, posed, &record->normals,
                 error) &&
           place(up, mesh->colors, size, false, &record->colors, error) &&
           place(up, material->gradients, RFX_WAYS * sizeof(Gradient), false, &record->gradients,
                 error) &&
           (!texture ||
            (place(up, texture->mips, sizeof texture->mips, changing, &record->mips, error) &&
             place(up, texture->texels, texture->texel_count * sizeof(rfx_texel), changing,
                   &record->texels, error)));
}

static rfx_instance_record add_instance(rfx_uploader *up, const rfx_queue *queue,
                                        const rfx_queued *item)
{
    const Address triangles =
        rfx_store_find(up->kept, queue->visible.draws.items[item->draw].clusters->corners);
    const uint32_t number = (uint32_t)up->instances.count++;
    return up->instances.items[number] = (rfx_instance_record){
               item->draw, triangles * WORDS_PER_QUAD + 3 * item->first_triangle, number};
}

static void add_batches(rfx_uploader *up, const rfx_queue *queue, rfx_uploaded *sent)
{
    for (uint32_t i = 0; i < queue->solids.count; i++) {
        const rfx_queued *item = &queue->solids.items[i];
        const uint32_t first_word = add_instance(up, queue, item).first_word;
        if (i == 0 || item->cluster != item[-1].cluster || item->rank != item[-1].rank) {
            up->commands.items[up->commands.count++] =
                (rfx_command){3 * item->triangle_count, 0, first_word, 0, i};
            sent->commands_in[rfx_state_of(item)]++;
        }
        up->commands.items[up->commands.count - 1].instance_count++;
    }
    RFX_EACH (item, queue->veils.items, queue->veils.count)
        add_instance(up, queue, item);
}

#define SEND(list, address)                                                                   \
    rfx_store_add(up->gl, up->fresh, NULL, (list).items, (list).count * sizeof *(list).items, \
                  address, error)

bool rfx_upload(rfx_uploader *up, const rfx_queue *queue, Exposure *exposure, rfx_uploaded *sent,
                rfx_error *error)
{
    *sent = (rfx_uploaded){.draw_count = queue->visible.draws.count,
                           .solid_count = queue->solids.count,
                           .veil_count = queue->veils.count};
    up->draws.count = up->instances.count = up->commands.count = 0;
    if (!RFX_RESERVE(up->draws, sent->draw_count) ||
        !RFX_RESERVE(up->commands, sent->solid_count) ||
        !RFX_RESERVE(up->instances, sent->solid_count + sent->veil_count))
        return rfx_out_of_memory(error);
    RFX_EACH (draw, queue->visible.draws.items, sent->draw_count)
        if (!describe(up, draw, &up->draws.items[up->draws.count++], error))
            return false;
    add_batches(up, queue, sent);
    if (!SEND(up->draws, &sent->draws) || !SEND(up->instances, &sent->instances) ||
        !SEND(up->commands, &sent->commands))
        return false;
    exposure->instances = GPU_FRESH + sent->instances;
    return rfx_store_add(up->gl, up->fresh, NULL, exposure, sizeof *exposure, &sent->exposure,
                         error);
}
