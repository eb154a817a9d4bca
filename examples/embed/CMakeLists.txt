# A program outside Gambol's tree. After `cmake --install build --prefix PREFIX`:
#   cmake -S examples/embed -B embed-build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build embed-build && embed-build/embed
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES CXX)

find_package(gambol 0.1 REQUIRED)

add_executable(embed main.cpp)
target_link_libraries(embed PRIVATE gambol::play)
