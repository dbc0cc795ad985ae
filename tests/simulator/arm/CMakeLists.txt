# The simulator alone, and those of its tests that need no toolkit. `run` builds this for Arm.
cmake_minimum_required(VERSION 3.22)
project(warplab_on_arm LANGUAGES CXX)

get_filename_component(root ../../.. ABSOLUTE)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(WARPLAB_UNITY ON)
include_directories(${root})
add_compile_options(-fsigned-char -Wall -Wextra -Wno-unknown-pragmas -Wno-psabi -Werror)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
set(WARPLAB_YAML_TARGET yaml-cpp)
add_library(warplab_cuda_headers INTERFACE)
target_include_directories(warplab_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

include(${root}/cmake/Sources.cmake)
add_subdirectory(${root}/simulator simulator)

set(tests checks/happens_before checks/race_screen engine/fast_path isa/instructions library
  model/block_scheduler model/caches model/register_banks model/sm)
list(TRANSFORM tests REPLACE ".+" "../\\0_test.cpp")
add_executable(simulator_tests ${tests} ${root}/harness/support/files.cpp)
set_target_properties(simulator_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(simulator_tests PRIVATE WARPLAB_TESTS="${root}/tests/simulator")
target_link_libraries(simulator_tests PRIVATE warplab_simulation GTest::gtest_main)
