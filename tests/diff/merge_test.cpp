// The library as a studio uses it: conflicts are listed once, then settled and previewed in memory.

#include "gambol/diff/merge.h"

#include "gambol/diff/blend.h"
#include "gambol/io/io.h"
#include "support/support.h"

namespace gambol {
namespace {

/// An arm that is turned by `angle` degrees from 1 to 2 s, and by `later` from 3 to 4 s.
Character arm(float angle, float later, const std::string& hand = "Hand") {
  std::vector<Quat> keys;
  keys.reserve(151);
  for (int frame = 0; frame <= 150; ++frame) {
    const float turn = frame >= 30 && frame <= 60 ? angle : frame >= 90 && frame <= 120 ? later : 0;
    keys.push_back(rotation_about(Vec3::UnitZ(), radians(turn)));
  }
  return {.skeleton = Skeleton({{"Arm"}, {hand, 0, {Vec3::UnitY()}}}),
          .clips = {{.name = "Wave", .tracks = {{.rotation = Curve<Quat>::sampled(0, 30, std::move(keys))}}}}};
}

float angle_at(const Character& character, double time) {
  return degrees(rotation_log(character.clips[0].tracks[0].rotation.at(time)).z());
}

class Revisions : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] std::filesystem::path saved(const std::string& name, const Character& character) const {
    save(character, scratch / (name + GetParam()));
    return scratch / (name + GetParam());
  }

  test::Scratch scratch;
};

constexpr float kRounding = 1e-3f;  // Degrees, through text and Euler angles.

TEST_P(Revisions, ConflictsAreSettledOneAtATimeInMemory) {
  Merge merge(saved("base", arm(0, 0)), saved("ours", arm(10, 20, "Paw")), saved("theirs", arm(50, 40, "Claw")));
  ASSERT_EQ(merge.conflicts().size(), 3U);
  EXPECT_EQ(describe(merge.conflicts()[0]), "Paw name: both sides changed it");
  EXPECT_NEAR(merge.conflicts()[2].from, 3, 1.0 / 30);  // The FBX writer adds keys in the frame that leads up to it.
  EXPECT_NEAR(angle_at(merge.result(), 1.5), 10, kRounding);

  merge.settle(1, 0.25);
  merge.settle(0, kTheirs);
  EXPECT_EQ(merge.unsettled(), 1U);
  const Character partly = merge.result();
  EXPECT_EQ(partly.skeleton[1].name, "Claw");
  EXPECT_NEAR(angle_at(partly, 1.5), 20, kRounding);
  EXPECT_NEAR(angle_at(partly, 3.5), 20, kRounding);
  EXPECT_TRUE(test::refuses([&] { merge.settle(0, 0.5); }, {"cannot be mixed"}));
  EXPECT_TRUE(test::refuses([&] { merge.settle(3, kOurs); }, {"no conflict 4"}));

  merge.settle(1, std::nullopt);
  merge.prefer(kTheirs);
  EXPECT_EQ(merge.conflicts().size(), 3U);
  merge.save(scratch / ("merged" + GetParam()));
  EXPECT_NEAR(angle_at(load(scratch / ("merged" + GetParam())), 1.5), 50, kRounding);
}

TEST_P(Revisions, ABlendIsReadOnceForAnyShare) {
  const Blend blend(saved("first", arm(0, 10)), saved("second", arm(40, 10)));
  for (const double share : {0.0, 0.3, 1.0}) {
    const Character result = blend.result({.share = 0, .joints = {{"Arm", share}}});
    EXPECT_NEAR(angle_at(result, 1.5), 40 * share, kRounding);
    EXPECT_NEAR(angle_at(result, 3.5), 10, kRounding);
  }
}

TEST(Blend, AStrayKeyFarOffIsRefusedAndNotFilledWithFrames) {
  const test::Scratch scratch;
  Character stray = arm(0, 0);
  stray.clips[0].tracks[0].rotation = {KeyTimes({0.0, 1e8}), {Quat::Identity(), rotation_about(Vec3::UnitZ(), 1)}};
  save(arm(0, 0), scratch / "first.glb");
  save(stray, scratch / "stray.glb");
  const Blend blend(scratch / "first.glb", scratch / "stray.glb");
  EXPECT_TRUE(test::refuses([&] { (void)blend.result({.cross = true}); }, {"stray keys"}));
}

INSTANTIATE_TEST_SUITE_P(Formats, Revisions, testing::Values(".bvh", ".glb", ".gltf", ".fbx"));

}  // namespace
}  // namespace gambol
