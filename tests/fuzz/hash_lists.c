/* The text as a list of frame hashes. */
#include "fuzz.h"

#include "media/hash_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = file_of(data, size);
    rfx_error error;
    rfx_hash_list list = {0};
    rfx_hash_list_entry frame;
    bool ended = !rfx_hash_list_probe(path) || !rfx_hash_list_open(&list, path, &error);
    while (!ended && rfx_hash_list_read(&list, &frame, &ended, &error))
        continue;
    rfx_hash_list_close(&list);
    return 0;
}
