#include <complex>

#include "gambol/rig/ik.h"
#include "gambol/rig/skinning.h"
#include "support/support.h"

namespace gambol {
namespace {

Skeleton planar_arm() { return Skeleton({{"shoulder"}, {"elbow", 0, {Vec3(2, 0, 0)}}, {"hand", 1, {Vec3(1, 0, 0)}}}); }

TEST(Kinematics, PlanarArmMatchesTrigonometry) {
  const Skeleton arm = planar_arm();
  for (const float shoulder : {-3.1f, 0.7f})
    for (const float elbow : {-2.0f, 3.1f}) {
      Pose pose = arm.rest_pose();
      pose[0].rotation = rotation_about(Vec3::UnitZ(), shoulder);
      pose[1].rotation = rotation_about(Vec3::UnitZ(), elbow);
      const auto hand = std::polar(2.0f, shoulder) + std::polar(1.0f, shoulder + elbow);
      const Vec3 wanted(hand.real(), hand.imag(), 0);
      EXPECT_LT((to_world(arm, pose)[2].translation - wanted).norm(), 3e-6f);
      EXPECT_LT((world_matrices(arm, pose)[2].translation() - wanted).norm(), 3e-6f);
    }
}

TEST(Skeleton, RefusesAChildBeforeItsParentAndNamesNearMisses) {
  EXPECT_TRUE(test::refuses([] { Skeleton({{"hand", 1}, {"arm"}}); }, {"\"hand\"", "before its children"}));
  EXPECT_TRUE(test::refuses([] { (void)planar_arm().require("elbwo"); }, {"\"elbow\""}));
}

TEST(Reach, MeetsATargetBendsAsHintedAndStopsAtFullLength) {
  const Skeleton arm = planar_arm();
  Pose pose = arm.rest_pose();
  reach(arm, pose, {0, 1, 2}, {2, 0, 0}, Vec3::UnitY());
  const Pose world = to_world(arm, pose);
  EXPECT_LT((world[2].translation - Vec3(2, 0, 0)).norm(), 1e-5f);
  EXPECT_LT((world[1].translation - Vec3(1.75f, std::sqrt(15.0f) / 4, 0)).norm(),
            1e-5f);  // Where the two circles cross.
  EXPECT_LT(rotation_log(world[2].rotation).norm(), 1e-5f);

  reach(arm, pose, {0, 1, 2}, {0, 0, 9}, Vec3::UnitY());
  EXPECT_LT((to_world(arm, pose)[2].translation - Vec3(0, 0, 3)).norm(), 1e-4f);
}

TEST(Deform, AHalfWeightedVertexShrinksLinearlyAndKeepsItsRadiusWithDualQuaternions) {
  Character tube{.skeleton = Skeleton({{"still"}, {"twisted"}}), .skins = {{"", {0, 1}, {2, Affine::Identity()}}}};
  tube.meshes = {{.positions = {Vec3::UnitY()}, .influences_per_vertex = 2, .influences = {{0, 0.5f}, {1, 0.5f}}}};
  const std::vector<Affine> world = {Affine::Identity(), Affine(rotation_about(Vec3::UnitX(), kPi / 2))};
  EXPECT_LT((deform(tube, {0, 0, 0}, world, {})[0] - Vec3(0, 0.5f, 0.5f)).norm(), 1e-6f);
  tube.skins[0].method = SkinningMethod::DualQuaternion;
  EXPECT_LT((deform(tube, {0, 0, 0}, world, {})[0] - Vec3(0, 1, 1).normalized()).norm(), 1e-6f);
}

TEST(Validate, NamesABadVertexAndChecksASharedMeshAgainstEachSkin) {
  Character pair{.skeleton = planar_arm(),
                 .skins = {{"", {0, 1}, {2, Affine::Identity()}}, {"", {0}, {1, Affine::Identity()}}}};
  pair.meshes = {{.positions = {Vec3::UnitY()}, .influences_per_vertex = 1, .influences = {{1, 1.0f}}}};
  pair.parts.push_back({0, 0, 0});
  validate(pair);
  pair.parts.push_back({0, 0, 1});
  EXPECT_TRUE(test::refuses([&] { validate(pair); }, {"its skin lacks"}));
  pair.meshes[0].positions[0].x() = 1e16f;
  EXPECT_TRUE(test::refuses([&] { validate(pair); }, {"a vertex is beyond 1e15"}));
  pair.meshes[0].positions[0].x() = NAN;
  EXPECT_TRUE(test::refuses([&] { validate(pair); }, {"a vertex is not finite"}));
}

TEST(Validate, RefusesAContactOfNoJointAndAnAbsurdRate) {
  Character arm{.skeleton = planar_arm()};
  Clip& clip = arm.clips.emplace_back();
  clip.contacts.push_back({3, 0, 1});
  EXPECT_TRUE(test::refuses([&] { validate(arm); }, {"a contact"}));
  clip.fps = 1e300;
  EXPECT_TRUE(test::refuses([&] { validate(arm); }, {"its rate"}));
}

TEST(Triangulate, AConcavePolygonKeepsItsArea) {
  Mesh ell{.positions = {{2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}, {2, 0, 0}}};
  ell.add_face(std::array<std::uint32_t, 6>{0, 1, 2, 3, 4, 5});
  float area = 0;
  for (const auto& [corners, face] : triangulate(ell)) {
    const auto at = [&](int corner) { return ell.positions[corners[corner]]; };
    area += (at(1) - at(0)).cross(at(2) - at(0)).norm() / 2;
  }
  EXPECT_FLOAT_EQ(area, 3);
}

}  // namespace
}  // namespace gambol
