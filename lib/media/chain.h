/* Finds the joins in files that were concatenated, as by `cat`, where FFmpeg would misread all but
 * the first. The header parsers also serve the checks for truncation. */
#ifndef RFX_MEDIA_CHAIN_H
#define RFX_MEDIA_CHAIN_H

#include "media/input.h"

/* The offset of the file after the one at `start`, or 0. Handles Matroska, FLV and Ogg video;
 * FFmpeg reads across a transport stream's joins by itself. */
int64_t rfx_chain_find_next(rfx_input *input, int64_t start);

/* A Matroska element. `end` is -1 if its size is unknown, and `id` is 0 if it is invalid. */
typedef struct rfx_ebml_element {
    uint32_t id;
    int64_t start, end; /* of its contents */
} rfx_ebml_element;

rfx_ebml_element rfx_ebml_element_read(rfx_input *input, int64_t at);

/* The segment of the Matroska file that begins at `start`. */
rfx_ebml_element rfx_ebml_element_read_segment(rfx_input *input, int64_t start);

/* An Ogg page. `end` is 0 if it is invalid. */
typedef struct rfx_ogg_page {
    int64_t end;
    uint32_t serial;
    bool starts_stream, starts_video;
} rfx_ogg_page;

rfx_ogg_page rfx_ogg_page_read(rfx_input *input, int64_t at);
rfx_ogg_page rfx_ogg_page_read_last(rfx_input *input);

/* The size that an ASF header states, or 0 for a broadcast. */
int64_t rfx_asf_read_file_size(rfx_input *input);

#endif
