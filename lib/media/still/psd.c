#include "media/still/psd.h"

#include "base/common.h"

typedef struct byte_reader {
    rfx_bytes rest;
    bool ran_out;
} byte_reader;

static rfx_bytes take(byte_reader *in, uint64_t size)
{
    in->ran_out |= size > in->rest.size;
    const rfx_bytes taken = {in->rest.data, (size_t)RFX_MIN(size, in->rest.size)};
    in->rest = (rfx_bytes){taken.data + taken.size, in->rest.size - taken.size};
    return taken;
}

static uint64_t take_number(byte_reader *in, size_t size)
{
    const rfx_bytes bytes = take(in, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.data[i];
    return number;
}

/* Takes a block that is prefixed by its length, in `length_size` bytes. */
static rfx_bytes take_block(byte_reader *in, size_t length_size)
{
    return take(in, take_number(in, length_size));
}

/* Returns whether the resources name the extra channels. */
static bool read_resources(rfx_psd *psd, rfx_bytes resources)
{
    bool has_names = false;
    enum { NAMES = 1006, UNICODE_NAMES = 1045 };
    enum { PROFILE = 1039, TRANSPARENT_INDEX = 1047, CHANNEL_IDS = 1053, VERSION = 1057 };
    for (byte_reader in = {.rest = resources}; in.rest.size;) {
        take(&in, 4);
        const uint64_t id = take_number(&in, 2);
        /* The name, with its length, and the data are each padded to an even size. */
        take(&in, take_number(&in, 1) | 1);
        const rfx_bytes data = take_block(&in, 4);
        if (in.ran_out)
            break;
        has_names |= id == NAMES || id == UNICODE_NAMES || id == CHANNEL_IDS;
        take(&in, data.size % 2);
        if (id == PROFILE)
            psd->profile = data;
        else if (id == TRANSPARENT_INDEX)
            psd->transparent_index = (int)take_number(&(byte_reader){.rest = data}, 2);
        else if (id == CHANNEL_IDS)
            psd->has_transparency = RFX_HAS_TEXT(data, 0, "\0\0\0\0");
        else if (id == VERSION)
            psd->lacks_merged = RFX_HAS_TEXT(data, 4, "\0");
    }
    return has_names;
}

static bool has_negative_count(rfx_bytes layer_list)
{
    return layer_list.size >= 2 && layer_list.data[0] & 0x80;
}

/* Whether a PSB's tagged block with this key has an 8-byte length. */
static bool has_long_length(rfx_bytes key)
{
    static const char keys[] = "LMskLr16Lr32LayrMt16Mt32MtrnAlphFMsklnk2FEidFXidPxSD";
    for (size_t at = 0; keys[at]; at += 4)
        if (rfx_bytes_match(key, 0, keys + at, 4))
            return true;
    return false;
}

/* Transparency is declared by a negative layer count, or by an Mtrn or Mt16 block. A 16-bit file
 * keeps its layers in an Lr16 block. */
static bool layers_declare_transparency(const rfx_psd *psd)
{
    byte_reader in = {.rest = psd->layers};
    bool declared = has_negative_count(take_block(&in, psd->is_large ? 8 : 4));
    take_block(&in, 4); /* the global mask */
    while (!declared && RFX_HAS_TEXT(take(&in, 4), 0, "8B")) {
        const rfx_bytes key = take(&in, 4),
                        data = take_block(&in, psd->is_large && has_long_length(key) ? 8 : 4);
        take(&in, -data.size % 4);
        declared = RFX_HAS_TEXT(key, 0, "Mtrn") || RFX_HAS_TEXT(key, 0, "Mt16") ||
                   (RFX_HAS_TEXT(key, 0, "Lr16") && has_negative_count(data));
    }
    return declared;
}

static bool lowest_layer_has_alpha(const rfx_psd *psd)
{
    enum { BOUNDS = 16, ALPHA_ID = 0xffff };
    const size_t length_size = psd->is_large ? 8 : 4;
    byte_reader in = {.rest = take_block(&(byte_reader){.rest = psd->layers}, length_size)};
    take(&in, 2 + BOUNDS);
    for (uint64_t channels = take_number(&in, 2); channels > 0 && !in.ran_out; channels--) {
        if (take_number(&in, 2) == ALPHA_ID)
            return true;
        take(&in, length_size);
    }
    return false;
}

bool rfx_psd_init(rfx_psd *psd, rfx_bytes file)
{
    byte_reader in = {.rest = file};
    *psd = (rfx_psd){.transparent_index = -1};
    take(&in, 4);
    psd->is_large = take_number(&in, 2) == 2;
    take(&in, 6);
    psd->channels = (uint32_t)take_number(&in, 2);
    psd->height = (uint32_t)take_number(&in, 4);
    psd->width = (uint32_t)take_number(&in, 4);
    psd->depth = (uint32_t)take_number(&in, 2);
    psd->mode = (rfx_psd_mode)take_number(&in, 2);
    psd->palette = take_block(&in, 4);
    const bool names_channels = read_resources(psd, take_block(&in, 4));
    psd->layers = take_block(&in, psd->is_large ? 8 : 4);
    /* Some programs declare nothing. An unnamed extra channel is then transparency if the lowest
     * layer has alpha, since a saved selection would have a name. */
    psd->has_transparency |=
        layers_declare_transparency(psd) || (!names_channels && lowest_layer_has_alpha(psd));
    psd->compression = (rfx_psd_compression)take_number(&in, 2);
    psd->merged = in.rest;
    return !in.ran_out;
}
