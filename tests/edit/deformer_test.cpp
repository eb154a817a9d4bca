#include "gambol/edit/detail/deformer.h"

#include "gambol/edit/detail/offset_curve.h"
#include "support/support.h"

namespace gambol::detail {
namespace {

/// Along +Z at 4 cm a frame, after standing for `still` frames.
RootPath straight_walk(int steps, int still = 0) {
  RootPath path(still);
  for (int frame = 0; frame <= steps; ++frame) path.push_back({{0, 0.04f * static_cast<float>(frame)}, 0});
  return path;
}

TEST(DeformPath, ARigidMoveCostsNothing) {
  const std::vector<PlaceAnchor> places = {{0, {5, 5}}, {100, {1, 5}}};
  const Deformation result = deform_path(straight_walk(100), places);
  EXPECT_LT(result.energy, 1e-6f);
  EXPECT_LT((result.path[25].position - Vec2(4, 5)).norm(), 1e-4f);
  EXPECT_NEAR(wrap_angle(result.path[25].heading), -kPi / 2, 1e-4f);
}

TEST(DeformPath, AStretchIsEvenAndCostsItsSquareTimesTheLength) {
  const std::vector<PlaceAnchor> places = {{0, {0, 0}}, {100, {0, 6}}};
  const Deformation result = deform_path(straight_walk(100), places);
  // The pins give by a sixtieth of the 2 m, which is then slid out.
  EXPECT_NEAR(result.stretch[50], 0.5f, 0.01f);
  EXPECT_NEAR(result.energy, 0.5f * 0.5f * 4, 0.04f);
  EXPECT_LT((result.path[100].position - Vec2(0, 6)).norm(), 1e-5f);
}

TEST(DeformPath, AQuarterTurnOfTheRightLengthIsACircularArc) {
  const float radius = 4 / (kPi / 2);
  const std::vector<PlaceAnchor> places = {{0, {0, 0}}, {100, {radius, radius}}};
  const std::vector<HeadingAnchor> headings = {{0, 0}, {100, kPi / 2}};
  const Deformation result = deform_path(straight_walk(100), places, headings);
  for (const Root& root : result.path)
    EXPECT_NEAR((root.position - Vec2(radius, 0)).norm(), radius, 0.02f);  // Half a step.
  EXPECT_NEAR(result.energy, kBendWeight * square(kPi / 2) / 4, 0.005f);
}

TEST(DeformPath, AStandingFigureDoesNotSpin) {
  const std::vector<PlaceAnchor> places = {{0, {0, 0}}, {250, {3, 2}}};
  const std::vector<HeadingAnchor> headings = {{0, 0}};
  std::vector<float> stiffness(251, 1);
  std::fill_n(stiffness.begin(), 150, 30);
  const Deformation result = deform_path(straight_walk(100, 150), places, headings, stiffness);
  EXPECT_LT(std::abs(result.path[149].heading), radians(1));
  EXPECT_LT(result.path[149].position.norm(), 0.005f);
}

TEST(DeformPath, RefusesAnchorsOutOfOrder) {
  const std::vector<PlaceAnchor> places = {{50, {0, 0}}, {10, {0, 1}}};
  EXPECT_TRUE(test::refuses([&] { (void)deform_path(straight_walk(100), places); }, {"out of order"}));
}

TEST(OffsetCurve, MatchesABeamOnSprings) {
  // Far from its ends, a pinned beam on an elastic bed is exp(-bx) (cos bx + sin bx), with b^4 = 1 / (4 stiffness).
  constexpr double kFade = 33, kStiffness = 1e4;
  OffsetCurve curve(401, kFade);
  curve.pin(200, 1);
  const std::vector<float> values = curve.solve();
  const double b = std::pow(4 * kStiffness, -0.25);
  for (const int x : {0, 10, 30, 60})
    EXPECT_NEAR(values[200 + x], std::exp(-b * x) * (std::cos(b * x) + std::sin(b * x)), 2e-3);
}

TEST(OffsetCurve, RestsOnlyOnTheBoundsThatHoldItUp) {
  OffsetCurve bounded(101, 20), pinned(101, 20);
  pinned.pin(50, 1);
  for (int frame = 48; frame <= 52; ++frame) bounded.keep_above(frame, frame == 50 ? 1 : 0.5);
  const std::vector<float> got = bounded.solve(), wanted = pinned.solve();
  for (std::size_t frame = 0; frame < got.size(); ++frame) EXPECT_NEAR(got[frame], wanted[frame], 1e-5f);
}

}  // namespace
}  // namespace gambol::detail
