# The functions that Bori runs on an SSH host. They arrive on stdin, so no argument list contains a secret.
# Each output line starts with `bori:`, which distinguishes it from the output of the user's login scripts.
umask 077
home=$HOME/.bori-ssh
run=$home/run
config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
plugin=$config/skills/bori-pet

report() { printf '\nbori:%s %s\n' "$1" "${2-}"; }
fail() { report error "$1"; exit 1; }
owns_plugin() { grep -qF .bori-ssh/run "$plugin/hooks/hooks.json" 2>/dev/null; }
is_installed() { [ -d "$run" ] && owns_plugin; }

probe_host() {
  command -v curl >/dev/null || fail missingCurl
  [ -d "$config" ] || fail missingClaude
  if is_installed; then report installed; fi
  if [ -r "$run/hooks.curl" ] && read -r _ _ pid _ <"$run/hooks.curl" && kill -0 "$pid" 2>/dev/null; then report tunnel; fi
  report run "$run"
  report config "$config"
}

create_run_directory() {
  if [ -e "$plugin" ] && ! owns_plugin; then fail pluginInUse; fi
  mkdir -p "$run" || fail unwritable
}

wait_for_forwarding() { report connected; read -r _; }

# sshd has created the socket $1 if it allows the forwarding.
check_socket() { [ -S "$1" ] || fail forwardingDenied; }

create_plugin_directory() { mkdir -p "$plugin/hooks" "$plugin/.claude-plugin" || fail unwritable; }

# $2 is the content without its final newline. An unchanged file keeps its mtime.
write_plugin_file() {
  [ "$(cat "$plugin/$1" 2>/dev/null)" = "$2" ] || printf '%s\n' "$2" >"$plugin/$1" || fail unwritable
}

remove_installation() {
  if owns_plugin; then
    rm -f "$plugin/.claude-plugin/plugin.json" "$plugin/hooks/hook.sh" "$plugin/hooks/mod.js" "$plugin/hooks/hooks.json" ||
      fail unwritable
    rmdir "$plugin/.claude-plugin" "$plugin/hooks" "$plugin" "$config/skills" 2>/dev/null
  fi
  rm -rf "$home" || fail unwritable
}

# sshd never deletes a socket. A later tunnel may own hooks.curl by now.
close_tunnel() {
  rm -f "$socket"
  if [ -r "$run/hooks.curl" ] && read -r _ _ pid _ <"$run/hooks.curl" && [ "$pid" = $$ ]; then rm -f "$run/hooks.curl"; fi
}

# Reports the last $3 lines that match $2 near the end of the transcript of session $1. The first may be incomplete.
report_lines() {
  for file in "$config"/projects/*/"$1".jsonl; do
    tail -c 4000000 "$file" 2>/dev/null | LC_ALL=C grep -E "$2" | LC_ALL=C grep -v '"type":"attachment"' |
      tail -n "$3" | tail -c 500000 | while IFS= read -r line; do report line "$line"; done
  done
  report end
}

# Publishes the socket $1, the proof $2 and the curl options $3. Then answers `turn ID` and `title ID` on stdin from a
# transcript, and an empty line with the registry entries of the running sessions, for which it uses only builtins.
serve_tunnel() {
  socket=$1
  trap close_tunnel EXIT
  trap 'exit 1' HUP INT PIPE TERM
  for file in "$run"/*.sock; do [ "$file" = "$socket" ] || rm -f "$file"; done
  printf '# 1 %s %s\n%s\n' $$ "$2" "$3" >"$run/hooks.curl" || fail unwritable
  report ready
  while read -r query id; do
    case $query in
      turn) report_lines "$id" '^[{]"parentUuid"' 20; continue ;;
      title) report_lines "$id" '^[{]"type":"(ai|custom)-title"' 4; continue ;;
    esac
    [ -d "$run" ] || fail notInstalled
    [ -S "$socket" ] || fail replaced
    for file in "$config"/sessions/*.json; do
      pid=${file##*/}
      pid=${pid%.json}
      kill -0 "$pid" 2>/dev/null || continue
      entry=
      while IFS= read -r line || [ -n "$line" ]; do entry=$entry$line; done <"$file"
      report entry "$pid $entry"
    done
    report end
  done
}
