pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL
                  libavcodec libavformat libavutil libswscale libswresample libdeflate imagequant libexif lcms2
                  libjpeg libtiff-4 libwebp libwebpdemux libheif libebur128)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1 sleef libxxhash)
find_library(CSV_LIBRARY csv REQUIRED) # it has no pkg-config file
pkg_check_modules(SCENES REQUIRED IMPORTED_TARGET GLOBAL assimp jansson)
pkg_check_modules(TEXT REQUIRED IMPORTED_TARGET GLOBAL harfbuzz>=4 fribidi>=1 libunibreak fontconfig)
# glibc has iconv, but GNU libiconv's header hides glibc's if it lies beside another library's.
find_library(ICONV_LIBRARY iconv HINTS ${CODECS_LIBRARY_DIRS} ${BASE_LIBRARY_DIRS} ${SCENES_LIBRARY_DIRS}
             ${TEXT_LIBRARY_DIRS})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(SIMD_LEVELS AVX2 AVX512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(SIMD_LEVELS NEON)
endif()
set(AVX2_FLAGS -mavx2)
set(AVX512_FLAGS -mavx512bw -mavx512dq -mavx512vbmi)

# Builds `sources` once for each instruction set in `levels`, and lists the objects in `result`.
function(build_per_level result levels sources)
    foreach(level ${levels})
        set(target ${result}_${level})
        add_library(${target} OBJECT ${sources})
        target_include_directories(${target} PRIVATE . include)
        target_compile_definitions(${target} PRIVATE RFX_SIMD_${level})
        target_compile_options(${target} PRIVATE ${${level}_FLAGS})
        list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endforeach()
    set(${result} ${objects} PARENT_SCOPE)
endfunction()

# What needs no codec or importer, so that its tests link without them.
file(GLOB CORE_SOURCES CONFIGURE_DEPENDS base/*.c param/*.c image/*.c)
list(FILTER CORE_SOURCES EXCLUDE REGEX "_simd\\.c$")
build_per_level(KERNELS "${SIMD_LEVELS}" image/kernels_simd.c)
build_per_level(FILTERS "C;${SIMD_LEVELS}" "image/boxes_simd.c;image/taps_simd.c;image/gaussian_simd.c")
add_library(rfx_core STATIC ${CORE_SOURCES} ${KERNELS} ${FILTERS})
target_include_directories(rfx_core PUBLIC . include)
target_link_libraries(rfx_core PUBLIC Threads::Threads PkgConfig::BASE ${CSV_LIBRARY} m
                      $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)

file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS *.c)
list(FILTER SOURCES EXCLUDE REGEX "/lib/(base|param|image)/[^/]*$")
include(CheckIncludeFiles)
check_include_files("EGL/egl.h;GL/glcorearb.h" RFX_GPU)
if(RFX_GPU)
    list(FILTER SOURCES EXCLUDE REGEX "/gpu/unavailable\\.c$")
    file(GLOB_RECURSE SHADERS CONFIGURE_DEPENDS *.glsl)
    add_custom_command(OUTPUT shaders.glsl.inc shaders.glsl DEPENDS ${SHADERS} scene/gpu/embed.cmake
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=shaders.glsl -P ${CMAKE_CURRENT_SOURCE_DIR}/scene/gpu/embed.cmake)
    list(APPEND SOURCES shaders.glsl.inc)
else()
    list(FILTER SOURCES EXCLUDE REGEX "/scene/gpu/[^/]*$")
    list(APPEND SOURCES scene/gpu/unavailable.c)
endif()
# builtin.c includes the built-in font's source as a list of bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS text/bitmap/arcade.txt)
file(READ text/bitmap/arcade.txt ARCADE_FONT HEX)
string(REGEX REPLACE "(..)" "0x\\1," ARCADE_FONT ${ARCADE_FONT})
file(GENERATE OUTPUT arcade.txt.inc CONTENT "${ARCADE_FONT}0\n")
set(RASTER_SOURCES ${SOURCES})
list(FILTER RASTER_SOURCES INCLUDE REGEX "_simd\\.c$")
list(REMOVE_ITEM SOURCES ${RASTER_SOURCES})
build_per_level(RASTER "C;${SIMD_LEVELS}" "${RASTER_SOURCES}")
foreach(level C ${SIMD_LEVELS})
    target_link_libraries(RASTER_${level} PRIVATE PkgConfig::CODECS PkgConfig::SCENES)
endforeach()
add_library(rfx_objects OBJECT ${SOURCES})
target_compile_definitions(rfx_objects PRIVATE RFX_VERSION="${PROJECT_VERSION}")
target_include_directories(rfx_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rfx_objects PUBLIC rfx_core PkgConfig::CODECS PkgConfig::SCENES PkgConfig::STB
                      PkgConfig::TEXT ${CMAKE_DL_LIBS})

# Both show their users only the public header. The command links the static one.
add_library(rasterfx_static STATIC ${RASTER})
add_library(rasterfx_shared SHARED ${RASTER})
foreach(library rasterfx_static rasterfx_shared)
    target_link_libraries(${library} PRIVATE rfx_objects)
    target_include_directories(${library} INTERFACE
                               $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endforeach()
# Before 1.0, a minor release may enlarge a struct that callers allocate, so it has its own soname.
set_target_properties(rasterfx_shared PROPERTIES OUTPUT_NAME rasterfx EXPORT_NAME rasterfx
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      PUBLIC_HEADER include/rasterfx.h)
install(TARGETS rasterfx_shared EXPORT rasterfx INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
