/* JPEG, through libjpeg-turbo, which reports missing data as stb_image and FFmpeg do not. */
#include "media/still/decoders.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

/* Must follow jpeglib.h, since its codes depend on the library's version. */
#include <jerror.h>

/* A progressive file can ask for any number of passes over its pixels. Real ones have about ten. */
enum { MAX_SCANS = 500 };

typedef struct reader {
    struct jpeg_decompress_struct jpeg; /* first, so that its address is the reader's */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
} reader;

_Noreturn static void abort_decoding(j_common_ptr jpeg)
{
    longjmp(((reader *)jpeg)->escape, 1);
}

/* These warnings mean that libjpeg would invent the missing pixels. */
static void handle_message(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        abort_decoding(jpeg);
}

static void count_scans(j_common_ptr jpeg)
{
    if (((reader *)jpeg)->jpeg.input_scan_number > MAX_SCANS)
        ERREXIT1(jpeg, JERR_BAD_SCAN_SCRIPT, MAX_SCANS);
}

static bool read_pixels(struct jpeg_decompress_struct *jpeg, rfx_still_decoder *decoder)
{
    jpeg_mem_src(jpeg, decoder->file.data, decoder->file.size);
    jpeg_read_header(jpeg, TRUE);
    const bool is_cmyk = jpeg->num_components == 4;
    jpeg->out_color_space = is_cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    decoder->metadata.channels = is_cmyk ? RFX_CMYK : RFX_STRAIGHT;
    if (!rfx_still_decoder_alloc_picture(decoder, jpeg->image_width, jpeg->image_height))
        return false;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(
            jpeg,
            &(JSAMPROW){(JSAMPROW)rfx_picture_row(&decoder->picture, (int)jpeg->output_scanline)},
            1);
    /* CMYK JPEGs follow Adobe in storing inverted values. */
    for (size_t i = 0; is_cmyk && i < rfx_picture_area(&decoder->picture); i++)
        decoder->picture.pixels[i] = ~decoder->picture.pixels[i];
    return true;
}

static bool handle_error(reader *in, rfx_still_decoder *decoder)
{
    const int code = in->errors.msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER)
        return rfx_still_decoder_fail_truncated(decoder);
    if (code == JERR_OUT_OF_MEMORY)
        return rfx_out_of_memory(decoder->error);
    rfx_picture_free(&decoder->picture);
    /* FFmpeg decodes 12-bit and lossless JPEGs. */
    if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED)
        return RFX_HAS_TEXT(decoder->file, decoder->file.size - 2, "\xff\xd9")
                   ? rfx_still_decode_ffmpeg(decoder)
                   : rfx_still_decoder_fail_truncated(decoder);
    char reason[JMSG_LENGTH_MAX];
    in->errors.format_message((j_common_ptr)&in->jpeg, reason);
    return rfx_still_decoder_fail(decoder, reason);
}

static bool decode(reader *in, rfx_still_decoder *decoder)
{
    if (setjmp(in->escape))
        return handle_error(in, decoder);
    jpeg_create_decompress(&in->jpeg);
    in->jpeg.progress = &in->progress;
    return read_pixels(&in->jpeg, decoder);
}

bool rfx_still_decode_jpeg(rfx_still_decoder *decoder)
{
    reader in = {.progress = {.progress_monitor = count_scans}};
    in.jpeg.err = jpeg_std_error(&in.errors);
    in.errors.error_exit = abort_decoding;
    in.errors.emit_message = handle_message;
    const bool decoded = decode(&in, decoder);
    jpeg_destroy_decompress(&in.jpeg);
    return decoded;
}
