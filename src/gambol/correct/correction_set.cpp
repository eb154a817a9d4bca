#include "gambol/correct/correction_set.h"

#include <fmt/core.h>

#include <utility>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

namespace gambol {
namespace {

/// Squared lengths must still fit a float.
constexpr float kFarthest = 1e12f;

bool are_usable(const std::vector<Vec3>& points) {
  return std::ranges::all_of(points, [](const Vec3& point) { return (point.array().abs() < kFarthest).all(); });
}

bool rise_below(const std::vector<std::uint32_t>& vertices, std::size_t count) {
  return std::ranges::adjacent_find(vertices, std::greater_equal{}) == vertices.end() &&
         (vertices.empty() || vertices.back() < count);
}

void validate_correction(const Correction& correction, std::size_t vertices) {
  const auto need = [&](bool holds, const std::string& cause, const char* remedy) {
    if (!holds) throw Error({.place = fmt::format("correction \"{}\"", correction.name)}, cause, remedy);
  };
  const char* add_again = "the data is damaged: add the sculpt again";
  need(!trimmed(correction.name).empty(), "it has no name", "name it after what it mends, such as left-knee");
  need(correction.posed.size() == vertices && are_usable(correction.posed), "its pose does not fit the mesh",
       add_again);
  for (const SculptPatch& patch : correction.patches) {
    need(!patch.region.empty() && rise_below(patch.region, vertices), "its region does not fit the mesh", add_again);
    need(rise_below(patch.moved, vertices) && patch.offsets.size() == patch.moved.size() && are_usable(patch.offsets),
         "its offsets do not fit the mesh", add_again);
  }
  for (const auto& [name, weights] : correction.made_on)
    need(std::ranges::all_of(weights, [](float weight) { return std::abs(weight) <= 10; }),
         "a weight that it was made on is out of range", add_again);
  need(std::abs(correction.scale) <= 100, fmt::format("its scale is {:g}", correction.scale),
       "give a factor from -100 to 100, such as 0.5");
  const TimeSpan& span = correction.span;
  need(span.from <= span.to, fmt::format("its span runs from {:g} s to {:g} s", span.from, span.to),
       "give the earlier time first");
  need(span.fade >= 0 && std::isfinite(span.fade), fmt::format("it fades over {:g} s", span.fade),
       "give 0 or more seconds");
}

}  // namespace

float TimeSpan::strength(double time) const {
  constexpr double kRounding = 1e-4;  // Caches store their times as floats.
  const double inside = std::min(time - from, to - time);
  if (!(inside >= -kRounding)) return 0;
  return fade > 0 && inside < fade ? smoothstep(static_cast<float>(inside / fade)) : 1;
}

float Correction::size() const {
  float longest = 0;
  for (const SculptPatch& patch : patches)
    for (const Vec3& offset : patch.offsets) longest = std::max(longest, offset.norm());
  return longest;
}

const Correction& CorrectionSet::named(std::string_view name) const {
  std::vector<std::string> names;
  for (const Correction& correction : corrections) {
    if (correction.name == name) return correction;
    names.push_back(correction.name);
  }
  throw Error(fmt::format("there is no correction \"{}\"", name),
              names.empty() ? "the set is empty: add a sculpt first"
                            : fmt::format("the nearest is \"{}\", of {}", nearest_word(name, names), listed(names)));
}

Correction& CorrectionSet::named(std::string_view name) {
  return corrections[&std::as_const(*this).named(name) - corrections.data()];
}

void CorrectionSet::remove(std::string_view name) {
  const std::string gone = named(name).name;
  std::erase_if(corrections, [&](const Correction& correction) { return correction.name == gone; });
  for (Correction& correction : corrections) correction.made_on.erase(gone);
}

void validate(const CorrectionSet& set) {
  const Mesh& rest = set.rest;
  if (rest.positions.empty()) throw Error("the rest mesh has no vertex", "use a file that has a mesh");
  const auto in_mesh = [&](std::uint32_t vertex) { return vertex < rest.positions.size(); };
  const auto in_corners = [&](const Face& face) { return std::size_t{face.first} + face.size <= rest.corners.size(); };
  if (!are_usable(rest.positions) || !std::ranges::all_of(rest.corners, in_mesh) ||
      !std::ranges::all_of(rest.faces, in_corners))
    throw Error("the rest mesh has a vertex or a face out of range", "the data is damaged: make the set again");
  std::set<std::string> names;
  for (const Correction& correction : set.corrections) {
    validate_correction(correction, rest.positions.size());
    if (!names.insert(correction.name).second)
      throw Error(fmt::format("two corrections are called \"{}\"", correction.name), "give one another name");
  }
}

Mesh joined_surface(std::span<const Mesh> meshes) {
  Mesh whole;
  for (const Mesh& mesh : meshes) {
    for (const Face& face : mesh.faces) {
      whole.add_face(std::span(mesh.corners).subspan(face.first, face.size));
      for (std::uint32_t& vertex : std::span(whole.corners).last(face.size)) vertex += whole.positions.size();
    }
    whole.positions.insert(whole.positions.end(), mesh.positions.begin(), mesh.positions.end());
  }
  return whole;
}

}  // namespace gambol
