# The preview, and the generators of the man page and the completions, share these.
add_library(cli_tables STATIC arguments.c describe.c job.c text.c)
target_include_directories(cli_tables INTERFACE .)
target_link_libraries(cli_tables PUBLIC rasterfx_static)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(rasterfx main.c batch.c destinations.c diff.c help.c info.c interrupt.c join.c launch.c
               list.c progress.c render.c report.c)
target_link_libraries(rasterfx PRIVATE cli_tables)
install(TARGETS rasterfx)

pkg_check_modules(SDL IMPORTED_TARGET sdl2>=2.0.18)
if(SDL_FOUND AND CMAKE_SYSTEM_NAME STREQUAL Linux)
    file(GLOB PREVIEW_SOURCES CONFIGURE_DEPENDS preview/*.c)
    add_executable(rasterfx-preview ${PREVIEW_SOURCES})
    target_link_libraries(rasterfx-preview PRIVATE cli_tables PkgConfig::SDL)
    # SDL.h would include every SIMD header, which is slow to compile.
    target_compile_definitions(rasterfx-preview PRIVATE SDL_DISABLE_IMMINTRIN_H)
    install(TARGETS rasterfx-preview COMPONENT preview)
else()
    message(STATUS "Leaving out --preview, which needs Linux and SDL 2.0.18 or later")
endif()
