#include "cli/command.h"
#include "cli/console.h"

int main(int count, char** words) {
  gambol::cli::install_signal_handlers();
  return gambol::cli::run_program(count, words);
}
