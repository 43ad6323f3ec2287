/* The name in slanted chrome. Letters are polygons, and the distance to their edge decides whether
 * a pixel is face, bevel or plate. */
#include "maths.h"
#include "pictures.h"

#include <stdlib.h>

enum { LEFT = 7, TOP = 10, CAP_HEIGHT = 54, ADVANCE = 41, SHADOW = 5, MOST_CORNERS = 20 };
enum { HORIZON = 28, FIRST_HOT_LETTER = 6, BALL = 7 };

static const double slant = 0.25, bevel = 2;
static const colour ink_black = 0x0c0820;

static const ramp steel = {0x141c60, 0x1c34a0, 0x2458d8, 0x3484f4,
                           0x54b0ff, 0x88d8ff, 0xc4f0ff, 0xffffff};
static const ramp bronze = {0x28103c, 0x601858, 0xa02868, 0xdc4c64,
                            0xfc8058, 0xffb464, 0xffe098, 0xfffcdc};
static const ramp flame = {0x58102c, 0xa01830, 0xe03428, 0xfc6820,
                           0xff9c28, 0xffcc48, 0xfff098, 0xffffff};
static const ramp neon = {0x50147c, 0x881c98, 0xc828a8, 0xff48b0};

typedef struct {
    double x, y;
} point;

typedef struct {
    int count;
    point corners[MOST_CORNERS];
} polygon;

typedef struct {
    polygon shape, counter;
} letter;

/* clang-format off */
static const letter letter_r = {
    {12, {{0, 0}, {29, 0}, {37, 8}, {37, 26}, {30, 33}, {37, 49}, {37, 54}, {26, 54}, {17, 35},
          {12, 35}, {12, 54}, {0, 54}}},
    {6, {{12, 11}, {23, 11}, {25, 13}, {25, 22}, {23, 24}, {12, 24}}}};
static const letter letter_a = {
    {10, {{11, 0}, {26, 0}, {37, 11}, {37, 54}, {25, 54}, {25, 40}, {12, 40}, {12, 54}, {0, 54},
          {0, 11}}},
    {6, {{15, 12}, {22, 12}, {25, 15}, {25, 29}, {12, 29}, {12, 15}}}};
static const letter letter_s = {.shape =
    {20, {{8, 0}, {37, 0}, {37, 11}, {14, 11}, {12, 13}, {12, 19}, {14, 21}, {29, 21}, {37, 29},
          {37, 46}, {29, 54}, {0, 54}, {0, 43}, {23, 43}, {25, 41}, {25, 35}, {23, 33}, {8, 33},
          {0, 25}, {0, 8}}}};
static const letter letter_t = {.shape =
    {8, {{0, 0}, {37, 0}, {37, 11}, {25, 11}, {25, 54}, {12, 54}, {12, 11}, {0, 11}}}};
static const letter letter_e = {.shape =
    {12, {{0, 0}, {37, 0}, {37, 11}, {12, 11}, {12, 21}, {32, 21}, {32, 33}, {12, 33}, {12, 43},
          {37, 43}, {37, 54}, {0, 54}}}};
static const letter letter_f = {.shape =
    {10, {{0, 0}, {36, 0}, {36, 11}, {12, 11}, {12, 21}, {32, 21}, {32, 33}, {12, 33}, {12, 54},
          {0, 54}}}};
static const letter letter_x = {.shape =
    {12, {{-1, 0}, {13, 0}, {20, 16}, {27, 0}, {41, 0}, {28, 27}, {41, 54}, {27, 54}, {20, 38},
          {13, 54}, {-1, 54}, {12, 27}}}};
/* clang-format on */
static const letter *const word[] = {&letter_r, &letter_a, &letter_s, &letter_t,
                                     &letter_e, &letter_r, &letter_f, &letter_x};

typedef struct {
    double distance; /* To the nearest edge. */
    point towards;   /* From the pixel to that edge. */
    bool inside;
    int letter;
} probe;

