#include "batch/claims.h"

#include "base/error.h"
#include "base/pattern.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The real path of the part that exists, and then the rest without its empty and "." names. */
static rfx_path real_folder(const char *path)
{
    rfx_path rest, real = {""};
    snprintf(rest.text, sizeof rest.text, "%s%.*s", path[0] == '/' ? "" : "./",
             rfx_folder_length(path), path);
    char *end = strchr(rest.text, '\0');
    for (bool found = false; !found && end > rest.text;) {
        while (--end > rest.text && *end != '/')
            continue;
        rfx_path known;
        snprintf(known.text, sizeof known.text, "%.*s", (int)(end - rest.text) + 1, rest.text);
        found = realpath(known.text, real.text) != NULL;
    }
    for (const char *name; (name = strsep(&end, "/"));) {
        const size_t used = strlen(real.text);
        if (name[0] && strcmp(name, ".") != 0)
            snprintf(real.text + used, sizeof real.text - used, "/%s", name);
    }
    return real;
}

bool rfx_add_claim(rfx_claims *claims, rfx_claim claim, rfx_error *error)
{
    rfx_arena *arena = &claims->arena;
    char *path =
        claim.is_pattern ? rfx_print(error, "%s", claim.name) : rfx_follow_links(claim.name, error);
    const bool added =
        path && (claim.name = rfx_arena_text(arena, claim.name, error)) &&
        (claim.place = rfx_arena_text(arena, claim.place, error)) &&
        (claim.folder = rfx_arena_text(arena, real_folder(path).text, error)) &&
        (claim.file = rfx_arena_text(arena, path + rfx_folder_length(path), error)) &&
        (RFX_APPEND(claims->list, claim) || rfx_out_of_memory(error));
    free(path);
    return added;
}

/* By folder and file; then writers first, and by job. */
static int by_place(const void *first, const void *second)
{
    const rfx_claim *a = first, *b = second;
    int order = strcmp(a->folder, b->folder);
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : b->writes - a->writes;
    return order ? order : RFX_COMPARE(a->job, b->job);
}

static bool refuse(const rfx_claim *writer, const rfx_claim *other, rfx_error *error)
{
    if (writer->job == other->job)
        return true;
    return rfx_fail(error, "%s: this job %s %s, which the job at %s writes%s; nothing was rendered",
                    other->place, other->writes ? "writes" : "reads", other->name, writer->place,
                    other->writes ? " too" : ", and jobs run in any order");
}

/* A sequence's length is not known yet, so it claims every number. */
static bool check_pattern(const rfx_claim *claim, const rfx_claim *first, const rfx_claim *end,
                          rfx_error *error)
{
    rfx_pattern pattern, others;
    if (!rfx_pattern_read(&pattern, claim->file, error))
        return true;
    for (const rfx_claim *other = first; other < end; other++) {
        const bool meets =
            other->is_pattern ? rfx_pattern_read(&others, other->file, error) &&
                                    strcmp(pattern.before, others.before) == 0 &&
                                    strcmp(pattern.after, others.after) == 0
                              : strncmp(other->file, pattern.before, strlen(pattern.before)) == 0 &&
                                    rfx_pattern_frame(&pattern, other->file) >= 0;
        if (meets && (claim->writes || other->writes) &&
            !(claim->writes ? refuse(claim, other, error) : refuse(other, claim, error)))
            return false;
    }
    return true;
}

static bool check_folder(const rfx_claim *first, const rfx_claim *end, rfx_error *error)
{
    for (const rfx_claim *claim = first, *leader = first; claim < end; claim++) {
        if (strcmp(claim->file, leader->file) != 0)
            leader = claim;
        if ((leader->writes && !refuse(leader, claim, error)) ||
            (claim->is_pattern && !check_pattern(claim, first, end, error)))
            return false;
    }
    return true;
}

bool rfx_check_claims(rfx_claims *claims, rfx_error *error)
{
    rfx_claim *all = claims->list.items;
    if (all)
        qsort(all, claims->list.count, sizeof *all, by_place);
    for (size_t first = 0, end = 0; all && first < claims->list.count; first = end) {
        while (end < claims->list.count && strcmp(all[end].folder, all[first].folder) == 0)
            end++;
        if (!check_folder(all + first, all + end, error))
            return false;
    }
    return true;
}

void rfx_claims_free(rfx_claims *claims)
{
    free(claims->list.items);
    rfx_arena_free(&claims->arena);
}
