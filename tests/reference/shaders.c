#include "reference/shaders.h"

#include "gltf/require.h"

#include <math.h>
#include <stdio.h>

enum { NOISE_PERIOD = 64 };

static const char VERTEX_SHADER[] =
    "layout(location = AT_POSITION) in vec3 position;\n"
    "layout(location = AT_COLOR) in vec4 vertex_color;\n"
    "layout(location = AT_UV) in vec2 vertex_uv;\n"
    "layout(location = AT_JOINTS) in vec4 joint;\n"
    "layout(location = AT_WEIGHTS) in vec4 weight;\n"
    "uniform mat4 view, model, joints[MAX_JOINTS];\n"
    "uniform samplerBuffer morph_offsets;\n"
    "uniform int morph_count;\n"
    "uniform float morph_weights[MAX_MORPHS], T;\n"
    "out vec4 tint;\n"
    "out vec2 uv;\n"
    "out vec3 P;\n"
    "out float d;\n"
    "vec3 world_position() {\n"
    "    vec4 p = vec4(position, 1.0);\n"
    "#if MORPHED\n"
    "    for (int i = 0; i < morph_count; i++)\n"
    "        p.xyz += morph_weights[i] *\n"
    "                 texelFetch(morph_offsets, gl_VertexID * morph_count + i).xyz;\n"
    "#endif\n"
    "#if SKINNED\n"
    "    ivec4 j = ivec4(joint);\n"
    "    p = weight.x * (joints[j.x] * p) + weight.y * (joints[j.y] * p) +\n"
    "        weight.z * (joints[j.z] * p) + weight.w * (joints[j.w] * p);\n"
    "    return p.xyz / p.w;\n" /* w has become the sum of the weights */
    "#else\n"
    "    return (model * p).xyz;\n"
    "#endif\n"
    "}\n"
    "void main() {\n"
    "    P = world_position() / UNIT;\n"
    "    vec3 seen = (view * vec4(P, 1.0)).xyz;\n"
    "    vec2 clip = seen.xy / vec2(ASPECT * TAN_HALF_FOV, TAN_HALF_FOV);\n"
    "    float D = seen.z, true_over_altered = 1.0;\n"
    "#if WOBBLING\n"
    "    float beyond = max(D - MIRAGE_START - F1, 0.0), A = 0.01 * beyond * beyond;\n"
    "    clip.x += A * sin(clip.y + 3.0 * T);\n"
    "    if (A > 0.0)\n"
    "        true_over_altered = D / max(D + 0.2 * A * cos(clip.x + 2.0 * T), D / 2.0);\n"
    "#endif\n"
    /* Divided by w, z is 1/8 over the altered depth, which stays within 0..1 past the near
     * plane: so OpenGL's own depth planes cut nothing that ours keep. */
    "    gl_Position = vec4(clip.x, -clip.y, 0.125 * true_over_altered, D);\n"
    "    gl_ClipDistance[0] = D - 0.3;\n"
    "    gl_ClipDistance[1] = 1000.0 - D;\n"
    /* The linker drops whichever of these the fragment shader leaves unread. */
    "    d = (D - MIRAGE_START) / F2;\n"
    "    tint = vertex_color;\n"
    "    uv = vertex_uv;\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "uniform sampler2D picture;\n"
    "uniform sampler3D noise_table;\n"
    "uniform vec4 base_color;\n"
    "uniform float cutoff, T;\n"
    "in vec4 tint;\n"
    "in vec2 uv;\n"
    "in vec3 P;\n"
    "in float d;\n"
    "out vec4 color;\n"
    "float noise(vec3 Q) {\n"
    "    vec3 cell = floor(Q), s = smoothstep(0.0, 1.0, Q - cell);\n"
    "#if SINE_NOISE\n"
    "    const vec3 K = vec3(12.9898, 78.233, 56.787);\n"
    "    vec4 face = dot(cell, K) + vec4(0.0, K.x, K.y, K.x + K.y);\n"
    "    face = mix(fract(43758.5453 * sin(face)), fract(43758.5453 * sin(face + K.z)), s.z);\n"
    "    vec2 edge = mix(face.xy, face.zw, s.y);\n"
    "    return mix(edge.x, edge.y, s.x);\n"
    "#else\n" /* llvmpipe filters float textures in float, so one look-up blends all eight */
    "    vec3 texel = mod(cell, NOISE_PERIOD) + s + 0.5;\n"
    "    return textureLod(noise_table, texel / NOISE_PERIOD, 0.0).r;\n"
    "#endif\n"
    "}\n"
    "void main() {\n"
    "    color = base_color;\n"
    "#if COLORED\n"
    "    color *= tint;\n"
    "#endif\n"
    "#if TEXTURED\n"
    "    color *= texture(picture, uv);\n"
    "#endif\n"
    "#if MASKED\n"
    "    if (color.a < cutoff) discard;\n"
    "#endif\n"
    "#if !BLENDED\n"
    "    color.a = 1.0;\n"
    "#endif\n"
    "#if DISSOLVING\n"
    "    if (d > DISSOLVE_ENDS) discard;\n"
    "    if (d > DISSOLVE_BEGINS) {\n"
    "        vec3 Q = P + vec3(sin(P.y + 1.5 * T), 0.0, cos(P.x + T));\n"
    "        float k = d * (noise(Q) + 0.1);\n"
    "        if (k > 0.5) discard;\n"
    "        color.rgb += 0.5 * clamp(1.0 - 15.0 * (0.5 - k), 0.0, 1.0);\n"
    "    }\n"
    "#endif\n"
    "}\n";

