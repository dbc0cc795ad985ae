# Read by ctest, in a build folder and in a workspace. It adds four tests for each exercise that the
# grader lists. The including file sets `grader`, and may name a fixture in `needs`.
execute_process(COMMAND ${grader} ctest-list OUTPUT_VARIABLE exercises ERROR_VARIABLE why
  RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The labs cannot be listed. Run ./grade once, and then ctest again. ${why}")
endif()

# A plain `ctest` means the required labs. ctest shows its options to no script, so ask Linux.
file(STRINGS /proc/self/cmdline filters REGEX "^(-L|-R|--label-regex|--tests-regex)")
string(REPLACE "\n" ";" exercises "${exercises}")
foreach(line ${exercises})
  string(REGEX MATCH "^(lab[0-9]+)/[a-z0-9_]+" exercise "${line}")
  set(lab ${CMAKE_MATCH_1})
  if(line MATCHES " elective$" AND NOT filters)
    continue()
  endif()
  set(earlier "")
  foreach(test builds correct fast_on_gpu fast_in_model)
    add_test(${exercise}/${test} ${grader} ctest-exercise ${exercise} ${test})
    # Anything else on the card would disturb the timing.
    set_tests_properties(${exercise}/${test} PROPERTIES LABELS ${lab} FIXTURES_REQUIRED "${needs}"
      DEPENDS "${earlier}" RESOURCE_LOCK gpu FAIL_REGULAR_EXPRESSION "Running 0 tests"
      SKIP_REGULAR_EXPRESSION "  SKIPPED . 1 test")
    list(APPEND earlier ${exercise}/${test})
  endforeach()
endforeach()
