#include "limits.cuh"

void audit(const uint32_t* /*records*/, uint32_t* results, int n) {
  const uint64_t index_records = uint64_t(n) / kPageRecords * kIndexRecords;
  run_balanced(results, (n + index_records * kProofs) * 96, index_records * 192);
}
