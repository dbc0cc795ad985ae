#pragma once

#include <array>
#include <string>
#include <string_view>

namespace warplab {

enum class Platform { none, canvas, moodle, blackboard };

inline std::string_view name_of(Platform platform) {
  constexpr std::array kNames{"none", "canvas", "moodle", "blackboard"};
  return kNames.at(static_cast<std::size_t>(platform));
}

// In place of a name of which the download kept nothing.
inline constexpr const char* kUnnamed = "unnamed";

struct Student {
  std::string name{};  // as the download spells it, in UTF-8; no two of a class share one
  Platform platform = Platform::none;
  // Canvas's user id, Moodle's participant or group id, or Blackboard's user name.
  std::string id{};

  bool operator==(const Student&) const = default;

  // The name without the id that tells namesakes apart.
  std::string bare_name() const {
    const std::string suffix = " (" + id + ')';
    return name.substr(0, name.size() - (name.ends_with(suffix) ? suffix.size() : 0));
  }
};

}  // namespace warplab
