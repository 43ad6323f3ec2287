# The command must succeed, and print what ../pins/`pins`.txt holds.
function(add_pinned_test name pins)
    add_test(NAME ${name} COMMAND bash -o pipefail -c [["$@" | diff "$0" -]]
             ${CMAKE_CURRENT_SOURCE_DIR}/../pins/${pins}.txt ${ARGN})
endfunction()

set(PROGRAMS check_kernels check_rasterizer print_effects)
foreach(program ${PROGRAMS})
    add_executable(${program} ${program}.c)
    target_link_libraries(${program} PRIVATE rasterfx_static rfx_core)
endforeach()
add_test(NAME kernels COMMAND check_kernels)
add_pinned_test(pinned_rasterizer rasterizer ./check_rasterizer)
add_pinned_test(pinned_effects effects ./print_effects)

option(RFX_CROSS_NEON "On x86, also cross-build the NEON code and test it under qemu" OFF)
if(RFX_CROSS_NEON AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
    find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
    set(LIB ${PROJECT_SOURCE_DIR}/lib)
    set(HERE ${CMAKE_CURRENT_SOURCE_DIR})
    set(COMPILE ${ARM_COMPILER} -std=c11 -O2 -Wall -Wextra -Werror ${RFX_EXACT_FLAGS} -D_GNU_SOURCE
                -I${LIB} -I${LIB}/include -I${HERE}/.. -I${HERE}/libm_sleef)
    file(GLOB_RECURSE HEADERS CONFIGURE_DEPENDS ${LIB}/*.h ${LIB}/*.glsl ../support/*.h require.h)
    file(GLOB RASTER_STAGES CONFIGURE_DEPENDS ${LIB}/scene/*/*_simd.c ${LIB}/image/footprint_simd.c
         ${LIB}/image/gaussian_simd.c)
    file(GLOB SOURCES CONFIGURE_DEPENDS ${LIB}/base/*.c ${LIB}/param/*.c ${LIB}/image/*.c ${LIB}/scene/raster/*.c
         ${LIB}/scene/maths/*.c ${LIB}/scene/shading/*.c ${LIB}/scene/model/*.c
         ${LIB}/scene/postprocess/*.c ${LIB}/effect/*.c)
    list(FILTER SOURCES EXCLUDE REGEX "param/(yaml|value|settings)|base/(file_info|folder_cache|path_conflicts|pattern)")
    list(FILTER SOURCES EXCLUDE REGEX "effect/(scanline_|spread|glow|shadow|outline|blur)")
    add_custom_command(
        OUTPUT arm.o
        COMMAND ${COMPILE} -r ${RASTER_STAGES} -o arm_c.o
        COMMAND ${COMPILE} -r -DRFX_SIMD_NEON ${SOURCES} arm_c.o -o arm.o
        DEPENDS ${SOURCES} ${HEADERS})
    add_custom_target(arm_library DEPENDS arm.o)
    foreach(program ${PROGRAMS})
        # Only the effects' rows are called, so their nodes need not link.
        add_custom_command(
            OUTPUT ${program}_arm
            COMMAND ${COMPILE} -static ${HERE}/${program}.c arm.o -lm -pthread -o ${program}_arm
                    -Wl,--defsym,rfx_scanline_create=0,--defsym,rfx_scanline_inherit=0
            DEPENDS ${program}.c arm_library arm.o)
        add_custom_target(arm_${program} ALL DEPENDS ${program}_arm)
    endforeach()
    add_test(NAME kernels_neon COMMAND ${ARM_EMULATOR} ./check_kernels_arm neon)
    add_pinned_test(pinned_rasterizer_neon rasterizer ${ARM_EMULATOR} ./check_rasterizer_arm neon)
    add_pinned_test(pinned_effects_neon effects ${ARM_EMULATOR} ./print_effects_arm)
endif()
