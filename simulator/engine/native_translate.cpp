// From operations to the nodes of a native run.
#include <algorithm>
#include <map>
#include <set>

#include "simulator/engine/native_run.hpp"
#include "simulator/isa/vectorised.hpp"

namespace warplab::sim {
namespace {

using Does = Node::Does;

// The processor overlaps the work on one warp with that on the next only if both are in view.
constexpr unsigned kMostArithmetic = 40;
constexpr std::int64_t kFarthestOffset = 1 << 30;
constexpr std::uint32_t kSignBit = 1U << 31;

class Translator {
 public:
  Translator(const Program& program, const Function& function) : program_(program) {
    for (const Argument& argument : function.arguments)
      arguments_.insert({argument.row, argument.row + 1});
    for (const SharedPlace& place : program.shared_places)
      arguments_.insert({place.row, place.row + 1});
  }

  // Translates from `first` on, and not beyond `limit`. The run's `last` is null if nothing fits.
  NativeRun translate(const Op* first, const Op* limit) {
    run_ = {};
    values_.clear();
    written_.clear();
    dependencies_.clear();
    unsigned arithmetic = 0;
    for (const Op* op = first; op <= limit && arithmetic < kMostArithmetic; op += op->to_next) {
      if (!(op->is_plain_word_load ? add_load(*op) : add_arithmetic(*op))) break;
      arithmetic += op->kind == Kind::compute ? 1 : 0;
      run_.last = op;
    }
    if (run_.last != nullptr) add_outputs();
    return std::move(run_);
  }

 private:
  using Id = Node::Id;
  struct Wide {
    Id low;
    Id high;
  };

  Id add(const Node& node, std::uint32_t depends_on = 0) {
    for (const Id from : node.from) depends_on |= from == Node::kNone ? 0 : dependencies_[from];
    run_.nodes.push_back(node);
    dependencies_.push_back(depends_on);
    return static_cast<Id>(run_.nodes.size() - 1);
  }
  Id apply(Does does, Id a, Id b, Id c = Node::kNone) { return add({does, {a, b, c}}); }
  Id literal(std::uint32_t value) { return add({.value = value}); }
  Id with(Does does, Id a, std::uint32_t value) { return apply(does, a, literal(value)); }

  std::optional<std::uint32_t> literal_in(RegisterRef ref) const {
    if (ref.bank != Bank::constants || ref.row < kLaunchRows || arguments_.contains(ref.row))
      return std::nullopt;
    return program_.constants[ref.row][0];
  }

  Id read(RegisterRef ref) {
    if (const auto value = literal_in(ref)) return literal(*value);
    const auto [known, is_new] = values_.try_emplace(ref.packed());
    if (is_new) {
      const auto index = static_cast<std::uint32_t>(run_.inputs.size());
      run_.inputs.push_back(ref.packed());
      known->second = add({.does = Does::input, .index = index}, 1U << index);
    }
    return known->second;
  }
  Wide read_wide(RegisterRef ref) { return {read(ref.low()), read(ref.high())}; }

  void write(RegisterRef ref, Id value) {
    values_[ref.packed()] = value;
    written_[ref.packed()] = ref;
  }
  void write(RegisterRef ref, Wide value) {
    write(ref.low(), value.low);
    write(ref.high(), value.high);
  }

  bool add_load(const Op& op) {
    const RegisterRef address = op.in[0];
    const auto offset = static_cast<std::int64_t>(op.immediate);
    if (written_.contains(address.packed()) ||
        (address.is_wide && written_.contains(address.high().packed())) ||
        offset < -kFarthestOffset || offset > kFarthestOffset || offset % 4 != 0)
      return false;
    auto& addresses = run_.addresses;
    auto same = std::find_if(addresses.begin(), addresses.end(), [&](const auto& known) {
      const Op& other = *known.loads.front();
      return other.sources[0] == op.sources[0] && other.space == op.space &&
             other.has_wide_address == op.has_wide_address;
    });
    if (same == addresses.end()) {
      // A batch has one pattern for constant addresses.
      const auto is_constant = [](const auto& known) {
        return known.loads.front()->in[0].bank == Bank::constants;
      };
      if (addresses.size() == NativeArguments::kAddresses ||
          (address.bank == Bank::constants &&
           std::any_of(addresses.begin(), addresses.end(), is_constant)))
        return false;
      same = addresses.insert(same, {{}, offset, offset});
    }
    same->loads.push_back(&op);
    same->least_offset = std::min(same->least_offset, offset);
    same->most_offset = std::max(same->most_offset, offset);
    const auto index = static_cast<std::uint32_t>(same - addresses.begin());
    run_.loads.push_back({&op, index});
    write(op.out[0],
          add({.does = Does::load, .index = index, .value = static_cast<std::uint32_t>(offset)},
              1U << (NativeArguments::kInputs + index)));
    return true;
  }

