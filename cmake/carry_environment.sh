#!/usr/bin/env bash
# carry_environment.sh ENVIRONMENT COPY LICENCES PROGRAM...
# Copies the part of a conda environment that warpwalk needs to run: the programs' libraries, the compilers and the
# fonts. Each package that gives a file has its licence put in the folder LICENCES.
set -euo pipefail
umask 022

copy=$2 licences=$3 programs=("${@:4}")
cd -P "$1"
host=x86_64-conda-linux-gnu

compilers_and_fonts() {
  local folders=(bin/{clang-22,crt,cudafe++,fatbinary,nvcc,nvcc.profile,nvdisasm,nvlink,ptxas} nvvm/{bin,libdevice} targets
    bin/"$host"-{addr2line,as,g++,gcc,ld,objdump} lib/clang/22/include lib/gcc libexec/gcc "$host"/{bin,lib} "$host"/sysroot/{lib,lib64}
    "$host"/sysroot/usr/{include,lib,lib64} fonts/{IBMPlexSans,SourceCodePro}-*)
  # The specs file only adds this environment's path to every program. The rest is large and never used.
  find "${folders[@]}" -regextype posix-extended -regex \
    ".*/(specs|cc1obj.*|lto1|libnvptxcompiler.*|libnvrtc.*\.alt\..*|lib[a-z]+san\..*|libstdc\+\+(exp)?\.a)|\
.*/(lib64/(locale|gconv)|lib/cmake|[0-9]/plugin)" -prune -o ! -type d -print
}

# libraries_of FILE...: those of this environment, with the links to them.
libraries_of() {
  local library
  # ldd fails on scripts.
  { ldd "$@" 2>/dev/null || true; } | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u |
    xargs realpath --relative-base=. | grep '^lib/' | while read -r library; do
    printf '%s\n' "$library" "${library%%.so*}".so*
  done
}

# Users' programs may link the first two, and SDL2, which Dear ImGui links, loads SDL3 as it starts.
shopt -s nullglob
loaded_later=(lib/lib{atomic,gomp,SDL3}.so*)
files=$(compilers_and_fonts)
mapfile -t tools < <(grep -E '^(bin|libexec|nvvm/bin)/|/libnvrtc' <<<"$files")
files+=$'\n'$(printf '%s\n' "${loaded_later[@]}" && libraries_of "${programs[@]}" "${tools[@]}" "${loaded_later[@]}")

rm -rf "$copy" "$licences"
mkdir -p "$copy" "$licences"
sort -u <<<"$files" | tar -c --hard-dereference --mode=a+rX,go-w -T - | tar -x --no-same-owner -C "$copy"
find "$copy" -xtype l -delete

# field NAME RECORD: a text in conda's record of a package.
field() { sed -nE "s/^ {1,4}\"$1\": \"(.*)\",?\$/\1/p" "$2"; }

grep -lFf <(find "$copy" -type f -printf '"%P"\n') conda-meta/*.json | while read -r record; do
  name=$(field name "$record")
  printf '%s %s: %s\n' "$name" "$(field version "$record")" "$(field license "$record")"
  unpacked=$(field extracted_package_dir "$record")
  if [[ -d $unpacked/info/licenses ]]; then
    cp -rL --no-preserve=mode "$unpacked/info/licenses" "$licences/$name"
  elif [[ ! -d $unpacked ]]; then
    echo "warpwalk: the text of $name's licence is left out, since conda's cache no longer holds the package" >&2
  fi
done >"$licences/packages.txt"
# Some packages, GCC among them, install their licences.
[[ ! -d share/licenses ]] || cp -rL --no-preserve=mode share/licenses/. "$licences"
