/* Writes the scenes on which the rasterizer is compared with OpenGL.
 *
 * All are made for eye=0,6,0 target=0,0,-20, but for `skinned`: eye=0,2,6 target=0,2,0.
 */
#include "gltf/require.h"
#include "reference/surface.h"

#include <math.h>
#include <string.h>

#define TURN 6.28318531f
#define WHITE "1,1,1,1"
#define TWO_SIDED ",'doubleSided':true"
#define LYING_FLAT "'rotation':[-0.70710678,0,0,0.70710678]"

enum { MAX_TRIANGLES = 20000000, PICTURE_SIDE = 64 };
enum wrap { REPEAT = 10497, MIRROR = 33648, CLAMP = 33071 };

/* Materials and nodes. `more` is further members, each after a comma. */

static int add_paint(glb *file, const char *rgba, const char *more)
{
    return glb_add(file, GLB_MATERIALS, "'pbrMetallicRoughness':{'baseColorFactor':[%s]}%s", rgba,
                   more);
}

static int add_wallpaper(glb *file, int image, enum wrap across, enum wrap down, const char *more)
{
    const int sampler = glb_add(file, GLB_SAMPLERS, "'wrapS':%d,'wrapT':%d", across, down);
    const int texture = glb_add(file, GLB_TEXTURES, "'source':%d,'sampler':%d", image, sampler);
    return glb_add(file, GLB_MATERIALS,
                   "'pbrMetallicRoughness':{'baseColorTexture':{'index':%d}}%s", texture, more);
}

static int place(glb *file, int mesh, const char *transform)
{
    return glb_add(file, GLB_NODES, "'mesh':%d,%s", mesh, transform);
}

/* The parent of the nodes from `first` to `last`. */
static int add_group(glb *file, int first, int last, const char *more)
{
    json_items children = {0};
    for (int node = first; node <= last; node++)
        json_append(&children, "%d", node);
    return glb_add(file, GLB_NODES, "'children':[%s]%s", children.text, more);
}

/* Surfaces. */

static float wave(float turns)
{
    return 0.5f + 0.5f * cosf(TURN * turns);
}

/* Gives every part of a surface its own colour, so that a wrong face or side shows. */
static vertex painted(float x, float y, float z, float u, float v)
{
    return (vertex){
        .position = {x, y, z},
        .color = {0.05f + 0.9f * wave(u), 0.05f + 0.9f * v * v, 0.05f + 0.9f * wave(u + 0.4f), 1}};
}

static vertex round_y_axis(float radius, float y, float u, float v)
{
    return painted(radius * sinf(TURN * u), y, radius * cosf(TURN * u), u, v);
}

static vertex ball(float u, float v)
{
    return round_y_axis(sinf(TURN / 2 * v), -cosf(TURN / 2 * v), u, v);
}

static vertex ring(float u, float v)
{
    return round_y_axis(1 + 0.3f * cosf(TURN * v), 0.3f * sinf(TURN * v), u, wave(v));
}

/* A square from -1 to 1 that faces +Z, with `tiles` pictures each way. */
static vertex tiled_square(float u, float v, float tiles)
{
    vertex point = painted(2 * u - 1, 2 * v - 1, 0, u / 2, v);
    point.uv[0] = 0.5f + (u - 0.5f) * tiles;
    point.uv[1] = 0.5f - (v - 0.5f) * tiles;
    return point;
}

static vertex sheet(float u, float v)
{
    return tiled_square(u, v, 1);
}

static vertex wall(float u, float v)
{
    return tiled_square(u, v, 3);
}

static vertex pavement(float u, float v)
{
    return tiled_square(u, v, 20);
}

