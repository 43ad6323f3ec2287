/* The parts of glTF that assimp would misread, against values worked out from the specification. */
#include "support/harness.h"

/* 10 pixels to the unit at z = 0, with the origin in the middle. */
#define VIEW "look=plain wobble=0 dissolve=0 unit=1 eye=0,0,10 target=0,0,0 fov=90 size=200x200 "

#define RED RGBA(255, 0, 0, 255)
#define GREEN RGBA(0, 255, 0, 255)
#define BLUE RGBA(0, 0, 255, 255)
#define WHITE RGBA(255, 255, 255, 255)

/* A square of side 2, as a strip, and whatever else a test needs. */
typedef struct buffer {
    float square[12];
    int16_t small_square[16];
    uint16_t uvs[8];
    float times[2];
    float values[18];
} buffer;

enum { SQUARE, SMALL_SQUARE, UVS, TIMES, TWO_VALUES, SIX_VALUES };

static void save_gltf(const float *values, size_t count, const char *members)
{
    buffer data = {
        .square = {-1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0},
        .small_square = {-100, 100, 0, 0, -100, -100, 0, 0, 100, 100, 0, 0, 100, -100, 0, 0},
        .uvs = {0, 0, 0, 65535, 65535, 0, 65535, 65535},
        .times = {0, 2},
    };
    for (size_t i = 0; i < count; i++)
        data.values[i] = values[i];
    save_bytes("a b.bin", &data, sizeof data);
    char *json = (char *)text(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], %s,"
        " 'buffers': [{'uri': 'a%%20b.bin', 'byteLength': 176}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 176}, {'buffer': 0, 'byteOffset': 48, "
        "'byteLength': 32, 'byteStride': 8}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "  {'bufferView': 1, 'componentType': 5122, 'count': 4, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 80, 'componentType': 5123, 'normalized': true, 'count': "
        "4, 'type': 'VEC2'},"
        "  {'bufferView': 0, 'byteOffset': 96, 'componentType': 5126, 'count': 2, 'type': "
        "'SCALAR'},"
        "  {'bufferView': 0, 'byteOffset': 104, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 104, 'componentType': 5126, 'count': 6, 'type': "
        "'VEC3'}]}",
        members);
    for (char *c = json; *c; c++)
        if (*c == '\'')
            *c = '"';
    save_text("a.gltf", json);
}

#define PLAIN_SQUARE "'meshes': [{'primitives': [{'mode': 5, 'attributes': {'POSITION': 0}}]}]"

static double centre_across(clip frames, int frame)
{
    double sum = 0, count = 0;
    for (int x = 0; x < frames.width; x++) {
        count += *pixel_at(frames, frame, x, 100) != 0;
        sum += *pixel_at(frames, frame, x, 100) ? x + 0.5 : 0;
    }
    return (sum / count - 100) / 10;
}

static clip play(const char *interpolation, int output, const float *values, size_t count)
{
    /* The two nodes share a name, which must not confuse the track. */
    save_gltf(values, count,
              text(PLAIN_SQUARE
                   ", 'nodes': [{'name': 'n', 'children': [1]}, {'name': 'n', 'mesh': 0}],"
                   "'animations': [{'name': 'slide', 'channels': [{'sampler': 0, 'target': "
                   "{'node': 1, 'path': 'translation'}}],"
                   "'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}]}]",
                   TIMES, output, interpolation));
    const clip frames = draw("mirage", "a.gltf", VIEW "fps=5");
    assert_int_equal(frames.frames, 10);
    return frames;
}

