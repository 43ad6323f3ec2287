#include "output/common/packet_spool.h"

#include "base/atomic_file.h"

#define TAPE_NAME "a temporary file"

typedef struct packet_label {
    int64_t pts;
    int size, flags;
    size_t alpha_size; /* VP9 keeps its alpha beside the packet */
} packet_label;

bool rfx_tape_record(rfx_tape *tape, const AVPacket *packet, rfx_error *error)
{
    packet_label label = {packet->pts, packet->size, packet->flags, 0};
    const uint8_t *alpha =
        av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &label.alpha_size);
    tape->length++;
    return ((tape->spool || (tape->spool = rfx_temporary_file())) &&
            fwrite(&label, sizeof label, 1, tape->spool) == 1 &&
            fwrite(packet->data, (size_t)packet->size, 1, tape->spool) == 1 &&
            (!alpha || fwrite(alpha, label.alpha_size, 1, tape->spool) == 1)) ||
           rfx_cannot_write(TAPE_NAME, error);
}

bool rfx_tape_play(rfx_tape *tape, AVPacket *packet, rfx_error *error)
{
    packet_label label;
    av_packet_unref(packet);
    if ((tape->played++ % tape->length == 0 && fseek(tape->spool, 0, SEEK_SET) != 0) ||
        fread(&label, sizeof label, 1, tape->spool) != 1)
        return rfx_cannot_write(TAPE_NAME, error);
    uint8_t *alpha = NULL;
    if (av_new_packet(packet, label.size) < 0 ||
        (label.alpha_size &&
         !(alpha = av_packet_new_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL,
                                           label.alpha_size))))
        return rfx_out_of_memory(error);
    packet->pts = label.pts;
    packet->flags = label.flags;
    return (fread(packet->data, (size_t)label.size, 1, tape->spool) == 1 &&
            (!alpha || fread(alpha, label.alpha_size, 1, tape->spool) == 1)) ||
           rfx_cannot_write(TAPE_NAME, error);
}

void rfx_tape_free(rfx_tape *tape)
{
    if (tape->spool)
        fclose(tape->spool);
}
