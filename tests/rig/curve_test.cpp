#include "gambol/rig/curve.h"

#include <limits>

#include "support/support.h"

namespace gambol {
namespace {

using test::refuses;

/// A type with no operators, made Animatable by specialising Arithmetic: sizes that mix by their logarithms.
struct Zoom {
  float factor;
};

}  // namespace

template <>
struct Arithmetic<Zoom> {
  static Zoom interpolate(Zoom from, Zoom to, float t) { return {from.factor * std::pow(to.factor / from.factor, t)}; }
  static Zoom add(Zoom base, Zoom change) { return {base.factor * change.factor}; }
  static Zoom subtract(Zoom value, Zoom base) { return {value.factor / base.factor}; }
};

namespace {

static_assert(Animatable<float> && Animatable<double> && Animatable<Vec2> && Animatable<Vec4> && Animatable<Quat>);
static_assert(Animatable<std::vector<Vec3>> && Animatable<Zoom>);
static_assert(!Animatable<int> && !Animatable<std::string>);

TEST(Curve, SampledAndKeyframedGiveThePapersValues) {
  EXPECT_FLOAT_EQ(Curve<float>::sampled(0, 0.4, {1, 2, 3, 4, 5}).at(1.6), 1.64f);
  const Curve<float> keyed(KeyTimes(std::vector<double>{0, 8, 10}), {4, 8, 5});
  EXPECT_FLOAT_EQ(keyed.at(4), 6);
  EXPECT_FLOAT_EQ(keyed.at(9), 6.5f);
}

TEST(Curve, EvenKeysBecomeSampledAndKeepTheirTimes) {
  EXPECT_EQ(Curve<float>(KeyTimes(std::vector<double>{0, 8, 10}), {4, 8, 5}).kind(), CurveKind::Keyframed);
  const Curve<float> even(KeyTimes({1, 1.1f, 1.2f, 1.3f}), {0, 1, 2, 3});
  EXPECT_EQ(even.kind(), CurveKind::Sampled);
  EXPECT_EQ(even.times()[1], 1.1f);
  EXPECT_EQ(even.at(1.2), 2);
}

TEST(Curve, StepHoldsEachKeyUntilTheNext) {
  const Curve<float> curve(KeyTimes(std::vector<double>{0, 0.1f, 0.7f}), {1, 2, 3}, Interpolation::Step);
  EXPECT_EQ(curve.at(0.0999), 1);
  EXPECT_EQ(curve.at(0.1), 2);  // A hair before the float 0.1.
  EXPECT_EQ(curve.at(0.69), 2);
  EXPECT_EQ(curve.at(0.7), 3);
}

TEST(Curve, CubicWithSlopesIsThePolynomial) {
  const auto f = [](float t) { return t * t * t - 2 * t; };
  const std::vector<float> slopes{-2, -1.25f, 10};
  const Curve<float> curve(KeyTimes(std::vector<double>{0, 0.5, 2}), {f(0), f(0.5f), f(2)}, slopes, slopes);
  for (const float t : {0.1f, 0.4f, 0.9f, 1.7f}) EXPECT_NEAR(curve.at(t), f(t), 1e-5) << t;
}

TEST(Curve, CatmullRomFollowsAParabolaBetweenInnerKeys) {
  EXPECT_NEAR(Curve<float>::sampled(0, 1, {0, 1, 4, 9}, Interpolation::Cubic).at(1.3), 1.69, 1e-5);
}

TEST(Curve, GoesBeyondItsEndsInFourWays) {
  using enum Extrapolation;
  auto curve = Curve<float>::sampled(1, 0.5, {10, 30});
  EXPECT_EQ(curve.at(-5), 10);
  EXPECT_EQ(curve.at(9), 30);
  curve.extrapolate(None, Repeat);
  EXPECT_EQ(curve.at(0.5, -1), -1);
  EXPECT_FLOAT_EQ(curve.at(7.5, -1), 15);
  curve.extrapolate(Repeat, Oscillate);
  EXPECT_FLOAT_EQ(curve.at(0.5), 25);
  EXPECT_FLOAT_EQ(curve.at(3.5), 25);
  EXPECT_FLOAT_EQ(curve.at(5.5), 15);
  curve.extrapolate(Oscillate, None);
  EXPECT_FLOAT_EQ(curve.at(0.5), 15);
  EXPECT_FALSE(curve.covers(3.01));
}

TEST(Curve, ProceduralIsCalledWithFoldedTime) {
  auto curve = Curve<float>::procedural([](double time) { return static_cast<float>(time * time); }, 0, 2);
  EXPECT_EQ(curve.kind(), CurveKind::Procedural);
  EXPECT_FLOAT_EQ(curve.extrapolate(Extrapolation::Repeat, Extrapolation::Repeat).at(5.5), 2.25f);
}

TEST(Curve, OppositeQuaternionsDoNotSpin) {
  const Quat q = rotation_about(Vec3(0.6f, 0, 0.8f), 1), minus_q(Vec4(-q.coeffs()));
  for (const Interpolation interpolation : {Interpolation::Linear, Interpolation::Cubic}) {
    const auto curve = Curve<Quat>::sampled(0, 1, {q, minus_q, q}, interpolation);
    for (const double time : {0.25, 0.5, 1.5}) EXPECT_LT(curve.at(time).angularDistance(q), 1e-6f);
  }
}

TEST(Curve, RotationsTurnAtAnEvenRate) {
  const auto curve = Curve<Quat>::sampled(0, 1, {Quat::Identity(), heading_rotation(3)});
  EXPECT_LT(curve.at(0.2).angularDistance(heading_rotation(0.6f)), 1e-6f);
}

TEST(Curve, HoldsVertexListsAndTypesOfOnesOwn) {
  const auto shape =
      Curve<std::vector<Vec3>>::sampled(0, 1, {{Vec3(0, 0, 0), Vec3(1, 1, 1)}, {Vec3(4, 0, 0), Vec3(1, 5, 1)}});
  EXPECT_EQ(shape.at(0.25), (std::vector{Vec3(1, 0, 0), Vec3(1, 2, 1)}));
  for (const Interpolation interpolation : {Interpolation::Linear, Interpolation::Cubic})
    EXPECT_NEAR(Curve<Zoom>::sampled(0, 1, {{1}, {4}, {16}, {64}}, interpolation).at(1.5).factor, 8, 1e-5);
}

TEST(Curve, NamesBadKeys) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(refuses([] { KeyTimes(std::vector<double>{0, 2, 1}); }, {"key 2", "not after", "sort"}));
  EXPECT_TRUE(refuses([] { KeyTimes(std::vector<double>{0, 1, 1}); }, {"key 2"}));
  EXPECT_TRUE(refuses([=] { KeyTimes({0, nan}); }, {"key 1", "not a number"}));
  EXPECT_TRUE(refuses([=] { (void)Curve<Vec3>::sampled(0, 1, {Vec3::Zero(), Vec3(0, nan, 0)}); }, {"key 1", "NaN"}));
  EXPECT_TRUE(refuses([] { (void)Curve<Quat>::constant(Quat(0, 0, 0, 0)); }, {"key 0", "all-zero"}));
  EXPECT_TRUE(refuses([] { Curve<float>(KeyTimes({0, 1}), {1, 2, 3}); }, {"2 times", "3 values"}));
  EXPECT_TRUE(refuses([] { (void)Curve<Weights>::sampled(0, 1, {{1}, {1, 2}}).at(0.5); }, {"list of 1", "of 2"}));
  EXPECT_TRUE(refuses([] { (void)Curve<float>().at(0); }, {"empty"}));
}

}  // namespace
}  // namespace gambol
