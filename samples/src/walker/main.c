/* Writes walker.glb: a pilgrim 1.7 m tall, with the looping clips Walk and Idle.
 *
 * Walk stays in place. Carry the figure along +Z by STRIDE in each loop, and its feet hold the
 * ground.
 */
#include "gltf/require.h"
#include "walker/figure.h"
#include "walker/motion.h"

/* Enough that a planted foot strays by under a millimetre between two keys. */
enum { INTERVALS = 60, KEYS = INTERVALS + 1 };

/* These are the first nodes, so a joint's number is also its node's. */
static void add_joints(glb *file)
{
    for (int joint = 0; joint < JOINTS; joint++) {
        json_items members = {0}, children = {0};
        for (int child = joint + 1; child < JOINTS; child++)
            if (bone_of(child).parent == joint)
                json_append(&children, "%d", child);
        const bone own = bone_of(joint);
        json_append(&members, "'name':'%s%s','translation':[%g,%g,%g]", own.name, own.suffix,
                    own.offset.x, own.offset.y, own.offset.z);
        if (children.length)
            json_append(&members, "'children':[%s]", children.text);
        glb_add(file, GLB_NODES, "%s", members.text);
    }
}

static int add_skin(glb *file)
{
    json_items joints = {0};
    float inverse_binds[JOINTS][4][4] = {0};
    for (int joint = 0; joint < JOINTS; joint++) {
        json_append(&joints, "%d", joint);
        for (int i = 0; i < 4; i++)
            inverse_binds[joint][i][i] = 1;
        store(inverse_binds[joint][3], scale(rest_position(joint), -1));
    }
    return glb_add(file, GLB_SKINS, "'joints':[%s],'inverseBindMatrices':%d", joints.text,
                   GLB_ADD_ARRAY(file, GLB_MAT4, inverse_binds));
}

static int add_mesh(glb *file)
{
    const int cloth = glb_add(file, GLB_MATERIALS,
                              "'name':'pilgrim','pbrMetallicRoughness':{'metallicFactor':0}");
    geometry figure = build_figure();
    return geometry_finish(&figure, file, WITH_NORMALS | WITH_COLORS | WITH_SKIN, cloth);
}

static void add_clip(glb *file, const clip *motion)
{
    float times[KEYS], hips[KEYS][3], turns[JOINTS][KEYS][4];
    for (int key = 0; key < KEYS; key++) {
        /* The last key is the first again, to the bit. */
        const pose body = pose_at(motion, (double)(key % INTERVALS) / INTERVALS);
        times[key] = (float)(motion->seconds * key / INTERVALS);
        store(hips[key], body.hips);
        for (int joint = 0; joint < JOINTS; joint++) {
            store(turns[joint][key], body.turns[joint].v);
            turns[joint][key][3] = (float)body.turns[joint].w;
        }
    }

    /* A track for each joint's rotation, and one more for where the hips are. */
    json_items samplers = {0}, channels = {0};
    const int input = GLB_ADD_ARRAY(file, GLB_SCALAR, times);
    for (int track = 0; track <= JOINTS; track++) {
        const int turning = track < JOINTS;
        const int output = turning ? GLB_ADD_ARRAY(file, GLB_VEC4, turns[track])
                                   : GLB_ADD_ARRAY(file, GLB_VEC3, hips);
        json_append(&samplers, "{'input':%d,'output':%d}", input, output);
        json_append(&channels, "{'sampler':%d,'target':{'node':%d,'path':'%s'}}", track,
                    turning ? track : HIPS, turning ? "rotation" : "translation");
    }
    glb_add(file, GLB_ANIMATIONS, "'name':'%s','samplers':[%s],'channels':[%s]", motion->name,
            samplers.text, channels.text);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2, "usage: make_walker OUT.glb");
    glb *file = glb_create();
    add_joints(file);
    const int mesh = add_mesh(file), skin = add_skin(file);
    const int body = glb_add(file, GLB_NODES, "'name':'pilgrim','mesh':%d,'skin':%d", mesh, skin);
    glb_add(file, GLB_NODES, "'name':'walker','children':[%d,%d]", HIPS, body);
    add_clip(file, &WALK);
    add_clip(file, &IDLE);
    glb_finish(file, argv[1]);
    return EXIT_SUCCESS;
}
