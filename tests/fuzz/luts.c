/* The text as a .cube file, which then grades a few colours. */
#include "fuzz.h"

#include "effect/grade.h"
#include "image/kernels.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rfx_error error;
    rfx_lut lut = {0};
    rfx_input *input = rfx_input_open_memory((rfx_bytes){(uint8_t *)data, size}, "lut", &error);
    if (input && rfx_lut_read(&lut, input, NULL, &error)) {
        const rfx_grade grade = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, &lut};
        const rfx_pixel pixels[4 + RFX_ROW_PADDING] = {RFX_BLACK, 0xffffffff, 0xff2080f0,
                                                       0x80ff0040};
        rfx_pixel graded[4];
        rfx_grade_row_c(&grade, graded, pixels, 4);
    }
    rfx_lut_free(&lut);
    rfx_input_close(input);
    return 0;
}
