#include "output/tape.h"

#include "output/file.h"

#define TAPE_NAME "a temporary file"

typedef struct packet_label {
    int64_t pts;
    int size, flags;
} packet_label;

bool rfx_tape_record(rfx_tape *tape, const AVPacket *packet, rfx_error *error)
{
    const packet_label label = {packet->pts, packet->size, packet->flags};
    tape->length++;
    return ((tape->spool || (tape->spool = tmpfile())) &&
            fwrite(&label, sizeof label, 1, tape->spool) == 1 &&
            fwrite(packet->data, (size_t)packet->size, 1, tape->spool) == 1) ||
           rfx_cannot_write(TAPE_NAME, error);
}

bool rfx_tape_play(rfx_tape *tape, AVPacket *packet, rfx_error *error)
{
    packet_label label;
    av_packet_unref(packet);
    if ((tape->played++ % tape->length == 0 && fseek(tape->spool, 0, SEEK_SET) != 0) ||
        fread(&label, sizeof label, 1, tape->spool) != 1)
        return rfx_cannot_write(TAPE_NAME, error);
    if (av_new_packet(packet, label.size) < 0)
        return rfx_out_of_memory(error);
    packet->pts = label.pts;
    packet->flags = label.flags;
    return fread(packet->data, (size_t)label.size, 1, tape->spool) == 1 ||
           rfx_cannot_write(TAPE_NAME, error);
}

void rfx_tape_free(rfx_tape *tape)
{
    if (tape->spool)
        fclose(tape->spool);
}
