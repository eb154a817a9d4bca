# `cmake --install`: the libraries, their public headers, and a package for find_package(gambol).

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gambol)

get_property(modules GLOBAL PROPERTY GAMBOL_MODULES)
set(GAMBOL_MODULE_FACTS "set(_gambol_modules ${modules})\n")
foreach(module IN LISTS modules)
  # An export set for each, so that a program that asks for one module needs nothing of those above it.
  install(TARGETS gambol_${module} EXPORT gambol_${module} ARCHIVE COMPONENT library)
  install(EXPORT gambol_${module} NAMESPACE gambol:: DESTINATION ${package_folder} COMPONENT library)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/gambol/${module} DESTINATION include/gambol COMPONENT library
          FILES_MATCHING PATTERN "*.h" PATTERN detail EXCLUDE PATTERN formats EXCLUDE)

  # What it needs is read from what it links, so a new module or library edits nothing here.
  get_target_property(links gambol_${module} LINK_LIBRARIES)
  set(below "")
  set(packages "")
  foreach(link IN LISTS links)
    if(link MATCHES "^gambol::(.+)$")
      list(APPEND below ${CMAKE_MATCH_1})
    elseif(link MATCHES "^([A-Za-z0-9_]+)::[A-Za-z0-9_]+$")
      list(APPEND packages ${CMAKE_MATCH_1})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES packages)
  string(APPEND GAMBOL_MODULE_FACTS "set(_gambol_${module}_modules ${below})\n"
                                    "set(_gambol_${module}_packages ${packages})\n")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/gambolConfig.cmake.in ${PROJECT_BINARY_DIR}/package/gambolConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/gambolConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT library)
