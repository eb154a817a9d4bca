#include "gambol/shot/detail/brushes.h"

#include "gambol/shot/detail/obstacles.h"

namespace gambol::detail {
namespace {

constexpr int kBlock = 16;  // Frames that share a box in the search for brushes.

constexpr double kMeetingSeconds = 2;   // To each side of a relation.
constexpr float kMeantToBeNear = 0.1f;  // Metres beyond the radius.

class BrushFinder {
 public:
  BrushFinder(std::span<const Trail> trails, const Spacing& spacing) : trails_(trails), spacing_(spacing) {
    for (const Trail& trail : trails) frames_ = std::max(frames_, static_cast<int>(trail.points.size()));
  }

  [[nodiscard]] std::vector<Brush> find(const std::vector<bool>& changed) const {
    std::vector<Brush> near;
    for (int first = 0; first < frames_ && spacing_.radius > 0; first += kBlock) find_in_block(first, changed, near);
    for (int trail = 0; trail < std::ssize(trails_) && spacing_.obstacles != nullptr; ++trail)
      for (int frame = 0; frame < std::ssize(trails_[trail].points) && changed[trail]; ++frame)
        if (const float distance = spacing_.obstacles->nearest(trails_[trail].points[frame]).distance;
            distance < spacing_.obstacles->clearance() + spacing_.margin)
          near.push_back({trail, -1, frame, distance});
    std::ranges::sort(near, {}, [](const Brush& brush) { return std::tuple(brush.a, brush.b, brush.frame); });
    std::vector<Brush> brushes;
    for (std::size_t index = 0; index < near.size(); ++index) {
      const Brush &own = near[index], &before = near[index == 0 ? 0 : index - 1];
      if (index == 0 || own.a != before.a || own.b != before.b || own.frame != before.frame + 1)
        brushes.push_back(own);
      else if (own.distance < brushes.back().distance)
        brushes.back() = own;
    }
    return brushes;
  }

 private:
  void find_in_block(int first, const std::vector<bool>& changed, std::vector<Brush>& near) const {
    const int last = std::min(first + kBlock, frames_);
    const float radius = spacing_.radius + spacing_.margin;
    std::vector<std::pair<Eigen::AlignedBox2f, int>> boxes(trails_.size());
    for (int trail = 0; trail < std::ssize(trails_); ++trail) {
      auto& [box, index] = boxes[trail];
      index = trail;
      for (int frame = first; frame < last; ++frame) box.extend(trails_[trail].at(frame));
      box.max().array() += radius;
    }
    std::ranges::sort(boxes, {}, [](const auto& entry) { return entry.first.min().x(); });
    for (auto one = boxes.begin(); one != boxes.end(); ++one)
      for (auto other = one + 1; other != boxes.end() && other->first.min().x() <= one->first.max().x(); ++other) {
        const auto [a, b] = std::minmax(one->second, other->second);
        if ((!changed[a] && !changed[b]) || !one->first.intersects(other->first)) continue;
        for (int frame = first; frame < last; ++frame)
          if (const float squared = (trails_[a].at(frame) - trails_[b].at(frame)).squaredNorm();
              squared < square(radius) && spacing_.applies(trails_, a, b, frame))
            near.push_back({a, b, frame, std::sqrt(squared)});
      }
  }

  std::span<const Trail> trails_;
  const Spacing& spacing_;
  int frames_ = 0;
};

}  // namespace

bool Spacing::applies(std::span<const Trail> trails, int a, int b, int frame) const {
  return std::abs(trails[a].level(frame) - trails[b].level(frame)) < kStorey &&
         std::ranges::none_of(
             meetings,
             [&](const Meeting& meeting) {
               return std::minmax(meeting.a, meeting.b) == std::minmax(a, b) &&
                      std::abs(meeting.frame - frame) < kMeetingSeconds * fps &&
                      (trails[a].at(meeting.frame) - trails[b].at(meeting.frame)).norm() < radius + kMeantToBeNear;
             });
}

std::vector<Brush> find_brushes(std::span<const Trail> trails, const Spacing& spacing,
                                const std::vector<bool>& changed) {
  return BrushFinder(trails, spacing).find(changed.empty() ? std::vector<bool>(trails.size(), true) : changed);
}

}  // namespace gambol::detail
