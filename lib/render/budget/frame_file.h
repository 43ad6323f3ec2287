/* Drawn frames, kept by their keys in a temporary file. One that finds no room is not kept. */
#ifndef RFX_RENDER_BUDGET_FRAME_FILE_H
#define RFX_RENDER_BUDGET_FRAME_FILE_H

#include "base/map.h"
#include "image/picture.h"

#include <pthread.h>
#include <stdio.h>

/* Any thread may use it. All its frames have one size. */
typedef struct rfx_frame_file {
    pthread_mutex_t lock;
    FILE *stream; /* made for the first frame */
    int64_t size, room;
    rfx_map offsets; /* each is an int64_t of its own */
} rfx_frame_file;

rfx_frame_file rfx_frame_file_init(void);
void rfx_frame_file_free(rfx_frame_file *file);

/* False if it does not have that frame. */
bool rfx_frame_file_read(rfx_frame_file *file, uint64_t key, const rfx_picture *frame);
void rfx_frame_file_add(rfx_frame_file *file, uint64_t key, const rfx_picture *frame);

#endif
