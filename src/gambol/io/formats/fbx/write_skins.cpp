// A Character has only each joint's inverse bind matrix. FBX also wants where joints and mesh stood when they were
// bound, and Blender builds its bones from that.

#include <numeric>
#include <optional>

#include "gambol/io/formats/fbx/write.h"

namespace gambol::detail::fbx {
namespace {

Value to_value(const Affined& matrix) { return Value::array(std::vector(matrix.data(), matrix.data() + 16)); }

Affined inverse_or_identity(const Affined& matrix) {
  const Affined inverse = matrix.inverse();
  return inverse.matrix().allFinite() ? inverse : Affined::Identity();
}

void add_method(Node& deformer, SkinningMethod method, const std::vector<float>& shares) {
  if (method == SkinningMethod::Linear || shares.empty()) {
    deformer.add("SkinningType", method == SkinningMethod::Linear ? "Linear" : "DualQuaternion");
    return;
  }
  std::vector<std::int32_t> vertices(shares.size());
  std::iota(vertices.begin(), vertices.end(), 0);
  deformer.add("SkinningType", "Blend");
  deformer.add("Indexes", Value::array(vertices));
  deformer.add("BlendWeights", Value::array(std::vector<double>(shares.begin(), shares.end())));
}

class SkinWriter {
 public:
  explicit SkinWriter(Writing& writing)
      : writing_(writing),
        skeleton_(writing.character.skeleton),
        bound_(skeleton_.size()),
        nudges_(skeleton_.size(), Vec3d::Zero()) {}

  void run() {
    const Character& character = writing_.character;
    for (const Skin& skin : character.skins) place_skin(skin);
    for (int joint = 0; joint < skeleton_.size(); ++joint) place_joint(joint);
    for (std::size_t part = 0; part < character.parts.size(); ++part)
      if (character.parts[part].skin >= 0) write_skin(part);
    if (std::ranges::count(writing_.models, ModelKind::Bone, &WrittenModel::kind) > 0) write_pose();
  }

 private:
  [[nodiscard]] bool is_bone(int joint) const { return joint >= 0 && writing_.models[joint].kind == ModelKind::Bone; }

  [[nodiscard]] Affined inverse_bind(const Skin& skin, std::size_t slot) const {
    Affined matrix = skin.inverse_binds[slot].cast<double>();
    matrix.translation() *= writing_.scale;
    return matrix;
  }

  /// The group that a bone's rig hangs from.
  [[nodiscard]] Affined armature_of(int joint) const {
    while (is_bone(joint)) joint = skeleton_.parent(joint);
    return joint < 0 ? Affined::Identity() : writing_.rest_world[joint];
  }

  /// Stands the skin's topmost joint where it rests, or where an earlier skin bound it.
  void place_skin(const Skin& skin) {
    Affined& mesh = meshes_.emplace_back(Affined::Identity());
    if (skin.joints.empty()) return;
    const auto anchor =
        std::ranges::min_element(skin.joints, {}, [&](int joint) { return std::pair(!bound_[joint], joint); });
    Affined stand = bound_[*anchor].value_or(writing_.rest_world[*anchor]);
    // Blender's bones cannot rest with a scale, so theirs is left to the pose.
    const double size = std::cbrt(std::abs((inverse_or_identity(armature_of(*anchor)) * stand).linear().determinant()));
    if (size > 0 && std::abs(size - 1) > 1e-5) stand.linear() /= size;
    mesh = stand * inverse_bind(skin, anchor - skin.joints.begin());
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot)
      if (!bound_[skin.joints[slot]]) bound_[skin.joints[slot]] = mesh * inverse_or_identity(inverse_bind(skin, slot));
  }

  void place_joint(int joint) {
    const int parent = skeleton_.parent(joint);
    const Affined above = parent < 0 ? Affined::Identity() : *bound_[parent];
    if (!bound_[joint]) {
      Transform local = skeleton_[joint].rest;
      local.translation *= static_cast<float>(writing_.scale);
      if (is_bone(joint)) local.scale.setOnes();
      bound_[joint] = above * local.matrix().cast<double>();
    }
    if (!is_bone(joint) || !is_bone(parent)) return;
    // Blender joins a bone that lies on its parent's Y axis to that parent, and then ignores its translation.
    const Vec3d offset = inverse_or_identity(above) * bound_[joint]->translation();
    if (std::hypot(offset.x(), offset.z()) > 1e-3 * offset.y() || !leaves(joint, offset)) return;
    const double distance = (bound_[joint]->translation() - armature_of(joint).translation()).norm();
    nudges_[joint] = above.linear().col(0).normalized() * 2e-5 * std::max(distance, (above.linear() * offset).norm());
    bound_[joint]->translation() += nudges_[joint];
  }

