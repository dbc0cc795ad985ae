// The kernel of tree_sum.cu, for Oclgrind.
kernel void tree_sum(global const int* in, global int* sums) {
  local int partial[256];
  const unsigned t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    if (t < half_size) partial[t] += partial[t + half_size];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) sums[get_group_id(0)] = partial[0];
}
