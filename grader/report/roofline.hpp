// Where the longest kernel of each side stands under the limits of memory and of arithmetic.
#pragma once

#include "grader/report/profile_view.hpp"

namespace warplab {

struct Roofline {
  explicit Roofline(const ProfileView& view);

  struct Point {
    bool is_reference;
    double intensity;  // operations for each byte of device memory
    double rate;       // billions of them a second
  };

  // The plot spans these powers of ten: of the intensity, and of the rate up to the peak.
  static constexpr int kLeastIntensity = -2;
  static constexpr int kMostIntensity = 4;
  static constexpr int kRateDecades = 4;

  double roof_at(double intensity) const { return std::min(peak, intensity * bandwidth); }

  // From 0 to 1, rightwards and upwards.
  static double x_of(double intensity);
  double y_of(double rate) const;

  std::string describe() const;

  std::string_view operations;  // "FLOP"
  double peak;
  double bandwidth;  // in GB/s
  std::vector<Point> points;
};

}  // namespace warplab