static vertex terrain(float u, float v)
{
    static const float BY_HEIGHT[][3] = {
        {0.01f, 0.12f, 0.22f}, {0.04f, 0.32f, 0.12f}, {0.42f, 0.48f, 0.08f},
        {0.62f, 0.22f, 0.10f}, {0.30f, 0.12f, 0.34f}, {0.90f, 0.82f, 0.95f},
    };
    const float x = 140 * u - 70, z = 6 - 96 * v;
    const float rolls = sinf(0.21f * x + 1.3f * sinf(0.11f * z)) * cosf(0.24f * z) +
                        0.35f * sinf(0.53f * x - 0.41f * z);
    const float hills = v * v * (15 + 5 * sinf(0.09f * x + 1) + 0.002f * x * x);
    const float y = (1.2f + 2 * v) * rolls + hills;

    const float level = fminf(0.95f * sqrtf(fmaxf(y + 2, 0)), 4.999f);
    const int band = (int)level;
    const float light = 0.8f + 0.2f * sinf(0.9f * x + 2 * rolls) * sinf(0.8f * z);
    vertex point = {.position = {x, y, z}, .color = {[3] = 1}};
    for (int i = 0; i < 3; i++) {
        const float below = BY_HEIGHT[band][i], above = BY_HEIGHT[band + 1][i];
        point.color[i] = light * (below + (above - below) * (level - (float)band));
    }
    return point;
}

/* Stands 3.6 tall, over joints 1.2 apart. Its morph target swells the middle. */
static vertex tube(float u, float v)
{
    vertex point = round_y_axis(0.35f, 3.6f * v, u, v);
    const float swell = 1.2f * wave(v + 0.5f), joint = fminf(fmaxf(3 * v - 0.5f, 0), 2);
    point.morph_offset[0] = swell * point.position[0];
    point.morph_offset[2] = swell * point.position[2];
    for (uint8_t i = 0; i < 3; i++) {
        point.weights[i] = fmaxf(1 - fabsf(joint - (float)i), 0);
        point.joints[i] = point.weights[i] > 0 ? i : 0;
    }
    return point;
}

/* Scenes. Each ends by adding its root. */

static void landscape(glb *file, long triangles)
{
    /* Nearly square cells. */
    const int rows = (int)ceil(sqrt((double)triangles / 2 * 96 / 140));
    const int columns = (int)ceil((double)triangles / 2 / rows);
    const int paint = add_paint(file, WHITE, "");
    place(file, add_surface(file, terrain, columns, rows, WITH_COLORS, paint), "'name':'terrain'");
}

static void shapes(glb *file)
{
    const int white = add_paint(file, WHITE, ""), amber = add_paint(file, "1,0.6,0.2,1", "");
    const int fine_ball = add_surface(file, ball, 96, 48, WITH_COLORS, white);
    const int fine_ring = add_surface(file, ring, 96, 32, WITH_COLORS, amber);
    const int gem = add_surface(file, ball, 4, 2, WITH_COLORS, white);
    const int coarse_ring = add_surface(file, ring, 5, 3, WITH_COLORS, white);
    const int banner =
        add_surface(file, sheet, 6, 6, WITH_COLORS, add_paint(file, WHITE, TWO_SIDED));
    const int ground = add_surface(file, sheet, 1, 1, 0, add_paint(file, "0.05,0.08,0.12,1", ""));

    /* Turned children of an unevenly scaled parent are sheared. */
    const int first = place(file, fine_ball, "'scale':[2,2,2]");
    place(file, fine_ring, "'rotation':[0.28,0,0,0.96],'scale':[2.4,2.4,2.4]");
    const int last =
        place(file, gem, "'translation':[1,1,1],'rotation':[0,0,0.6,0.8],'scale':[1,3,1]");
    const int cluster =
        add_group(file, first, last,
                  ",'translation':[-6,2.5,-17],'rotation':[0,0.28,0,0.96],'scale':[1.4,1,0.8]");

    place(file, coarse_ring, "'translation':[6,2,-14],'rotation':[0.6,0,0,0.8],'scale':[-2.5,2,2]");
    place(file, gem, "'translation':[1,1,-9],'scale':[1,1.6,1]");
    place(file, gem, "'translation':[6,2,-14],'scale':[3.5,0.8,2]");
    place(file, banner, "'translation':[16,4,-30],'rotation':[0,0.96,0,0.28],'scale':[5,4,1]");
    place(file, fine_ball, "'translation':[-24,4,-40],'scale':[6,7,6]");
    place(file, fine_ring, "'translation':[2,5,-44],'rotation':[0.6,0,0,0.8],'scale':[7,7,7]");
    place(file, fine_ball, "'translation':[6,4,-54],'scale':[14,8,6]");
    /* Any wobble throws corners this distant far sideways, mostly out of sight. */
    add_group(file, cluster, place(file, ground, LYING_FLAT ",'scale':[3000,3000,1]"), "");
}

