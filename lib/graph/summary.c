#include "graph/summary.h"

#include "graph/spec.h"

static void add_values(rfx_summary *summary, const rfx_settings *settings, rfx_rational time)
{
    RFX_EACH_SETTING (setting, settings) {
        if (setting->text)
            continue;
        const rfx_keyframe now = rfx_value_at(&setting->value, rfx_rational_to_double(time));
        RFX_SUMMARY_ADD(summary, now.values);
        summary->movements |= RFX_MOVES_KEYED;
    }
}

void rfx_node_summarize_values(const rfx_node *node, rfx_rational time, rfx_summary *summary)
{
    if (!node->spec)
        return;
    add_values(summary, &node->spec->settings, time);
    add_values(summary, &node->spec->other_settings, time);
}

/* A node is planned from its children, hidden ones too, so what was planned counts as well. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
void rfx_node_summarize(const rfx_node *node, const struct rfx_worker *worker, rfx_rational time,
                        rfx_summary *summary)
{
    const rfx_node_traits *traits = &node->traits;
    const int planned[] = {node->size.width,     node->size.height,    traits->opaque,
                           traits->hard_edged,   traits->is_pixel_art, traits->overflows,
                           traits->spread.width, traits->spread.height};
    RFX_SUMMARY_ADD(summary, planned);
    if (node->ops->summarize) {
        node->ops->summarize(node, worker, time, summary);
        return;
    }
    RFX_SUMMARY_ADD(summary, time);
    rfx_node_summarize_values(node, time, summary);
    RFX_EACH (child, node->children, node->child_count)
        rfx_node_summarize(*child, worker, time, summary);
}

void rfx_node_summarize_child(const rfx_node *node, const struct rfx_worker *worker,
                              rfx_rational time, rfx_summary *summary)
{
    rfx_node_summarize_values(node, time, summary);
    if (node->spec && node->spec->kind->is_screen_effect)
        summary->cost += RFX_SCREEN_EFFECT_COST;
    if (node->child)
        rfx_node_summarize(node->child, worker, time, summary);
}