  bool add_arithmetic(const Op& op) {
    constexpr std::size_t kMostRead = 5;
    if (op.form == Form::other || op.is_guarded || op.out[0].bank != Bank::frame ||
        run_.inputs.size() + kMostRead > NativeArguments::kInputs)
      return false;
    if (op.form >= Form::equal && op.form <= Form::greater_or_equal) {
      write(op.out[0], compare(op));
    } else if (op.out[0].is_wide) {
      write(op.out[0], of_halves(op));
    } else {
      write(op.out[0], of_words(op));
    }
    return true;
  }

  Id choose(Id mask, Id if_set, Id if_clear) {
    return apply(Does::xor_, if_clear,
                 apply(Does::and_, mask, apply(Does::xor_, if_set, if_clear)));
  }
  Id below(Id a, Id b, bool is_signed) {
    if (is_signed) return apply(Does::greater_signed, b, a);
    return below(with(Does::xor_, a, kSignBit), with(Does::xor_, b, kSignBit), true);
  }

  Id compare(const Op& op) {
    const bool is_swapped = op.form == Form::greater || op.form == Form::less_or_equal;
    const RegisterRef a = op.in[is_swapped ? 1 : 0];
    const RegisterRef b = op.in[is_swapped ? 0 : 1];
    const Type type = op.instruction.source_type;
    const bool is_equality = op.form == Form::equal || op.form == Form::not_equal;
    const Id low_a = read(a.low());
    const Id low_b = read(b.low());
    Id holds = is_equality ? apply(Does::equal, low_a, low_b)
                           : below(low_a, low_b, type.is_signed() && !type.is_wide());
    if (type.is_wide()) {
      const Id high_a = read(a.high());
      const Id high_b = read(b.high());
      holds = apply(Does::and_, holds, apply(Does::equal, high_a, high_b));
      if (!is_equality) holds = apply(Does::or_, holds, below(high_a, high_b, type.is_signed()));
    }
    const bool is_negated = op.form == Form::not_equal || op.form == Form::less_or_equal ||
                            op.form == Form::greater_or_equal;
    return is_negated ? with(Does::add, holds, 1) : with(Does::shift_right, holds, 31);
  }

  Id of_words(const Op& op) {
    std::array<Id, 3> in{Node::kNone, Node::kNone, Node::kNone};
    for (std::size_t i = 0; i < op.in.size(); ++i) in.at(i) = read(op.in[i].low());
    const auto [a, b, c] = in;
    const bool is_signed = op.instruction.type.is_signed();
    switch (op.form) {
      case Form::copy:
        return a;
      case Form::multiply_add:
        return apply(Does::add, apply(Does::multiply, a, b), c);
      case Form::invert:
        return with(Does::xor_, a, op.instruction.type.is_predicate() ? 1 : ~0U);
      case Form::shift_right:
        return apply(is_signed ? Does::shift_right_signed : Does::shift_right, a, b);
      case Form::rotate_left:
        return rotate(a, *literal_in(op.in[1]) & 31);
      case Form::min:
        return apply(is_signed ? Does::min_signed : Does::min, a, b);
      case Form::max:
        return apply(is_signed ? Does::max_signed : Does::max, a, b);
      case Form::select:
        return choose(with(Does::equal, c, 0), b, a);
      default:
        const Id result = apply(directly(op.form), a, b, c);
        return op.with_any_nan == nullptr || op.execute == op.with_any_nan
                   ? result
                   : with_the_cards_nan(result);
    }
  }

  static Does directly(Form form) {
    static const std::map<Form, Does> table{{Form::add, Does::add},
                                            {Form::subtract, Does::subtract},
                                            {Form::multiply, Does::multiply},
                                            {Form::and_, Does::and_},
                                            {Form::or_, Does::or_},
                                            {Form::xor_, Does::xor_},
                                            {Form::shift_left, Does::shift_left},
                                            {Form::float_add, Does::float_add},
                                            {Form::float_subtract, Does::float_subtract},
                                            {Form::float_multiply, Does::float_multiply},
                                            {Form::float_fma, Does::float_fma}};
    return table.at(form);
  }