/* Smooth even across its edges, and lopsided so that each wrap mode looks different. */
static int add_picture(glb *file)
{
    uint8_t pixels[PICTURE_SIDE * PICTURE_SIDE * 4], *next = pixels;
    for (int y = 0; y < PICTURE_SIDE; y++)
        for (int x = 0; x < PICTURE_SIDE; x++) {
            const float u = (float)x / PICTURE_SIDE, v = (float)y / PICTURE_SIDE;
            const float rgba[4] = {wave(u - 0.2f), wave(v - 0.3f), wave(u + v),
                                   1 - wave(2 * u) * wave(2 * v)};
            for (int i = 0; i < 4; i++)
                *next++ = (uint8_t)lroundf(30 + 210 * rgba[i]);
        }
    return glb_add_image(file, pixels, PICTURE_SIDE);
}

static int add_panel(glb *file, surface *shape, unsigned kept, int material, const char *transform)
{
    return place(file, add_surface(file, shape, 16, 16, kept, material), transform);
}

static void textured(glb *file)
{
    const int image = add_picture(file);
    const int repeated = add_wallpaper(file, image, REPEAT, REPEAT, "");
    const int first = add_panel(file, pavement, WITH_UVS, repeated,
                                "'translation':[0,0,-35]," LYING_FLAT ",'scale':[40,40,1]");
    add_panel(file, wall, WITH_UVS, add_wallpaper(file, image, MIRROR, MIRROR, ""),
              "'translation':[-17,5,-26],'rotation':[0,0.28,0,0.96],'scale':[7,5,1]");
    add_panel(file, wall, WITH_UVS, add_wallpaper(file, image, CLAMP, CLAMP, ""),
              "'translation':[0,5,-32],'scale':[7,5,1]");
    add_panel(file, wall, WITH_UVS | WITH_COLORS, add_wallpaper(file, image, MIRROR, CLAMP, ""),
              "'translation':[17,5,-26],'rotation':[0,-0.28,0,0.96],'scale':[7,5,1]");
    add_panel(file, sheet, WITH_UVS, repeated, "'translation':[-5,3,-7],'scale':[1.8,1.8,1]");
    add_panel(file, wall, WITH_UVS,
              add_wallpaper(file, image, REPEAT, REPEAT, ",'alphaMode':'MASK','alphaCutoff':0.6"),
              "'translation':[-2,2.5,-14],'scale':[2.5,2.5,1]");
    /* The nearer comes first, so that the file's order is the wrong one. The farther reaches
     * above everything opaque, to leave partly clear pixels. */
    add_panel(file, sheet, 0, add_paint(file, "1,0.1,0.05,0.5", ",'alphaMode':'BLEND'"),
              "'translation':[5,3,-10],'scale':[2,2,1]");
    const int last = add_panel(file, sheet, WITH_UVS,
                               add_wallpaper(file, image, CLAMP, CLAMP, ",'alphaMode':'BLEND'"),
                               "'translation':[5,5,-13],'scale':[3,3.5,1]");
    add_group(file, first, last, "");
}

