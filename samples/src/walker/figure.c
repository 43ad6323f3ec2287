#include "walker/figure.h"

#include "walker/loft.h"

enum { MAX_VERTICES = 3000, MAX_TRIANGLES = 3000 };

/* In linear light. */
static const vec3 CREAM = {0.86, 0.77, 0.58}, INDIGO = {0.035, 0.055, 0.19},
                  INK = {0.012, 0.014, 0.04}, STRAW = {0.74, 0.5, 0.17},
                  OLD_STRAW = {0.36, 0.2, 0.06}, VERMILION = {0.78, 0.045, 0.02},
                  SKIN = {0.8, 0.48, 0.3};

static const ring SEDGE_HAT[] = {
    {{0, 0.09, 0}, 0, 0, &OLD_STRAW, HAT, 1},
    {{0, -0.025, 0}, 0.385, 0.385, &OLD_STRAW, HAT, 1},
    {{0, -0.006, 0}, 0.37, 0.37, &OLD_STRAW, HAT, 1},
    {{0, 0.078, 0}, 0.215, 0.215, &STRAW, HAT, 1},
    {{0, 0.18, 0}, 0.05, 0.05, &STRAW, HAT, 1},
    {{0, 0.215, 0}, 0, 0, &OLD_STRAW, HAT, 1},
};

static const ring FACE[] = {
    {{0, -0.01, 0.03}, 0, 0, &SKIN, HEAD, 1},
    {{0, 0.03, 0.025}, 0.07, 0.075, &SKIN, HEAD, 1},
    {{0, 0.08, 0.018}, 0.095, 0.097, &SKIN, HEAD, 1},
    {{0, 0.15, 0.012}, 0.097, 0.098, &SKIN, HEAD, 1},
    {{0, 0.22, 0}, 0.06, 0.06, &SKIN, HEAD, 1},
};

static const ring HAIR[] = {
    {{0, 0.045, -0.02}, 0, 0, &INK, HEAD, 1},
    {{0, 0.055, -0.025}, 0.095, 0.08, &INK, HEAD, 1},
    {{0, 0.13, -0.016}, 0.112, 0.1, &INK, HEAD, 1},
    {{0, 0.17, 0.006}, 0.107, 0.116, &INK, HEAD, 1},
    {{0, 0.245, 0}, 0.06, 0.06, &INK, HEAD, 1},
};

static const ring EYE[] = {
    {{0.042, 0.092, 0.108}, 0, 0, &INK, HEAD, 1},
    {{0.042, 0.11, 0.106}, 0.01, 0.008, &INK, HEAD, 1},
    {{0.042, 0.128, 0.106}, 0, 0, &INK, HEAD, 1},
};

/* From the lining, round the hem and up to the neck. */
static const ring KIMONO[] = {
    {{0, 0.02, 0}, 0, 0, &INK, HIPS, 1},
    {{0, -0.25, -0.01}, 0.28, 0.25, &INK, HEM_FRONT, 1},
    {{0, -0.195, -0.008}, 0.255, 0.225, &INDIGO, HEM_FRONT, 1},
    {{0, -0.08, 0}, 0.2, 0.175, &CREAM, HEM_FRONT, 0.9},
    {{0, 0.03, 0}, 0.16, 0.138, &CREAM, HEM_FRONT, 0.5},
    {{0, 0.13, 0}, 0.128, 0.105, &CREAM, CHEST, 0.3},
    {{0, 0.21, 0}, 0.13, 0.107, &CREAM, CHEST, 0.8},
    {{0, 0.31, 0.005}, 0.148, 0.12, &CREAM, CHEST, 1},
    {{0, 0.41, 0}, 0.155, 0.1, &CREAM, CHEST, 1},
    {{0, 0.47, 0}, 0.06, 0.055, &CREAM, CHEST, 1},
};

static const ring SASH[] = {
    {{0, 0.115, 0}, 0.11, 0.09, &INDIGO, CHEST, 0.3},
    {{0, 0.125, 0}, 0.14, 0.117, &INDIGO, CHEST, 0.3},
    {{0, 0.205, 0}, 0.14, 0.117, &INDIGO, CHEST, 0.8},
    {{0, 0.215, 0}, 0.11, 0.09, &INDIGO, CHEST, 0.8},
};

