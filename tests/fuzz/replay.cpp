// Stands in for libFuzzer's main: runs a target once on each file that is named.
#include <cstdio>
#include <span>

#include "fuzz.hpp"
#include "support/files.hpp"

int main(int count, char** arguments) {
  promise(count > 1, "there are seeds to replay");
  for (const char* file : std::span(arguments + 1, arguments + count)) {
    std::fprintf(stderr, "%s\n", file);
    exercise(assize::read_file(file));
  }
}
