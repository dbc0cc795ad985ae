#include "simulator/checks/undefined_checker.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warplab::sim {
namespace {

constexpr std::uint64_t bits_of_bytes(unsigned bytes) {
  return ~std::uint64_t{0} >> (64 - 8 * bytes);
}

bool is_watched(const Step& step) {
  return has_lane(step.warp->batch->watched_warps, step.warp->in_batch());
}

// No type is aligned to more, so padding follows a field by less than this.
constexpr std::uint64_t kLargestAlignment = 16;

// A struct is copied by several loads of one line, from one register plus constants. Returns how
// many bytes before this load's own the same copy reads.
std::uint64_t bytes_copied_before(const Step& step) {
  const Op& load = *step.op;
  const Op* const first = step.launch().program.ops.data();
  const Op* start = &load;
  while (start != first && !(start - 1)->ends_segment()) --start;
  std::uint64_t bytes = 0;
  for (const Op* op = start; !op->ends_segment(); ++op) {
    const std::uint64_t distance = load.immediate - op->immediate;
    if (op->kind == Kind::load && op->source == load.source && op->sources[0] == load.sources[0] &&
        distance < kLargestAlignment)
      bytes = std::max(bytes, distance);
  }
  return bytes;
}

std::string describe_origin(const Origin& origin, const std::string& who, const std::string& fate) {
  if (origin.kind == Origin::Kind::absent_lane) {
    return fmt::format(
        "{} shuffles from a lane that takes no part, and gets an undefined value. {} Keep "
        "all 32 lanes in the call, and give the spare ones a neutral value such as 0.",
        who, fate);
  }
  if (origin.kind == Origin::Kind::unset_register)
    return fmt::format(
        "{} uses a variable that nothing has set. {} A variable or a local array does not start at "
        "zero: set it first.",
        who, fate);
  const std::string element =
      describe_element(*origin.region, static_cast<std::int64_t>(origin.offset),
                       std::max<unsigned>(origin.op->element_bytes, 1));
  return origin.kind != Origin::Kind::part_of_word
             ? fmt::format(
                   "{} reads {}, which nothing has written. {} New memory is not zero: set it "
                   "first.",
                   who, element, fate)
             : fmt::format(
                   "{} reads {}, of which only some bits have been written. {} Mask the others "
                   "off, or clear the whole element first.",
                   who, element, fate);
}

}  // namespace

void UndefinedChecker::on_block_start(Block& block) {
  const auto forget = [&](const std::unique_ptr<Region>& region) {
    if (region) region->shadow<WrittenBits>().clear();
  };
  for (const std::uint32_t variable : block.launch->kernel.shared_variables)
    forget(block.shared[variable]);
  for (const Batch& batch : block.batches) forget(batch.local);
  blocks_[block.slot].resize(block.warps.size());
  for (Taints& taints : blocks_[block.slot]) {
    if (!taints.is_empty()) taints = {};
  }
  for (const std::uint32_t home : block.launch->kernel.unset_registers) {
    for (Warp& warp : block.warps) {
      const Step step{nullptr, &warp, warp.lanes(), {}, {}};
      for (const unsigned lane : BitsOf{step.mask})
        taints_of(step).set(step, {home}, lane,
                            {Origin::Kind::unset_register, warp.index * kLanes + lane});
    }
  }
}

void UndefinedChecker::on_instruction(const Step& step) {
  const Op& op = *step.op;
  Taints& taints = taints_of(step);
  if (op.is_guarded) require_defined(step, op.guard, step.mask, "decides a branch");
  const Mask lanes = step.enabled();
  if (op.kind == Kind::compute) {
    taints.compute(step, lanes);
  } else if (op.is_access() || op.kind == Kind::call) {
    require_defined(step, op.in[0], lanes, "becomes part of an address");
  } else if (op.kind == Kind::texture) {
    for (const RegisterRef& ref : op.in)
      require_defined(step, ref, lanes, "goes to a texture or a surface");
    taints.clear_outputs(step, lanes);
  } else if (op.kind == Kind::barrier && op.in.size() > 2) {
    require_defined(step, op.in[2], lanes, "is counted at a barrier");
    taints.clear_outputs(step, lanes);
  } else if (op.collective == Collective::matrix_product && lanes != 0) {
    taints.multiply_matrices(step);
  } else if (op.collective == Collective::warpgroup_product) {
    // Sums that are added to stay as undefined as they were.
    if (step.value(op.in[adds_to_sums], 0) == 0) taints.clear_outputs(step, lanes);
  } else if (op.kind == Kind::bulk_copy || op.kind == Kind::await) {
    for (const RegisterRef& ref : op.in)
      require_defined(step, ref, lanes, "becomes part of an address");
    taints.clear_outputs(step, lanes);
  }
}