static const ring WIDE_SLEEVE[] = {
    {{0.11, -0.32, 0}, 0, 0, &INK, FOREARM, 1},
    {{0.125, -0.38, -0.055}, 0.055, 0.115, &INK, SLEEVE, 1},
    {{0.115, -0.34, -0.05}, 0.058, 0.112, &INDIGO, SLEEVE, 0.8},
    {{0.095, -0.27, -0.035}, 0.058, 0.097, &CREAM, FOREARM, 0.9},
    {{0.075, -0.21, -0.02}, 0.057, 0.083, &CREAM, FOREARM, 0.5},
    {{0.053, -0.14, -0.01}, 0.055, 0.072, &CREAM, FOREARM, 0.1},
    {{0.012, -0.02, 0}, 0.052, 0.062, &CREAM, ARM, 0.9},
    {{-0.015, 0.035, 0}, 0.04, 0.05, &CREAM, ARM, 0.5},
    {{-0.06, 0.06, 0}, 0, 0, &CREAM, CHEST, 1},
};

static const ring HAND[] = {
    {{0.066, -0.27, 0.01}, 0, 0, &SKIN, FOREARM, 1},
    {{0.068, -0.245, 0.01}, 0.02, 0.028, &SKIN, FOREARM, 1},
    {{0.06, -0.205, 0.01}, 0.024, 0.036, &SKIN, FOREARM, 1},
    {{0.05, -0.165, 0.005}, 0.017, 0.021, &SKIN, FOREARM, 1},
    {{0.03, -0.09, 0}, 0.02, 0.024, &SKIN, FOREARM, 1},
};

/* Trousers, gathered below the knee into gaiters. */
static const ring LEG[] = {
    {{0, -0.4, 0}, 0.026, 0.03, &CREAM, FOOT, 1},
    {{0, -0.34, 0}, 0.026, 0.029, &CREAM, FOOT, 0.3},
    {{0, -0.27, 0}, 0.029, 0.032, &CREAM, SHIN, 1},
    {{0, -0.14, -0.006}, 0.039, 0.044, &CREAM, SHIN, 1},
    {{0, -0.115, -0.005}, 0.04, 0.045, &VERMILION, SHIN, 1},
    {{0, -0.065, 0}, 0.052, 0.056, &INDIGO, SHIN, 0.9},
    {{0, 0, 0}, 0.054, 0.06, &INDIGO, SHIN, 0.5},
    {{0, 0.07, 0}, 0.055, 0.06, &INDIGO, SHIN, 0.1},
    {{0, 0.24, 0}, 0.058, 0.062, &INDIGO, THIGH, 0.95},
    {{0, 0.38, 0}, 0.055, 0.06, &INDIGO, THIGH, 0.5},
};

/* Each ring is as deep as its centre is high, so the sole lies flat on the ground. */
#define HEEL (-HEEL_BEHIND_ANKLE - BALL_AHEAD_OF_ANKLE)
static const ring SHOE[] = {
    {{0, 0.035, HEEL - 0.012}, 0, 0, &INDIGO, FOOT, 1},
    {{0, 0.032, HEEL}, 0.028, 0.032, &INDIGO, FOOT, 1},
    {{0, 0.046, -0.12}, 0.037, 0.046, &INDIGO, FOOT, 1},
    {{0, 0.04, -0.065}, 0.04, 0.04, &INDIGO, FOOT, 1},
    {{0, 0.025, 0}, 0.045, 0.025, &INDIGO, TOES, 0.5},
    {{0, 0.016, 0.05}, 0.034, 0.016, &INDIGO, TOES, 1},
    {{0, 0.014, 0.068}, 0, 0, &INDIGO, TOES, 1},
};

static const ring SCARF_WRAP[] = {
    {{0, -0.105, 0.02}, 0.07, 0.07, &VERMILION, CHEST, 1},
    {{0, -0.07, 0.012}, 0.125, 0.122, &VERMILION, CHEST, 1},
    {{0, -0.028, 0.004}, 0.108, 0.108, &VERMILION, CHEST, 1},
    {{0, 0.012, 0}, 0.115, 0.12, &VERMILION, HEAD, 0.4},
    {{0, 0.042, 0}, 0.06, 0.06, &VERMILION, HEAD, 0.7},
};

