// Each row gets up to 8 entries. The grader adds the arrays that this leaves out: x and y.
void make_inputs(Job& job) {
  const std::size_t rows = job.size()["rows"];
  std::vector<int> starts{0};
  std::vector<int> columns;
  while (starts.size() <= rows) {
    for (auto left = job.random() % 9; left > 0; --left) columns.push_back(job.random() % rows);
    starts.push_back(columns.size());
  }
  job.input("starts", starts);
  job.input("columns", columns);
  job.input<float>("values", columns.size(), kRandomFloats);
}
