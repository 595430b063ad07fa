#!/usr/bin/env bash
# sources.sh FOLDER: unpacks there the libraries that must be compiled for the page, from Debian's source packages.
# apt checks them against Debian's keyring, and keeps its lists in FOLDER, so the system's own are not touched.
set -euo pipefail

keyring=/usr/share/keyrings/debian-archive-keyring.gpg
if ! command -v dpkg-source >/dev/null || [[ ! -f $keyring ]]; then
  echo "run: the page is built on Debian, or in a Debian container, with the package dpkg-dev" >&2
  exit 1
fi
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | sed -n '\#/debian/$#{p;q}')
[[ -n $mirror ]] || { echo "run: apt's settings name no mirror of Debian" >&2 && exit 1; }

rm -rf "$1"
mkdir -p "$1"/apt/{lists/partial,parts}
cd "$1/apt"
printf "deb-src [signed-by=$keyring] %s %s main\n" "$mirror" trixie "$mirror" forky >sources.list
apt=(apt-get -qq "-oDir::Etc::SourceList=$PWD/sources.list" "-oDir::Etc::SourceParts=$PWD/parts"
  "-oDir::State::Lists=$PWD/lists" "-oDir::Cache=$PWD" "-oAPT::Sandbox::User=$(id -un)")
"${apt[@]}" update
for package in zlib/trixie libpng1.6/trixie giflib/trixie imgui/forky; do
  [[ $package != imgui/* || -z ${PHASEBOX_IMGUI_SOURCE:-} ]] || continue
  "${apt[@]}" source --download-only "$package"
  dpkg-source -q --no-check --no-copy -x "${package%/*}"_*.dsc "../${package%/*}"
done
cd ..
rm -rf apt
