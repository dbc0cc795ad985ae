option(WARPLAB_NATIVE "Tune the simulator for this machine's processor" ON)

# Results must not depend on whether the host fuses a multiplication with an addition.
set(options -O2 -ftree-vectorize -ffp-contract=off -frounding-math -fno-math-errno
            -fno-semantic-interposition)
if(WARPLAB_NATIVE)
  list(APPEND options -march=native)
endif()

# The stand-in has the real runtime's name and symbol version, so that either can be loaded.
set(soname libcudart.so.${CUDAToolkit_VERSION_MAJOR})
file(CONFIGURE OUTPUT versions.map CONTENT "${soname} { global: *; };\n")

# Apart from the stand-in, so that tests can link them without it.
add_library(warplab_ptx STATIC ptx/lexer.cpp ptx/parser.cpp)
add_library(warplab_card_model STATIC cost/card_model.cpp)
target_compile_options(warplab_card_model PRIVATE -O2)

add_library(warplab_simulator SHARED
  checks/happens_before.cpp
  checks/race_checker.cpp
  checks/skipped_barrier_checker.cpp
  checks/undefined_checker.cpp
  core/access.cpp
  core/barrier.cpp
  core/builtins.cpp
  core/collective.cpp
  core/finding.cpp
  core/grid.cpp
  core/interpreter.cpp
  core/memory.cpp
  cost/code_cost.cpp
  cost/data_flow.cpp
  cost/profiler.cpp
  cost/sampler.cpp
  cost/sketcher.cpp
  cost/traffic.cpp
  decode/bits.cpp
  decode/comparison.cpp
  decode/control.cpp
  decode/conversion.cpp
  decode/decode.cpp
  decode/emitter.cpp
  decode/floating.cpp
  decode/integer.cpp
  decode/layout.cpp
  decode/memory.cpp
  decode/move.cpp
  decode/special_registers.cpp
  runtime/allocation.cpp
  runtime/copies.cpp
  runtime/device.cpp
  runtime/errors.cpp
  runtime/fat_binary.cpp
  runtime/kernels.cpp
  runtime/report_file.cpp
  runtime/simulator.cpp
  runtime/streams.cpp)
warplab_compile_by_folder(warplab_simulator)
target_compile_options(warplab_simulator PRIVATE ${options})
target_link_libraries(warplab_simulator
  PUBLIC warplab_cuda_headers fmt::fmt
  PRIVATE warplab_card_model warplab_ptx nlohmann_json::nlohmann_json)
target_link_options(warplab_simulator PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map" "LINKER:-Bsymbolic")
# In a folder of its own, so that no search for the real runtime finds it.
set_target_properties(warplab_simulator PROPERTIES
  OUTPUT_NAME cudart
  SOVERSION ${CUDAToolkit_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/simulator)
