// How the types that judge and worker share are written in their messages.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/job/checker.hpp"
#include "harness/worker/device.hpp"
#include "simulator/model/profile_json.hpp"

namespace warplab {

inline void to_json(nlohmann::json& json, const Contents& contents) {
  const Pattern& pattern = contents.pattern;
  json = contents.listed ? nlohmann::json::binary(*contents.listed)
                         : nlohmann::json{pattern.mask, pattern.bias, pattern.seed};
}

inline void from_json(const nlohmann::json& json, Contents& contents) {
  if (json.is_binary()) {
    contents.listed = std::make_shared<const Bytes>(json.get_binary());
  } else {
    contents.pattern = {json.at(0), json.at(1), json.at(2)};
  }
}

inline void to_json(nlohmann::json& json, const Finding& finding) {
  json = {{"kind", name_of(finding.kind)}, {"file", finding.file},     {"line", finding.line},
          {"message", finding.message},    {"detail", finding.detail}, {"size", finding.size}};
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
             json.value("call", std::vector<std::uint64_t>()),
             json.value("other_call", std::vector<std::uint64_t>())};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Buffer, name, role, bytes, element_bytes, misalignment,
                                   guard_byte, contents)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, name, architecture, memory_bytes, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceRequest, is_on, block, thread, buffer, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TraceStep, launch, line, action, thread, array, offset,
                                   element_bytes, is_float, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trace, launches, steps, writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceRun, microseconds, findings, warnings, profile,
                                   instructions, stop, trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunOptions, mode, budget, memory_bytes, trace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, argument, offset, bytes)

}  // namespace warplab
