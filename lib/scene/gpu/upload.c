#include "scene/gpu/upload.h"

#include "scene/model/cluster.h"

#include <stdlib.h>

enum { WORDS_PER_VEC4 = 4 };

_Static_assert(RFX_CLUSTER_TRIANGLES <= 1 << GPU_TRIANGLE_BITS,
               "a sample cannot name its triangle");

_Static_assert(GPU_MAP_KINDS == RFX_MAP_KINDS, "maps.glsl lacks a kind of map");

void rfx_uploader_init(rfx_uploader *up, const rfx_gl *gl, rfx_gpu_heap *static_heap)
{
    *up = (rfx_uploader){.gl = gl, .static_heap = static_heap};
}

void rfx_uploader_free(rfx_uploader *up)
{
    rfx_gpu_heap_free(up->gl, &up->frame_heap);
    free(up->draws.items);
    free(up->materials.items);
    free(up->instances.items);
    free(up->commands.items);
}

/* Uploads an array unless the heap has it already. NULL `bytes` give GPU_NULL. */
static bool upload_array(rfx_uploader *up, const void *bytes, size_t size, bool per_frame,
                         Address *address, rfx_error *error)
{
    rfx_gpu_heap *heap = per_frame ? &up->frame_heap : up->static_heap;
    *address = GPU_NULL;
    if (!bytes)
        return true;
    if ((*address = rfx_gpu_heap_find(heap, bytes)) == GPU_NULL &&
        !rfx_gpu_heap_add(up->gl, heap, bytes, bytes, size, address, error))
        return false;
    *address += per_frame ? GPU_FRAME_BASE : 0;
    return true;
}

static bool upload_triangles(rfx_uploader *up, const rfx_clusters *clusters, rfx_error *error)
{
    if (rfx_gpu_heap_find(up->static_heap, clusters->corners) != GPU_NULL)
        return true;
    rfx_triangle *triangles = rfx_alloc(clusters->triangle_count + 1, sizeof *triangles, error);
    if (!triangles)
        return false;
    RFX_EACH (cluster, clusters->items, clusters->count)
        for (uint32_t i = cluster->first_triangle;
             i < cluster->first_triangle + cluster->triangle_count; i++)
            triangles[i] = rfx_cluster_triangle(clusters, cluster, i);
    const bool added =
        rfx_gpu_heap_add(up->gl, up->static_heap, clusters->corners, triangles,
                         clusters->triangle_count * sizeof *triangles, &(Address){0}, error);
    free(triangles);
    return added;
}

static bool upload_material(rfx_uploader *up, const rfx_draw_call *draw, rfx_error *error)
{
    MaterialRecord record = {.finish = draw->material->finish};
    for (int kind = 0; kind < RFX_MAP_KINDS; kind++) {
        if (!(draw->maps >> kind & 1))
            continue;
        const rfx_texture_map *map = &draw->material->maps[kind];
        const rfx_texture *texture = map->texture;
        const bool dynamic = texture == up->dynamic_texture;
        MapRecord *out = &record.maps[kind];
        *out = (MapRecord){.sampling = texture->sampling, .mapping = map->mapping};
        if (!upload_array(up, texture->mips, sizeof texture->mips, dynamic, &out->mips, error) ||
            !upload_array(up, texture->texels, texture->texel_count * sizeof(rfx_texel), dynamic,
                          &out->texels, error))
            return false;
    }
    return RFX_APPEND(up->materials, record) || rfx_out_of_memory(error);
}

static Address flags_of(const rfx_draw_call *draw)
{
    return (draw->mirrored ? GPU_MIRRORED : 0) | (draw->two_sided ? GPU_TWO_SIDED : 0) |
           (draw->lit ? GPU_LIT : 0) | (draw->mesh->flat ? GPU_FLAT : 0) |
           (draw->has_finish ? GPU_HAS_FINISH : 0) | (draw->masked ? GPU_MASKED : 0) |
           (draw->blends ? GPU_BLENDS : 0) | (draw->reflects ? GPU_REFLECTS : 0) |
           (draw->mesh->is_shaft ? GPU_SHAFT : 0);
}

