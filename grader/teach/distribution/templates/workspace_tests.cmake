# Lets `ctest -L lab03` work from here.
macro(add_exercise lab name)
  add_test(${lab}/${name} ./grade ctest-exercise ${lab}/${name})
  set_tests_properties(${lab}/${name} PROPERTIES LABELS ${lab} RESOURCE_LOCK gpu)
endmacro()

# A plain `ctest` means the required labs. ctest shows its options to no script, so ask Linux.
file(STRINGS /proc/self/cmdline filters REGEX "^(-L|-R|--label-regex|--tests-regex)")
macro(add_elective lab name)
  if(filters)
    add_exercise(${lab} ${name})
  endif()
endmacro()

