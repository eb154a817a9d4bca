#include "gambol/starter/mannequin.h"

#include <map>

#include "gambol/rig/skinning.h"
#include "gambol/starter/detail/figure.h"
#include "support/support.h"

namespace gambol {
namespace {

/// The starter skeleton without the joints whose names hold one of `words`, or any below those.
Skeleton without(const std::vector<std::string>& words) {
  const Skeleton whole = detail::figure_skeleton();
  std::vector<Joint> joints;
  std::map<int, int> kept{{-1, -1}};
  for (int index = 0; index < whole.size(); ++index) {
    Joint joint = whole[index];
    const auto named = [&](const std::string& word) { return joint.name.find(word) != std::string::npos; };
    if (!kept.contains(joint.parent) || std::ranges::any_of(words, named)) continue;
    joint.parent = kept[joint.parent];
    kept[index] = static_cast<int>(joints.size());
    joints.push_back(joint);
  }
  return Skeleton(joints);
}

Eigen::AlignedBox3f bounds(const std::vector<Vec3>& points) {
  Eigen::AlignedBox3f box;
  for (const Vec3& point : points) box.extend(point);
  return box;
}

void expect_sound(const Character& character) {
  validate(character);
  const Mesh& mesh = character.meshes.at(0);
  const Skeleton& skeleton = character.skeleton;
  const auto rest = deform(character, character.parts.at(0), world_matrices(skeleton, skeleton.rest_pose()), {});
  for (std::size_t vertex = 0; vertex < rest.size(); ++vertex) {
    ASSERT_LT((rest[vertex] - mesh.positions[vertex]).norm(), 1e-5f);
    ASSERT_NEAR(mesh.normals.values[vertex].norm(), 1, 1e-4);
    float total = 0;
    for (const Influence& influence : mesh.influences_of(vertex)) total += influence.weight;
    ASSERT_NEAR(total, 1, 1e-6);
  }
  EXPECT_NEAR(bounds(rest).min().y(), 0, 1e-5);
  // Closed and wound alike: each edge is crossed once each way.
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
  for (const Face& face : mesh.faces)
    for (std::uint32_t corner = 0; corner < face.size; ++corner)
      ++edges[{mesh.corners[face.first + corner], mesh.corners[face.first + (corner + 1) % face.size]}];
  for (const auto& [edge, count] : edges) ASSERT_TRUE(count == 1 && edges.contains({edge.second, edge.first}));
}

TEST(Mannequin, HasAPersonsHeightAndVolume) {
  const Character character = make_mannequin(detail::figure_skeleton());
  expect_sound(character);
  const Mesh& mesh = character.meshes[0];
  EXPECT_NEAR(bounds(mesh.positions).max().y(), 1.75, 0.02);
  EXPECT_LE(mesh.influences_per_vertex, 4);
  // By the divergence theorem, which also needs the faces to look outwards. A slim adult is 55 to 80 litres.
  float litres = 0;
  for (const Triangle& triangle : triangulate(mesh)) {
    const auto corner = [&](int index) { return mesh.positions[mesh.corners[triangle.corners[index]]]; };
    litres += corner(0).dot(corner(1).cross(corner(2))) / 6 * 1000;
  }
  EXPECT_GT(litres, 55);
  EXPECT_LT(litres, 80);
}

TEST(Mannequin, FitsFiguresWithPartsMissing) {
  for (const auto& words : std::vector<std::vector<std::string>>{
           {"Toe"}, {"Head"}, {"Neck"}, {"Shoulder"}, {"LeftShoulder"}, {"Hand"}, {"Spine", "Toe"}}) {
    SCOPED_TRACE(words[0]);
    const Character character = make_mannequin(without(words));
    expect_sound(character);
    EXPECT_NEAR(bounds(character.meshes[0].positions).max().y(), 1.75, 0.06);
  }
}

TEST(Mannequin, FollowsSizeAndHeadingAndIgnoresJointAxes) {
  const Skeleton plain = detail::figure_skeleton();
  const Quat turn = heading_rotation(2);
  Pose world = to_world(plain, plain.rest_pose());
  std::vector<Joint> joints = plain.joints();
  for (int joint = 0; joint < plain.size(); ++joint) {
    world[joint] = {0.6f * (turn * world[joint].translation), rotation_exp(Vec3(joint, 1, 0.3f * joint))};
    joints[joint].rest = joint == 0 ? world[0] : world[plain.parent(joint)].inverse() * world[joint];
    joints[joint].tip.reset();
  }
  const Character odd = make_mannequin(Skeleton(joints)), usual = make_mannequin(plain);
  expect_sound(odd);
  ASSERT_EQ(odd.meshes[0].positions.size(), usual.meshes[0].positions.size());
  for (std::size_t vertex = 0; vertex < odd.meshes[0].positions.size(); ++vertex)
    ASSERT_LT((odd.meshes[0].positions[vertex] - 0.6f * (turn * usual.meshes[0].positions[vertex])).norm(), 1e-4f);
}

TEST(Mannequin, RefusesASkeletonWithoutLegs) {
  EXPECT_TRUE(test::refuses([] { (void)make_mannequin(without({"Leg", "Shoulder"})); }, {"leg"}));
}

}  // namespace
}  // namespace gambol
