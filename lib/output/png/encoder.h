/* Encodes frames as PNGs with libdeflate. FFmpeg's zlib encoder takes three times as long. */
#ifndef RFX_OUTPUT_PNG_ENCODER_H
#define RFX_OUTPUT_PNG_ENCODER_H

#include "output/common/intra_writer.h"

/* A writer that gives `sink` each frame as a whole PNG file. */
rfx_intra_writer rfx_png_writer_init(const rfx_clip *clip, rfx_packet_sink sink);

#endif
