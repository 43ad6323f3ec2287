#include "scene/import/textures.h"

#include "base/list.h"
#include "base/thread_pool.h"
#include "media/still/still.h"
#include "scene/import/map_pictures.h"
#include "scene/import/resolve.h"

#include <stdlib.h>

/* All that decides a texture, so that maps with equal keys share one. */
typedef struct texture_key {
    rfx_packing packing;
    uint32_t images[2]; /* as in rfx_texture_map */
    rfx_texture_style style;
    bool opaque, may_be_height;
    rfx_specular_factors factors;
} texture_key;

typedef struct texture_job {
    texture_key key;
    rfx_arena arena;
    const rfx_texture *texture; /* NULL if no image was of use */
    rfx_alpha_mode alpha;
    bool is_height;
    rfx_error problems[2]; /* the notes for the images that could not be read */
} texture_job;

typedef struct texture_loader {
    rfx_model *model;
    const char *path;
    rfx_texture_options options;
    const rfx_monitor *monitor;
    rfx_omissions *omissions;
    RFX_LIST(texture_job) jobs;
    size_t (*job_of)[RFX_MAP_KINDS]; /* by material: an index plus 1, or 0 */
} texture_loader;

static bool mappings_match(const UvMapping *a, const UvMapping *b)
{
    return a->u.x == b->u.x && a->u.y == b->u.y && a->u.z == b->u.z && a->v.x == b->v.x &&
           a->v.y == b->v.y && a->v.z == b->v.z && a->uses_second_set == b->uses_second_set;
}

/* Two parts that are packed into `map` lie where the first of them does. */
static texture_key pack_key(const texture_loader *loader, rfx_packing packing,
                            rfx_texture_map first, rfx_texture_map second, rfx_texture_map *map)
{
    *map = first.image ? first : second;
    if (first.image && second.image && !mappings_match(&first.mapping, &second.mapping))
        loader->omissions->has[RFX_OMITS_PACKED_MAPPING] = true;
    return (texture_key){.packing = packing, .images = {first.image, second.image}};
}

/* Also gives the map its place, if it is packed from others. */
static texture_key key_of(const texture_loader *loader, uint32_t index, rfx_map_kind kind,
                          rfx_texture_map color)
{
    rfx_material *material = &loader->model->materials[index];
    const rfx_loose_maps *loose = &loader->model->loose_maps[index];
    const rfx_texture_map *parts = loose->maps;
    rfx_texture_map *map = &material->maps[kind];
    const bool is_color = kind == RFX_MAP_COLOR, is_finish = kind == RFX_MAP_METAL_ROUGHNESS;
    /* A colour map that is its own opacity map has its opacity in its alpha, or has none. */
    const uint32_t opacity = parts[RFX_LOOSE_OPACITY].image;

    texture_key key = {.images = {map->image}};
    if (loose->is_specular_glossiness && (is_color || is_finish)) {
        key = pack_key(loader, is_color ? RFX_PACK_SPECULAR_COLOR : RFX_PACK_SPECULAR_FINISH, color,
                       parts[RFX_LOOSE_SPECULAR], map);
        key.factors = (rfx_specular_factors){material->color, loose->specular};
    } else if (is_color && opacity && opacity != color.image) {
        key = pack_key(loader, RFX_PACK_OPACITY, color, parts[RFX_LOOSE_OPACITY], map);
    } else if (is_finish && (parts[RFX_LOOSE_ROUGHNESS].image || parts[RFX_LOOSE_METAL].image)) {
        key = pack_key(loader, RFX_PACK_METAL_ROUGHNESS, parts[RFX_LOOSE_ROUGHNESS],
                       parts[RFX_LOOSE_METAL], map);
    }
    map->style.blocky |= loader->options.blocky;
    map->style.is_data = !is_color && kind != RFX_MAP_EMISSION;
    key.style = map->style;
    key.opaque = !is_color || material->alpha == RFX_ALPHA_OPAQUE;
    key.may_be_height = kind == RFX_MAP_NORMAL && loose->normal_may_be_height;
    return key;
}

