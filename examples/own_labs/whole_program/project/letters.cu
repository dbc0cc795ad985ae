// Set counts[0] to the number of a's in the text, counts[1] to that of b's, and so on up to z.
// Both arrays are the host's.
void count_letters(const char* text, int length, int* counts) {
  // TODO
}
