#include <fmt/core.h>

#include <numeric>

#include "gambol/io/detail/srgb.h"
#include "gambol/io/formats/ase/scene.h"

namespace gambol::detail::ase {
namespace {

constexpr std::string_view kExportAgain = "export the file again";

std::uint32_t checked_index(const Words& place, std::string_view word, std::size_t count, std::string_view what) {
  if (word.ends_with(':')) word.remove_suffix(1);
  const int index = place.part(word).integer(what);
  if (index < 0 || std::cmp_greater_equal(index, count))
    place.fail(fmt::format("{} is {}, but there are only {}", what, index, count), std::string(kExportAgain));
  return index;
}

/// A list whose entries each start with their own number.
template <class T>
std::vector<T> numbered_list(const std::vector<Entry>& entries, const T& unset, auto read_value) {
  std::vector<T> values(entries.size(), unset);
  for (const Entry& entry : entries) {
    Words words = entry.values;
    const std::uint32_t index = checked_index(words, words.word(), values.size(), "the entry's number");
    values[index] = read_value(words);
  }
  return values;
}

class MeshReader {
 public:
  MeshReader(const Entry& block, const Placement& placement) : block_(block), placement_(placement) {}

  Mesh read(const Entry* like) {
    mesh_.positions = numbered_list<Vec3>(block_.inside("MESH_VERTEX_LIST"), Vec3::Zero(), [&](Words& words) {
      return Vec3(placement_.to_local * read_vector(words, "a vertex"));
    });
    const bool borrows = like != nullptr && block_.find("MESH_FACE_LIST") == nullptr &&
                         like->inside("MESH_VERTEX_LIST").size() == mesh_.positions.size();
    for (const Entry& entry : (borrows ? *like : block_).inside("MESH_FACE_LIST")) read_face_entry(entry);
    read_uvs(block_);
    for (const Entry* channel : block_.all("MESH_MAPPINGCHANNEL")) read_uvs(*channel);
    mesh_.colours = attribute<Vec4>(block_, "MESH_CVERTLIST", "MESH_CFACELIST", [](Words& words) {
      const Vec3 colour = read_vector(words, "a colour");
      return Vec4(from_srgb(colour.x()), from_srgb(colour.y()), from_srgb(colour.z()), 1);
    });
    mesh_.normals.indices.resize(mesh_.corners.size());
    std::iota(mesh_.normals.indices.begin(), mesh_.normals.indices.end(), 0);
    if (!read_normals()) smooth_normals();
    return std::move(mesh_);
  }

 private:
  /// The file winds a mirrored node's faces for the world, so in the node's frame they go the other way.
  [[nodiscard]] std::size_t corner_at(std::size_t face, int corner) const {
    return 3 * face + (placement_.mirrored ? 2 - corner : corner);
  }

  void read_face_entry(const Entry& entry) {
    Words words = entry.values;
    if (entry.is("MESH_FACE")) return read_face(words);
    if (mesh_.faces.empty()) return;
    if (entry.is("MESH_MTLID")) mesh_.faces.back().material = std::max(words.integer("a face's material"), 0);
    if (!entry.is("MESH_SMOOTHING")) return;
    std::string numbers(words.rest());
    std::ranges::replace(numbers, ',', ' ');
    for (Words groups = words.part(numbers); !groups.at_line_end();)
      if (const int group = parse_integer(groups.word()).value_or(0); group > 0)
        groups_.back() |= 1u << ((group - 1) % 32);
  }

  /// "0: A: 4 B: 5 C: 7 AB: 1 ...", where the spaces after colons may be missing.
  void read_face(Words& line) {
    std::string text(line.rest());
    std::ranges::replace(text, ':', ' ');
    Words words = line.part(text);
    words.word();
    const std::size_t face = mesh_.faces.size();
    mesh_.add_face(std::array<std::uint32_t, 3>{}, 0);
    groups_.push_back(0);
    for (int corner = 0; corner < 3; ++corner) {
      words.word();
      mesh_.corners[corner_at(face, corner)] =
          checked_index(words, words.word(), mesh_.positions.size(), "a face's vertex");
    }
  }

  template <class T>
  Attribute<T> attribute(const Entry& holder, std::string_view values_key, std::string_view faces_key,
                         auto read_value) const {
    const std::vector<Entry>& faces = holder.inside(faces_key);
    if (faces.empty() || holder.inside(values_key).empty()) return {};
    Attribute<T> result{numbered_list<T>(holder.inside(values_key), T::Zero(), read_value),
                        std::vector<std::uint32_t>(mesh_.corners.size())};
    for (const Entry& entry : faces) {
      Words words = entry.values;
      const std::uint32_t face = checked_index(words, words.word(), mesh_.faces.size(), "the face's number");
      for (int corner = 0; corner < 3; ++corner)
        result.indices[corner_at(face, corner)] =
            checked_index(words, words.word(), result.values.size(), "a corner's entry");
    }
    return result;
  }

