// Lab 09, exercise 1: a sparse matrix times a vector.
//
// spmv() must set y[r] to the sum of values[e] * x[columns[e]] over all e from row_starts[r] up to,
// but without, row_starts[r + 1].
//   - rows is from 1 to 2^22. row_starts has rows + 1 elements, rises from 0, and ends at nonzeros.
//   - nonzeros is from 0 to 2^30. A row may have none of them, or most of them.
//   - x has `width` elements. A row's columns are in no order, and one may come twice.
//   - Add up in float, in any order. y starts with junk in it.
//   - All five are device pointers, each at a multiple of 256 bytes. They do not overlap.
//   - You may use an output as scratch, once you have written it. Leave the inputs as they are.
//   - The host may not do the work: at most 64 bytes may be copied to it.
//   - cudaMalloc is allowed but not needed, and on a GPU its time counts.

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
          int rows, int width, int nonzeros) {
  // TODO: first give each thread a row, and then each warp.
  // TODO: then give each thread the same number of elements, whichever rows those are in.
}
