#include "simulator/card/card.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "h100_text.hpp"

namespace warplab::sim {
namespace {

constexpr std::size_t kLongestCardName = 60;

// The keys of a file that have not been read yet.
class CardEntries {
 public:
  explicit CardEntries(const std::string& text) {
    const YAML::Node root = YAML::Load(text);
    if (!root.IsMap())
      throw BadCard("it must be a list of `key: value` lines, as cards/h100.yaml is");
    for (const auto& entry : root) {
      if (!left_.emplace(entry.first.Scalar(), entry.second).second)
        throw BadCard(fmt::format("`{}` is given twice", entry.first.Scalar()));
    }
  }

  bool has(const std::string& key) const { return left_.contains(key); }

  YAML::Node take(const std::string& key) {
    if (!has(key)) throw BadCard(fmt::format("`{}` is missing; cards/h100.yaml explains it", key));
    return left_.extract(key).mapped();
  }

  template <class T>
  T number(const std::string& key, double least, double most) {
    const double value = take(key).as<double>(-1);
    if (value >= least && value <= most && static_cast<T>(value) == value)
      return static_cast<T>(value);
    throw BadCard(fmt::format("`{}` must be a {}number from {} to {}", key,
                              std::is_integral_v<T> ? "whole " : "", least, most));
  }

  void expect_no_more() const {
    if (!left_.empty())
      throw BadCard(
          fmt::format("`{}` is no key; cards/h100.yaml has them all", left_.begin()->first));
  }

 private:
  std::map<std::string, YAML::Node> left_;
};

bool is_plain_name(const std::string& name) {
  return !name.empty() && name.size() <= kLongestCardName && std::ranges::all_of(name, [](char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
  });
}

// A key that the text lacks is taken from `similar` or, if it is optional, from `otherwise`.
Card read_card(const std::string& text, const Card* otherwise, const Card* similar = nullptr) {
  CardEntries entries(text);
  Card card;
  card.name = entries.take("name").Scalar();
  if (!is_plain_name(card.name))
    throw BadCard(fmt::format("`name` must be 1 to {} plain ASCII characters", kLongestCardName));
  if (!YAML::convert<bool>::decode(entries.take("measured"), card.is_measured))
    throw BadCard("`measured` must be true or false");
#define REQUIRED(type, key, least, most) \
  card.key = similar && !entries.has(#key) ? similar->key : entries.number<type>(#key, least, most);
#define OPTIONAL(type, key, least, most) \
  card.key =                             \
      otherwise && !entries.has(#key) ? otherwise->key : entries.number<type>(#key, least, most);
#include "simulator/card/figures.inc"
  entries.expect_no_more();
  if (card.l1_and_shared_kib <= card.shared_kib_per_sm)
    throw BadCard("`l1_and_shared_kib` includes `shared_kib_per_sm`, so it must be larger");
  return card;
}

}  // namespace

namespace {

// Each scheduler has its own registers, and hands them out 8 a thread at a time.
unsigned warps_with_registers(const Card& card, unsigned registers) {
  const unsigned registers_per_warp = std::max((registers + 7) / 8, 1U) * 8 * 32;
  return card.registers_per_sm / kSchedulersPerSm / registers_per_warp * kSchedulersPerSm;
}

unsigned blocks_with_shared_memory(const Card& card, std::uint64_t shared) {
  const std::uint64_t piece = card.architecture < 80 ? 256 : 128;
  const std::uint64_t pieces =
      (shared + (card.shared_kib_reserved_per_block << 10) + piece - 1) / piece;
  return static_cast<unsigned>((card.shared_kib_per_sm << 10) / piece /
                               std::max<std::uint64_t>(pieces, 1));
}

}  // namespace

Room Card::room(unsigned registers, std::uint64_t shared) const {
  return {std::min(blocks_per_sm, blocks_with_shared_memory(*this, shared)),
          std::min(warps_per_sm, warps_with_registers(*this, registers))};
}

BlockLimits Card::block_limits(unsigned threads, unsigned registers, std::uint64_t shared) const {
  const unsigned warps = std::max((threads + 31) / 32, 1U);
  return {blocks_per_sm, warps_with_registers(*this, registers) / warps,
          blocks_with_shared_memory(*this, shared), warps_per_sm / warps};
}

unsigned Card::resident_blocks(unsigned threads, unsigned registers, std::uint64_t shared) const {
  const BlockLimits most = block_limits(threads, registers, shared);
  return std::min({most.slots, most.registers, most.shared_memory, most.warps});
}

Card parse_card(const std::string& text, const Card* similar) {
  try {
    return read_card(text, similar != nullptr ? similar : &default_card(), similar);
  } catch (const YAML::Exception& error) {
    throw BadCard(error.what());
  }
}

std::string format_card(const Card& card) {
  std::string text = fmt::format("name: \"{}\"\nmeasured: {}\n", card.name, card.is_measured);
#define REQUIRED(type, key, ...) text += fmt::format(#key ": {}\n", card.key);
#define OPTIONAL REQUIRED
#include "simulator/card/figures.inc"  // NOLINT(readability-duplicate-include)
  return text;
}

const Card& default_card() {
  static const Card h100 = read_card(kH100Text, nullptr);
  return h100;
}

}  // namespace warplab::sim
