#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace gambol {

/// What a curve does before its first key and after its last.
enum class Extrapolation { None, Constant, Repeat, Oscillate };

/// `time` brought between `start` and `end`. None is treated as Constant.
[[nodiscard]] double fold_time(double time, double start, double end, Extrapolation before, Extrapolation after);

/// When a curve's keys are, in seconds. Copies share their storage.
class KeyTimes {
 public:
  KeyTimes() = default;
  /// `times` must be finite and rising. They are kept exactly; where they are even, look-up needs no search.
  explicit KeyTimes(std::vector<double> times);
  /// `count` keys, `rate` to the second.
  [[nodiscard]] static KeyTimes even(double start, double rate, std::size_t count);

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] double operator[](std::size_t key) const {
    return listed_ ? (*listed_)[key] : start_ + static_cast<double>(key) / rate_;
  }
  [[nodiscard]] double start() const { return start_; }
  [[nodiscard]] double end() const { return count_ == 0 ? start_ : (*this)[count_ - 1]; }
  /// Keys per second if they are evenly spaced, else 0.
  [[nodiscard]] double rate() const { return rate_; }

  struct Place {
    std::size_t key;  ///< The last key at or before the time.
    float fraction;   ///< Of the way to the next key; 0 on a key and beyond the ends.
  };
  /// A time within a float's rounding of a key is on that key, since files store times as floats.
  [[nodiscard]] Place locate(double time) const;

 private:
  std::shared_ptr<const std::vector<double>> listed_;
  double start_ = 0;
  double rate_ = 0;
  std::size_t count_ = 0;
};

}  // namespace gambol
