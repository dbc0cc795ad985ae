#include "simulator/engine/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "simulator/engine/access.hpp"
#include "simulator/ptx/names.hpp"

namespace warplab::sim {
namespace {

constexpr RegisterRef transfer(std::uint32_t row, bool is_wide = true) {
  return {first_transfer + row, Bank::batch, is_wide};
}

// One lane's call.
struct Call {
  const Step& step;
  Memory& memory;
  unsigned lane;

  std::uint64_t argument(std::uint32_t row) const { return step.value(transfer(row), lane); }

  std::string text_at(std::uint64_t address) const {
    std::string text;
    while (const auto c = static_cast<char>(*peek_memory(step, memory, lane, address++, 1)))
      text += c;
    return text;
  }
};

// The arguments of a printf lie in one buffer, each at its natural alignment.
class Printer {
 public:
  explicit Printer(const Call& call) : call_(call), next_(call.argument(2)) {}

  int print(std::string_view format) {
    std::string text;
    for (std::size_t at = 0; at < format.size(); ++at) {
      const std::size_t end = format[at] == '%'
                                  ? format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1)
                                  : std::string_view::npos;
      if (end == std::string_view::npos) {
        text += format[at];
      } else {
        text += convert(format.substr(at, end - at), format[end]);
        at = end;
      }
    }
    call_.memory.printed.add(text);
    return count_;
  }

 private:
  template <class T>
  T take() {
    next_ = (next_ + sizeof(T) - 1) / sizeof(T) * sizeof(T);
    T value;
    std::memcpy(&value, peek_memory(call_.step, call_.memory, call_.lane, next_, sizeof(T)),
                sizeof(T));
    next_ += sizeof(T);
    ++count_;
    return value;
  }

  template <class T>
  static std::string host_printf(const std::string& format, T value) {
    std::string text(
        static_cast<std::size_t>(std::max(0, std::snprintf(nullptr, 0, format.c_str(), value))),
        ' ');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
    return text;
  }

  std::string convert(std::string_view flags, char letter) {
    std::string format;
    bool is_long = false;
    for (const char c : flags) {
      if (std::strchr("lzjt", c) != nullptr) {
        is_long = true;
      } else {
        format += c == '*' ? std::to_string(take<int>()) : std::string(1, c);
      }
    }
    if (std::strchr("diouxX", letter) != nullptr && is_long) {
      return host_printf(format + "ll" + letter, take<long long>());
    }
    if (std::strchr("diouxXc", letter) != nullptr) return host_printf(format + letter, take<int>());
    if (std::strchr("fFeEgGaA", letter) != nullptr)
      return host_printf(format + letter, take<double>());
    if (letter == 'p') return fmt::format("{:#x}", take<std::uint64_t>());
    if (letter == 's') {
      const auto address = take<std::uint64_t>();
      return host_printf(format + letter,
                         (address == 0 ? "(null)" : call_.text_at(address)).c_str());
    }
    return letter == '%' ? "%" : std::string(flags) + letter;
  }

  const Call& call_;
  std::uint64_t next_;
  int count_ = 0;
};

void free_on_device(const Call& call) {
  if (call.argument(0) == 0) return;
  Region* region = call.memory.nearest(call.argument(0));
  if (region == nullptr || region->is_freed || region->source != Region::Source::heap ||
      region->address != call.argument(0)) {
    throw_fault(call.step, FindingKind::bad_pointer,
                describe_thread(call.step, call.lane) +
                    " frees a pointer that malloc did not "
                    "return, or frees it twice.");
  }
  call.memory.release(*region);
}

std::uint64_t call_one(const std::string& name, const Call& call) {
  if (name == "vprintf") {
    return static_cast<std::uint64_t>(Printer(call).print(call.text_at(call.argument(0))));
  }
  if (name == "__assertfail") {
    throw_fault(call.step, FindingKind::assertion,
                fmt::format("{} fails assert({}).", describe_thread(call.step, call.lane),
                            call.text_at(call.argument(0))));
  }
  if (name == "malloc") {
    const Region* region = call.memory.allocate_on_heap(call.argument(0));
    return region != nullptr ? region->address : 0;
  }
  if (name != "free")
    throw_fault(call.step, FindingKind::unsupported, "the device function " + plain_name(name));
  free_on_device(call);
  return 0;
}

}  // namespace

void call_builtin(const std::string& name, const Step& step, Memory& memory) {
  if (step.op->prints && !memory.printed.allows(lane_count(step.mask))) return;
  for (const unsigned lane : BitsOf{step.mask}) {
    step.set(transfer(0), lane, call_one(name, {step, memory, lane}));
  }
}

}  // namespace warplab::sim
