pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
                  libavcodec libavformat libavutil libdeflate imagequant libexif lcms2)
pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(SIMD_LEVELS AVX2 AVX512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(SIMD_LEVELS NEON)
endif()
set(AVX2_FLAGS -mavx2)
set(AVX512_FLAGS -mavx512bw -mavx512dq -mavx512vbmi)

# Adds `sources` to `target` once for each instruction set in `levels`.
function(build_per_level target levels sources)
    foreach(level ${levels})
        add_library(${target}_${level} OBJECT ${sources})
        target_include_directories(${target}_${level} PRIVATE . include)
        target_compile_definitions(${target}_${level} PRIVATE RFX_SIMD_${level})
        target_compile_options(${target}_${level} PRIVATE ${${level}_FLAGS})
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${level}>)
    endforeach()
endfunction()

# What needs nothing but the C library, so that its tests run anywhere.
file(GLOB CORE_SOURCES CONFIGURE_DEPENDS base/*.c kernel/*.c)
list(FILTER CORE_SOURCES EXCLUDE REGEX "_simd\\.c$")
add_library(rfx_core STATIC ${CORE_SOURCES})
target_include_directories(rfx_core PUBLIC . include)
target_link_libraries(rfx_core PUBLIC Threads::Threads m)
build_per_level(rfx_core "${SIMD_LEVELS}" kernel/kernels_simd.c)

file(GLOB SOURCES CONFIGURE_DEPENDS effect/*.c film/*.c input/*.c output/*.c)
add_library(rfx_objects OBJECT ${SOURCES})
target_compile_definitions(rfx_objects PRIVATE RFX_VERSION="${PROJECT_VERSION}")
target_link_libraries(rfx_objects PUBLIC rfx_core PkgConfig::CODECS PkgConfig::SLEEF PkgConfig::STB)

# Both show their users only the public header. The command links the static one.
add_library(rasterfx_static STATIC)
add_library(rasterfx_shared SHARED)
foreach(library rasterfx_static rasterfx_shared)
    target_link_libraries(${library} PRIVATE rfx_objects)
    target_include_directories(${library} INTERFACE include)
endforeach()
set_target_properties(rasterfx_shared PROPERTIES OUTPUT_NAME rasterfx VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} PUBLIC_HEADER include/rasterfx.h)
install(TARGETS rasterfx_shared)
