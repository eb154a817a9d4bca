#include "gambol/correct/detail/drivers.h"

#include "gambol/tasks/detail/parallel.h"

namespace gambol::detail {
namespace {

Driver make_driver(const CorrectionSet& set, const WeldedMesh& mesh, int correction, int patch) {
  const Correction& source = set.corrections[correction];
  const SculptPatch& sculpt = source.patches[patch];
  std::vector<int> region = mesh.points_of(sculpt.region), moved = mesh.points_of(sculpt.moved), focus;
  std::vector<Vec3> offsets(moved.size());
  float longest = 0;
  for (std::size_t index = 0; index < sculpt.moved.size(); ++index) {
    offsets[place_in(moved, mesh.point_of(sculpt.moved[index]))] = sculpt.offsets[index];
    longest = std::max(longest, sculpt.offsets[index].norm());
  }
  std::vector<std::pair<int, int>> copies;
  for (int place = 0; place < std::ssize(moved); ++place) {
    if (offsets[place].norm() > 0.25f * longest) focus.push_back(moved[place]);
    for (int copy = mesh.next_copy(moved[place]); copy >= 0; copy = mesh.next_copy(copy))
      copies.emplace_back(place, copy);
  }
  Likeness likeness(region, set.rest.positions, source.posed, focus);
  const Look own = likeness.look_of(source.posed);
  std::optional<LocalOffsets> local;
  if (!moved.empty()) local.emplace(mesh, set.rest.positions, source.posed, moved, offsets);
  return {correction,          patch,
          source.scale,        source.span,
          std::move(region),   std::move(moved),
          std::move(offsets),  std::move(copies),
          std::move(likeness), own,
          WeightFunction(own), std::move(local)};
}

}  // namespace

Drivers::Drivers(const CorrectionSet& set, const WeldedMesh& mesh) {
  std::vector<std::pair<int, int>> patches;
  for (int index = 0; index < std::ssize(set.corrections); ++index)
    for (int patch = 0; patch < std::ssize(set.corrections[index].patches) && !set.corrections[index].muted; ++patch)
      patches.emplace_back(index, patch);
  std::vector<std::optional<Driver>> made(patches.size());
  for_each_in_parallel(patches.size(), [&](std::size_t index) {
    made[index] = make_driver(set, mesh, patches[index].first, patches[index].second);
  });
  all.reserve(made.size());
  for (std::optional<Driver>& driver : made) all.push_back(std::move(*driver));
  fit_references(*this, set);
}

void Drivers::weigh(std::span<const Vec3> shape, const FrameOptions& options) {
  for (Driver& driver : all) {
    const float strength = driver.span.strength(options.time);
    if (strength > 0) driver.likeness.measure(shape, options.size, driver.look);
    driver.fitted = strength > 0 ? driver.function(driver.look) : 0;
    driver.weight = strength * driver.fitted;
  }
  // A winner may lose to a third in its turn, so a few rounds settle it. The takeovers are in order of their losers.
  constexpr int kRounds = 6;
  for (int round = 0; round < kRounds; ++round)
    for (auto takeover = takeovers.begin(); takeover != takeovers.end();) {
      const int index = takeover->loser;
      float lost = 0;
      for (; takeover != takeovers.end() && takeover->loser == index; ++takeover)
        lost += takeover->share * all[takeover->winner].weight;
      Driver& loser = all[index];
      const float own = loser.span.strength(options.time) * loser.fitted;
      loser.weight = std::clamp(own - lost, std::min(own, 0.0f), std::max(own, 0.0f));
    }
}

void Drivers::apply(std::span<Vec3> shape, const FrameOptions& options) {
  weigh(shape, options);
  const auto acts = [](const Driver& driver) { return driver.local && driver.weight * driver.scale != 0; };
  // All frames are built on the uncorrected shape, before any vertex moves.
  for (Driver& driver : all)
    if (acts(driver)) driver.local->carry_to(shape, driver.weight * driver.scale * options.size, driver.offsets);
  for (const Driver& driver : all) {
    if (!acts(driver)) continue;
    for (std::size_t place = 0; place < driver.moved.size(); ++place)
      shape[driver.moved[place]] += driver.offsets[place];
    for (const auto& [place, vertex] : driver.copies) shape[vertex] += driver.offsets[place];
  }
}

}  // namespace gambol::detail
