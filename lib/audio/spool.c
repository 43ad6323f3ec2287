#include "audio/spool.h"

#include "audio/choice.h"
#include "base/path.h"

#include <errno.h>
#include <unistd.h>

enum { BLOCK = 8192 };

static bool refuse_file(rfx_error *error)
{
    return rfx_fail(error, "cannot use a temporary file: %s", strerror(errno));
}

static rfx_sound_source *last_source(const rfx_spool *spool)
{
    return &spool->sources.items[spool->sources.count - 1];
}

bool rfx_spool_open_source(rfx_spool *spool, const rfx_audio_track *track, const rfx_watch *watch,
                           rfx_error *error)
{
    const rfx_audio_track *last = spool->reader.input ? last_source(spool)->track : NULL;
    if (last && rfx_track_compare_sources(last, track) == 0)
        return true;
    const bool is_same_file = last && strcmp(last->options.input, track->options.input) == 0;
    rfx_sound_reader_close(&spool->reader);
    if (!is_same_file)
        rfx_spool_finish(spool);
    if (!track->video.pipe && !spool->own_input &&
        !(spool->own_input = rfx_input_open(track->options.input, watch, error)))
        return false;
    const bool is_noted = is_same_file && !last->options.track;
    const bool opened =
        rfx_sound_reader_open(&spool->reader,
                              track->video.pipe ? track->video.pipe : spool->own_input,
                              track->video.is_of_one, watch, error) &&
        rfx_choose_sound_stream(&spool->reader, track->options.track,
                                is_noted ? &rfx_unwatched : watch, error) &&
        (RFX_APPEND(spool->sources,
                    (rfx_sound_source){.track = track, .facts = spool->reader.facts}) ||
         rfx_out_of_memory(error));
    if (!opened)
        rfx_spool_finish(spool);
    return opened;
}

/* The excerpt that holds a sample, or that ends the file before it. Failing that it gives NULL, and
 * lowers `next` to where another starts. */
static const rfx_excerpt *find_excerpt(const rfx_sound_source *source, int64_t anchor, int64_t at,
                                       int64_t *next)
{
    for (size_t i = source->excerpts.count; i-- > 0;) {
        const rfx_excerpt *excerpt = &source->excerpts.items[i];
        if (excerpt->anchor != anchor)
            continue;
        if (excerpt->range.from > at)
            *next = RFX_MIN(*next, excerpt->range.from);
        else if (at < excerpt->range.to || excerpt->end != RFX_NO_END)
            return excerpt;
    }
    return NULL;
}

static bool add_excerpt(rfx_spool *spool, int64_t anchor, rfx_sample_range range, rfx_error *error)
{
    if (!spool->file && !(spool->file = rfx_temporary_file()))
        return refuse_file(error);
    rfx_excerpt excerpt = {anchor, {range.from, range.from}, spool->size, RFX_NO_END};
    while (excerpt.range.to < range.to && excerpt.end == RFX_NO_END) {
        rfx_float_pair block[BLOCK];
        const int64_t at = excerpt.range.to;
        const int asked = (int)RFX_MIN(range.to - at, BLOCK);
        if (!rfx_sound_reader_read(&spool->reader, anchor, at, asked, block, &excerpt.end, error))
            return false;
        const size_t count = (size_t)RFX_CLAMP(excerpt.end - at, 0, asked);
        if (fwrite(block, sizeof *block, count, spool->file) != count)
            return refuse_file(error);
        excerpt.range.to += (int64_t)count;
        spool->size += (int64_t)count;
    }
    return (fflush(spool->file) == 0 || refuse_file(error)) &&
           (RFX_APPEND(last_source(spool)->excerpts, excerpt) || rfx_out_of_memory(error));
}

bool rfx_spool_keep(rfx_spool *spool, int64_t anchor, rfx_sample_range range, int64_t *end,
                    rfx_error *error)
{
    for (int64_t at = range.from; at < RFX_MIN(range.to, *end);) {
        int64_t next = range.to;
        const rfx_excerpt *excerpt = find_excerpt(last_source(spool), anchor, at, &next);
        if (excerpt) {
            at = RFX_MAX(at, excerpt->range.to);
            *end = RFX_MIN(*end, excerpt->end);
        } else if (!add_excerpt(spool, anchor, (rfx_sample_range){at, next}, error)) {
            return false;
        }
    }
    return true;
}

void rfx_spool_finish(rfx_spool *spool)
{
    rfx_sound_reader_close(&spool->reader);
    rfx_input_close(spool->own_input);
    spool->own_input = NULL;
}

void rfx_spool_free(rfx_spool *spool)
{
    rfx_spool_finish(spool);
    if (spool->file)
        fclose(spool->file);
    RFX_EACH (source, spool->sources.items, spool->sources.count)
        free(source->excerpts.items);
    free(spool->sources.items);
}

bool rfx_spool_read(const rfx_spool *spool, size_t source, int64_t anchor, rfx_sample_range range,
                    rfx_float_pair *out, rfx_error *error)
{
    for (int64_t at = range.from, next; at < range.to; out += next - at, at = next) {
        next = range.to;
        const rfx_excerpt *excerpt = find_excerpt(&spool->sources.items[source], anchor, at, &next);
        const bool is_kept = excerpt && at < excerpt->range.to;
        if (is_kept)
            next = RFX_MIN(range.to, excerpt->range.to);
        const size_t size = (size_t)(next - at) * sizeof *out;
        if (!is_kept)
            memset(out, 0, size);
        else if (pread(fileno(spool->file), out, size,
                       (excerpt->spooled_at + at - excerpt->range.from) * (int64_t)sizeof *out) !=
                 (ssize_t)size)
            return refuse_file(error);
    }
    return true;
}
