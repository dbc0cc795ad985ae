# Lets `ctest -L lab03` work from here as well as from build/.
if(EXISTS "build/CTestTestfile.cmake")
  subdirs(build)
elseif(EXISTS "build/prebuilt")
  file(STRINGS "build/prebuilt" grader)
  include(cmake/LabTests.cmake)
else()
  message(FATAL_ERROR "Nothing is built yet. Run ./grade once, then ctest again.")
endif()