// A struct's padding, and a word's spare bits, may be copied on.
void UndefinedChecker::check_result(const Access& access) {
  const Step& step = access.step;
  const Op& op = *step.op;
  const Taints& taints = taints_of(step);
  for (const RegisterRef& value : std::span(op.in).subspan(1)) {
    for (const unsigned lane : BitsOf{taints.lanes(step, value) & access.mask}) {
      const Origin origin = taints.origin(step, value, lane);
      const bool is_whole =
          (~taints.bits(step, value, lane) & bits_of_bytes(op.element_bytes)) == 0;
      const bool may_be_padding =
          origin.op == nullptr || origin.kind == Origin::Kind::padding ||
          (origin.kind == Origin::Kind::part_of_word && op.element_bytes < 4);
      if (op.kind == Kind::atomic || (is_whole && !may_be_padding))
        return report(step, origin, "ends up in a result");
    }
  }
}

// Mostly no register is undefined, and a load finds all of its bytes written.
void UndefinedChecker::on_access(const BatchAccess& access) {
  const BatchStep& step = access.step;
  if ((step.warps & step.batch->watched_warps) == 0) {
    WrittenBits* const written = written_bits_of(access.region);
    if (written == nullptr) return;
    if (step.op->kind == Kind::store) return written->add(access);
    if (written->has_all(access)) return;
  }
  for (const unsigned warp : BitsOf{step.warps}) follow(Access(access, warp));
}

void UndefinedChecker::follow(const Access& access) {
  const Step& step = access.step;
  const Op& op = *step.op;
  if (is_watched(step)) {
    if (access.region.space == Space::global || op.kind == Kind::atomic) check_result(access);
    taints_of(step).clear_outputs(step, access.mask);
  }
  if (counts_as_written(access.region)) return;
  auto& written = access.region.shadow<WrittenBits>();
  if (op.kind != Kind::store && !(op.sets_bits && op.out.empty())) load(access, written);
  if (op.kind == Kind::store || op.is_exchange) store(access, written);
  if (op.sets_bits) set_bits(access, written);
}

// A tile often has padding, so a copy is a mistake only if nothing has written any of its source.
void UndefinedChecker::on_bulk_access(const BulkAccess& access) {
  if (counts_as_written(access.region) || access.step.op->kind != Kind::bulk_copy) return;
  auto& written = access.region.shadow<WrittenBits>();
  const auto is_unwritten = [&](const Stretch& stretch) { return !written.has_any(stretch); };
  if (access.kind != Kind::store && std::ranges::all_of(access.stretches, is_unwritten)) {
    const Step& step = access.step;
    report(step,
           {Origin::Kind::memory, step.warp->index * kLanes + access.lane, step.op, &access.region,
            access.stretches[0].offset},
           "is copied");
  }
  for (const Stretch& stretch : access.stretches) {
    if (access.kind != Kind::load) written.whole_bytes.add(stretch);
  }
}

void UndefinedChecker::load(const Access& access, WrittenBits& written) {
  const Step& step = access.step;
  const Op& op = *step.op;
  std::optional<std::uint64_t> copied_before;
  for (unsigned element = 0; element < op.elements; ++element) {
    for (const unsigned lane : BitsOf{access.mask}) {
      const std::uint64_t offset = access.offsets[lane] + std::uint64_t{element} * op.element_bytes;
      const std::uint64_t unset = written.unset_bits({offset, op.element_bytes});
      if (unset == 0) continue;
      const bool is_whole = unset == bits_of_bytes(op.element_bytes);
      if (!copied_before) copied_before = op.kind == Kind::load ? bytes_copied_before(step) : 0;
      const std::uint64_t before = std::min(offset, *copied_before + offset - access.offsets[lane]);
      const bool follows_field = written.has_any({offset - before, before});
      const auto stored = written.origins().find(offset);
      const Origin origin =
          stored != written.origins().end() && stored->second.op != nullptr
              ? stored->second
              : Origin{!is_whole       ? Origin::Kind::part_of_word
                       : follows_field ? Origin::Kind::padding
                                       : Origin::Kind::memory,
                       step.warp->index * kLanes + lane, &op, &access.region,
                       access.region.space == Space::local ? offset % access.region.stack_bytes
                                                           : offset};
      if (op.kind == Kind::atomic && !op.is_exchange && !op.sets_bits && is_whole) {
        if (access.region.space == Space::global) report(step, origin, "ends up in a result");
        written.origins().emplace(offset, origin);
      }
      if (!op.out.empty())
        taints_of(step).set(step, op.out[element], lane, origin, is_whole ? Taints::kWhole : unset);
    }
  }
}

