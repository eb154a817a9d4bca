#include "gambol/correct/corrector.h"

#include <fmt/core.h>

#include "gambol/core/error.h"
#include "gambol/correct/detail/drivers.h"

namespace gambol {

struct Corrector::State {
  detail::Drivers drivers;
  std::size_t vertex_count;
  std::vector<float> weights;
  std::vector<float> shares;  ///< Of each driver in its correction's weight.
  std::vector<std::uint32_t> movable;
};

std::string describe(const Contradiction& contradiction) {
  return fmt::format(
      R"("{0}" and "{1}" contradict each other: their poses look the same, but the sculpts differ by {2:.3g} m. )"
      R"("{1}" is used there; remove or mute one, or sculpt on the corrected frame to add to "{0}")",
      contradiction.older, contradiction.newer, contradiction.difference);
}

Corrector::Corrector(const CorrectionSet& set) {
  validate(set);
  const auto mesh = detail::WeldedMesh::of(set);
  state_ = std::make_unique<State>(
      State{detail::Drivers(set, mesh), set.rest.positions.size(), std::vector<float>(set.corrections.size())});
  std::vector<float> totals(set.corrections.size());
  std::vector<int> moved;
  for (const detail::Driver& driver : state_->drivers.all) {
    float amount = 1e-20f;
    for (const Vec3& offset : driver.offsets) amount += offset.norm();
    state_->shares.push_back(amount);
    totals[driver.correction] += amount;
    moved.insert(moved.end(), driver.moved.begin(), driver.moved.end());
  }
  for (std::size_t index = 0; index < state_->shares.size(); ++index)
    state_->shares[index] /= totals[state_->drivers.all[index].correction];
  detail::sort_unique(moved);
  state_->movable = mesh.vertices_of(moved);
}

Corrector::Corrector(const Corrector& other) : state_(std::make_unique<State>(*other.state_)) {}
Corrector::Corrector(Corrector&& other) noexcept = default;
Corrector::~Corrector() = default;

Corrector& Corrector::operator=(Corrector other) noexcept {
  state_.swap(other.state_);
  return *this;
}

void Corrector::apply(std::span<Vec3> positions, const FrameOptions& options) {
  if (positions.size() != state_->vertex_count)
    throw Error(fmt::format("the frame has {} vertices, and the set's mesh {}", positions.size(), state_->vertex_count),
                "give it the mesh that the set was made for");
  if (!(options.size > 0)) throw Error(fmt::format("the mesh's size is {:g}", options.size), "give a factor above 0");
  state_->drivers.apply(positions, options);
  std::ranges::fill(state_->weights, 0.0f);
  for (std::size_t index = 0; index < state_->shares.size(); ++index) {
    const detail::Driver& driver = state_->drivers.all[index];
    state_->weights[driver.correction] += state_->shares[index] * driver.weight * driver.scale;
  }
}

std::span<const float> Corrector::weights() const { return state_->weights; }
std::span<const std::uint32_t> Corrector::movable_vertices() const { return state_->movable; }
std::span<const Contradiction> Corrector::contradictions() const { return state_->drivers.contradictions; }

}  // namespace gambol
