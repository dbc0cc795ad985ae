add_library(warplab_grader STATIC)
target_link_libraries(warplab_grader PUBLIC warplab_harness warplab_simulation)
if(LibArchive_FOUND)
  warplab_add_sources(warplab_grader *.cpp EXCLUDE "^cli/|/no_archive.cpp")
  target_link_libraries(warplab_grader PUBLIC LibArchive::LibArchive)
  target_compile_definitions(warplab_grader PUBLIC WARPLAB_HAS_LIBARCHIVE)
else()
  warplab_add_sources(warplab_grader *.cpp EXCLUDE "^cli/|/archive.cpp")
endif()
add_subdirectory(report/html)

add_library(warplab_command_line OBJECT)
warplab_add_sources(warplab_command_line cli/*.cpp)
target_link_libraries(warplab_command_line PUBLIC warplab_grader PRIVATE CLI11::CLI11)
target_compile_definitions(warplab_command_line PRIVATE WARPLAB_VERSION="${PROJECT_VERSION}")
# Parsing options needs no speed, and CLI11 is slow to optimise.
target_compile_options(warplab_command_line PRIVATE -O0)

# cmake/Labs.cmake adds each lab's tests.
add_executable(grader)
target_link_libraries(grader PRIVATE warplab_command_line)
add_dependencies(grader warplab_simulator warplab_handover warplab_followed_program warplab_missing_driver)
