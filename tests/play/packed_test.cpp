// The SIMD paths, on every instruction set, against the plain code in rig/ and against the scalar kernels.

#include <limits>
#include <random>
#include <thread>

#include "gambol/play/crowd_evaluator.h"
#include "gambol/play/mesh_skinner.h"
#include "gambol/rig/skinning.h"
#include "play/figure.h"
#include "support/allocations.h"

namespace gambol::test {
namespace {

class Dice {
 public:
  float number() { return std::uniform_real_distribution<float>(-1, 1)(engine_); }
  int below(int count) { return static_cast<int>(engine_() % count); }
  Vec3 vector() { return {number(), number(), number()}; }
  Quat turn(float most) { return rotation_exp(vector().normalized() * most * number()); }

  /// Branches, two roots, turned rests and some uneven scales.
  Skeleton skeleton(int count) {
    std::vector<Joint> joints(count);
    for (int joint = 0; joint < count; ++joint) {
      const int parent = joint == 0 || joint == 9 ? -1 : joint % 3 == 0 ? below(joint) : joint - 1;
      const Vec3 scale = Vec3::Ones() + vector() * (joint % 7 == 3 ? 0.2f : 0);
      joints[joint] = {std::to_string(joint), parent, {vector() * 0.1f, turn(3), scale}};
    }
    return Skeleton(joints);
  }

  /// A second at 10 Hz. Keys are up to `leap` radians apart and of either sign. With `all`, every joint turns.
  Clip clip(int joints, float leap, bool all) {
    Clip made{.fps = 10, .tracks = std::vector<Track>(joints)};
    for (int joint = 0; joint < joints; ++joint) {
      std::vector<Quat> turns{turn(3)};
      std::vector<Vec3> places{vector()}, scales{Vec3::Ones()};
      while (turns.size() < 11) {
        turns.emplace_back(Vec4((turns.back() * turn(leap)).coeffs() * (below(2) == 0 ? 1 : -1)));
        places.emplace_back(vector() * 0.1f);
        scales.emplace_back(Vec3::Ones() + vector() * 0.1f);
      }
      Track& track = made.tracks[joint];
      const int kind = all ? 0 : below(4);
      if (kind < 3) track.rotation = kind < 2 ? Curve<Quat>::sampled(0, 10, turns) : Curve<Quat>::constant(turns[0]);
      if (joint % 11 == 0) track.translation = Curve<Vec3>::sampled(0, 10, places);
      if (joint % 11 == 5) track.translation = Curve<Vec3>::constant(places[1]);
      if (joint == 2 && !all) track.scale = Curve<Vec3>::sampled(0, 10, scales);
    }
    return made;
  }

