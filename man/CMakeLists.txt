add_executable(fill_man_page fill_man_page.c)
target_link_libraries(fill_man_page PRIVATE cli_tables)

# `cmake --build build --target man` rewrites the committed page.
add_custom_target(man COMMAND fill_man_page < rasterfx.1.in > rasterfx.1
                  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
