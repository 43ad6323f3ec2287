/* libavformat and libavcodec, loaded when they are first needed. With the hundred libraries that
 * they bring, that takes twice as long as the rest of a small PNG's run. A function that is missing
 * from the list fails to link. */
#ifndef RFX_CODEC_LATE_H
#define RFX_CODEC_LATE_H

#include "base/error.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

/* After a failure, call only what frees a NULL. */
bool rfx_av_load(rfx_error *error);

#ifdef RFX_LATE_CODECS
typedef void rfx_av_function(void);
rfx_av_function *rfx_av_find(const char *name);

#define RFX_LATE(name) ((__typeof__(name) *)rfx_av_find(#name))
#define av_codec_get_id RFX_LATE(av_codec_get_id)
#define av_codec_is_encoder RFX_LATE(av_codec_is_encoder)
#define av_codec_iterate RFX_LATE(av_codec_iterate)
#define av_find_best_stream RFX_LATE(av_find_best_stream)
#define av_find_input_format RFX_LATE(av_find_input_format)
#define av_guess_format RFX_LATE(av_guess_format)
#define av_guess_frame_rate RFX_LATE(av_guess_frame_rate)
#define av_new_packet RFX_LATE(av_new_packet)
#define av_packet_alloc RFX_LATE(av_packet_alloc)
#define av_packet_free RFX_LATE(av_packet_free)
#define av_packet_get_side_data RFX_LATE(av_packet_get_side_data)
#define av_packet_make_writable RFX_LATE(av_packet_make_writable)
#define av_packet_new_side_data RFX_LATE(av_packet_new_side_data)
#define av_packet_rescale_ts RFX_LATE(av_packet_rescale_ts)
#define av_packet_side_data_get RFX_LATE(av_packet_side_data_get)
#define av_packet_unref RFX_LATE(av_packet_unref)
#define av_probe_input_buffer2 RFX_LATE(av_probe_input_buffer2)
#define av_read_frame RFX_LATE(av_read_frame)
#define av_seek_frame RFX_LATE(av_seek_frame)
#define av_stream_get_side_data RFX_LATE(av_stream_get_side_data)
#define av_write_frame RFX_LATE(av_write_frame)
#define av_write_trailer RFX_LATE(av_write_trailer)
#define avcodec_alloc_context3 RFX_LATE(avcodec_alloc_context3)
#define avcodec_default_get_format RFX_LATE(avcodec_default_get_format)
#define avcodec_descriptor_get RFX_LATE(avcodec_descriptor_get)
#define avcodec_descriptor_get_by_name RFX_LATE(avcodec_descriptor_get_by_name)
#define avcodec_find_best_pix_fmt_of_list RFX_LATE(avcodec_find_best_pix_fmt_of_list)
#define avcodec_find_decoder RFX_LATE(avcodec_find_decoder)
#define avcodec_find_decoder_by_name RFX_LATE(avcodec_find_decoder_by_name)
#define avcodec_find_encoder RFX_LATE(avcodec_find_encoder)
#define avcodec_find_encoder_by_name RFX_LATE(avcodec_find_encoder_by_name)
#define avcodec_flush_buffers RFX_LATE(avcodec_flush_buffers)
#define avcodec_free_context RFX_LATE(avcodec_free_context)
#define avcodec_get_class RFX_LATE(avcodec_get_class)
#define avcodec_get_name RFX_LATE(avcodec_get_name)
#define avcodec_get_supported_config RFX_LATE(avcodec_get_supported_config)
#define avcodec_open2 RFX_LATE(avcodec_open2)
#define avcodec_parameters_from_context RFX_LATE(avcodec_parameters_from_context)
#define avcodec_parameters_to_context RFX_LATE(avcodec_parameters_to_context)
#define avcodec_receive_frame RFX_LATE(avcodec_receive_frame)
#define avcodec_receive_packet RFX_LATE(avcodec_receive_packet)
#define avcodec_send_frame RFX_LATE(avcodec_send_frame)
#define avcodec_send_packet RFX_LATE(avcodec_send_packet)
#define avformat_alloc_context RFX_LATE(avformat_alloc_context)
#define avformat_alloc_output_context2 RFX_LATE(avformat_alloc_output_context2)
#define avformat_close_input RFX_LATE(avformat_close_input)
#define avformat_find_stream_info RFX_LATE(avformat_find_stream_info)
#define avformat_free_context RFX_LATE(avformat_free_context)
#define avformat_index_get_entries_count RFX_LATE(avformat_index_get_entries_count)
#define avformat_index_get_entry RFX_LATE(avformat_index_get_entry)
#define avformat_new_stream RFX_LATE(avformat_new_stream)
#define avformat_open_input RFX_LATE(avformat_open_input)
#define avformat_query_codec RFX_LATE(avformat_query_codec)
#define avformat_write_header RFX_LATE(avformat_write_header)
#define avio_alloc_context RFX_LATE(avio_alloc_context)
#define avio_context_free RFX_LATE(avio_context_free)
#endif

#endif