  /// Whether the joint is ever anywhere but at `offset` from its parent.
  [[nodiscard]] bool leaves(int joint, const Vec3d& offset) const {
    const auto differs = [&](const Vec3& place) {
      return !offset.isApprox(place.cast<double>() * writing_.scale, 1e-4);
    };
    return differs(skeleton_[joint].rest.translation) || std::ranges::any_of(writing_.job.clips, [&](const Clip* clip) {
             if (joint >= std::ssize(clip->tracks)) return false;
             const Curve<Vec3>& curve = clip->tracks[joint].translation;
             return curve.kind() == CurveKind::Procedural || std::ranges::any_of(curve.values(), differs);
           });
  }

  void write_skin(std::size_t part_index) {
    const Part& part = writing_.character.parts[part_index];
    const Mesh& mesh = writing_.character.meshes[part.mesh];
    const Skin& skin = writing_.character.skins[part.skin];
    std::vector<std::vector<std::int32_t>> vertices(skin.joints.size());
    std::vector<std::vector<double>> weights(skin.joints.size());
    for (std::int32_t vertex = 0; vertex < std::ssize(mesh.positions); ++vertex) {
      double total = 0;
      for (const Influence& influence : mesh.influences_of(vertex)) total += influence.weight;
      for (const auto& [slot, weight] : mesh.influences_of(vertex)) {
        if (weight == 0 || total <= 0) continue;
        if (vertices[slot].empty() || vertices[slot].back() != vertex) {
          vertices[slot].push_back(vertex);
          weights[slot].push_back(0);
        }
        weights[slot].back() += weight / total;
      }
    }

    Builder& builder = writing_.builder;
    const NewObject deformer = builder.add("Deformer", skin.name, "Skin");
    deformer.node.add("Version", 101);
    deformer.node.add("Link_DeformAcuracy", 50.0);  // So spelled.
    add_method(deformer.node, skin.method, mesh.dual_quaternion_shares);
    builder.connect(deformer.id, writing_.geometries[part_index]);
    for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
      const int joint = skin.joints[slot];
      const NewObject cluster = builder.add("Deformer", skeleton_[joint].name, "Cluster", "SubDeformer");
      cluster.node.add("Version", 100);
      cluster.node.add("UserData", "", "");
      if (!vertices[slot].empty()) {
        cluster.node.add("Indexes", Value::array(vertices[slot]));
        cluster.node.add("Weights", Value::array(weights[slot]));
      }
      Affined link = meshes_[part.skin] * inverse_or_identity(inverse_bind(skin, slot));
      link.translation() += nudges_[joint];
      cluster.node.add("Transform", to_value(inverse_bind(skin, slot)));
      cluster.node.add("TransformLink", to_value(link));
      cluster.node.add("TransformAssociateModel", to_value(armature_of(joint)));
      builder.connect(cluster.id, deformer.id);
      builder.connect(writing_.models[joint].id, cluster.id);
    }
  }

  void write_pose() {
    std::map<std::int64_t, Affined> matrices;
    for (int joint = 0; joint < skeleton_.size(); ++joint) matrices[writing_.models[joint].id] = *bound_[joint];
    for (std::size_t index = 0; index < writing_.holders.size(); ++index)
      if (const int skin = writing_.character.parts[index].skin; skin >= 0)
        matrices[writing_.holders[index]] = meshes_[skin];
    Node& pose = writing_.builder.add("Pose", "BindPose", "BindPose").node;
    pose.add("Type", "BindPose");
    pose.add("Version", 100);
    pose.add("NbPoseNodes", static_cast<int>(matrices.size()));
    for (const auto& [model, matrix] : matrices) {
      Node& entry = pose.add("PoseNode");
      entry.add("Node", model);
      entry.add("Matrix", to_value(matrix));
    }
  }

  Writing& writing_;
  const Skeleton& skeleton_;
  std::vector<Affined> meshes_;                ///< By skin, in the world, when bound.
  std::vector<std::optional<Affined>> bound_;  ///< By joint, likewise.
  std::vector<Vec3d> nudges_;
};

}  // namespace

void write_skins(Writing& writing) { SkinWriter(writing).run(); }

}  // namespace gambol::detail::fbx
