add_executable(paint_samples
    paint/bg.c
    paint/canvas.c
    paint/cells.c
    paint/city.c
    paint/dusk.c
    paint/lava.c
    paint/logo.c
    paint/main.c
    paint/night/buildings.c
    paint/night/clouds.c
    paint/night/hills.c
    paint/night/night.c
    paint/night/peaks.c
    paint/night/sky.c
    paint/night/stencil.c
    paint/night/trees.c
    paint/noise.c
    paint/rings.c
    paint/road.c
    paint/ship.c
    paint/stage.c
    paint/stars.c
    paint/track.c)
target_link_libraries(paint_samples PRIVATE PkgConfig::STB m)

add_executable(make_theme tune/main.c tune/score.c tune/voices.c)

# tests/reference writes its scenes with this too.
add_library(gltf_writer STATIC gltf/geometry.c gltf/glb.c)
target_include_directories(gltf_writer PUBLIC .)
target_link_libraries(gltf_writer PRIVATE PkgConfig::STB m)

pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
add_executable(make_walker
    walker/figure.c
    walker/footsteps.c
    walker/loft.c
    walker/main.c
    walker/motion.c
    walker/skeleton.c)
target_link_libraries(make_walker PRIVATE gltf_writer PkgConfig::SLEEF m)
