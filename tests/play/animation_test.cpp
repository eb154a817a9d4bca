// Animations and animators on plain values.

#include <limits>

#include "gambol/play/detail/blend_weights.h"
#include "gambol/play/procedural.h"
#include "play/figure.h"

namespace gambol::test {
namespace {

using enum Extrapolation;

/// Takes the ball's height from `from` to `to` at an even rate.
Animation rise(float from, float to, double seconds = 1) {
  return Animation().add("ball", "height", Curve<float>(KeyTimes({0, seconds}), {from, to}));
}
Animation hold(float height) { return Animation().add("ball", "height", Curve<float>::constant(height)); }

struct Ball : testing::Test {
  Ball() {
    target.add("ball", "height", height);
    animator.bind(target);
  }
  float after(Animation& animation, double seconds) {
    animation.advance(seconds);
    animation.apply(target);
    return height;
  }
  float after(double seconds) {
    animator.advance(seconds);
    return height;
  }
  std::string events_in(double seconds) {
    animator.advance(seconds);
    std::string names;
    for (const AnimationEvent& event : animator.events()) names += event.name;
    return names;
  }

  float height = 1;
  Target target;
  Animator animator;
};

TEST_F(Ball, PlaysPausesSeeksAndStops) {
  Animation animation = rise(2, 12);
  EXPECT_EQ(after(animation, 0.3), 1);
  animation.play();
  EXPECT_FLOAT_EQ(after(animation, 0.2), 4);
  animation.pause();
  EXPECT_FLOAT_EQ(after(animation, 5), 4);
  animation.seek(0.5);
  animation.play();
  EXPECT_FLOAT_EQ(after(animation, 0.1), 8);
  EXPECT_FLOAT_EQ(after(animation, 9), 12);
  EXPECT_TRUE(animation.finished());
  animation.play();
  EXPECT_FLOAT_EQ(after(animation, 0.1), 3);
  animation.stop();
  EXPECT_EQ(after(animation, 0.1), 1);
}

TEST_F(Ball, SpeedChangesWithoutAJump) {
  Animation animation = rise(0, 10, 10);
  animation.play();
  EXPECT_FLOAT_EQ(after(animation, 2), 2);
  animation.set_speed(3);
  EXPECT_FLOAT_EQ(after(animation, 0), 2);
  EXPECT_FLOAT_EQ(after(animation, 1), 5);
  animation.set_speed(1, 1);  // Its mean over that second is 2.
  EXPECT_FLOAT_EQ(after(animation, 1.5), 7.5f);
  after(animation, 100);
  animation.set_speed(-1);  // The time spent held at the end is not owed.
  EXPECT_FLOAT_EQ(after(animation, 1), 9);
}

TEST_F(Ball, AmountAndFadesBlendFromTheBaseState) {
  Animation animation = hold(5);
  animation.set_amount(0.5);
  animation.fade_in(2);
  EXPECT_FLOAT_EQ(after(animation, 1), 2);
  EXPECT_FLOAT_EQ(after(animation, 1), 3);
  animation.set_amount(1.5);
  EXPECT_FLOAT_EQ(after(animation, 0), 7);
  animation.fade_out(2);
  EXPECT_FLOAT_EQ(after(animation, 1), 4);
  EXPECT_FLOAT_EQ(after(animation, 1), 1);
  EXPECT_EQ(animation.state(), PlayState::Stopped);
}

TEST_F(Ball, EndsInFourWays) {
  for (const auto& [ending, wanted] : {std::pair(None, 1.0f), {Constant, 12}, {Repeat, 4.5f}, {Oscillate, 9.5f}}) {
    Animation animation = rise(2, 12).set_ending(ending);
    animation.play();
    EXPECT_FLOAT_EQ(after(animation, 1.25), wanted);
  }
}

TEST_F(Ball, CurvesKeepTheirOwnEnds) {
  Animation animation = Animation().add("ball", "height", periodic_curve(Wave<float>{2, 6, 4}));
  animation.play();
  EXPECT_NEAR(after(animation, 41), 4, 1e-6);
  animation.add("ball", "height", Curve<float>::sampled(1, 1, {5, 6}).extrapolate(None, None)).seek(0);
  EXPECT_EQ(after(animation, 0.5), 1);
  EXPECT_EQ(after(animation, 1), 5.5f);
  EXPECT_EQ(after(animation, 1), 1);
}

TEST_F(Ball, ALoopHasNoHeldFrame) {
  // Keys start a frame in, as Blender's do, and the last repeats the first.
  const std::vector<float> cycle{0, 1, 2, 3, 2.5f, 0};
  animator.add("loop", Animation()
                           .add("ball", "height", Curve<float>::sampled(1.0 / 24, 24, cycle))
                           .set_range(1.0 / 24, 6.0 / 24)
                           .set_ending(Repeat));
  animator.play("loop");
  for (int frame = 1; frame < 500; ++frame) ASSERT_NEAR(after(1.0 / 24), cycle[frame % 5], 1e-5) << frame;
}

TEST_F(Ball, ASeamClosesALoopWhoseEndsDiffer) {
  animator.add("loop", rise(2, 3).set_ending(Repeat).set_seam(0.4));
  animator.play("loop");
  EXPECT_FLOAT_EQ(after(0.5), 2.5f);
  EXPECT_NEAR(after(0.499), 2, 2e-3);
}

TEST(Animation, PlaysOnAnyTargetOfLikeStructure) {
  Animation animation = hold(5).add("lamp", "colour", Curve<Vec4>::constant({1, 0, 0, 1}));
  animation.set_amount(0.5);
  animation.play();
  float first = 1, second = 3, seen = 0;
  Target balls;
  balls.add("ball", "height", first).add("ball", "height", second);
  balls.add<float>("ball", "height", 7, [&](float value) { seen = value; });
  EXPECT_TRUE(refuses([&] { animation.apply(balls); }, {"no node \"lamp\""}));
  animation.keep_only(balls).apply(balls);
  EXPECT_EQ((std::array{first, second, seen}), (std::array{3.0f, 4.0f, 6.0f}));
}

TEST_F(Ball, AnimationsAddToTheBaseState) {
  animator.add("rise", rise(1, 11));
  animator.add("dip", hold(0.25f));
  animator.add("sway", rise(20, 22), kMainLayer, PoseOf{"sway"});
  animator.play("rise");
  animator.play("dip");
  EXPECT_FLOAT_EQ(after(0.5), 6 - 0.75f);
  animator.play("sway");
  EXPECT_FLOAT_EQ(after(0.5), 11 - 0.75f + 1);
  animator.set_base({"rise", 0.1});
  EXPECT_FLOAT_EQ(after(0), 2 + 9 - 1.75f + 1);
}

TEST_F(Ball, CrossFadesKeepTheSumOfWeightsWhenInterrupted) {
  for (const char* name : {"a", "b", "c"}) animator.add(name, hold(9));
  animator.add("dip", hold(0));
  animator.play("a");
  animator.play("dip");
  for (const auto& [to, from] : {std::pair("b", "a"), {"c", "b"}, {"a", "c"}, {"b", "a"}}) {
    animator.cross_fade(to, 1, {.from = from});
    for (int step = 0; step < 3; ++step) ASSERT_NEAR(after(0.13), 8, 1e-5) << to;
  }
  animator.cross_fade("c", 1);
  EXPECT_FLOAT_EQ(after(1), 9);
  EXPECT_EQ(animator.playback("dip").state(), PlayState::Stopped);
}

TEST_F(Ball, ACrossFadeAskedForOnEveryFrameStillEnds) {
  animator.add("low", hold(2));
  animator.add("high", hold(4));
  animator.play("low");
  for (int frame = 1; frame <= 10; ++frame) {
    animator.cross_fade("high", 1);
    EXPECT_NEAR(after(0.1), 2 + 2 * smoothstep(frame / 10.0f), 1e-6);
  }
}

TEST(Animator, ACrossFadeTakesTheShortWayRoundFarFromTheBase) {
  Quat turn = Quat::Identity();
  Target target;
  target.add("top", "rotation", turn);
  Animator animator;
  for (const float angle : {170, -170})
    animator.add(angle > 0 ? "a" : "b",
                 Animation().add("top", "rotation", Curve<Quat>::constant(heading_rotation(radians(angle)))));
  animator.bind(target);
  animator.play("a");
  animator.cross_fade("b", 1);
  animator.advance(0.5);
  EXPECT_LT(turn.angularDistance(heading_rotation(kPi)), 1e-5f);
}

TEST_F(Ball, ASwitchKeepsValueAndVelocityAndThenArrives) {
  animator.add("up", rise(0, 30, 10));
  animator.add("down", rise(20, 0, 10));
  animator.play("up");
  after(1);
  animator.switch_to("down", 0.5);
  EXPECT_EQ(animator.playback("up").state(), PlayState::Stopped);
  EXPECT_NEAR(after(0), 3, 1e-5);
  EXPECT_NEAR(after(0.002), 3.006, 1e-4);
  const float before = after(0.199), now = after(0.001);
  animator.switch_to("up", 0.5);  // In the middle of the last one.
  EXPECT_NEAR(after(0), now, 1e-5);
  EXPECT_NEAR(after(0.001) - now, now - before, 0.05 * (now - before));
  EXPECT_NEAR(after(0.499), 1.5, 1e-5);
}

TEST_F(Ball, EachPassOfAMarkerIsReportedOnce) {
  animator.add("loop", rise(0, 1).set_ending(Repeat).add_marker("a", 0).add_marker("b", 0.3).add_marker("c", 1));
  animator.play("loop");
  EXPECT_EQ(events_in(0), "");
  EXPECT_EQ(events_in(0.1), "a");
  EXPECT_EQ(events_in(0.1) + "|", "|");
  EXPECT_EQ(events_in(0.1), "b");
  EXPECT_EQ(events_in(2.5), "acbacb");
  EXPECT_NEAR(animator.events().back().time, 2.3, 1e-9);
  animator.seek("loop", 0.5);
  animator.set_speed("loop", -1);
  EXPECT_EQ(events_in(1.3), "bacb");
  animator.set_speed("loop", 1);
  std::size_t count = 0;
  play_unevenly(animator, animator.time() + 100, [&] { count += animator.events().size(); });
  EXPECT_EQ(count, 300);
}

TEST_F(Ball, MarkersFireOnBothWaysOfAnOscillationAndAtTheEndOfAOneShot) {
  const Animation marked = rise(0, 1).add_marker("a", 0).add_marker("b", 0.3).add_marker("c", 1);
  animator.add("swing", Animation(marked).set_ending(Oscillate));
  animator.add("once", Animation(marked).set_ending(None));
  animator.add("held", marked);
  for (const auto& [name, wanted] : {std::pair("once", "abc"), {"held", "abc"}, {"swing", "abcbabcb"}}) {
    animator.play(name);
    EXPECT_EQ(events_in(3.9), wanted) << name;
  }
}

TEST_F(Ball, ABlendSpaceFollowsItsPosition) {
  animator.add("a", hold(10));
  animator.add("b", hold(20));
  animator.add("c", hold(60));
  animator.add_blend_space({"line", {{"c", {3, 0}}, {"a", {0, 0}}, {"b", {1, 0}}}});
  animator.play("line");
  for (const auto& [x, wanted] : {std::pair(-1.0f, 10.0f), {0.25f, 12.5f}, {1, 20}, {2.5f, 50}, {7, 60}}) {
    animator.set_position("line", {x, 0});
    EXPECT_FLOAT_EQ(after(0.1), wanted) << x;
  }
}

TEST(BlendWeights, ReproduceThePositionInsideAndTheNearestEdgeOutside) {
  const std::vector<Vec2> points{{0, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {0, 1}, {1, 0}, {0.3f, -0.6f}};
  const mixing::BlendWeights space(points);
  std::vector<float> weights(points.size());
  for (int column = -15; column <= 15; ++column) {
    for (int row = -15; row <= 15; ++row) {
      const Vec2 position = Vec2(column, row) / 10;
      space.at(position, weights);
      Vec3 sum = Vec3::Zero();
      for (std::size_t point = 0; point < points.size(); ++point) sum += weights[point] * points[point].homogeneous();
      ASSERT_GE(std::ranges::min(weights), 0);
      ASSERT_LT((sum - Vec2(position.cwiseMax(-1).cwiseMin(1)).homogeneous()).norm(), 1e-6f) << position.transpose();
    }
  }
}

TEST_F(Ball, RecordedCommandsCanBeScrubbed) {
  animator.add("rise", rise(1, 11, 10));
  animator.set_recording(true);
  animator.play("rise");
  after(2);
  animator.set_speed("rise", 2);
  EXPECT_FLOAT_EQ(after(2), 7);
  animator.advance_to(1);
  EXPECT_FLOAT_EQ(height, 2);
  EXPECT_FLOAT_EQ(after(3), 7);
  animator.schedule({.time = 1, .action = CueAction::Seek, .name = "rise", .value = 0});
  EXPECT_FLOAT_EQ(after(0), 6);
}

TEST_F(Ball, FollowsAClockThatStartsAnywhere) {
  animator.add("rise", rise(0, 10));
  animator.play("rise");
  animator.animate_at(1.7e9);
  animator.animate_at(1.7e9 + 0.25);
  EXPECT_FLOAT_EQ(height, 2.5f);
}

TEST_F(Ball, NamesWhatIsWrongAndStaysUsable) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  animator.add("bounce", hold(3));
  const auto adding = [&](const char* node, const char* property, const auto& value) {
    return [=, this] {
      animator.add("x", Animation().add(node, property, Curve<std::decay_t<decltype(value)>>::constant(value)));
    };
  };
  EXPECT_TRUE(refuses([&] { animator.play("bonce"); }, {"\"bonce\"", "nearest name is \"bounce\""}));
  EXPECT_TRUE(refuses(adding("bal", "height", 1.0f), {"animation \"x\"", "no node \"bal\"", "\"ball\""}));
  EXPECT_TRUE(refuses(adding("ball", "width", 1.0f), {"no property \"width\"", "height"}));
  EXPECT_TRUE(refuses(adding("ball", "height", Vec3(1, 2, 3)), {"\"height\" of node \"ball\"", "another type"}));
  EXPECT_TRUE(refuses([&] { animator.add("bounce", hold(1)); }, {"\"bounce\"", "taken"}));
  EXPECT_TRUE(refuses([&] { animator.add("x", hold(1), "arms"); }, {"no layer \"arms\""}));
  EXPECT_TRUE(refuses([&] { animator.add_layer({.name = "arms", .mask = {{"bell"}}}); }, {"\"arms\"", "\"bell\""}));
  EXPECT_TRUE(refuses([&] { animator.add_blend_space({"s", {{"bounce"}, {"bounce"}}}); }, {"\"s\"", "point 1"}));
  EXPECT_TRUE(refuses([&] { animator.set_position("bounce", {1, 0}); }, {"no position"}));
  EXPECT_TRUE(refuses([&] { animator.set_speed("bounce", nan); }, {"nan"}));
  EXPECT_TRUE(refuses([&] { animator.fade_in("bounce", -1); }, {"-1 s"}));
  EXPECT_TRUE(refuses([&] { animator.advance(nan); }, {"step"}));
  EXPECT_TRUE(refuses([&] { animator.advance(1e12); }, {"86400"}));
  animator.add("x", hold(4));
  animator.play("x");
  EXPECT_FLOAT_EQ(after(1), 4);
}

}  // namespace
}  // namespace gambol::test
