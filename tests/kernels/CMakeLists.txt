set(CHECKS kernels rasterizer)
foreach(check ${CHECKS})
    add_executable(check_${check} check_${check}.c)
    target_link_libraries(check_${check} PRIVATE rasterfx_static rfx_core)
    add_test(NAME ${check} COMMAND check_${check})
endforeach()

# On x86, the NEON code is cross-built and run under an emulator.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64" AND NOT RFX_SANITIZE)
    find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
    find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
    set(LIB ${PROJECT_SOURCE_DIR}/lib)
    set(HERE ${CMAKE_CURRENT_SOURCE_DIR})
    set(COMPILE ${ARM_COMPILER} -std=c11 -O2 -Wall -Wextra -Werror ${RFX_EXACT_FLAGS} -D_GNU_SOURCE
                -I${LIB} -I${LIB}/include -I${HERE}/.. -I${HERE}/libm_sleef)
    file(GLOB_RECURSE HEADERS CONFIGURE_DEPENDS ${LIB}/*.h ${LIB}/*.glsl ../support/*.h)
    file(GLOB RASTER_STAGES CONFIGURE_DEPENDS ${LIB}/scene/*/*_simd.c)
    file(GLOB SOURCES CONFIGURE_DEPENDS ${LIB}/base/*.c ${LIB}/kernel/*.c ${LIB}/scene/raster/*.c
         ${LIB}/scene/shading/*.c ${LIB}/scene/cluster.c ${LIB}/scene/texture.c ${LIB}/scene/vector.c
         ${LIB}/scene/plane.c ${LIB}/scene/post/*.c)
    list(FILTER SOURCES EXCLUDE REGEX "base/(yaml|keyframes)")
    add_custom_command(
        OUTPUT arm.o
        COMMAND ${COMPILE} -r ${RASTER_STAGES} -o arm_c.o
        COMMAND ${COMPILE} -r -DRFX_SIMD_NEON ${SOURCES} arm_c.o -o arm.o
        DEPENDS ${SOURCES} ${HEADERS})
    add_custom_target(arm_library DEPENDS arm.o)
    foreach(check ${CHECKS})
        add_custom_command(
            OUTPUT check_${check}_arm
            COMMAND ${COMPILE} -static ${HERE}/check_${check}.c arm.o -lm -pthread -o check_${check}_arm
            DEPENDS check_${check}.c arm_library arm.o)
        add_custom_target(arm_${check} ALL DEPENDS check_${check}_arm)
        add_test(NAME ${check}_neon COMMAND ${ARM_EMULATOR} ./check_${check}_arm neon)
    endforeach()
endif()
