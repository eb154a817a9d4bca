find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)

# Each folder in formats/ defines `Format NAME_format()`. The list is made here, so a new format edits no other file.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/formats formats/*)
list(TRANSFORM folders REPLACE ".+" "GAMBOL_FORMAT(\\0)")
list(JOIN folders "\n" format_list)
file(CONFIGURE OUTPUT generated/format_list.inc CONTENT "${format_list}\n")

gambol_module(io PUBLIC gambol::rig PRIVATE gambol::tasks nlohmann_json::nlohmann_json ZLIB::ZLIB)
if(TARGET gambol::play)
  target_link_libraries(gambol_io PUBLIC gambol::play)
endif()
target_include_directories(gambol_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# A format that needs a library finds it and links it to gambol_io in a links.cmake of its own.
file(GLOB links CONFIGURE_DEPENDS formats/*/links.cmake)
foreach(file IN LISTS links)
  include(${file})
endforeach()
