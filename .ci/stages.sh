# shellcheck shell=bash
# What the scripts here share.

failed=()
lint=$PWD/.conda/lint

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

install_clang_tools() {
  [[ -x $lint/bin/clang-tidy ]] || micromamba create -q -y -p "$lint" -c conda-forge clang-tools=22 clang=22
}
