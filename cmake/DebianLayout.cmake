# CPack runs this on the staged files. Debian compresses manuals, and its zsh looks in a folder of its own.
set(share ${CPACK_TEMPORARY_DIRECTORY}/runtime/usr/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/assize.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

# Each package has its licence where Debian looks for one.
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  string(TOUPPER ${component} key)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/../LICENSE
    ${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share/doc/${CPACK_DEBIAN_${key}_PACKAGE_NAME}/copyright COPYONLY)
endforeach()
