#include "gambol/fetch/detail/download.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "gambol/core/text.h"

namespace gambol::detail {
namespace {

// curl's exit codes, from its manual.
constexpr int kCannotWrite = 23;
/// Cut short, an HTTP error, no such local file, an empty reply, a broken connection, too large.
constexpr std::array<int, 6> kFaultsOfOneFile = {18, 22, 37, 52, 56, 63};
/// A failed handshake, an untrusted certificate, no root certificates.
constexpr std::array<int, 3> kFaultsOfTrust = {35, 60, 77};

std::vector<std::string> curl_arguments(const std::string& address, const std::filesystem::path& draft) {
  const std::vector<std::pair<std::string, std::string>> options = {
      {"--proto", "=http,https,file"},
      {"--proto-redir", "=http,https"},
      {"--connect-timeout", "20"},
      {"--speed-limit", "100"},
      {"--speed-time", "30"},
      {"--max-filesize", "50000000"},
      {"--max-time", "600"},
      {"--output", std::filesystem::absolute(draft).string()},
      {"--url", address}};
  std::vector<std::string> arguments = {"curl", "--silent", "--show-error", "--fail", "--location", "--globoff"};
  for (const auto& [option, value] : options) arguments.insert(arguments.end(), {option, value});
  return arguments;
}

std::string escaped(std::string_view text, std::string_view also) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain = byte > ' ' && byte < 0x7F && also.find(letter) == std::string_view::npos;
    result += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return result;
}

}  // namespace

Download::Download(std::string address, const std::filesystem::path& file)
    : address_(std::move(address)), file_(file), curl_(curl_arguments(address_, file_.draft())) {}

std::optional<std::string> Download::wait(const Monitor& monitor) {
  const ProcessResult result = curl_.finish(monitor);
  if (result.exit_code == 0) return std::nullopt;
  std::string reason(trimmed(result.errors.substr(0, result.errors.find('\n'))));  // Advice may follow.
  if (reason.empty()) reason = result.reason();
  if (const auto end = reason.find(") "); reason.starts_with("curl: (") && end != std::string::npos)
    reason.erase(0, end + 2);

  if (std::ranges::count(kFaultsOfOneFile, result.exit_code) > 0) return reason;
  if (result.exit_code == kCannotWrite)
    throw Error({draft().parent_path()}, "a download cannot be written: " + reason, "check the free space");
  throw Error({.place = address_}, "cannot be reached: " + reason,
              std::ranges::count(kFaultsOfTrust, result.exit_code) > 0
                  ? "check the clock and that root certificates (ca-certificates) are installed"
                  : "check that this machine is online and that https_proxy is set if it needs one, or name a mirror "
                    "with --from");
}

std::string to_address(const std::string& given) {
  const std::string scheme = lower_case(given.substr(0, given.find("://")));
  std::string address;
  if (std::error_code ignored; std::filesystem::is_directory(given, ignored))
    address = "file://" + escaped(std::filesystem::absolute(given).generic_string(), "%#?");
  else if (scheme.size() < given.size() && (scheme == "http" || scheme == "https" || scheme == "file"))
    address = escaped(trimmed(given), "");
  else
    throw Error(fmt::format("\"{}\" is neither an address nor a folder", given),
                "begin an address with https://, http:// or file://");
  while (address.ends_with('/')) address.pop_back();
  return address;
}

}  // namespace gambol::detail
