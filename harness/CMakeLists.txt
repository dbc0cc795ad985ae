get_filename_component(WARPLAB_CUDA_RUNTIME "${CUDA_cudart_LIBRARY}" REALPATH)
foreach(source compile/exercise_library.cpp compile/rules.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/${source} digest)
  string(APPEND WARPLAB_RULES_DIGEST ${digest})
endforeach()
set(WARPLAB_LAB_INCLUDES
  ${WARPLAB_GTEST_HEADERS} ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
configure_file(course/build_paths.hpp.in build_paths.hpp @ONLY)

add_library(warplab_harness STATIC)
warplab_add_sources(warplab_harness *.cpp
  EXCLUDE "^sandbox/launcher/|^judge/exercise_tests|^compile/(handover|missing_driver)|^worker/(main|call_monitor|follow|simulated_device)")
target_include_directories(warplab_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warplab_harness
  PUBLIC warplab_card fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Iconv::Iconv ${WARPLAB_YAML_TARGET} ${CMAKE_DL_LIBS})

# It compares gigabytes.
set_source_files_properties(job/checker.cpp PROPERTIES COMPILE_OPTIONS -O3)

# A program that loads the tests of a lab links this, and exports its symbols for them.
add_library(warplab_exercise_tests OBJECT judge/exercise_tests.cpp)
target_link_libraries(warplab_exercise_tests PUBLIC warplab_harness GTest::gtest)

add_executable(warplab-worker worker/main.cpp)
target_link_libraries(warplab-worker PRIVATE warplab_harness ${CMAKE_DL_LIBS})

add_executable(warplab-sandbox)
warplab_add_sources(warplab-sandbox sandbox/launcher/*.cpp)
find_path(SECCOMP_INCLUDE_DIR seccomp.h)
find_library(SECCOMP_LIBRARY seccomp)
if(SECCOMP_INCLUDE_DIR AND SECCOMP_LIBRARY)
  target_compile_definitions(warplab-sandbox PRIVATE WARPLAB_HAS_LIBSECCOMP)
  target_include_directories(warplab-sandbox SYSTEM PRIVATE ${SECCOMP_INCLUDE_DIR})
  target_link_libraries(warplab-sandbox PRIVATE ${SECCOMP_LIBRARY})
else()
  message(STATUS "No libseccomp: the Landlock sandbox is off")
endif()

add_library(warplab_gpu_device MODULE worker/gpu_device.cu)
target_compile_options(warplab_gpu_device PRIVATE -arch=all-major)

add_library(warplab_simulated_device MODULE worker/simulated_device.cpp worker/follower.cpp)
target_compile_options(warplab_simulated_device PRIVATE -O3)
target_link_libraries(warplab_simulated_device PRIVATE warplab_simulator)

# These two are loaded into a user's own program, and the first also into a build's compilers.
add_library(warplab_handover SHARED compile/handover.cpp)
target_link_libraries(warplab_handover PRIVATE ${CMAKE_DL_LIBS} -Wl,--as-needed)
add_library(warplab_followed_program MODULE worker/followed_program.cpp worker/follower.cpp)
target_link_libraries(warplab_followed_program PRIVATE warplab_simulator nlohmann_json::nlohmann_json)
set_target_properties(warplab_handover warplab_followed_program PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/simulator)

add_library(warplab_missing_driver MODULE compile/missing_driver.cpp)
target_link_libraries(warplab_missing_driver PRIVATE ${CMAKE_DL_LIBS} -Wl,--as-needed)
set_target_properties(warplab_missing_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/simulator/driver)

add_library(warplab_call_monitor STATIC worker/call_monitor.cpp)
target_link_libraries(warplab_call_monitor PRIVATE warplab_cuda_headers)

# All that the grader starts, links or loads while it runs.
add_custom_target(warplab_workers)
add_dependencies(warplab_workers
  warplab-sandbox warplab-worker warplab_gpu_device warplab_simulated_device warplab_call_monitor
  warplab_simulator warplab_handover warplab_followed_program warplab_missing_driver)
