// Archives, sound and unsound.
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "tests/grader/grading/intake/intake_fixture.hpp"

namespace warplab {
namespace {

class IntakeArchive : public IntakeTest {
 protected:
  // One student's archive beside a sound submission, which must come to no harm.
  Submission beside_another(const std::string& name, const std::string& bytes) {
    const auto all = class_of({{name, bytes}, {"z/sum.cu", kMine}});
    EXPECT_EQ(all.size(), 2);
    EXPECT_EQ(sum_of(all.back()) + flags_of(all.back()), kMine);
    return all.front();
  }

  void expect_unreadable(const std::string& name, const std::string& bytes, const char* why) {
    const Submission one = beside_another(name, bytes);
    EXPECT_TRUE(has_text(flags_of(one), why));
    EXPECT_TRUE(one.is_unreadable) << why;
    EXPECT_EQ(texts_of(one), Texts{}) << why;
  }
};

#ifndef WARPLAB_HAS_LIBARCHIVE

TEST_F(IntakeArchive, SaysThatItWasBuiltWithoutLibarchive) {
  expect_unreadable("a.zip", "PK", "built without libarchive");
  EXPECT_TRUE(has_text(refusal_of(file_of("class.zip", "PK")), "built without libarchive"));
}

#else

TEST_F(IntakeArchive, EveryPlatformsZipOfTheExampleGivesTheSameFiles) {
  const fs::path example = installation().course / "examples/class";
  for (const Download form : kDownloads) {
    SCOPED_TRACE(static_cast<int>(form));
    const fs::path zip = file_of("class.zip", archive_bytes(as_download(example, form)));
    for (const fs::path& given : {example, zip, zip.parent_path()}) {
      const auto all = read_class(given, intake());
      ASSERT_EQ(names_of(all),
                (Names{"student_a", "student_b", "student_c", "student_d", "student_e"}));
      for (const Submission& one : all) {
        Texts expected;
        for (const Packed& file : packed_files_under(example / one.student.name)) {
          expected["lab03/" + fs::path(file.path).stem().string()] = file.contents;
        }
        EXPECT_EQ(texts_of(one), expected);
        EXPECT_EQ(flags_of(one), "");
      }
    }
  }
}

TEST_F(IntakeArchive, ReadsTheUsualFormats) {
  for (const char* name :
       {"a.zip", "a.tar", "a.tar.gz", "a.tgz", "a.tar.bz2", "a.tar.xz", "a.7z"}) {
    const std::string bytes = archive_bytes({{"./lab/sum.cu", kMine}, {"lab/x.pdf", "x"}}, name);
    const Submission one = beside_another(name, bytes);
    EXPECT_EQ(one.student.name, "a");
    EXPECT_EQ(sum_of(one) + flags_of(one), kMine) << name;
    EXPECT_EQ(sum_of(read_submission(file_of(name, bytes), intake())), kMine);
  }
  const std::string windows =
      archive_bytes({{"a\\reference\\sum.cu", kOther}, {"a\\b\\sum.cu", kMine}});
  EXPECT_EQ(sum_of(beside_another("a.ZIP", windows)), kMine);
}

TEST_F(IntakeArchive, ReadsNamesInAnyEncodingInTheCLocale) {
  const auto name_in = [&](const std::string& folder, bool is_marked_utf8) {
    std::string zip = archive_bytes({{folder + "/sum.cu", kMine}});
    // Bit 11 of the flags, in the entry's header and in the index.
    if (is_marked_utf8) zip[7] = zip[zip.find("PK\1\2") + 9] = 0x08;
    const Submission one = read_class(file_of("class.zip", zip), intake()).at(0);
    EXPECT_EQ(sum_of(one), kMine);
    return one.student.name;
  };
  EXPECT_EQ(name_in("stud\u00e9nt \u5b66", true), "stud\u00e9nt \u5b66");
  EXPECT_EQ(name_in("stud\u00e9nt \u5b66", false), "stud\u00e9nt \u5b66");
  EXPECT_EQ(name_in("stud\x82nt", false), "stud\u00e9nt");
  EXPECT_EQ(name_in("stude\u0301nt", true), "stud\u00e9nt");
  EXPECT_EQ(name_in("stude\u0301nt", false), "stude\u0301nt");
}

TEST_F(IntakeArchive, DoesNotMergeNumberedArchivesIntoOneCanvasUser) {
  const std::string zip = archive_bytes({{"sum.cu", kMine}});
  EXPECT_EQ(names_of(class_of({{"cs_2031_7_a.zip", zip}, {"cs_2031_8_b.zip", zip}})),
            (Names{"cs_2031_7_a", "cs_2031_8_b"}));
}

TEST_F(IntakeArchive, RefusesLinksAndPathsThatLeadOutside) {
  const std::string reference = lab() / "reference/sum.cu";
  expect_unreadable("a.zip", archive_bytes({{"sum.cu", reference, Packed::Type::symlink}}),
                    "is a link");
  expect_unreadable("a.tar",
                    archive_bytes({{"sum.cu", reference, Packed::Type::hardlink}}, "a.tar"),
                    "is a link");
  const fs::path outside = fresh_path("sum.cu");
  for (const std::string& path : Names{outside, "../sum.cu", "..\\sum.cu", "C:\\sum.cu"}) {
    const std::string zip = archive_bytes({{path, kMine}});
    expect_unreadable("a.zip", zip, "points outside it");
    EXPECT_TRUE(has_text(refusal_of(file_of("class.zip", zip)), "points outside it"));
  }
  EXPECT_FALSE(fs::exists(outside));

  const std::string zip = archive_bytes({{"a/../b/sum.cu", kOther}, {"b/sum.cu", kMine}});
  const auto all = read_class(file_of("class.zip", zip), intake());
  EXPECT_EQ(flags_of(all.at(0)), "../b/sum.cu has .. in its path.");
  EXPECT_EQ(sum_of(all.at(1)) + flags_of(all.at(1)), kMine);
}

TEST_F(IntakeArchive, StopsAtItsLimits) {
  intake_.limits.student = {.bytes = 100'000, .entries = 20};
  const std::string zeros(60'000, '\0');
  expect_unreadable("a.zip", archive_bytes({{"sum.cu", zeros}, {"tree.cu", zeros}}), "more bytes");
  expect_unreadable("a.tgz", archive_bytes({{"x", zeros}, {"y", zeros}}, "a.tgz"), "more bytes");
  expect_unreadable("a.zip", archive_bytes(std::vector<Packed>(21, {"x", ""})), "more entries");
  expect_unreadable("a.zip", archive_bytes({{std::string(2000, 'x') + "/sum.cu", kMine}}),
                    "path of more");

  const std::string zip = archive_bytes({{"a.zip", zeros + zeros}, {"b/sum.cu", kMine}});
  EXPECT_EQ(flags_of(read_class(file_of("class.zip", zip), intake()).at(0)),
            "a.zip has more bytes than the limit allows.");
  intake_.limits.whole_class.entries = 1;
  EXPECT_TRUE(has_text(refusal_of(file_of("class.zip", zip)), "more entries"));
}

TEST_F(IntakeArchive, OpensThreeArchivesDeep) {
  std::string zip = archive_bytes({{"sum.cu", kMine}});
  for (int depth = 1; depth < 3; ++depth) zip = archive_bytes({{"in.zip", zip}});
  EXPECT_EQ(sum_of(beside_another("a.zip", zip)), kMine);
  expect_unreadable("a.zip", archive_bytes({{"in.zip", zip}}), "nested deeper");
}

TEST_F(IntakeArchive, DamageFlagsOnlyItsOwner) {
  const std::vector<Packed> files{{"a/sum.cu", kOther}, {"b/sum.cu", kMine}};
  std::string zip = archive_bytes(files, "a.zip", "compression=store");
  for (const std::string& bytes : Names{zip.substr(0, zip.size() / 2), "<html>"}) {
    expect_unreadable("a.zip", bytes, "a.zip is damaged");
    EXPECT_TRUE(has_text(refusal_of(file_of("class.zip", bytes)), "class.zip is damaged"));
  }
  zip[zip.find(kOther)] = 'X';
  const auto all = read_class(file_of("class.zip", zip), intake());
  EXPECT_TRUE(has_text(flags_of(all.at(0)), "sum.cu is damaged"));
  EXPECT_TRUE(all.at(0).is_unreadable);
  EXPECT_EQ(sum_of(all.at(1)) + flags_of(all.at(1)), kMine);

  std::string emptied = archive_bytes({{"sum.cu", kMine}});
  emptied[emptied.find("PK\1\2") + 20] = 0;  // its packed size
  expect_unreadable("a.zip", emptied, "sum.cu is damaged");

  std::string locked = archive_bytes({{"sum.cu", kMine}});
  locked[6] |= 1;
  locked[locked.find("PK\1\2") + 8] |= 1;
  expect_unreadable("a.zip", locked, "needs a password");
}

TEST_F(IntakeArchive, DamageBesideCompleteWorkCostsNoScore) {
  const Submission one =
      one_of({{"old.zip", "x"}, {"sum.cu", kMine}, {"tree.cu", kMine}, {"unroll.cu", kMine}});
  EXPECT_TRUE(has_text(flags_of(one), "old.zip is damaged"));
  EXPECT_FALSE(one.is_unreadable);
}

TEST_F(IntakeArchive, AFailureToUnpackIsTheMachines) {
  const fs::path given = folder_of(
      {{"a.zip", archive_bytes({{"x.cu", std::string(99'999, 'x')}})}, {"b/sum.cu", kMine}});
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const std::string message = message_of<MachineFault>([&] { read_class(given, intake()); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(has_text(message, "cannot write"));
}

TEST_F(IntakeArchive, AChangedByteNeverChangesAFileUnnoticed) {
  std::mt19937 random(5);
  const std::string sound = archive_bytes({{"lab/sum.cu", kMine}});
  for (int round = 0; round < 30; ++round) {
    std::string zip = sound;
    zip[random() % zip.size()] ^= static_cast<char>(1 + random() % 255);
    const Submission one = beside_another("a.zip", zip);
    EXPECT_TRUE(sum_of(one) == kMine || !one.flags.empty()) << "round " << round;
  }
}

TEST_F(IntakeArchive, AnyMixOfOddFormsGivesTheCleanFiles) {
  std::mt19937 random(7);
  const auto pick = [&](const Names& options) { return options[random() % options.size()]; };
  const auto saved = [&](const std::string& word) {
    std::string wide;
    for (const char c : "int " + word + ";\r\n") wide += {c, '\0'};
    return pick({"int " + word + ";\n", "\xef\xbb\xbfint " + word + ";\r\n", wide,
                 "\xff\xfe" + wide, "int\u00a0" + word + ";\r", "int\xa0" + word + ";\n"});
  };
  for (int round = 0; round < 18; ++round) {
    std::vector<Packed> uploads;
    std::map<std::string, Texts> expected;
    for (const std::string& student : Names{"student_a", "student_b", "stud\u00e9nt_c"}) {
      const std::string place = pick({"", "my lab/", "warplab/labs/03_reduction/"});
      std::vector<Packed> files{{place + "reference/sum.cu", kOther},
                                {"__MACOSX/._sum.cu", kOther}};
      std::vector<Packed> own;
      for (const std::string& name : Names{"sum", "tree", "unroll"}) {
        const std::string word = "v" + std::to_string(random());
        expected[student]["lab03/" + name] = "int " + word + ";\n";
        own.push_back({name + pick({".cu", ".CU", " (1).cu", "-3.cu", ".cu.txt"}), saved(word)});
        files.push_back({place + own.back().path, own.back().contents});
      }
      std::shuffle(files.begin(), files.end(), random);
      const unsigned depth = random() % 3;
      for (unsigned i = 0; i < depth; ++i) {
        const std::string name = pick({"work.zip", "work 2.tar.gz"});
        files = {{name, archive_bytes(files, name)}};
      }
      for (const Packed& file : depth == 0 ? own : files) {
        uploads.push_back({student + '/' + file.path, file.contents});
      }
    }
    std::vector<Packed> files = as_download(folder_of(uploads), kDownloads[round % 6]);
    const std::string wrapper = pick({"", "week 3/", "a/b/"});
    for (Packed& file : files) file.path.insert(0, wrapper);
    std::map<std::string, Texts> found;
    for (const Submission& one : read_class(file_of("c.zip", archive_bytes(files)), intake())) {
      found[one.student.name] = texts_of(one);
      EXPECT_EQ(flags_of(one), "") << "round " << round;
    }
    EXPECT_EQ(found, expected) << "round " << round;
  }
}

#endif

}  // namespace
}  // namespace warplab
