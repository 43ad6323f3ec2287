# Shares no code with librasterfx, so that agreement between the two means something.
add_executable(gl_mirage
    gl_mirage.c canvas.c material.c mesh.c pose.c renderer.c settings.c shaders.c)
target_link_libraries(gl_mirage PRIVATE headless_gl gltf_writer PkgConfig::ASSIMP PkgConfig::STB m)

add_executable(make_scene make_scene.c surface.c)
target_link_libraries(make_scene PRIVATE gltf_writer m)
