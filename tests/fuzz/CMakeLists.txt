# cases/ holds each target's seeds, and every input that ever made it fail.
foreach(target values films scenes hash_lists metadata bitmap_fonts sprite_sheets string_tables text luts palettes models)
    add_executable(fuzz_${target} ${target}.c)
    target_link_libraries(fuzz_${target} PRIVATE rasterfx_static rfx_core PkgConfig::CODECS PkgConfig::TEXT)
    if(RFX_FUZZ)
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${target} PRIVATE replay.c)
    endif()
    file(GLOB cases CONFIGURE_DEPENDS cases/${target}/*)
    add_test(NAME fuzz_${target} COMMAND fuzz_${target} ${cases}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/samples)
    set_tests_properties(fuzz_${target} PROPERTIES TIMEOUT 60)
endforeach()
