// Skins and blend shapes.

#include <fmt/core.h>

#include <optional>

#include "gambol/io/formats/fbx/read.h"

namespace gambol::detail::fbx {
namespace {

std::optional<Affined> read_matrix(const Node& node) {
  const auto numbers = node.numbers<double>();
  if (numbers.size() < 16) return {};
  Affined matrix = Affined::Identity();
  matrix.affine() = Eigen::Map<const Eigen::Matrix4d>(numbers.data()).topRows<3>();
  if (!matrix.matrix().cast<float>().allFinite() || matrix.affine().isZero(0)) return {};
  return matrix;
}

/// The file's Transform already leads from the mesh to the joint. Without one, they are bound as they stand.
Affine inverse_bind(const Reading& reading, const Object& cluster, int joint, int holder) {
  if (const auto stored = read_matrix(cluster["Transform"])) return stored->cast<float>();
  const Affined bound = read_matrix(cluster["TransformLink"]).value_or(reading.rest_world[joint].cast<double>());
  const Affine found = bound.inverse().cast<float>() * reading.rest_world[holder];
  return found.matrix().allFinite() ? found : Affine::Identity();
}

/// Calls `use` with each listed vertex and its place in the list. Vertices that the mesh lacks are noted.
void for_each_vertex(Reading& reading, const Node& owner, std::size_t count, const Mesh& mesh, const auto& use) {
  const auto vertices = owner["Indexes"].numbers<std::int64_t>();
  if (vertices.size() != count)
    damaged({.place = "mesh \"" + mesh.name + "\""},
            fmt::format("a deformer lists {} vertices and values for {}", vertices.size(), count));
  reading.scene.spend(16.0 * static_cast<double>(count), reading.scene.root());
  bool stray = false;
  for (std::size_t place = 0; place < count; ++place) {
    if (vertices[place] >= 0 && vertices[place] < std::ssize(mesh.positions))
      use(vertices[place], place);
    else
      stray = true;
  }
  if (stray) reading.scene.note("deformers name vertices that these meshes lack", mesh.name);
}

void store_influences(Reading& reading, const Object& geometry, std::vector<std::vector<Influence>>& lists,
                      Mesh& mesh) {
  std::size_t most = 1;
  for (const auto& list : lists) most = std::max(most, list.size());
  reading.scene.spend(static_cast<double>(sizeof(Influence) * most * lists.size()), geometry);
  mesh.influences_per_vertex = static_cast<int>(most);
  mesh.influences.reserve(most * lists.size());
  for (std::vector<Influence>& list : lists) {
    double total = 0;
    for (const Influence& influence : list) total += influence.weight;
    for (Influence& influence : list) influence.weight = static_cast<float>(influence.weight / total);
    std::ranges::sort(list, {},
                      [](const Influence& influence) { return std::pair(-influence.weight, influence.slot); });
    list.resize(most);
    mesh.influences.insert(mesh.influences.end(), list.begin(), list.end());
  }
}

SkinningMethod read_method(Reading& reading, const Object& deformer, Mesh& mesh) {
  const std::string_view type = deformer["SkinningType"].text();
  if (type == "DualQuaternion") return SkinningMethod::DualQuaternion;
  if (type != "Blend") return SkinningMethod::Linear;
  const auto given = deformer["BlendWeights"].numbers<float>();
  if (given.empty()) return SkinningMethod::Linear;
  std::vector<float> shares(mesh.positions.size());
  for_each_vertex(reading, *deformer.node, given.size(), mesh, [&](std::size_t vertex, std::size_t place) {
    shares[vertex] = given[place] > 0 ? std::min(given[place], 1.0f) : 0;
  });
  const auto [least, most] = std::ranges::minmax(shares);
  if (most == 0) return SkinningMethod::Linear;
  if (least < 1) mesh.dual_quaternion_shares = std::move(shares);
  return SkinningMethod::DualQuaternion;
}

/// `masks` is empty, or the percentage by which each listed vertex follows the shape.
MorphTarget read_target(Reading& reading, const Node& shape, const Affined& geometric, const Mesh& mesh,
                        const std::vector<double>& masks = {}) {
  const auto numbers = shape["Vertices"].numbers<double>();
  MorphTarget target{.offsets = std::vector<Vec3>(mesh.positions.size(), Vec3::Zero())};
  for_each_vertex(reading, shape, numbers.size() / 3, mesh, [&](std::size_t vertex, std::size_t place) {
    const double share = masks.size() == numbers.size() / 3 ? masks[place] / 100 : 1;
    target.offsets[vertex] += (geometric.linear() * Vec3d(&numbers[3 * place]) * share).cast<float>();
    if (!target.offsets[vertex].allFinite())
      damaged({.place = "mesh \"" + mesh.name + "\""}, "a blend shape's offset is not a number");
  });
  return target;
}

ShapeChannel read_channel(Reading& reading, const Object& slider, const Object& deformer, const Affined& geometric,
                          Mesh& mesh) {
  ShapeChannel channel{
      .owner = &slider,
      .property = "DeformPercent",
      .rest_percent = slider.own_property("DeformPercent").real(Object::kFirstValue, slider["DeformPercent"].real()),
      .first_target = mesh.morph_targets.size()};
  const std::vector<const Object*> shapes = slider.members("Geometry", "Shape");
  reading.scene.spend(static_cast<double>(sizeof(Vec3) * mesh.positions.size() * shapes.size()), slider);
  // FullWeights places the in-between shapes, but Blender writes a vertex group's weights there.
  std::vector<double> percents = slider["FullWeights"].numbers<double>(), masks;
  if (reading.scene.written_by("Blender") && shapes.size() == 1) std::swap(percents, masks);
  std::vector<std::pair<double, const Object*>> stages;
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const bool stated = index < percents.size() && std::isfinite(percents[index]);
    stages.emplace_back(stated ? percents[index] : 100.0 * (index + 1.0) / shapes.size(), shapes[index]);
  }
  std::ranges::sort(stages, {}, [](const auto& stage) { return std::pair(stage.first, stage.second->id); });

