// Prints a digest of each operation's results. Card and simulator must print the same. Given a file
// name, the program also saves the raw results there, to find out where they differ.
#pragma once

#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

class Digests {
 public:
  Digests(int argc, char** argv) {
    if (argc > 1) raw_.open(argv[1], std::ios::binary);
  }

  template <class Word>
  void add(const std::string& name, const std::vector<Word>& words) {
    uint64_t digest = 0;
    for (const uint64_t word : words) {
      digest = (digest ^ word) * 0x9e3779b97f4a7c15;
      digest ^= digest >> 29;
    }
    std::printf("%016lx %s\n", digest, name.c_str());
    raw_.write(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word));
  }

 private:
  std::ofstream raw_;
};
