# One test for each file, so that ctest runs them side by side.
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
file(GLOB SUITES CONFIGURE_DEPENDS test_*.py)
foreach(source ${SUITES})
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "cli_\\1" suite ${source})
    add_test(NAME ${suite} COMMAND ${PYTEST} ${source} --basetemp ${CMAKE_CURRENT_BINARY_DIR}/${suite})
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600 ENVIRONMENT
        "RFX_BUILD=${PROJECT_BINARY_DIR};RFX_SANITIZE=${RFX_SANITIZE};PYTHONDONTWRITEBYTECODE=1")
endforeach()
