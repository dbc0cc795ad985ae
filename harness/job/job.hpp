// One call of an exercise: its arguments, and what must come out. Each lab's tests build these.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "harness/course/size.hpp"
#include "harness/job/buffer.hpp"
#include "harness/job/oracle.hpp"

namespace warplab {

// An input's values, for an oracle to read.
template <class T>
class Values {
 public:
  explicit Values(Contents contents) : contents_(std::move(contents)) {}

  T operator[](std::size_t index) const {
    T value{};
    if (sizeof(T) == 1 && !contents_.listed) {
      const std::uint8_t byte = contents_.pattern.byte(index);
      std::memcpy(static_cast<void*>(&value), &byte, sizeof byte);
    } else if (sizeof(T) == 4 && !contents_.listed) {
      const std::uint32_t word = contents_.pattern.word(index);
      std::memcpy(static_cast<void*>(&value), &word, std::min(sizeof value, sizeof word));
    } else {
      contents_.copy(index * sizeof(T), sizeof(T), reinterpret_cast<std::uint8_t*>(&value));
    }
    return value;
  }

  // As many as `to` holds, from `first` on. This is several times as fast as indexing.
  void copy(std::size_t first, std::span<T> to) const {
    contents_.copy(first * sizeof(T), to.size_bytes(), reinterpret_cast<std::uint8_t*>(to.data()));
  }

  std::vector<T> slice(std::size_t first, std::size_t count) const {
    std::vector<T> values(count);
    copy(first, values);
    return values;
  }

  // `count` of them in order, from `start` on, at that speed.
  template <class Visit>
  void for_each(std::size_t count, const Visit& visit, std::size_t start = 0) const {
    std::array<T, 1024> piece{};
    for (std::size_t first = 0; first < count; first += piece.size()) {
      const std::size_t length = std::min(piece.size(), count - first);
      copy(start + first, {piece.data(), length});
      for (std::size_t i = 0; i < length; ++i) visit(piece[i]);
    }
  }

 private:
  Contents contents_;
};

// A quick look at the whole of an output that is too costly to compute. It returns the index of an
// element near which it suspects an error, and the oracle decides.
using Screen = std::function<std::optional<std::size_t>(const Bytes& output, std::uint64_t seed)>;

struct Argument {
  Buffer buffer;
  ElementType type;
  Oracle oracle;  // for what the call writes
  Screen screen{};

  std::size_t count() const { return buffer.bytes / buffer.element_bytes; }
};

// Says that the output is a board of cells, so that a failure is drawn.
struct Board {
  std::string before;  // the input's name
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t cells_per_element = 1;  // 32 for one bit a cell

  std::size_t elements_per_row() const {
    return (width + cells_per_element - 1) / cells_per_element;
  }
};

// How much of a large output is compared in each round of timing on a GPU, and beside a screen.
struct SpotChecks {
  std::size_t windows = 64;
  std::size_t elements = 32;
};

class Job {
 public:
  // `data_seed` changes the patterns of the inputs, and nothing else.
  Job(Size size, std::uint64_t seed, std::uint64_t data_seed = 0);

  const Size& size() const { return size_; }

  // The next number of this job's random sequence.
  std::uint64_t random() { return scramble(++seed_); }

  // The entry adapter can read the size's numbers and those given here.
  void number(const std::string& name, std::uint64_t value) { numbers_[name] = value; }

  template <class T>
  Values<T> input(const std::string& name, std::size_t count, Pattern pattern) {
    pattern.seed = random() ^ scramble(data_seed_);
    return Values<T>(add<T>(name, Role::input, count, {pattern}).buffer.contents);
  }

  template <class T>
  Values<T> input(const std::string& name, const std::vector<T>& values) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    const auto bytes = std::make_shared<const Bytes>(first, first + values.size() * sizeof(T));
    return Values<T>(add<T>(name, Role::input, values.size(), {{}, bytes}).buffer.contents);
  }

  template <class T>
  void output(const std::string& name, std::size_t count, Oracle oracle) {
    Argument& argument = add<T>(name, Role::output, count, {});
    argument.oracle = std::move(oracle);
  }

  template <class T>
  void scratch(const std::string& name, std::size_t count) {
    add<T>(name, Role::scratch, count, {});
  }

  // These three amend an input that was added before.
  void keep_on_host(const std::string& name);
  void misalign(const std::string& name, std::uint64_t bytes);
  void changes_in_place(const std::string& name, Oracle oracle);

  // Puts a value at a random place of an input that has a pattern. The Values that input() returned
  // do not show it.
  template <class T>
  void plant(const std::string& name, T value) {
    Argument& argument = arguments_[index_of(name)];
    Contents& contents = argument.buffer.contents;
    if (contents.planted.size() == argument.buffer.bytes) return;
    std::uint64_t offset = scramble(contents.pattern.seed - contents.planted.size() - 1) %
                           argument.count() * sizeof(T);
    while (contents.planted.contains(offset)) offset = (offset + sizeof(T)) % argument.buffer.bytes;
    for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(value))
      contents.planted[offset++] = byte;
  }

  // Amends an input or an output.
  void place(const std::string& name, Place place) {
    arguments_[index_of(name)].buffer.place = place;
  }

  // Gives an output, or an input that changes in place, another oracle.
  void expect(const std::string& name, Oracle oracle);

  // Amends an output. A suspect is compared as the first of `spot_checks.elements` elements.
  void screen(const std::string& name, Screen screen);

  const std::vector<Argument>& arguments() const { return arguments_; }
  const std::map<std::string, std::uint64_t>& numbers() const { return numbers_; }
  std::size_t index_of(const std::string& name) const;
  std::uint64_t bytes() const;

  std::optional<std::int64_t> returns;
  bool must_free_all = false;  // of the device memory that the call allocates
  std::optional<Board> board;
  SpotChecks spot_checks;

 private:
  template <class T>
  Argument& add(const std::string& name, Role role, std::size_t count, const Contents& contents) {
    return add({.name = name,
                .role = role,
                .bytes = count * sizeof(T),
                .element_bytes = sizeof(T),
                .contents = contents},
               element_type_of<T>());
  }
  Argument& add(Buffer buffer, ElementType type);

  Size size_;
  std::uint64_t seed_;
  std::uint64_t data_seed_;
  std::vector<Argument> arguments_;
  std::map<std::string, std::uint64_t> numbers_;
};

// Fills in the job for job.size(). It must be quick: the oracles do the work, when asked.
using JobRecipe = std::function<void(Job& job)>;

Job make_job(const JobRecipe& recipe, const Size& size, std::uint64_t seed,
             std::uint64_t data_seed = 0);

}  // namespace warplab
