#include "revision.h"

#include "command.h"
#include "resources.h"

/* Times that are equal as fractions may differ by this much as doubles. */
#define ROUNDING 1e-7

int64_t frame_at(const revision *shown, double time)
{
    int64_t low = 0, high = shown->info->frames - 1;
    while (low < high) {
        const int64_t middle = (low + high + 1) / 2;
        if (time_of(shown, middle) <= time + ROUNDING)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

size_t shot_at(const revision *shown, int64_t frame)
{
    size_t low = 0, high = shown->shot_count - 1;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (shown->shots[middle].frames.first <= frame)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* A cut shows in the next frame; or in a film with a tempo, in the nearest. */
static int64_t frame_of_cut(const revision *shown, double time)
{
    if (shown->info->bpm > 0)
        time -= 0.5 / shown->fps - 2 * ROUNDING;
    const int64_t frame = frame_at(shown, time);
    return frame + (time_of(shown, frame) < time - ROUNDING);
}

static void list_shots(revision *loaded)
{
    const rfx_preview_info *info = loaded->info;
    rfx_shot_plan plan;
    size_t count = 0;
    while (rfx_render_shot(info->render, count, &plan))
        count++;
    shot *last = loaded->shots = allocate(count, sizeof *loaded->shots);
    last->frames.end = info->frames;
    for (size_t i = 0; rfx_render_shot(info->render, i, &plan); i++) {
        const int64_t first = i ? frame_of_cut(loaded, plan.start - info->start) : 0;
        if (first == info->frames)
            break;
        last->frames.end = first;
        last += first > last->frames.first;
        *last = (shot){{first, info->frames}, plan.number, plan.name};
    }
    loaded->shot_count = (size_t)(last - loaded->shots) + 1;
}

revision *load_revision(rfx_context *context, const controls *all, const edits *changes,
                        const rfx_observer *observer, rfx_error *error)
{
    static atomic_uint_fast64_t loads;
    revision *loaded = allocate(1, sizeof *loaded);
    *loaded = (revision){1,
                         ++loads,
                         context,
                         *changes,
                         require_memory(rfx_preview_create(context, error)),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    rfx_job *job = create_edited_job(all, changes, error);
    if (job)
        loaded->info = rfx_preview_load(loaded->preview, job, changes->choices, MOST_VARIANTS,
                                        observer, error);
    rfx_job_destroy(&job);
    if (loaded->info) {
        loaded->duration = time_of(loaded, loaded->info->frames);
        loaded->fps = (double)loaded->info->frames / loaded->duration;
        list_shots(loaded);
    }
    return loaded;
}

revision *hold_revision(revision *held)
{
    if (held)
        held->references++;
    return held;
}

void release_revision(revision **handle)
{
    revision *held = *handle;
    *handle = NULL;
    if (!held || --held->references > 0)
        return;
    for (detail size = HALF_SIZE; size < DETAIL_COUNT; size++)
        rfx_preview_destroy(&held->drafts[size]);
    rfx_preview_destroy(&held->preview);
    free(held->shots);
    free(held);
}

const rfx_preview_info *revision_at_size(revision *shown, detail size)
{
    if (size == FULL_SIZE)
        return shown->info;
    rfx_error ignored;
    pthread_mutex_lock(&shown->lock);
    if (!shown->drafts[size] &&
        (shown->drafts[size] = rfx_preview_create(shown->context, &ignored)))
        shown->draft_infos[size] =
            rfx_preview_load_draft(shown->drafts[size], shown->preview, 1 << size, &ignored);
    const rfx_preview_info *info = shown->draft_infos[size];
    pthread_mutex_unlock(&shown->lock);
    return info;
}