static const ring SCARF_TAIL[] = {
    {{0, 0, -5.2 * SCARF_LINK}, 0, 0, &VERMILION, SCARF_TIP, 1},
    {{0, 0, -4.5 * SCARF_LINK}, 0.008, 0.046, &VERMILION, SCARF_TIP, 1},
    {{0, 0, -4 * SCARF_LINK}, 0.008, 0.048, &VERMILION, SCARF_TIP, 0.5},
    {{0, 0, -3 * SCARF_LINK}, 0.009, 0.046, &VERMILION, SCARF + 3, 0.5},
    {{0, 0, -2 * SCARF_LINK}, 0.01, 0.041, &VERMILION, SCARF + 2, 0.5},
    {{0, 0, -SCARF_LINK}, 0.012, 0.034, &VERMILION, SCARF + 1, 0.5},
    {{0, 0, 0.01}, 0.018, 0.02, &VERMILION, SCARF, 0.5},
};

static const ring BASKET[] = {
    {{0, -0.19, -0.06}, 0, 0, &OLD_STRAW, PACK, 1},
    {{0, -0.185, -0.075}, 0.085, 0.065, &OLD_STRAW, PACK, 1},
    {{0, -0.13, -0.08}, 0.108, 0.087, &STRAW, PACK, 1},
    {{0, -0.02, -0.08}, 0.112, 0.09, &STRAW, PACK, 1},
    {{0, -0.025, -0.08}, 0.12, 0.098, &OLD_STRAW, PACK, 1},
    {{0, 0.022, -0.072}, 0.11, 0.085, &OLD_STRAW, PACK, 1},
    {{0, 0.045, -0.06}, 0, 0, &OLD_STRAW, PACK, 1},
};

static const ring BEDROLL[] = {
    {{-0.15, -0.225, -0.11}, 0, 0, &CREAM, PACK, 1},
    {{-0.155, -0.225, -0.11}, 0.044, 0.044, &CREAM, PACK, 1},
    {{0.155, -0.225, -0.11}, 0.044, 0.044, &INDIGO, PACK, 1},
    {{0.15, -0.225, -0.11}, 0, 0, &CREAM, PACK, 1},
};

static const ring STRAP[] = {
    {{0.075, 0.155, -0.005}, 0.136, 0.121, &OLD_STRAW, CHEST, 1},
    {{0.105, 0.155, -0.005}, 0.132, 0.108, &OLD_STRAW, CHEST, 1},
};

#define RINGS(array) .rings = (array), .ring_count = COUNT(array)

static const part SINGLE_PARTS[] = {
    {HAT, UPWARD, 20, RINGS(SEDGE_HAT)},
    {HEAD, UPWARD, 12, RINGS(FACE)},
    {HEAD, UPWARD, 12, RINGS(HAIR)},
    {HEAD, UPWARD, 12, RINGS(SCARF_WRAP)},
    {HIPS, UPWARD, 20, RINGS(KIMONO), .pleat = 0.08},
    {HIPS, UPWARD, 12, RINGS(SASH)},
    {PACK, UPWARD, 8, RINGS(BASKET)},
    {PACK, LEFTWARD, 8, RINGS(BEDROLL)},
};

static const part PAIRED_PARTS[] = {
    {HEAD, UPWARD, 4, RINGS(EYE)},       {ARM, UPWARD, 10, RINGS(WIDE_SLEEVE)},
    {FOREARM, UPWARD, 6, RINGS(HAND)},   {SHIN, UPWARD, 8, RINGS(LEG)},
    {TOES, FORWARD, 8, RINGS(SHOE)},     {SCARF, FORWARD, 6, RINGS(SCARF_TAIL)},
    {CHEST, LEFTWARD, 12, RINGS(STRAP)},
};

geometry build_figure(void)
{
    geometry mesh = geometry_create(MAX_VERTICES, MAX_TRIANGLES);
    for (size_t i = 0; i < COUNT(SINGLE_PARTS); i++)
        loft(&mesh, &SINGLE_PARTS[i], LEFT);
    for (size_t i = 0; i < COUNT(PAIRED_PARTS); i++)
        for (enum side side = LEFT; side < SIDES; side++)
            loft(&mesh, &PAIRED_PARTS[i], side);
    smooth_normals(&mesh);
    return mesh;
}
