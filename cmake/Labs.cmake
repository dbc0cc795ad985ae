# Lets ctest run the labs. The grader finds them and compiles their tests, so the build knows none.

# What a student needs: everything but the project's own tests.
add_custom_target(warplab_course)
add_dependencies(warplab_course grader)

add_test(NAME rebuild-grader
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target warplab_course)
set_tests_properties(rebuild-grader PROPERTIES FIXTURES_SETUP grader RESOURCE_LOCK build)

file(CONFIGURE OUTPUT LabTests.cmake @ONLY CONTENT [[
set(grader [=[@CMAKE_RUNTIME_OUTPUT_DIRECTORY@/grader]=])
set(needs grader)
include([=[@PROJECT_SOURCE_DIR@/cmake/LabTests.cmake]=])
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/LabTests.cmake)
