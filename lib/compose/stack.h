/* The node of a shot's layers, of a group, and of a backdrop. */
#ifndef RFX_COMPOSE_STACK_H
#define RFX_COMPOSE_STACK_H

#include "compose/compose.h"

typedef struct rfx_stack_node {
    rfx_node node;
    rfx_rational start; /* the film's time at which its clock reads 0 */
    rfx_value background;
    double background_offset; /* how far that value's clock is ahead of the stack's */
    double background_start;  /* the film's time at which that clock reads 0 */
    bool is_group; /* nothing lies behind its layers, even in an output that has no alpha */
} rfx_stack_node;

extern const rfx_node_ops rfx_stack_ops;

/* By the background's own clock. */
static inline rfx_pixel rfx_stack_background_at(const rfx_stack_node *node, double seconds)
{
    return rfx_color_from_components(rfx_value_at(&node->background, seconds).values);
}

#endif
