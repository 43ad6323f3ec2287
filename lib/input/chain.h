/* Whole files that were joined end to end. FFmpeg would read only the first of them well. */
#ifndef RFX_INPUT_CHAIN_H
#define RFX_INPUT_CHAIN_H

#include "input/input.h"

/* Where another file follows the one that starts at `start`, or 0. It knows Matroska, FLV and Ogg
 * video. A transport stream needs no such help. */
int64_t rfx_chain_find_next(rfx_input *input, int64_t start);

/* A Matroska element. Its end is -1 if it states none, and its id is 0 if it is no element. */
typedef struct rfx_ebml_element {
    uint32_t id;
    int64_t start, end; /* of its contents */
} rfx_ebml_element;

rfx_ebml_element rfx_ebml_element_read(rfx_input *input, int64_t at);

/* `start` is where the file does. */
rfx_ebml_element rfx_ebml_element_read_segment(rfx_input *input, int64_t start);

/* An Ogg page. Its end is 0 if it is no page. */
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
