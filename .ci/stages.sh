# shellcheck shell=bash
# What the scripts here share.

failed=()

# stage NAME COMMAND...
stage() {
  local start=$SECONDS result=passed
  printf '== %s\n' "$1"
  "${@:2}" || { result=FAILED && failed+=("$1"); }
  printf '== %s %s in %d s (%d s so far)\n' "$1" $result $((SECONDS - start)) $SECONDS
}

# install_debian PACKAGE...
install_debian() {
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] && return
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}
