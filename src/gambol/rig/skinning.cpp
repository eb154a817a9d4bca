#include "gambol/rig/skinning.h"

#include "gambol/rig/winding.h"

namespace gambol {
namespace {

/// A rigid motion as a dual quaternion, and the scale and shear that come before it.
struct DualJoint {
  Vec4 real;
  Vec4 dual;
  Mat3 stretch;
};

DualJoint to_dual(const Affine& matrix) {
  const Quat rotation = Transform::from_matrix(matrix).rotation;
  const Vec3 half = matrix.translation() / 2;
  return {rotation.coeffs(), (Quat(0, half.x(), half.y(), half.z()) * rotation).coeffs(),
          rotation.conjugate().toRotationMatrix() * matrix.linear()};
}

// Kavan, Collins, Žára and O'Sullivan, "Geometric Skinning with Approximate Dual Quaternion Blending" (2008).
Vec3 blend_dual(std::span<const DualJoint> joints, std::span<const Influence> influences, float total,
                const Vec3& point) {
  const Vec4& pivot = joints[std::ranges::max(influences, {}, &Influence::weight).slot].real;
  DualJoint sum{Vec4::Zero(), Vec4::Zero(), Mat3::Zero()};
  for (const auto& [slot, weight] : influences) {
    const float aligned = joints[slot].real.dot(pivot) < 0 ? -weight : weight;
    sum.real += aligned * joints[slot].real;
    sum.dual += aligned * joints[slot].dual;
    sum.stretch += weight / total * joints[slot].stretch;
  }
  const float length = sum.real.norm();
  const Quat real(Vec4(sum.real / length)), dual(Vec4(sum.dual / length));
  return real * (sum.stretch * point) + 2 * (dual * real.conjugate()).vec();
}

Vec3 blend_linear(std::span<const Affine> joints, std::span<const Influence> influences, float total,
                  const Vec3& point) {
  Vec3 sum = Vec3::Zero();
  for (const auto& [slot, weight] : influences)
    if (weight != 0) sum += weight * (joints[slot] * point);
  return sum / total;
}

}  // namespace

Weights morph_weights(const Character& character, const Part& part, const Clip* clip, double time) {
  Weights weights;
  for (const MorphTarget& target : character.meshes[part.mesh].morph_targets) weights.push_back(target.weight);
  const auto lay_over = [&](const Weights& given) {
    std::copy_n(given.begin(), std::min(given.size(), weights.size()), weights.begin());
  };
  lay_over(part.weights);
  if (clip != nullptr && part.joint < std::ssize(clip->tracks)) lay_over(clip->tracks[part.joint].weights.at(time, {}));
  return weights;
}

std::vector<Vec3> deform(const Character& character, const Part& part, std::span<const Affine> world,
                         std::span<const float> weights) {
  const Mesh& mesh = character.meshes[part.mesh];
  std::vector<Vec3> points = mesh.positions;
  for (std::size_t target = 0; target < std::min(weights.size(), mesh.morph_targets.size()); ++target)
    for (std::size_t vertex = 0; vertex < points.size() && weights[target] != 0; ++vertex)
      points[vertex] += weights[target] * mesh.morph_targets[target].offsets[vertex];

  std::vector<Affine> matrices;
  std::vector<DualJoint> duals;
  if (part.skin >= 0) {
    const Skin& skin = character.skins[part.skin];
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
      matrices.push_back(world[skin.joints[slot]] * skin.inverse_binds[slot]);
      if (skin.method == SkinningMethod::DualQuaternion) duals.push_back(to_dual(matrices.back()));
    }
  }
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    const auto influences = part.skin >= 0 ? mesh.influences_of(vertex) : std::span<const Influence>();
    float total = 0;
    for (const Influence& influence : influences) total += influence.weight;
    Vec3& point = points[vertex];
    if (total <= 0)
      point = world[part.joint] * point;
    else if (duals.empty())
      point = blend_linear(matrices, influences, total, point);
    else if (mesh.dual_quaternion_shares.empty())
      point = blend_dual(duals, influences, total, point);
    else
      point = Arithmetic<Vec3>::interpolate(blend_linear(matrices, influences, total, point),
                                            blend_dual(duals, influences, total, point),
                                            mesh.dual_quaternion_shares[vertex]);
  }
  return points;
}

std::vector<Mesh> posed_meshes(const Character& character, const Clip* clip, double time) {
  const Skeleton& skeleton = character.skeleton;
  const auto world =
      world_matrices(skeleton, clip != nullptr ? sample_pose(skeleton, *clip, time) : skeleton.rest_pose());
  std::vector<Mesh> meshes;
  for (const Part& part : character.parts) {
    const Mesh& source = character.meshes[part.mesh];
    Mesh mesh{.name = source.name.empty() ? skeleton[part.joint].name : source.name,
              .positions = deform(character, part, world, morph_weights(character, part, clip, time)),
              .corners = source.corners,
              .faces = source.faces,
              .uv_sets = source.uv_sets,
              .colours = source.colours};
    if (part.skin < 0 && world[part.joint].linear().determinant() < 0) reverse_faces(mesh);
    mesh.normals.values = vertex_normals(mesh, mesh.positions);
    meshes.push_back(std::move(mesh));
  }
  return meshes;
}

}  // namespace gambol
