// Lab 04, exercise 2: filter an image with 7 x 7 weights that are known only at run time.
//
// Pixel (x, y) is in[y * width + x]. For every pixel, blur() must set out[y * width + x] to the sum
// over dy and dx from -3 to 3 of
//     weights[(dy + 3) * 7 + (dx + 3)] * pixel(x + dx, y + dy).
//   - Pixels outside the image are 0. Add in any order: the test allows for rounding.
//   - width and height are each from 0 to 32768.
//   - in and out are device pointers, each at a multiple of 256 bytes.
//   - weights is a HOST pointer to 49 floats, which change from call to call. Getting them to the
//     card is part of your job.
constexpr int kRadius = 3;
constexpr int kSide = 2 * kRadius + 1;

__global__ void blur_kernel(const float* in, float* out, int width, int height) {
  // TODO: sum this pixel's neighbourhood.
}

void blur(const float* in, float* out, int width, int height, const float* weights) {
  // TODO: decide where the weights should live, put them there, and launch.
}
