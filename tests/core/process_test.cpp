#include "gambol/core/detail/process.h"

#include <csignal>

#include "support/support.h"

namespace gambol::detail {
namespace {

TEST(Process, ArgumentsArriveUntouched) {
  EXPECT_EQ(run_process({"printf", "%s|", "two words", "$HOME", "*", "é;"}).output, "two words|$HOME|*|é;|");
}

TEST(Process, InputLargerThanAnyPipeComesBack) {
  const std::string input(3'000'000, 'x');
  const ProcessResult result = run_process({"cat"}, input);
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_TRUE(result.output == input);
}

TEST(Process, ReportsTheExitCodeAndLastErrorLine) {
  const ProcessResult result = run_process({"sh", "-c", "echo first >&2; echo last >&2; exit 7"});
  EXPECT_EQ(result.exit_code, 7);
  EXPECT_EQ(result.errors, "first\nlast\n");
  EXPECT_EQ(result.reason(), "last");
  EXPECT_EQ(run_process({"sh", "-c", "kill -TERM $$"}).exit_code, 128 + SIGTERM);
}

TEST(Process, WritingToAProgramThatHasGoneFailsWithoutASignal) {
  Process process({"false"});
  EXPECT_FALSE(process.write(std::string(8'000'000, 'x')));
  EXPECT_EQ(process.finish().reason(), "it ended with code 1");
}

TEST(Process, AMissingProgramIsNamed) {
  EXPECT_TRUE(test::refuses([] { Process({"gambol-no-such-program"}); }, {"gambol-no-such-program", "install"}));
}

TEST(Process, AMonitorStopsTheWait) {
  EXPECT_THROW(static_cast<void>(run_process({"sleep", "600"}, {}, {.should_stop = [] { return true; }})), Cancelled);
}

}  // namespace
}  // namespace gambol::detail
