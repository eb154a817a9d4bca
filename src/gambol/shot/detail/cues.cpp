#include "gambol/shot/detail/cues.h"

namespace gambol::detail {
namespace {

constexpr double kUsualDuration = 10;  // Of a crowd that is given nothing to do.
constexpr double kFollowThrough = 2;   // Seconds after an action's peak.
constexpr double kFinestStep = 0.25;   // Seconds between the timings of a wave.
constexpr double kWidestStep = 3;

bool varies(const CrowdLabel& label) { return label.delay > 0 || label.wave; }

}  // namespace

Cues::Cues(const Crowd& crowd, const Eigen::AlignedBox3f& bounds, double most_delay)
    : crowd_(crowd), bounds_(bounds), most_delay_(most_delay) {
  const std::vector<CrowdLabel>& labels = crowd.labels;
  for (const auto& [rule, delay, wave] : labels)
    duration_ = std::max(duration_, (rule.time ? *rule.time + kFollowThrough : *rule.to) + delay +
                                        (wave ? wave->seconds : 0) + most_delay);
  duration_ = crowd.duration.value_or(labels.empty() ? kUsualDuration : duration_);

  for (int label = 0; label < std::ssize(labels); ++label) {
    const LabelRule& rule = labels[label].rule;
    auto& [from, to] = edges_.emplace_back(std::array{Edge{rule.time.value_or(rule.from.value_or(0)), label},
                                                      Edge{rule.time ? *rule.time : *rule.to, label}});
    if (!rule.time && from.time == 0 && !varies(labels[label])) from.driver = -1;
    if (!rule.time && to.time >= duration_) to.driver = -1;
    if (leader_ < 0 && labels[label].wave) leader_ = label;
  }
  // Where one span follows hard on another, they stay together, and a delayed one leads.
  for (int first = 0; first < std::ssize(labels); ++first)
    for (int second = 0; second < std::ssize(labels); ++second)
      if (!labels[first].rule.time && !labels[second].rule.time && edges_[first][1].time == edges_[second][0].time)
        edges_[first][1].driver = edges_[second][0].driver = varies(labels[second]) ? second : first;

  step_ = leader_ < 0 ? kWidestStep : labels[leader_].wave->seconds + labels[leader_].delay + kFinestStep;
  for (const auto& ends : edges_)
    for (const Edge& edge : ends)
      if (edge.driver >= 0 && edge.driver != leader_) step_ = std::min(step_, labels[edge.driver].delay / 2);
  if (leader_ >= 0) step_ = std::max(step_, kFinestStep);
}

double Cues::wave_delay(int label, const Vec3& place) const {
  const std::optional<CrowdWave>& wave = crowd_.labels[label].wave;
  if (!wave) return 0;
  const Vec2 along = on_ground(wave->along).normalized();
  if (wave->around) {
    // Headings grow anticlockwise, seen from above.
    const double turns =
        (heading_of(on_ground(place - *wave->around)) - heading_of(along)) / (wave->clockwise ? -2 * kPi : 2 * kPi);
    return wave->seconds * (turns + 1e-5 - std::floor(turns + 1e-5));
  }
  const float width = on_ground(bounds_.sizes()).dot(along.cwiseAbs());
  return wave->seconds *
         std::clamp(0.5f + on_ground(place - bounds_.center()).dot(along) / std::max(width, 1e-3f), 0.0f, 1.0f);
}

std::vector<double> Cues::lateness(const CrowdPoint& point, Chance chance) const {
  std::vector<double> late(crowd_.labels.size());
  for (int label = 0; label < std::ssize(late); ++label)
    late[label] = point.delay.value_or(0) + wave_delay(label, point.at) +
                  crowd_.labels[label].delay * chance.of("delay").of(label).share();
  return late;
}

int Cues::timings() const {
  return leader_ < 0 ? 1
                     : static_cast<int>(std::ceil(
                           (crowd_.labels[leader_].wave->seconds + crowd_.labels[leader_].delay + 1e-3) / step_));
}

Cues::Share Cues::share(const CrowdPoint& point, Chance chance, Chance variant) const {
  const double own_delay = point.delay.value_or(0);
  Share share{.lateness = lateness(point, chance), .start = step_ * chance.of("shift").share()};
  for (int label = 0; label < std::ssize(share.lateness); ++label) {
    double& late = share.lateness[label];
    const CrowdLabel& own = crowd_.labels[label];
    if (label == leader_) {
      share.timing.push_back(static_cast<int>((late - own_delay) / step_) + 1);
      share.start = share.timing.back() * step_ - (late - own_delay);
      late = share.timing.back() * step_;
    } else {
      // The shift makes it up to a step early, so a random delay gives up that much of its range.
      const double spare = own.delay - step_;
      late = step_ + (spare > 0 ? spare * variant.of(label).share() : spare / 2);
      if (own.wave) {
        share.timing.push_back(static_cast<int>(std::lround(wave_delay(label, point.at) / kFinestStep)));
        late += share.timing.back() * kFinestStep;
      }
    }
    late += most_delay_;
  }
  share.start += most_delay_ - own_delay;
  return share;
}

std::vector<LabelRule> Cues::rules(std::span<const double> lateness, double end) const {
  std::vector<LabelRule> rules;
  for (std::size_t label = 0; label < edges_.size(); ++label) {
    const auto time = [&](int side) {
      const Edge& edge = edges_[label][side];
      return edge.driver >= 0 ? edge.time + lateness[edge.driver] : side == 0 ? 0 : std::max(end, edge.time);
    };
    const LabelRule& own = crowd_.labels[label].rule;
    if (own.time) {
      rules.push_back({.label = own.label, .time = time(0)});
      continue;
    }
    // A span takes its time out of those listed before it. What has none left is not cut again.
    const double from = time(0), to = time(1);
    for (std::size_t index = 0, count = rules.size(); index < count; ++index) {
      if (rules[index].time || *rules[index].to <= std::max(from, *rules[index].from) || *rules[index].from >= to)
        continue;
      rules.push_back({rules[index].label, to, rules[index].to});
      rules[index].to = from;
    }
    rules.push_back({own.label, from, to});
  }
  std::erase_if(rules, [](const LabelRule& rule) { return !rule.time && *rule.to < *rule.from + 0.1; });
  std::ranges::stable_sort(rules, {}, [](const LabelRule& rule) { return rule.time ? *rule.time : *rule.from; });
  return rules;
}

}  // namespace gambol::detail
