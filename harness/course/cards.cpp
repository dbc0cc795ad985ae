#include "harness/course/cards.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "harness/course/installation.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/user_text.hpp"

namespace warplab {
namespace {

std::vector<std::string> card_names() {
  std::vector<std::string> names;
  for (const fs::path& file : sorted_entries(installation().cards)) {
    if (file.extension() == ".yaml") names.push_back(file.stem());
  }
  return names;
}

}  // namespace

sim::Card load_card(const std::string& name) {
  const bool is_path = name.ends_with(".yaml");
  const fs::path file = is_path ? fs::path(name) : installation().cards / (name + ".yaml");
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) {
    throw UsageError(fmt::format("there is no card '{}'. Choose from {}, or name a .yaml file.",
                                 name, fmt::join(card_names(), ", ")));
  }
  try {
    return sim::parse_card(read_user_text(file));
  } catch (const sim::BadCard& error) {
    throw UsageError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

bool describes(const sim::Card& card, const std::string& device) {
  // An A100 is not an A1000, nor a T4 a T400.
  const std::size_t at = device.find(card.name);
  return at != std::string::npos &&
         std::isalnum(static_cast<unsigned char>(device[at + card.name.size()])) == 0;
}

sim::Card card_for_device(const std::string& device, const std::string& limits) {
  const int architecture =
      static_cast<int>(sim::parse_card(limits, &sim::default_card()).architecture);
  std::vector<sim::Card> cards;
  for (const std::string& name : card_names()) cards.push_back(load_card(name));
  cards.push_back(sim::default_card());
  const sim::Card nearest = std::ranges::min(cards, {}, [&](const sim::Card& card) {
    return std::tuple(!describes(card, device),
                      std::abs(static_cast<int>(card.architecture) - architecture),
                      !card.is_measured);
  });
  return describes(nearest, device) ? nearest : sim::parse_card(limits, &nearest);
}

}  // namespace warplab
