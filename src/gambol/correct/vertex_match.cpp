#include "gambol/correct/vertex_match.h"

#include <fmt/core.h>

#include <deque>

#include "gambol/core/error.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/point_tree.h"
#include "gambol/correct/detail/welded_mesh.h"
#include "gambol/edit/detail/signal.h"

namespace gambol {
namespace {

using detail::PointTree;
using detail::WeldedMesh;

/// The ratio of two usual units that is near `ratio`, or else `ratio` itself.
float nearest_unit_ratio(float ratio) {
  if (!std::isfinite(ratio) || !(ratio > 0) || (ratio > 0.6f && ratio < 1 / 0.6f)) return 1;
  for (const float known : {2.54f, 10.0f, 25.4f, 1 / 0.0254f, 100.0f, 1000.0f})
    for (const float candidate : {known, 1 / known})
      if (std::abs(std::log(ratio / candidate)) < (known < 3 ? 0.05f : 0.2f)) return candidate;
  return ratio;
}

/// One of the two meshes, and what is known of its points' twins in the other.
struct Side {
  Side(const Mesh& mesh, std::span<const Vec3> positions)
      : shape(positions), welded(mesh, std::array{positions}), twins(positions.size(), -1) {}

  std::span<const Vec3> shape;
  WeldedMesh welded;
  std::vector<int> twins;
  Mat3 to_common = Mat3::Identity();  ///< Into the unit and axes of the original.
};

/// The share of the edges of `from` that `to` has too, if `twin_of` gives each point's vertex there.
float share_of_edges_kept(const WeldedMesh& from, const WeldedMesh& to, const auto& twin_of) {
  std::size_t edges = 0, lost = 0;
  for (const int point : from.points())
    for (const int next : from.neighbours(point)) {
      const int a = twin_of(point), b = twin_of(next);
      ++edges;
      if (a < 0 || b < 0 || !to.joins(to.point_of(a), to.point_of(b))) ++lost;
    }
  return lost == 0 ? 1 : std::min(1 - static_cast<float>(lost) / static_cast<float>(edges), 0.9999f);
}

class Matcher {
 public:
  Matcher(const Mesh& original, std::span<const Vec3> like, const Mesh& given)
      : original_(original), given_(given), ours_(original, like), theirs_(given, given.positions) {}

  /// For equal counts: how far the edges agree if each vertex is its own number.
  [[nodiscard]] float agreement_in_order() const {
    const auto same = [](int vertex) { return vertex; };
    const WeldedMesh alike(given_, std::array{ours_.shape});  // So that a seam which the sculpt tore is no difference.
    return std::max(share_of_edges_kept(ours_.welded, alike, same), share_of_edges_kept(alike, ours_.welded, same));
  }

  /// Most tools keep the order of faces and corners, whatever they do to the vertices.
  bool match_by_corners() {
    if (!std::ranges::equal(original_.faces, given_.faces, {}, &Face::size, &Face::size)) return false;
    forget();
    for (std::size_t face = 0; face < given_.faces.size(); ++face)
      for (std::uint32_t corner = 0; corner < given_.faces[face].size; ++corner) {
        const int ours = ours_.welded.point_of(original_.corners[original_.faces[face].first + corner]);
        const int theirs = theirs_.welded.point_of(given_.corners[given_.faces[face].first + corner]);
        if (ours_.twins[ours] != theirs && !pair(ours, theirs)) return false;
      }
    return true;
  }

