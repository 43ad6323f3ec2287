/* BMFont's text and XML forms, which are both tags with key=value attributes. An XML library would
 * refuse real files: exporters write letter="<" unescaped, and a face's name in any encoding. */
#include "param/number.h"
#include "text/bitmap/bmfont_file.h"

#include <iconv.h>
#include <libavutil/avstring.h>
#include <math.h>
#include <stdlib.h>

#define BLANKS " \t\r\n"

enum { MOST_ATTRIBUTES = 64 };

/* Its texts point into the file's, and are ended with zeros once the whole tag has been read. */
typedef struct tag {
    char *name;
    struct {
        char *key, *value;
    } attributes[MOST_ATTRIBUTES];
    size_t count;
} tag;

typedef struct reader {
    rfx_bmfont_file *file;
    char *at;
    bool is_xml, is_closed;
    int line, tag_line;
    int chars_due, pairs_due; /* by the last count, if only its items have followed it */
    rfx_error *error;
} reader;

/* Without its byte order mark, and with a zero after it. For free(). */
static char *decode(rfx_bytes bytes, size_t *size, rfx_error *error)
{
    size_t room = 2 * bytes.size;
    char *text = rfx_alloc(room + 1, 1, error), *in = (char *)bytes.data, *out = text;
    if (!text)
        return NULL;
    if (RFX_HAS_TEXT(bytes, 0, "\xff\xfe") || RFX_HAS_TEXT(bytes, 0, "\xfe\xff")) {
        iconv_t converter = iconv_open("UTF-8", "UTF-16");
        if ((intptr_t)converter != -1) {
            iconv(converter, &in, &bytes.size, &out, &room);
            iconv_close(converter);
        }
        *size = (size_t)(out - text);
    } else {
        const size_t mark = RFX_HAS_TEXT(bytes, 0, "\xef\xbb\xbf") ? 3 : 0;
        *size = bytes.size - mark;
        if (*size)
            memcpy(text, in + mark, *size);
    }
    return text;
}

static bool starts_with_word(const char *text, const char *word)
{
    return av_strstart(text, word, &text) && (*text == ' ' || *text == '\t');
}

bool rfx_bmfont_probe_text(rfx_bytes start)
{
    size_t size;
    char *text = decode(start, &size, &(rfx_error){0});
    const char *first = text ? text + strspn(text, BLANKS) : "";
    const bool found =
        *first == '<' ? strstr(first, "<font") && !strstr(first, "<svg")
                      : (starts_with_word(first, "info") || starts_with_word(first, "common")) &&
                            strchr(first, '=');
    free(text);
    return found;
}

static void advance(reader *in, size_t count)
{
    for (; count; count--, in->at++)
        in->line += *in->at == '\n' || (*in->at == '\r' && in->at[1] != '\n');
}

/* A tag of the text form ends with its line. */
static void skip_blanks(reader *in)
{
    advance(in, strspn(in->at, in->is_xml ? BLANKS : " \t"));
}

static size_t word_length(const reader *in)
{
    return strcspn(in->at, in->is_xml ? BLANKS "=/>" : BLANKS "=");
}

/* A quote ends a value only if the attribute could end there, since exporters write letter=""". */
static bool scan_quoted(reader *in, char **value, char **end)
{
    const char quote = *in->at;
    *value = in->at + 1;
    for (*end = *value; **end && !strchr("\r\n", **end); ++*end)
        if (**end == quote && strchr(BLANKS "/>", (*end)[1])) {
            in->at = *end + 1;
            return true;
        }
    return rfx_fail(in->error, "a quote is not closed");
}

static bool scan_tag(reader *in, tag *found)
{
    char *ends[2 * MOST_ATTRIBUTES + 1], **end = ends;
    found->name = in->at;
    found->count = 0;
    *end++ = in->at += word_length(in);
    for (skip_blanks(in); !strchr(in->is_xml ? "/>" : "\r\n", *in->at); skip_blanks(in)) {
        char *key = in->at, *key_end = in->at += word_length(in);
        skip_blanks(in);
        if (*in->at != '=')
            continue;
        if (found->count == MOST_ATTRIBUTES)
            return rfx_fail(in->error, "it has over %d attributes", MOST_ATTRIBUTES);
        in->at++;
        if (in->is_xml)
            skip_blanks(in);
        char *value = in->at;
        *end++ = key_end;
        if (*in->at != '"' && !(in->is_xml && *in->at == '\''))
            *end = in->at += strcspn(in->at, in->is_xml ? BLANKS "/>" : BLANKS);
        else if (!scan_quoted(in, &value, end))
            return false;
        end++;
        found->attributes[found->count].key = key;
        found->attributes[found->count++].value = value;
    }
    if (in->is_xml && !*in->at)
        return rfx_fail(in->error, "this BMFont is cut short");
    advance(in, *in->at != '\0');
    while (end > ends)
        **--end = '\0';
    return true;
}

