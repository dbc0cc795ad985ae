// CUDA 12.9 moved this header.
#pragma GCC system_header
#include <nvtx3/nvToolsExt.h>
