# Bori's hook for Claude Code. `bori disconnect` removes it.
# Sourced with $bori_run set to Bori's run directory, and $bori_wait to the timeout in seconds.
# Prints a complete decision or nothing. On any failure it exits 0, and the terminal prompts.

[ "${BORI_OWN-}" = 1 ] && exit 0
# curl on Windows cannot open every Unicode path, so it is given a bare file name.
cd "$bori_run" && read -r _ format host proof <hooks.curl || exit 0
[ "$format" = 1 ] && [ -n "$proof" ] || exit 0
# On Windows the host listens on a port, which is its own only while it keeps others from opening hooks.alive.
case ${OSTYPE-} in msys* | cygwin*) [ -e hooks.alive ] && ! true <hooks.alive ;; *) kill -0 "$host" ;; esac || exit 0
# On Linux, exit at once if the host is suspended, as after Ctrl-Z.
if [ -r "/proc/$host/stat" ] && read -r stat <"/proc/$host/stat"; then
  case $stat in *") T "*) exit 0 ;; esac
fi
# The host holds only a terminal's requests. Any other entrypoint blocks on its hook.
case ${CLAUDE_CODE_ENTRYPOINT:-cli} in cli) ;; *) bori_wait=2 ;; esac

# While it holds a request the host sends spaces as a heartbeat; without them the speed limit ends curl.
# -q comes first, to keep the user's .curlrc out. The address and the secret are in the file, not in the arguments.
reply=$(curl -q --config hooks.curl --silent --fail --noproxy '*' --connect-timeout 0.5 --max-time "$bori_wait" \
  --speed-limit 1 --speed-time 2 \
  --header 'Expect:' \
  --header "Bori-Pid: ${CLAUDE_PID-}" \
  --header "Bori-Entrypoint: ${CLAUDE_CODE_ENTRYPOINT-}" \
  --header "Bori-Tmux: ${TMUX-}" \
  --header "Bori-Window: ${WINDOWID-}" \
  --data-binary @-) || exit 0

# The proof is never sent, so only the host that wrote the file can begin a reply with it.
case $reply in "$proof{"*"}") printf '%s\n' "${reply#"$proof"}" ;; esac
exit 0
