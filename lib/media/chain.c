#include "media/chain.h"

#include <libavutil/common.h>
#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>

#define EBML_MAGIC "\x1a\x45\xdf\xa3"

rfx_ebml_element rfx_ebml_element_read(rfx_input *input, int64_t at)
{
    const rfx_bytes head = RFX_INPUT_PEEK(input, at, 12);
    const int id_size = 8 - av_log2(head.data[0]);
    if (id_size > 4 || (head.size > (size_t)id_size && !head.data[id_size]))
        return (rfx_ebml_element){0};
    const int size_size = 8 - av_log2(head.data[id_size]);
    const uint64_t unknown = (UINT64_C(1) << 7 * size_size) - 1,
                   size = AV_RB64(head.data + id_size) >> (64 - 8 * size_size) & unknown;
    const int64_t start = at + id_size + size_size;
    return (rfx_ebml_element){AV_RB32(head.data) >> (32 - 8 * id_size), start,
                              size == unknown ? -1 : start + (int64_t)size};
}

rfx_ebml_element rfx_ebml_element_read_segment(rfx_input *input, int64_t start)
{
    return rfx_ebml_element_read(input, rfx_ebml_element_read(input, start).end);
}

rfx_ogg_page rfx_ogg_page_read(rfx_input *input, int64_t at)
{
    enum { FLAGS = 5, FIRST_PAGE = 2, SERIAL = 14, SEGMENTS = 26, HEADER = 27 };
    const rfx_bytes head = RFX_INPUT_PEEK(input, at, HEADER + UINT8_MAX);
    if (!RFX_HAS_TEXT(head, 0, "OggS"))
        return (rfx_ogg_page){0};
    const size_t contents = HEADER + (size_t)head.data[SEGMENTS];
    rfx_ogg_page page = {.end = at + (int64_t)contents,
                         .serial = AV_RL32(head.data + SERIAL),
                         .starts_stream = head.data[FLAGS] & FIRST_PAGE,
                         .starts_video = RFX_HAS_TEXT(head, contents, "\x80theora") ||
                                         RFX_HAS_TEXT(head, contents, "OVP80")};
    for (size_t i = HEADER; i < contents; i++)
        page.end += head.data[i];
    return page;
}

rfx_ogg_page rfx_ogg_page_read_last(rfx_input *input)
{
    enum { LONGEST_PAGE = 65307, PIECE_SIZE = 4096 };
    const int64_t size = rfx_input_get_size(input);
    for (int64_t end = size; end > RFX_MAX(size - LONGEST_PAGE, 3); end -= PIECE_SIZE - 3) {
        const int64_t at = RFX_MAX(end - PIECE_SIZE, 0);
        const rfx_bytes piece = RFX_INPUT_PEEK(input, at, PIECE_SIZE);
        for (size_t i = piece.size; i-- > 0;)
            if (RFX_HAS_TEXT(piece, i, "OggS"))
                return rfx_ogg_page_read(input, at + (int64_t)i);
    }
    return (rfx_ogg_page){0};
}

/* The file is chained only if its last page belongs to none of its first streams. Only then are all
 * the pages walked. */
static int64_t next_ogg(rfx_input *input, int64_t at)
{
    const rfx_ogg_page last = rfx_ogg_page_read_last(input);
    bool has_video = false, has_last = !last.end;
    rfx_ogg_page page;
    for (; (page = rfx_ogg_page_read(input, at)).starts_stream; at = page.end) {
        has_video |= page.starts_video;
        has_last |= page.serial == last.serial;
    }
    if (!has_video || has_last)
        return 0;
    while (page.end && !page.starts_stream)
        page = rfx_ogg_page_read(input, at = page.end);
    return page.end ? at : 0;
}

int64_t rfx_asf_read_file_size(rfx_input *input)
{
    enum { FIRST_OBJECT = 30, OBJECT_SIZE = 16, FILE_SIZE = 40, FLAGS = 88, BROADCAST = 1 };
    const int64_t header_end = AV_RL32(RFX_INPUT_PEEK(input, OBJECT_SIZE, 4).data);
    for (int64_t at = FIRST_OBJECT; at < header_end;) {
        const rfx_bytes object = RFX_INPUT_PEEK(input, at, FLAGS + 1);
        if (object.size <= FLAGS)
            break;
        if (RFX_HAS_TEXT(object, 0, "\xa1\xdc\xab\x8c")) /* the file properties */
            return object.data[FLAGS] & BROADCAST ? 0 : (int64_t)AV_RL64(object.data + FILE_SIZE);
        at += RFX_MAX(AV_RL32(object.data + OBJECT_SIZE), OBJECT_SIZE);
    }
    return 0;
}

static int64_t end_stated_by_flv(rfx_input *input, int64_t start)
{
    static const char key[] =
        "\0\10filesize"; /* the terminator is also the type code of a number */
    const rfx_bytes head = RFX_INPUT_PEEK(input, start, 4096);
    const uint8_t *found = memmem(head.data, RFX_MAX(head.size, 8) - 8, key, sizeof key);
    const double size = found ? av_int2double(AV_RB64(found + sizeof key)) : 0;
    return size >= 1 && size < (double)rfx_input_get_size(input) ? start + (int64_t)size : -1;
}

int64_t rfx_chain_find_next(rfx_input *input, int64_t start)
{
    if (rfx_input_is_pipe(input))
        return 0;
    const rfx_bytes head = RFX_INPUT_PEEK(input, start, 4);
    if (RFX_HAS_TEXT(head, 0, "OggS"))
        return next_ogg(input, start);
    const int64_t end = RFX_HAS_TEXT(head, 0, EBML_MAGIC)
                            ? rfx_ebml_element_read_segment(input, start).end
                        : RFX_HAS_TEXT(head, 0, "FLV\1") ? end_stated_by_flv(input, start)
                                                         : -1;
    return end > start && memcmp(RFX_INPUT_PEEK(input, end, 4).data, head.data, 4) == 0 ? end : 0;
}