static void add_clip(glb *file, int root, int middle, int tip, int skin)
{
    static const float times[] = {0, 0.5f, 1.25f, 2}, swells[] = {0, 0.3f, 1, 0};
    static const float bends[][4] = {
        {0, 0, 0, 1}, {0, 0, 0.28f, 0.96f}, {0.168f, 0, -0.224f, 0.96f}, {0, 0, 0, 1}};
    static const float slides[][3] = {{0, 0, 0}, {0.8f, 0.3f, 0}, {-0.8f, 0, 0.5f}, {0, 0, 0}};
    static const float stretches[][3] = {{1, 1, 1}, {1.5f, 0.8f, 1}, {0.7f, 1.2f, 1}, {1, 1, 1}};
    const int input = GLB_ADD_ARRAY(file, GLB_SCALAR, times);
    const int slide = GLB_ADD_ARRAY(file, GLB_VEC3, slides);
    const int bend = GLB_ADD_ARRAY(file, GLB_VEC4, bends);
    const int stretch = GLB_ADD_ARRAY(file, GLB_VEC3, stretches);
    const int swell = GLB_ADD_ARRAY(file, GLB_SCALAR, swells);
    glb_add(file, GLB_ANIMATIONS,
            "'name':'bend','samplers':[{'input':%d,'output':%d},{'input':%d,'output':%d},"
            "{'input':%d,'output':%d},{'input':%d,'output':%d}],'channels':["
            "{'sampler':0,'target':{'node':%d,'path':'translation'}},"
            "{'sampler':1,'target':{'node':%d,'path':'rotation'}},"
            "{'sampler':1,'target':{'node':%d,'path':'rotation'}},"
            "{'sampler':2,'target':{'node':%d,'path':'scale'}},"
            "{'sampler':3,'target':{'node':%d,'path':'weights'}}]",
            input, slide, input, bend, input, stretch, input, swell, root, middle, tip, tip, skin);
}

static void skinned(glb *file)
{
    const int paint = add_paint(file, WHITE, TWO_SIDED);
    /* A rigid hoop rides on the last joint. */
    const int hoop = place(file, add_surface(file, ring, 8, 4, WITH_COLORS, paint),
                           "'name':'hoop','translation':[0,0.6,0],'scale':[1,0.5,1]");
    const int tip = add_group(file, hoop, hoop, ",'name':'tip','translation':[0,1.2,0]");
    const int middle = add_group(file, tip, tip, ",'name':'middle','translation':[0,1.2,0]");
    const int root = add_group(file, middle, middle, ",'name':'root'");

    float unbind[3][16];
    for (int joint = 0; joint < 3; joint++) {
        const float down[16] = {[0] = 1, [5] = 1, [10] = 1, [13] = -1.2f * (float)joint, [15] = 1};
        memcpy(unbind[joint], down, sizeof down);
    }
    glb_add(file, GLB_SKINS, "'joints':[%d,%d,%d],'inverseBindMatrices':%d", root, middle, tip,
            GLB_ADD_ARRAY(file, GLB_MAT4, unbind));
    const int mesh = add_surface(file, tube, 24, 36, WITH_COLORS | WITH_SKIN | WITH_MORPH, paint);
    const int skin = place(file, mesh, "'name':'tube','skin':0");
    add_clip(file, root, middle, tip, skin);
    add_group(file, root, skin, "");
}

static long triangle_count(const char *text)
{
    char *end;
    const long count = strtol(text, &end, 10);
    REQUIRE(!*end && count >= 1 && count <= MAX_TRIANGLES, "%s: expected 1 to %d triangles", text,
            MAX_TRIANGLES);
    return count;
}

int main(int argc, char **argv)
{
    const char *kind = argc > 1 ? argv[1] : "";
    glb *file = glb_create();
    if (argc == 4 && strcmp(kind, "landscape") == 0)
        landscape(file, triangle_count(argv[3]));
    else if (argc == 3 && strcmp(kind, "shapes") == 0)
        shapes(file);
    else if (argc == 3 && strcmp(kind, "textured") == 0)
        textured(file);
    else if (argc == 3 && strcmp(kind, "skinned") == 0)
        skinned(file);
    else
        errx(EXIT_FAILURE, "usage: make_scene shapes|textured|skinned OUT.glb\n"
                           "   or: make_scene landscape OUT.glb TRIANGLES");
    glb_finish(file, argv[2]);
    return EXIT_SUCCESS;
}
