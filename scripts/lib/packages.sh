# shellcheck shell=bash
# The Debian and Ubuntu packages that the scripts need, and the one way to get them.

# Nothing compiles without these. `pip install` checks for them, and brings CMake and Ninja itself.
COMPILE_PACKAGES=(g++ pkg-config libboost-dev libcli11-dev libcsv-dev libfmt-dev
  libpugixml-dev libre2-dev libsimdjson-dev libspdlog-dev libsqlite3-dev libssl-dev libtomlplusplus-dev
  libutf8proc-dev libjq-dev libarchive-dev libexpat1-dev libzip-dev zlib1g-dev libisal-dev libjs-marked node-diff
  libonig-dev libboost-context-dev libjemalloc-dev)
if [[ -d plugins/openai || -d plugins/anthropic ]]; then
  COMPILE_PACKAGES+=(libcurl4-openssl-dev ca-certificates)
fi
BUILD_PACKAGES=("${COMPILE_PACKAGES[@]}" cmake ninja-build ccache openssh-client)

TEST_PACKAGES=(catch2 python3-pytest python3-jsonschema python3-openpyxl python3-yaml python3-venv openssl git file dpkg-dev zsh fish
  curl python3-pip golang-go shellcheck)
# Ubuntu has the browsers only as snaps, so there the pages' tests run only if both are already installed.
if grep -qsx ID=debian /etc/os-release; then
  TEST_PACKAGES+=(chromium chromium-driver firefox-esr python3-websocket cmark-gfm)
fi

# Prints those of the named packages that are not installed. Without apt it can only list them all, as a notice.
missing_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the next step fails, install your system's equivalents of: $*" >&2
    return
  fi
  local package
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || echo "$package"
  done
}

# Installs those of the named packages that are missing.
need_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# python_tools NAME prints the folder of an environment with scripts/lib/NAME-requirements.txt, which is made once.
python_tools() {
  local wanted=scripts/lib/$1-requirements.txt folder=${XDG_CACHE_HOME:-$HOME/.cache}/assize/$1
  if ! cmp -s "$wanted" "$folder/installed.txt"; then
    need_packages python3-venv &&
      python3 -m venv --clear "$folder" &&
      "$folder/bin/pip" install --quiet -r "$wanted" &&
      cp "$wanted" "$folder/installed.txt" || return
  fi >&2
  echo "$folder"
}
