/* JPEG, through libjpeg-turbo, which unlike the others says when data is missing. */
#include "input/still/decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

/* Its codes are numbered by the version, which only jpeglib.h gives. */
#include <jerror.h>

/* A progressive file can ask for any number of passes over its pixels. Real ones have about ten. */
enum { MOST_SCANS = 500 };

typedef struct reader {
    struct jpeg_decompress_struct jpeg; /* first, so that its address is the reader's */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
} reader;

_Noreturn static void give_up(j_common_ptr jpeg)
{
    longjmp(((reader *)jpeg)->escape, 1);
}

/* These warnings mean that pixels would be made up. */
static void judge_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        give_up(jpeg);
}

static void count_scans(j_common_ptr jpeg)
{
    if (((reader *)jpeg)->jpeg.input_scan_number > MOST_SCANS)
        ERREXIT1(jpeg, JERR_BAD_SCAN_SCRIPT, MOST_SCANS);
}

static bool read_pixels(struct jpeg_decompress_struct *jpeg, rfx_still_decoder *job)
{
    jpeg_mem_src(jpeg, job->file.data, job->file.size);
    jpeg_read_header(jpeg, TRUE);
    const bool is_ink = jpeg->num_components == 4;
    jpeg->out_color_space = is_ink ? JCS_CMYK : JCS_EXT_RGBA;
    job->metadata.channels = is_ink ? RFX_CMYK : RFX_STRAIGHT;
    if (!rfx_still_decoder_alloc_picture(job, jpeg->image_width, jpeg->image_height))
        return false;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(
            jpeg, &(JSAMPROW){(JSAMPROW)rfx_picture_row(&job->picture, (int)jpeg->output_scanline)},
            1);
    /* Adobe, and so everyone, stores the paper that is left and not the ink. */
    for (size_t i = 0; is_ink && i < rfx_picture_area(&job->picture); i++)
        job->picture.pixels[i] = ~job->picture.pixels[i];
    return true;
}

static bool explain(reader *in, rfx_still_decoder *job)
{
    const int code = in->errors.msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)
        return rfx_still_decoder_fail_truncated(job);
    if (code == JERR_OUT_OF_MEMORY)
        return rfx_out_of_memory(job->error);
    rfx_picture_free(&job->picture);
    /* Twelve bits, or lossless. */
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        return RFX_HAS_TEXT(job->file, job->file.size - 2, "\xff\xd9")
                   ? rfx_still_decode_ffmpeg(job)
                   : rfx_still_decoder_fail_truncated(job);
    char reason[JMSG_LENGTH_MAX];
    in->errors.format_message((j_common_ptr)&in->jpeg, reason);
    return rfx_still_decoder_fail(job, reason);
}

static bool decode(reader *in, rfx_still_decoder *job)
{
    if (setjmp(in->escape))
        return explain(in, job);
    jpeg_create_decompress(&in->jpeg);
    in->jpeg.progress = &in->progress;
    return read_pixels(&in->jpeg, job);
}

bool rfx_still_decode_jpeg(rfx_still_decoder *job)
{
    reader in = {.progress = {.progress_monitor = count_scans}};
    in.jpeg.err = jpeg_std_error(&in.errors);
    in.errors.error_exit = give_up;
    in.errors.emit_message = judge_message;
    const bool decoded = decode(&in, job);
    jpeg_destroy_decompress(&in.jpeg);
    return decoded;
}