  const std::string prefix = deformer.name + ".";  // Maya's "blendShape1.smile".
  const std::string name = slider.name.starts_with(prefix) && !reading.scene.written_by("Blender")
                               ? slider.name.substr(prefix.size())
                               : slider.name;
  for (const auto& [percent, shape] : stages) {
    channel.full_percents.push_back(percent);
    mesh.morph_targets.push_back(read_target(reading, *shape->node, geometric, mesh, masks));
    mesh.morph_targets.back().name = shape == stages.back().second ? name : fmt::format("{}_{:g}", name, percent);
  }
  return channel;
}

}  // namespace

// The slider runs through the base mesh at 0 and each shape in turn, and carries straight on past the last.
void ShapeChannel::weigh(double percent, std::span<double> weights) const {
  const std::span<double> own = weights.subspan(first_target, full_percents.size());
  std::ranges::fill(own, 0);
  const auto count = std::ssize(full_percents);
  const auto base = std::ranges::lower_bound(full_percents, 0.0) - full_percents.begin();
  const auto shape_at = [&](std::ptrdiff_t stop) { return stop < base ? stop : stop - 1; };
  const auto percent_at = [&](std::ptrdiff_t stop) { return stop == base ? 0 : full_percents[shape_at(stop)]; };
  std::ptrdiff_t low = 0;
  while (low + 1 < count && percent_at(low + 1) <= percent) ++low;
  const double length = percent_at(low + 1) - percent_at(low);
  if (length == 0) return;
  const double share = (percent - percent_at(low)) / length;
  if (low != base) own[shape_at(low)] = 1 - share;
  if (low + 1 != base) own[shape_at(low + 1)] = share;
}

std::vector<ShapeChannel> read_shapes(Reading& reading, const Object& geometry, const Affined& geometric, Mesh& mesh) {
  std::vector<ShapeChannel> channels;
  for (const Object* deformer : geometry.members("Deformer", "BlendShape"))
    for (const Object* slider : deformer->members("Deformer", "BlendShapeChannel"))
      channels.push_back(read_channel(reading, *slider, *deformer, geometric, mesh));
  std::erase_if(channels, [](const ShapeChannel& channel) { return channel.full_percents.empty(); });
  // Up to 7.1, shapes lie inside their mesh, and each has a property of its name for a slider.
  for (const Node& shape : geometry.node->children) {
    if (shape.name != "Shape") continue;
    reading.scene.spend(static_cast<double>(sizeof(Vec3) * mesh.positions.size()), geometry);
    channels.push_back({&geometry, shape.text(), geometry.number(shape.text(), 0), mesh.morph_targets.size(), {100}});
    mesh.morph_targets.push_back(read_target(reading, shape, geometric, mesh));
    mesh.morph_targets.back().name = clean_text(shape.text());
  }
  std::vector<double> weights(mesh.morph_targets.size());
  for (const ShapeChannel& channel : channels) channel.weigh(channel.rest_percent, weights);
  for (std::size_t target = 0; target < weights.size(); ++target) {
    mesh.morph_targets[target].weight = static_cast<float>(weights[target]);
    if (!std::isfinite(mesh.morph_targets[target].weight))
      damaged({.place = "mesh \"" + mesh.name + "\""}, "a blend shape's weight is not a number");
  }
  return channels;
}

int read_skin(Reading& reading, const Object& geometry, const Model& holder, Mesh& mesh) {
  const std::vector<const Object*> deformers = geometry.members("Deformer", "Skin");
  if (deformers.empty()) return -1;
  if (deformers.size() > 1) reading.scene.note("of several skins on one mesh only the first is used", mesh.name);
  Skin skin{.name = deformers[0]->name.empty() ? mesh.name : deformers[0]->name};
  std::vector<std::vector<Influence>> influences(mesh.positions.size());
  for (const Object* cluster : deformers[0]->members("Deformer", "Cluster")) {
    const std::vector<const Object*> bones = cluster->members("Model");
    const Model* bone = bones.empty() ? nullptr : reading.hierarchy.find(bones[0]);
    const auto weights = (*cluster)["Weights"].numbers<float>();
    if (bone == nullptr) {
      if (!weights.empty()) reading.scene.note("skin weights that have no joint are left out", mesh.name);
      continue;
    }
    if ((*cluster)["Mode"].text() == "Additive")
      reading.scene.note("additive skin clusters are read as normalised", mesh.name);
    const int slot = static_cast<int>(skin.joints.size());
    skin.joints.push_back(bone->scaled_joint);
    skin.inverse_binds.push_back(inverse_bind(reading, *cluster, bone->scaled_joint, holder.scaled_joint));
    for_each_vertex(reading, *cluster->node, weights.size(), mesh, [&](std::size_t vertex, std::size_t place) {
      if (weights[place] > 0 && std::isfinite(weights[place])) influences[vertex].push_back({slot, weights[place]});
    });
  }
  if (skin.joints.empty()) return -1;
  store_influences(reading, geometry, influences, mesh);
  skin.method = read_method(reading, *deformers[0], mesh);
  reading.character.skins.push_back(std::move(skin));
  return static_cast<int>(reading.character.skins.size()) - 1;
}

}  // namespace gambol::detail::fbx
