#include "output/destinations.h"

#include <string.h>

#define KIB INT64_C(1024)
#define MB INT64_C(1000000)

#define READ_IN "2026"
#define STEAM "github.com/SteamDatabase/SteamworksDocumentation, docs/store/"
#define X_DOCS "github.com/xdevplatform/docs, x-api/media/quickstart/best-practices.mdx"
#define DISCORD "github.com/discord/discord-api-docs"

const char *const rfx_destination_names[] = {
    "none",          "steam-trailer",   "steam-page", "youtube", "x", "discord",
    "discord-emoji", "discord-sticker", "itch-cover", "shorts",  NULL};

static const rfx_destination DESTINATIONS[] = {
    {"steam-trailer", STEAM "trailer.html", READ_IN, RFX_CHOICES("mp4"), .framing = RFX_FRAMING_FIT,
     .width = 1920, .height = 1080, .size_rule = RFX_SIZE_AT_MOST,
     .rates = (const rfx_fraction[]){{30000, 1001}, {30, 1}, {60000, 1001}, {60, 1}, {0}},
     .needs_h264 = true, .min_kbps = 5000, .kbps = 20000, .kbps_above_30_fps = 20000},
    {"steam-page", STEAM "page/", READ_IN, RFX_CHOICES("gif", "webp", "mp4", "webm"),
     .framing = RFX_FRAMING_FIT, .width = 1170, .size_rule = RFX_SIZE_AT_MOST, .max_seconds = 12,
     .max_bytes = 5 * MB, .has_bt709_transfer = true},
    {"youtube", "YouTube Help, answer 1722171", READ_IN, RFX_CHOICES("mp4"),
     .framing = RFX_FRAMING_FIT, .width = 1920, .height = 1080, .needs_h264 = true, .kbps = 8000,
     .kbps_above_30_fps = 12000, .b_frames = 2, .group_seconds = 0.5, .omits_edit_list = true},
    {"x", X_DOCS, READ_IN, RFX_CHOICES("mp4"), .framing = RFX_FRAMING_ENLARGE_ART, .width = 1280,
     .height = 1024, .max_fps = 60, .max_bytes = 512 * MB, .needs_h264 = true},
    {"x", X_DOCS, READ_IN, RFX_CHOICES("gif"), .width = 1280, .height = 1080,
     .size_rule = RFX_SIZE_AT_MOST, .max_frames = 350, .max_pixels = 300000000,
     .max_bytes = 15 * MB},
    {"discord", DISCORD, READ_IN, RFX_CHOICES("mp4", "webm"), .framing = RFX_FRAMING_ENLARGE_ART,
     .width = 1280, .height = 1024, .max_bytes = 10 * KIB * KIB},
    {"discord", DISCORD, READ_IN, RFX_CHOICES("gif", "webp", "png"), .max_bytes = 10 * KIB * KIB},
    {"discord-emoji", DISCORD, READ_IN, RFX_CHOICES("gif", "webp", "png"),
     .framing = RFX_FRAMING_FILL, .width = 128, .height = 128, .size_rule = RFX_SIZE_AT_MOST,
     .max_bytes = 256 * KIB},
    {"discord-sticker", DISCORD, READ_IN, RFX_CHOICES("gif", "apng", "png"),
     .framing = RFX_FRAMING_FILL, .width = 320, .height = 320, .size_rule = RFX_SIZE_EXACT,
     .max_seconds = 5, .max_bytes = 512 * KIB},
    {"itch-cover", "second-hand reports only", READ_IN, RFX_CHOICES("gif", "png"),
     .framing = RFX_FRAMING_FILL, .width = 630, .height = 500, .max_bytes = 3 * MB},
    {"shorts", "TikTok's posting API; second-hand for YouTube", READ_IN, RFX_CHOICES("mp4"),
     .framing = RFX_FRAMING_FILL, .width = 1080, .height = 1920, .min_fps = 23, .max_fps = 60,
     .max_seconds = 180},
};

const rfx_destination *rfx_destination_at(size_t index)
{
    return index < RFX_COUNT(DESTINATIONS) ? &DESTINATIONS[index] : NULL;
}

static bool takes_format(const rfx_destination *destination, const rfx_format *format)
{
    for (const char *const *name = destination->formats; *name; name++)
        if (strcmp(*name, rfx_format_names[format->id]) == 0)
            return format->storage == RFX_STORED_IN_FILE;
    return false;
}

const rfx_destination *rfx_destination_find(const char *name, const rfx_format *format)
{
    RFX_EACH (destination, DESTINATIONS, RFX_COUNT(DESTINATIONS))
        if (strcmp(destination->name, name) == 0 && (!format || takes_format(destination, format)))
            return destination;
    return NULL;
}

bool rfx_destination_takes_rate(const rfx_destination *destination, rfx_rational fps)
{
    for (const rfx_fraction *rate = destination->rates; rate && rate->num; rate++)
        if (rate->num == fps.num && rate->den == fps.den)
            return true;
    return !destination->rates && !rfx_rational_less(fps, rfx_rational_int(destination->min_fps)) &&
           !(destination->max_fps && rfx_rational_exceeds(fps, destination->max_fps));
}
