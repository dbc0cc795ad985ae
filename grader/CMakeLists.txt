file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set(command_line ${sources})
list(FILTER command_line INCLUDE REGEX "^cli/")
list(FILTER sources EXCLUDE REGEX "^(cli|intake)/")

add_library(warplab_grader STATIC ${sources})
warplab_compile_by_folder(warplab_grader)
target_link_libraries(warplab_grader PUBLIC warplab_harness)
add_subdirectory(html)
add_subdirectory(intake)

add_executable(grader ${command_line})
warplab_compile_by_folder(grader)
target_link_libraries(grader PRIVATE warplab_grader CLI11::CLI11)
add_dependencies(grader warplab_simulator)
target_compile_definitions(grader PRIVATE WARPLAB_VERSION="${PROJECT_VERSION}")
# Parsing options needs no speed, and CLI11 is slow to optimise.
target_compile_options(grader PRIVATE -O0)
