# Shared by the scripts in this folder.

# Build tools and test drivers that are not system packages.
tools="${XDG_CACHE_HOME:-$HOME/.cache}/shadewick-tools"
export PATH="$PATH:$HOME/.cargo/bin"

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

refresh_package_lists() {
  [ -n "${lists_are_fresh:-}" ] || as_root apt-get -qq update
  lists_are_fresh=1
}

install_packages() {
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing with apt-get: ${missing[*]}"
  refresh_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "${missing[@]}"
}
