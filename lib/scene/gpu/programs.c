#include "scene/gpu/programs.h"

#include "base/text.h"

static const char SOURCE[] = {
#include "shaders.glsl.inc"
};

/* The STAGE_ names in stages.glsl. A program with no vertex stage is a compute shader. */
static const struct {
    const char *stage, *vertex_stage;
} STAGES[RFX_PROGRAM_COUNT] = {
    [RFX_PROGRAM_VISIBILITY] = {"VISIBILITY", "TRANSFORM"},
    [RFX_PROGRAM_VISIBILITY_DISSOLVE] = {"VISIBILITY_DISSOLVE", "TRANSFORM"},
    [RFX_PROGRAM_VISIBILITY_MASKED] = {"VISIBILITY_MASKED", "TRANSFORM"},
    [RFX_PROGRAM_SHADOW] = {"SHADOW", "TRANSFORM"},
    [RFX_PROGRAM_TRANSLUCENT] = {"TRANSLUCENT", "TRANSFORM_TRANSLUCENT"},
    [RFX_PROGRAM_SHADE] = {"SHADE", NULL},
    [RFX_PROGRAM_MIRROR] = {"MIRROR", NULL},
    [RFX_PROGRAM_HALVE] = {"HALVE", NULL},
    [RFX_PROGRAM_FOCUS] = {"FOCUS", NULL},
    [RFX_PROGRAM_OCCLUSION] = {"OCCLUSION", NULL},
    [RFX_PROGRAM_BLUR_OCCLUSION] = {"BLUR_OCCLUSION", NULL},
    [RFX_PROGRAM_BLOOM_DOWNSAMPLE] = {"BLOOM_DOWNSAMPLE", NULL},
    [RFX_PROGRAM_BLOOM_UPSAMPLE] = {"BLOOM_UPSAMPLE", NULL},
    [RFX_PROGRAM_ENCODE] = {"ENCODE", NULL},
};

enum { LOG_SIZE = 512 };

static void attach(const rfx_gl *gl, GLuint program, GLenum kind, const char *stage,
                   unsigned features, char log[LOG_SIZE])
{
    const rfx_text head = rfx_text_format(
        "#version 450 core\n#define STAGE_%s\n#define FEATURES %u\n", stage, features);
    const char *parts[] = {head.chars, SOURCE};
    const GLuint shader = gl->glCreateShader(kind);
    gl->glShaderSource(shader, RFX_COUNT(parts), parts, NULL);
    gl->glCompileShader(shader);
    if (!log[0])
        gl->glGetShaderInfoLog(shader, LOG_SIZE, NULL, log);
    gl->glAttachShader(program, shader);
    gl->glDeleteShader(shader);
}

bool rfx_program_use(const rfx_gl *gl, rfx_programs *programs, rfx_program program,
                     unsigned features, rfx_error *error)
{
    if (!programs->names[features][program]) {
        const char *stage = STAGES[program].stage, *vertex_stage = STAGES[program].vertex_stage;
        const GLuint name = gl->glCreateProgram();
        char log[LOG_SIZE] = "";
        attach(gl, name, vertex_stage ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, stage, features,
               log);
        if (vertex_stage)
            attach(gl, name, GL_VERTEX_SHADER, vertex_stage, features, log);
        gl->glLinkProgram(name);
        GLint linked = 0;
        gl->glGetProgramiv(name, GL_LINK_STATUS, &linked);
        if (!linked)
            return rfx_fail(error, "the GPU's driver refuses the shader %s: %s", stage, log);
        programs->names[features][program] = name;
    }
    gl->glUseProgram(programs->names[features][program]);
    return true;
}