static void measure(probe *found, const polygon *shape, point at, int place)
{
    for (int i = 0; i < shape->count; i++) {
        const point from = shape->corners[i];
        const point to = shape->corners[(i + 1) % shape->count];
        const point edge = {to.x - from.x, to.y - from.y};
        const point start = {from.x - at.x, from.y - at.y};
        const double along = clamp(
            -(start.x * edge.x + start.y * edge.y) / (edge.x * edge.x + edge.y * edge.y), 0, 1);
        const point towards = {start.x + along * edge.x, start.y + along * edge.y};
        const double distance = length_of(towards.x, towards.y);
        if (distance < found->distance)
            *found = (probe){distance, towards, found->inside, place};
        if ((from.y > at.y) != (to.y > at.y) && start.x - start.y * edge.x / edge.y > 0)
            found->inside = !found->inside;
    }
}

static probe probe_at(int x, int y)
{
    const double down = y + 0.5 - TOP;
    const double across = x + 0.5 - LEFT - slant * (CAP_HEIGHT - down);
    probe found = {.distance = LOGO_WIDTH};
    for (int place = 0; place < COUNT(word); place++) {
        const point at = {across - place * ADVANCE, down};
        if (at.x < -ADVANCE || at.x > 2 * ADVANCE)
            continue;
        measure(&found, &word[place]->shape, at, place);
        measure(&found, &word[place]->counter, at, place);
    }
    return found;
}

/* Chrome mirrors a sky that pales towards the horizon and a land that darkens towards it. */
static colour metal_at(int x, int y, const probe *found)
{
    const colour *sky = found->letter < FIRST_HOT_LETTER ? steel : flame;
    if (found->distance < bevel) {
        const double light = -(0.55 * found->towards.x + 0.83 * found->towards.y);
        return shade(sky, 0.62 + 0.5 * light / fmax(found->distance, 0.01));
    }
    const double below = y - TOP - HORIZON;
    const double gleam = wrap(x + y, 2 * ADVANCE) < 5 ? 0.125 : 0;
    if (below < 0)
        return shade_striped(sky, 1 + 0.85 * below / HORIZON + gleam, y);
    return shade_striped(bronze, 0.1 + 0.95 * below / (CAP_HEIGHT - HORIZON) + gleam, y);
}

static double clearances[LOGO_HEIGHT][LOGO_WIDTH];

/* The plate behind the word is wherever a ball rolled round the letters cannot reach. It fills
 * their gaps, which an outline of each letter would clutter. */
static double depth_in_plate(int x, int y)
{
    double depth = BALL;
    for (int row = y - BALL; row <= y + BALL; row++) {
        for (int column = x - BALL; column <= x + BALL; column++) {
            const bool off_canvas =
                row < 0 || row >= LOGO_HEIGHT || column < 0 || column >= LOGO_WIDTH;
            if (off_canvas || clearances[row][column] > BALL)
                depth = fmin(depth, length_of(column - x, row - y));
        }
    }
    return depth;
}

static colour logo_at(int x, int y)
{
    const probe found = probe_at(x, y);
    if (found.inside)
        return metal_at(x, y, &found);
    /* A bright line between two dark ones shows on any picture. */
    const double depth = depth_in_plate(x, y);
    if (depth > 3.5 && depth < 5.1)
        return shade(neon, 0.4 + 0.6 * y / CAP_HEIGHT);
    for (int drop = 0; drop <= SHADOW; drop++)
        if (depth_in_plate(x - drop / 2, y - drop) > 2.1)
            return ink_black;
    return CLEAR;
}

static void paint_glint(canvas *picture, int x, int y, int reach)
{
    for (int i = -reach; i <= reach; i++) {
        const colour ink = shade(steel, 1.15 - 0.5 * abs(i) / reach);
        lighten(picture, x + i, y, ink);
        lighten(picture, x, y + i, ink);
        lighten(picture, x + i / 3, y + i / 3, ink);
        lighten(picture, x + i / 3, y - i / 3, ink);
    }
}

void paint_logo(canvas *picture)
{
    for (int y = 0; y < LOGO_HEIGHT; y++) {
        for (int x = 0; x < LOGO_WIDTH; x++) {
            const probe found = probe_at(x, y);
            clearances[y][x] = found.inside ? 0 : found.distance;
        }
    }
    paint_pixels(picture, logo_at);
    paint_glint(picture, 21, TOP, 9);
    paint_glint(picture, 180, TOP, 6);
    paint_glint(picture, 334, TOP + CAP_HEIGHT - 2, 8);
}
