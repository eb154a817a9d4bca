// Animators on a character: additions, masks, root motion, keeping in step and goals.

#include "gambol/play/bake.h"
#include "gambol/play/foot_planter.h"
#include "gambol/play/look_at.h"
#include "gambol/play/procedural.h"
#include "gambol/play/steering.h"
#include "gambol/rig/frames.h"
#include "play/figure.h"

namespace gambol::test {
namespace {

Animation pose_of(const char* joint, const Quat& rotation) {
  return Animation().add(joint, "rotation", Curve<Quat>::constant(rotation));
}

struct Figure : testing::Test {
  Figure() { animator.bind(target); }
  [[nodiscard]] Transform world(int joint) const { return world_transform(skeleton, target.pose(), joint); }
  [[nodiscard]] float apart(int joint, const Quat& rotation) const {
    return target.pose()[joint].rotation.angularDistance(rotation);
  }
  /// The least and most that the left thigh pitches while the clock runs to `time`.
  std::pair<float, float> swing_until(double time) {
    std::vector<float> angles;
    while (animator.time() < time) {
      animator.advance(0.005);
      angles.push_back(rotation_log(target.pose()[kLeftThigh].rotation).x());
    }
    return {std::ranges::min(angles), std::ranges::max(angles)};
  }

  Skeleton skeleton = figure();
  CharacterTarget target{skeleton};
  Animator animator;
};

TEST_F(Figure, BasePlusTheChangeFromBaseIsTheClip) {
  const Clip clip = walk_clip({.heading = 3, .turn = 1, .start = {4, 0, -2}});
  animator.add("odd",
               pose_of("Hips", pitch(2)).add("LeftUpLeg", "rotation", Curve<Quat>::constant(heading_rotation(-3))));
  animator.add("walk", clip_animation(skeleton, clip, {.root_motion = RootMotion::None}));
  animator.set_base({"odd"});
  animator.play("walk");
  play_unevenly(animator, 1, [&] {
    ASSERT_LT(farthest(skeleton, target.pose(), sample_pose(skeleton, clip, animator.time())), 2e-6f);
  });
}

TEST_F(Figure, WalkPlusCrouchIsACrouchedWalk) {
  animator.add("walk", walk_loop({}));
  animator.add("crouch",
               pose_of("LeftUpLeg", pitch(-0.8f)).add("Hips", "translation", Curve<Vec3>::constant({0, 0.6f, 0})));
  animator.play("walk");
  animator.play("crouch");
  const auto [least, most] = swing_until(1.999);
  EXPECT_NEAR(least, -1.2, 1e-3);
  EXPECT_NEAR(most, -0.4, 1e-3);
  EXPECT_LT((world(kHips).translation - Vec3(0, 0.6f, 2)).norm(), 1e-5f);
}

TEST_F(Figure, AnOverrideLayerReplacesOnlyWhatItsMaskReaches) {
  Animation lean, bow = walk_loop({.speed = 5});
  for (const char* joint : {"Spine", "Neck", "Head"}) {
    lean.add(joint, "rotation", Curve<Quat>::constant(pitch(0.2f)));
    bow.add(joint, "rotation", Curve<Quat>::constant(pitch(1)));
  }
  animator.add_layer({.name = "upper", .mask = {{"Spine", 1}, {"Head", 0.25f}}});
  animator.add("walk", walk_loop({.left_lands = 0.5}));
  animator.add("lean", lean);
  animator.add("bow", bow, "upper");
  for (const char* name : {"bow", "walk", "lean"}) animator.play(name);
  animator.advance(1);
  EXPECT_LT(apart(kNeck, pitch(1)), 1e-6f);
  EXPECT_LT(apart(kHead, pitch(0.4f)), 1e-6f);
  EXPECT_LT(apart(kLeftThigh, pitch(0.4f)), 1e-6f);
  EXPECT_NEAR(animator.placement().z, 1, 1e-6);
  animator.set_layer_weight("upper", 0.5);
  animator.advance(0);
  EXPECT_LT(apart(kSpine, pitch(0.6f)), 1e-6f);
}

TEST_F(Figure, AQuarterTurnSumsToAQuarterTurnUnderUnevenSteps) {
  animator.add("turn", walk_loop({.heading = 2.5f, .turn = kPi / 2, .start = {3, 0, 1}}));
  animator.play("turn");
  GroundMove sum;
  play_unevenly(animator, 1, [&] { sum = sum * animator.root_motion(); });
  const double radius = 2 / std::numbers::pi;
  EXPECT_NEAR(sum.heading, std::numbers::pi / 2, 1e-5);
  EXPECT_NEAR(sum.x, radius, 1e-5);
  EXPECT_NEAR(sum.z, radius, 1e-5);
  animator.advance(3);  // Three more in one step close the circle.
  EXPECT_NEAR(animator.placement().heading, 2 * std::numbers::pi, 1e-4);
  EXPECT_LT(on_ground(world(kHips).translation).norm(), 1e-4f);
}

TEST_F(Figure, RootMotionPutBackGivesTheClip) {
  const Clip clip = walk_clip({.turn = 2});
  animator.add("walk", clip_animation(skeleton, clip));
  animator.play("walk");
  play_unevenly(animator, 1.2, [&] {
    ASSERT_LT(farthest(skeleton, target.pose(), sample_pose(skeleton, clip, animator.time())), 1e-5f);
  });
  target.set_in_place(true);
  animator.advance(0);
  EXPECT_LT((world(kHips).translation - Vec3(0, 0.9f, 0)).norm(), 1e-6f);
}

TEST_F(Figure, OscillationReversesRootMotion) {
  animator.add("pace", walk_loop({.turn = 1}).set_ending(Extrapolation::Oscillate));
  animator.play("pace");
  animator.advance(1.2);
  animator.advance(0.1);
  EXPECT_NEAR(animator.root_motion().heading, -0.1, 1e-5);
  EXPECT_NEAR(animator.root_motion().z, -std::sin(0.1), 1e-4);
  play_unevenly(animator, 6);
  EXPECT_LT(std::hypot(animator.placement().x, animator.placement().z, animator.placement().heading), 1e-9);
}

TEST_F(Figure, CrossFadingWalksThatFaceDifferentWaysDoesNotDrift) {
  animator.add("north", walk_loop({.speed = 1.5f}, RootMotion::Full));
  animator.add("south", walk_loop({.speed = 1.5f, .heading = 3, .left_lands = 0.3, .start = {5, 0, 7}}));
  animator.play("north");
  for (int round = 1; round <= 20; ++round) {
    animator.cross_fade(round % 2 == 1 ? "south" : "north", 0.6);
    play_unevenly(animator, 0.7 * round, [&] {
      ASSERT_LT((world(kHips).translation - Vec3(0, 0.9f, 1.5f * animator.time())).norm(), 2e-4f);
      ASSERT_LT(world(kHips).rotation.angularDistance(Quat::Identity()), 1e-5f);
    });
  }
}

TEST_F(Figure, FootfallsAreFoundOnTheSpotAndFromContacts) {
  for (const float speed : {0.0f, 1.4f}) {
    const auto markers = walk_loop({.speed = speed, .heading = 2, .left_lands = 0.2}).markers();
    ASSERT_EQ(markers.size(), 2);
    EXPECT_EQ(markers[0].name, kLeftFootfall);
    // From the moment that the foot turns back, to a twentieth of a cycle later, when it has half its mean pace.
    EXPECT_NEAR(markers[0].time, 0.225, 0.03);
    EXPECT_NEAR(markers[1].time, 0.725, 0.03);
  }
  Clip clip = walk_clip({});
  clip.contacts = {{kRightFoot, 0, 0.1}, {kLeftFoot, 0.05, 0.6}, {kRightFoot, 0.55, 1}};
  EXPECT_EQ(clip_animation(skeleton, clip).markers(),
            (std::vector<Marker>{{kLeftFootfall, 0.05}, {kRightFootfall, 0.55}}));
}

TEST_F(Figure, ABlendInStepKeepsItsFullStride) {
  animator.add("walk", walk_loop({.stride = 1.2, .speed = 1}));
  animator.add("run", walk_loop({.stride = 0.6, .speed = 4, .left_lands = 0.3}));
  animator.add("idle", pose_of("Spine", pitch(0)).set_range(0, 7).set_ending(Extrapolation::Repeat));
  animator.add_blend_space({"move", {{"idle", {0, 0}}, {"walk", {1, 0}}, {"run", {4, 0}}}, {2.5f, 0}});
  animator.play("move");
  for (int stride = 1; stride <= 10; ++stride) {
    const auto [least, most] = swing_until(0.9 * stride - 1e-4);
    ASSERT_NEAR(most - least, 0.8, 2e-3) << stride;
    // Strides of 1.2 m in 1.2 s and 2.4 m in 0.6 s make one of 1.8 m in 0.9 s.
    ASSERT_NEAR(animator.placement().z, 1.8 * stride, 1e-3);
  }
  animator.set_position("move", {0.5f, 0});  // The idle has no steps, and does not slow the walk's.
  animator.advance(12);
  EXPECT_EQ(animator.events().size(), 0);  // The idle, which is first of the two heaviest, speaks.
  EXPECT_NEAR(animator.root_motion().z, 6, 1e-3);
}

TEST_F(Figure, ACrossFadeKeepsInStepUnlessToldNotTo) {
  animator.add("a", walk_loop({}));
  animator.add("b", walk_loop({.left_lands = 0.5}));
  for (const bool in_step : {true, false}) {
    animator.stop("b");
    animator.play("a");
    animator.seek("a", 0);
    animator.cross_fade("b", 40, in_step ? FadeOptions() : FadeOptions{.in_step = false});
    animator.advance(19.5);
    const auto [least, most] = swing_until(animator.time() + 1);
    EXPECT_NEAR(most - least, in_step ? 0.8 : 0, 0.03);
  }
}

TEST_F(Figure, ASwitchKeepsThePoseAndTheRootsVelocity) {
  animator.add("walk", walk_loop({}));
  animator.add("run",
               walk_loop({.stride = 0.6, .speed = 4}).add("Spine", "rotation", Curve<Quat>::constant(pitch(0.5f))));
  animator.play("walk");
  animator.advance(0.4);
  const Pose before = target.pose();
  animator.switch_to("run", 0.5);
  animator.advance(0);
  EXPECT_LT(farthest(skeleton, target.pose(), before), 1e-5f);
  animator.advance(0.01);
  EXPECT_NEAR(animator.root_motion().z, 0.01, 1e-5);
  animator.advance(0.49);
  EXPECT_NEAR(animator.placement().z, 0.4 + 0.5 * 2.5, 1e-4);
  EXPECT_LT(apart(kSpine, pitch(0.5f)), 1e-6f);
}

TEST_F(Figure, ScrubbingToATimeGivesWhatPlayingToItGives) {
  using enum CueAction;
  animator.add_layer({.name = "upper", .mask = {{"Spine"}}});
  animator.add("walk", walk_loop({.turn = 0.5f}));
  animator.add("run", walk_loop({.stride = 0.6, .speed = 4, .heading = 1, .turn = -0.4f, .left_lands = 0.2}));
  animator.add("nod", Animation().add("Neck", "rotation", periodic_curve(Wave<Quat>{pitch(0), pitch(1), 0.7})),
               "upper");
  animator.add("hop", walk_loop({.speed = 2}).set_ending(Extrapolation::None));
  animator.add_blend_space({"move", {{"walk", {0, 0}}, {"run", {1, 0}}}});
  for (const Cue& cue : std::vector<Cue>{{0, Play, "walk"},
                                         {0.51, CrossFade, "run", 0.8},
                                         {1.003, FadeIn, "nod", 0.4},
                                         {1.1, Speed, "run", 0.7, 1.5},
                                         {2, Switch, "move", 0.3},
                                         {2.2, Position, "move", 1.3, 0, {0.7f, 0}},
                                         {2.5, Play, "hop"},
                                         {3, LayerWeight, "upper", 1, 0.2},
                                         {4, Amount, "move", 0.5, 0.6}})
    animator.schedule(cue);
  std::vector<std::pair<double, Pose>> played;
  std::size_t events = 0;
  play_unevenly(animator, 6, [&] {
    played.emplace_back(animator.time(), target.pose());
    events += animator.events().size();
  });
  for (std::size_t visit = 0; visit < played.size(); visit += 3) {
    const auto& [time, pose] = played[visit * 71 % played.size()];
    animator.advance_to(time);
    // Where a step of the caller's splits one of the grid's, sums differ in the third order.
    ASSERT_LT(farthest(skeleton, target.pose(), pose), 1e-4f) << time;
  }
  animator.advance_to(0);
  animator.advance_to(6);
  EXPECT_EQ(animator.events().size(), events);
  EXPECT_GT(events, 12);
}

TEST_F(Figure, AReachMeetsItsTargetAsTheBodyWalksOn) {
  ReachGoal& goal = target.add_goal(ReachGoal{"plant", {"LeftFoot"}, {0.2f, 0.3f, 0.4f}});
  animator.add("walk", walk_loop({}));
  animator.play("walk");
  play_unevenly(animator, 0.8, [&] { ASSERT_LT((world(kLeftFoot).translation - goal.target).norm(), 1e-4f); });
  animator.add("let go", Animation().add("plant", "weight", Curve<float>::constant(0)));
  animator.play("let go");
  animator.advance(0.2);
  EXPECT_LT(apart(kLeftThigh, pitch(-0.4f)), 1e-5f);
  EXPECT_TRUE(refuses([&] { target.add_goal(ReachGoal{"x", {"LeftFot"}}); }, {"goal \"x\"", "\"LeftFoot\""}));
  EXPECT_TRUE(refuses([&] { target.add_goal(LookGoal{"x", {"Head", "Neck"}}); }, {"does not hang from"}));
}

TEST_F(Figure, ALookSharesItsTurnAndKeepsToItsLimit) {
  LookGoal& goal = target.add_goal(LookGoal{"gaze", {"Spine", "Neck", "Head"}, {2, 0.3f, 1}});
  animator.advance(0);
  const auto sight = [&] { return Vec3(world(kHead).rotation * Vec3::UnitZ()); };
  EXPECT_LT((sight() - (goal.target - world(kHead).translation).normalized()).norm(), 1e-5f);
  goal.target = {3, 1.5f, 0};
  goal.limit = radians(60);
  animator.advance(0);
  EXPECT_LT((sight() - from_ground(direction_of(radians(60)))).norm(), 1e-5f);
  EXPECT_LT(apart(kNeck, heading_rotation(radians(20))), 1e-5f);
}

TEST(PoseSize, APoseOfAnotherSkeletonIsRefused) {
  const Skeleton skeleton = figure();
  Target nodes;
  FootPlanter feet(skeleton, nodes);
  Pose small(2);
  const std::vector<int> head = {kHead};
  EXPECT_TRUE(refuses([&] { feet.plant(small, {}, 0); }, {"does not fit"}));
  EXPECT_TRUE(refuses([&] { look_at(skeleton, small, head, Vec3::UnitZ(), Vec3::UnitX()); }, {"does not fit"}));
  EXPECT_TRUE(refuses([&] { (void)to_clip(skeleton, Frames(99, 30, 1), "wide"); }, {"does not fit"}));
}

TEST(SteeringSetup, AnEmptyBlendSpaceIsNoIdle) {
  AnimatorSetup setup;
  setup.blend_spaces.push_back({.name = "idle"});
  EXPECT_FALSE(Steering::suits(setup));
}

TEST(TimeLine, ACueThatIsRefusedIsNotKept) {
  Animator animator;
  for (int day = 0; day < 2; ++day) animator.advance(Animator::kLongestStep);
  EXPECT_TRUE(refuses([&] { animator.schedule({.time = 1, .action = CueAction::Place}); }, {"play again"}));
  EXPECT_TRUE(animator.setup().cues.empty());
}

TEST(CharacterTarget, MixesMorphWeightsAndTellsTwinNamesApart) {
  Character character{Skeleton({{"Head"}, {"Head", 0}})};
  character.meshes.push_back({.morph_targets = {{.name = "smile", .weight = 0.2f}, {.name = "blink"}}});
  character.parts.push_back({.joint = 1});
  Clip smile{.tracks = std::vector<Track>(2)};
  smile.tracks[1].weights = Curve<Weights>::sampled(0, 1, {{0.2f, 0}, {1, 0}});
  smile.tracks[1].translation = Curve<Vec3>::constant({1, 0, 0});
  Animator animator;
  animator.add("smile", clip_animation(character.skeleton, smile));
  animator.add("blink", Animation().add("Head#2", "weights", Curve<Weights>::constant({0.2f, 1})));
  animator.play("smile");
  animator.play("blink");
  CharacterTarget target(character);
  const Clip baked = bake(animator.setup(), target).clip;
  EXPECT_DOUBLE_EQ(baked.duration(), 1);
  EXPECT_NEAR(baked.tracks[1].weights.at(0.5)[0], 0.6, 1e-6);
  EXPECT_NEAR(baked.tracks[1].weights.at(0.5)[1], 1, 1e-6);
  EXPECT_TRUE(baked.tracks[0].translation.empty());
  animator.add("short", Animation().add("Head#2", "weights", Curve<Weights>::constant({1})));
  EXPECT_TRUE(refuses([&] { animator.bind(target); }, {"animation \"short\"", "Head#2", "list of 1"}));
}

}  // namespace
}  // namespace gambol::test
