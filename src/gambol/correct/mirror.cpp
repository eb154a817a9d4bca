#include <fmt/core.h>

#include "gambol/correct/detail/adding.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/point_tree.h"
#include "gambol/correct/sculpt.h"
#include "gambol/edit/detail/signal.h"

namespace gambol {
namespace {

using detail::WeldedMesh;

/// A plane across one axis, and the vertex that lies nearest to each one's image in it.
class Symmetry {
 public:
  Symmetry(const WeldedMesh& mesh, std::span<const Vec3> rest, const detail::PointTree& tree, int axis, float middle)
      : mesh_(&mesh),
        rest_(rest),
        axis_(axis),
        middle_(middle),
        least_reach_(1e-3f * detail::extent_of(rest)),
        twins_(rest.size()) {
    for (std::size_t vertex = 0; vertex < rest.size(); ++vertex)
      twins_[vertex] = mesh.point_of(tree.nearest(image_of(rest[vertex]), 1)[0].index);
  }

  [[nodiscard]] int twin_of(std::size_t vertex) const { return twins_[vertex]; }

  [[nodiscard]] Vec3 reversed(Vec3 vector) const {
    vector[axis_] *= -1;
    return vector;
  }

  /// Whether the vertex's image is within most of an edge of its twin.
  [[nodiscard]] bool is_near_twin(std::size_t vertex) const {
    float reach = least_reach_;
    for (const int next : mesh_->neighbours(twins_[vertex]))
      reach = std::max(reach, 0.6f * (rest_[next] - rest_[twins_[vertex]]).norm());
    return slip_of(vertex).norm() <= reach;
  }

  /// The distance from its twin within which most vertices' images lie.
  [[nodiscard]] float misfit() const {
    std::vector<float> slips(rest_.size());
    for (std::size_t vertex = 0; vertex < slips.size(); ++vertex) slips[vertex] = slip_of(vertex).norm();
    return detail::percentile(slips, 0.6f);
  }

  /// The mirror image of a pose. Where the two sides differ, each keeps its own form.
  [[nodiscard]] std::vector<Vec3> mirrored(std::span<const Vec3> posed) const {
    const float rounding = detail::rounding_of(rest_);
    std::vector<Vec3> result(posed.size());
    for (std::size_t vertex = 0; vertex < result.size(); ++vertex) {
      const int twin = twins_[vertex];
      Vec3 slip = slip_of(vertex);
      if (slip.norm() > rounding) {
        Mat3 covariance = Mat3::Zero();
        for (const int next : mesh_->neighbours(twin))
          covariance += (posed[next] - posed[twin]) * (rest_[next] - rest_[twin]).transpose();
        slip = detail::best_rotation(covariance) * slip;
      }
      result[vertex] = image_of(posed[twin] + slip);
    }
    return result;
  }

 private:
  [[nodiscard]] Vec3 image_of(Vec3 point) const {
    point[axis_] = 2 * middle_ - point[axis_];
    return point;
  }
  [[nodiscard]] Vec3 slip_of(std::size_t vertex) const { return image_of(rest_[vertex]) - rest_[twins_[vertex]]; }

  const WeldedMesh* mesh_;
  std::span<const Vec3> rest_;
  int axis_;
  float middle_;
  float least_reach_;
  std::vector<int> twins_;
};

Symmetry find_symmetry(const WeldedMesh& mesh, std::span<const Vec3> rest, const Correction& correction,
                       std::optional<int> only_axis) {
  if (only_axis && (*only_axis < 0 || *only_axis > 2)) throw Error("there is no such axis", "give x, y or z");
  std::vector<std::uint32_t> moved;
  for (const SculptPatch& patch : correction.patches) moved.insert(moved.end(), patch.moved.begin(), patch.moved.end());
  const detail::PointTree tree(rest);
  const auto bounds = detail::bounds_of(rest);
  for (const int axis : {0, 2, 1}) {
    if (only_axis.value_or(axis) != axis || bounds.diagonal()[axis] <= detail::rounding_of(rest)) continue;
    // A prop in one hand moves the middle of the bounds, so the origin's plane is tried too.
    const Symmetry central(mesh, rest, tree, axis, bounds.center()[axis]), at_origin(mesh, rest, tree, axis, 0);
    const Symmetry& better = at_origin.misfit() < central.misfit() ? at_origin : central;
    const auto misses =
        std::ranges::count_if(moved, [&](std::uint32_t vertex) { return !better.is_near_twin(vertex); });
    if (misses <= std::ssize(moved) / 20 && better.misfit() < 0.02f * bounds.diagonal().norm()) return better;
  }
  throw Error(fmt::format("the rest shape is not symmetric where \"{}\" moves it", correction.name),
              "sculpt the other side too, or make the set from a symmetric rest pose");
}

SculptPatch mirrored(const SculptPatch& patch, const Symmetry& symmetry, std::uint32_t vertices) {
  SculptPatch image;
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    const auto twin = static_cast<std::uint32_t>(symmetry.twin_of(vertex));
    if (std::ranges::binary_search(patch.region, twin) && symmetry.is_near_twin(vertex)) image.region.push_back(vertex);
    const auto found = std::ranges::lower_bound(patch.moved, twin);
    if (found == patch.moved.end() || *found != twin || !symmetry.is_near_twin(vertex)) continue;
    image.moved.push_back(vertex);
    image.offsets.push_back(symmetry.reversed(patch.offsets[found - patch.moved.begin()]));
  }
  return image;
}

}  // namespace

std::string mirrored_correction_name(const std::string& name) {
  using Swap = std::pair<std::string_view, std::string_view>;
  const auto is_letter = [&](std::size_t at) {
    return at < name.size() && std::isalpha(static_cast<unsigned char>(name[at]));
  };
  for (const auto& [one, other] :
       {Swap{"left", "right"}, Swap{"Left", "Right"}, Swap{"LEFT", "RIGHT"}, Swap{"L", "R"}, Swap{"l", "r"}})
    for (const auto& [from, to] : {Swap{one, other}, Swap{other, one}})
      for (std::size_t at = name.find(from); at != std::string::npos; at = name.find(from, at + 1))
        if (from.size() > 1 || (!is_letter(at - 1) && !is_letter(at + 1)))
          return std::string(name).replace(at, from.size(), to);
  return name + "-mirrored";
}

std::vector<Contradiction> mirror_correction(CorrectionSet& set, const std::string& name,
                                             const MirroringOptions& options) {
  validate(set);
  const Correction& source = set.named(name);
  Correction image{.name = options.name.empty() ? mirrored_correction_name(name) : options.name,
                   .mirrored = !source.mirrored,
                   .muted = source.muted,
                   .scale = source.scale,
                   .span = source.span};
  if (std::ranges::count(set.corrections, image.name, &Correction::name) > 0)
    throw Error(fmt::format("there is already a correction \"{}\"", image.name),
                "name the mirror image, or remove that one");
  const auto mesh = WeldedMesh::of(set);
  const Symmetry symmetry = find_symmetry(mesh, set.rest.positions, source, options.axis);
  image.posed = symmetry.mirrored(source.posed);
  for (const SculptPatch& patch : source.patches)
    if (SculptPatch twin = mirrored(patch, symmetry, mesh.vertex_count()); !twin.region.empty())
      image.patches.push_back(std::move(twin));
  if (!source.made_on.empty()) {
    detail::Drivers drivers(set, mesh);
    drivers.weigh(image.posed, {.time = detail::time_within(image.span)});
    image.made_on = detail::acting_weights(set, drivers);
  }
  return detail::append_correction(set, std::move(image));
}

}  // namespace gambol
