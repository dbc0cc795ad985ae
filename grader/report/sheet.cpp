#include "grader/report/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/report/sheet_wording.hpp"
#include "grader/report/terminal.hpp"
#include "harness/finding/wording.hpp"
#include "harness/support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kIndent = 4;

enum class Style { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

Style style_of(Status status) {
  switch (status) {
    case Status::passed:
      return Style::green;
    case Status::wrong:
    case Status::compile_error:
      return Style::red;
    case Status::not_started:
      return Style::dim;
    default:
      return Style::yellow;
  }
}

std::string first_sentence(const std::string& text) {
  const std::size_t end = text.find(". ");
  return end == std::string::npos ? text : text.substr(0, end + 1);
}

std::string cause_line(const std::string& file, const Explanation& why, const std::string& text) {
  return fmt::format("{}{}: {}: {}", file, why.line > 0 ? fmt::format(":{}", why.line) : "",
                     why.cause, text);
}

class Sheet {
 public:
  Sheet(bool colour, std::vector<std::string> options)
      : colour_(colour), options_(std::move(options)) {}

  std::string in_full(const Report& report) && {
    heading(report);
    for (const Lab& lab : report.labs) {
      bool is_first = true;
      for (const Result& result : report.results) {
        if (result.exercise.lab != lab.exercises.front().lab) continue;
        if (std::exchange(is_first, false)) {
          text_ += '\n';
          paragraph(fmt::format("Lab {:02}: {}", lab.number, lab.title), 0, Style::bold);
        }
        exercise(result);
      }
    }
    ending(report);
    return text_;
  }

  std::string in_brief(const Report& report) && {
    heading(report);
    text_ += '\n';
    const auto attempted = std::ranges::count_if(
        report.results, [](const Result& result) { return result.status != Status::not_started; });
    const Result& urgent = most_urgent(report);
    for (const Result& result : report.results) {
      const bool is_whole = attempted == 1 || result.status == Status::ungraded ||
                            (&result == &urgent && result.status != Status::passed);
      is_whole ? exercise(result) : summary(result);
    }
    ending(report, attempted > 1 ? " (--full shows more on each exercise)" : "");
    return text_;
  }

  std::string of_one(const Result& result) && {
    exercise(result);
    return text_;
  }

 private:
  std::string paint(const std::string& text, std::optional<Style> style) const {
    return colour_ && style ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(*style), text)
                            : text;
  }

  // Everything that a user wrote passes through here.
  void paragraph(std::string_view text, std::size_t indent = kIndent,
                 std::optional<Style> style = std::nullopt) {
    for (const std::string& line : split_lines(printable(text))) {
      for (const std::string& part : wrap(line, kSheetColumns - indent)) {
        text_ += std::string(indent, ' ') + paint(part, style) + '\n';
      }
    }
  }

  void heading(const Report& report) {
    const Request& request = report.results.front().judgement.request;
    paragraph(fmt::format("warplab score sheet (seed {})", request.seed), 0, Style::bold);
    paragraph(describe_basis(request.machine), 0);
  }

  // The remark is left out if the line has no room for it.
  void verdict(const Result& result, const std::string& remark) {
    const std::string start =
        fmt::format("  {:<19} {:>5}  ", result.exercise.id(),
                    fmt::format("{}/{}", result.score, result.exercise.points()));
    const std::string status = verdict_of(result);
    const std::string rest =
        std::string(std::max<std::size_t>(8, status.size() + 2) - status.size(), ' ') +
        printable(remark);
    const bool fits = start.size() + status.size() + rest.size() <= kSheetColumns;
    text_ += start + paint(status, style_of(result.status)) +
             (fits && !remark.empty() ? rest : "") + '\n';
  }

  // It breaks lines as a shell does, so that it can still be pasted.
  void command(const Result& result) {
    const std::vector<std::string> words = closer_look(result, options_);
    if (words.empty()) return;
    std::string line =
        std::string(kIndent, ' ') + (result.status == Status::slow ? "Look closer:" : "Replay it:");
    for (const std::string& word : words) {
      if (line.size() + word.size() + 3 > kSheetColumns)
        text_ += std::exchange(line, std::string(kIndent + 1, ' ')) + " \\\n";
      line += ' ' + replace_all(printable(word), "\n", "?");
    }
    text_ += line + '\n';
  }

  void notes(const Result& result) {
    for (const std::string& note : result.judgement.notes) paragraph(note, kIndent, Style::dim);
  }

