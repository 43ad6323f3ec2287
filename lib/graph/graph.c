#include "graph/graph.h"

#include "base/hash.h"
#include "graph/clip.h"

#include <stdlib.h>

rfx_graph rfx_graph_derive(const rfx_graph *other)
{
    rfx_graph graph = {0};
    memcpy(&graph, other, offsetof(rfx_graph, arena));
    return graph;
}

bool rfx_graph_note_once(rfx_graph *graph, uint64_t key, const char *note, rfx_error *error)
{
    while (graph->outer)
        graph = graph->outer;
    if (rfx_map_get(&graph->notes_given, key))
        return true;
    rfx_monitor_note(graph->monitor, "%s", note);
    return rfx_map_put(&graph->notes_given, key, graph, error);
}

static bool give_notes(rfx_graph *graph, const rfx_asset *asset, rfx_error *error)
{
    RFX_EACH (note, asset->notes.items, asset->notes.count)
        if (!rfx_graph_note_once(graph, rfx_hash_text(0, *note), *note, error))
            return false;
    return true;
}

rfx_asset *rfx_graph_hold_asset(rfx_graph *graph, const rfx_asset_request *request,
                                rfx_error *error)
{
    rfx_asset *asset = NULL;
    if ((RFX_RESERVE(graph->held, 1) || rfx_out_of_memory(error)) &&
        (asset = rfx_asset_acquire(graph->cache, request, graph->monitor, error)))
        graph->held.items[graph->held.count++] = asset;
    return asset && give_notes(graph, asset, error) ? asset : NULL;
}

void rfx_graph_release_assets(rfx_graph *graph)
{
    while (graph->held.count)
        rfx_asset_release(graph->held.items[--graph->held.count]);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
void rfx_graph_free(rfx_graph *graph)
{
    RFX_EACH (clip, graph->nested_clips.items, graph->nested_clips.count) {
        rfx_graph_free((rfx_graph *)(*clip)->graph);
        rfx_clip_free(*clip);
    }
    free(graph->nested_clips.items);
    rfx_graph_release_assets(graph);
    free(graph->held.items);
    free(graph->formulas.items);
    free(graph->notes_given.slots);
    rfx_arena_free(&graph->arena);
}

void rfx_report_free(rfx_report *report)
{
    free(report->layers.items);
    free(report->sounds.items);
    rfx_strings_free(&report->font_files);
}
