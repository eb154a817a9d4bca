#include <fmt/core.h>

#include <numeric>
#include <utility>

#include "gambol/diff/detail/pair_named.h"
#include "gambol/diff/detail/part_pair.h"
#include "gambol/diff/revisions.h"

namespace gambol::detail {
namespace {

constexpr float kNormalDegrees = 1;  ///< Exporters store normals coarsely.
constexpr float kUvTolerance = 1e-4f;
constexpr float kVertexColourTolerance = 0.003f;

class PartComparer {
 public:
  PartComparer(const Sides& sides, const Placed& before, const Placed& after, std::vector<Finding>& findings)
      : sides_(sides), before_(before), after_(after), early_(before.mesh), late_(after.mesh), findings_(findings) {
    const float stretch = before.world.linear().colwise().norm().maxCoeff();
    metres_ = stretch > 1e-9f ? stretch : 1;
  }

  void run() {
    if (early_.name != late_.name && same_format()) say(Subject::Mesh, "renamed from " + before_.name());
    if (!same_holder() && after_.skin == nullptr && same_format())
      say(Subject::Mesh, "now hangs from " + sides_.after.skeleton[after_.part.joint].name);
    if (!match_corners()) {
      say(Subject::Topology, topology_words());
      if (early_.positions.size() != late_.positions.size()) return compare_target_names();
    }
    match_vertices();
    choose_space();
    const Tally moved = moved_vertices();
    if (moved.count > 0)
      say(Subject::Vertices,
          fmt::format("{} of {} moved up to {}", moved.vertices(), late_.positions.size(), length_words(moved.most)));
    compare_attributes(moved.count == 0);
    compare_target_names();
    compare_targets();
    for (const std::string& text : skin_differences({sides_, before_, after_, vertices_, space_, metres_}))
      say(Subject::Skin, text);
  }

  /// Instead of `run`: the later vertices that moved, or all if they cannot be matched.
  std::vector<std::uint32_t> list_moved() {
    std::vector<std::uint32_t> moved;
    if (!match_corners() && early_.positions.size() != late_.positions.size()) {
      moved.resize(late_.positions.size());
      std::iota(moved.begin(), moved.end(), 0);
      return moved;
    }
    match_vertices();
    choose_space();
    for (const CornerPair& vertex : vertices_)
      if (distance(vertex) > sides_.tolerances.metres()) moved.push_back(vertex.after);
    return moved;
  }

 private:
  void say(Subject subject, const std::string& text) {
    findings_.push_back({subject, fmt::format("mesh {}: {}", after_.name(), text)});
  }

  [[nodiscard]] bool same_format() const { return detail::same_format(sides_.before, sides_.after); }
  [[nodiscard]] bool same_holder() const { return sides_.joints.to_before[after_.part.joint] == before_.part.joint; }

  [[nodiscard]] std::string topology_words() const {
    if (early_.positions.size() == late_.positions.size() && early_.faces.size() == late_.faces.size())
      return "topology changed: its faces join other vertices, or are in another order";
    const auto size = [](const Mesh& mesh) {
      return count_words(mesh.positions.size(), "vertex", "vertices") + " and " +
             count_words(mesh.faces.size(), "face");
    };
    return fmt::format("topology changed: {} become {}", size(early_), size(late_));
  }

  /// A mesh's faces as runs of corners, in order of material where formats may have grouped them so.
  static std::vector<std::uint32_t> corners_in_order(const Mesh& mesh, bool as_triangles,
                                                     std::vector<const Face*>& faces) {
    std::vector<std::uint32_t> corners;
    if (!as_triangles) {
      for (const Face& face : mesh.faces)
        for (std::uint32_t corner = 0; corner < face.size; ++corner) {
          corners.push_back(face.first + corner);
          faces.push_back(&face);
        }
      return corners;
    }
    std::map<int, std::size_t> first_use;
    for (const Face& face : mesh.faces) first_use.emplace(face.material, first_use.size());
    std::vector<Triangle> triangles = triangulate(mesh);
    std::ranges::stable_sort(triangles, {},
                             [&](const Triangle& one) { return first_use[mesh.faces[one.face].material]; });
    for (const Triangle& triangle : triangles)
      for (const std::uint32_t corner : triangle.corners) {
        corners.push_back(corner);
        faces.push_back(&mesh.faces[triangle.face]);
      }
    return corners;
  }

