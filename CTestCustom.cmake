# ctest reads this file in the folder where it is started.
include("build/CTestCustom.cmake" OPTIONAL)