  void read_uvs(const Entry& holder) {
    auto uvs = attribute<Vec2>(holder, "MESH_TVERTLIST", "MESH_TFACELIST", [](Words& words) {
      return Vec2{words.real_or_zero("a texture coordinate"), 1 - words.real_or_zero("a texture coordinate")};
    });
    if (!uvs.empty() && mesh_.uv_sets.size() < 100) mesh_.uv_sets.push_back(std::move(uvs));
  }

  [[nodiscard]] Vec3 area_normal(std::size_t face) const {
    const auto point = [&](int corner) { return mesh_.positions[mesh_.corners[3 * face + corner]]; };
    return (point(1) - point(0)).cross(point(2) - point(0));
  }

  /// 3ds Max writes normals in the object's frame, which a moved pivot parts from the node's, and other exporters
  /// write them in the world. The faces tell which it is; if neither, the normals are of no use.
  bool read_normals() {
    std::vector<Vec3> of_faces(mesh_.faces.size(), Vec3::Zero()), of_corners(mesh_.corners.size(), Vec3::Zero());
    std::size_t face = of_faces.size();
    for (const Entry& entry : block_.inside("MESH_NORMALS")) {
      Words words = entry.values;
      const auto number = static_cast<std::uint32_t>(words.integer("a normal's number"));
      const Vec3 normal{words.real_or_zero("a normal"), words.real_or_zero("a normal"), words.real_or_zero("a normal")};
      if (entry.is("MESH_FACENORMAL")) face = number;
      if (face >= of_faces.size()) return false;
      if (entry.is("MESH_FACENORMAL")) of_faces[face] = normal;
      for (std::size_t corner = 3 * face; corner < 3 * face + 3; ++corner)
        if (entry.is("MESH_FACENORMAL") || mesh_.corners[corner] == number) of_corners[corner] = normal;
    }
    for (const Mat3& frame : {Mat3(Mat3::Identity()), Mat3(placement_.to_local.linear().inverse().transpose())}) {
      float agreeing = 0, area = 0;
      for (face = 0; face < of_faces.size(); ++face) {
        agreeing += area_normal(face).dot((frame * of_faces[face]).normalized());
        area += area_normal(face).norm();
      }
      if (!(agreeing > 0.995f * area)) continue;
      for (const Vec3& normal : of_corners) mesh_.normals.values.push_back(unit_or_up(frame * normal));
      return true;
    }
    return false;
  }

  static Vec3 unit_or_up(const Vec3& normal) {
    const float length = normal.norm();
    return length > 0 && std::isfinite(length) ? Vec3(normal / length) : Vec3::UnitZ();
  }

  /// Faces that share a smoothing group share their normal at a vertex.
  void smooth_normals() {
    constexpr std::size_t kMostGroupings = 64;
    std::vector<std::vector<std::pair<std::uint32_t, Vec3>>> sums(mesh_.positions.size());
    for (std::size_t corner = 0; corner < mesh_.corners.size(); ++corner) {
      auto& around = sums[mesh_.corners[corner]];
      const auto same = std::ranges::find_if(around, [&](const auto& sum) { return sum.first == groups_[corner / 3]; });
      if (same != around.end())
        same->second += area_normal(corner / 3);
      else if (around.size() < kMostGroupings)
        around.emplace_back(groups_[corner / 3], area_normal(corner / 3));
    }
    for (std::size_t corner = 0; corner < mesh_.corners.size(); ++corner) {
      Vec3 normal = groups_[corner / 3] == 0 ? area_normal(corner / 3) : Vec3::Zero();
      for (const auto& [groups, sum] : sums[mesh_.corners[corner]])
        if ((groups & groups_[corner / 3]) != 0) normal += sum;
      mesh_.normals.values.push_back(unit_or_up(normal));
    }
  }

  const Entry& block_;
  const Placement& placement_;
  Mesh mesh_;
  std::vector<std::uint32_t> groups_;  ///< By face, a bit for each smoothing group.
};

}  // namespace

Placement::Placement(const Affine& world) : to_local(world.inverse()), mirrored(world.linear().determinant() < 0) {
  if (!to_local.matrix().allFinite())
    to_local = Eigen::Translation3f(-world.translation());  // It is scaled to nothing.
}

Mesh read_mesh(const Entry& block, const Placement& placement, const Entry* like) {
  return MeshReader(block, placement).read(like);
}

}  // namespace gambol::detail::ase
