#pragma once

#include <map>
#include <string>

namespace gambol::detail {

/// Hands out each name once: a second "arm" becomes "arm_2".
class UniqueNames {
 public:
  [[nodiscard]] std::string claim(const std::string& wanted) {
    std::string name = wanted;
    while (!uses_.emplace(name, 1).second) name = wanted + "_" + std::to_string(++uses_[wanted]);
    return name;
  }

 private:
  std::map<std::string, int> uses_;
};

}  // namespace gambol::detail
