# Results must not depend on whether the host fuses a multiplication with an addition.
set(options -O2 -ftree-vectorize -fpeel-loops -ffp-contract=off -fno-math-errno -fno-trapping-math
            -fno-semantic-interposition)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Any processor since 2011. Wider vectors are picked at run time: see isa/vectorised.hpp.
  list(APPEND options -march=x86-64-v2)
endif()

# A library of its own, since the judges read cards but simulate nothing.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../cards/h100.yaml)
file(READ ../cards/h100.yaml h100_text)
configure_file(card/h100_text.hpp.in h100_text.hpp @ONLY)
add_library(warplab_card STATIC card/card.cpp)
target_include_directories(warplab_card PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warplab_card PRIVATE fmt::fmt ${WARPLAB_YAML_TARGET})

add_library(warplab_simulation STATIC)
warplab_add_sources(warplab_simulation *.cpp EXCLUDE "^(card|runtime)/")
target_compile_options(warplab_simulation PRIVATE ${options})
target_link_libraries(warplab_simulation PUBLIC warplab_card fmt::fmt Threads::Threads)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(xbyak CONFIG QUIET)
  if(xbyak_FOUND)
    target_link_libraries(warplab_simulation PRIVATE xbyak::xbyak)
    target_compile_definitions(warplab_simulation PRIVATE WARPLAB_HAS_XBYAK)
  else()
    message(STATUS "No Xbyak: the simulator will interpret all code, which is slower")
  endif()
endif()

# The stand-in has the real runtime's name and symbol version, so that either can be loaded.
# Its clocks have no version, so that they also answer the calls of libstdc++ and libgomp.
set(soname libcudart.so.${CUDAToolkit_VERSION_MAJOR})
file(CONFIGURE OUTPUT versions.map CONTENT "${soname} { global: cu*; __cuda*; };\n")

find_file(WARPLAB_DRIVER_TYPES driver_types.h REQUIRED
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
file(STRINGS ${WARPLAB_DRIVER_TYPES} error_names REGEX "^ *cuda(Success|Error[A-Za-z0-9]+) *=")
list(TRANSFORM error_names REPLACE "^ *([A-Za-z0-9]+).*" "WARPLAB_ERROR(\\1)\n")
list(JOIN error_names "" error_names)
file(CONFIGURE OUTPUT error_names.inc CONTENT "${error_names}")

add_library(warplab_simulator SHARED)
target_include_directories(warplab_simulator PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# For cuBLAS's loops.
target_compile_options(warplab_simulator PRIVATE -ftree-vectorize -ffp-contract=off)
warplab_add_sources(warplab_simulator runtime/*.cpp)
# The whole library, since the worker's simulated device uses it through the stand-in.
target_link_libraries(warplab_simulator
  PUBLIC warplab_cuda_headers fmt::fmt
  PRIVATE -Wl,--whole-archive warplab_simulation -Wl,--no-whole-archive
          nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(warplab_simulator PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/versions.map" "LINKER:-Bsymbolic")
# In a folder of its own, so that no search for the real runtime finds it.
set_target_properties(warplab_simulator PROPERTIES
  OUTPUT_NAME cudart
  SOVERSION ${CUDAToolkit_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/simulator)

file(GLOB compat_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/compat compat/*.h)
foreach(header ${compat_headers})
  configure_file(compat/${header} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/simulator/include/${header} COPYONLY)
endforeach()
