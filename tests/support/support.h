#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>

namespace gambol::test {

/// The folder of real files: $GAMBOL_CORPUS, else ../shared/data. Empty where neither exists.
std::filesystem::path corpus();
bool in_ci();

/// A new folder that is removed with all in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Whether `action` throws a gambol::Error whose message holds every one of `parts`.
testing::AssertionResult refuses(const std::function<void()>& action, std::initializer_list<std::string> parts);

}  // namespace gambol::test

/// Starts a test that reads real files: without them it is skipped, except in CI, where it fails.
#define REQUIRE_CORPUS()                                                 \
  if (gambol::test::corpus().empty()) {                                  \
    ASSERT_FALSE(gambol::test::in_ci()) << "CI must have the corpus";    \
    GTEST_SKIP() << "no corpus of real files: set GAMBOL_CORPUS to one"; \
  }                                                                      \
  static_assert(true)
