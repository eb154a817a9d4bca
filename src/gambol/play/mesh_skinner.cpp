#include "gambol/play/mesh_skinner.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

#include "gambol/play/detail/packing.h"
#include "gambol/rig/skinning.h"

namespace gambol {

/// Owns what a SkinJob points to.
struct kernels::MeshStore {
  const Table* table = nullptr;
  std::size_t vertices = 0;
  std::size_t skeleton_size = 0;
  bool dual = false;
  std::vector<int> joints;  ///< By slot. The last is the part's holder, for vertices with no weights.
  std::vector<Matrix34> binds;
  Weights rest_weights;
  std::vector<VertexBatch> batches;
  std::vector<BatchEnds> ends;
  std::vector<std::uint32_t> slots;
  std::vector<Line> weights;
  std::vector<std::uint32_t> morph_targets;
  std::vector<Line> morph_offsets;
  std::vector<Line> dual_shares;
};

namespace {

using kernels::kLanes;
using Batch = std::array<std::uint32_t, kLanes>;
static_assert(sizeof(SkinnedVertex) == 6 * sizeof(float) && sizeof(kernels::Line) == kLanes * sizeof(float));

/// A vertex's influences by slot, each slot once, with weights that sum to 1.
std::vector<Influence> tidy_influences(std::span<const Influence> given, int holder_slot) {
  float total = 0;
  for (const Influence& influence : given) total += influence.weight;
  if (total <= 0) return {{holder_slot, 1}};
  std::vector<Influence> tidy;
  for (const auto& [slot, weight] : given) {
    if (weight == 0) continue;
    auto place = std::ranges::lower_bound(tidy, slot, {}, &Influence::slot);
    if (place == tidy.end() || place->slot != slot) place = tidy.insert(place, {slot, 0});
    place->weight += weight / total;
  }
  return tidy;
}

/// One normal per vertex: the mesh's own, their mean where corners differ, or those of its faces.
std::vector<Vec3> normals_per_vertex(const Mesh& mesh, const std::vector<Vec3>& values) {
  if (mesh.normals.indices.empty()) return values;
  std::vector<Vec3> sums(mesh.positions.size(), Vec3::Zero());
  std::vector<float> counts(mesh.positions.size());
  for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    sums[mesh.corners[corner]] += values[mesh.normals.indices[corner]];
    ++counts[mesh.corners[corner]];
  }
  for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) sums[vertex] /= std::max(counts[vertex], 1.0f);
  return sums;
}

/// Vertices in an order that brings those with the same joints together, so that a batch has few joints.
std::vector<Batch> make_batches(const std::vector<std::vector<Influence>>& influences) {
  std::vector<std::uint32_t> order(influences.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(influences[a], influences[b], {}, &Influence::slot, &Influence::slot);
  });
  std::vector<Batch> batches((order.size() + kLanes - 1) / kLanes);
  for (std::size_t place = 0; place < batches.size() * kLanes; ++place)
    batches[place / kLanes][place % kLanes] = order[std::min(place, order.size() - 1)];
  return batches;
}

/// Positions and normals, or their offsets, as six rows. `normals` may be empty.
std::array<kernels::Line, 6> gather_rows(const Batch& batch, const std::vector<Vec3>& positions,
                                         const std::vector<Vec3>& normals) {
  std::array<kernels::Line, 6> rows;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    for (int axis = 0; axis < 3; ++axis) {
      rows[axis].floats[lane] = positions[batch[lane]][axis];
      if (!normals.empty()) rows[3 + axis].floats[lane] = normals[batch[lane]][axis];
    }
  }
  return rows;
}

void pack_mesh(const Mesh& mesh, bool skinned, kernels::MeshStore& store) {
  std::vector<std::vector<Influence>> influences;
  influences.reserve(mesh.positions.size());
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex)
    influences.push_back(tidy_influences(skinned ? mesh.influences_of(vertex) : std::span<const Influence>(),
                                         static_cast<int>(store.joints.size()) - 1));
  const std::vector<Vec3> normals =
      mesh.normals.empty() ? vertex_normals(mesh, mesh.positions) : normals_per_vertex(mesh, mesh.normals.values);
  std::vector<std::vector<Vec3>> normal_offsets;
  normal_offsets.reserve(mesh.morph_targets.size());
  for (const MorphTarget& target : mesh.morph_targets)
    normal_offsets.push_back(target.normal_offsets.empty() ? std::vector<Vec3>()
                                                           : normals_per_vertex(mesh, target.normal_offsets));

  for (const Batch& batch : make_batches(influences)) {
    kernels::VertexBatch& packed = store.batches.emplace_back();
    const auto rows = gather_rows(batch, mesh.positions, normals);
    for (std::size_t row = 0; row < rows.size(); ++row) std::ranges::copy(rows[row].floats, packed.rows[row]);
    std::ranges::copy(batch, packed.vertices);

    if (!mesh.dual_quaternion_shares.empty())
      std::ranges::transform(batch, store.dual_shares.emplace_back().floats.begin(),
                             [&](std::uint32_t vertex) { return mesh.dual_quaternion_shares[vertex]; });

    std::map<int, kernels::Line> weights;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      for (const auto& [slot, weight] : influences[batch[lane]]) weights[slot].floats[lane] = weight;
    for (const auto& [slot, line] : weights) {
      store.slots.push_back(slot);
      store.weights.push_back(line);
    }
    for (std::size_t target = 0; target < mesh.morph_targets.size(); ++target) {
      const auto offsets = gather_rows(batch, mesh.morph_targets[target].offsets, normal_offsets[target]);
      if (std::ranges::all_of(offsets, [](const auto& row) { return row.floats == kernels::Line().floats; })) continue;
      store.morph_targets.push_back(target);
      store.morph_offsets.insert(store.morph_offsets.end(), offsets.begin(), offsets.end());
    }
    store.ends.push_back(
        {static_cast<std::uint32_t>(store.slots.size()), static_cast<std::uint32_t>(store.morph_targets.size())});
  }
}

