#include "audio/spool.h"

#include "audio/track_selection.h"
#include "base/path.h"

#include <errno.h>
#include <unistd.h>

enum { BLOCK = 8192 };

static bool fail_temporary_file(rfx_error *error)
{
    return rfx_fail(error, "cannot use a temporary file: %s", strerror(errno));
}

static rfx_sound_source *open_source(const rfx_spool *spool)
{
    return &spool->sources.items[spool->open];
}

static bool find_or_add_source(rfx_spool *spool, const rfx_audio_track *track, rfx_error *error)
{
    for (spool->open = 0; spool->open < spool->sources.count; spool->open++)
        if (rfx_track_compare_sources(open_source(spool)->track, track) == 0)
            return true;
    return RFX_APPEND(spool->sources, (rfx_sound_source){.track = track}) ||
           rfx_out_of_memory(error);
}

/* A pipe can be opened only once, so its first source keeps it. */
static rfx_input *open_input(rfx_spool *spool, const rfx_audio_track *track,
                             const rfx_monitor *monitor, rfx_error *error)
{
    if (track->video.pipe || spool->own_input)
        return track->video.pipe ? track->video.pipe : spool->own_input;
    RFX_EACH (source, spool->sources.items, spool->sources.count)
        if (source->pipe && strcmp(source->track->options.input, track->options.input) == 0)
            return source->pipe;
    rfx_input *input = rfx_input_open(track->options.input, monitor, error);
    *(input && rfx_input_is_pipe(input) ? &open_source(spool)->pipe : &spool->own_input) = input;
    return input;
}

bool rfx_spool_open_source(rfx_spool *spool, const rfx_audio_track *track,
                           const rfx_monitor *monitor, rfx_error *error)
{
    const rfx_audio_track *last = spool->reader.input ? open_source(spool)->track : NULL;
    if (last && rfx_track_compare_sources(last, track) == 0)
        return true;
    const bool is_same_file = last && strcmp(last->options.input, track->options.input) == 0;
    rfx_sound_reader_close(&spool->reader);
    if (!is_same_file)
        rfx_spool_close_source(spool);
    rfx_input *input =
        find_or_add_source(spool, track, error) ? open_input(spool, track, monitor, error) : NULL;
    const bool has_given_note = is_same_file && !last->options.track;
    const bool opened =
        input &&
        rfx_sound_reader_open(&spool->reader, input, track->video.is_embedded, monitor, error) &&
        rfx_sound_reader_choose_track(&spool->reader, track->options.track,
                                      has_given_note ? &rfx_null_monitor : monitor, error);
    if (opened)
        open_source(spool)->info = spool->reader.info;
    else
        rfx_spool_close_source(spool);
    return opened;
}

/* Finds the chunk that holds sample `at`, or in which the source ends before it. If there is none,
 * lowers `next` to the start of the next chunk. */
static const rfx_spool_chunk *find_chunk(const rfx_sound_source *source, int64_t seek_point,
                                         int64_t at, int64_t *next)
{
    for (size_t i = source->chunks.count; i-- > 0;) {
        const rfx_spool_chunk *chunk = &source->chunks.items[i];
        if (chunk->seek_point != seek_point)
            continue;
        if (chunk->range.from > at)
            *next = RFX_MIN(*next, chunk->range.from);
        else if (at < chunk->range.to || chunk->end != RFX_NO_END)
            return chunk;
    }
    return NULL;
}

static bool add_chunk(rfx_spool *spool, int64_t seek_point, rfx_sample_range range,
                      rfx_error *error)
{
    if (!spool->file && !(spool->file = rfx_tmpfile()))
        return fail_temporary_file(error);
    rfx_spool_chunk chunk = {seek_point, {range.from, range.from}, spool->size, RFX_NO_END};
    while (chunk.range.to < range.to && chunk.end == RFX_NO_END) {
        rfx_stereo_float block[BLOCK];
        const int64_t at = chunk.range.to;
        const int asked = (int)RFX_MIN(range.to - at, BLOCK);
        if (!rfx_sound_reader_read(&spool->reader, seek_point, at, asked, block, &chunk.end, error))
            return false;
        const size_t count = (size_t)RFX_CLAMP(chunk.end - at, 0, asked);
        if (fwrite(block, sizeof *block, count, spool->file) != count)
            return fail_temporary_file(error);
        chunk.range.to += (int64_t)count;
        spool->size += (int64_t)count;
    }
    return (fflush(spool->file) == 0 || fail_temporary_file(error)) &&
           (RFX_APPEND(open_source(spool)->chunks, chunk) || rfx_out_of_memory(error));
}

bool rfx_spool_decode(rfx_spool *spool, int64_t seek_point, rfx_sample_range range, int64_t *end,
                      rfx_error *error)
{
    for (int64_t at = range.from; at < RFX_MIN(range.to, *end);) {
        int64_t next = range.to;
        const rfx_spool_chunk *chunk = find_chunk(open_source(spool), seek_point, at, &next);
        if (chunk) {
            at = RFX_MAX(at, chunk->range.to);
            *end = RFX_MIN(*end, chunk->end);
        } else if (!add_chunk(spool, seek_point, (rfx_sample_range){at, next}, error)) {
            return false;
        }
    }
    return true;
}

void rfx_spool_close_source(rfx_spool *spool)
{
    rfx_sound_reader_close(&spool->reader);
    rfx_input_close(spool->own_input);
    spool->own_input = NULL;
}

void rfx_spool_free(rfx_spool *spool)
{
    rfx_spool_close_source(spool);
    if (spool->file)
        fclose(spool->file);
    RFX_EACH (source, spool->sources.items, spool->sources.count) {
        rfx_input_close(source->pipe);
        free(source->chunks.items);
    }
    free(spool->sources.items);
}

bool rfx_spool_read(const rfx_spool *spool, size_t source, int64_t seek_point,
                    rfx_sample_range range, rfx_stereo_float *out, rfx_error *error)
{
    for (int64_t at = range.from, next; at < range.to; out += next - at, at = next) {
        next = range.to;
        const rfx_spool_chunk *chunk =
            find_chunk(&spool->sources.items[source], seek_point, at, &next);
        const bool is_stored = chunk && at < chunk->range.to;
        if (is_stored)
            next = RFX_MIN(range.to, chunk->range.to);
        const size_t size = (size_t)(next - at) * sizeof *out;
        if (!is_stored)
            memset(out, 0, size);
        else if (pread(fileno(spool->file), out, size,
                       (chunk->offset + at - chunk->range.from) * (int64_t)sizeof *out) !=
                 (ssize_t)size)
            return fail_temporary_file(error);
    }
    return true;
}
