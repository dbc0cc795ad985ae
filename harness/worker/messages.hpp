// How the types that judge and worker share are written in their messages.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/job/checker.hpp"
#include "harness/worker/device.hpp"
#include "harness/worker/entry.hpp"
#include "simulator/model/profile_json.hpp"

namespace warplab {
namespace sim {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Landmark, line, is_loop, in_any_block, in_checked_block)
}  // namespace sim

inline void to_json(nlohmann::json& json, const Contents& contents) {
  const Pattern& pattern = contents.pattern;
  json = contents.listed
             ? nlohmann::json::binary(*contents.listed)
             : nlohmann::json{pattern.mask,      pattern.bias,         pattern.seed,
                              pattern.row_words, pattern.row_end_mask, contents.planted};
}

inline void from_json(const nlohmann::json& json, Contents& contents) {
  if (json.is_binary()) {
    contents.listed = std::make_shared<const Bytes>(json.get_binary());
  } else {
    contents.pattern = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4)};
    json.at(5).get_to(contents.planted);
  }
}

inline void to_json(nlohmann::json& json, const Finding& finding) {
  json = {{"kind", name_of(finding.kind)}, {"file", finding.file},     {"line", finding.line},
          {"message", finding.message},    {"detail", finding.detail}, {"size", finding.size}};
  if (finding.is_of_second_call) json["is_of_second_call"] = true;
  if (!finding.call.empty()) json["call"] = finding.call;
  if (!finding.other_call.empty()) json["other_call"] = finding.other_call;
}

// The simulator's findings and the stored ones of format 1 lack the last fields.
inline void from_json(const nlohmann::json& json, Finding& finding) {
  const std::string kind = json.at("kind");
  const auto* name = std::find(kFindingNames.begin(), kFindingNames.end(), kind);
  // Only a worker whose memory the student's code has damaged sends another name.
  finding = {name == kFindingNames.end() ? FindingKind::crash
                                         : static_cast<FindingKind>(name - kFindingNames.begin()),
             json.at("file"),
             json.at("line"),
             json.at("message"),
             json.value("detail", ""),
             json.value("size", ""),
             json.value("is_of_second_call", false),
             json.value("call", std::vector<std::uint64_t>()),
             json.value("other_call", std::vector<std::uint64_t>())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Buffer, name, role, bytes, element_bytes, misalignment,
                                   guard_byte, contents, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, name, architecture, memory_bytes, id, limits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceOptions, cores, shown_sms, memory_bytes, backing_file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MonitoredCalls, bytes_to_host, has_lacked_memory, reset_call,
                                   unfreed_call)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceRequest, is_on, block, thread, buffer, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceStep, launch, file, line, action, thread, array, offset,
                                   element_bytes, is_float, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, launches, steps, writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceRun, microseconds, findings, warnings, profile,
                                   instructions, stop, trace, landmarks, has_asked_for_sms,
                                   has_checked_every_block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOptions, hides_host_time, mode, budget, budget_of_block,
                                   is_in_opposite_order, records_coverage, trace, budget_of_checks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, values, sms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, argument, offset, bytes)

}  // namespace warplab
