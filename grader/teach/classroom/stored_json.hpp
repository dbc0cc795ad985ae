// How a results folder's types become JSON that a person can read: each field under its name,
// enums by their names, and no field that has its default value.
#pragma once

#include <nlohmann/json.hpp>

#include "grader/teach/classroom/ledger.hpp"
#include "harness/support/errors.hpp"

namespace warplab {

using Json = nlohmann::ordered_json;

template <class T>
Json stored_form(const T& value) {
  if constexpr (std::is_enum_v<T>)
    return name_of(value);
  else if constexpr (requires { value.has_value(); })
    return value ? stored_form(*value) : Json();
  else
    return value;
}

template <class T>
void read_stored(const Json& stored, T& value) {
  if constexpr (std::is_enum_v<T>) {
    // name_of() throws past the last value.
    for (value = T{}; name_of(value) != stored.get<std::string>();)
      value = static_cast<T>(static_cast<int>(value) + 1);
  } else if constexpr (requires { value.has_value(); }) {
    if (!stored.is_null()) read_stored(stored, value.emplace());
  } else {
    stored.get_to(value);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WARPLAB_WRITE_FIELD(field)                                            \
  if (Json form = stored_form(value.field); form != stored_form(usual.field)) \
    json[#field] = std::move(form);
#define WARPLAB_READ_FIELD(field) \
  if (json.contains(#field)) read_stored(json[#field], value.field);
#define WARPLAB_STORED(Type, ...)                                               \
  inline void to_json(Json& json, const Type& value) {                          \
    static const Type usual{};                                                  \
    json = Json::object();                                                      \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPLAB_WRITE_FIELD, __VA_ARGS__)) \
  }                                                                             \
  inline void from_json(const Json& json, Type& value) {                        \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(WARPLAB_READ_FIELD, __VA_ARGS__))  \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace gradebook {
WARPLAB_STORED(WorksheetStatus, text, uploaded, hours_late)
WARPLAB_STORED(CellHistory, ours, replaced_in, by_person)
}  // namespace gradebook

WARPLAB_STORED(Student, name, platform, id)
WARPLAB_STORED(RecordedScore, score, max_score, status)
WARPLAB_STORED(HandedIn, file, is_edited, doubt, judged_in, recorded)
WARPLAB_STORED(StudentAttempt, number, download, time, upload, is_late, statuses, is_by_mail,
               is_unreadable, flags, work, recorded_sheet)
WARPLAB_STORED(Override, exercise, score, reason, origin, origin_from_results)
WARPLAB_STORED(Enrolment, number, label, student, logins, team, group, extension_days, days_late,
               days_late_of, overrides, attempts)
WARPLAB_STORED(Assigned, id, correctness_points, speed_points, has_whole_points,
               gives_partial_credit)
WARPLAB_STORED(Ledger, assignment, labs_folder, course_name, course_text, judging_in, regrades,
               last_number, downloads, students)

inline std::string stored_text(const Json& json, int indent = 1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

// Returns what `read` makes of the file. Throws UsageError if the file is damaged.
template <class Read>
auto read_stored_file(const fs::path& file, const Read& read) {
  const std::string bytes = read_file(file);
  try {
    return read(bytes);
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    throw UsageError(file.string() + " is damaged (" + error.what() +
                     "). Restore it from a backup, or name a new folder with --out.");
  }
}

}  // namespace warplab
