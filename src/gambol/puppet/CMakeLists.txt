find_package(Boost 1.74 REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)
gambol_module(puppet PUBLIC gambol::rig gambol::draw
              PRIVATE gambol::edit gambol::io gambol::tasks $<BUILD_INTERFACE:Boost::headers> nlohmann_json::nlohmann_json)

# OpenCV's own package file comes only with all of its modules, and imgcodecs alone loads 140 libraries.
find_path(GAMBOL_OPENCV_HEADERS opencv2/photo.hpp PATH_SUFFIXES opencv4 REQUIRED)
target_include_directories(gambol_puppet SYSTEM PRIVATE ${GAMBOL_OPENCV_HEADERS})
foreach(library opencv_photo opencv_imgproc opencv_core exif)
  find_library(GAMBOL_LIBRARY_${library} ${library} REQUIRED)
  target_link_libraries(gambol_puppet PRIVATE ${GAMBOL_LIBRARY_${library}})
endforeach()

include(wasm.cmake)
