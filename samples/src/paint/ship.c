/* A fighter that flies to the right and banks from side to side, and then its explosion. The ship
 * is a few flat faces in space, so that every bank is the same ship. */
#include "maths.h"
#include "noise.h"
#include "pictures.h"

enum { COLUMNS = 8, CELL_WIDTH = SHIP_WIDTH / COLUMNS, CELL_HEIGHT = 60 };
enum { FLYING_FRAMES = 24, EXPLODING_FRAMES = 16, SIDES = 8, MOST_RINGS = 8 };

static const colour outline = 0x0c0820;
static const ramp hull = {0x282c60, 0x444c8c, 0x7080b8, 0xa4b4dc, 0xd4e0f4, 0xffffff};
static const ramp trim = {0x48102c, 0x70122c, 0xa01830, 0xcc2430, 0xec3c34, 0xff6c48};
static const ramp iron = {0x181838, 0x282c54, 0x3c4474, 0x58649c, 0x8490c0};
static const ramp glass = {0x102060, 0x143490, 0x1454c0, 0x1880e0, 0x30b8f8, 0x90ecff};
static const ramp exhaust = {0x2840d0, 0x2888f8, 0x58d8ff, 0xc0f8ff, 0xffffff};
static const ramp fire = {0x504068, 0x6c3858, 0x94283c, 0xc8302c, 0xf86420,
                          0xffa028, 0xffd848, 0xfff8a8, 0xffffff};

/* x runs to the nose, y up, and z towards the eye. */
typedef struct {
    double x, y, z;
} point;

typedef struct {
    double x, y, half_height, half_width;
    const colour *paint; /* From here to the next ring; the last has none. */
} ring;

typedef struct {
    double z;
    ring rings[MOST_RINGS];
} tube;

typedef struct {
    point corners[4];
    const colour *paint;
} plate;

/* Each is mirrored, too. */
/* clang-format off */
static const tube tubes[] = {
    {0, {{-20, 0.5, 2, 2, hull}, {-13, 0.5, 4.5, 4, hull}, {2, 0, 4.8, 4.8, hull},
         {19, -1, 3, 3.2, trim}, {23, -1.3, 2.4, 2.6, hull}, {27, -1.7, 1.7, 1.9, iron},
         {35, -2.5, 0.3, 0.3, 0}}},
    {0, {{-3, 4, 1, 1, glass}, {2, 4, 3.8, 2.8, glass}, {8, 3.4, 3.6, 2.8, glass},
         {17, 1.5, 0.8, 1, 0}}},
    {6.5, {{-22, -1, 2.4, 2.4, iron}, {-18, -1, 3.4, 3.2, hull}, {-7, -1, 3.4, 3.2, trim},
           {-3, -1, 3.2, 3, iron}, {0, -1, 1.8, 1.8, 0}}},
    {22, {{-21, -4, 0.6, 0.6, trim}, {-17, -4, 1.5, 1.5, trim}, {-7, -4, 1.5, 1.5, iron},
          {-4, -4, 0.7, 0.7, hull}, {4, -4, 0.6, 0.6, 0}}},
};
static const plate plates[] = {
    {{{-15, -1, 8}, {3, -1, 8}, {-4.5, -2.7, 16}, {-16.7, -2.7, 16}}, hull},
    {{{-16.7, -2.7, 16}, {-4.5, -2.7, 16}, {-7.2, -3.4, 19}, {-17.4, -3.4, 19}}, trim},
    {{{-17.4, -3.4, 19}, {-7.2, -3.4, 19}, {-10, -4, 22}, {-18, -4, 22}}, hull},
    {{{-3, -1, 3}, {15, -1, 3}, {3, -1, 8}, {-3, -1, 8}}, hull},
    {{{-17, 3, 0}, {-4, 4, 0}, {-14, 11, 0}, {-20, 11, 0}}, hull},
    {{{-20, 11, 0}, {-14, 11, 0}, {-19, 15, 0}, {-22, 15, 0}}, trim},
};
/* clang-format on */
static const point nozzle = {-22, -1, 6.5}, centre = {43, 30, 0};

typedef struct {
    double sine, cosine; /* Of the roll towards the eye. */
    struct {
        const colour *paint;
        double level, depth;
    } pixels[CELL_HEIGHT][CELL_WIDTH];
} view;

