find_package(Threads REQUIRED)
find_package(CUDAToolkit 12.0 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
get_target_property(WARPLAB_GTEST_HEADERS GTest::gtest INTERFACE_INCLUDE_DIRECTORIES)
list(GET WARPLAB_GTEST_HEADERS 0 WARPLAB_GTEST_HEADERS)
find_package(Iconv REQUIRED) # in the C library, but conda-forge has one of its own
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)

find_package(LibArchive 3.4 QUIET)
if(NOT LibArchive_FOUND)
  message(STATUS "No libarchive: the grader will read folders, but not zips or other archives")
endif()

# The target gained its namespace in yaml-cpp 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  set(WARPLAB_YAML_TARGET yaml-cpp::yaml-cpp)
else()
  set(WARPLAB_YAML_TARGET yaml-cpp)
endif()

# The runtime's declarations without its library: a worker chooses that when it starts.
add_library(warplab_cuda_headers INTERFACE)
target_include_directories(warplab_cuda_headers SYSTEM INTERFACE
  ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
