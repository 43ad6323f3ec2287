/* Stands in for libFuzzer: gives a target each file that is named. */
#include "fuzz.h"

#include "media/bytes.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        rfx_bytes file;
        rfx_error error;
        if (!rfx_bytes_read_file(argv[i], &file, &error))
            return fprintf(stderr, "%s\n", error.message) > 0;
        LLVMFuzzerTestOneInput(file.data, file.size);
        free(file.data);
    }
    return argc < 2;
}
