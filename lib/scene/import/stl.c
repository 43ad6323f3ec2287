#include "scene/import/stl.h"

#include "base/error.h"

#include <ctype.h>

enum { HEADER = 84, TRIANGLE = 50, LAST_LINE = 1024 };

size_t rfx_stl_binary_size(rfx_bytes file)
{
    uint32_t triangles = 0;
    if (file.size >= HEADER)
        memcpy(&triangles, file.data + HEADER - sizeof triangles, sizeof triangles);
    return triangles ? HEADER + TRIANGLE * (size_t)triangles : 0;
}

bool rfx_stl_fixup(rfx_bytes *file, rfx_error *error)
{
    /* A binary header may begin with "solid" too, but its triangle count has a zero byte. */
    if (memchr(file->data, '\0', RFX_MIN(file->size, HEADER))) {
        const size_t promised = rfx_stl_binary_size(*file);
        if (promised == 0 || promised > file->size)
            return rfx_fail(error, "this STL is cut short: it holds less than its header says");
        file->size = promised;
        return true;
    }
    if (rfx_stl_binary_size(*file) == file->size)
        return true;
    for (size_t i = 0; i < file->size; i++)
        file->data[i] = (uint8_t)tolower(file->data[i]);
    const size_t tail = RFX_MIN(file->size, LAST_LINE);
    return memmem(file->data + file->size - tail, tail, "endsolid", strlen("endsolid")) ||
           rfx_fail(error, "this STL is cut short: it has no endsolid");
}
