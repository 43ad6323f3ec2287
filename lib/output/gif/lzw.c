#include "output/gif/lzw.h"

#include <string.h>

/* The dictionary is a hash table. From the top, an entry's bits are a prefix's code, the index that
 * extends it, and the code of the longer string. An empty entry is 0. */
enum { ENTRIES = 4 * RFX_LZW_CODES, PROBE_STEP = 6151 };

enum { LONGEST_RUN = 64 };

typedef struct dictionary {
    uint32_t entries[ENTRIES];
    /* Most strings of enlarged art start with a run, which these pass in one step. */
    uint8_t extra_runs[256];              /* how many longer runs of each index have codes */
    uint16_t run_codes[256][LONGEST_RUN]; /* by their length, less one */
} dictionary;

static void reset(dictionary *known)
{
    memset(known->entries, 0, sizeof known->entries);
    memset(known->extra_runs, 0, sizeof known->extra_runs);
}

size_t rfx_lzw_compress(const uint8_t *indices, size_t count, int depth, uint8_t *out)
{
    dictionary known;
    reset(&known);
    for (uint16_t i = 0; i < 256; i++)
        known.run_codes[i][0] = i;
    rfx_code_writer writer = rfx_code_writer_init(out, depth);
    for (const uint8_t *at = indices, *const end = at + count;;) {
        const uint8_t first = *at, extra = known.extra_runs[first];
        const int repeats = rfx_count_equal(at, at + 1, (int)RFX_MIN(end - at - 1, LONGEST_RUN));
        uint32_t code = known.run_codes[first][RFX_MIN(repeats, extra)], place = 0;
        for (at += 1 + RFX_MIN(repeats, extra); at < end; at++) {
            place = code << 2 ^ *at * 0x9e3779b1u >> (32 - RFX_LZW_CODE_BITS - 2);
            uint32_t entry;
            while ((entry = known.entries[place]) &&
                   entry >> RFX_LZW_CODE_BITS != (code << 8 | *at))
                place = (place + PROBE_STEP) % ENTRIES;
            if (!entry)
                break;
            code = entry % RFX_LZW_CODES;
        }
        rfx_code_writer_put(&writer, code);
        if (at == end)
            break;
        if (rfx_code_writer_is_full(&writer)) {
            rfx_code_writer_clear(&writer);
            reset(&known);
            continue;
        }
        const uint32_t added = rfx_code_writer_add(&writer);
        known.entries[place] = (code << 8 | *at) << RFX_LZW_CODE_BITS | added;
        if (repeats > extra && extra + 1 < LONGEST_RUN)
            known.run_codes[first][++known.extra_runs[first]] = (uint16_t)added;
    }
    return rfx_code_writer_finish(writer);
}
