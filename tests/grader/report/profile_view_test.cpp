#include "grader/report/profile_view.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

TEST(ProfileView, SharesAreOfTheMeasuredTimeIfThereIsOne) {
  sim::LaunchProfile launch{.kernel = "kernel", .blocks = 1000, .microseconds = 80};
  launch.busy.shares[sim::fp32_pipe] = 0.6;
  const sim::Profile call{.launches = {launch}, .microseconds = 100};
  const auto figures_of = [&](Basis basis, bool is_reference) {
    ProfileView view{.card = sim::default_card(),
                     .basis = basis,
                     .microseconds = 200,
                     .reference_microseconds = 50};
    view.add_kernels(call, is_reference);
    std::string text;
    for (const ProfileFigure& figure : profile_figures().first(2))
      text += figure.text(view.kernels.at(0), view.card) + ';';
    return text;
  };
  EXPECT_EQ(figures_of(Basis::modelled, false), "80.0 us;60%;");
  EXPECT_EQ(figures_of(Basis::measured, false), "160.0 us;30%;");
  EXPECT_EQ(figures_of(Basis::measured, true), "40.0 us;100%;");
}

}  // namespace
}  // namespace warplab