static char *find_value(const tag *from, const char *key)
{
    RFX_EACH (attribute, from->attributes, from->count)
        if (av_strcasecmp(attribute->key, key) == 0)
            return attribute->value;
    return NULL;
}

/* Some exporters write fractions, which are rounded. An absent key leaves `number` as it is. */
static bool read_optional(reader *in, const tag *from, const char *key, int *number)
{
    const char *text = find_value(from, key);
    double value;
    if (!text)
        return true;
    if (!rfx_parse_numbers(text, &value, 1))
        return rfx_fail(in->error, "%s is '%.40s', which is not a number", key, text);
    /* The id of the glyph for missing characters is -1, which some write unsigned. */
    if (value == UINT32_MAX)
        value = -1;
    if (fabs(value) > 1e9)
        return rfx_fail(in->error, "%s is %.40s, which is too large", key, text);
    *number = (int)lround(value);
    return true;
}

static bool read_required(reader *in, const tag *from, const char *key, int *number)
{
    return find_value(from, key) ? read_optional(in, from, key, number)
                                 : rfx_fail(in->error, "this %s has no %s", from->name, key);
}

static bool read_info(reader *in, const tag *info)
{
    const char *charset = find_value(info, "charset"), *unicode = find_value(info, "unicode");
    if (charset && !(unicode && strcmp(unicode, "1") == 0))
        in->file->code_page = rfx_bmfont_find_code_page(charset, 0);
    return read_optional(in, info, "size", &in->file->size);
}

static bool read_common(reader *in, const tag *common)
{
    rfx_bmfont_file *file = in->file;
    int packed = 0, alpha = 0;
    if (!read_required(in, common, "lineHeight", &file->line_height))
        return false;
    file->base = file->line_height;
    const bool read = read_optional(in, common, "base", &file->base) &&
                      read_optional(in, common, "packed", &packed) &&
                      read_optional(in, common, "alphaChnl", &alpha);
    file->has_common = true;
    file->is_packed = packed != 0;
    file->packs_outlines = alpha == RFX_BMFONT_GLYPH_AND_OUTLINE;
    return read;
}

/* What the XML entity at `text` stands for, or 0. */
static uint32_t read_entity(const char *text, const char **end)
{
    static const char *const NAMES[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < RFX_COUNT(NAMES); i++)
        if (av_strstart(text, NAMES[i], end))
            return (uint32_t) "&<>\"'"[i];
    if (!av_strstart(text, "&#", &text))
        return 0;
    char *digits_end;
    const unsigned long number =
        strtoul(text + (*text == 'x'), &digits_end, *text == 'x' ? 16 : 10);
    return av_strstart(digits_end, ";", end) && number <= RFX_LAST_CODE_POINT ? (uint32_t)number
                                                                              : 0;
}

static char *put_utf8(char *out, uint32_t code_point)
{
    int more = (code_point > 0x7f) + (code_point > 0x7ff) + (code_point > 0xffff);
    *out++ = (char)((more ? 0xff80u >> more : 0) | code_point >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (code_point >> 6 * more & 0x3f));
    return out;
}

static void replace_entities(char *text)
{
    for (const char *from = text, *end; *from; from = end) {
        const uint32_t code_point = read_entity(from, &end);
        if (code_point) {
            text = put_utf8(text, code_point);
        } else {
            *text++ = *from;
            end = from + 1;
        }
    }
    *text = '\0';
}

static bool read_page(reader *in, const tag *page)
{
    int id = 0;
    char *name = find_value(page, "file");
    if (name && in->is_xml)
        replace_entities(name);
    return read_optional(in, page, "id", &id) &&
           rfx_bmfont_file_add_page(in->file, id, name ? name : "", in->tag_line, in->error);
}

