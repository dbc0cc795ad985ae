#include "harness/job/job.hpp"

#include <stdexcept>

#include "harness/support/text.hpp"

namespace warplab {
namespace {

// These make a NaN of any width, which spoils any sum that it enters. The card never computes this
// one.
constexpr std::uint8_t kFloatPoison = 0xff;

// They differ, so that copying a stray input to a stray output still shows.
constexpr std::uint8_t kInputPoison = 0x5b;
constexpr std::uint8_t kOutputPoison = 0xa5;

}  // namespace

Job::Job(Size size, std::uint64_t seed, std::uint64_t data_seed)
    : size_(std::move(size)),
      seed_(scramble(seed) ^ fingerprint(size_.describe())),
      data_seed_(data_seed),
      numbers_(size_.values.begin(), size_.values.end()) {}

Argument& Job::add(Buffer buffer, ElementType type) {
  const bool is_input = buffer.role == Role::input;
  buffer.guard_byte = !type.is_integer ? kFloatPoison : is_input ? kInputPoison : kOutputPoison;
  if (!is_input) buffer.contents.pattern = repeated_byte(buffer.guard_byte);
  return arguments_.emplace_back(Argument{std::move(buffer), type, {}});
}

std::size_t Job::index_of(const std::string& name) const {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].buffer.name == name) return i;
  }
  throw std::logic_error("the job has no argument named " + name);
}

void Job::keep_on_host(const std::string& name) {
  arguments_[index_of(name)].buffer.role = Role::host_input;
}

void Job::misalign(const std::string& name, std::uint64_t bytes) {
  arguments_[index_of(name)].buffer.misalignment = static_cast<std::uint32_t>(bytes % 256);
}

void Job::changes_in_place(const std::string& name, Oracle oracle) {
  Argument& argument = arguments_[index_of(name)];
  argument.buffer.role = Role::in_out;
  argument.oracle = std::move(oracle);
}

void Job::expect(const std::string& name, Oracle oracle) {
  arguments_[index_of(name)].oracle = std::move(oracle);
}

void Job::screen(const std::string& name, Screen screen) {
  arguments_[index_of(name)].screen = std::move(screen);
}

std::uint64_t Job::bytes() const {
  std::uint64_t total = 0;
  for (const Argument& argument : arguments_) total += argument.buffer.bytes;
  return total;
}

Job make_job(const JobRecipe& recipe, const Size& size, std::uint64_t seed,
             std::uint64_t data_seed) {
  Job job(size, seed, data_seed);
  recipe(job);
  return job;
}

}  // namespace warplab