#define NAMED(constant) #constant, constant
#define SWITCH(feature) #feature, (features & (feature)) != 0

/* The caller frees the result. */
static char *with_definitions(const char *shader, unsigned features, const settings *set)
{
    const struct {
        const char *name;
        int value;
    } integers[] = {
        {SWITCH(COLORED)},
        {SWITCH(TEXTURED)},
        {SWITCH(MASKED)},
        {SWITCH(BLENDED)},
        {SWITCH(SKINNED)},
        {SWITCH(MORPHED)},
        {SWITCH(DISSOLVING)},
        {"WOBBLING", set->wobble > 0},
        {"SINE_NOISE", set->sine_noise},
        {NAMED(AT_POSITION)},
        {NAMED(AT_COLOR)},
        {NAMED(AT_UV)},
        {NAMED(AT_JOINTS)},
        {NAMED(AT_WEIGHTS)},
        {NAMED(MAX_JOINTS)},
        {NAMED(MAX_MORPHS)},
        {NAMED(NOISE_PERIOD)},
    };
    const struct {
        const char *name;
        double value;
    } reals[] = {
        {"ASPECT", (double)set->width / set->height},
        {"TAN_HALF_FOV", tan(set->fov * M_PI / 360)},
        {"UNIT", set->unit},
        {"F1", set->wobble},
        {"F2", set->dissolve},
        {"MIRAGE_START", set->mirage_start},
        {NAMED(DISSOLVE_BEGINS)},
        {NAMED(DISSOLVE_ENDS)},
    };
    char *source;
    size_t length;
    FILE *stream = open_memstream(&source, &length);
    REQUIRE(stream, "out of memory");
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++)
        fprintf(stream, "#define %s %d\n", integers[i].name, integers[i].value);
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++)
        fprintf(stream, "#define %s %.9e\n", reals[i].name, reals[i].value);
    fputs(shader, stream);
    REQUIRE(fclose(stream) == 0, "out of memory");
    return source;
}

program shaders_compile(unsigned features, const settings *set, const matrix *view)
{
    char *vertex = with_definitions(VERTEX_SHADER, features, set);
    char *fragment = with_definitions(FRAGMENT_SHADER, features, set);
    const GLuint name = gl_program(vertex, fragment);
    free(vertex);
    free(fragment);
    glUniformMatrix4fv(glGetUniformLocation(name, "view"), 1, GL_TRUE, &view->a1);
    glUniform1i(glGetUniformLocation(name, "picture"), UNIT_PICTURE);
    glUniform1i(glGetUniformLocation(name, "morph_offsets"), UNIT_MORPHS);
    glUniform1i(glGetUniformLocation(name, "noise_table"), UNIT_NOISE);
    return (program){
        .name = name,
        .time = glGetUniformLocation(name, "T"),
        .model = glGetUniformLocation(name, "model"),
        .joints = glGetUniformLocation(name, "joints"),
        .morph_count = glGetUniformLocation(name, "morph_count"),
        .morph_weights = glGetUniformLocation(name, "morph_weights"),
        .base_color = glGetUniformLocation(name, "base_color"),
        .cutoff = glGetUniformLocation(name, "cutoff"),
    };
}

/* Texels 32..63 hold the lattice's -32..-1, where a repeating texture looks for them. */
static int lattice_coordinate(int texel)
{
    return texel < NOISE_PERIOD / 2 ? texel : texel - NOISE_PERIOD;
}

void shaders_upload_noise_table(void)
{
    static float table[NOISE_PERIOD][NOISE_PERIOD][NOISE_PERIOD];
    for (int k = 0; k < NOISE_PERIOD; k++)
        for (int j = 0; j < NOISE_PERIOD; j++)
            for (int i = 0; i < NOISE_PERIOD; i++) {
                const double hash = 43758.5453 * sin(12.9898 * lattice_coordinate(i) +
                                                     78.233 * lattice_coordinate(j) +
                                                     56.787 * lattice_coordinate(k));
                table[k][j][i] = (float)(hash - floor(hash));
            }
    glActiveTexture(GL_TEXTURE0 + UNIT_NOISE);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, NOISE_PERIOD, NOISE_PERIOD, NOISE_PERIOD, 0, GL_RED,
                 GL_FLOAT, table);
    glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}