 private:
  std::mt19937 engine_{7};
};

float apart(const Matrix34& a, const Affine& b) {
  return (to_affine(a).matrix() - b.matrix()).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

/// 37 agents, which fill no whole number of vectors, each with up to three clips.
struct Scene {
  Scene(int joints, const std::string& instruction_set) : skeleton(dice.skeleton(joints), instruction_set) {
    for (const auto& [leap, all] : {std::pair(0.05f, true), {0.3f, false}, {3.1f, false}, {1.5f, true}})
      packed.emplace_back(skeleton, clips.emplace_back(dice.clip(joints, leap, all)), PackOptions{.fps = 10});
    for (int agent = 0; agent < 37; ++agent) {
      placements.push_back(to_matrix34(Transform{dice.vector() * 3, dice.turn(3)}.matrix()));
      for (int index = 0; index < 3; ++index) {
        chosen.push_back(dice.below(4));
        const float weight = index == agent % 3 ? 2 : std::max(dice.number(), 0.0f);
        samples.emplace_back(packed[chosen.back()], 0.5 + 0.6 * dice.number(), weight);
      }
    }
  }
  [[nodiscard]] CrowdFrame frame() const { return {samples, 3, placements}; }
  [[nodiscard]] std::vector<Matrix34> evaluate() const {
    std::vector<Matrix34> matrices(placements.size() * skeleton.size());
    CrowdEvaluator(skeleton).evaluate(frame(), matrices);
    return matrices;
  }
  /// The normalised weighted sum, in plain code.
  [[nodiscard]] Pose blend(std::size_t agent) const {
    Pose sum(skeleton.size(), {Vec3::Zero(), Quat(0, 0, 0, 0), Vec3::Zero()});
    const float total = samples[3 * agent].weight + samples[3 * agent + 1].weight + samples[3 * agent + 2].weight;
    for (std::size_t index = 3 * agent; index < 3 * agent + 3; ++index) {
      const Pose pose = sample_pose(skeleton.skeleton(), clips[chosen[index]], samples[index].time);
      const float weight = samples[index].weight / total;
      for (std::size_t joint = 0; joint < sum.size(); ++joint) {
        sum[joint].translation += weight * pose[joint].translation;
        sum[joint].scale += weight * pose[joint].scale;
        const float towards = sum[joint].rotation.dot(pose[joint].rotation) < 0 ? -weight : weight;
        sum[joint].rotation.coeffs() += towards * pose[joint].rotation.coeffs();
      }
    }
    for (Transform& joint : sum) joint.rotation.normalize();
    return sum;
  }

  Dice dice;
  PackedSkeleton skeleton;
  std::vector<Clip> clips;
  std::vector<PackedClip> packed;
  std::vector<int> chosen;
  std::vector<ClipSample> samples;
  std::vector<Matrix34> placements;
};

/// Loose points with up to six influences, none on some, and two morph targets. Part 1 has no skin.
Character cloud(SkinningMethod method) {
  Dice dice;
  Character character{dice.skeleton(12)};
  Skin& skin = character.skins.emplace_back(Skin{.joints = {3, 1, 7, 11, 4, 0, 10}, .method = method});
  for (std::size_t slot = 0; slot < skin.joints.size(); ++slot)
    skin.inverse_binds.push_back(Transform{dice.vector(), dice.turn(1)}.matrix());
  Mesh& mesh = character.meshes.emplace_back(Mesh{.influences_per_vertex = 6});
  mesh.morph_targets.resize(2);
  mesh.morph_targets[1].weight = 0.3f;
  for (int vertex = 0; vertex < 203; ++vertex) {
    mesh.positions.push_back(dice.vector());
    mesh.normals.values.push_back(dice.vector().normalized());
    mesh.morph_targets[0].offsets.emplace_back(dice.vector() * (vertex % 50 == 0 ? 1 : 0));
    mesh.morph_targets[1].offsets.push_back(dice.vector());
    for (int index = 0; index < 6; ++index)
      mesh.influences.push_back({(vertex / 7 + 2 * index) % 7, index < vertex % 7 ? std::abs(dice.number()) : 0});
  }
  character.parts = {{.joint = 5, .skin = 0}, {.joint = 6}};
  return character;
}

struct EachSet : testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Play, EachSet, testing::ValuesIn(instruction_sets()));

TEST_P(EachSet, SamplesAsTheClipDoes) {
  for (const int joints : {1, 5, 16, 37}) {
    const Scene scene(joints, GetParam()), scalar(joints, "scalar");
    PackedPose pose(scene.skeleton), scalar_pose(scalar.skeleton);
    for (int step = -8; step < 120; ++step) {
      const int clip = (step + 8) % 4;
      const double time = step / 107.0;
      scene.packed[clip].sample(time, pose);
      scalar.packed[clip].sample(time, scalar_pose);
      const Pose wanted = sample_pose(scene.skeleton.skeleton(), scene.clips[clip], time);
      for (int joint = 0; joint < joints; ++joint) {
        // Interpolation may use a quarter of the tolerance on a last bone of 0.1 m, and rounding adds 6e-5.
        ASSERT_LT(pose[joint].rotation.angularDistance(wanted[joint].rotation), 5.6e-4f) << clip << " at " << time;
        ASSERT_LT((pose[joint].translation - wanted[joint].translation).norm(), 1e-6f);
        ASSERT_LT((pose[joint].scale - wanted[joint].scale).norm(), 1e-6f);
        ASSERT_LT((pose[joint].rotation.coeffs() - scalar_pose[joint].rotation.coeffs()).norm(), 1e-6f);
      }
    }
  }
}

TEST_P(EachSet, EvaluatesACrowdAsPlainCodeDoes) {
  for (const int joints : {1, 5, 16, 37}) {
    const Scene scene(joints, GetParam());
    const std::vector<Matrix34> matrices = scene.evaluate(), scalar = Scene(joints, "scalar").evaluate();
    for (std::size_t agent = 0; agent < scene.placements.size(); ++agent) {
      const std::vector<Affine> wanted = world_matrices(scene.skeleton.skeleton(), scene.blend(agent));
      for (int joint = 0; joint < joints; ++joint) {
        const std::size_t index = agent * joints + joint;
        const Affine placed = to_affine(scene.placements[agent]) * wanted[joint];
        ASSERT_LT((to_affine(matrices[index]).translation() - placed.translation()).norm(), 2e-4f) << agent;
        ASSERT_LT(apart(matrices[index], placed), 1e-3f) << agent << ", " << joint;
        ASSERT_LT(apart(matrices[index], to_affine(scalar[index])), 1e-5f);
      }
    }
  }
}

TEST_P(EachSet, ThreadsThatShareACrowdOutGiveTheSameBytes) {
  const Scene scene(21, GetParam());
  const std::vector<Matrix34> whole = scene.evaluate();
  std::vector<Matrix34> parts(whole.size());
  const auto run = [&](std::size_t first, std::size_t count) {
    CrowdEvaluator(scene.skeleton)
        .evaluate(scene.frame().slice(first, count), std::span(parts).subspan(first * 21, count * 21));
  };
  std::thread other(run, 0, 13);
  run(13, 24);
  other.join();
  EXPECT_TRUE(std::ranges::equal(whole, parts, {}, &Matrix34::values, &Matrix34::values));
}

TEST_P(EachSet, SkinsAsTheReferenceDoes) {
  for (const int kind : {0, 1, 2}) {  // Linear, dual, and a mix of the two by vertex.
    Character character = cloud(kind == 0 ? SkinningMethod::Linear : SkinningMethod::DualQuaternion);
    Mesh& mesh = character.meshes[0];
    for (std::size_t vertex = 0; kind == 2 && vertex < mesh.positions.size(); ++vertex)
      mesh.dual_quaternion_shares.push_back(static_cast<float>(vertex % 5) / 4);
    Character tips = character;
    const std::vector<Affine> world = world_matrices(character.skeleton, character.skeleton.rest_pose());
    std::vector<Matrix34> matrices(world.size());
    std::ranges::transform(world, matrices.begin(), to_matrix34);
    // A normal goes where the tip of an arrow along it goes.
    Mesh& arrows = tips.meshes[0];
    for (std::size_t vertex = 0; vertex < arrows.positions.size(); ++vertex)
      arrows.positions[vertex] += arrows.normals.values[vertex];
    for (const Part& part : character.parts) {
      std::vector<SkinnedVertex> found(arrows.positions.size()), scalar(found.size());
      MeshSkinner(character, part, GetParam()).skin(matrices, found, Weights{0.8f});
      MeshSkinner(character, part, "scalar").skin(matrices, scalar, Weights{0.8f});
      const Weights weights{0.8f, 0.3f};
      const std::vector<Vec3> wanted = deform(character, part, world, weights),
                              ends = deform(tips, part, world, weights);
      for (std::size_t vertex = 0; vertex < found.size(); ++vertex) {
        ASSERT_LT((found[vertex].position - wanted[vertex]).norm(), 1e-5f) << vertex;
        ASSERT_LT((found[vertex].normal - (ends[vertex] - wanted[vertex]).normalized()).norm(), 1e-4f) << vertex;
        ASSERT_LT((found[vertex].position - scalar[vertex].position).norm(), 1e-5f);
      }
    }
  }
}

TEST_P(EachSet, AllocatesNothingPerFrame) {
  const Scene scene(12, GetParam());
  const Character character = cloud(SkinningMethod::DualQuaternion);
  CrowdEvaluator evaluator(scene.skeleton);
  PackedPose pose(scene.skeleton);
  MeshSkinner skinner(character, character.parts[0], GetParam());
  const long at_first = allocations;
  std::vector<Matrix34> matrices(12 * scene.placements.size());
  std::vector<SkinnedVertex> vertices(skinner.size());
  const long before = allocations;
  ASSERT_EQ(before - at_first, 2);
  scene.packed[1].sample(0.3, pose);
  evaluator.evaluate(scene.frame(), matrices);
  skinner.skin(std::span(matrices).first(12), vertices);
  EXPECT_EQ(allocations, before);
}

TEST(PackedClip, RaisesItsRateForCurvesThatNeedItAndReportsItsError) {
  const Skeleton skeleton = figure();
  Clip clip{.fps = 30, .tracks = std::vector<Track>(2)};
  clip.tracks[kLeftThigh].rotation =
      Curve<Quat>::sampled(0, 2, {pitch(0), pitch(0.8f), pitch(0)}, Interpolation::Cubic);
  const PackedSkeleton rig(skeleton);
  const PackedClip coarse(rig, clip, {.fps = 30}), fine(rig, clip);
  EXPECT_GT(coarse.error(), 1e-3f);
  EXPECT_GT(fine.fps(), 60);
  PackedPose packed(rig);
  Pose pose(skeleton.size());
  float worst = 0;
  for (int step = 0; step <= 997; ++step) {
    fine.sample(step / 997.0, packed);
    packed.unpack(pose);
    worst = std::max(worst, farthest(skeleton, pose, sample_pose(skeleton, clip, step / 997.0)));
  }
  EXPECT_LT(worst, 2e-4f);
  EXPECT_NEAR(fine.error(), worst, 0.2 * worst);
}

TEST(PackedClip, LoopsHoldsAPoseAndTakesAnyTime) {
  const PackedSkeleton rig(figure());
  PackedPose pose(rig);
  const PackedClip loop(rig, walk_clip({}), {.beyond = Extrapolation::Repeat});
  for (const auto& [time, z] : {std::pair(7.25, 0.25), {-0.25, 0.75}, {std::numeric_limits<double>::quiet_NaN(), 0}}) {
    loop.sample(time, pose);
    EXPECT_NEAR(pose[kHips].translation.z(), z, 1e-6);
  }
  loop.sample(1e300, pose);
  EXPECT_LE(std::abs(pose[kHips].translation.z()), 1);
  PackedClip(rig, Clip()).sample(3, pose);
  EXPECT_EQ(pose[kHips].translation, Vec3(0, 0.9f, 0));
}

TEST(CrowdEvaluator, NamesWhatDoesNotFit) {
  Scene scene(5, "");
  const Scene other(5, "");
  PackedPose pose(other.skeleton);
  std::vector<Matrix34> few(7);
  EXPECT_TRUE(refuses([&] { CrowdEvaluator(scene.skeleton).evaluate(scene.frame(), few); }, {"7 matrices"}));
  EXPECT_TRUE(refuses([&] { scene.packed[0].sample(0, pose); }, {"different skeletons"}));
  EXPECT_TRUE(refuses([&] { (void)scene.frame().slice(30, 8); }, {"8 agents from 30"}));
  EXPECT_TRUE(refuses([&] { PackedSkeleton(figure(), "mmx"); }, {"\"mmx\"", "scalar"}));
  scene.samples[10] = {other.packed[0], 0};
  EXPECT_TRUE(refuses([&] { (void)scene.evaluate(); }, {"agent 3", "another skeleton"}));
  scene.samples[3] = scene.samples[4] = scene.samples[5] = {};
  EXPECT_TRUE(refuses([&] { (void)scene.evaluate(); }, {"agent 1", "weigh 0"}));
}

}  // namespace
}  // namespace gambol::test
