// The modelled clock, as a program's own timers and the timeline show it.
#include <random>
#include <sstream>

#include "simulator/model/engines.hpp"
#include "tests/simulator/programs.hpp"

namespace warplab {
namespace {

// On this card a copy of the program's 32 MiB takes 3.4 s, in each direction and from any memory.
fs::path write_slow_card(const fs::path& folder) {
  sim::Card card = sim::default_card();
  card.clock_mhz = 100;
  card.pinned_bytes_per_ns = card.duplex_bytes_per_ns = card.pageable_upload_bytes_per_ns =
      card.pageable_download_bytes_per_ns = 0.01;
  write_file(folder / "slow.yaml", sim::format_card(card));
  return folder / "slow.yaml";
}

TEST(ModelledClock, TimersShowWhatOverlaps) {
  const TemporaryFolder folder;
  const SimOutcome outcome =
      grader_sim({test_file("runtime/timed.cu"), "--card", write_slow_card(folder.path())});
  const std::string& output = outcome.completed.output;
  ASSERT_EQ(outcome.findings, json::array()) << output;
  std::map<std::string, double> times;
  std::istringstream lines(output);
  for (std::string name; lines >> name && lines >> times[name];) continue;

  constexpr double kCopy = (32 << 20) / 0.01 / 1e6;
  for (const auto& [name, copies] : {std::pair{"upload", 1},
                                     {"two_streams", 1},
                                     {"waited_for_in_turn", 3},
                                     {"one_stream", 2},
                                     {"default_stream", 2},
                                     {"pageable", 2},
                                     {"one_engine", 2}}) {
    for (const char* clock : {"", ".steady", ".day", ".processor"})
      EXPECT_NEAR(times[std::string(name) + clock] / kCopy, copies, 0.2) << name << clock;
  }
  EXPECT_NEAR(times["one_stream.cycles"] / times["upload.cycles"], 2, 0.2);
  if (installation().nvdisasm.empty()) return;
  EXPECT_GE(times["mapped"], kCopy / 32);
  // Most of these launches repeat an earlier one, and are not counted.
  EXPECT_NE(output.find("repeated an earlier one"), std::string::npos);
  EXPECT_GT(times["kernels"], 500);
  EXPECT_NEAR(times["kernels_in_a_row"] / times["kernels"], 2, 0.3);
  EXPECT_NEAR(times["kernels_side_by_side"] / times["kernels"], 1, 0.3);
  EXPECT_NE(output.find("times in this run are modelled"), std::string::npos);
}

TEST(ModelledClock, TheProfileSaysByLineWhyWorkDidNotOverlap) {
  if (installation().nvdisasm.empty()) GTEST_SKIP() << "there is no nvdisasm";
  const TemporaryFolder folder;
  const fs::path file = test_file("runtime/timed.cu");
  const Completed profiled =
      run({.arguments = {installation().programs() / "grader", "profile", file, "--card",
                         write_slow_card(folder.path()), "--timeline", folder.path() / "t.json",
                         "--html", folder.path() / "p.html"}},
          kProgramLimit);
  ASSERT_TRUE(profiled.ending.succeeded()) << profiled.output;
  const std::string text = std::regex_replace(profiled.output, std::regex(R"(\s+)"), " ");
  for (const auto& [mark, reason] : {std::pair{"pageable_upload", "pageable"},
                                     {"download", "default stream"},
                                     {"blocking_copy", "no further work"}}) {
    const std::string source = read_file(file);
    const auto line =
        1 + std::ranges::count(source.substr(0, source.find(std::string("<- ") + mark)), '\n');
    bool is_named = false;
    const std::regex sentence("timed.cu:(\\d+): [^:]*?" + std::string(reason));
    for (std::sregex_iterator one(text.begin(), text.end(), sentence), end; one != end; ++one)
      is_named = is_named || std::abs(std::stoi(one->str(1)) - line) <= 1;
    EXPECT_TRUE(is_named) << mark << '\n' << profiled.output;
  }
  EXPECT_NE(read_file(folder.path() / "p.html").find("Timeline, modelled"), std::string::npos);

  std::map<std::pair<int, int>, double> track_ends;
  int launches = 0;
  const json trace = json::parse(read_file(folder.path() / "t.json"));
  for (const json& event : trace.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    double& end = track_ends[{event.at("pid"), event.at("tid")}];
    EXPECT_GE(event.at("ts").get<double>(), end - 1e-3) << event;
    end = event.at("ts").get<double>() + event.at("dur").get<double>();
    launches += event.at("cat") == "SMs" && event.at("name") == "the launch of spin" ? 1 : 0;
  }
  EXPECT_EQ(launches, 501);
}

TEST(ModelledClock, AnEngineIsNeverOverfullAndNoWorkWaitsForNothing) {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    sim::Engines engines;
    std::vector<std::pair<sim::Engines::Span, double>> placed;
    const auto load_at = [&](double moment) {
      double load = 0;
      for (const auto& [span, share] : placed)
        load += span.start <= moment && moment < span.end ? share : 0;
      return load;
    };
    for (int i = 0; i < 20; ++i) {
      const auto length = static_cast<int>(1 + random() % 9);
      const double share = static_cast<double>(1 + random() % 4) / 4;
      const auto ready = static_cast<int>(random() % 40);
      int first_gap = ready;
      for (int moment = ready; moment < first_gap + length; ++moment) {
        if (load_at(moment) + share > 1) first_gap = moment + 1;
      }
      const sim::Engines::Span span =
          engines.place({sim::Engine::sms, static_cast<double>(length), share}, ready, 0);
      ASSERT_EQ(span.start, first_gap) << round;
      ASSERT_EQ(span.end, first_gap + length);
      placed.emplace_back(span, share);
    }
  }
}

}  // namespace
}  // namespace warplab