kernels::DualJoint to_dual_joint(const Matrix34& packed) {
  const Affine matrix = to_affine(packed);
  const Quat real = Transform::from_matrix(matrix).rotation;
  const Vec3 half = matrix.translation() / 2;
  kernels::DualJoint joint{};
  Vec4::Map(joint.real) = real.coeffs();
  Vec4::Map(joint.dual) = (Quat(0, half.x(), half.y(), half.z()) * real).coeffs();
  Mat3::Map(joint.stretch) = matrix.linear().transpose() * real.toRotationMatrix();  // Column by column, transposed.
  return joint;
}

}  // namespace

MeshSkinner::MeshSkinner(const Character& character, const Part& part, std::string_view instruction_set) {
  if (part.mesh < 0 || part.mesh >= std::ssize(character.meshes) || part.skin >= std::ssize(character.skins) ||
      part.joint < 0 || part.joint >= character.skeleton.size())
    throw Error(fmt::format("the character has no mesh {}, skin {} or joint {}", part.mesh, part.skin, part.joint),
                "skin one of its own parts");
  const auto store = std::make_shared<kernels::MeshStore>();
  const Mesh& mesh = character.meshes[part.mesh];
  store->table = &kernels::table(instruction_set);
  store->vertices = mesh.positions.size();
  store->skeleton_size = character.skeleton.size();
  store->rest_weights = morph_weights(character, part, nullptr, 0);
  if (part.skin >= 0) {
    const Skin& skin = character.skins[part.skin];
    store->dual = skin.method == SkinningMethod::DualQuaternion;
    store->joints = skin.joints;
    for (const Affine& bind : skin.inverse_binds) store->binds.push_back(to_matrix34(bind));
  }
  store->joints.push_back(part.joint);
  store->binds.emplace_back();
  pack_mesh(mesh, part.skin >= 0, *store);

  store_ = store;
  palette_.resize(store->joints.size());
  if (store->dual) duals_ = kernels::zeroed_lines(palette_.size() * sizeof(kernels::DualJoint) / sizeof(float));
  morph_weights_ = store->rest_weights;
}

std::size_t MeshSkinner::size() const { return store_->vertices; }

void MeshSkinner::skin(std::span<const Matrix34> world, std::span<SkinnedVertex> vertices,
                       std::span<const float> morph_weights) {
  const kernels::MeshStore& mesh = *store_;
  if (world.size() != mesh.skeleton_size || vertices.size() != mesh.vertices)
    throw Error(fmt::format("{} matrices and room for {} vertices do not fit {} joints and {} vertices", world.size(),
                            vertices.size(), mesh.skeleton_size, mesh.vertices),
                "give a matrix per joint of the skeleton, and room for every vertex");
  for (std::size_t target = 0; target < morph_weights_.size(); ++target)
    morph_weights_[target] = target < morph_weights.size() ? morph_weights[target] : mesh.rest_weights[target];
  mesh.table->palette(world.data(), mesh.joints.data(), mesh.binds.data(), palette_.size(), palette_.data());
  auto* duals = mesh.dual ? reinterpret_cast<kernels::DualJoint*>(duals_.data()) : nullptr;
  if (mesh.dual) std::ranges::transform(palette_, duals, to_dual_joint);
  mesh.table->skin({.batch_count = mesh.batches.size(),
                    .batches = mesh.batches.data(),
                    .ends = mesh.ends.data(),
                    .slots = mesh.slots.data(),
                    .weights = kernels::floats_of(mesh.weights),
                    .morph_targets = mesh.morph_targets.data(),
                    .morph_offsets = kernels::floats_of(mesh.morph_offsets),
                    .morph_weights = morph_weights_.data(),
                    .palette = palette_.data(),
                    .duals = duals,
                    .dual_shares = mesh.dual_shares.empty() ? nullptr : kernels::floats_of(mesh.dual_shares),
                    .output = reinterpret_cast<float*>(vertices.data())});
}

}  // namespace gambol
