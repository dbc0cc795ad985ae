# The project's own tests. None reads a student's file in labs/, or needs a GPU.
include(GoogleTest)

get_property(lab_tests GLOBAL PROPERTY WARPLAB_LAB_TESTS)
add_executable(warplab_tests main.cpp)
target_link_libraries(warplab_tests PRIVATE warplab_grader warplab_simulation warplab_cuda_headers
  ${lab_tests})
target_compile_definitions(warplab_tests PRIVATE
  WARPLAB_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/simulator"
  WARPLAB_GOLDEN="${CMAKE_CURRENT_SOURCE_DIR}/golden"
  WARPLAB_CMAKE="${CMAKE_COMMAND}"
  WARPLAB_CPACK="${CMAKE_CPACK_COMMAND}"
  WARPLAB_CTEST="${CMAKE_CTEST_COMMAND}")
target_compile_options(warplab_tests PRIVATE -O0)

add_dependencies(warplab_tests warplab_course)

warplab_add_sources(warplab_tests *_test.cpp)

# For the tests that add examples/new_lab to a copy of the course. An instructor may have done so.
if(NOT TARGET lab99_judge)
  warplab_add_judge(lab99 ${PROJECT_SOURCE_DIR}/examples/new_lab/labs/99_scaling)
endif()
add_executable(grader_with_new_lab)
target_link_libraries(grader_with_new_lab PRIVATE warplab_command_line lab99_tests)
add_dependencies(warplab_tests grader_with_new_lab lab99_judge)
file(CONFIGURE OUTPUT same_tools.cmake CONTENT [[
set(CMAKE_GENERATOR "@CMAKE_GENERATOR@" CACHE INTERNAL "")
set(CMAKE_CXX_COMPILER "@CMAKE_CXX_COMPILER@" CACHE FILEPATH "")
set(CMAKE_CUDA_COMPILER "@CMAKE_CUDA_COMPILER@" CACHE FILEPATH "")
set(CMAKE_PREFIX_PATH "@CMAKE_PREFIX_PATH@" CACHE PATH "")
]] @ONLY)

# No test can run these, so they are at least compiled.
file(GLOB_RECURSE benchmarks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/benchmarks/*.cu
  ${PROJECT_SOURCE_DIR}/cards/*.cu)
list(FILTER benchmarks EXCLUDE REGEX "/benchmarks/solutions/")  # the grader builds those
add_library(warplab_benchmarks OBJECT ${benchmarks})
target_compile_options(warplab_benchmarks PRIVATE -arch=sm_90)

gtest_discover_tests(warplab_tests DISCOVERY_TIMEOUT 60 PROPERTIES LABELS self TIMEOUT 600)

foreach(vectors baseline avx2)
  add_test(NAME FastPath.With.${vectors} COMMAND warplab_tests --gtest_filter=FastPath.*)
  set_tests_properties(FastPath.With.${vectors} PROPERTIES
    LABELS self TIMEOUT 120 ENVIRONMENT WARPLAB_SIM_VECTORS=${vectors})
endforeach()

# Each test_ function of this script is a test.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/scripts/setup_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\)")
foreach(definition ${definitions})
  string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${definition}")
  add_test(NAME Setup.${name} COMMAND bash ${script} test_${name})
  set_tests_properties(Setup.${name} PROPERTIES LABELS self TIMEOUT 120 SKIP_RETURN_CODE 77)
endforeach()
