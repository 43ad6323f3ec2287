pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(GL REQUIRED IMPORTED_TARGET egl opengl)

include_directories(.)
# Tests mix sizes and counts freely, and cmocka hands each a state that none needs.
add_compile_options(-Wno-conversion -Wno-sign-conversion -Wno-unused-parameter)
add_compile_definitions(SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(harness STATIC support/harness.c)
target_link_libraries(harness PUBLIC rasterfx_static PkgConfig::CMOCKA)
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

add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(kernels)
add_subdirectory(reference)

add_executable(gl_effects bench/gl_effects.c)
target_link_libraries(gl_effects PRIVATE headless_gl PkgConfig::STB)
add_executable(encoder_alone bench/encoder_alone.c)
target_link_libraries(encoder_alone PRIVATE rasterfx_static rfx_core PkgConfig::CODECS)
add_executable(through_library bench/through_library.c)
target_link_libraries(through_library PRIVATE rasterfx_static)
