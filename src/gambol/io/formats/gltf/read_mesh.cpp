#include <fmt/core.h>

#include <map>
#include <numeric>

#include "gambol/io/formats/gltf/reader.h"

namespace gambol::detail::gltf {
namespace {

enum Mode { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

void add_faces(Mesh& mesh, std::size_t mode, std::span<const std::uint32_t> vertices, int material) {
  const std::size_t count = vertices.size();
  const auto runs = [&](std::size_t size, std::size_t step) {
    for (std::size_t at = 0; at + size <= count; at += step) mesh.add_face(vertices.subspan(at, size), material);
  };
  switch (mode) {
    case kPoints:
      return runs(1, 1);
    case kLines:
      return runs(2, 2);
    case kLineStrip:
      return runs(2, 1);
    case kTriangles:
      return runs(3, 3);
    case kLineLoop:
      runs(2, 1);
      if (count > 1) mesh.add_face(std::array{vertices.back(), vertices.front()}, material);
      return;
    case kTriangleStrip:
      for (std::size_t at = 0; at + 2 < count; ++at)
        mesh.add_face(std::array{vertices[at], vertices[at + 1 + at % 2], vertices[at + 2 - at % 2]}, material);
      return;
    case kTriangleFan:
      for (std::size_t at = 1; at + 1 < count; ++at)
        mesh.add_face(std::array{vertices[at], vertices[at + 1], vertices[0]}, material);
      return;
    default:
      damaged(fmt::format("{} is not a primitive mode", mode));
  }
}

/// Joins a mesh's primitives. Where only some have an attribute, the rest get a neutral value.
class MeshReader {
 public:
  MeshReader(Accessors& accessors, const Json& json) : accessors_(accessors), json_(json) {}

  MeshReading run() && {
    mesh_.name = text(json_, "name");
    lay_out();
    name_targets();
    for (const PrimitiveSpan& span : distinct_) read_vertices(span);
    for (PrimitiveSpan& span : spans_) read_faces(span);
    fill_missing_normals();
    return {std::move(mesh_), std::move(spans_)};
  }

 private:
  static int count_sets(const Json& attributes, std::string_view prefix) {
    int sets = 0;
    while (attributes.contains(fmt::format("{}_{}", prefix, sets))) ++sets;
    return sets;
  }

  void lay_out() {
    std::map<std::string, std::size_t> first_vertices;
    std::size_t targets = 0;
    for (const Json& primitive : list(json_, "primitives")) {
      const Json& attributes = member(primitive, "attributes");
      if (!attributes.contains("POSITION")) continue;  // The specification says to skip it.
      const auto [entry, is_new] =
          first_vertices.emplace(attributes.dump() + list(primitive, "targets").dump(), vertices_);
      spans_.push_back({&primitive, entry->second, accessors_.shape(attributes["POSITION"]).count});
      if (!is_new) continue;
      distinct_.push_back(spans_.back());
      vertices_ += spans_.back().vertices;
      if (vertices_ > std::numeric_limits<int>::max()) damaged("it counts more vertices than a file can hold");
      targets = std::max(targets, list(primitive, "targets").size());
      mesh_.uv_sets.resize(std::max<std::size_t>(mesh_.uv_sets.size(), count_sets(attributes, "TEXCOORD")));
      mesh_.influences_per_vertex = std::max(mesh_.influences_per_vertex, 4 * count_sets(attributes, "JOINTS"));
    }
    accessors_.spend(vertices_ * (10 + 6 * targets + 2 * mesh_.uv_sets.size() + 2 * mesh_.influences_per_vertex));
    mesh_.morph_targets.resize(targets, {.offsets = std::vector<Vec3>(targets > 0 ? vertices_ : 0, Vec3::Zero())});
    mesh_.influences.resize(vertices_ * mesh_.influences_per_vertex);
  }

  void name_targets() {
    const Json& weights = list(json_, "weights");
    const Json* names = &member(member(json_, "extras"), "targetNames");
    if (!names->is_array() && !spans_.empty()) names = &member(member(*spans_[0].primitive, "extras"), "targetNames");
    for (std::size_t index = 0; index < mesh_.morph_targets.size(); ++index) {
      MorphTarget& target = mesh_.morph_targets[index];
      const bool named = names->is_array() && index < names->size() && (*names)[index].is_string();
      target.name = named ? (*names)[index].get<std::string>() : fmt::format("target{}", index);
      if (index < weights.size()) target.weight = weights[index].get<float>();
    }
  }

  void check_count(const Json& index, std::string_view name, const PrimitiveSpan& span) const {
    if (const std::size_t count = accessors_.shape(index).count; count != span.vertices)
      damaged(fmt::format("{} has {} values for {} vertices", name, count, span.vertices));
  }

