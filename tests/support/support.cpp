#include "support/support.h"

#include <cstdlib>
#include <random>

#include "gambol/core/error.h"

namespace gambol::test {

namespace fs = std::filesystem;

fs::path corpus() {
  const char* given = std::getenv("GAMBOL_CORPUS");
  const fs::path folder = given != nullptr ? given : "../shared/data";
  return fs::is_directory(folder) ? fs::absolute(folder) : fs::path();
}

bool in_ci() { return std::getenv("CI") != nullptr; }

Scratch::Scratch() : path_(fs::temp_directory_path() / ("gambol-test-" + std::to_string(std::random_device()()))) {
  fs::create_directories(path_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

testing::AssertionResult refuses(const std::function<void()>& action, std::initializer_list<std::string> parts) {
  try {
    action();
  } catch (const Error& error) {
    for (const std::string& part : parts)
      if (std::string_view(error.what()).find(part) == std::string_view::npos)
        return testing::AssertionFailure() << "\"" << error.what() << "\" lacks \"" << part << "\"";
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was refused";
}

}  // namespace gambol::test
