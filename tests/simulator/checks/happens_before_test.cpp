// The race checker against a plain model of happens-before, on generated programs.
#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "tests/simulator/ptx_kernel.hpp"

namespace warplab::sim {
namespace {

// Two blocks of two warps, in each of which one thread works.
constexpr unsigned kActors = 4;
constexpr unsigned kFirstFlag = 8;  // the words before it are data
constexpr unsigned kOutputWords = 64;
constexpr std::size_t kMostEvents = 128;

struct Event {
  enum class Kind : std::uint8_t { read, write, fence, signal, await, barrier, lock, unlock };
  enum class Style : std::uint8_t {
    atomic_function,
    relaxed,
    ordered
  };  // the last releases or acquires

  Kind kind;
  unsigned actor;
  unsigned word = 0;
  bool is_wide = true;  // in scope
  Style style = Style::atomic_function;

  bool touches_data() const { return kind == Kind::read || kind == Kind::write; }
  bool gives() const { return kind == Kind::signal || kind == Kind::unlock; }
  bool takes() const { return kind == Kind::await || kind == Kind::lock; }
  bool reaches(const Event& other) const { return is_wide || actor / 2 == other.actor / 2; }
};

// In an order in which they can happen. Each flag is raised once, so what reads it is fixed.
using Events = std::vector<Event>;
using Act = Event::Kind;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  // A walk from actor to actor, in which most steps hand over properly.
  Events with_flags() {
    unsigned actor = below(kActors);
    for (unsigned step = 0, flag = kFirstFlag, steps = 2 + below(3); step < steps; ++step, ++flag) {
      use_data(actor);
      const unsigned next = (actor + 1 + below(kActors - 1)) % kActors;
      if (next / 2 == actor / 2 && below(3) == 0) {
        events_.push_back({Act::barrier, actor});
      } else {
        const bool is_wide = next / 2 != actor / 2 ? !rarely() : below(2) == 0;
        maybe_fence(actor);
        if (rarely()) use_data(actor);
        events_.push_back({Act::signal, actor, flag, is_wide, style()});
        events_.push_back({Act::await, next, flag, is_wide, style()});
        maybe_fence(next);
      }
      actor = next;
    }
    use_data(actor);
    return events_;
  }

  // Each holder writes what the lock guards.
  Events with_lock() {
    const unsigned first = below(kActors);
    for (unsigned holder = 0, holders = 2 + below(2); holder < holders; ++holder) {
      const unsigned actor = (first + holder) % kActors;
      events_.push_back({Act::lock, actor, kFirstFlag, !rarely(),
                         rarely() ? Event::Style::ordered : Event::Style::atomic_function});
      maybe_fence(actor);
      events_.push_back({Act::write, actor});
      maybe_fence(actor);
      events_.push_back({Act::unlock, actor, kFirstFlag, true, style()});
    }
    return events_;
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  bool rarely() { return below(10) == 0; }
  Event::Style style() { return static_cast<Event::Style>(below(3)); }

  void maybe_fence(unsigned actor) {
    if (below(6) != 0) events_.push_back({Act::fence, actor, 0, below(5) != 0});
  }

  // The checker remembers two readers of a word.
  void use_data(unsigned actor) {
    const unsigned word = below(2);
    events_.push_back({below(2) == 0 && reads_[word]++ < 2 ? Act::read : Act::write, actor, word});
  }

  std::mt19937 random_;
  Events events_;
  std::array<unsigned, 2> reads_{};
};

std::string ptx_of(const Event& event, std::size_t number) {
  const std::string at = fmt::format("[%out + {}]", 4 * event.word);
  const char* scope = event.is_wide ? "gpu" : "cta";
  const char* order = event.style == Event::Style::atomic_function ? ""
                      : event.style == Event::Style::relaxed       ? ".relaxed"
                      : event.gives()                              ? ".release"
                                                                   : ".acquire";
  const auto spin = [&](const std::string& attempt, const char* fails) {
    return fmt::format(
        "again{0}: atom{1}.{2}.global.{3}; setp.{4}.u32 %p1, %r1, 0; @%p1 bra again{0};", number,
        order, scope, attempt, fails);
  };
  switch (event.kind) {
    case Act::read:
      return fmt::format("ld.global.u32 %r1, {};", at);
    case Act::write:
      return fmt::format("st.global.u32 {}, {};", at, number + 1);
    case Act::fence:
      return fmt::format("fence.acq_rel.{};", scope);
    case Act::await:
      return spin(fmt::format("add.u32 %r1, {}, 0", at), "eq");
    case Act::lock:
      return spin(fmt::format("cas.b32 %r1, {}, 0, 1", at), "ne");
    case Act::barrier:
      return "barrier.sync 0;";
    default:
      return fmt::format("atom{}.{}.global.exch.b32 %r2, {}, {};", order, scope, at,
                         event.kind == Act::signal ? 1 : 0);
  }
}

bool is_by(const Event& event, unsigned actor) {
  return event.kind == Act::barrier ? event.actor / 2 == actor / 2 : event.actor == actor;
}

std::string ptx_of(const Events& events) {
  std::string text;
  for (unsigned actor = 0; actor < kActors; ++actor) {
    text += fmt::format("setp.ne.u32 %p0, %index, {}; @%p0 bra past{};\n", kLanes * actor, actor);
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (is_by(events[i], actor)) text += ptx_of(events[i], i) + "\n";
    }
    text += fmt::format("ret;\npast{}:\n", actor);
  }
  return text;
}

enum class Verdict : std::uint8_t { clean, warning, race };

// The whole relation, as the PTX manual builds it.
class Model {
 public:
  Model(const Events& events, bool allows_custom) : events_(events), after_(events.size()) {
    for (std::size_t late = 0; late < events.size(); ++late) {
      for (std::size_t early = 0; early < late; ++early) {
        if (in_one_thread(early, late)) order(early, late);
        if (events[early].gives() && events[late].takes() &&
            events[early].word == events[late].word)
          synchronise(early, late, allows_custom);
      }
    }
    for (std::size_t late = 0; late < events.size(); ++late) {
      for (std::size_t early = late; early-- > 0;) {
        if (after_[late][early]) after_[late] |= after_[early];
      }
    }
  }

