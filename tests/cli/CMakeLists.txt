# One test for each file, so that ctest runs them side by side.
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
file(GLOB SUITES CONFIGURE_DEPENDS test_*.py)
foreach(source ${SUITES})
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "cli_\\1" suite ${source})
    add_test(NAME ${suite} COMMAND ${PYTEST} ${source} --basetemp ${CMAKE_CURRENT_BINARY_DIR}/${suite})
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT
        "RFX_BUILD=${PROJECT_BINARY_DIR};RFX_SANITIZE=${RFX_SANITIZE};PYTHONDONTWRITEBYTECODE=1")
endforeach()

# scripts/test leaves these out, to stay under five minutes on two cores. CI runs them.
set(SLOW cache diff_sound diff_times examples files gpu loudness moving opengl shards sound_cuts
    survival tuning video_damage video_seeking video_time)
list(TRANSFORM SLOW PREPEND cli_)
set_tests_properties(${SLOW} PROPERTIES LABELS slow)
