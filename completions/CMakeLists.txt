add_executable(write_completions write_completions.c)
target_link_libraries(write_completions PRIVATE cli_tables)

function(add_completions shell file folder)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/${file})
    add_custom_command(OUTPUT ${file} COMMAND write_completions ${shell} > ${file}
                       DEPENDS write_completions)
    add_custom_target(${shell}_completions ALL DEPENDS ${file})
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder})
endfunction()

add_completions(bash rasterfx bash-completion/completions)
add_completions(zsh _rasterfx zsh/vendor-completions)
add_completions(fish rasterfx.fish fish/vendor_completions.d)
