# The generators of the man page and the completions share these.
add_library(cli_tables STATIC arguments.c describe.c text.c)
target_include_directories(cli_tables INTERFACE .)
target_link_libraries(cli_tables PUBLIC rasterfx_static)

add_executable(rasterfx main.c batch.c destinations.c diff.c help.c info.c interrupt.c join.c list.c
               progress.c render.c report.c)
target_link_libraries(rasterfx PRIVATE cli_tables)
set_target_properties(rasterfx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS rasterfx)
