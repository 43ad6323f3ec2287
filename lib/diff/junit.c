/* A verdict as one JUnit test case, for CI dashboards. */
#include "diff/comparison.h"

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* What XML cannot hold at all, such as control codes and stray bytes, becomes U+FFFD. */
static void put_text(AVBPrint *xml, const char *text)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text);
    for (int32_t character; at < end;) {
        if (av_utf8_decode(&character, &at, end, AV_UTF8_FLAG_EXCLUDE_XML_INVALID_CONTROL_CODES) <
            0)
            character = REPLACEMENT_CHARACTER;
        const bool is_plain = character >= ' ' && character <= '~' && !strchr("<>&\"", character);
        av_bprintf(xml, is_plain ? "%c" : "&#%d;", character);
    }
}

bool rfx_junit_write(const rfx_comparison *comparison, const rfx_error *failure, rfx_output *output,
                     rfx_error *error)
{
    const rfx_verdict *verdict = &comparison->verdict;
    AVBPrint xml;
    av_bprint_init(&xml, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&xml,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
               "<testsuite name=\"rasterfx\" tests=\"1\" failures=\"%d\" errors=\"%d\">\n<testcase "
               "classname=\"rasterfx\" name=\"",
               !failure && !verdict->same, failure != NULL);
    put_text(&xml, verdict->clips[0].name);
    av_bprintf(&xml, "\">\n");
    if (failure) {
        av_bprintf(&xml, "<error message=\"");
        put_text(&xml, failure->message);
        av_bprintf(&xml, "\"/>\n");
    } else if (!verdict->same) {
        av_bprintf(&xml, "<failure message=\"");
        put_text(&xml, verdict->lines[verdict->line_count - 1]);
        av_bprintf(&xml, "\">");
        for (size_t i = 0; i < verdict->line_count; i++) {
            put_text(&xml, verdict->lines[i]);
            av_bprintf(&xml, "\n");
        }
        av_bprintf(&xml, "</failure>\n");
    }
    av_bprintf(&xml, "</testcase>\n</testsuite>\n</testsuites>\n");
    const bool written = (av_bprint_is_complete(&xml) || rfx_out_of_memory(error)) &&
                         rfx_output_open(output, comparison->params.task.monitor, error) &&
                         rfx_atomic_file_write(&output->file, xml.str, xml.len, error) &&
                         rfx_atomic_file_close(&output->file, error);
    av_bprint_finalize(&xml, NULL);
    return written;
}