static bool keys_match(const texture_key *a, const texture_key *b)
{
    bool match = a->packing == b->packing && a->images[0] == b->images[0] &&
                 a->images[1] == b->images[1] && a->opaque == b->opaque &&
                 a->may_be_height == b->may_be_height && a->style.blocky == b->style.blocky &&
                 a->style.is_data == b->style.is_data &&
                 a->style.edges.across == b->style.edges.across &&
                 a->style.edges.down == b->style.edges.down;
    for (int c = 0; match && c < 4; c++)
        match = a->factors.diffuse[c] == b->factors.diffuse[c] &&
                a->factors.specular[c] == b->factors.specular[c];
    return match;
}

static bool plan_material(texture_loader *loader, uint32_t index)
{
    const rfx_texture_map color = loader->model->materials[index].maps[RFX_MAP_COLOR];
    const rfx_map_kind kinds = loader->options.color_only ? RFX_MAP_COLOR + 1 : RFX_MAP_KINDS;
    for (rfx_map_kind kind = 0; kind < kinds; kind++) {
        const texture_key key = key_of(loader, index, kind, color);
        if (!key.images[0] && !key.images[1])
            continue;
        size_t job = 0;
        while (job < loader->jobs.count && !keys_match(&loader->jobs.items[job].key, &key))
            job++;
        if (job == loader->jobs.count && !RFX_APPEND(loader->jobs, (texture_job){.key = key}))
            return false;
        loader->job_of[index][kind] = job + 1;
    }
    return true;
}

static void decode_image(const rfx_model_image *image, const char *path, rfx_picture *picture,
                         rfx_error *problem)
{
    rfx_path found;
    if (!image->embedded.size && !rfx_model_resolve_path(path, image->name, &found)) {
        rfx_error_set(problem, "the texture %s is missing, so it is drawn without", image->name);
        return;
    }
    rfx_error error;
    rfx_bytes file = {0};
    if (!(image->embedded.size || rfx_bytes_read_file(found.text, &file, &error)) ||
        !rfx_still_decode(file.data ? file : image->embedded, image->name, RFX_AS_STORED, picture,
                          &error)) {
        rfx_error_set(problem, "drawn without the texture %s", error.message);
        rfx_picture_free(picture);
    }
    free(file.data);
}

static bool make_texture(texture_job *job, const rfx_picture *picture, rfx_error *error)
{
    const texture_key *key = &job->key;
    job->is_height = key->may_be_height && !rfx_map_picture_is_normals(picture);
    job->alpha = key->opaque ? RFX_ALPHA_OPAQUE : rfx_map_picture_alpha_mode(picture);
    return job->is_height || (job->texture = rfx_texture_create(&job->arena, picture, key->style,
                                                                key->opaque, error)) != NULL;
}

static bool run_job(void *context, int worker, int64_t item, rfx_error *error)
{
    (void)worker;
    const texture_loader *loader = context;
    texture_job *job = &loader->jobs.items[item];
    const texture_key *key = &job->key;
    if (!rfx_monitor_check(loader->monitor, error))
        return false;
    rfx_picture parts[2] = {{0}}, packed = {0};
    for (int i = 0; i < 2; i++)
        if (key->images[i])
            decode_image(&loader->model->images[key->images[i] - 1], loader->path, &parts[i],
                         &job->problems[i]);

    /* A lost opacity map leaves the colour's own alpha, and a lost specular map leaves it matte. */
    const bool lost_second = key->images[1] && !parts[1].pixels;
    rfx_specular_factors factors = key->factors;
    if (lost_second)
        factors.specular = (rfx_vec4){0};
    bool ok = true;
    if (key->packing == RFX_PACK_NONE || (key->packing == RFX_PACK_OPACITY && lost_second)) {
        packed = parts[0];
        parts[0] = (rfx_picture){0};
    } else {
        ok = rfx_map_picture_pack(key->packing, parts, &factors, &packed, error);
    }
    rfx_picture_free(&parts[0]);
    rfx_picture_free(&parts[1]);
    ok = ok && (!packed.pixels || make_texture(job, &packed, error));
    rfx_picture_free(&packed);
    return ok;
}

