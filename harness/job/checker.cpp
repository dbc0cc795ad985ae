#include "harness/job/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "harness/job/board_picture.hpp"
#include "harness/job/element.hpp"
#include "harness/support/parallel.hpp"

namespace warplab {
namespace {

// Small enough for a core's cache, so that memory is touched only to read the buffer.
constexpr std::size_t kPieceBytes = 256 << 10;

// An output with no more elements is compared one by one, even if it has a screen.
constexpr std::size_t kMostElementsUnscreened = 1 << 17;

// Both ends, and one window at a random place in each of equal stretches between them.
std::vector<std::size_t> window_starts(std::size_t count, SpotChecks spots, std::uint64_t seed) {
  std::vector<std::size_t> starts{0};
  const std::size_t stretch = (count - spots.elements) / spots.windows;
  for (std::size_t i = 0; i < spots.windows; ++i) {
    starts.push_back(i * stretch + scramble(seed + i) % stretch);
  }
  starts.push_back(count - spots.elements);
  return starts;
}

Range range_of(const Job& job, std::size_t argument, std::size_t first, std::size_t count) {
  const std::size_t width = job.arguments()[argument].buffer.element_bytes;
  return {argument, static_cast<std::int64_t>(first * width), count * width};
}

// "elements 3 to 7", or "12 elements (0, 4, 8, ..., 44)" when they are not in one run.
std::string describe_indices(const std::vector<std::size_t>& indices) {
  const std::size_t count = indices.size();
  if (count == 1) return fmt::format("element {}", indices.front());
  if (indices.back() - indices.front() + 1 == count) {
    return fmt::format("elements {} to {}", indices.front(), indices.back());
  }
  constexpr std::size_t kListed = 4;
  std::string list;
  for (std::size_t i = 0; i < std::min(count - 1, kListed); ++i) {
    list += fmt::format("{}, ", indices[i]);
  }
  return fmt::format("{} elements ({}{}{})", count, list, count > kListed + 1 ? "..., " : "",
                     indices.back());
}

// What the wrong value itself gives away.
std::string clue(const Argument& argument, double actual, double expected, double before) {
  if (std::isnan(actual)) return " NaN usually comes from reading outside an input.";
  constexpr double kWordRange = 4294967296.0;
  if (argument.buffer.role == Role::output && argument.type.is_integer &&
      argument.type.bytes == 4 && std::fmod(actual - expected - before, kWordRange) == 0) {
    return " That is the right value plus what the memory held before: set it to zero first.";
  }
  return "";
}

}  // namespace

Checker::Checker(const Job& job, Compared compared, std::uint64_t seed) : job_(job), seed_(seed) {
  // Inputs come first: a changed input explains a wrong output, not the reverse.
  for (const bool is_output : {false, true}) {
    for (std::size_t index = 0; index < job.arguments().size(); ++index) {
      const Argument& argument = job.arguments()[index];
      if (is_output ? !argument.oracle : argument.buffer.role != Role::input) continue;
      const bool is_screened = argument.screen && argument.count() > kMostElementsUnscreened;
      if (compared == Compared::spots || is_screened) add_spots(index);
      if (compared == Compared::whole) (is_screened ? screened_ : compared_whole_).push_back(index);
    }
  }
}

void Checker::add_spots(std::size_t index) {
  const Argument& argument = job_.arguments()[index];
  const auto add = [&](std::size_t first, std::size_t count) {
    spots_.push_back({range_of(job_, index, first, count), argument.oracle && count > 0
                                                               ? argument.oracle(first, count)
                                                               : std::vector<Expected>{}});
  };
  const SpotChecks spots = job_.spot_checks;
  if (argument.count() <= 2 * spots.windows * spots.elements) return add(0, argument.count());
  for (const std::size_t first : window_starts(argument.count(), spots, scramble(seed_)))
    add(first, spots.elements);
}

std::optional<Finding> Checker::check(const RangeReader& read, std::int64_t returned) const {
  if (auto finding = check_guards(read)) return finding;
  if (job_.returns && returned != *job_.returns) {
    return Finding{.kind = FindingKind::wrong_return,
                   .message = fmt::format("it returned {}, not {}.", returned, *job_.returns)};
  }
  for (const std::size_t argument : compared_whole_) {
    if (auto finding = check_whole(argument, read)) return finding;
  }
  for (const std::size_t argument : screened_) {
    if (auto finding = check_by_screen(argument, read)) return finding;
  }
  return spots_.empty() ? std::nullopt : check_spots(read);
}

std::optional<Finding> Checker::check_spots(const RangeReader& read) const {
  std::vector<Range> ranges;
  ranges.reserve(spots_.size());
  for (const Spot& spot : spots_) ranges.push_back(spot.range);
  const std::vector<Bytes> actual = read(ranges);
  for (std::size_t i = 0; i < spots_.size(); ++i) {
    auto finding = spots_[i].expected.empty()
                       ? check_input(ranges[i], actual[i])
                       : check_output(ranges[i], spots_[i].expected, actual[i], read);
    if (finding) return finding;
  }
  return std::nullopt;
}

std::optional<Finding> Checker::check_whole(std::size_t index, const RangeReader& read) const {
  const std::size_t count = job_.arguments()[index].count();
  if (count == 0) return std::nullopt;
  const std::size_t in_piece = kPieceBytes / job_.arguments()[index].buffer.element_bytes;
  const auto piece = [&](std::size_t number) {
    return range_of(job_, index, number * in_piece, std::min(in_piece, count - number * in_piece));
  };
  // The first piece goes alone, so that an oracle may fill a table of its own when first asked.
  if (auto finding = check_piece(piece(0), read)) return finding;

  std::mutex reading;
  const RangeReader read_in_turn = [&](const std::vector<Range>& ranges) {
    const std::lock_guard lock(reading);
    return read(ranges);
  };
  // Pieces start in order, so all that precede a wrong one are checked too.
  std::vector<std::optional<Finding>> findings((count - 1) / in_piece);
  std::atomic<std::size_t> a_wrong_one = findings.size();
  for_each_in_parallel(findings.size(), [&](std::size_t i) {
    if (i > a_wrong_one) return;
    findings[i] = check_piece(piece(i + 1), read_in_turn);
    if (findings[i]) a_wrong_one = i;
  });
  const auto first = std::ranges::find_if(findings, &std::optional<Finding>::has_value);
  return first != findings.end() ? *first : std::nullopt;
}

std::optional<Finding> Checker::check_piece(const Range& range, const RangeReader& read) const {
  const Argument& argument = job_.arguments()[range.argument];
  const Bytes actual = std::move(read({range}).front());
  if (!argument.oracle) return check_input(range, actual);
  const std::size_t first = static_cast<std::size_t>(range.offset) / argument.type.bytes;
  if (argument.oracle.has_same_bits(first, actual, argument.type)) return std::nullopt;
  return check_output(range, argument.oracle(first, range.bytes / argument.type.bytes), actual,
                      read);
}

std::optional<Finding> Checker::check_by_screen(std::size_t index, const RangeReader& read) const {
  const Argument& argument = job_.arguments()[index];
  const auto first = argument.screen(read({{index, 0, argument.buffer.bytes}}).front(), seed_);
  if (!first) return std::nullopt;
  const std::size_t count = std::min(job_.spot_checks.elements, argument.count() - *first);
  if (auto finding = check_piece(range_of(job_, index, *first, count), read)) return finding;
  return check_whole(index,
                     read);  // the screen stopped at a false alarm, so it vouches for nothing
}

std::optional<Finding> Checker::check_guards(const RangeReader& read) const {
  std::vector<Range> guards;
  for (std::size_t index = 0; index < job_.arguments().size(); ++index) {
    const Buffer& buffer = job_.arguments()[index].buffer;
    if (buffer.role == Role::host_input) continue;
    guards.push_back({index, -kGuardBytes, kGuardBytes});
    guards.push_back({index, static_cast<std::int64_t>(buffer.bytes), kGuardBytes});
  }
  const std::vector<Bytes> actual = read(guards);
  for (std::size_t i = 0; i < guards.size(); ++i) {
    const Argument& argument = job_.arguments()[guards[i].argument];
    const Buffer& buffer = argument.buffer;
    const auto is_changed = [&](std::uint8_t byte) { return byte != buffer.guard_byte; };
    const auto first = std::find_if(actual[i].begin(), actual[i].end(), is_changed);
    if (first == actual[i].end()) continue;
    const auto last = std::find_if(actual[i].rbegin(), actual[i].rend(), is_changed).base() - 1;
    const std::int64_t element_bytes = buffer.element_bytes;
    const auto element = [&](auto byte) {
      return guards[i].offset / element_bytes + (byte - actual[i].begin()) / element_bytes;
    };
    return Finding{
        .kind = FindingKind::stray_write,
        .message = fmt::format("elements {} to {} of `{}` were written, but it has only {}. Check "
                               "the index against the size before each store.",
                               element(first), element(last), buffer.name, argument.count())};
  }
  return std::nullopt;
}

std::optional<Finding> Checker::check_input(const Range& range, const Bytes& actual) const {
  const Buffer& buffer = job_.arguments()[range.argument].buffer;
  const Bytes before = initial_bytes(buffer, range.offset, range.bytes);
  if (actual == before) return std::nullopt;
  const auto changed = std::mismatch(actual.begin(), actual.end(), before.begin()).first;
  return Finding{
      .kind = FindingKind::input_changed,
      .message = fmt::format("element {} of the input `{}` was changed. Only read it.",
                             (range.offset + (changed - actual.begin())) / buffer.element_bytes,
                             buffer.name)};
}

std::optional<Finding> Checker::check_output(const Range& range,
                                             const std::vector<Expected>& expected,
                                             const Bytes& actual, const RangeReader& read) const {
  const Argument& argument = job_.arguments()[range.argument];
  const std::size_t width = argument.buffer.element_bytes;
  const std::size_t first = static_cast<std::size_t>(range.offset) / width;
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!expected[i].accepts(element_at(actual, i, argument.type))) wrong.push_back(first + i);
  }
  if (wrong.empty()) return std::nullopt;

  const Bytes before = initial_bytes(argument.buffer, range.offset, range.bytes);
  const bool untouched = std::all_of(wrong.begin(), wrong.end(), [&](std::size_t index) {
    const std::size_t at = (index - first) * width;
    return std::memcmp(&actual[at], &before[at], width) == 0;
  });
  const bool is_last = first + expected.size() == argument.count();
  Finding finding{
      .kind = untouched ? FindingKind::never_written : FindingKind::wrong_value,
      .message = fmt::format("in `{}`, {} {}{}.", argument.buffer.name, describe_indices(wrong),
                             wrong.size() == 1 ? (untouched ? "was never written" : "is wrong")
                                               : (untouched ? "were never written" : "are wrong"),
                             is_last ? ""
                                     : fmt::format(", and the comparison stopped after element {}",
                                                   first + expected.size() - 1)),
      .buffer = argument.buffer.name,
      .element = wrong.front()};
  if (!untouched) {
    const std::size_t i = wrong.front() - first;
    const double got = element_at(actual, i, argument.type);
    const double right = expected[i].value;
    finding.message +=
        fmt::format(" {}[{}] is {} and should be {}.{}", argument.buffer.name, wrong.front(),
                    format_element(got, argument.type), format_element(right, argument.type),
                    clue(argument, got, right, element_at(before, i, argument.type)));
  }
  if (job_.board) finding.detail = draw_boards(job_, range.argument, wrong.front(), read);
  return finding;
}

}  // namespace warplab
