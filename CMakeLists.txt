cmake_minimum_required(VERSION 3.22)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "Build in a folder of its own: run ./grade, or cmake --preset default. "
                      "First delete the CMakeCache.txt and CMakeFiles that this attempt left.")
endif()

project(warplab VERSION 0.1.0 LANGUAGES CXX)

option(WARPLAB_WERROR "Treat warnings in the project's own code as errors" OFF)
option(WARPLAB_UNITY "Compile each folder as one unit: a quicker first build, but slower edits" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Sources.cmake)
include(cmake/Install.cmake)

enable_testing()
configure_file(cmake/CTestCustom.cmake.in CTestCustom.cmake @ONLY)

add_subdirectory(simulator)
add_subdirectory(harness)
add_subdirectory(grader)
include(cmake/Labs.cmake)
warplab_install_course()
include(cmake/Editors.cmake)
# The students' copy has no tests of the project's own.
if(EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  add_subdirectory(tests)
  # For benchmarks/corpus/fit.
  add_executable(warplab_fit benchmarks/corpus/fit.cpp)
  target_link_libraries(warplab_fit PRIVATE warplab_harness warplab_simulation)
endif()
