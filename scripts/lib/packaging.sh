# shellcheck shell=bash
# What scripts/package and scripts/wheel share. From their arguments, [BUILD [OUT]], it sets `build` to a finished
# build, `out` to the folder for the results, and `stage` to an empty temporary folder.
root=$(realpath "$(dirname "$0")/..")
build=$(realpath -m "${1:-$root/build/release}")
out=$(realpath -m "${2:-$root/build/packages}")
cd "$root" || exit
source scripts/lib/packages.sh

if (($# == 0)); then
  need_packages "${BUILD_PACKAGES[@]}"
  cmake --preset release
  cmake --build --preset release
fi
if [[ ! -f $build/CPackConfig.cmake ]]; then
  echo "$build is not a build of Assize. Name one, or name none to build build/release." >&2
  exit 2
fi

umask 022
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The files of the shared libraries that the programs need, apart from glibc's.
libraries_of() {
  ldd "$@" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|pthread|resolv|rt)\.so/ { print $3 }' | sort -u
}

# credit PREFIX LIBRARY... copies the licence of each library's package into an installation, and records where to
# get its source.
credit() {
  local notices=$1/share/doc/assize/third-party package packages
  shift
  packages=$(realpath "$@" /usr/include/boost/dll.hpp | sed 's|^\(/usr\)\?|*|' | xargs -d '\n' dpkg-query -S |
    sed 's/[:,].*//' | sort -u)
  for package in $packages; do
    install -D -m 644 "/usr/share/doc/$package/copyright" "$notices/$package.txt"
    dpkg-query -W -f '${Package}: source package ${source:Package} ${source:Version}\n' \
      "$package:$(dpkg --print-architecture)" >>"$notices/SOURCES"
  done
  # Debian's notices give the longer licences by reference to these.
  cp -rL /usr/share/common-licenses "$notices"
}