  /// Tries the given mesh as it is, then in the unit that its size suggests and with Z or Y up.
  bool match_by_places() {
    const float size = nearest_unit_ratio(detail::extent_of(theirs_.shape) / detail::extent_of(ours_.shape));
    for (const float angle : {0.0f, -kPi / 2, kPi / 2})
      for (const float factor : std::set{1.0f, 1 / size}) {
        theirs_.to_common = factor * rotation_about(Vec3::UnitX(), angle).toRotationMatrix();
        std::vector<Vec3> places = detail::positions_of(theirs_.welded.points(), theirs_.shape);
        for (Vec3& place : places) place = theirs_.to_common * place;
        forget();
        const PointTree tree(places);
        // First those that have not moved. A loose piece may have none, but have moved far less than an edge.
        for (const float clearness : {0.02f, 0.3f}) {
          seed(tree, clearness);
          for (const float bar : {0.0f, 0.3f, 0.6f}) {
            spread(ours_, theirs_, bar);
            spread(theirs_, ours_, bar);
          }
        }
        if (is_whole()) return true;
      }
    return false;
  }

  [[nodiscard]] VertexMatch result() const {
    const auto by_vertex = [](const Side& side) {
      std::vector<int> twins(side.twins.size());
      for (std::size_t vertex = 0; vertex < twins.size(); ++vertex)
        twins[vertex] = side.twins[side.welded.point_of(vertex)];
      return twins;
    };
    return {by_vertex(ours_), by_vertex(theirs_), false};
  }

  [[nodiscard]] bool have_as_many_points() const {
    return ours_.welded.points().size() == theirs_.welded.points().size();
  }

 private:
  void forget() {
    for (Side* side : {&ours_, &theirs_}) std::ranges::fill(side->twins, -1);
  }

  bool pair(int ours, int theirs) {
    if (ours_.twins[ours] >= 0 || theirs_.twins[theirs] >= 0) return false;
    ours_.twins[ours] = theirs;
    theirs_.twins[theirs] = ours;
    return true;
  }

  /// Pairs each point with the one that is nearer than `clearness` of the way to any other.
  void seed(const PointTree& tree, float clearness) {
    for (const int point : ours_.welded.points()) {
      if (ours_.twins[point] >= 0) continue;
      const auto near = tree.nearest(ours_.shape[point], 2);
      if (near.size() == 2 && near[0].distance < clearness * near[1].distance)
        pair(point, theirs_.welded.points()[near[0].index]);
    }
  }

  /// The free point of `to` that is joined to the twins of all the matched neighbours of `point`, or -1. Of several, it
  /// is the one whose edge is clearly the most alike: its misfit must be under `bar` times any other's.
  static int only_candidate(const Side& from, const Side& to, int point, float bar) {
    const auto ring = from.welded.neighbours(point);
    const auto anchor = std::ranges::find_if(ring, [&](int next) { return from.twins[next] >= 0; });
    if (anchor == ring.end()) return -1;
    const Vec3 edge = from.to_common * (from.shape[point] - from.shape[*anchor]);
    const int twin = from.twins[*anchor];
    std::vector<std::pair<float, int>> found;
    for (const int candidate : to.welded.neighbours(twin)) {
      const auto fits = [&](int next) { return from.twins[next] < 0 || to.welded.joins(candidate, from.twins[next]); };
      if (to.twins[candidate] < 0 && std::ranges::all_of(ring, fits))
        found.emplace_back((to.to_common * (to.shape[candidate] - to.shape[twin]) - edge).norm(), candidate);
    }
    std::ranges::sort(found);
    return found.size() == 1 || (found.size() > 1 && found[0].first < bar * found[1].first) ? found[0].second : -1;
  }

  /// Works inwards from what is matched. The reasoning holds only from the side with fewer edges.
  static void spread(Side& from, Side& to, float bar) {
    const auto edges = [](const Side& side) {
      std::size_t count = 0;
      for (const int point : side.welded.points()) count += side.welded.neighbours(point).size();
      return count;
    };
    if (edges(from) > edges(to)) return;
    for (std::deque<int> open(from.welded.points().begin(), from.welded.points().end()); !open.empty();
         open.pop_front()) {
      const int point = open.front();
      const int twin = from.twins[point] < 0 ? only_candidate(from, to, point, bar) : -1;
      if (twin < 0) continue;
      from.twins[point] = twin;
      to.twins[twin] = point;
      open.insert(open.end(), from.welded.neighbours(point).begin(), from.welded.neighbours(point).end());
    }
  }

