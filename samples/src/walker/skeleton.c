#include "walker/skeleton.h"

static const struct {
    const char *name;
    int parent;
    vec3 offset;
} BONES[] = {
    [HIPS] = {"hips", NO_JOINT, {0, ANKLE_HEIGHT + 2 * LEG_BONE, 0}},
    [HEM_FRONT] = {"hem_front", HIPS, {0, 0.06, 0}},
    [HEM_BACK] = {"hem_back", HIPS, {0, 0.06, 0}},
    [CHEST] = {"chest", HIPS, {0, 0.16, 0}},
    [PACK] = {"pack", CHEST, {0, 0.18, -0.11}},
    [HEAD] = {"head", CHEST, {0, 0.355, 0}},
    [HAT] = {"hat", HEAD, {0, 0.15, 0}},
    [THIGH] = {"thigh", HIPS, {0.072, 0, 0}},
    [SHIN] = {"shin", THIGH, {0, -LEG_BONE, 0}},
    [FOOT] = {"foot", SHIN, {0, -LEG_BONE, 0}},
    /* On the ground itself, so that the sole neither slides nor sinks as it bends. */
    [TOES] = {"toes", FOOT, {0, -ANKLE_HEIGHT, BALL_AHEAD_OF_ANKLE}},
    [ARM] = {"arm", CHEST, {0.15, 0.22, 0}},
    [FOREARM] = {"forearm", ARM, {0.075, -0.21, 0}},
    [SLEEVE] = {"sleeve", FOREARM, {0.02, -0.06, 0}},
    [SCARF] = {"scarf_1", CHEST, {0.025, 0.34, -0.1}},
    {"scarf_2", SCARF, {0, 0, -SCARF_LINK}},
    {"scarf_3", SCARF + 1, {0, 0, -SCARF_LINK}},
    {"scarf_4", SCARF + 2, {0, 0, -SCARF_LINK}},
    {"scarf_5", SCARF + 3, {0, 0, -SCARF_LINK}},
};

bone bone_of(int joint)
{
    const enum side side = joint < THIGH + PAIRS ? LEFT : RIGHT;
    const int row = side == LEFT ? joint : joint - PAIRS;
    const char *suffix = side == RIGHT ? ".R" : joint >= THIGH ? ".L" : "";
    return (bone){BONES[row].name, suffix, on_side(side, BONES[row].parent),
                  mirrored(side, BONES[row].offset)};
}

vec3 rest_position(int joint)
{
    vec3 position = {0, 0, 0};
    for (; joint != NO_JOINT; joint = bone_of(joint).parent)
        position = add(position, bone_of(joint).offset);
    return position;
}
