/* Tells this build of the program, with its libraries, from any other. */
#ifndef RFX_BASE_BUILD_ID_H
#define RFX_BASE_BUILD_ID_H

#include <stdint.h>

/* A hash of every binary that was loaded at the first call. Any library may decide a byte of the
 * output, since FFmpeg reaches its codecs through them. */
uint64_t rfx_build_id(void);

#endif
