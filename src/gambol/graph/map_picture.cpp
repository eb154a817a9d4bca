#include "gambol/graph/map_picture.h"

#include <mutex>

#include "gambol/graph/detail/transition_map.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

constexpr int kLeftMargin = 190, kTopMargin = 64, kRim = 16, kStrip = 8;
constexpr float kBlackAt = 0.4f;  // Metres.
constexpr float kSpareUnder = 0.08f;
constexpr Colour kPaper = {24, 26, 30}, kInk = {215, 218, 224}, kChosen = {20, 110, 255}, kSpare = {235, 60, 50};
constexpr Colour kLost = {120, 20, 30}, kUnlabelled = {90, 90, 96}, kOwnLabel = {60, 200, 210};
constexpr std::array<Colour, 4> kLabelColours = {{{190, 190, 200}, {240, 160, 50}, {90, 200, 90}, {200, 100, 230}}};

Colour strip_colour(const MotionGraph& graph, int frame) {
  const LibraryFrame& own = graph.library().frames[frame];
  if (!graph.is_kept(frame)) return kLost;
  if (own.labels >> kLabelColours.size() != 0) return kOwnLabel;
  for (int label = 0; label < std::ssize(kLabelColours); ++label)
    if (own.has(label)) return kLabelColours[label];
  return kUnlabelled;
}

class MapPainter {
 public:
  MapPainter(const MotionGraph& graph, int side)
      : graph_(graph),
        map_(graph.library()),
        zoom_(std::min(static_cast<float>(side) / static_cast<float>(map_.size()), 8.0f)),
        side_(static_cast<int>(zoom_ * static_cast<float>(map_.size()))),
        picture_(kLeftMargin + std::max(side_, 640) + kRim, kTopMargin + side_ + kRim, kPaper) {}

  Picture paint() && {
    paint_distances();
    paint_clips();
    paint_dots();
    paint_legend();
    return std::move(picture_);
  }

 private:
  [[nodiscard]] int frame_at(int pixel) const {
    return std::min(static_cast<int>((pixel + 0.5f) / zoom_), map_.size() - 1);
  }

  void paint_distances() {
    detail::for_each_in_parallel(side_, [&](std::size_t index) {
      const int row = static_cast<int>(index), frame = frame_at(row);
      for (int column = 0; column < side_; ++column) {
        const float likeness = 1 - std::min(map_.distance(frame, frame_at(column)) / kBlackAt, 1.0f);
        picture_.set(kLeftMargin + column, kTopMargin + row, mix({0, 0, 0}, {255, 255, 255}, likeness));
      }
      for (int across = 3; across < 3 + kStrip; ++across) {
        picture_.set(kLeftMargin - across, kTopMargin + row, strip_colour(graph_, frame));
        picture_.set(kLeftMargin + row, kTopMargin - across, strip_colour(graph_, frame));
      }
    });
  }

  void paint_clips() {
    constexpr float kTextSize = 11;
    float free_from = 0;
    for (const LibraryClip& clip : graph_.library().clips) {
      const float at = zoom_ * static_cast<float>(clip.first);
      if (clip.mirrored || at < free_from) continue;
      free_from = at + kTextSize;
      const Colour rule = {255, 210, 120, 70};
      picture_.rectangle(kLeftMargin, kTopMargin + at, static_cast<float>(side_), 1, rule);
      picture_.rectangle(kLeftMargin + at, kTopMargin, 1, static_cast<float>(side_), rule);
      std::string name = clip.name;
      while (Picture::text_width(name, kTextSize) > kLeftMargin - 2 * kStrip - 4) name.pop_back();
      picture_.text(kLeftMargin - 2 * kStrip - Picture::text_width(name, kTextSize), kTopMargin + at, name, kInk,
                    kTextSize);
    }
  }

  void dot(int row, int column, Colour colour, float radius) {
    picture_.disc(kLeftMargin + zoom_ * (column + 0.5f), kTopMargin + zoom_ * (row + 0.5f), radius, colour);
  }

  void paint_dots() {
    const float radius = std::clamp(1.5f * zoom_, 1.0f, 5.0f);
    // On a large map the spare minima would be all that shows.
    if (zoom_ >= 0.5f) {
      std::mutex guard;
      std::vector<std::pair<int, int>> spare;
      map_.find_minima(kSpareUnder, [&](std::span<const detail::TransitionMap::Minimum> minima) {
        const std::scoped_lock lock(guard);
        for (const auto& minimum : minima) spare.insert(spare.end(), {{minimum.a, minimum.b}, {minimum.b, minimum.a}});
      });
      std::ranges::sort(spare);
      for (const auto& [row, column] : spare) dot(row, column, kSpare, 0.7f * radius);
    }
    for (const Transition& transition : graph_.transitions()) dot(transition.from, transition.to - 1, kChosen, radius);
  }

  void paint_legend() {
    picture_.text(kLeftMargin, 8,
                  "From row to column. White: alike. Each clip is followed by its mirror image, if any.", kInk, 13);
    std::vector<std::pair<std::string, Colour>> keys = {{"transition", kChosen}, {"other minimum", kSpare}};
    for (std::size_t label = 0; label < kLabelColours.size(); ++label)
      keys.emplace_back(graph_.library().labels[label], kLabelColours[label]);
    keys.insert(keys.end(), {{"your label", kOwnLabel}, {"dropped", kLost}});
    float left = kLeftMargin;
    for (const auto& [name, colour] : keys) {
      picture_.disc(left + 5, 37, 5, colour);
      picture_.text(left + 14, 30, name, kInk, 13);
      left += Picture::text_width(name, 13) + 28;
    }
  }

  const MotionGraph& graph_;
  detail::TransitionMap map_;
  float zoom_;
  int side_;
  Picture picture_;
};

}  // namespace

Picture draw_transition_map(const MotionGraph& graph, int side) {
  if (side < 1 || side > 16000) throw Error("the map's side is " + std::to_string(side), "give 1 to 16000 pixels");
  return MapPainter(graph, side).paint();
}

}  // namespace gambol
