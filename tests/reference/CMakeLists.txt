# Shares no code with the library, so that agreement between the two means something.
add_executable(gl_mirage
    gl_mirage.c canvas.c material.c mesh.c pose.c renderer.c settings.c shaders.c)
target_link_libraries(gl_mirage PRIVATE headless_gl PkgConfig::ASSIMP PkgConfig::STB m)

add_executable(make_scene make_scene.c glb.c surface.c)
target_link_libraries(make_scene PRIVATE PkgConfig::STB m)