  /// Every point that has an edge has a twin, and one mesh has all the edges of the other.
  [[nodiscard]] bool is_whole() const {
    const auto is_matched = [](const Side& side) {
      return std::ranges::all_of(side.welded.points(), [&](int point) {
        return side.twins[point] >= 0 || side.welded.neighbours(point).empty();
      });
    };
    const auto keeps_edges = [](const Side& from, const Side& to) {
      return share_of_edges_kept(from.welded, to.welded, [&](int point) { return from.twins[point]; }) == 1;
    };
    return is_matched(ours_) && is_matched(theirs_) && (keeps_edges(ours_, theirs_) || keeps_edges(theirs_, ours_));
  }

  const Mesh& original_;
  const Mesh& given_;
  Side ours_;
  Side theirs_;
};

VertexMatch each_its_own(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return {numbers, numbers, true};
}

}  // namespace

std::vector<Vec3> VertexMatch::gather(std::span<const Vec3> given, std::span<const Vec3> otherwise) const {
  if (given.size() != original_of.size() || otherwise.size() != given_of.size())
    throw Error(fmt::format("it has {} vertices, where {} were matched", given.size(), original_of.size()),
                "give every frame the same mesh");
  std::vector<Vec3> positions(given_of.size());
  for (std::size_t vertex = 0; vertex < positions.size(); ++vertex)
    positions[vertex] = given_of[vertex] < 0 ? otherwise[vertex] : given[given_of[vertex]];
  return positions;
}

VertexMatch match_vertices(const Mesh& original, std::span<const Vec3> like, const Mesh& given) {
  const bool as_many = given.positions.size() == like.size(),
             has_faces = !given.faces.empty() && !original.faces.empty();
  if (as_many && (!has_faces || given.corners == original.corners)) return each_its_own(like.size());
  const std::string counts = fmt::format(
      "it has {} vertices{}, but the set's mesh has {} vertices and {} faces", given.positions.size(),
      has_faces ? fmt::format(" and {} faces", given.faces.size()) : "", like.size(), original.faces.size());
  if (!has_faces) throw Error(counts, "make the set from the mesh that this was exported from");

  Matcher matcher(original, like, given);
  const float agreement = as_many ? matcher.agreement_in_order() : 0;
  if (agreement == 1) return each_its_own(like.size());
  if (matcher.match_by_corners() || matcher.match_by_places()) return matcher.result();
  if (agreement > 0.65f) return each_its_own(like.size());  // Quads that were cut along their other diagonals.
  if (matcher.have_as_many_points())
    throw Error(counts + "; they are joined or ordered differently, and no match between them is certain",
                "export it again with the option that keeps the vertex order");
  throw Error(counts, "only move vertices: do not subdivide, remesh or delete any, and export the whole mesh");
}

float size_against(const Mesh& rest, std::span<const Vec3> shape) {
  std::vector<float> ratios;
  for (const Face& face : rest.faces)
    for (std::uint32_t corner = 0; corner < face.size; ++corner) {
      const std::uint32_t a = rest.corners[face.first + corner],
                          b = rest.corners[face.first + (corner + 1) % face.size];
      if (const float length = (rest.positions[a] - rest.positions[b]).norm(); length > 0)
        ratios.push_back((shape[a] - shape[b]).norm() / length);
    }
  // A crumpled or stretched shape changes its edges unevenly, and another unit changes them all alike.
  const float usual = detail::percentile(ratios, 0.5f);
  const bool even = detail::percentile(ratios, 0.7f) < 1.2f * detail::percentile(ratios, 0.3f);
  return even || usual > 5 || usual < 0.2f ? nearest_unit_ratio(usual) : 1;
}

}  // namespace gambol
