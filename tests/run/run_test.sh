#!/usr/bin/env bash
# Tests ./run against stand-ins for micromamba, its download page and the toolchain.
set -euo pipefail

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT
checkout="$scratch/my class"
mkdir "$checkout" "$scratch/tools" "$scratch/releases"
cp "$1" "$checkout/run"
echo 'dependencies: [a]' >"$checkout/environment.yml"

# A PATH with the basics and no package manager.
for tool in bash cat chmod curl dirname mkdir mv readlink rm sed sha256sum shasum uname xcode-select; do
  if path=$(command -v $tool); then ln -s "$path" "$scratch/tools/"; fi
done

cat >"$scratch/micromamba" <<'END'
#!/usr/bin/env bash
echo installing >>"$LOG"
echo 'chatter on standard output'
[[ ! -e $LOG.offline ]] || exit 1
mkdir -p "$4/bin" "$4/lib/gcc/target/1"
echo "-rpath $4/lib -L $4/lib" >"$4/lib/gcc/target/1/specs"
cat >"$4/bin/cmake" <<'CMAKE'
#!/usr/bin/env bash
mkdir -p build/release && : >build/release/build.ninja
printf '%s\n' '#!/usr/bin/env bash' 'printf "<%s>" "$PWD" "$@"; exit 7' >build/release/phasebox
chmod +x build/release/phasebox
CMAKE
printf '%s\n' '#!/usr/bin/env bash' 'echo "ninja: no work to do."; [[ ! -e $LOG.broken ]]' >"$4/bin/ninja"
chmod +x "$4"/bin/*
END
for platform in linux-64 linux-aarch64 osx-64 osx-arm64; do
  cp "$scratch/micromamba" "$scratch/releases/micromamba-$platform"
  echo damaged >"$scratch/releases/micromamba-$platform.sha256"
done

# start [NAME=VALUE] sets $status, $out, $err and $installs.
start() {
  status=0
  (cd "$scratch/tools" && env -i PATH="$scratch/tools" LOG="$scratch/log" \
    PHASEBOX_MICROMAMBA_URL="file://$scratch/releases" "$@" "$checkout/run" check 'a b.toml') \
    </dev/null >"$scratch/out" 2>"$scratch/err" || status=$?
  out=$(<"$scratch/out")
  err=$(<"$scratch/err")
  installs=$(grep -c . "$scratch/log" || true)
}

# expect WHAT ACTUAL PATTERN
expect() {
  # shellcheck disable=SC2053
  [[ $2 == $3 ]] && return
  printf 'FAILED: %s\n  expected: %s\n  got: %s\n%s\n' "$1" "$3" "$2" "$err"
  exit 1
}

: >"$scratch/log"
start
expect 'with no manager, one line says what to install' "$status $(grep -c . <<<"$err") $err" '1 1 *install micromamba*'

mkdir "$scratch/mac"
printf '%s\n' '#!/usr/bin/env bash' 'echo Darwin' >"$scratch/mac/uname"
printf '%s\n' '#!/usr/bin/env bash' 'exit 2' >"$scratch/mac/xcode-select"
chmod +x "$scratch"/mac/*
start PHASEBOX_FETCH_MICROMAMBA=yes PATH="$scratch/mac:$scratch/tools"
expect "a Mac is asked for Apple's tools before any download" "$status $(ls "$checkout/.conda") $err" '1  *xcode-select --install*'

start PHASEBOX_FETCH_MICROMAMBA=yes
expect 'a damaged download is not run' "$status $installs $err" '1 0 *damaged*'

for file in "$scratch"/releases/*.sha256; do
  (sha256sum 2>/dev/null || shasum -a 256) <"$scratch/micromamba" >"$file"
done
: >"$scratch/log.offline"
start PHASEBOX_FETCH_MICROMAMBA=yes
expect 'a failed install says so' "$status $installs $err" '1 1 *could not install*'

rm "$scratch/log.offline"
start
expect 'arguments, folder, output and status pass through' "$status $installs $out" "7 2 <$scratch/tools><check><a b.toml>"
expect "GCC's specs quote the space" "$(<"$checkout/.conda/env/lib/gcc/target/1/specs")" '-rpath *my\\ class* -L *my\\ class*'

start
expect 'a later start installs nothing and is silent' "$status $installs <$err>" '7 2 <>'

echo 'dependencies: [a, b]' >"$checkout/environment.yml"
start
expect 'a new list of packages is installed' "$status $installs" '7 3'

mv "$checkout" "$scratch/moved"
checkout=$scratch/moved
start
expect 'a moved checkout gets a new environment' "$status $installs" '7 4'

: >"$scratch/log.broken"
start
expect 'after a failed build the old program is not run' "$status <$out> $err" '1 <> *build failed*'