  Id rotate(Id a, std::uint32_t distance) {
    if (host_vectors() == Vectors::avx512) return with(Does::rotate_left, a, distance);
    return apply(Does::or_, with(Does::shift_left, a, distance),
                 with(Does::shift_right, a, 32 - distance));
  }

  Id with_the_cards_nan(Id value) {
    constexpr std::uint32_t kInfinity = 0x7f800000;
    const Id is_nan = with(Does::greater_signed, with(Does::and_, value, ~kSignBit), kInfinity);
    return choose(is_nan, literal(~kSignBit), value);
  }

  Wide of_halves(const Op& op) {
    if (op.form == Form::widen || op.form == Form::scale) {
      const std::uint32_t distance = op.form == Form::scale ? *literal_in(op.in[1]) : 0;
      const Id a = read(op.in[0].low());
      const bool is_signed = op.instruction.source_type.is_signed();
      return {distance == 0 ? a : with(Does::shift_left, a, distance),
              with(is_signed ? Does::shift_right_signed : Does::shift_right, a, 32 - distance)};
    }
    const Wide a = read_wide(op.in[0]);
    if (op.form == Form::copy) return a;
    if (op.form == Form::shift_left) {
      const std::uint32_t distance = *literal_in(op.in[1]);
      return {with(Does::shift_left, a.low, distance),
              apply(Does::or_, with(Does::shift_left, a.high, distance),
                    with(Does::shift_right, a.low, 32 - distance))};
    }
    const Wide b = read_wide(op.in[1]);
    if (op.form == Form::select) {
      const Id is_clear = with(Does::equal, read(op.in[2]), 0);
      return {choose(is_clear, b.low, a.low), choose(is_clear, b.high, a.high)};
    }
    const Id low = apply(directly(op.form), a.low, b.low);
    const Id high = apply(directly(op.form), a.high, b.high);
    // A comparison that holds gives -1.
    if (op.form == Form::add) return {low, apply(Does::subtract, high, below(low, a.low, false))};
    if (op.form == Form::subtract) return {low, apply(Does::add, high, below(a.low, b.low, false))};
    return {low, high};
  }

  static bool is_live_after(const Op* op, std::uint32_t home) {
    const auto has = [&](const RegisterRef& ref) {
      return ref.bank == Bank::frame && home - ref.home <= (ref.is_wide ? 1U : 0U);
    };
    for (op += op->to_next;; op += op->to_next) {
      if (std::any_of(op->in.begin(), op->in.end(), has) || (op->is_guarded && has(op->guard)))
        return true;
      if (op->ends_segment()) return (op->live & home_bit(home)) != 0;
      if (!op->is_guarded && std::any_of(op->out.begin(), op->out.end(), has)) return false;
    }
  }

  void add_outputs() {
    for (const auto& [packed, ref] : written_) {
      const Id value = values_.at(packed);
      if (is_live_after(run_.last, ref.home))
        run_.outputs.push_back({ref.low(), value, dependencies_[value]});
    }
  }

  const Program& program_;
  std::set<std::uint32_t> arguments_;  // rows of the constants that a launch sets
  NativeRun run_;
  std::map<std::uint32_t, Id> values_;  // by packed RegisterRef, as is the next
  std::map<std::uint32_t, RegisterRef> written_;
  std::vector<std::uint32_t> dependencies_;  // by node
};

}  // namespace

std::deque<CompiledRun> find_native_runs(Program& program) {
  std::deque<CompiledRun> runs;
  if (!can_make_native_code() || std::getenv(kInterpretVariable) != nullptr) return runs;
  for (const Function& function : program.functions) {
    Translator translator(program, function);
    for (std::uint32_t pc = function.entry; pc < function.end; ++pc) {
      Op& first = program.ops[pc];
      if (first.is_needless) continue;
      NativeRun run = translator.translate(&first, &program.ops.back());
      while (run.last != nullptr && run.last != &first &&
             (run.outputs.size() > NativeArguments::kOutputs || !fits_in_registers(run)))
        run = translator.translate(&first, &first + (run.last - &first) * 3 / 4);
      if (run.last == nullptr || run.last == &first) continue;
      pc += static_cast<std::uint32_t>(run.last - &first);
      first.native = &runs.emplace_back(std::move(run));
      first.written |= kNotArithmetic;
    }
  }
  return runs;
}

}  // namespace warplab::sim
