# Lets `ctest -L lab03` work from here as well as from build/.
if(NOT EXISTS "build/CTestTestfile.cmake")
  message(FATAL_ERROR "Nothing is built yet. Run ./grade once, then ctest again.")
endif()
subdirs(build)