static void each_kind_of_key_plays_rightly(void **state)
{
    static const float ends[] = {-4, 0, 0, 4, 0, 0};
    static const float with_tangents[] = {0, 0, 0, -4, 0, 0, 15, 0, 0, -6, 0, 0, 4, 0, 0, 0, 0, 0};
    const clip linear = play("LINEAR", TWO_VALUES, ends, COUNT(ends));
    const clip steps = play("STEP", TWO_VALUES, ends, COUNT(ends));
    const clip cubic = play("CUBICSPLINE", SIX_VALUES, with_tangents, COUNT(with_tangents));
    for (int n = 0; n < 10; n++) {
        const double t = n / 10.0, t2 = t * t, t3 = t2 * t;
        assert_float_equal(centre_across(linear, n), -4 + 8 * t, 0.06);
        assert_float_equal(centre_across(steps, n), -4, 0.06);
        assert_float_equal(centre_across(cubic, n),
                           (2 * t3 - 3 * t2 + 1) * -4 + 2 * (t3 - 2 * t2 + t) * 15 +
                               (-2 * t3 + 3 * t2) * 4 + 2 * (t3 - t2) * -6,
                           0.1);
    }
    assert_float_equal(centre_across(draw("mirage", "a.gltf", VIEW "frames=1 animation=none"), 0),
                       0, 0.06);
    refuse("did you mean 'slide'", "rasterfx mirage a.gltf --animation slid -o a.mp4");
}

static void instances_all_show(void **state)
{
    static const float places[] = {-4, 0, 0, 6, 0, 0};
    save_gltf(places, COUNT(places),
              text(PLAIN_SQUARE
                   ", 'nodes': [{'mesh': 0, 'translation': [1, 0, 0], 'extensions': "
                   "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': %d}}}}]",
                   TWO_VALUES));
    const clip frame = draw("mirage", "a.gltf", VIEW "frames=1");
    assert_float_equal(share_covered(frame, 0), 2 * 400 / 40000.0, 1e-6);
    assert_float_equal(centre_across(frame, 0), 2, 1e-6);
}

/* The square's corners: top left, top right, bottom left, bottom right. */
static void assert_corners(const char *transform, const uint32_t expected[4])
{
    static const uint32_t texels[] = {RED, GREEN, BLUE, WHITE};
    save_png("t.png", (clip){2, 2, 1, (uint32_t *)texels});
    save_gltf(NULL, 0,
              text("'extensionsUsed': ['KHR_texture_transform'], 'extensionsRequired': "
                   "['KHR_mesh_quantization'],"
                   "'nodes': [{'mesh': 0, 'scale': [0.04, 0.04, 0.04]}],"
                   "'meshes': [{'primitives': [{'mode': 5, 'material': 0, 'attributes': "
                   "{'POSITION': %d, 'TEXCOORD_0': %d}}]}],"
                   "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, "
                   "'extensions': {'KHR_texture_transform': {%s}}}}}],"
                   "'textures': [{'source': 0, 'sampler': 0}], 'samplers': [{'magFilter': 9728}], "
                   "'images': [{'uri': 't.png'}]",
                   SMALL_SQUARE, UVS, transform));
    const clip frame = draw("mirage", "a.gltf", VIEW "frames=1");
    assert_float_equal(share_covered(frame, 0), 80 * 80 / 40000.0, 1e-6);
    for (int corner = 0; corner < 4; corner++)
        assert_int_equal(*pixel_at(frame, 0, corner % 2 ? 115 : 85, corner / 2 ? 115 : 85),
                         expected[corner]);
}

static void integer_attributes_and_texture_transforms_are_right(void **state)
{
    assert_corners("", (const uint32_t[]){RED, GREEN, BLUE, WHITE});
    assert_corners("'offset': [0.5, 0]", (const uint32_t[]){GREEN, RED, WHITE, BLUE});
    assert_corners("'offset': [0, 0.5], 'scale': [1, 0.5]",
                   (const uint32_t[]){BLUE, WHITE, BLUE, WHITE});
    /* A quarter turn reads (v, -u). */
    assert_corners("'rotation': 1.5707963", (const uint32_t[]){BLUE, RED, WHITE, GREEN});
}

