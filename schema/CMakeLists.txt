add_executable(write_schema write_schema.c)
target_link_libraries(write_schema PRIVATE rasterfx_static rfx_core PkgConfig::CODECS PkgConfig::SCENES PkgConfig::TEXT)

# `cmake --build build --target schema` rewrites the committed files.
add_custom_target(schema COMMAND write_schema film > film.schema.json
                  COMMAND write_schema batch > batch.schema.json
                  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
