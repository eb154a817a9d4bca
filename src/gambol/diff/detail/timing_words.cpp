#include <fmt/core.h>

#include "gambol/diff/detail/compare_clip.h"
#include "gambol/diff/detail/words.h"

namespace gambol::detail {
namespace {

using Knot = TimeMap::Knot;

constexpr std::size_t kMostPieces = 6;

std::string speed_words(double speed) {
  return fmt::format("{:.{}g} times the speed", speed, std::abs(speed - 1) < 0.01 ? 5 : 3);
}

/// What happened between two knots, or nothing if time runs as it did.
std::string piece_words(const Knot& from, const Knot& to, double frame, double same_time) {
  const double was = to.before - from.before, is = to.after - from.after;
  if (std::abs(was - is) <= same_time) return "";
  if (was < 0.02 * is)
    return fmt::format("the pose at {} s is held {}", time_words(from.before), span_words(from.after, to.after));
  if (is < 1.5 * frame && was > is + 0.5 * frame)
    return fmt::format("{} s cut out at {} s", time_words(was - is), time_words(to.after));
  return fmt::format("{} to {} s now plays {}, at {}", time_words(from.before), time_words(to.before),
                     span_words(from.after, to.after), speed_words(was / is));
}

void add_map_words(const ClipComparison& clip, double same_time, std::vector<std::string>& words) {
  const double frame = 1 / clip.fps_after;
  const TimeMap rough = clip.alignment.map.simplified(0.3 * frame);
  const auto knots = rough.knots();
  const Knot &first = knots.front(), &last = knots.back();
  const double lag = first.after - first.before;
  const bool trimmed_to_start = std::abs(clip.start_after - clip.start_before) <= same_time;
  if (knots.size() <= 2 && std::abs(last.after - last.before - lag) <= same_time) {
    if (std::abs(lag) > same_time)
      words.push_back(fmt::format("shifted {} s {}", time_words(std::abs(lag)), lag > 0 ? "later" : "earlier"));
    else
      words.emplace_back("retimed by less than a frame");
    return;
  }
  const std::string lengths = fmt::format("{} s becomes {} s", time_words(clip.end_before - clip.start_before),
                                          time_words(clip.end_after - clip.start_after));
  if (knots.size() == 2) {
    words.push_back(fmt::format("retimed to {}: {}",
                                speed_words((last.before - first.before) / (last.after - first.after)), lengths));
  } else if (knots.size() <= kMostPieces + 1) {
    words.push_back("retimed: " + lengths);
    for (std::size_t piece = 1; piece < knots.size(); ++piece)
      if (auto text = piece_words(knots[piece - 1], knots[piece], frame, 0.6 * frame); !text.empty())
        words.push_back(std::move(text));
  } else {
    const auto lag_of = [](const Knot& knot) { return std::abs(knot.after - knot.before); };
    const Knot& furthest = *std::ranges::max_element(knots, {}, lag_of);
    words.push_back(fmt::format("retimed along a curve: {}, and what was at {} s is at {} s", lengths,
                                time_words(furthest.before), time_words(furthest.after)));
  }
  if (std::abs(lag) > same_time && !trimmed_to_start)
    words.push_back(fmt::format("shifted to start at {} s", time_words(clip.start_after)));
}

}  // namespace

std::vector<std::string> timing_words(const ClipComparison& clip, bool start_counts, double same_time) {
  std::vector<std::string> words;
  const TimeMap& map = clip.alignment.map;
  if (clip.thinned)
    words.push_back(fmt::format("resampled from {:.4g} to {:.4g} fps", clip.fps_before, clip.fps_after));
  if (!map.empty()) add_map_words(clip, same_time, words);
  const double gained_start = clip.start_before - map.to_before(clip.start_after);
  const double gained_end = map.to_before(clip.end_after) - clip.end_before;
  const auto add_end = [&](double gained, std::string_view where) {
    if (std::abs(gained) <= same_time) return;
    words.push_back(
        fmt::format("{} s {} the {}", time_words(std::abs(gained)), gained > 0 ? "added at" : "trimmed from", where));
  };
  const std::size_t told = words.size();
  if (start_counts || !map.empty()) add_end(gained_start, "start");
  add_end(gained_end, "end");
  if (words.size() > told)
    words.back() += fmt::format(": {} s becomes {} s", time_words(clip.end_before - clip.start_before),
                                time_words(clip.end_after - clip.start_after));
  return words;
}

}  // namespace gambol::detail
