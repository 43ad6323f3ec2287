#include "reference/renderer.h"

#include "gltf/require.h"
#include "reference/canvas.h"
#include "reference/mesh.h"

#include <assimp/cimport.h>
#include <math.h>
#include <string.h>

/* One mesh on one node. */
typedef struct object {
    const struct aiNode *node;
    const mesh *mesh;
    size_t file_order;
    matrix world;
    double nearest, farthest; /* the depths of its undeformed bounding box */
} object;

struct renderer {
    const settings *set;
    const struct aiAnimation *clip;
    matrix view;
    material *materials;
    mesh *meshes;
    object *objects;
    size_t object_count;
    bool blends;
    program programs[FEATURE_SETS];
};

/* Depth first, parents before children. NULL after the last. */
static const struct aiNode *next_node(const struct aiNode *node)
{
    if (node->mNumChildren)
        return node->mChildren[0];
    for (; node->mParent; node = node->mParent)
        for (unsigned i = 1; i < node->mParent->mNumChildren; i++)
            if (node->mParent->mChildren[i - 1] == node)
                return node->mParent->mChildren[i];
    return NULL;
}

static const struct aiNode *find_node(const struct aiScene *scene, const char *name)
{
    const struct aiNode *node = scene->mRootNode;
    while (node && strcmp(node->mName.data, name) != 0)
        node = next_node(node);
    REQUIRE(node, "joint %s is not in the scene", name);
    return node;
}

static void upload_meshes(renderer *self, const struct aiScene *scene)
{
    self->materials = allocate_zeroed(scene->mNumMaterials, sizeof *self->materials);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        self->materials[i] = material_upload(scene, scene->mMaterials[i]);
    self->meshes = allocate_zeroed(scene->mNumMeshes, sizeof *self->meshes);
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *source = scene->mMeshes[i];
        if (!(source->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
            continue;
        self->meshes[i] = mesh_upload(source, &self->materials[source->mMaterialIndex]);
        for (unsigned joint = 0; joint < source->mNumBones; joint++)
            self->meshes[i].joints[joint] = find_node(scene, source->mBones[joint]->mName.data);
        self->blends |= (self->meshes[i].features & BLENDED) != 0;
    }
}

static void list_objects(renderer *self, const struct aiScene *scene)
{
    size_t most = 0;
    for (const struct aiNode *node = scene->mRootNode; node; node = next_node(node))
        most += node->mNumMeshes;
    self->objects = allocate_zeroed(most, sizeof *self->objects);
    for (const struct aiNode *node = scene->mRootNode; node; node = next_node(node))
        for (unsigned i = 0; i < node->mNumMeshes; i++) {
            const mesh *its_mesh = &self->meshes[node->mMeshes[i]];
            if (!its_mesh->source)
                continue;
            const size_t order = self->object_count++;
            self->objects[order] = (object){.node = node, .mesh = its_mesh, .file_order = order};
        }
}

static matrix view_matrix(const settings *set)
{
    const double *eye = set->eye, *target = set->target;
    const double x = target[0] - eye[0], y = target[1] - eye[1], z = target[2] - eye[2];
    const double level = hypot(x, z), length = hypot(level, y), rise = y / length;
    const double axes[3][3] = {
        {-z / level, 0, x / level},
        {-rise * x / level, level / length, -rise * z / level},
        {x / length, rise, z / length},
    };
    float rows[4][4] = {[3] = {0, 0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        double eye_along_axis = 0;
        for (int j = 0; j < 3; j++) {
            rows[i][j] = (float)axes[i][j];
            eye_along_axis += axes[i][j] * eye[j];
        }
        rows[i][3] = (float)(-eye_along_axis / set->unit);
    }
    matrix view;
    memcpy(&view, rows, sizeof view);
    return view;
}

renderer *renderer_create(const struct aiScene *scene, const settings *set)
{
    REQUIRE(set->animation < (int)scene->mNumAnimations, "animation=%d: the model has %u",
            set->animation, scene->mNumAnimations);
    renderer *self = allocate_zeroed(1, sizeof *self);
    self->set = set;
    self->clip = set->animation == REST_POSE ? NULL : scene->mAnimations[set->animation];
    self->view = view_matrix(set);
    canvas_start(set->width, set->height);
    upload_meshes(self, scene);
    list_objects(self, scene);
    if (set->dissolve > 0 && !set->sine_noise)
        shaders_upload_noise_table();
    return self;
}

static void place(const renderer *self, object *placed, pose now)
{
    const struct aiAABB box = placed->mesh->source->mAABB;
    placed->world = pose_world_matrix(now, placed->node);
    placed->nearest = INFINITY;
    placed->farthest = -INFINITY;
    for (int i = 0; i < 8; i++) {
        struct aiVector3D corner = {i & 1 ? box.mMax.x : box.mMin.x,
                                    i & 2 ? box.mMax.y : box.mMin.y,
                                    i & 4 ? box.mMax.z : box.mMin.z};
        aiTransformVecByMatrix4(&corner, &placed->world);
        aiVector3DivideByScalar(&corner, (float)self->set->unit);
        aiTransformVecByMatrix4(&corner, &self->view);
        placed->nearest = fmin(placed->nearest, corner.z);
        placed->farthest = fmax(placed->farthest, corner.z);
    }
}

/* Opaque objects keep the file's order, which settles equal depths. Blended ones follow, from far
 * to near by the middles of their boxes. */
static int drawing_order(const void *first, const void *second)
{
    const object *a = first, *b = second;
    const bool a_blends = a->mesh->features & BLENDED, b_blends = b->mesh->features & BLENDED;
    const double a_beyond_b = (a->nearest + a->farthest) - (b->nearest + b->farthest);
    if (a_blends != b_blends)
        return a_blends - b_blends;
    if (a_blends && a_beyond_b != 0)
        return a_beyond_b > 0 ? -1 : 1;
    return (a->file_order > b->file_order) - (a->file_order < b->file_order);
}

static void draw_object(renderer *self, const object *drawn, pose now, double seconds)
{
    const settings *set = self->set;
    unsigned features = drawn->mesh->features;
    if (set->dissolve > 0) {
        const bool leaves_its_box = features & (SKINNED | MORPHED);
        if (!leaves_its_box && drawn->nearest > set->mirage_start + DISSOLVE_ENDS * set->dissolve)
            return;
        if (leaves_its_box || drawn->farthest > set->mirage_start + DISSOLVE_BEGINS * set->dissolve)
            features |= DISSOLVING;
    }
    program *chosen = &self->programs[features];
    if (!chosen->name)
        *chosen = shaders_compile(features, set, &self->view);
    glUseProgram(chosen->name);
    /* The motion repeats every 4 pi, and a small angle loses less as a float. */
    glUniform1f(chosen->time, (float)fmod(seconds, 4 * M_PI));
    mesh_draw(drawn->mesh, chosen, now, drawn->node, &drawn->world);
}

void renderer_draw(renderer *self, double seconds, uint8_t (*pixels)[4])
{
    const pose now = pose_at(self->clip, seconds);
    for (size_t i = 0; i < self->object_count; i++)
        place(self, &self->objects[i], now);
    if (self->blends)
        qsort(self->objects, self->object_count, sizeof *self->objects, drawing_order);
    canvas_clear();
    for (size_t i = 0; i < self->object_count; i++)
        draw_object(self, &self->objects[i], now, seconds);
    canvas_read(self->set->width, self->set->height, self->blends, pixels);
}

void renderer_destroy(renderer *self)
{
    free(self->materials);
    free(self->meshes);
    free(self->objects);
    free(self);
}
