#include "gambol/diff/detail/warp.h"

#include <utility>

namespace gambol::detail {
namespace {

constexpr Eigen::Index kCellsOfAFullTable = 600L * 600;
constexpr int kRadius = 12;  ///< Frames searched on either side of the coarser match.

/// The earlier frames that one later frame may be matched with, and where their cells are stored.
struct Row {
  int first = 0;
  int last = 0;
  std::size_t cells = 0;
};

Signal halved(const Signal& signal) {
  Signal half(signal.rows(), (signal.cols() + 1) / 2);
  for (Eigen::Index frame = 0; frame < half.cols(); ++frame)
    half.col(frame) = 0.5f * (signal.col(2 * frame) + signal.col(std::min(2 * frame + 1, signal.cols() - 1)));
  return half;
}

std::vector<Row> band_round(std::span<const FramePair> coarse, int before, int after) {
  std::vector<Row> rows(after, {.first = before - 1});
  for (const FramePair& pair : coarse)
    for (int frame = std::max(0, 2 * pair.after - kRadius); frame < std::min(after, 2 * pair.after + kRadius);
         ++frame) {
      rows[frame].first = std::min(rows[frame].first, std::max(0, 2 * pair.before - kRadius));
      rows[frame].last = std::max(rows[frame].last, std::min(before - 1, 2 * pair.before + kRadius));
    }
  return rows;
}

/// What a change of speed costs: enough to keep to the clock through a still, and too little to hide a retime.
double cost_of_straying(const Signal& signal) {
  const Eigen::Index steps = signal.cols() - 1;
  if (steps < 1) return 1e-9;
  return 1e-9 + 0.02 * (signal.rightCols(steps) - signal.leftCols(steps)).cwiseAbs().sum() / static_cast<double>(steps);
}

class Table {
 public:
  Table(const Signal& before, const Signal& after, std::vector<Row> rows)
      : before_(before), after_(after), rows_(std::move(rows)) {
    std::size_t cells = 0;
    for (Row& row : rows_) row.cells = std::exchange(cells, cells + row.last - row.first + 1);
    came_from_.resize(cells);
  }

  std::vector<FramePair> match_edit() {
    const double stray = cost_of_straying(before_);
    for (int frame = 0; frame < std::ssize(rows_); ++frame) {
      const Row& row = start_row(frame);
      int cheapest = frame > 0 ? rows_[frame - 1].first : 0, seen = cheapest;
      for (int shown = row.first; shown <= row.last; ++shown) {
        for (; seen <= shown; ++seen)
          if (above(frame, seen) <= above(frame, cheapest)) cheapest = seen;
        const double steady = above(frame, shown - 1), other = above(frame, cheapest) + stray;
        came_from(frame, shown) = steady <= other ? shown - 1 : cheapest;
        totals_.push_back(cost(frame, shown) + (frame == 0 ? 0 : std::min(steady, other)));
      }
    }
    std::vector<FramePair> path(rows_.size());
    int shown = rows_.back().first + static_cast<int>(std::ranges::min_element(totals_) - totals_.begin());
    for (int frame = static_cast<int>(rows_.size()) - 1; frame >= 0; --frame) {
      path[frame] = {shown, frame};
      if (frame > 0) shown = std::clamp(came_from(frame, shown), rows_[frame - 1].first, rows_[frame - 1].last);
    }
    return path;
  }

  std::vector<FramePair> match_whole() {
    enum Step { kBoth, kAfter, kBefore };
    const double stray = cost_of_straying(before_);
    for (int frame = 0; frame < std::ssize(rows_); ++frame) {
      const Row& row = start_row(frame);
      for (int shown = row.first; shown <= row.last; ++shown) {
        const double here = cost(frame, shown);
        const std::array ways = {above(frame, shown - 1) + here, above(frame, shown) + stray,
                                 (shown > row.first ? totals_.back() : HUGE_VAL) + stray};
        const auto* const best = std::ranges::min_element(ways);
        came_from(frame, shown) = static_cast<int>(best - ways.data());
        totals_.push_back(here + (frame == 0 && shown == 0 ? 0 : *best));
      }
    }
    std::vector<FramePair> path = {{rows_.back().last, static_cast<int>(rows_.size()) - 1}};
    while (path.back().before > 0 || path.back().after > 0) {
      const auto [shown, frame] = path.back();
      int step = came_from(frame, shown);
      if (frame == 0 || shown == 0) step = frame == 0 ? kBefore : kAfter;
      const int earlier = frame - (step == kBefore ? 0 : 1);
      path.push_back(
          {std::clamp(shown - (step == kAfter ? 0 : 1), rows_[earlier].first, rows_[earlier].last), earlier});
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  const Row& start_row(int frame) {
    std::swap(totals_, totals_above_);
    totals_.clear();
    return rows_[frame];
  }
  [[nodiscard]] double cost(int frame, int shown) const { return (after_.col(frame) - before_.col(shown)).lpNorm<1>(); }
  [[nodiscard]] double above(int frame, int shown) const {
    if (frame == 0 || shown < rows_[frame - 1].first || shown > rows_[frame - 1].last) return HUGE_VAL;
    return totals_above_[shown - rows_[frame - 1].first];
  }
  int& came_from(int frame, int shown) { return came_from_[rows_[frame].cells + shown - rows_[frame].first]; }

  const Signal& before_;
  const Signal& after_;
  std::vector<Row> rows_;
  std::vector<int> came_from_;
  std::vector<double> totals_, totals_above_;
};

}  // namespace

std::vector<FramePair> warp(const Signal& before, const Signal& after, Warp kind, const Monitor& monitor) {
  const auto early = static_cast<int>(before.cols()), late = static_cast<int>(after.cols());
  std::vector<Row> rows = before.cols() * after.cols() <= kCellsOfAFullTable
                              ? std::vector<Row>(late, {.last = early - 1})
                              : band_round(warp(halved(before), halved(after), kind, monitor), early, late);
  if (monitor.should_stop && monitor.should_stop()) throw Cancelled();
  Table table(before, after, std::move(rows));
  return kind == Warp::Edit ? table.match_edit() : table.match_whole();
}

}  // namespace gambol::detail
