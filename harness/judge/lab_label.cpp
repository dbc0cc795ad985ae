// Compiled once for each lab's judge.
namespace warplab {

extern const char* const kLab;
const char* const kLab = WARPLAB_LAB;

}  // namespace warplab
