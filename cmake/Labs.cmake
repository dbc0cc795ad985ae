# Turns each folder labs/NN_name into a judge and its CTest tests. Nothing here names a lab.

function(warplab_list_exercises folder result)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${folder}/tests ${folder}/tests/*_test.cpp)
  list(TRANSFORM names REPLACE "_test\\.cpp$" "")
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Students' files are not part of the build, so no edit can break it. The judge compiles them.
function(warplab_add_judge lab folder)
  # The grader links the tests too, for their jobs.
  add_library(${lab}_tests OBJECT)
  # An oracle must give the same values with any vector instructions.
  target_compile_options(${lab}_tests PRIVATE -O3 -ffp-contract=off)
  target_link_libraries(${lab}_tests PUBLIC warplab_exercise_tests PRIVATE warplab_cuda_headers)
  add_executable(${lab}_judge)
  target_link_libraries(${lab}_judge PRIVATE ${lab}_tests GTest::gtest_main)
  add_dependencies(${lab}_judge warplab_workers)

  warplab_list_exercises(${folder} names)
  foreach(name ${names})
    add_library(${lab}_${name}_entry STATIC
      ${folder}/tests/${name}_entry.cpp $<TARGET_OBJECTS:warplab_call_monitor>)
    target_link_libraries(${lab}_${name}_entry PRIVATE warplab_cuda_headers)
    add_dependencies(${lab}_judge ${lab}_${name}_entry)
    target_sources(${lab}_tests PRIVATE ${folder}/tests/${name}_test.cpp)
  endforeach()
endfunction()

# Written as ctest's own commands, so that the electives can stay out of a plain `ctest`.
function(warplab_add_exercise_tests lab name fixture)
  set(test ${lab}/${name})
  set(judge ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${lab}_judge)
  foreach(stage builds correct fast_on_gpu fast_in_model)
    # Anything else on the card would disturb the timing.
    set_property(GLOBAL APPEND_STRING PROPERTY WARPLAB_TESTS_OF_${fixture} "
add_test(${test}/${stage} [=[${judge}]=] --gtest_filter=${name}.${stage})
set_tests_properties(${test}/${stage} PROPERTIES LABELS ${lab} FIXTURES_REQUIRED ${fixture}
  DEPENDS [=[${earlier_stages}]=] RESOURCE_LOCK gpu FAIL_REGULAR_EXPRESSION [=[Running 0 tests]=]
  SKIP_REGULAR_EXPRESSION [=[  SKIPPED . 1 test]=])")
    list(APPEND earlier_stages ${test}/${stage})
  endforeach()
endfunction()

function(warplab_name_lab folder result)
  get_filename_component(folder_name ${folder} NAME)
  string(SUBSTRING ${folder_name} 0 2 number)
  set(${result} lab${number} PARENT_SCOPE)
endfunction()

function(warplab_add_lab folder fixture)
  warplab_name_lab(${folder} lab)
  warplab_list_exercises(${folder} names)
  foreach(name ${names})
    warplab_add_exercise_tests(${lab} ${name} ${fixture})
  endforeach()
  if(fixture STREQUAL "electives" AND NOT WARPLAB_ELECTIVES)
    return()
  endif()

  warplab_add_judge(${lab} ${folder})
  add_dependencies(warplab_course ${lab}_judge)
  target_link_libraries(grader PRIVATE ${lab}_tests)
  set_property(GLOBAL APPEND PROPERTY WARPLAB_LAB_TESTS ${lab}_tests)
  warplab_install(${lab}_judge)
  foreach(name ${names})
    warplab_install(${lab}_${name}_entry)
  endforeach()
endfunction()

function(warplab_add_labs)
  # What a student needs: everything but the project's own tests.
  add_custom_target(warplab_course)
  add_dependencies(warplab_course grader)

  add_test(NAME rebuild-judges
    COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target warplab_course)
  set_tests_properties(rebuild-judges PROPERTIES FIXTURES_SETUP judges RESOURCE_LOCK build)

  file(GLOB manifests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/labs/[0-9][0-9]_*/lab.yaml)
  foreach(manifest ${manifests})
    get_filename_component(folder ${manifest} DIRECTORY)
    file(STRINGS ${manifest} is_elective REGEX "^elective:")
    # A handout's terms make all of its labs required.
    if(is_elective AND NOT EXISTS ${PROJECT_SOURCE_DIR}/labs/terms.yaml)
      list(APPEND electives ${folder})
    else()
      warplab_add_lab(${folder} judges)
      set(has_required_lab TRUE)
    endif()
  endforeach()
  foreach(folder ${electives})
    warplab_name_lab(${folder} lab)
    if(NOT has_required_lab)
      warplab_add_lab(${folder} judges)
    elseif(NOT TARGET ${lab}_judge)
      warplab_add_lab(${folder} electives)
    endif()
  endforeach()

  get_property(required_tests GLOBAL PROPERTY WARPLAB_TESTS_OF_judges)
  get_property(elective_tests GLOBAL PROPERTY WARPLAB_TESTS_OF_electives)
  configure_file(cmake/LabTests.cmake.in LabTests.cmake @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/LabTests.cmake)
endfunction()
