// Lab 04, exercise 2: filter an image with 7 x 7 weights that are known only at run time.
//
// out has width x height pixels. in has a halo of 3 more on every side, so no tap falls outside
// it, and its rows are width + 6 long. For every pixel, blur() must set out[y * width + x] to the
// sum over row and column from 0 to 6 of
//     weights[row * 7 + column] * in[(y + row) * (width + 6) + (x + column)].
//   - Add in any order: the test allows for rounding.
//   - width and height are each from 0 to 32768.
//   - in and out are device pointers, each at a multiple of 256 bytes.
//   - weights is a HOST pointer to 49 floats, which change from call to call. Getting them to the
//     card is part of your job.
//   - The buffers do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.
constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  // TODO: sum this pixel's neighbourhood.
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  // TODO: decide where the weights should live, put them there, and launch.
}
