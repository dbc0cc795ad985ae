# Tells clangd what .clangd cannot know: where this machine's toolkit is.
set(editor ${PROJECT_BINARY_DIR}/editor)
get_filename_component(toolkit ${CUDAToolkit_BIN_DIR} DIRECTORY)
if(NOT EXISTS ${toolkit}/include/cuda_runtime.h)
  get_filename_component(toolkit ${WARPLAB_DRIVER_TYPES}/../.. ABSOLUTE) # as conda-forge lays it out
endif()
set(flags --cuda-path=${toolkit} -isystem${toolkit}/include/cccl -idirafter.)
file(GLOB labs LIST_DIRECTORIES true ${PROJECT_SOURCE_DIR}/labs/[0-9][0-9]_*)
list(TRANSFORM labs PREPEND -I)
list(JOIN flags "\n" flags)
list(JOIN labs "\n" labs)
file(WRITE ${editor}/compile_flags.txt "${flags}\n${labs}\n")
file(WRITE ${editor}/curand_mtgp32_kernel.h "// clang asks for this, and a small toolkit lacks it.\n")
install(DIRECTORY ${editor} DESTINATION ${WARPLAB_HOME})
