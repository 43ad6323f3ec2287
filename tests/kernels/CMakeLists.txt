# The command must succeed, and print what ../pins/`pins`.txt holds.
function(add_pinned_test name pins)
    add_test(NAME ${name} COMMAND bash -o pipefail -c [["$@" | diff "$0" -]]
             ${CMAKE_CURRENT_SOURCE_DIR}/../pins/${pins}.txt ${ARGN})
endfunction()

set(PROGRAMS check_kernels check_rasterizer check_screen_kernels print_effects)
foreach(program ${PROGRAMS})
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE rasterfx_static rfx_core)
endforeach()
add_test(NAME kernels COMMAND check_kernels)
add_test(NAME screen_kernels COMMAND check_screen_kernels)
add_pinned_test(pinned_rasterizer rasterizer ./check_rasterizer)
add_pinned_test(pinned_effects effects ./print_effects)

option(RFX_CROSS_NEON "On x86, also cross-build the NEON code and test it under qemu" OFF)
if(RFX_CROSS_NEON AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
    find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
    set(LIB ${PROJECT_SOURCE_DIR}/lib)
    set(HERE ${CMAKE_CURRENT_SOURCE_DIR})
    set(COMPILE ${ARM_COMPILER} -std=c11 -O2 -Wall -Wextra -Werror ${RFX_EXACT_FLAGS} -D_GNU_SOURCE
                -DXXH_INLINE_ALL -ffunction-sections -fdata-sections
                -I${LIB} -I${LIB}/include -I${HERE}/.. -I${HERE}/libm_sleef)
    file(GLOB_RECURSE HEADERS CONFIGURE_DEPENDS ${LIB}/*.h ${LIB}/*.glsl ../support/*.h require.h)
    file(GLOB RASTER_STAGES CONFIGURE_DEPENDS ${LIB}/scene/*/*_simd.c ${LIB}/image/boxes_simd.c
         ${LIB}/image/taps_simd.c ${LIB}/image/gaussian_simd.c ${LIB}/effect/*_simd.c)
    file(GLOB SOURCES CONFIGURE_DEPENDS ${LIB}/image/*.c ${LIB}/scene/raster/*.c
         ${LIB}/scene/maths/*.c ${LIB}/scene/shading/*.c ${LIB}/scene/model/*.c
         ${LIB}/scene/postprocess/*.c ${LIB}/effect/*_simd.c)
    foreach(source base/arena base/color base/error base/list base/map base/monitor base/noise base/path
            base/rational base/suggest base/text base/thread_pool
            scene/water param/formula param/formula_steps param/indices param/number param/param
            param/param_components param/param_store param/param_time
            effect/bands effect/colors effect/darius effect/earthbound effect/floor effect/gradius
            effect/haze effect/mode7 effect/road effect/scroll effect/twister effect/water effect/xexex)
        list(APPEND SOURCES ${LIB}/${source}.c)
    endforeach()
    add_custom_command(
        OUTPUT arm.o
        COMMAND ${COMPILE} -r ${RASTER_STAGES} -o arm_c.o
        COMMAND ${COMPILE} -r -DRFX_SIMD_NEON ${SOURCES} arm_c.o -o arm.o
        DEPENDS ${SOURCES} ${HEADERS})
    add_custom_target(arm_library DEPENDS arm.o)
    foreach(program ${PROGRAMS})
        # Only the effects' rows are called, so their nodes, and all else that is unused, need not link.
        add_custom_command(
            OUTPUT ${program}_arm
            COMMAND ${COMPILE} -static ${HERE}/${program}.c arm.o -lm -pthread -o ${program}_arm
                    -Wl,--gc-sections,--defsym,rfx_scanline_create=0,--defsym,rfx_scanline_inherit=0
            DEPENDS ${program}.c arm_library arm.o)
        add_custom_target(arm_${program} ALL DEPENDS ${program}_arm)
    endforeach()
    add_test(NAME kernels_neon COMMAND ${ARM_EMULATOR} ./check_kernels_arm neon)
    add_test(NAME screen_kernels_neon COMMAND ${ARM_EMULATOR} ./check_screen_kernels_arm)
    add_pinned_test(pinned_rasterizer_neon rasterizer ${ARM_EMULATOR} ./check_rasterizer_arm neon)
    add_pinned_test(pinned_effects_neon effects ${ARM_EMULATOR} ./print_effects_arm)
endif()