static bool run_jobs(texture_loader *loader, rfx_error *error)
{
    const int count = (int)RFX_MIN((size_t)RFX_MAX(loader->options.threads, 1), loader->jobs.count);
    rfx_threads threads = {.count = 1};
    if (count > 1) {
        rfx_thread_pool *pool = rfx_thread_pool_create(error);
        if (!pool)
            return false;
        threads = rfx_thread_pool_reserve(pool, count);
    }
    const bool done =
        rfx_parallel_for(threads, (int64_t)loader->jobs.count, run_job, loader, error);
    if (threads.pool)
        rfx_thread_pool_free(threads.pool);
    return done;
}

static bool note_problems(const texture_loader *loader, rfx_error *error)
{
    bool *is_noted = rfx_alloc(loader->model->image_count + 1, sizeof *is_noted, error);
    if (!is_noted)
        return false;
    RFX_EACH (job, loader->jobs.items, loader->jobs.count) {
        loader->omissions->has[RFX_OMITS_HEIGHT_MAPS] |= job->is_height;
        for (int i = 0; i < 2; i++) {
            if (!job->problems[i].message[0] || is_noted[job->key.images[i]])
                continue;
            is_noted[job->key.images[i]] = true;
            rfx_monitor_note(loader->monitor, "%s: %s", loader->path, job->problems[i].message);
        }
    }
    free(is_noted);
    return true;
}

static void give_texture(rfx_material *material, rfx_map_kind kind, const texture_job *job)
{
    material->maps[kind].texture = job->texture;
    if (!job->texture)
        rfx_material_drop_map(material, kind);
    else if (kind == RFX_MAP_COLOR && material->alpha == RFX_ALPHA_FROM_TEXTURE)
        material->alpha = job->alpha;

    const rfx_packing packing = job->key.packing;
    if (packing == RFX_PACK_METAL_ROUGHNESS && job->problems[1].message[0])
        material->finish.metal = 0;
    if (packing == RFX_PACK_SPECULAR_COLOR)
        material->color = (rfx_vec4){1, 1, 1, material->color[3]};
    if (packing == RFX_PACK_SPECULAR_FINISH) {
        material->finish.metal = 1;
        material->finish.smoothness = 0;
    }
}

static void finish_material(const texture_loader *loader, uint32_t index)
{
    rfx_material *material = &loader->model->materials[index];
    for (rfx_map_kind kind = 0; kind < RFX_MAP_KINDS; kind++) {
        const size_t job = loader->job_of[index][kind];
        if (job)
            give_texture(material, kind, &loader->jobs.items[job - 1]);
    }
    if (material->alpha == RFX_ALPHA_FROM_TEXTURE)
        material->alpha = RFX_ALPHA_OPAQUE;
}

bool rfx_model_load_textures(rfx_model *model, const char *path, rfx_texture_options options,
                             const rfx_monitor *monitor, rfx_omissions *omissions, rfx_error *error)
{
    texture_loader loader = {.model = model,
                             .path = path,
                             .options = options,
                             .monitor = monitor,
                             .omissions = omissions};
    bool ok = (loader.job_of = rfx_alloc(model->material_count, sizeof *loader.job_of, error));
    for (uint32_t i = 0; ok && i < model->material_count; i++)
        ok = plan_material(&loader, i) || rfx_out_of_memory(error);
    ok = ok && run_jobs(&loader, error) && note_problems(&loader, error);
    for (uint32_t i = 0; ok && i < model->material_count; i++)
        finish_material(&loader, i);

    RFX_EACH (job, loader.jobs.items, loader.jobs.count)
        rfx_arena_adopt(&model->arena, &job->arena);
    RFX_EACH (image, model->images, model->image_count) {
        rfx_arena_release(&model->arena, image->embedded.data);
        image->embedded = (rfx_bytes){0};
    }
    free(loader.jobs.items);
    free(loader.job_of);
    return ok;
}
