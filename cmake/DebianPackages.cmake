# One .deb a component. scripts/package makes them.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The Assize maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME assize)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_RECOMMENDS openssh-client)
set(CPACK_DEBIAN_RUNTIME_PACKAGE_SUGGESTS assize-http)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION "The host, the plugin tool, the judges that need no network, and rubrics.")

set(CPACK_DEBIAN_HTTP_PACKAGE_NAME assize-http)
set(CPACK_DEBIAN_HTTP_PACKAGE_DEPENDS "assize (= ${PROJECT_VERSION}), ca-certificates")
set(CPACK_DEBIAN_HTTP_DESCRIPTION "The plugins that call a model over HTTP.")

set(CPACK_DEBIAN_DEV_PACKAGE_NAME assize-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "assize (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_DEV_PACKAGE_SUGGESTS "libsimdjson-dev, libcurl4-openssl-dev, libssl-dev")
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers, libraries and the CMake package for writing plugins.")

include(CPack)
