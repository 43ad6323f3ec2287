/* Detects truncated files, which most of FFmpeg's demuxers report as a normal end. */
#include "media/chain.h"
#include "media/video/demuxer.h"

#include <libavutil/intreadwrite.h>

enum { BLOCK_SIZE = 4096 };

enum {
    SEGMENT = 0x18538067,
    CLUSTER = 0x1f43b675,
    CUES = 0x1c53bb6b,
    BLOCK_GROUP = 0xa0,
    SIMPLE_BLOCK = 0xa3
};

static int64_t file_size(const rfx_demuxer *demuxer)
{
    return rfx_input_get_size(demuxer->file.input);
}

/* Walks the elements from the last key frame's cluster. The file must not end inside a frame, or
 * before its stated size unless only the cues and tags are missing. */
static bool matroska_is_complete(const rfx_demuxer *demuxer)
{
    const int64_t size = file_size(demuxer);
    const AVIndexEntry *key = rfx_av_stream_last_index_entry(demuxer->stream);
    int64_t at = key ? key->pos : 0,
            stated = rfx_ebml_element_read_segment(demuxer->file.input, 0).end;
    while (at < size) {
        const rfx_ebml_element next = rfx_ebml_element_read(demuxer->file.input, at);
        const bool is_parent = next.id == SEGMENT || next.id == CLUSTER;
        if (next.id == CUES)
            stated = at;
        else if (is_parent || next.id == BLOCK_GROUP || next.id == SIMPLE_BLOCK)
            stated = RFX_MAX(stated, RFX_MAX(next.start, next.end));
        if (!is_parent && (!next.id || next.end < 0 || next.end > size))
            break;
        at = is_parent ? next.start : next.end;
    }
    return at >= stated && size >= stated;
}

/* Packets may be spaced out by timecodes or checksums, and a capture may start inside one. */
static bool transport_stream_is_complete(const rfx_demuxer *demuxer)
{
    enum { PACKET = 188, SYNC = 0x47, RUN = 4 };
    static const int spacings[] = {PACKET, 192, 204};
    const rfx_bytes tail = RFX_INPUT_PEEK(demuxer->file.input,
                                          RFX_MAX(file_size(demuxer) - BLOCK_SIZE, 0), BLOCK_SIZE);
    for (int last = (int)tail.size - 1; last >= 0; last--)
        RFX_EACH (spacing, spacings, RFX_COUNT(spacings)) {
            int run = 0;
            while (run < RUN && last >= run * *spacing && tail.data[last - run * *spacing] == SYNC)
                run++;
            if (run == RUN)
                return last + PACKET <= (int)tail.size;
        }
    return true;
}

/* The last page must be complete. */
static bool ogg_is_complete(const rfx_demuxer *demuxer)
{
    int64_t at = demuxer->last_position;
    for (rfx_ogg_page page; (page = rfx_ogg_page_read(demuxer->file.input, at)).end;)
        at = page.end;
    return at <= file_size(demuxer);
}

/* The header's frame count includes empty frames that repeat the one before. Those are not indexed,
 * so if the count falls short, check the RIFF sizes and the index instead. */
static bool avi_is_complete(const rfx_demuxer *demuxer)
{
    AVStream *stream = demuxer->stream;
    if (!rfx_demuxer_has_frame_count(demuxer) ||
        av_sat_add64(demuxer->last_time, RFX_MAX(demuxer->last_step, 1)) >= stream->nb_frames)
        return true;
    int64_t at = 0;
    for (;;) {
        const rfx_bytes head = RFX_INPUT_PEEK(demuxer->file.input, at, 8);
        if (!RFX_HAS_TEXT(head, 0, "RIFF"))
            break;
        at += 8 + (int64_t)AV_RL32(head.data + 4);
    }
    const AVIndexEntry *last = rfx_av_stream_last_index_entry(stream);
    return at <= file_size(demuxer) && last && last->timestamp == demuxer->last_time;
}

static bool mov_is_complete(const rfx_demuxer *demuxer)
{
    const AVIndexEntry *last = rfx_av_stream_last_index_entry(demuxer->stream);
    return last && last->pos + last->size <= file_size(demuxer);
}

/* Trailing bytes must not hold a FRAME marker, or be the start of one. */
static bool y4m_is_complete(const rfx_demuxer *demuxer)
{
    const int64_t end = demuxer->last_position + demuxer->last_size;
    const rfx_bytes rest = RFX_INPUT_PEEK(demuxer->file.input, end, 5);
    if (rest.size > 0 && memcmp(rest.data, "FRAME", rest.size) == 0)
        return false;
    for (int64_t at = end;; at += BLOCK_SIZE - 5) {
        const rfx_bytes block = RFX_INPUT_PEEK(demuxer->file.input, at, BLOCK_SIZE);
        if (memmem(block.data, block.size, "FRAME", 5))
            return false;
        if (block.size < BLOCK_SIZE)
            return true;
    }
}

static bool apng_is_complete(const rfx_demuxer *demuxer)
{
    return RFX_HAS_TEXT(
        RFX_INPUT_PEEK(demuxer->file.input, demuxer->last_position + demuxer->last_size, 8), 4,
        "IEND");
}

/* After an error the demuxer searches for the next packet, and may skip the rest of the file. */
static bool reaches_stated_duration(const rfx_demuxer *demuxer)
{
    const AVFormatContext *format = demuxer->file.format;
    const rfx_timeline *timeline = demuxer->file.timeline;
    const double reached = ((double)timeline->lead_clock.end + (double)timeline->lead_clock.step +
                            (double)timeline->lead_offset) *
                           av_q2d(demuxer->stream->time_base);
    return format->duration > 0 &&
           fmax(reached, timeline->sound_end) >= (double)format->duration / AV_TIME_BASE;
}

bool rfx_demuxer_is_complete(const rfx_demuxer *demuxer, int status)
{
    const rfx_container *file = &demuxer->file;
    if (file->read_failed)
        return false;
    if (rfx_container_is(file, "yuv4mpegpipe"))
        return status != AVERROR(ENOMEM) && y4m_is_complete(demuxer);
    if (status != AVERROR_EOF || file_size(demuxer) < 0)
        return status == AVERROR_EOF;
    if (rfx_container_is(file, "apng"))
        return apng_is_complete(demuxer);
    if (rfx_container_is(file, "matroska"))
        return matroska_is_complete(demuxer);
    if (rfx_container_is(file, "asf"))
        return file_size(demuxer) >= rfx_asf_read_file_size(file->input);
    if (rfx_container_is(file, "mpegts"))
        return !demuxer->last_was_corrupt && transport_stream_is_complete(demuxer);
    if (rfx_container_is(file, "ogg"))
        return ogg_is_complete(demuxer);
    if (rfx_container_is(file, "mov"))
        return mov_is_complete(demuxer);
    if (rfx_container_is(file, "avi"))
        return avi_is_complete(demuxer);
    return !(file->timeline->suspect_packets || rfx_container_is(file, "mxf")) ||
           demuxer->kind != RFX_VIDEO || reaches_stated_duration(demuxer);
}