  template <class T>
  void read_attribute(const Json& attributes, const std::string& name, const PrimitiveSpan& span,
                      std::vector<T>& values, const T& neutral) {
    if (!attributes.contains(name)) return;
    const Json& index = attributes[name];
    check_count(index, name, span);
    constexpr std::size_t kWidth = T::RowsAtCompileTime;
    const std::size_t width = kWidth == 4 && accessors_.shape(index).width == 3 ? 3 : kWidth;  // Colours with no alpha.
    const std::vector<float> floats = accessors_.floats(index, width);
    values.resize(vertices_, neutral);
    for (std::size_t vertex = 0; vertex < span.vertices; ++vertex)
      for (std::size_t part = 0; part < width; ++part)
        values[span.first_vertex + vertex][part] = floats[vertex * width + part];
  }

  void read_influences(const Json& attributes, const PrimitiveSpan& span) {
    for (int set = 0; set < count_sets(attributes, "JOINTS"); ++set) {
      const Json& joints = attributes[fmt::format("JOINTS_{}", set)];
      const Json& weighting = member(attributes, fmt::format("WEIGHTS_{}", set));
      if (weighting.is_null()) damaged(fmt::format("it has JOINTS_{0} but no WEIGHTS_{0}", set));
      check_count(joints, "JOINTS", span);
      check_count(weighting, "WEIGHTS", span);
      const std::vector<std::uint32_t> slots = accessors_.integers(joints, 4);
      const std::vector<float> weights = accessors_.floats(weighting, 4);
      for (std::size_t at = 0; at < slots.size(); ++at)
        if (weights[at] != 0)  // Unused entries often hold any index.
          mesh_.influences[(span.first_vertex + at / 4) * mesh_.influences_per_vertex + 4 * set + at % 4] = {
              static_cast<int>(slots[at]), weights[at]};
    }
  }

  void read_vertices(const PrimitiveSpan& span) {
    const Json& attributes = (*span.primitive)["attributes"];
    read_attribute<Vec3>(attributes, "POSITION", span, mesh_.positions, Vec3::Zero());
    read_attribute<Vec3>(attributes, "NORMAL", span, mesh_.normals.values, Vec3::Zero());
    read_attribute<Vec4>(attributes, "COLOR_0", span, mesh_.colours.values, Vec4::Ones());
    for (std::size_t set = 0; set < mesh_.uv_sets.size(); ++set)
      read_attribute<Vec2>(attributes, fmt::format("TEXCOORD_{}", set), span, mesh_.uv_sets[set].values, Vec2::Zero());
    read_influences(attributes, span);
    const Json& targets = list(*span.primitive, "targets");
    for (std::size_t index = 0; index < targets.size(); ++index) {
      MorphTarget& target = mesh_.morph_targets[index];
      read_attribute<Vec3>(targets[index], "POSITION", span, target.offsets, Vec3::Zero());
      if (attributes.contains("NORMAL"))
        read_attribute<Vec3>(targets[index], "NORMAL", span, target.normal_offsets, Vec3::Zero());
    }
  }

  void read_faces(PrimitiveSpan& span) {
    const Json& primitive = *span.primitive;
    std::vector<std::uint32_t> vertices;
    if (primitive.contains("indices")) {
      vertices = accessors_.integers(primitive["indices"], 1);
    } else {
      vertices.resize(span.vertices);
      std::iota(vertices.begin(), vertices.end(), 0);
    }
    accessors_.spend(6 * vertices.size());
    for (std::uint32_t& vertex : vertices) {
      if (vertex >= span.vertices) damaged(fmt::format("a face uses vertex {} of {}", vertex, span.vertices));
      vertex += span.first_vertex;
    }
    const std::size_t materials = list(accessors_.root(), "materials").size();
    span.first_face = mesh_.faces.size();
    add_faces(mesh_, whole(primitive, "mode", kTriangles), vertices,
              primitive.contains("material") ? index_among(primitive["material"], materials, "material") : -1);
    span.faces = mesh_.faces.size() - span.first_face;
  }

  void fill_missing_normals() {
    std::vector<Vec3> found;
    for (const PrimitiveSpan& span : distinct_) {
      if (mesh_.normals.empty() || (*span.primitive)["attributes"].contains("NORMAL")) continue;
      if (found.empty()) found = vertex_normals(mesh_, mesh_.positions);
      std::copy_n(found.begin() + span.first_vertex, span.vertices, mesh_.normals.values.begin() + span.first_vertex);
    }
  }

  Accessors& accessors_;
  const Json& json_;
  Mesh mesh_;
  std::size_t vertices_ = 0;
  std::vector<PrimitiveSpan> spans_;
  std::vector<PrimitiveSpan> distinct_;  ///< The first primitive to use each run of vertices.
};

}  // namespace

MeshReading read_mesh(Accessors& accessors, const Json& mesh) { return MeshReader(accessors, mesh).run(); }

}  // namespace gambol::detail::gltf