  void summary(const Result& result) {
    const Judgement& judgement = result.judgement;
    if (result.status == Status::not_started) return exercise(result);
    if (!judgement.is_timed()) {
      verdict(result, "");
      Finding finding = judgement.findings.at(0);
      finding.message = first_sentence(finding.message);
      paragraph(headline(finding));
      if (!judgement.fault.empty()) paragraph("Not your fault: " + judgement.fault);
    } else {
      const std::size_t telling = telling_case(result);
      verdict(result,
              fmt::format("{:.2f}x the reference's time; pass mark {:.2f}x{}",
                          judgement.timings[telling].ratio.median, pass_mark(result, telling),
                          judgement.timings[telling].is_estimate ? " (estimated)" : ""));
      const Explanation why = explanation_of(result);
      paragraph(
          why.cause.empty()
              ? takeaway_of(result)
              : cause_line(result.exercise.file_name(), why,
                           why.fact + (why.gain.empty() ? "" : " It costs " + why.gain + '.')));
      if (!judgement.timings[telling].is_estimate) {
        for (const std::string& doubt : doubts_about(result, telling)) paragraph(doubt);
      }
    }
    command(result);
    notes(result);
  }

  void exercise(const Result& result) {
    const Judgement& judgement = result.judgement;
    if (result.status == Status::not_started)
      return verdict(result, judgement.notes.empty() ? "" : judgement.notes.front());
    verdict(result, "");
    for (const Finding& finding : judgement.findings) {
      if (finding.kind == FindingKind::unsupported) continue;  // the fault below says it better
      paragraph(headline(finding));
      paragraph(finding.detail, kIndent + 2);
    }
    if (!judgement.output.empty()) {
      paragraph(fmt::format("It printed this. `./grade run {}` shows all that one size prints.",
                            result.exercise.name));
      paragraph(judgement.output, kIndent + 2);
    }
    if (judgement.is_timed()) timings(result);
    if (!judgement.fault.empty()) paragraph("Not your fault: " + judgement.fault);
    command(result);
    notes(result);
  }

  void timings(const Result& result) {
    const Judgement& judgement = result.judgement;
    for (std::size_t i = 0; i < judgement.timings.size(); ++i) {
      const Timing& timing = judgement.timings[i];
      if (judgement.timings.size() > 1) paragraph(timing.size + ":", kIndent, Style::dim);
      const double half_width =
          std::max(timing.ratio.high - timing.ratio.median, timing.ratio.median - timing.ratio.low);
      const std::string spread =
          judgement.basis == Basis::measured ? fmt::format(" +/-{:.2f}", half_width) : "";
      paragraph(fmt::format(
          "yours {}, reference {}{}: {:.2f}x{} ({}); "
          "pass mark {:.2f}x",
          format_duration(timing.yours), format_duration(timing.reference),
          result.exercise.naive_rung.empty() ? "" : ", naive " + format_duration(timing.naive),
          timing.ratio.median, spread, name_of(judgement.basis), pass_mark(result, i)));
      for (const std::string& doubt : doubts_about(result, i)) paragraph(doubt);
    }
    if (result.inconclusive) {
      paragraph(
          "The timing's noise straddles the limit, so the points follow the median. Close "
          "other programs that use the GPU, or gain a little more speed.");
    }
    const Explanation why = explanation_of(result);
    if (!why.cause.empty()) {
      paragraph(cause_line(result.exercise.file_name(), why, why.text));
      paragraph("Try: " + why.next);
    } else {
      paragraph(why.text);
    }
    paragraph(describe_others(why));
    paragraph(lesson_of(result));
    if (result.status == Status::passed) paragraph(distance_to_fastest(result));
  }

  void ending(const Report& report, const char* remark = "") {
    text_ += '\n';
    paragraph(describe_race_checks(report.results), 0, Style::dim);
    for (const std::string& adjustment : report.adjustments) paragraph(adjustment, 0);
    paragraph(fmt::format("Score: {}/{}{}{}", report.score(), report.max_score(),
                          report.is_final() ? "" : ", not final", remark),
              0, Style::bold);
    paragraph("Next: " + next_step(report), 0);
  }

  bool colour_;
  std::vector<std::string> options_;
  std::string text_;
};

}  // namespace

std::string render_sheet(const Report& report, bool colour, Detail detail) {
  if (detail == Detail::full) return Sheet(colour, report.options).in_full(report);
  return Sheet(colour, report.options).in_brief(report);
}

std::string render_exercise(const Result& result, bool colour,
                            const std::vector<std::string>& options) {
  return Sheet(colour, options).of_one(result);
}

std::string render_problems(const Report& report) {
  std::string text;
  for (const Result& result : report.results) {
    const auto add = [&](int line, const char* severity, std::string_view kind,
                         const std::string& message) {
      text +=
          replace_all(printable(fmt::format("{}:{}: {}: {}: {}", result.judgement.request.source,
                                            std::max(line, 1), severity, kind, message)),
                      "\n", " ") +
          '\n';
    };
    for (const Finding& finding : result.judgement.findings) {
      add(finding.file == result.exercise.file_name() ? finding.line : 0, "error",
          name_of(finding.kind), describe(finding));
    }
    if (const Explanation why = explanation_of(result); !why.cause.empty())
      add(why.line, "warning", why.cause, why.text + " Try: " + why.next);
  }
  return text;
}

}  // namespace warplab
