# ctest reads this file in the folder where it is started.
include("${CMAKE_CURRENT_LIST_DIR}/build/CTestCustom.cmake" OPTIONAL)
