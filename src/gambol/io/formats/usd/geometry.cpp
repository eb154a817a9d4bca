#include <fmt/core.h>

#include <map>

#include "gambol/io/detail/unique_names.h"
#include "gambol/io/formats/usd/usd.h"

namespace gambol::detail::usd {
namespace {

/// The entries of a list by corner that belong to polygons. A USD mesh has no points or lines.
std::vector<std::uint32_t> of_polygons(const Mesh& mesh, std::span<const std::uint32_t> by_corner) {
  std::vector<std::uint32_t> kept;
  for (const Face& face : mesh.faces)
    if (face.size >= 3) std::ranges::copy(by_corner.subspan(face.first, face.size), std::back_inserter(kept));
  return kept;
}

template <class T>
void write_primvar(Layer& layer, std::string_view type, std::string_view name, const Mesh& mesh,
                   const Attribute<T>& attribute, auto convert) {
  if (attribute.empty()) return;
  std::vector<decltype(convert(attribute.values[0]))> values(attribute.values.size());
  std::ranges::transform(attribute.values, values.begin(), convert);
  layer.line(fmt::format("{}[] primvars:{} = {} (interpolation = \"{}\")", type, name, literal(values),
                         attribute.indices.empty() ? "vertex" : "faceVarying"));
  if (!attribute.indices.empty())
    layer.line(fmt::format("int[] primvars:{}:indices = {}", name, literal(of_polygons(mesh, attribute.indices))));
}

void write_primvars(Layer& layer, const Mesh& mesh) {
  write_primvar(layer, "normal3f", "normals", mesh, mesh.normals, [](const Vec3& normal) { return normal; });
  for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set)
    write_primvar(layer, "texCoord2f", uv_set_name(static_cast<int>(set)), mesh, mesh.uv_sets[set],
                  [](const Vec2& uv) { return Vec2(uv.x(), 1 - uv.y()); });
  write_primvar(layer, "color3f", "displayColor", mesh, mesh.colours,
                [](const Vec4& colour) { return Vec3(colour.head<3>()); });
  if (std::ranges::any_of(mesh.colours.values, [](const Vec4& colour) { return colour.w() < 1; }))
    write_primvar(layer, "float", "displayOpacity", mesh, mesh.colours, [](const Vec4& colour) { return colour.w(); });
}

std::string subset_name(const std::string& material_path) {
  return "faces_" + material_path.substr(material_path.rfind('/') + 1);
}

void bind_materials(Stage& stage, const Mesh& mesh) {
  std::map<int, std::vector<std::uint32_t>> polygons_by_material;
  std::uint32_t polygon = 0;
  for (const Face& face : mesh.faces)
    if (face.size >= 3) polygons_by_material[face.material].push_back(polygon++);
  const bool uniform = polygons_by_material.size() == 1;
  polygons_by_material.erase(-1);
  const auto double_sided = [&](const auto& entry) { return stage.job.character.materials[entry.first].double_sided; };
  if (std::ranges::any_of(polygons_by_material, double_sided)) stage.layer.line("uniform bool doubleSided = 1");
  if (!uniform && !polygons_by_material.empty())
    stage.layer.line("uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"");
  for (const auto& [material, polygons] : polygons_by_material) {
    const std::string& path = stage.material_paths[material];
    if (!uniform) {
      stage.layer.open("GeomSubset", subset_name(path), {"prepend apiSchemas = [\"MaterialBindingAPI\"]"});
      stage.layer.line("uniform token elementType = \"face\"");
      stage.layer.line("uniform token familyName = \"materialBind\"");
      stage.layer.line("int[] indices = " + literal(polygons));
    }
    stage.layer.line(fmt::format("rel material:binding = <{}>", path));
    if (!uniform) stage.layer.close();
  }
}

/// Only the vertices that move are listed.
void write_shape(Layer& layer, const Mesh& mesh, const MorphTarget& target) {
  const bool turns_normals = !target.normal_offsets.empty() && mesh.normals.indices.empty();
  std::vector<std::uint32_t> vertices;
  std::vector<Vec3> offsets, normal_offsets;
  for (std::uint32_t vertex = 0; vertex < target.offsets.size(); ++vertex) {
    const bool still = target.offsets[vertex].isZero(0) && (!turns_normals || target.normal_offsets[vertex].isZero(0));
    if (still && vertex > 0) continue;  // The first stays, since an empty list means every vertex.
    vertices.push_back(vertex);
    offsets.push_back(target.offsets[vertex]);
    if (turns_normals) normal_offsets.push_back(target.normal_offsets[vertex]);
  }
  layer.line("uniform int[] pointIndices = " + literal(vertices));
  layer.line("uniform vector3f[] offsets = " + literal(offsets));
  if (turns_normals) layer.line("uniform vector3f[] normalOffsets = " + literal(normal_offsets));
}

}  // namespace

std::string uv_set_name(int set) { return set <= 0 ? "st" : fmt::format("st{}", set); }

void write_geometry(Stage& stage, const Mesh& mesh) {
  std::vector<std::uint32_t> sizes;
  for (const Face& face : mesh.faces)
    if (face.size >= 3) sizes.push_back(face.size);
  if (sizes.size() < mesh.faces.size())
    stage.job.monitor.warn({stage.job.file},
                           fmt::format("the points and lines of mesh \"{}\" are left out", mesh.name));
  Eigen::AlignedBox3f box;
  for (const Vec3& position : mesh.positions) box.extend(position);
  Layer& layer = stage.layer;
  layer.line("uniform token subdivisionScheme = \"none\"");
  if (!box.isEmpty()) layer.line("float3[] extent = " + literal(std::vector<Vec3>{box.min(), box.max()}));
  layer.line("point3f[] points = " + literal(mesh.positions));
  layer.line("int[] faceVertexCounts = " + literal(sizes));
  layer.line("int[] faceVertexIndices = " + literal(of_polygons(mesh, mesh.corners)));
  write_primvars(layer, mesh);
  bind_materials(stage, mesh);
}

void write_influences(Stage& stage, const Mesh& mesh, bool skinned, std::uint32_t holder) {
  // A rigid part gets weights by vertex too, so that every part is posed in one way.
  const int width = skinned ? std::max(mesh.influences_per_vertex, 1) : 1;
  std::vector<std::uint32_t> slots(mesh.positions.size() * width, 0);
  std::vector<float> weights(slots.size(), 0);
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const float total = skinned ? total_weight(mesh, vertex) : 0;
    std::size_t entry = vertex * width;
    if (total <= 0) {
      slots[entry] = holder;
      weights[entry] = 1;
      continue;
    }
    for (const Influence& influence : mesh.influences_of(vertex)) {
      slots[entry] = influence.slot;
      weights[entry++] = influence.weight / total;
    }
  }
  const std::string layout = fmt::format("(elementSize = {}; interpolation = \"vertex\")", width);
  stage.layer.line(fmt::format("int[] primvars:skel:jointIndices = {} {}", literal(slots), layout));
  stage.layer.line(fmt::format("float[] primvars:skel:jointWeights = {} {}", literal(weights), layout));
}

void write_shapes(Stage& stage, const Mesh& mesh, const std::string& path) {
  if (mesh.morph_targets.empty()) return;
  UniqueNames names;
  for (const std::string& material : stage.material_paths) static_cast<void>(names.claim(subset_name(material)));
  std::string targets;
  for (const MorphTarget& target : mesh.morph_targets) {
    const std::string name = names.claim(identifier(target.name, "shape"));
    targets += fmt::format("{}<{}/{}>", targets.empty() ? "" : ", ", path, name);
    stage.layer.open("BlendShape", name, {"displayName = " + literal(target.name)});
    write_shape(stage.layer, mesh, target);
    stage.layer.close();
  }
  stage.layer.line(fmt::format("rel skel:blendShapeTargets = [{}]", targets));
}

}  // namespace gambol::detail::usd
