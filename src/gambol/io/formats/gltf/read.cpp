#include <fmt/core.h>

#include "gambol/core/text.h"
#include "gambol/io/formats/gltf/placement.h"
#include "gambol/io/formats/gltf/reader.h"
#include "gambol/io/formats/gltf/writer.h"

namespace gambol::detail {
namespace gltf {
namespace {

Affine to_affine(const float* columns) {
  Affine matrix;
  matrix.matrix() = Eigen::Map<const Eigen::Matrix4f>(columns);
  matrix.makeAffine();
  return matrix;
}

Transform read_transform(const Json& node, int index, const ReadJob& job) {
  Transform transform;
  if (node.contains("matrix")) {
    std::array<float, 16> columns{};
    read_numbers(node, "matrix", columns);
    const Affine matrix = node["matrix"].is_null() ? Affine::Identity() : to_affine(columns.data());
    transform = Transform::from_matrix(matrix);
    if (!transform.matrix().linear().isApprox(matrix.linear(), 1e-3f))
      job.monitor.warn({.file = job.file, .place = fmt::format("nodes[{}]", index)},
                       "its matrix shears, which is left out");
  }
  read_numbers(node, "translation", {transform.translation.data(), 3});
  read_numbers(node, "rotation", {transform.rotation.coeffs().data(), 4});
  read_numbers(node, "scale", {transform.scale.data(), 3});
  if (!Arithmetic<Quat>::is_valid(transform.rotation)) damaged("its rotation is all zeros");
  if (std::abs(transform.rotation.squaredNorm() - 1) > 1e-5f) transform.rotation.normalize();
  return transform;
}

/// Puts the nodes in depth-first order, and returns each node's joint.
std::vector<int> read_skeleton(GltfDocument& document, const ReadJob& job, Character& character) {
  const Json& nodes = list(document.root, "nodes");
  std::vector<Joint> by_node(nodes.size());
  for_each_entry(document.root, "nodes", [&](const Json& node, int index) {
    Joint& joint = by_node[index];
    joint.name = name_of(document.root, "nodes", index);
    joint.rest = read_transform(node, index, job);
    if (!note(node, "tip").is_null()) read_numbers(node["extras"]["gambol"], "tip", {joint.tip.emplace().data(), 3});
    for (const Json& child : list(node, "children"))
      if (std::exchange(by_node[index_among(child, nodes.size(), "node")].parent, index) >= 0)
        damaged(fmt::format("its child {} has another parent too", child.get<int>()));
  });
  std::vector<int> waiting, joint_of_node(nodes.size(), -1);
  for (int node = static_cast<int>(nodes.size()) - 1; node >= 0; --node)
    if (by_node[node].parent < 0) waiting.push_back(node);
  std::vector<Joint> joints;
  while (!waiting.empty()) {
    const int node = waiting.back();
    waiting.pop_back();
    const Json& children = list(nodes[node], "children");
    for (auto child = children.rbegin(); child != children.rend(); ++child) waiting.push_back(child->get<int>());
    joint_of_node[node] = static_cast<int>(joints.size());
    document.node_of_joint.push_back(node);
    Joint& joint = joints.emplace_back(std::move(by_node[node]));
    if (joint.parent >= 0) joint.parent = joint_of_node[joint.parent];
  }
  if (const auto lost = std::ranges::find(joint_of_node, -1); lost != joint_of_node.end())
    damaged(fmt::format("the parents of node {} go round in a loop", lost - joint_of_node.begin()));
  character.skeleton = Skeleton(std::move(joints));
  return joint_of_node;
}

Skin read_skin(Accessors& accessors, const Json& json, std::span<const int> joint_of_node) {
  Skin skin{.name = text(json, "name")};
  if (note(json, "dualQuaternion") == true) skin.method = SkinningMethod::DualQuaternion;
  for (const Json& node : list(json, "joints"))
    skin.joints.push_back(joint_of_node[index_among(node, joint_of_node.size(), "node")]);
  skin.inverse_binds.assign(skin.joints.size(), Affine::Identity());
  if (!json.contains("inverseBindMatrices")) return skin;
  const std::vector<float> floats = accessors.floats(json["inverseBindMatrices"], 16);
  if (floats.size() < 16 * skin.joints.size() || !Arithmetic<Weights>::is_valid(floats))
    damaged(fmt::format("it lacks a finite bind matrix for each of its {} joints", skin.joints.size()));
  for (std::size_t slot = 0; slot < skin.joints.size(); ++slot)
    skin.inverse_binds[slot] = to_affine(&floats[16 * slot]);
  return skin;
}

Part read_part(const Json& node, int joint, const Character& character) {
  Part part{.joint = joint, .mesh = index_among(node["mesh"], character.meshes.size(), "mesh")};
  if (node.contains("skin")) part.skin = index_among(node["skin"], character.skins.size(), "skin");
  part.weights.resize(list(node, "weights").size());
  read_numbers(node, "weights", part.weights);
  return part;
}

void warn_of_extensions(const Json& root, const ReadJob& job) {
  const auto affects_only_looks = [](std::string_view name) {
    return name == "KHR_mesh_quantization" || name.find("_materials_") != std::string_view::npos ||
           name.find("_texture_") != std::string_view::npos || name.find("_lights_") != std::string_view::npos;
  };
  const Json& required = list(root, "extensionsRequired");
  for (const Json& name : list(root, "extensionsUsed")) {
    if (!name.is_string()) damaged("an entry of \"extensionsUsed\" is not text");
    const auto& extension = name.get_ref<const std::string&>();
    const bool matters =
        extension == "EXT_mesh_gpu_instancing" || std::count(required.begin(), required.end(), name) > 0;
    if (matters && !affects_only_looks(extension))
      job.monitor.warn({job.file}, fmt::format("{} is not applied; it is kept only in glTF output", extension));
  }
}

Character read(ReadJob& job) {
  const auto document = std::make_shared<GltfDocument>();
  parse(job, *document);
  const Json& root = document->root;
  warn_of_extensions(root, job);
  Accessors accessors(*document);
  Character character{.document = document};
  const std::vector<int> joint_of_node = read_skeleton(*document, job, character);
  for_each_entry(root, "images",
                 [&](const Json& image, int) { character.images.push_back(read_image(*document, image, job)); });
  for_each_entry(root, "materials", [&](const Json& material, int) {
    character.materials.push_back(read_material(root, material));
    if (!is_placed_alike(material))
      job.monitor.warn(
          {job.file},
          fmt::format("material \"{}\" places its textures differently; outside glTF they all lie as the first does",
                      character.materials.back().name));
  });
  for_each_entry(root, "meshes", [&](const Json& mesh, int) {
    place_textures(character.meshes.emplace_back(read_mesh(accessors, mesh).mesh), root);
  });
  for_each_entry(root, "skins",
                 [&](const Json& skin, int) { character.skins.push_back(read_skin(accessors, skin, joint_of_node)); });
  for_each_entry(root, "nodes", [&](const Json& node, int index) {
    if (node.contains("mesh")) character.parts.push_back(read_part(node, joint_of_node[index], character));
  });
  for_each_entry(root, "animations", [&](const Json&, int index) {
    character.clips.push_back(read_clip(accessors, index, character, joint_of_node, job));
  });
  for_each_entry(root, "scenes", [&](const Json& scene, int) {
    for (const Json& node : list(scene, "nodes")) std::ignore = index_among(node, joint_of_node.size(), "node");
  });
  return character;
}

bool recognises(std::string_view bytes) {
  if (bytes.starts_with(kGlbMagic)) return true;
  return trimmed(decode_text(std::string(bytes.substr(0, 64)))).starts_with('{') &&
         bytes.find("\"asset\"") != std::string_view::npos && bytes.find("\"version\"") != std::string_view::npos;
}

}  // namespace
}  // namespace gltf

Format gltf_format() {
  return {.name = "glTF",
          .extensions = {".glb", ".gltf"},
          .recognises = gltf::recognises,
          .read = gltf::read,
          .write = gltf::write};
}

}  // namespace gambol::detail