static void a_mirrored_node_keeps_its_front_while_it_moves(void **state)
{
    static const float ends[] = {-4, 0, 0, 4, 0, 0};
    save_gltf(ends, COUNT(ends),
              text(PLAIN_SQUARE ", 'nodes': [{'mesh': 0, 'scale': [-1, 1, 1]}], 'animations': "
                                "[{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': "
                                "'translation'}}], 'samplers': [{'input': %d, 'output': %d}]}]",
                   TIMES, TWO_VALUES));
    assert_float_equal(centre_across(draw("mirage", "a.gltf", VIEW "frames=1"), 0), -4, 0.06);
}

static void nodes_that_share_a_mesh_keep_their_own_weights(void **state)
{
    /* The target doubles the square. */
    save_gltf(NULL, 0,
              "'meshes': [{'primitives': [{'mode': 5, 'attributes': {'POSITION': 0}, 'targets': "
              "[{'POSITION': 0}]}]}], 'nodes': [{'children': [1, 2]}, {'mesh': 0, 'translation': "
              "[-5, 0, 0]}, {'mesh': 0, 'weights': [1], 'translation': [5, 0, 0]}]");
    assert_float_equal(share_covered(draw("mirage", "a.gltf", VIEW "frames=1"), 0),
                       (400 + 1600) / 40000.0, 1e-6);
}

static void the_files_cameras_are_used(void **state)
{
    save_gltf(NULL, 0,
              PLAIN_SQUARE ", 'nodes': [{'children': [1, 2], 'mesh': 0}, {'name': 'Wide', "
                           "'camera': 0, 'translation': [3, 0, 5]}, {'camera': 1}],"
                           "'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1.5707963, "
                           "'aspectRatio': 2, 'znear': 1, 'zfar': 9}},"
                           " {'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 1, "
                           "'znear': 1, 'zfar': 9}}]");
    const char *options = "look=plain wobble=0 dissolve=0 size=200x200 frames=1";
    const clip frame = draw("mirage", "a.gltf", text("%s camera=wide", options));
    assert_float_equal(share_covered(frame, 0), 40 * 40 / 40000.0, 1e-6);
    assert_float_equal(centre_across(frame, 0), -6, 1e-6);
    assert_int_equal(
        largest_difference(frame, draw("mirage", "a.gltf", text("%s camera=0", options))), 0);
    refuse("orthographic", "rasterfx mirage a.gltf --camera 1 -o a.png");
    refuse("side, Wide, or a number from 0 to 1", "rasterfx mirage a.gltf --camera 2 -o a.png");
}

static void what_cannot_be_read_is_refused_by_name(void **state)
{
    save_gltf(NULL, 0,
              PLAIN_SQUARE
              ", 'nodes': [{'mesh': 0}], 'extensionsRequired': ['EXT_meshopt_compression']");
    refuse("it needs EXT_meshopt_compression", "rasterfx mirage a.gltf -o a.mp4");
    save_gltf(NULL, 0, PLAIN_SQUARE ", 'nodes': [{'mesh': 0, 'children': [0]}]");
    refuse("a.gltf: ", "rasterfx mirage a.gltf -o a.mp4");
    save_gltf(NULL, 0, PLAIN_SQUARE ", 'nodes': [{'mesh': 0, 'scale': [0, 0, 0]}]");
    refuse("it has no size", "rasterfx mirage a.gltf -o a.mp4");
    refuse("its buffer a%20b.bin is cut short",
           "truncate -s 100 'a b.bin'; rasterfx mirage a.gltf -o a.mp4");
    refuse("its buffer a%20b.bin is missing", "rm 'a b.bin'; rasterfx mirage a.gltf -o a.mp4");
    refuse("damaged at line 1", "truncate -s 50 a.gltf; rasterfx mirage a.gltf -o a.mp4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_key_plays_rightly),
        TEST(instances_all_show),
        TEST(integer_attributes_and_texture_transforms_are_right),
        TEST(a_mirrored_node_keeps_its_front_while_it_moves),
        TEST(nodes_that_share_a_mesh_keep_their_own_weights),
        TEST(the_files_cameras_are_used),
        TEST(what_cannot_be_read_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
