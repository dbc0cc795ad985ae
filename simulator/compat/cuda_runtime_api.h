// `grader nvcc` has this found before the toolkit's own.
#pragma GCC system_header
#include_next <cuda_runtime_api.h>

#include "warplab_compat.h"
