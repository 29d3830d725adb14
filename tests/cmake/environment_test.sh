#!/usr/bin/env bash
# How ./run installs its environment, with a stand-in for micromamba.
set -uo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

# Only these programs are on the path, so a real installer is never found.
mkdir "$scratch/bin"
for program in flock mkdir rm sed sha256sum touch; do ln -s "$(type -P $program)" "$scratch/bin"; done
printf '%s\n' 'channels:' '  - conda-forge' 'dependencies:' '  - fmt=12  # A comment.' '  - ninja' >"$scratch/env.yml"

# set_up VARIABLE=VALUE...: leaves the status in $status, and the two streams in $output and $messages.
set_up() {
  # shellcheck disable=SC2016
  output=$(env -i PATH="$scratch/bin" HOME="$scratch" "$@" "$BASH" -c \
    'source cmake/environment.sh; environment_for "$HOME/env.yml"' 2>"$scratch/messages" </dev/null)
  status=$?
  messages=$(<"$scratch/messages")
}

# expect WHAT ACTUAL PATTERN
expect() {
  # shellcheck disable=SC2053
  [[ $2 == $3 ]] && return
  printf '%s: got "%s", expected "%s"\n' "$1" "$2" "$3"
  failures=$((failures + 1))
}

set_up
expect "no installer" "$status $messages" "2 *micro.mamba.pm/install.sh*"

cat >"$scratch/bin/mamba" <<'END'
#!/bin/sh
echo "called with $*"
mkdir "$4"
exit "${INSTALLER_STATUS:-0}"
END
chmod +x "$scratch/bin/mamba"

set_up INSTALLER_STATUS=1
expect "a failed installation" "$status $messages" "2 *the installation failed*"

set_up
first=$output
expect "the retry" "$status $messages" "0 *called with create * --channel conda-forge fmt=12 ninja"
expect "standard output" "$output" "$scratch/.cache/warpwalk/environment-????????????"

set_up INSTALLER_STATUS=1
expect "a second run" "$status $output $messages" "0 $first "

echo '  - zstd' >>"$scratch/env.yml"
set_up
expect "a changed file" "$status $messages" "0 *called with * ninja zstd"
expect "the old environment" "$(ls -A "$first")" ".complete"

set_up XDG_CACHE_HOME="$scratch/fast"
expect "another cache" "$output" "$scratch/fast/warpwalk/environment-*"

set_up WARPWALK_ENVIRONMENTS="$scratch/with space"
expect "a path with spaces" "$status $messages" "2 *no spaces*"

exit $((failures > 0))
