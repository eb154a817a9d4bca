#include "gambol/correct/sculpt.h"

#include <fmt/core.h>

#include "gambol/correct/detail/adding.h"
#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/regions.h"
#include "gambol/correct/detail/sculpt_offsets.h"
#include "gambol/correct/vertex_match.h"

namespace gambol {
namespace detail {

std::vector<Contradiction> append_correction(CorrectionSet& set, Correction correction) {
  set.corrections.push_back(std::move(correction));
  try {
    const Corrector corrector(set);
    std::vector<Contradiction> found;
    std::ranges::copy_if(corrector.contradictions(), std::back_inserter(found),
                         [&](const Contradiction& one) { return one.newer == set.corrections.back().name; });
    return found;
  } catch (...) {
    set.corrections.pop_back();
    throw;
  }
}

std::map<std::string, std::vector<float>> acting_weights(const CorrectionSet& set, const Drivers& drivers) {
  std::map<std::string, std::vector<float>> weights;
  for (const Driver& driver : drivers.all) {
    if (driver.fitted == 0) continue;
    const Correction& correction = set.corrections[driver.correction];
    weights.try_emplace(correction.name, correction.patches.size()).first->second[driver.patch] = driver.fitted;
  }
  return weights;
}

double time_within(const TimeSpan& span) {
  if (std::isfinite(span.from) && std::isfinite(span.to)) return (span.from + span.to) / 2;
  return std::isfinite(span.from) ? span.from + span.fade : std::min(span.to - span.fade, -1e9);
}

}  // namespace detail

namespace {

using Shape = std::vector<Vec3>;

/// A share of what the set does to a frame that is only what it rounded off of its sculpts.
constexpr float kNothingNew = 0.003f;

float longest_gap(const Shape& a, const Shape& b) {
  float longest = 0;
  for (std::size_t vertex = 0; vertex < a.size(); ++vertex) longest = std::max(longest, (a[vertex] - b[vertex]).norm());
  return longest;
}

/// Tells what the set already does to a frame, and whether the artist saw that.
class Groundwork {
 public:
  Groundwork(const CorrectionSet& set, const detail::WeldedMesh& mesh, double time)
      : set_(set), drivers_(set, mesh), frame_{.time = time} {}

  [[nodiscard]] Shape corrected(Shape shape) {
    drivers_.apply(shape, frame_);
    return shape;
  }

  [[nodiscard]] std::map<std::string, std::vector<float>> weights_on(const Shape& shape) {
    drivers_.weigh(shape, frame_);
    return detail::acting_weights(set_, drivers_);
  }

  /// The frame that the set turns into `shape`. Unless it is `certain` that there is one, it must be clearly more like
  /// the references than `shape` itself is.
  [[nodiscard]] std::optional<Shape> uncorrected(const Shape& shape, bool certain) {
    constexpr int kMostRounds = 80;
    const float change = longest_gap(corrected(shape), shape), rounding = detail::rounding_of(shape);
    if (change <= rounding) return std::nullopt;
    const float tolerance = std::max(2e-4f * change, rounding);
    for (const Correction& correction : set_.corrections)
      if (longest_gap(correction.posed, shape) <= tolerance) return std::nullopt;
    for (const Correction& correction : set_.corrections)
      if (longest_gap(corrected(correction.posed), shape) <= 10 * tolerance) return correction.posed;
    Shape guess = shape;
    float miss = change;
    for (int round = 0; round < kMostRounds && miss > tolerance; ++round) {
      const Shape found = corrected(guess);
      miss = longest_gap(found, shape);
      for (std::size_t vertex = 0; vertex < guess.size(); ++vertex)
        guess[vertex] += 0.6f * (shape[vertex] - found[vertex]);
    }
    if (miss <= 20 * tolerance && (certain || is_more_familiar(guess, shape))) return guess;
    if (certain)
      throw Error("the posed mesh is a corrected frame, and its corrections cannot be undone",
                  "give the uncorrected frame as the posed mesh");
    return std::nullopt;
  }

 private:
  bool is_more_familiar(const Shape& guess, const Shape& shape) {
    drivers_.weigh(guess, frame_);
    float of_guess = 0, of_shape = 0;
    for (detail::Driver& driver : drivers_.all) {
      if (driver.fitted <= 0) continue;
      of_guess += driver.fitted * driver.function.novelty_of(driver.look);
      of_shape += driver.fitted * driver.function.novelty_of(driver.likeness.look_of(shape));
    }
    return of_guess < 0.35f * of_shape;
  }

