// The wheel's `assize` command. It starts the executable in the Python package, without Python's start-up.
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Several Pythons can share a folder of commands, so the path goes through the record of this version.
#define PROGRAM "assize_judge-@SKBUILD_PROJECT_VERSION@.dist-info/../assize/_native/bin/assize"

// Where installers put packages: in a prefix, with `pip install --target`, and in the unpacked wheel that uv
// can link to.
static const char* const places[] = {"../lib*/*/*-packages/" PROGRAM, "../" PROGRAM, "../../" PROGRAM};

// Finds a file by a pattern that is relative to this command's folder. The program ends soon, so none is
// freed.
static const char* find_beside(const char* relative) {
  char own[PATH_MAX] = "";
  if (readlink("/proc/self/exe", own, sizeof own - 1) < 0) return NULL;
  char pattern[3 * PATH_MAX];
  char* end = pattern;
  for (const char* at = own; at < strrchr(own, '/'); ++at) {
    if (*at != '/') *end++ = '\\';  // so that a folder's name is no pattern
    *end++ = *at;
  }
  snprintf(end, PATH_MAX, "/%s", relative);
  glob_t found;
  return glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathv[0] : NULL;
}

int main(int argc, char** argv) {
  (void)argc;
  // A function judge imports this package, so it runs in this environment even when that is not activated.
  const char* python = find_beside("python3");
  if (python) setenv("ASSIZE_PYTHON", python, 0);

  for (size_t at = 0; at < sizeof places / sizeof *places; ++at) {
    const char* program = find_beside(places[at]);
    if (!program) continue;
    execv(program, argv);
    perror(program);
    return 2;
  }
  fputs(
      "error: this command cannot find its Python package. Install the wheel again, and link to the command "
      "instead of copying it.\n",
      stderr);
  return 2;
}
