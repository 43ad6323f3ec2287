/* The text as a value of every type, as a frame pattern, and as a part's label. */
#include "fuzz.h"

#include "output/common/sequence.h"
#include "param/formula.h"
#include "param/param.h"

static void try_table(const rfx_param *param, const char *text, bool tried[RFX_TYPE_COUNT])
{
    rfx_error error;
    for (; param->name; param++) {
        if (!tried[param->type])
            rfx_param_check(param, text, &error);
        tried[param->type] = true;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_of(data, size);
    bool tried[RFX_TYPE_COUNT] = {false};
    for (size_t i = 0; rfx_group_at(i); i++)
        try_table(rfx_group_at(i)->params, text, tried);
    for (size_t i = 0; rfx_effect_at(i); i++)
        try_table(rfx_effect_at(i)->params, text, tried);
    rfx_formula *formula = rfx_formula_parse(text, &(rfx_error){0});
    if (formula)
        rfx_formula_evaluate(formula,
                             &(rfx_formula_vars){.v = 0.3, .t = 0.6, .rows = 9, .columns = 9});
    free(formula);
    rfx_pattern pattern;
    if (rfx_path_is_pattern(text) && rfx_pattern_parse(&pattern, text, &(rfx_error){0}))
        rfx_pattern_frame(&pattern, text);
    rfx_shard_info_parse(text, &(rfx_shard_info){0});
    free(text);
    return 0;
}
