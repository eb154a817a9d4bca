// Clips whose rate, length or names are out of the ordinary.

#include "gambol/edit/detail/whole_clip.h"

#include "gambol/edit/glitches.h"
#include "gambol/edit/quality.h"
#include "support/support.h"

namespace gambol {
namespace {

/// Adds a figure in a T-pose, and returns its hips.
int add_figure(std::vector<Joint>& joints) {
  const auto add = [&](const std::string& name, int parent, const Vec3& offset) {
    joints.push_back({name, parent, {offset}});
    return static_cast<int>(joints.size()) - 1;
  };
  const int hips = add("Hips", -1, {0, 0.9f, 0}), chest = add("Spine", hips, {0, 0.5f, 0});
  for (const float out : {1.0f, -1.0f}) {
    const std::string side = out > 0 ? "Left" : "Right";
    const Vec3 down(0, -0.45f, 0), along(0.25f * out, 0, 0);
    add(side + "Foot", add(side + "Leg", add(side + "UpLeg", hips, {0.1f * out, 0, 0}), down), down);
    add(side + "Hand", add(side + "ForeArm", add(side + "Arm", chest, along), along), along);
  }
  return hips;
}

Figure t_posed() {
  std::vector<Joint> joints;
  add_figure(joints);
  return Figure(Skeleton(std::move(joints)));
}

TEST(EditKeepingCycle, PadsATinyCycleAtAnyRateWithFewFrames) {
  const Figure figure = t_posed();
  Frames still(figure.skeleton.size(), 1e6);
  for (int frame = 0; frame < 3; ++frame) still.push_back(figure.skeleton.rest_pose());
  const Frames edited = detail::edit_keeping_cycle(figure, still, [](Frames all) {
    EXPECT_LT(all.size(), 4000);
    return all;
  });
  EXPECT_EQ(edited.size(), 3);
}

TEST(PerformanceStart, GivesUpOnAPoseThatIsHeldForYears) {
  Clip clip{.tracks = std::vector<Track>(1)};
  clip.tracks[0].rotation = Curve<Quat>::sampled(0, 1e-9, {Quat::Identity(), Quat::Identity()});
  EXPECT_EQ(performance_start(t_posed(), clip), 0);
}

TEST(CheckClip, BlamesTheRightOneOfTwoFiguresWithTheSameNames) {
  std::vector<Joint> joints;
  add_figure(joints);
  const int second = add_figure(joints);
  std::vector<Vec3> places(20, Vec3(0, 0.9f, 0));
  std::fill(places.begin() + 10, places.end(), Vec3(1, 0.9f, 0));
  Clip clip{.tracks = std::vector<Track>(joints.size())};
  clip.tracks[second].translation = Curve<Vec3>::sampled(0, 30, std::move(places));
  const std::vector<MotionReport> reports = check_clip(Skeleton(std::move(joints)), clip);
  ASSERT_EQ(reports.size(), 2U);
  ASSERT_FALSE(reports[1].pops.empty());
  EXPECT_GE(reports[1].pops[0].joint, second);
}

}  // namespace
}  // namespace gambol