static bool upload_draw(rfx_uploader *up, const rfx_draw_call *draw, Draw *record, rfx_error *error)
{
    const rfx_mesh *mesh = draw->mesh;
    const rfx_material *material = draw->material;
    *record = (Draw){
        .color = material->color,
        .gradient_origin = rfx_vec3_to_float3(rfx_vec4_xyz(draw->gradient_origin)),
        .cutoff = material->cutoff,
        .material = (Address)up->materials.count,
        .flags = flags_of(draw),
        .maps = draw->maps,
        .bend = draw->bend,
        .mirage = draw->mirage,
        .brightness = draw->brightness,
    };
    memcpy(record->to_world, draw->to_world, sizeof draw->to_world);
    memcpy(record->to_clip, draw->to_clip, sizeof draw->to_clip);
    memcpy(record->normal_columns, draw->normal_columns, sizeof draw->normal_columns);
    const size_t size = mesh->vertex_count * sizeof(rfx_vec4);
    const bool posed = draw->positions != mesh->positions;
    const bool needs_normals = draw->uv_sets || (draw->uses_normal && !mesh->flat);
    return upload_triangles(up, draw->clusters, error) &&
           upload_array(up, draw->positions, size, posed, &record->positions, error) &&
           upload_array(up, needs_normals ? draw->normals : NULL, size, posed, &record->normals,
                        error) &&
           upload_array(up, mesh->colors, size, false, &record->colors, error) &&
           upload_array(up, mesh->second_uvs, size, false, &record->second_uvs, error) &&
           upload_array(up, material->gradients, RFX_DIRECTIONS * sizeof(Gradient),
                        material->varying, &record->gradients, error) &&
           (!(draw->maps || draw->has_finish || draw->reflects) ||
            upload_material(up, draw, error));
}

static rfx_instance_record add_instance(rfx_uploader *up, const rfx_draw_queue *queue,
                                        const rfx_draw_item *item)
{
    const Address triangles = rfx_gpu_heap_find(
        up->static_heap, queue->visible.draws.items[item->draw].clusters->corners);
    const uint32_t number = (uint32_t)up->instances.count++;
    return up->instances.items[number] = (rfx_instance_record){
               item->draw, triangles * WORDS_PER_VEC4 + 3 * item->first_triangle, number};
}

static void add_batches(rfx_uploader *up, const rfx_draw_queue *queue, rfx_uploaded_pass *uploaded)
{
    for (uint32_t i = 0; i < queue->opaque.count; i++) {
        const rfx_draw_item *item = &queue->opaque.items[i];
        const uint32_t first_word = add_instance(up, queue, item).first_word;
        if (i == 0 || item->cluster != item[-1].cluster || item->sort_key != item[-1].sort_key) {
            up->commands.items[up->commands.count++] =
                (rfx_indirect_command){3 * item->triangle_count, 0, first_word, 0, i};
            uploaded->command_counts[rfx_draw_item_state(item)]++;
        }
        up->commands.items[up->commands.count - 1].instance_count++;
    }
    RFX_EACH (item, queue->translucent.items, queue->translucent.count)
        add_instance(up, queue, item);
}

#define UPLOAD_LIST(list, address)                                \
    rfx_gpu_heap_add(up->gl, &up->frame_heap, NULL, (list).items, \
                     (list).count * sizeof *(list).items, address, error)

bool rfx_uploader_upload(rfx_uploader *up, const rfx_draw_queue *queue, PassUniforms *pass,
                         rfx_uploaded_pass *uploaded, rfx_error *error)
{
    *uploaded = (rfx_uploaded_pass){.cleared_depth = pass->cleared_depth,
                                    .draw_count = queue->visible.draws.count,
                                    .opaque_count = queue->opaque.count,
                                    .translucent_count = queue->translucent.count};
    up->draws.count = up->materials.count = up->instances.count = up->commands.count = 0;
    if (!RFX_RESERVE(up->draws, uploaded->draw_count) ||
        !RFX_RESERVE(up->commands, uploaded->opaque_count) ||
        !RFX_RESERVE(up->instances, uploaded->opaque_count + uploaded->translucent_count))
        return rfx_out_of_memory(error);
    RFX_EACH (draw, queue->visible.draws.items, uploaded->draw_count)
        if (!upload_draw(up, draw, &up->draws.items[up->draws.count++], error))
            return false;
    add_batches(up, queue, uploaded);
    uploaded->material_count = up->materials.count;
    if (!UPLOAD_LIST(up->draws, &uploaded->draws) ||
        !UPLOAD_LIST(up->materials, &uploaded->materials) ||
        !UPLOAD_LIST(up->instances, &uploaded->instances) ||
        !UPLOAD_LIST(up->commands, &uploaded->commands))
        return false;
    pass->instances = GPU_FRAME_BASE + uploaded->instances;
    return rfx_gpu_heap_add(up->gl, &up->frame_heap, NULL, pass, sizeof *pass, &uploaded->pass,
                            error);
}
