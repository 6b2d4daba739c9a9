// The wheel's `assize` command. It starts the executable in the Python package, without Python's start-up and
// with the environment and the signals as it got them.
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Where installers put packages, from the folder of commands: in a prefix, and with `pip install --target`.
static const char* const package_folders[] = {"../lib*/*/*-packages", ".."};

// Several Pythons can share a folder of commands, so the way leads through the record of this version.
static const char program[] = "assize_judge-@SKBUILD_PROJECT_VERSION@.dist-info/../assize/_native/bin/assize";

// Writes this file's folder, with each character escaped for glob.
static void own_folder(char pattern[static 2 * PATH_MAX]) {
  char path[PATH_MAX] = "";
  const char* end = readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? strrchr(path, '/') : path;
  for (const char* at = path; at < end; ++at) {
    if (*at != '/') *pattern++ = '\\';
    *pattern++ = *at;
  }
  *pattern = '\0';
}

int main(int argc, char** argv) {
  (void)argc;
  char folder[2 * PATH_MAX];
  own_folder(folder);
  for (size_t at = 0; at < sizeof package_folders / sizeof *package_folders; ++at) {
    char pattern[3 * PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/%s/%s", folder, package_folders[at], program);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) continue;
    execv(found.gl_pathv[0], argv);
    perror(found.gl_pathv[0]);
    return 2;
  }
  fputs(
      "error: this command cannot find its Python package. Install the wheel again, and link to the command "
      "instead of copying it.\n",
      stderr);
  return 2;
}
