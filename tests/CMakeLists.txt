pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(GL REQUIRED IMPORTED_TARGET egl opengl)

include_directories(.)
# Tests mix sizes and counts freely, and cmocka hands each a state that none needs.
add_compile_options(-Wno-conversion -Wno-sign-conversion -Wno-unused-parameter)
add_compile_definitions(SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")

add_library(harness STATIC support/harness.c)
target_link_libraries(harness PUBLIC rasterfx_static PkgConfig::CMOCKA PkgConfig::STB m)
add_library(headless_gl STATIC support/gl.c)
target_link_libraries(headless_gl PUBLIC PkgConfig::GL)

file(GLOB SUITES CONFIGURE_DEPENDS *.c)
foreach(source ${SUITES})
    get_filename_component(suite ${source} NAME_WE)
    add_executable(test_${suite} ${source})
    target_link_libraries(test_${suite} PRIVATE harness)
    add_test(NAME ${suite} COMMAND test_${suite})
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600)
endforeach()

add_executable(check_kernels kernels/check_kernels.c)
target_link_libraries(check_kernels PRIVATE rfx_core)
add_test(NAME kernels COMMAND check_kernels)

# On x86, the NEON kernels are cross-built and run under an emulator.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64" AND NOT RFX_SANITIZE)
    find_program(ARM_COMPILER aarch64-linux-gnu-gcc REQUIRED)
    find_program(ARM_EMULATOR qemu-aarch64 REQUIRED)
    set(LIB ${PROJECT_SOURCE_DIR}/lib)
    file(GLOB CORE CONFIGURE_DEPENDS ${LIB}/base/*.c ${LIB}/kernel/*.c)
    file(GLOB CORE_HEADERS CONFIGURE_DEPENDS ${LIB}/base/*.h ${LIB}/kernel/*.h support/*.h)
    add_custom_command(
        OUTPUT check_kernels_arm
        COMMAND ${ARM_COMPILER} -std=c11 -O2 -static -Wall -Wextra -Werror ${RFX_EXACT_FLAGS}
                -D_GNU_SOURCE -DRFX_SIMD_NEON -I${LIB} -I${LIB}/include
                -I${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/kernels/check_kernels.c
                ${CORE} -lm -pthread -o check_kernels_arm
        DEPENDS kernels/check_kernels.c ${CORE} ${CORE_HEADERS})
    add_custom_target(arm_kernels ALL DEPENDS check_kernels_arm)
    add_test(NAME kernels_neon COMMAND ${ARM_EMULATOR} ./check_kernels_arm neon)
endif()

add_subdirectory(reference)

add_executable(gl_effects bench/gl_effects.c)
target_link_libraries(gl_effects PRIVATE headless_gl PkgConfig::STB)
add_executable(encoder_alone bench/encoder_alone.c)
target_link_libraries(encoder_alone PRIVATE rasterfx_static rfx_core PkgConfig::CODECS)