  /// Whether the meshes are one surface. glTF has only triangles, and splits a vertex where its corners differ.
  bool match_corners() {
    const bool same_faces = std::ranges::equal(early_.faces, late_.faces, {}, &Face::size, &Face::size);
    const bool regrouped = !same_format() && (!same_faces || early_.corners != late_.corners);
    if (!same_faces && !regrouped) return false;
    std::vector<const Face*> faces_before, faces_after;
    const auto before = corners_in_order(early_, regrouped, faces_before),
               after = corners_in_order(late_, regrouped, faces_after);
    if (before.size() != after.size() || (!regrouped && early_.positions.size() != late_.positions.size()))
      return false;
    const std::size_t shared = std::min(early_.positions.size(), late_.positions.size());
    std::set<const Face*> repainted;
    for (std::size_t at = 0; at < before.size(); ++at) {
      const std::uint32_t a = early_.corners[before[at]], b = late_.corners[after[at]];
      if (a != b && std::max(a, b) < shared) {
        corners_.clear();
        return false;
      }
      corners_.push_back({before[at], after[at]});
      const bool renamed = faces_before[at]->material == faces_after[at]->material &&
                           sides_.before.materials.size() == sides_.after.materials.size();
      if (!renamed && before_.material(*faces_before[at]) != after_.material(*faces_after[at]))
        repainted.insert(faces_after[at]);
    }
    if (!repainted.empty()) say(Subject::Material, "another material on " + count_words(repainted.size(), "face"));
    return true;
  }

  void match_vertices() {
    const std::size_t shared = std::min(early_.positions.size(), late_.positions.size());
    vertices_.resize(std::max(early_.positions.size(), late_.positions.size()));
    for (std::uint32_t vertex = 0; vertex < shared; ++vertex) vertices_[vertex] = {vertex, vertex};
    for (const CornerPair& corner : corners_) {
      const CornerPair pair{early_.corners[corner.before], late_.corners[corner.after]};
      vertices_[std::max(pair.before, pair.after)] = pair;
    }
    if (shared == 0) vertices_.clear();
  }

  [[nodiscard]] float distance(const CornerPair& vertex) const {
    return metres_ * (space_ * late_.positions[vertex.after] - early_.positions[vertex.before]).norm();
  }

  [[nodiscard]] Tally moved_vertices() const {
    Tally moved{sides_.tolerances.metres()};
    for (const CornerPair& vertex : vertices_) moved.add(distance(vertex));
    return moved;
  }

  /// Exporters put a mesh in its holder's space or in the world's, with their own unit and up axis.
  void choose_space() {
    const Affine plain = sides_.counterpart.axes(after_.part.joint).matrix();
    const Affine by_world = before_.world.inverse() * sides_.counterpart.world().matrix() * after_.world;
    std::size_t fewest = moved_vertices().count;
    for (const Affine& space : {plain, by_world}) {
      if (fewest == 0 || !space.matrix().allFinite()) return;
      const Affine kept = std::exchange(space_, space);
      const std::size_t moved = moved_vertices().count;
      if (moved >= fewest) space_ = kept;
      fewest = std::min(fewest, moved);
    }
  }

  template <class T>
  void compare_attribute(std::string_view name, const Attribute<T>& before, const Attribute<T>& after, float tolerance,
                         auto measure) {
    if (before.empty() != after.empty())
      say(Subject::Mesh, fmt::format("{} {}", name, after.empty() ? "removed" : "added"));
    if (before.empty() || after.empty()) return;
    Tally tally{tolerance};
    for (const CornerPair& corner : corners_)
      tally.add(measure(before.at(corner.before, early_.corners[corner.before]),
                        after.at(corner.after, late_.corners[corner.after])));
    if (tally.count > 0) say(Subject::Mesh, fmt::format("{} changed at {}", name, count_words(tally.count, "corner")));
  }

  void compare_attributes(bool normals_too) {
    const auto apart = [](const auto& a, const auto& b) { return (a - b).cwiseAbs().maxCoeff(); };
    const Mat3 turn = space_.linear().inverse().transpose();
    if (normals_too && (same_format() || early_.normals.empty() == late_.normals.empty()))
      compare_attribute(
          "normals", early_.normals, late_.normals, radians(kNormalDegrees),
          [&](const Vec3& a, const Vec3& b) { return (a.normalized() - (turn * b).normalized()).norm(); });
    compare_attribute("vertex colours", early_.colours, late_.colours, kVertexColourTolerance, apart);
    const Attribute<Vec2> none;
    for (std::size_t set = 0; set < std::max(early_.uv_sets.size(), late_.uv_sets.size()); ++set)
      compare_attribute(set == 0 ? "UVs" : fmt::format("UVs of set {}", set + 1),
                        set < early_.uv_sets.size() ? early_.uv_sets[set] : none,
                        set < late_.uv_sets.size() ? late_.uv_sets[set] : none, kUvTolerance, apart);
  }

  void compare_target_names() {
    const std::vector<std::string> before = names_of_items(early_.morph_targets),
                                   after = names_of_items(late_.morph_targets);
    targets_ = pair_names_or_places(before, after);
    for (int target = 0; target < std::ssize(after); ++target) {
      const int partner = targets_.to_before[target];
      if (partner < 0)
        say(Subject::Morph, fmt::format("morph target {} added", after[target]));
      else if (before[partner] != after[target])
        say(Subject::Morph, fmt::format("morph target {} renamed {}", before[partner], after[target]));
    }
    for (std::size_t target = 0; target < before.size(); ++target)
      if (targets_.to_after[target] < 0) say(Subject::Morph, fmt::format("morph target {} removed", before[target]));
  }

