#include "harness/compile/source_code.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

TEST(IsSameCode, IgnoresCommentsAndLayout) {
  EXPECT_TRUE(is_same_code("void f() {\n  // TODO\n}\n", "/* Ada */ void f(){}  // no newline"));
  EXPECT_TRUE(is_same_code("int a; /*/ int b; */", "int a;"));
  EXPECT_TRUE(is_same_code("int a; // it's \"odd\nint b;", "int a; int b;"));
}

TEST(IsSameCode, SeesAnyChangeOfCode) {
  EXPECT_FALSE(is_same_code("int a = 1;", "int a = 2;"));
  EXPECT_FALSE(is_same_code("// note\nint a;", "// note int a;"));
  EXPECT_FALSE(is_same_code("int a;", ""));
}

TEST(IsSameCode, TakesStringsAsTheyAre) {
  EXPECT_FALSE(is_same_code(R"(f("a b");)", R"(f("ab");)"));
  EXPECT_FALSE(is_same_code(R"(f("//"); g();)", R"(f("//"); h();)"));
  EXPECT_FALSE(is_same_code(R"(f("\"//"); g();)", R"(f("\"//"); h();)"));
}

TEST(IsSameCode, SurvivesWhatIsNeverClosed) {
  EXPECT_TRUE(is_same_code("int a; /* open", "int a;"));
  EXPECT_FALSE(is_same_code("f(\"open\\", "f("));
}

TEST(SourceCode, ASettingReplacesOnlyItsOwnValue) {
  const auto with_seven = [](const std::string& source) {
    return with_settings(source, {{"N", "7"}});
  };
  EXPECT_EQ(with_seven("#ifndef N\n# define N (1 + 2)\n#endif\n"),
            "#ifndef N\n# define N 7\n#endif\n");
  EXPECT_EQ(with_seven("constexpr int N = min(1, 2), NN = N;  // N = 3;\n"),
            "constexpr int N = 7, NN = N;  // N = 3;\n");
  EXPECT_EQ(with_seven("const bool b = N == 2;\n"),
            "#define N 7\n#line 1\nconst bool b = N == 2;\n");
  EXPECT_FALSE(mentions("// N\nputs(\"N\"); int NN;", "N"));
}

TEST(SourceCode, ADefinedFunctionHasABody) {
  EXPECT_EQ(functions_defined_in(
                "#include <a>\nvoid declared(int);\n// void gone() {}\n"
                "__global__ void __launch_bounds__(32) kernel(int x = f(1)) { if (x) {} }\n"
                "int main() { declared(1); }"),
            (std::vector<std::string>{"kernel/0", "main/0"}));
}

}  // namespace
}  // namespace warplab
