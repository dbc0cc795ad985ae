get_filename_component(WARPLAB_CUDA_RUNTIME "${CUDA_cudart_LIBRARY}" REALPATH)
configure_file(course/installation.cpp.in installation.cpp @ONLY)

add_library(warplab_harness STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/installation.cpp
  compile/compiled_solution.cpp
  compile/course_library.cpp
  compile/exercise_library.cpp
  compile/nvcc.cpp
  compile/program.cpp
  compile/rules.cpp
  compile/source_code.cpp
  course/manifest.cpp
  course/size.cpp
  job/board_picture.cpp
  job/checker.cpp
  job/job.cpp
  judge/judge.cpp
  judge/machine.cpp
  judge/modelling.cpp
  judge/record.cpp
  judge/statistics.cpp
  judge/timing.cpp
  judge/worker.cpp
  support/files.cpp
  support/process.cpp
  support/text.cpp
  support/user_text.cpp
  worker/channel.cpp)
target_link_libraries(warplab_harness
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE ${WARPLAB_YAML_TARGET})

add_library(warplab_exercise_tests STATIC judge/exercise_tests.cpp)
target_link_libraries(warplab_exercise_tests PUBLIC warplab_harness GTest::gtest GTest::gtest_main)

add_executable(warplab-worker worker/main.cpp)
target_link_libraries(warplab-worker PRIVATE warplab_harness ${CMAKE_DL_LIBS})

add_library(warplab_gpu_device MODULE worker/gpu_device.cu)
target_compile_options(warplab_gpu_device PRIVATE -arch=all-major)

add_library(warplab_simulated_device MODULE worker/simulated_device.cpp)
target_compile_options(warplab_simulated_device PRIVATE -O2)
target_link_libraries(warplab_simulated_device PRIVATE warplab_simulator)

add_library(warplab_call_monitor OBJECT worker/call_monitor.cpp)
target_link_libraries(warplab_call_monitor PRIVATE warplab_cuda_headers)

# All that a judge starts or loads while it runs.
add_custom_target(warplab_workers)
add_dependencies(warplab_workers warplab-worker warplab_gpu_device warplab_simulated_device)