/* In the cell, where y runs down. */
static point project(const view *seen, point at, int side)
{
    return (point){centre.x + at.x, centre.y - at.y * seen->cosine + side * at.z * seen->sine,
                   at.y * seen->sine + side * at.z * seen->cosine};
}

static double turn(point a, point b, double x, double y)
{
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

/* How bright the side of a face that shows is, in light from above and ahead. */
static double light_on(point a, point b, point c)
{
    const point u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
    const point normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const double facing = (0.25 * normal.x - 0.75 * normal.y + 0.61 * normal.z) /
                          length_of(length_of(normal.x, normal.y), normal.z);
    return 0.32 + 0.58 * (normal.z < 0 ? -facing : facing);
}

static void draw_triangle(view *seen, point a, point b, point c, const colour *paint, double level)
{
    const double area = turn(a, b, c.x, c.y);
    if (fabs(area) < 1e-6)
        return;
    for (int y = 0; y < CELL_HEIGHT; y++) {
        for (int x = 0; x < CELL_WIDTH; x++) {
            const double of_a = turn(b, c, x + 0.51, y + 0.51) / area;
            const double of_b = turn(c, a, x + 0.51, y + 0.51) / area, of_c = 1 - of_a - of_b;
            const double depth = of_a * a.z + of_b * b.z + of_c * c.z;
            if (fmin(fmin(of_a, of_b), of_c) < -1e-9 ||
                (seen->pixels[y][x].paint && depth <= seen->pixels[y][x].depth))
                continue;
            seen->pixels[y][x].paint = paint;
            seen->pixels[y][x].level = level;
            seen->pixels[y][x].depth = depth;
        }
    }
}

static void draw_plate(view *seen, const plate *face)
{
    for (int side = -1; side <= 1; side += 2) {
        point at[4];
        for (int i = 0; i < 4; i++)
            at[i] = project(seen, face->corners[i], side);
        const double level = light_on(at[0], at[1], at[2]);
        draw_triangle(seen, at[0], at[1], at[2], face->paint, level);
        draw_triangle(seen, at[0], at[2], at[3], face->paint, level);
    }
}

static point on_ring(const ring *round, double z, int corner)
{
    static const double sines[SIDES] = {0.41, 1, 1, 0.41, -0.41, -1, -1, -0.41};
    return (point){round->x, round->y + round->half_height * sines[corner % SIDES],
                   z + round->half_width * sines[(corner + SIDES / 4) % SIDES]};
}

static void draw_tube(view *seen, const tube *body)
{
    for (const ring *from = body->rings; from->paint; from++)
        for (int i = 0; i < SIDES; i++)
            draw_plate(seen,
                       &(plate){{on_ring(from, body->z, i), on_ring(from + 1, body->z, i),
                                 on_ring(from + 1, body->z, i + 1), on_ring(from, body->z, i + 1)},
                                from->paint});
}

/* The ship has a dark line round it, and a darker shade wherever one part is behind another. */
static colour ship_at(const view *seen, int x, int y)
{
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const colour *paint = seen->pixels[y][x].paint;
    bool is_behind = false;
    for (int i = 0; i < 4; i++) {
        const int column = wrap(x + steps[i][0], CELL_WIDTH);
        const int row = wrap(y + steps[i][1], CELL_HEIGHT);
        is_behind |= seen->pixels[row][column].paint &&
                     (!paint || seen->pixels[row][column].depth > seen->pixels[y][x].depth + 3.5);
    }
    if (!paint)
        return is_behind ? outline : CLEAR;
    return shade(paint, seen->pixels[y][x].level - (is_behind ? 0.45 : 0));
}

static colour exhaust_at(const view *seen, int frame, int x, int y)
{
    double heat = 0;
    for (int side = -1; side <= 1; side += 2) {
        const point from = project(seen, nozzle, side);
        const double length = (frame % 2 ? 12 : 17) + 3 * random_at(7, frame, side);
        const double along = (from.x - x) / length;
        const double radius = 3.2 * (1 - along * along) * fmin(1, 0.8 + 2 * along);
        if (along > 0 && along < 1)
            heat = fmax(heat, (1 - fabs(y + 0.5 - from.y) / radius) * (1.35 - along));
    }
    return heat > 0 ? shade(exhaust, heat) : CLEAR;
}

static void paint_flight(canvas *picture, int left, int top, int frame)
{
    /* Two parabolas stand in for a sine. */
    const double phase = 2.0 * (frame % (FLYING_FRAMES / 2)) / FLYING_FRAMES;
    const double swing = (frame < FLYING_FRAMES / 2 ? 4 : -4) * phase * (1 - phase);
    static view seen;
    seen = (view){.sine = 0.5 + 0.33 * swing};
    seen.cosine = sqrt(1 - seen.sine * seen.sine);
    for (int i = 0; i < COUNT(tubes); i++)
        draw_tube(&seen, &tubes[i]);
    for (int i = 0; i < COUNT(plates); i++)
        draw_plate(&seen, &plates[i]);
    for (int y = 0; y < CELL_HEIGHT; y++) {
        for (int x = 0; x < CELL_WIDTH; x++) {
            const colour solid = ship_at(&seen, x, y), flame = exhaust_at(&seen, frame, x, y);
            plot(picture, left + x, top + y, solid ? solid : flame);
        }
    }
}

/* A direction that depends on nothing but its arguments. */
static point heading(int seed, int which)
{
    const double x = random_at(seed, which, 0) - 0.5, y = random_at(seed, which, 1) - 0.5;
    return (point){x / length_of(x, y), y / length_of(x, y), 0};
}

/* Balls of fire fly apart, cool into smoke, and are eaten away from the middle. */
static colour blast_at(double age, double x, double y)
{
    enum { BALLS = 22 };
    const double spread = 1 - (1 - age) * (1 - age) * (1 - age);
    double nearest = 0, heat = 0;
    for (int i = 0; i < BALLS; i++) {
        const point way = heading(11, i);
        const double out = (double)i / BALLS, reach = spread * (5 + 17 * out);
        const double spent = clamp((age - 0.3 - 0.3 * out) / 0.55, 0, 1);
        const double radius = (11 - 5 * out) * fmin(1, 0.3 + 3 * age) * (1 - 0.45 * spent);
        const double across = (x - 1.3 * reach * way.x) / radius;
        const double down = (y - reach * way.y + 2 * age) / radius;
        const double distance = length_of(across, down);
        if (distance >= 1 || length_of(across + 0.6 * way.x, down + 0.6 * way.y) < 1.6 * spent)
            continue;
        const double bulge = sqrt(1 - distance * distance), height = radius * bulge + 6 * (1 - out);
        if (height > nearest) {
            nearest = height;
            heat = 0.86 - 1.05 * age - 0.2 * out + 0.36 * bulge - 0.16 * (down - 0.4 * across);
        }
    }
    return nearest > 0 ? shade(fire, heat) : CLEAR;
}

static void paint_explosion(canvas *picture, int left, int top, int frame)
{
    enum { SPARKS = 20, SPARK_LENGTH = 4 };
    const double age = (frame + 0.5) / EXPLODING_FRAMES;
    const int x0 = CELL_WIDTH / 2, y0 = CELL_HEIGHT / 2;
    for (int y = 0; y < CELL_HEIGHT; y++)
        for (int x = 0; x < CELL_WIDTH; x++)
            plot(picture, left + x, top + y, blast_at(age, x + 0.5 - x0, y + 0.5 - y0));
    for (int i = 0; i < SPARKS; i++) {
        const point way = heading(13, i);
        const double life = age / (0.45 + 0.55 * random_at(17, i, 0));
        for (int step = 0; step < SPARK_LENGTH * (1 - life); step++) {
            const double reach = 0.25 + 0.72 * life * (2 - life) - 0.03 * step;
            lighten(picture, left + (int)(x0 * (1 + reach * way.x)),
                    top + (int)(y0 * (1 + reach * way.y)),
                    shade(fire, 1 - 0.4 * life - 0.1 * step));
        }
    }
}

void paint_ship(canvas *picture)
{
    for (int cell = 0; cell < FLYING_FRAMES + EXPLODING_FRAMES; cell++) {
        const int left = cell % COLUMNS * CELL_WIDTH, top = cell / COLUMNS * CELL_HEIGHT;
        if (cell < FLYING_FRAMES)
            paint_flight(picture, left, top, cell);
        else
            paint_explosion(picture, left, top, cell - FLYING_FRAMES);
    }
}
