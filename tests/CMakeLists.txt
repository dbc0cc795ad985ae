# The project's own tests. None reads a student's file in labs/, or needs a GPU.
include(GoogleTest)

add_executable(warplab_tests)
target_link_libraries(warplab_tests PRIVATE warplab_grader warplab_simulation warplab_cuda_headers
  warplab_exercise_tests GTest::gtest_main)
set_target_properties(warplab_tests PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(warplab_tests PRIVATE
  WARPLAB_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/simulator"
  WARPLAB_GOLDEN="${CMAKE_CURRENT_SOURCE_DIR}/golden"
  WARPLAB_CMAKE="${CMAKE_COMMAND}"
  WARPLAB_CPACK="${CMAKE_CPACK_COMMAND}"
  WARPLAB_CTEST="${CMAKE_CTEST_COMMAND}")
target_compile_options(warplab_tests PRIVATE -O0)

add_dependencies(warplab_tests warplab_course)

warplab_add_sources(warplab_tests *_test.cpp)

# The grader compiles these itself, with no warnings. This target is for the linters.
file(GLOB lab_code CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/labs/*/tests/*.cpp
  ${PROJECT_SOURCE_DIR}/examples/new_lab/labs/*/tests/*.cpp)
add_library(warplab_lab_code OBJECT EXCLUDE_FROM_ALL ${lab_code})
target_link_libraries(warplab_lab_code PRIVATE GTest::gtest warplab_cuda_headers)
target_compile_options(warplab_lab_code PRIVATE -O0)

# No test can run these, so they are at least compiled.
file(GLOB_RECURSE benchmarks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/benchmarks/*.cu
  ${PROJECT_SOURCE_DIR}/cards/*.cu)
list(FILTER benchmarks EXCLUDE REGEX "/benchmarks/solutions/")  # the grader builds those
add_library(warplab_benchmarks OBJECT ${benchmarks})
target_compile_options(warplab_benchmarks PRIVATE -arch=sm_90)

# These grade whole solutions at their large sizes, so a plain ./selftest leaves them to .ci/run.
set(slow Advice.* Bench/Entrants.* CheckedSizes.* Docs.SampleOutput* FastestRungs.* Golden/Ladders.*
  Grading.* OwnLab.* Page.* Seeds/RandomTerm.* Term.SlowCodeThatIsWrong*)
list(JOIN slow : slow)
gtest_discover_tests(warplab_tests DISCOVERY_TIMEOUT 60 TEST_FILTER -${slow}
  PROPERTIES LABELS self TIMEOUT 600)
gtest_discover_tests(warplab_tests DISCOVERY_TIMEOUT 60 TEST_FILTER ${slow}
  PROPERTIES LABELS self_slow TIMEOUT 900)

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