static bool read_char(reader *in, const tag *from)
{
    rfx_bmfont_char glyph = {.line = in->tag_line};
    in->chars_due -= in->chars_due > 0;
    return read_required(in, from, "id", &glyph.id) && read_required(in, from, "x", &glyph.x) &&
           read_required(in, from, "y", &glyph.y) &&
           read_required(in, from, "width", &glyph.width) &&
           read_required(in, from, "height", &glyph.height) &&
           read_optional(in, from, "xoffset", &glyph.x_offset) &&
           read_optional(in, from, "yoffset", &glyph.y_offset) &&
           read_required(in, from, "xadvance", &glyph.advance) &&
           read_optional(in, from, "page", &glyph.page) &&
           read_optional(in, from, "chnl", &glyph.channel) &&
           (RFX_APPEND(in->file->chars, glyph) || rfx_out_of_memory(in->error));
}

static bool read_pair(reader *in, const tag *from)
{
    int first = 0, second = 0, amount = 0;
    in->pairs_due -= in->pairs_due > 0;
    return read_required(in, from, "first", &first) && read_required(in, from, "second", &second) &&
           read_required(in, from, "amount", &amount) &&
           (RFX_APPEND(in->file->kerning,
                       (rfx_kerning_pair){(uint32_t)first, (uint32_t)second, amount}) ||
            rfx_out_of_memory(in->error));
}

static bool read_char_count(reader *in, const tag *from)
{
    return read_optional(in, from, "count", &in->chars_due);
}

static bool read_pair_count(reader *in, const tag *from)
{
    in->chars_due = 0;
    return read_optional(in, from, "count", &in->pairs_due);
}

static bool refuse_distance_field(reader *in, const tag *from)
{
    (void)from;
    return rfx_fail(in->error, "its pages hold distance fields, not pictures; use the font that "
                               "it was made from");
}

/* Exporters add tags of their own, which are skipped. */
static bool read_tag(reader *in)
{
    static const struct {
        const char *name;
        bool (*read)(reader *in, const tag *from);
    } TAGS[] = {{"info", read_info},        {"common", read_common},
                {"page", read_page},        {"char", read_char},
                {"chars", read_char_count}, {"kernings", read_pair_count},
                {"kerning", read_pair},     {"distanceField", refuse_distance_field}};
    tag found;
    if (!scan_tag(in, &found))
        return false;
    RFX_EACH (known, TAGS, RFX_COUNT(TAGS))
        if (av_strcasecmp(found.name, known->name) == 0)
            return known->read(in, &found);
    return true;
}

/* Moves to the next tag's name, and says whether there is one. */
static bool find_tag(reader *in)
{
    if (!in->is_xml) {
        advance(in, strspn(in->at, BLANKS));
        return *in->at != '\0';
    }
    for (;;) {
        advance(in, strcspn(in->at, "<"));
        if (!*in->at)
            return false;
        in->at++;
        in->is_closed |= av_strstart(in->at, "/font", NULL);
        if (av_strstart(in->at, "!--", NULL)) {
            const char *end = strstr(in->at, "-->");
            advance(in, end ? (size_t)(end - in->at) : strlen(in->at));
        } else if (!strchr("/?!", *in->at)) {
            return true;
        }
    }
}

/* Counts are often wrong, so they matter only where the file ends before one is met. */
static bool check_end(reader *in, const char *end)
{
    if (in->at != end) {
        in->tag_line = in->line;
        return rfx_fail(in->error, "this BMFont is damaged: here is a zero byte");
    }
    if (in->is_xml)
        return in->is_closed || rfx_fail(in->error, "this BMFont is cut short");
    const int due = RFX_MAX(in->chars_due, in->pairs_due);
    return due <= 0 ||
           rfx_fail(in->error, "this BMFont is cut short: by its count, %d more %s should follow",
                    due, in->chars_due > 0 ? "chars" : "kernings");
}

bool rfx_bmfont_file_read_text(rfx_bmfont_file *file, rfx_bytes bytes, rfx_error *error)
{
    size_t size;
    char *text = decode(bytes, &size, error);
    if (!text)
        return false;
    reader in = {.file = file,
                 .at = text,
                 .is_xml = text[strspn(text, BLANKS)] == '<',
                 .line = 1,
                 .error = error};
    bool going = true;
    while (going && find_tag(&in)) {
        in.tag_line = in.line;
        going = read_tag(&in);
    }
    going = going && check_end(&in, text + size);
    free(text);
    return going || rfx_bmfont_file_prefix_error(file, in.tag_line, error);
}
