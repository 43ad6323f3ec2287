add_executable(paint_samples
    paint/bg.c
    paint/canvas.c
    paint/cells.c
    paint/dusk.c
    paint/lava.c
    paint/main.c
    paint/noise.c
    paint/stars.c)
target_link_libraries(paint_samples PRIVATE PkgConfig::STB m)