  void compare_targets() {
    const auto weight = [](const Placed& side, std::size_t target) {
      return target < side.part.weights.size() ? side.part.weights[target] : side.mesh.morph_targets[target].weight;
    };
    for (std::size_t target = 0; target < late_.morph_targets.size(); ++target) {
      const int partner = targets_.to_before[target];
      if (partner < 0) continue;
      const MorphTarget &a = early_.morph_targets[partner], &b = late_.morph_targets[target];
      Tally moved{sides_.tolerances.metres()};
      for (const auto& [before, after] : vertices_)
        moved.add(metres_ * (space_.linear() * b.offsets[after] - a.offsets[before]).norm());
      if (moved.count > 0)
        say(Subject::Morph, fmt::format("morph target {} reshaped at {}, by up to {}", b.name, moved.vertices(),
                                        length_words(moved.most)));
      if (std::abs(weight(after_, target) - weight(before_, partner)) > sides_.tolerances.weight)
        say(Subject::Morph, fmt::format("morph target {} rests at {:.3g}, not {:.3g}", b.name, weight(after_, target),
                                        weight(before_, partner)));
    }
  }

  const Sides& sides_;
  const Placed &before_, &after_;
  const Mesh &early_, &late_;
  std::vector<Finding>& findings_;
  float metres_ = 1;                   ///< In a unit of the earlier mesh.
  Affine space_ = Affine::Identity();  ///< From the later mesh's space to the earlier one's.
  std::vector<CornerPair> corners_, vertices_;
  Pairing targets_;
};

/// By holder and name, then by either, then by size.
Pairing pair_parts(const Sides& sides) {
  Pairing parts(sides.before.parts.size(), sides.after.parts.size());
  for (int round = 0; round < 4; ++round) {
    const auto key = [&](const Character& character, const Part& part, int holder) {
      const Mesh& mesh = character.meshes[part.mesh];
      if (round == 3) return fmt::format("{} {}", mesh.positions.size(), mesh.corners.size());
      return fmt::format("{} {}", round == 2 ? 0 : holder, round == 1 ? "" : mesh.name);
    };
    std::multimap<std::string, int> waiting;
    for (int index = 0; const Part& part : sides.before.parts)
      if (parts.to_after[index++] < 0)
        waiting.emplace(key(sides.before, part, sides.joints.to_after[part.joint]), index - 1);
    for (int index = 0; index < std::ssize(sides.after.parts); ++index) {
      const Part& part = sides.after.parts[index];
      const std::string wanted = key(sides.after, part, part.joint);
      const auto found = waiting.lower_bound(wanted);
      if (parts.to_before[index] >= 0 || found == waiting.end() || found->first != wanted) continue;
      parts.join(found->second, index);
      waiting.erase(found);
    }
  }
  return parts;
}

}  // namespace

void compare_meshes(const Sides& sides, std::vector<Finding>& findings) {
  const Pairing parts = pair_parts(sides);
  const auto early = world_matrices(sides.before.skeleton, sides.before.skeleton.rest_pose());
  const auto late = world_matrices(sides.after.skeleton, sides.after.skeleton.rest_pose());
  const auto only_in = [&](const Placed& side, std::string_view word) {
    findings.push_back({Subject::Mesh, fmt::format("mesh {} {} ({})", side.name(), word,
                                                   count_words(side.mesh.positions.size(), "vertex", "vertices"))});
  };
  for (int part = 0; part < std::ssize(parts.to_before); ++part) {
    const Placed after(sides.after, part, late);
    if (parts.to_before[part] < 0)
      only_in(after, "added");
    else
      PartComparer(sides, Placed(sides.before, parts.to_before[part], early), after, findings).run();
  }
  for (int part = 0; part < std::ssize(parts.to_after); ++part)
    if (parts.to_after[part] < 0) only_in(Placed(sides.before, part, early), "removed");
}

}  // namespace gambol::detail

gambol::PartChanges gambol::part_changes(const RevisionPair& revisions, const Tolerances& tolerances) {
  const auto& [before, after, comparison] = revisions;
  const detail::Counterpart counterpart(before, after, comparison.joints);
  const detail::Sides sides{before, after, comparison.joints, counterpart, tolerances};
  const auto early = world_matrices(before.skeleton, before.skeleton.rest_pose());
  const auto late = world_matrices(after.skeleton, after.skeleton.rest_pose());
  PartChanges changes{detail::pair_parts(sides), std::vector<std::vector<std::uint32_t>>(after.parts.size())};
  std::vector<Finding> unused;
  for (int part = 0; part < std::ssize(after.parts); ++part)
    if (const int partner = changes.parts.to_before[part]; partner >= 0)
      changes.moved[part] =
          detail::PartComparer(sides, {before, partner, early}, {after, part, late}, unused).list_moved();
  return changes;
}
