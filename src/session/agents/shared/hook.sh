# Bori's hook. `bori disconnect` removes it. It records the session's state for Bori, and never answers the agent.
# Sourced with $0 set to this file's path, and $1 to the state.

exec >/dev/null 2>&1
payload=$(head -c 2048; cat >/dev/null)
id=${payload#*\"session_id\":\"}
id=${id%%\"*}
case $id in '' | *[!A-Za-z0-9_-]*) exit 0 ;; esac
file=${0%/*}/sessions/$id

# Gemini CLI records nowhere that a run is not interactive, so its streams and arguments are tested when it starts.
is_headless() {
  if [ -r "/proc/$PPID/cmdline" ]; then
    [ ! -c "/proc/$PPID/fd/0" ] || [ ! -c "/proc/$PPID/fd/1" ] || [ "/proc/$PPID/fd/0" -ef /dev/null ] ||
      grep -qzxE -e '(-p|--prompt)(=.*)?' "/proc/$PPID/cmdline"
  else
    # ps joins the arguments, so only the options that precede the text of a prompt are tested.
    ps -ww -o tty=,args= -p "$PPID" | grep -qE '^[?]|gemini[^ ]*( (-m|--model|-o|--output-format|--approval-mode) [^ ]+| -[^ i]+)* (-p|--prompt)[ =]'
  fi
}
mode=
if [ "$1" = opened ]; then
  if is_headless; then mode=headless; fi
elif [ -r "$file" ]; then
  { read -r _; read -r _; read -r _; read -r _; read -r _; read -r _; read -r mode; } <"$file"
fi

umask 077
printf '1\n%s\n%s\n%s\n%s\n%s\n%s\n%s\n' "$1" "$PPID" "$$" "${WINDOWID-}" "${TMUX-}" "$mode" "$PWD" >"$file"
exit 0
