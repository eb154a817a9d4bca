#include "gambol/rig/body.h"

#include "gambol/rig/joint_map.h"
#include "support/support.h"

namespace gambol {
namespace {

using Names = std::vector<std::string>;

/// Hips, spine, chest, head; then hip, knee, ankle, toe, collar, shoulder, elbow and wrist, with # for the side.
struct Rig {
  Names names;
  std::array<std::string, 2> sides;
};

Skeleton build(const Rig& rig) {
  std::vector<Joint> joints;
  const auto add = [&](std::string name, int parent, const Vec3& offset, int side = kLeft) {
    if (const auto mark = name.find('#'); mark != std::string::npos) name.replace(mark, 1, rig.sides[side]);
    joints.push_back({name, parent, {Vec3(side == kLeft ? offset.x() : -offset.x(), offset.y(), offset.z())}});
    return static_cast<int>(joints.size()) - 1;
  };
  add(rig.names[0], -1, {0, 0.95f, 0});
  for (int link = 1; link < 4; ++link) add(rig.names[link], link - 1, {0, 0.2f, 0});
  const std::vector<Vec3> offsets = {{0.1f, 0, 0},     {0, -0.45f, 0}, {0, -0.42f, 0}, {0, -0.06f, 0.14f},
                                     {0.03f, 0.1f, 0}, {0.15f, 0, 0},  {0.28f, 0, 0},  {0.26f, 0, 0}};
  for (const int side : {kRight, kLeft})
    for (int link = 0, last = 0; link < 8; ++link)
      last = add(rig.names[4 + link], link == 4 ? 2 : last, offsets[link], side);
  return Skeleton(std::move(joints));
}

std::vector<int> parts_of(const Body& body) {
  std::vector<int> parts = {body.hips, body.chest, body.head};
  for (const int side : {kRight, kLeft}) {
    const Leg& leg = body.legs[side];
    const Arm& arm = body.arms[side];
    parts.insert(parts.end(), {leg.upper, leg.middle, leg.end, leg.toe, arm.collar, arm.upper, arm.middle, arm.end});
  }
  return parts;
}

const std::vector<int> kAsBuilt = {0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};

Rig prefixed(const std::string& prefix, Rig rig) {
  for (std::string& name : rig.names) name.insert(0, prefix);
  return rig;
}

const Rig kHumanIk = {{"Hips", "Spine", "Spine1", "Head", "#UpLeg", "#Leg", "#Foot", "#ToeBase", "#Shoulder", "#Arm",
                       "#ForeArm", "#Hand"},
                      {"Left", "Right"}};
const Rig kUnnamed = {{"a", "c", "d", "e", "f#", "g#", "h#", "i#", "k#", "m#", "n#", "o#"}, {"1", "2"}};

TEST(FindBody, KnowsTheCommonNames) {
  const std::vector<Rig> rigs = {
      kHumanIk,
      prefixed("mixamorig:", kHumanIk),
      prefixed("Bob_", kHumanIk),
      {{"hip", "abdomen", "chest", "head", "#Thigh", "#Shin", "#Foot", "#Toe", "#Collar", "#Shldr", "#ForeArm",
        "#Hand"},
       {"l", "r"}},
      prefixed("Bip01 ", {{"Pelvis", "Spine", "Spine1", "Head", "# Thigh", "# Calf", "# Foot", "# Toe0", "# Clavicle",
                           "# UpperArm", "# Forearm", "# Hand"},
                          {"L", "R"}}),
      {{"pelvis", "spine_01", "spine_02", "head", "thigh_#", "calf_#", "foot_#", "ball_#", "clavicle_#", "upperarm_#",
        "lowerarm_#", "hand_#"},
       {"l", "r"}},
      prefixed("DEF-", {{"spine", "spine.001", "spine.002", "spine.006", "thigh.#", "shin.#", "foot.#", "toe.#",
                         "shoulder.#", "upper_arm.#", "forearm.#", "hand.#"},
                        {"L", "R"}}),
      {{"root", "lowerback", "thorax", "head", "#femur", "#tibia", "#foot", "#toes", "#clavicle", "#humerus", "#radius",
        "#wrist"},
       {"l", "r"}}};
  for (Rig rig : rigs) {
    EXPECT_EQ(parts_of(require_body(build(rig))), kAsBuilt) << rig.names[4];
    // With the sides' names swapped, shape would give the other answer: so it is the names that were read.
    std::swap(rig.sides[kLeft], rig.sides[kRight]);
    EXPECT_EQ(require_body(build(rig)).arms[kLeft].end, 11) << rig.names[4];
  }
}

TEST(FindBody, GoesByShapeWhereNamesSayNothing) { EXPECT_EQ(parts_of(require_body(build(kUnnamed))), kAsBuilt); }

TEST(FindBody, PairsEachJointWithItsTwin) {
  const Skeleton skeleton = build(kHumanIk);
  const std::vector<int> twins = mirror_joints(skeleton, require_body(skeleton));
  for (int joint = 0; joint < skeleton.size(); ++joint)
    EXPECT_EQ(twins[joint], joint < 4 ? joint : joint < 12 ? joint + 8 : joint - 8);
}

TEST(FindBody, TakesGivenNamesOverItsOwnAndChecksThem) {
  const Skeleton skeleton = build(kUnnamed);
  BodyNames names{.head = "d", .legs = {Names{"f2", "g2", "h2"}, Names{"f1", "g1", "h1", "i1"}}};
  const Body body = require_body(skeleton, names);
  EXPECT_EQ(body.head, 2);
  EXPECT_EQ(body.legs[kLeft].end, 6);
  EXPECT_EQ(body.legs[kRight].toe, 15);
  names.legs[kLeft] = {"g2", "f2", "h2"};
  EXPECT_TRUE(test::refuses([&] { (void)require_body(skeleton, names); }, {"\"f2\" does not hang from \"g2\""}));
  EXPECT_TRUE(test::refuses([] { (void)require_body(Skeleton({{"box"}})); }, {"no pair of legs", "box"}));
}

}  // namespace
}  // namespace gambol