void UndefinedChecker::store(const Access& access, WrittenBits& written) {
  const Step& step = access.step;
  const Op& op = *step.op;
  for (const unsigned lane : BitsOf{access.mask})
    written.whole_bytes.add({access.offsets[lane], op.access_bytes()});
  if (!is_watched(step)) return;
  const Taints& taints = taints_of(step);
  for (unsigned element = 0; element < op.elements; ++element) {
    const RegisterRef value = op.in[1 + element];
    for (const unsigned lane : BitsOf{taints.lanes(step, value) & access.mask}) {
      const std::uint64_t offset = access.offsets[lane] + std::uint64_t{element} * op.element_bytes;
      const std::uint64_t set = ~taints.bits(step, value, lane);
      if (access.region.space != Space::global) {
        written.origins()[offset] = taints.origin(step, value, lane);
      } else if ((set & bits_of_bytes(op.element_bytes)) == 0 &&
                 taints.origin(step, value, lane).kind == Origin::Kind::memory) {
        continue;  // it has been reported, and once is enough
      }
      written.assign({offset, op.element_bytes}, set);
    }
  }
}

void UndefinedChecker::set_bits(const Access& access, WrittenBits& written) {
  const Op& op = *access.step.op;
  for (const unsigned lane : BitsOf{access.mask}) {
    const std::uint64_t operand = access.step.value(op.in[1], lane);
    const std::uint64_t fixed =
        ~(op.combine(0, operand, 0) ^ op.combine(~std::uint64_t{0}, operand, 0));
    written.add({access.offsets[lane], op.element_bytes}, fixed);
  }
}

void UndefinedChecker::on_exchange(const Exchange& exchange) {
  Taints& taints = taints_of(exchange.steps[0]);
  Mask undefined = 0;
  std::optional<std::array<std::pair<Origin, std::uint64_t>, kLanes>> given;
  for (const Step& step : exchange.steps) {
    if (step.op->in.size() < 2) continue;
    const RegisterRef value = step.op->in[1];
    for (const unsigned lane : BitsOf{taints.lanes(step, value) & step.mask}) {
      if (!given) given.emplace();
      (*given)[lane] = {taints.origin(step, value, lane), taints.bits(step, value, lane)};
      undefined |= lane_bit(lane);
    }
  }
  for (const Step& step : exchange.steps) {
    if (step.op->out.empty()) continue;
    taints.clear_outputs(step, step.mask);
    for (const unsigned lane : BitsOf{step.mask}) {
      const Mask sources = exchange.sources[lane];
      if (sources == 0) {
        taints.set(step, step.op->out[0], lane,
                   {Origin::Kind::absent_lane, step.warp->index * kLanes + lane, step.op});
      } else if ((sources & undefined) != 0) {
        const auto& [origin, bits] = (*given)[first_lane(sources & undefined)];
        taints.set(step, step.op->out[0], lane, origin, bits);
      }
    }
  }
}

void UndefinedChecker::on_host_write(Region& to, std::uint64_t offset, std::uint64_t bytes,
                                     Region* from, std::uint64_t from_offset) {
  if (counts_as_written(to)) return;
  if (from != nullptr && !counts_as_written(*from)) {
    to.shadow<WrittenBits>().copy({offset, bytes}, from->shadow<WrittenBits>(), from_offset);
  } else if (bytes == to.bytes) {
    to.starts_written = true;
  } else {
    to.shadow<WrittenBits>().whole_bytes.add({offset, bytes});
  }
}

void UndefinedChecker::require_defined(const Step& step, RegisterRef ref, Mask lanes,
                                       const char* use) {
  const Mask undefined = taints_of(step).lanes(step, ref) & lanes;
  if (undefined != 0) report(step, taints_of(step).origin(step, ref, first_lane(undefined)), use);
}

void UndefinedChecker::report(const Step& step, const Origin& origin, const char* use) {
  if (scope_.is_concurrent) throw NeedsOneCore{};
  const std::string subject = origin.region != nullptr ? origin.region->name : "";
  if (findings_.contains(subject)) return;
  const Program& program = step.launch().program;
  const Op& reader = origin.op != nullptr ? *origin.op : *step.op;
  Finding finding = finding_at(
      program, reader,
      origin.kind == Origin::Kind::absent_lane ? FindingKind::warp_mask
                                               : FindingKind::uninitialized_read,
      describe_origin(
          origin, describe_thread(step.launch(), step.warp->block->index, origin.thread),
          fmt::format("The value {} at {}.", use, describe_line(program, *step.op, reader))));
  finding.subject = subject;
  findings_.emplace(subject, std::move(finding));
}

void UndefinedChecker::finish_launch(std::vector<Finding>& findings) {
  for (auto& entry : findings_) {
    // A read that overtook its write is the same mistake as that race.
    const auto is_same = [&](const Finding& other) {
      return other.subject == entry.first && !other.is_warning;
    };
    if (std::none_of(findings.begin(), findings.end(), is_same))
      findings.push_back(std::move(entry.second));
  }
  findings_.clear();
}

}  // namespace warplab::sim