  bool has_race() const {
    for (std::size_t late = 0; late < events_.size(); ++late) {
      for (std::size_t early = 0; early < late; ++early) {
        const Event& a = events_[early];
        const Event& b = events_[late];
        const bool are_atomics = (a.gives() || a.takes()) && (b.gives() || b.takes());
        const bool conflict = are_atomics ? !a.reaches(b) || !b.reaches(a)
                                          : a.touches_data() && b.touches_data() &&
                                                (a.kind == Act::write || b.kind == Act::write);
        if (conflict && a.word == b.word && (are_atomics || !after_[late][early])) return true;
      }
    }
    return false;
  }

 private:
  bool in_one_thread(std::size_t a, std::size_t b) const {
    return is_by(events_[a], events_[b].actor) || is_by(events_[b], events_[a].actor);
  }

  void order(std::size_t early, std::size_t late) { after_[late][early] = true; }

  // The access itself or a fence on that side of it: by its own thread, or by its block's other
  // one with a barrier between.
  std::vector<std::size_t> ends_of(std::size_t access, int side, const Event& other,
                                   bool counts_itself) const {
    std::vector<std::size_t> ends;
    if (counts_itself) ends.push_back(access);
    bool has_met_barrier = false;
    for (std::size_t i = access; i < events_.size(); i += side) {
      const Event& event = events_[i];
      if (event.actor / 2 != events_[access].actor / 2) continue;
      has_met_barrier = has_met_barrier || event.kind == Act::barrier;
      if (event.kind == Act::fence && event.reaches(other) &&
          (has_met_barrier || event.actor == events_[access].actor))
        ends.push_back(i);
    }
    return ends;
  }

  void synchronise(std::size_t giving, std::size_t taking, bool allows_custom) {
    const Event& give = events_[giving];
    const Event& take = events_[taking];
    if (!give.reaches(take) || !take.reaches(give)) return;
    const bool is_customary =
        allows_custom && take.kind == Act::await && take.style == Event::Style::atomic_function;
    for (const std::size_t release :
         ends_of(giving, -1, take, give.style == Event::Style::ordered)) {
      for (const std::size_t acquire :
           ends_of(taking, 1, give, take.style == Event::Style::ordered || is_customary))
        order(release, acquire);
    }
  }

  const Events& events_;
  std::vector<std::bitset<kMostEvents>> after_;
};

Verdict by_model(const Events& events) {
  return Model(events, true).has_race()    ? Verdict::race
         : Model(events, false).has_race() ? Verdict::warning
                                           : Verdict::clean;
}

Verdict by_checker(const Events& events) {
  Verdict verdict = Verdict::clean;
  for (const Finding& finding :
       run_ptx(ptx_of(events), blocks_of(2, 2 * kLanes), {}, {0}, kOutputWords).outcome.findings) {
    EXPECT_EQ(finding.kind, FindingKind::race) << finding.message;
    verdict = std::max(verdict, finding.is_warning ? Verdict::warning : Verdict::race);
  }
  return verdict;
}

TEST(HappensBefore, FlagsFencesAndBarriersOrderWhatTheModelSays) {
  std::array<unsigned, 3> seen{};
  unsigned warnings_not_given = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Events events = Generator(seed).with_flags();
    const Verdict verdict = by_model(events);
    const Verdict found = by_checker(events);
    // An order by custom earns no warning once a third thread has passed it on properly.
    if (verdict == Verdict::warning && found == Verdict::clean) {
      ++warnings_not_given;
      continue;
    }
    ASSERT_EQ(found, verdict) << "seed " << seed << '\n' << ptx_of(events);
    ++seen[static_cast<std::size_t>(verdict)];
  }
  EXPECT_LT(warnings_not_given, 10U);
  EXPECT_GT(std::ranges::min(seen), 50U);
}

TEST(HappensBefore, ALockIsARaceIfAnyOrderOfItsHoldersIs) {
  std::array<unsigned, 2> seen{};
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Events events = Generator(seed).with_lock();
    std::vector<unsigned> actors;
    for (const Event& event : events) {
      if (event.kind == Act::lock) actors.push_back(event.actor);
    }
    std::ranges::sort(actors);
    bool can_race = false;
    do {
      Events reordered = events;
      std::ranges::stable_sort(reordered, {}, [&](const Event& event) {
        return std::ranges::find(actors, event.actor);
      });
      can_race = can_race || by_model(reordered) == Verdict::race;
    } while (std::ranges::next_permutation(actors).found);
    ASSERT_EQ(by_checker(events) == Verdict::race, can_race) << "seed " << seed << '\n'
                                                             << ptx_of(events);
    ++seen[can_race ? 1 : 0];
  }
  EXPECT_GT(std::ranges::min(seen), 50U);
}

}  // namespace
}  // namespace warplab::sim
