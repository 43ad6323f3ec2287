/* The output formats, and finding one by a file's name. */
#ifndef RFX_OUTPUT_FORMATS_H
#define RFX_OUTPUT_FORMATS_H

#include "output/common/format.h"
#include "output/video/containers.h"

extern const rfx_format rfx_mp4_format, rfx_gif_format, rfx_png_format, rfx_png_sequence_format,
    rfx_webm_format, rfx_mov_format, rfx_apng_format, rfx_webp_format, rfx_mkv_format,
    rfx_framehash_format, rfx_framemd5_format, rfx_y4m_format, rfx_rgba_format, rfx_null_format;

/* The format that `path` names, else `fallback`. A NULL path is the null format. */
const rfx_format *rfx_format_find(const char *path, rfx_format_id fallback, rfx_error *error);

#endif
