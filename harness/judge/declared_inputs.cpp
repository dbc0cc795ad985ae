#include "harness/judge/declared_inputs.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/course/count.hpp"
#include "harness/support/errors.hpp"
#include "simulator/isa/small_floats.hpp"

namespace warplab {
namespace {

template <float (*kWiden)(std::uint32_t)>
struct ShortFloat {
  std::uint16_t bits;
  explicit operator float() const { return kWiden(bits); }
};

// Random values are bounded, so any large part of an array has their maximum. One value beyond them
// in each direction shows whether a reduction has seen the whole array.
template <class T>
struct InputValues {
  Pattern positive{};
  Pattern negative = positive;
  Pattern mixed = positive;
  std::vector<T> beyond_positive{};
  std::vector<T> beyond_mixed = beyond_positive;
};

// From 1/8 to 2 in size. `beyond` has 4, 1/16 and -4.
template <class T>
InputValues<T> floats(std::uint32_t signs, std::uint32_t mask, std::uint32_t bias,
                      std::array<T, 3> beyond) {
  return {{mask, bias},
          {mask, signs | bias},
          {signs | mask, bias},
          {beyond[0], beyond[1]},
          {beyond[0], beyond[2]}};
}

// Odd, so that dropping any one changes a sum.
template <class T>
InputValues<T> positive_integers() {
  const Pattern pattern = sizeof(T) == 2   ? Pattern{0x03fe03fe, 0x00030003}
                          : sizeof(T) == 4 ? Pattern{0x3fe, 3}
                                           : Pattern{0x3fe, 3, 0, 2, 0};
  return {.positive = pattern, .beyond_positive = {2047, 1}};
}

template <class T>
void add_input(Job& job, const std::string& name, std::size_t count, const InputValues<T>& values,
               const DeclaredFunction& function) {
  // A maximum that starts from 0 fails on the single element, and such a minimum on the pair.
  const bool is_positive = function.has_positive_inputs || count == 2;
  job.input<T>(name, count,
               is_positive  ? values.positive
               : count == 1 ? values.negative
                            : values.mixed);
  if (count <= 2) return;
  for (const T& value : is_positive ? values.beyond_positive : values.beyond_mixed)
    job.plant(name, value);
  // A constant may be a threshold, and only an equal element tells > from >=.
  if constexpr (std::is_floating_point_v<T>) {
    for (const auto& [constant, value] : function.constants) {
      if (const double size = is_positive ? value : std::abs(value); size >= 0.125 && size <= 2)
        job.plant(name, static_cast<T>(value));
    }
  }
}

void add_array(Job& job, const FunctionParameter& array, ArrayUse use, std::size_t count,
               const DeclaredFunction& function) {
  const auto add = [&]<class T>(const InputValues<T>& values) {
    if (use == ArrayUse::output) return job.output<T>(array.name, count, {});
    if (use == ArrayUse::scratch) return job.scratch<T>(array.name, count);
    add_input(job, array.name, count, values, function);
  };
  using enum ValueType;
  switch (array.type) {
    case f16:
      return add(floats<ShortFloat<sim::from_half>>(0x80008000, 0x0fff0fff, 0x30003000,
                                                    {{{0x4400}, {0x2c00}, {0xc400}}}));
    case bf16:
      return add(floats<ShortFloat<sim::from_bfloat16>>(0x80008000, 0x01ff01ff, 0x3e003e00,
                                                        {{{0x4080}, {0x3d80}, {0xc080}}}));
    case f32:
      return add(floats<float>(0x80000000, 0x01ffffff, 0x3e000000, {4, 0.0625, -4}));
    case f64:
      return add(floats<double>(0x80000000, 0x003fffff, 0x3fc00000, {4, 0.0625, -4}));
    case i8:
      return add(InputValues<std::int8_t>{{0x7f7f7f7f}, {0x7f7f7f7f, 0x80808080}, kRandomBits});
    case u8:
      return add(InputValues<std::uint8_t>{kRandomBits});
    case i16:
      return add(positive_integers<std::int16_t>());
    case u16:
      return add(positive_integers<std::uint16_t>());
    case i32:
      return add(InputValues<std::int32_t>{
          {0x3fe, 3}, {0x3fe, 0U - 1023}, {0x7fe, 0U - 1023}, {2047, 1}, {2047, -2047}});
    case u32:
      return add(positive_integers<std::uint32_t>());
    case i64:
      return add(positive_integers<std::int64_t>());
    case u64:
      return add(positive_integers<std::uint64_t>());
    case boolean:
      return add(InputValues<std::uint8_t>{kRandomCells});
  }
}

}  // namespace

void add_declared_arrays(const DeclaredFunction& function, Job& job) {
  for (const FunctionParameter& parameter : function.signature.parameters) {
    const bool is_there = std::ranges::any_of(
        job.arguments(), [&](const Argument& made) { return made.buffer.name == parameter.name; });
    const auto declared = function.arrays.find(parameter.name);
    if (declared == function.arrays.end()) {
      if (is_there || job.numbers().contains(parameter.name) ||
          function.constants.contains(parameter.name))
        continue;
      throw MachineFault(fmt::format(
          "neither lab.yaml nor the lab's make_inputs gives the parameter `{}`.", parameter.name));
    }
    const auto& [use, count] = declared->second;
    if (!is_there) add_array(job, parameter, use, evaluate_count(count, job.numbers()), function);
    if (use == ArrayUse::in_place) job.changes_in_place(parameter.name, {});
  }
}

}  // namespace warplab
