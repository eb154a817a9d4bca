#include "gambol/puppet/detail/clusters.h"

namespace gambol::puppet {
namespace {

constexpr int kRounds = 8;

/// A triangle's mean weights, as those of its three corners.
struct Sample {
  std::array<Influence, std::size_t{3} * Rig::kInfluences> entries;
  float squared_norm = 0;
};

std::vector<Sample> take_samples(const Rig& rig) {
  std::vector<Sample> samples(rig.mesh.triangles.size());
  for (std::size_t triangle = 0; triangle < samples.size(); ++triangle) {
    auto& [entries, squared_norm] = samples[triangle];
    for (int entry = 0; entry < std::ssize(entries); ++entry) {
      entries[entry] = rig.influences[rig.mesh.triangles[triangle][entry % 3] * Rig::kInfluences + entry / 3];
      entries[entry].weight /= 3;
    }
    for (const Influence& a : entries)
      for (const Influence& b : entries) squared_norm += a.slot == b.slot ? a.weight * b.weight : 0;
  }
  return samples;
}

/// A row for each cluster. Each starts at the sample that is farthest from those before it.
Eigen::MatrixXf first_centres(const std::vector<Sample>& samples, int count, Eigen::Index slots) {
  Eigen::MatrixXf centres = Eigen::MatrixXf::Zero(count, slots);
  std::vector<float> gaps(samples.size(), 2);
  for (int cluster = 0; cluster < count; ++cluster) {
    const Sample& seed = samples[std::ranges::max_element(gaps) - gaps.begin()];
    for (const auto [slot, weight] : seed.entries) centres(cluster, slot) += weight;
    for (std::size_t index = 0; index < samples.size(); ++index) {
      float gap = seed.squared_norm + samples[index].squared_norm;
      for (const auto [slot, weight] : samples[index].entries) gap -= 2 * weight * centres(cluster, slot);
      gaps[index] = std::min(gaps[index], gap);
    }
  }
  return centres;
}

}  // namespace

std::vector<int> cluster_triangles(const Rig& rig, int most) {
  const std::vector<Sample> samples = take_samples(rig);
  Eigen::MatrixXf centres = first_centres(samples, most, std::ssize(rig.pivots));
  std::vector<int> clusters(samples.size());
  Eigen::VectorXf sizes(most), gaps(most);
  for (int round = 0; round < kRounds; ++round) {
    const Eigen::VectorXf norms = centres.rowwise().squaredNorm();
    Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(most, centres.cols());
    sizes.setZero();
    for (std::size_t index = 0; index < samples.size(); ++index) {
      gaps = norms;
      for (const auto [slot, weight] : samples[index].entries) gaps -= 2 * weight * centres.col(slot);
      gaps.minCoeff(&clusters[index]);
      sizes[clusters[index]] += 1;
      for (const auto [slot, weight] : samples[index].entries) sums(clusters[index], slot) += weight;
    }
    for (int cluster = 0; cluster < most; ++cluster)
      if (sizes[cluster] > 0) centres.row(cluster) = sums.row(cluster) / sizes[cluster];
  }
  std::vector<int> numbers(most);
  for (int cluster = 1; cluster < most; ++cluster)
    numbers[cluster] = numbers[cluster - 1] + int{sizes[cluster - 1] > 0};
  for (int& cluster : clusters) cluster = numbers[cluster];
  return clusters;
}

}  // namespace gambol::puppet
