// The parts of lab.yaml that stand in for tests in C++.
#include <fmt/format.h>

#include <random>

#include "harness/course/count.hpp"
#include "harness/course/course_file.hpp"
#include "harness/course/installation.hpp"
#include "harness/job/output_text.hpp"
#include "harness/support/errors.hpp"
#include "tests/assertions.hpp"

namespace warplab {
namespace {

TEST(Count, AgreesWithTheSameFormulaInCpp) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const std::uint64_t a = random() % 5000;
    const std::uint64_t b = 1 + random() % 300;
    EXPECT_EQ(evaluate_count("(a+b - 1)/b * 2 + a*b", {{"a", a}, {"b", b}}),
              (a + b - 1) / b * 2 + a * b);
    EXPECT_EQ(evaluate_count("a - b - 7", {{"a", a}, {"b", b}}), a < b + 7 ? 0 : a - b - 7);
  }
}

TEST(Count, ABadFormulaIsRefused) {
  for (const char* formula :
       {"", "n +", "(n", "n)", "n n", "m", "n / 0", "n % 2", "n * n * n * n * n"})
    EXPECT_THROW(evaluate_count(formula, {{"n", 1000}}), UsageError) << formula;
}

TEST(Signature, GivesEachParametersKind) {
  const Signature signature = parse_signature(
      "extern \"C\" void f(unsigned char const *a, float* const\n __restrict__ b, half c[], const "
      "std::size_t n);");
  std::string kinds;
  for (const FunctionParameter& one : signature.parameters)
    kinds += fmt::format("{} {}{}{}; ", one.name, one.is_const ? "const " : "", one.type_name,
                         one.is_array ? "*" : "");
  EXPECT_EQ(kinds, "a const unsigned char*; b float*; c half*; n const size_t; ");
  for (const char* text : {"void f(float** a)", "void f(float*, int)", "void f(float4* a)",
                           "void f(int& n)", "int f(int n)", "static void f(int n)", "f"})
    EXPECT_THROW(parse_signature(text), UsageError) << text;
}

TEST(OutputText, OnlySpacesAndSmallErrorsOfFractionsAreForgiven) {
  EXPECT_FALSE(first_difference("sum=100.001,\r\n  ok\n", "sum = 100.0, ok", 1e-4));
  EXPECT_FALSE(first_difference("0.000001", "-0.000000", 1e-4));
  EXPECT_EQ(first_difference("a\n1000001", "a\n1000000", 1e-4),
            "line 2 has \"1000001\", and should have \"1000000\".");
  for (const char* wrong : {"1.6", "nan", "", "1.5 more", "1.5x"})
    EXPECT_TRUE(first_difference(wrong, "1.5", 1e-4)) << wrong;
  EXPECT_TRUE(first_difference(std::string("a \0", 3), std::string("a\0", 2), 1e-4));
}

TEST(HiddenSizes, ReachAnAutograderAndNoHandout) {
  const std::vector<Lab> course = load_course(installation().course);
  const CourseFile file = parse_course_file(
      "labs: [3]\nhidden:\n  sum:\n    small:\n      - n: 777\n    pass: 1.1\n    zero: 2\n",
      "term.yaml");
  const std::vector<Lab> labs = file.applied_to(course);
  EXPECT_FALSE(has_text(file.terms_for(labs), "777"));
  const Exercise sum = parse_course_file(file.terms_for(labs) + file.hidden_terms_for(labs), "")
                           .applied_to(course)
                           .at(0)
                           .exercises.back();
  EXPECT_EQ(sum.simulator_sizes.back()["n"], 777U);
  EXPECT_EQ(sum.timed.at(0).pass, 1.1);
  EXPECT_NE(sum.shown->timed.at(0).pass, 1.1);
  for (const char* size : {"{m: 5}", "{n: 1099511627776}"}) {
    EXPECT_TRUE(has_text(message_of<UsageError>([&] {
                           parse_course_file(fmt::format("hidden: {{sum: {{large: [{}]}}}}", size),
                                             "term.yaml")
                               .applied_to(course);
                         }),
                         "term.yaml:1: "));
  }
}

}  // namespace
}  // namespace warplab
