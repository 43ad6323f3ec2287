include(CMakePackageConfigHelpers)

set(PACKAGE_FOLDER ${CMAKE_INSTALL_LIBDIR}/cmake/rasterfx)
install(EXPORT rasterfx FILE rasterfxConfig.cmake NAMESPACE rasterfx:: DESTINATION ${PACKAGE_FOLDER})
write_basic_package_version_file(rasterfxConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rasterfxConfigVersion.cmake DESTINATION ${PACKAGE_FOLDER})

# Relative, so that it holds under any --prefix.
file(RELATIVE_PATH PREFIX_FROM_PC /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(rasterfx.pc.in rasterfx.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rasterfx.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ../man/rasterfx.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
file(GLOB SAMPLES ../samples/*.png ../samples/*.glb ../samples/*.wav ../samples/*.yaml ../samples/*.csv)
install(FILES ${SAMPLES} DESTINATION ${CMAKE_INSTALL_DATADIR}/rasterfx/samples)
install(FILES ../schema/film.schema.json ../schema/batch.schema.json
        DESTINATION ${CMAKE_INSTALL_DATADIR}/rasterfx/schema)
install(FILES ../LICENSE ../CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The rasterfx project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Two packages, so that a server needs no SDL.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME rasterfx)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS rasterfx-preview)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS libegl1)
set(CPACK_DEBIAN_PREVIEW_PACKAGE_DEPENDS "rasterfx (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PREVIEW_DESCRIPTION "This is the window that rasterfx --preview opens.")
include(CPack)
