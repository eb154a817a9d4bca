#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "gambol/core/detail/process.h"
#include "gambol/core/files.h"

namespace gambol::detail {

/// One file on its way into a draft. It runs the curl program, because linking libcurl would slow every start.
class Download {
 public:
  Download(std::string address, const std::filesystem::path& file);

  /// Waits. Returns what is wrong if this file did not arrive; a server that cannot be reached is an Error.
  [[nodiscard]] std::optional<std::string> wait(const Monitor& monitor);
  [[nodiscard]] const std::filesystem::path& draft() const { return file_.draft(); }
  /// Gives the draft its name. Without this it is removed.
  void keep() { file_.commit(); }

 private:
  std::string address_;
  AtomicFile file_;
  Process curl_;
};

/// What the user gave, as an address that ends in no slash. A folder on this machine becomes a file address.
[[nodiscard]] std::string to_address(const std::string& given);

}  // namespace gambol::detail
