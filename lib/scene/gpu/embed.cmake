# Joins the shaders' source into OUTPUT, and lists its bytes in OUTPUT.inc for programs.c.
set(source "")
foreach(name gpu/prelude shading/uniforms gpu/records gpu/memory shading/maths shading/lens
        shading/bend shading/mirage shading/shadow shading/sky shading/look shading/water
        ../image/pyramid shading/postprocess shading/focus shading/texture gpu/maps shading/material gpu/surface gpu/stages)
    file(READ ${CMAKE_CURRENT_LIST_DIR}/../${name}.glsl text)
    string(APPEND source "${text}")
endforeach()
file(WRITE ${OUTPUT} "${source}")
string(HEX "${source}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(WRITE ${OUTPUT}.inc "${bytes}0\n")
