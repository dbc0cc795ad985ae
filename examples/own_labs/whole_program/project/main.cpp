// Usage: count_letters LENGTH. It makes a text of that length, and prints how often each letter is
// in it.
#include <cstdio>
#include <cstdlib>
#include <string>

void count_letters(const char* text, int length, int* counts);

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::string text(std::atoi(argv[1]), 'a');
  unsigned state = 1;
  for (char& letter : text) letter += (state = state * 1664525 + 1013904223) / 65536 % 26;
  int counts[26];
  count_letters(text.data(), text.size(), counts);
  for (int i = 0; i < 26; ++i) std::printf("%c: %d\n", 'a' + i, counts[i]);
}