  const CorrectionSet& set_;
  detail::Drivers drivers_;
  FrameOptions frame_;
};

/// Of the vertices that the set moves, those which the artist left alone show which frame the sculpt was made on.
bool starts_from(const Shape& corrected, const Shape& posed, const Shape& sculpt) {
  const float change = longest_gap(corrected, posed), rounding = 4 * detail::rounding_of(posed);
  int moved = 0, as_corrected = 0, as_posed = 0;
  for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
    const float length = (corrected[vertex] - posed[vertex]).norm(), near = std::max(0.003f * length, rounding);
    if (length < std::max(0.05f * change, 4 * rounding)) continue;
    ++moved;
    as_corrected += (sculpt[vertex] - corrected[vertex]).norm() < near ? 1 : 0;
    as_posed += (sculpt[vertex] - posed[vertex]).norm() < near ? 1 : 0;
  }
  // A sculpt that the set all but foresaw is better kept whole than as a film on top, which its region could not tell
  // from the poses below.
  const float novelty = longest_gap(sculpt, corrected) / change;
  const bool is_film = novelty > kNothingNew && novelty < 0.04f;
  return as_corrected > as_posed && as_corrected > moved / 10 && !is_film;
}

void check_input(const CorrectionSet& set, std::span<const Vec3> posed, std::span<const Vec3> sculpt,
                 const SculptOptions& options) {
  const std::size_t count = set.rest.positions.size();
  for (const auto& [shape, what] : {std::pair(posed, "posed mesh"), std::pair(sculpt, "sculpt")}) {
    if (shape.size() != count)
      throw Error(fmt::format("the {} has {} vertices, and the set's mesh {}", what, shape.size(), count),
                  "give it the mesh that the set was made for");
    if (!std::ranges::all_of(shape, [](const Vec3& point) { return (point.array().abs() < 1e12f).all(); }))
      throw Error(fmt::format("a vertex of the {} is not a usable number", what), "mend it in the tool that made it");
  }
  for (const std::uint32_t vertex : options.region)
    if (vertex >= count)
      throw Error(fmt::format("the region has vertex {}, and the mesh {} vertices", vertex, count), "count from 0");
  if (options.only_region && options.region.empty()) throw Error("there is no region to keep to", "give one");
}

Correction make_correction(const CorrectionSet& set, Shape posed, Shape sculpt, const SculptOptions& options,
                           const Monitor& monitor) {
  if (const std::string note = detail::put_back(sculpt, posed); !note.empty()) monitor.warn({}, note);
  if (const float size = size_against(set.rest, posed); size != 1) {
    monitor.warn({}, fmt::format("the posed mesh is {:.4g} times the size of the set's, so it is scaled to fit", size));
    for (Shape* shape : {&posed, &sculpt})
      for (Vec3& position : *shape) position /= size;
  }
  const auto mesh = detail::WeldedMesh::of(set, posed);
  const double time = options.time.value_or(detail::time_within(options.span));
  const bool was_corrected = !options.corrected_by.empty() && options.base != SculptBase::Uncorrected;
  if (was_corrected) {
    CorrectionSet then = set;  // More may have been added since.
    for (Correction& each : then.corrections) each.muted = std::ranges::count(options.corrected_by, each.name) == 0;
    posed = Groundwork(then, mesh, time).uncorrected(posed, true).value_or(posed);
  }
  Groundwork ground(set, mesh, time);
  Correction correction{.posed = posed, .scale = options.scale, .span = options.span};
  Shape base = posed;
  if (options.base != SculptBase::Uncorrected) {
    Shape corrected = ground.corrected(posed);
    // A sculpt that keeps some of the corrected frame settles it: `posed` is the frame before correction.
    const bool keeps_corrected = was_corrected || starts_from(corrected, posed, sculpt);
    if (auto before = keeps_corrected ? std::nullopt : ground.uncorrected(posed, false)) {
      correction.posed = std::move(*before);
      correction.made_on = ground.weights_on(correction.posed);
    } else if (keeps_corrected || options.base == SculptBase::Corrected) {
      base = std::move(corrected);
      correction.made_on = ground.weights_on(posed);
    }
  }
  Shape offsets = detail::sculpted_offsets(mesh, base, sculpt, kNothingNew * longest_gap(base, correction.posed));
  const std::vector<int> region = mesh.points_of(options.region);
  for (const int point : mesh.points())
    if (options.only_region && detail::place_in(region, point) < 0) offsets[point].setZero();
  correction.patches = detail::find_patches(mesh, set.rest.positions, correction.posed, offsets, region);
  if (correction.patches.empty() && correction.made_on.empty())
    throw Error("the sculpt is the same as the posed mesh", "give the file that the sculpting tool saved");
  if (correction.patches.empty()) monitor.warn({}, "the set already makes this shape, so the sculpt adds nothing");
  return correction;
}

}  // namespace

std::vector<Contradiction> add_correction(CorrectionSet& set, const std::string& name, std::span<const Vec3> posed,
                                          std::span<const Vec3> sculpt, const SculptOptions& options,
                                          const Monitor& monitor) {
  validate(set);
  check_input(set, posed, sculpt, options);
  CorrectionSet changed = set;
  if (std::ranges::count(set.corrections, name, &Correction::name) > 0) {
    if (!options.replace)
      throw Error(fmt::format("there is already a correction \"{}\"", name), "choose another name, or replace it");
    changed.remove(name);
  }
  Correction correction =
      make_correction(changed, {posed.begin(), posed.end()}, {sculpt.begin(), sculpt.end()}, options, monitor);
  correction.name = name;
  std::vector<Contradiction> contradictions = detail::append_correction(changed, std::move(correction));
  set = std::move(changed);
  return contradictions;
}

}  // namespace gambol
