// The player on motion capture and on characters made for games.

#include "gambol/io/io.h"
#include "gambol/play/crowd_evaluator.h"
#include "gambol/play/mesh_skinner.h"
#include "gambol/rig/body.h"
#include "gambol/rig/frames.h"
#include "gambol/rig/skinning.h"
#include "play/figure.h"

namespace gambol::test {
namespace {

constexpr const char* kHumanoid = "characters/gltf/UniversalAnimationLibrary/AnimationLibrary_Godot_Standard.gltf";

float packed_error(const PackedSkeleton& rig, const PackedClip& packed, const Clip& clip) {
  std::vector<ClipSample> samples(211);
  for (std::size_t agent = 0; agent < samples.size(); ++agent) samples[agent] = {packed, clip.duration() * agent / 210};
  std::vector<Matrix34> matrices(samples.size() * rig.size());
  CrowdEvaluator(rig).evaluate({samples}, matrices);
  float worst = 0;
  const Matrix34* found = matrices.data();
  for (const ClipSample& sample : samples)
    for (const Affine& wanted :
         world_matrices(rig.skeleton(), sample_pose(rig.skeleton(), clip, clip.start() + sample.time)))
      worst = std::max(worst, (to_affine(*found++).translation() - wanted.translation()).norm());
  return worst;
}

TEST(RealFiles, CaptureIsPackedToAThirdWithinAFifthOfAMillimetre) {
  REQUIRE_CORPUS();
  for (const char* name : {"cmu/16_15", "cmu/16_35", "cmu/135_04", "other/accad/Male1_B17_Walk2Hop2Walk"}) {
    const Character file = load(corpus() / "mocap" / (std::string(name) + ".bvh"));
    const PackedSkeleton rig(file.skeleton);
    for (const double fps : {file.clip().fps, 30.0}) {  // The jump from the T-pose is left in.
      const Frames frames = sample_frames(file.skeleton, file.clip(), fps);
      const Clip clip = to_clip(file.skeleton, frames, name);
      const PackedClip packed(rig, clip);
      EXPECT_LT(packed_error(rig, packed, clip), 2e-4f) << name;
      EXPECT_LE(3 * packed.bytes(), frames.size() * frames.joints() * (sizeof(Quat) + sizeof(Vec3))) << name;
    }
  }
}

TEST(RealFiles, GameClipsArePackedWithinAFifthOfAMillimetre) {
  REQUIRE_CORPUS();
  for (const char* name : {kHumanoid, "characters/gltf/Knight.glb", "characters/gltf/CesiumMan.glb"}) {
    const Character file = load(corpus() / name);
    const PackedSkeleton rig(file.skeleton);
    for (const Clip& clip : file.clips)
      EXPECT_LT(packed_error(rig, PackedClip(rig, clip), clip), 2e-4f) << name << ": " << clip.name;
  }
}

TEST(RealFiles, AnAnimatorAndASkinnerGiveThePosedMeshes) {
  REQUIRE_CORPUS();
  for (const char* name : {"Knight.glb", "RobotExpressive.glb", "Fox.glb", "MorphStressTest/MorphStressTest.gltf"}) {
    const Character file = load(corpus() / "characters/gltf" / name);
    const Clip& clip = file.clips.back();
    CharacterTarget target(file);
    Animator animator;
    animator.add("clip", clip_animation(file.skeleton, clip));
    animator.bind(target);
    animator.play("clip");
    animator.advance(0.43 * clip.duration());
    std::vector<Matrix34> world(file.skeleton.size());
    target.write_matrices(world);
    const double time = clip.start() + animator.time();
    const std::vector<Affine> plain = world_matrices(file.skeleton, sample_pose(file.skeleton, clip, time));
    for (const Part& part : file.parts) {
      const std::vector<Vec3> wanted = deform(file, part, plain, morph_weights(file, part, &clip, time));
      std::vector<SkinnedVertex> found(wanted.size());
      MeshSkinner(file, part).skin(world, found, target.weights(part.joint));
      float size = 1;
      for (const Vec3& point : wanted) size = std::max(size, point.norm());
      for (std::size_t vertex = 0; vertex < wanted.size(); ++vertex)
        ASSERT_LT((found[vertex].position - wanted[vertex]).norm(), 1e-5f * size) << name << ", " << vertex;
    }
  }
}

TEST(RealFiles, EachFootOfACapturedGaitIsLowAndSlowSoonAfterItsFootfall) {
  REQUIRE_CORPUS();
  for (const char* name : {"cmu/16_15", "cmu/16_17", "cmu/16_35", "cmu/02_01", "other/accad/Male1_B3_Walk"}) {
    const Character file = load(corpus() / "mocap" / (std::string(name) + ".bvh"));
    const Body body = require_body(file.skeleton);
    const std::vector<Marker> falls = clip_animation(file.skeleton, file.clip(), {.from = 0.05}).markers();
    ASSERT_GE(falls.size(), 3) << name;
    for (std::size_t fall = 1; fall < falls.size(); ++fall) {
      EXPECT_NE(falls[fall].name, falls[fall - 1].name) << name << " at " << falls[fall].time;
      const int side = falls[fall].name == kLeftFootfall ? kLeft : kRight;
      const auto ankle = [&](int leg, double later) {
        const Pose pose = sample_pose(file.skeleton, file.clip(), falls[fall].time + later);
        return world_transform(file.skeleton, pose, body.legs[leg].end).translation;
      };
      if (falls[fall].time + 0.2 > file.clip().end()) continue;
      EXPECT_LT((ankle(side, 0.2) - ankle(side, 0.1)).norm(), 0.08f) << name << " at " << falls[fall].time;
      EXPECT_LT(ankle(side, 0.2).y(), ankle(1 - side, 0.2).y()) << name << " at " << falls[fall].time;
    }
  }
}

TEST(RealFiles, GameCyclesStayOnTheSpotWithTwoFootfallsAndARootBoneTravels) {
  REQUIRE_CORPUS();
  const Character file = load(corpus() / kHumanoid);
  for (const char* name : {"Walk_Loop", "Jog_Fwd_Loop", "Sprint_Loop", "Crouch_Fwd_Loop", "Idle_Loop"}) {
    const Animation animation = clip_animation(file.skeleton, file.clip(name));
    EXPECT_FALSE(animation.root_track()) << name;
    EXPECT_EQ(animation.markers().size(), name == std::string("Idle_Loop") ? 0 : 2) << name;
  }
  const Clip& roll = file.clip("Roll_RM");
  CharacterTarget target(file);
  Animator animator;
  animator.add("roll", clip_animation(file.skeleton, roll));
  animator.bind(target);
  animator.play("roll");
  play_unevenly(animator, roll.duration(), [&] {
    // The nodes above the root bone, and the mesh's holder, are carried along; in the clip they stay behind.
    const Pose found = to_world(file.skeleton, target.pose());
    const Pose wanted = to_world(file.skeleton, sample_pose(file.skeleton, roll, animator.time()));
    float farthest = 0;
    for (const int joint : file.skins[0].joints)
      farthest = std::max(farthest, (found[joint].translation - wanted[joint].translation).norm());
    ASSERT_LT(farthest, 1e-4f);
  });
  EXPECT_GT(animator.placement().z, 1);
}

}  // namespace
}  // namespace gambol::test
