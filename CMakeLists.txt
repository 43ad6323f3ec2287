cmake_minimum_required(VERSION 3.18)
project(rasterfx VERSION 0.1.0 LANGUAGES C)

option(RFX_TESTS "Build the tests, the benchmarks' peers and the sample painter" OFF)
option(RFX_STRICT "Treat compiler warnings as errors" OFF)
option(RFX_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds differently, and only some machines have one.
set(RFX_EXACT_FLAGS -ffp-contract=off -fno-math-errno)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(${RFX_EXACT_FLAGS} -Wall -Wextra)
if(RFX_STRICT)
    add_compile_options(-Wconversion -Wshadow -Wpedantic -Wstrict-prototypes -Wmissing-prototypes
                        -Wformat=2 -Wundef -Wvla -Werror)
endif()
if(RFX_SANITIZE)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

add_subdirectory(lib)
add_subdirectory(cli)
if(RFX_TESTS)
    enable_testing()
    add_subdirectory(man)
    add_subdirectory(samples)
    add_subdirectory(schema)
    add_subdirectory(tests)
endif()

install(FILES man/rasterfx.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
file(GLOB SAMPLES samples/*.png samples/*.glb samples/*.wav samples/*.yaml)
install(FILES ${SAMPLES} DESTINATION ${CMAKE_INSTALL_DATADIR}/rasterfx/samples)
install(FILES schema/film.schema.json schema/batch.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/rasterfx/schema)
