/* The text as a batch's jobs, and as a film, of which a few small frames are drawn. Every layer
 * shows the working folder's logo.png. Nothing is written. */
#include "fuzz.h"

#include "project/batch_file.h"
#include "render/render.h"

enum { SIDE = 16, FRAMES = 3 };

static void read_jobs(const uint8_t *data, size_t size)
{
    rfx_error error;
    rfx_yaml yaml;
    if (!rfx_yaml_load(&yaml, data, size, "jobs.yaml", &error))
        return;
    for (size_t i = 0; i < rfx_yaml_count(rfx_yaml_root(&yaml)); i++) {
        rfx_job *job =
            rfx_read_job(&yaml, rfx_yaml_item(&yaml, rfx_yaml_root(&yaml), i), &(rfx_settings){0});
        rfx_render *render = job && job->effect ? rfx_render_read(job, &error) : NULL;
        rfx_render_destroy(&render);
        rfx_job_destroy(&job);
    }
    rfx_yaml_free(&yaml);
}

static bool show_logo(void *context, const rfx_spec *spec)
{
    for (const rfx_param *param = spec->kind->info.params; param && param->name; param++) {
        if (!rfx_param_is_path(param))
            continue;
        rfx_error error;
        rfx_param_store(param, "logo.png", spec->values, &error);
    }
    return true;
}

static void draw_film(rfx_render *render)
{
    rfx_error error;
    rfx_project *project = &render->project;
    project->track_count = 0;
    rfx_spec_walk(&project->root, show_logo, NULL);
    RFX_EACH (layer, project->layers.items, project->layers.count)
        layer->input = layer->input ? "logo.png" : NULL;
    if (!project->options.output.check && rfx_render_load(render, NULL, NULL, &error)) {
        uint32_t pixels[SIDE * SIDE];
        for (int64_t i = 0; i < FRAMES; i++)
            rfx_render_draw(render, 0, (rfx_render_plan(render, 0)->frames - 1) * i / (FRAMES - 1),
                            pixels, SIDE * sizeof *pixels, &error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_jobs(data, size);
    rfx_error error;
    rfx_job *job = rfx_job_create_film(file_of(data, size), &error);
    rfx_render *render =
        rfx_job_set(job, "size", "16x16", &error) && rfx_job_set(job, "threads", "1", &error)
            ? rfx_render_read(job, &error)
            : NULL;
    if (render) {
        const size_t tracks = render->project.track_count;
        draw_film(render);
        render->project.track_count = tracks;
    }
    rfx_render_destroy(&render);
    rfx_job_destroy(&job);
    return 0;
}
