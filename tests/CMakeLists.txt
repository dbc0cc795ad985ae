# The project's own tests. None reads a student's file in labs/, or needs a GPU.
include(GoogleTest)

add_executable(warplab_tests)
target_link_libraries(warplab_tests PRIVATE warplab_card_model warplab_grader warplab_ptx GTest::gtest GTest::gtest_main)
target_compile_definitions(warplab_tests PRIVATE WARPLAB_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/simulator")
target_compile_options(warplab_tests PRIVATE -O0)

add_dependencies(warplab_tests warplab_course)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
target_sources(warplab_tests PRIVATE ${sources})
warplab_compile_by_folder(warplab_tests)

gtest_discover_tests(warplab_tests DISCOVERY_TIMEOUT 60 PROPERTIES LABELS self TIMEOUT 600)

# Each test_ function of this script is a test.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/setup/setup_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\)")
foreach(definition ${definitions})
  string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${definition}")
  add_test(NAME Setup.${name} COMMAND bash ${script} test_${name})
  set_tests_properties(Setup.${name} PROPERTIES LABELS self TIMEOUT 120 SKIP_RETURN_CODE 77)
endforeach()
