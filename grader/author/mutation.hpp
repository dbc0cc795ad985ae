// Small mistakes, put into a right solution to learn whether the tests notice them.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct Mutation {
  std::string kind;  // barrier, guard, index, bound or rounding
  int line = 0;
  std::string text;  // of that line, once it is changed
};

// Each changes one place.
std::vector<Mutation> mutations_of(const std::string& source);

std::string with_mutation(const std::string& source, const Mutation& mutation);

}  // namespace warplab
