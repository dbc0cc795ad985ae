#include "grader/teach/gradebook/moodle_status.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "grader/teach/gradebook/names.hpp"
#include "harness/support/text.hpp"

namespace warplab::gradebook {

// A status has parts, as in "Draft - 2 days 3 hours late - Extension granted until: 5 March 2027".
// In every language, only the part on lateness has numbers and no year.
std::optional<double> hours_late_in(const std::string& status) {
  // In English, German, French, Spanish, Portuguese, Italian and Dutch, without accents.
  static const std::array<std::pair<std::regex, double>, 5> units{
      {{std::regex("years?|jahr(en?)?|ans?|annees?|anos?|ann[oi]|jaar|jaren"), 365 * 24},
       {std::regex("days?|tag(en?)?|jours?|dias?|giorn[oi]|dag(en)?"), 24},
       {std::regex("hours?|stunden?|heures?|horas?|or[ae]|uur|uren"), 1},
       {std::regex("min(s|ut[a-z]*|uut)?"), 1.0 / 60},
       {std::regex("s|se[ckg](s|[ou]nd[a-z]*)?"), 1.0 / 3600}}};
  static const std::regex year("[0-9]{4}");
  double hours = 0;
  for (const std::string& part : split_lines(replace_all(status.substr(0, 1000), " - ", "\n"))) {
    if (std::regex_search(part, year)) continue;
    const std::vector<std::string> words = words_of(part);
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i].find_first_of("0123456789") == std::string::npos) continue;
      const auto* const unit = std::ranges::find_if(units, [&](const auto& one) {
        return i + 1 < words.size() && std::regex_match(words[i + 1], one.first);
      });
      if (unit == units.end()) return std::nullopt;
      hours += std::strtod(words[i].c_str(), nullptr) * unit->second;
    }
  }
  return hours;
}

}  // namespace warplab::gradebook
