#include "gambol/play/crowd_evaluator.h"

#include <fmt/core.h>

#include "gambol/play/detail/packing.h"

namespace gambol {
namespace {

void check_samples(const CrowdFrame& frame, const kernels::Hierarchy& hierarchy) {
  const ClipSample* sample = frame.samples.data();
  for (std::size_t agent = 0, agents = frame.agents(); agent < agents; ++agent) {
    float total = 0;
    for (int index = 0; index < frame.samples_per_agent; ++index, ++sample) {
      if (sample->data() == nullptr || sample->weight <= 0) continue;
      if (sample->data()->hierarchy != &hierarchy)
        throw Error(fmt::format("agent {} plays a clip of another skeleton", agent),
                    "pack clips and make the evaluator from the same PackedSkeleton");
      total += sample->weight;
    }
    if (!(total >= 1e-30f) || !std::isfinite(total))
      throw Error(fmt::format("the clips of agent {} weigh {:g} in all", agent, total),
                  "give it at least one clip with a positive, finite weight");
  }
}

}  // namespace

CrowdFrame CrowdFrame::slice(std::size_t first, std::size_t count) const {
  if (first > agents() || count > agents() - first || (!placements.empty() && placements.size() != agents()))
    throw Error(fmt::format("{} agents from {} do not lie within {} agents and {} placements", count, first, agents(),
                            placements.size()),
                "slice within the crowd, and give it one placement per agent or none");
  return {samples.subspan(first * samples_per_agent, count * samples_per_agent), samples_per_agent,
          placements.empty() ? placements : placements.subspan(first, count)};
}

CrowdEvaluator::CrowdEvaluator(PackedSkeleton skeleton) : skeleton_(std::move(skeleton)) {
  using kernels::kLanes, kernels::zeroed_lines;
  const kernels::Hierarchy& hierarchy = skeleton_.store_->hierarchy;
  rotations_ = zeroed_lines(4 * hierarchy.padded * kLanes);
  values_ = zeroed_lines(kernels::kValueRows * hierarchy.padded * kLanes);
  worlds_ = zeroed_lines(12 * (hierarchy.joints + 1) * kLanes);
  spare_ = zeroed_lines(12 * hierarchy.joints);
  touched_.resize(hierarchy.joints);
}

void CrowdEvaluator::evaluate(const CrowdFrame& frame, std::span<Matrix34> matrices) {
  using kernels::floats_of;
  const kernels::SkeletonStore& skeleton = *skeleton_.store_;
  const std::size_t agents = frame.agents(), per_agent = frame.samples_per_agent;
  if (agents * per_agent != frame.samples.size() || matrices.size() != agents * skeleton.hierarchy.joints ||
      (!frame.placements.empty() && frame.placements.size() != agents))
    throw Error(fmt::format("{} samples at {} an agent, {} placements and {} matrices do not fit agents of {} joints",
                            frame.samples.size(), frame.samples_per_agent, frame.placements.size(), matrices.size(),
                            skeleton.hierarchy.joints),
                "give each agent the same number of samples, one placement or none, and a matrix per joint");
  if (per_agent > kernels::kMostSamples)
    throw Error(fmt::format("each agent has {} samples", frame.samples_per_agent),
                fmt::format("give it from 1 to {}", kernels::kMostSamples));
  check_samples(frame, skeleton.hierarchy);
  skeleton.table->crowd({.hierarchy = &skeleton.hierarchy,
                         .agents = agents,
                         .samples = frame.samples.data(),
                         .samples_per_agent = per_agent,
                         .placements = frame.placements.empty() ? nullptr : frame.placements.data(),
                         .matrices = matrices.data(),
                         .rotations = floats_of(rotations_),
                         .values = floats_of(values_),
                         .worlds = floats_of(worlds_),
                         .spare = floats_of(spare_),
                         .touched = touched_.data()});
}

}  // namespace gambol
