export const sshCatalog = {
  checks: {
    online: '{host} is connected.',
    ready: '{host} is set up, and connects when Bori starts.',
    offline: '{host} accepts the login, but has no tunnel to Bori.',
    notInstalled: 'Bori’s plugin is missing on {host}.',
    reconnect: 'Run `bori connect --ssh {host}`.',
  },
  commands: {
    option: 'do this for Claude Code on an SSH host',
    connected:
      'Connected {host}. Its Claude Code sessions appear while Bori runs. In those already open, type /reload-plugins.',
    disconnected: 'Disconnected {host}, and removed Bori’s files from it.',
  },
  errors: {
    invalidHost: '“{host}” is not an SSH host. Use a name or user@name, and put a port or options in ~/.ssh/config.',
    missingSsh: '`ssh` is not on PATH. Install OpenSSH to reach {host}.',
    loginPrompt:
      '{host} needs a password, passphrase or code, or refused your key. Bori cannot answer a prompt: set up a key with `ssh-copy-id {host}`, and load it with `ssh-add`.',
    unknownHostKey: 'The host key of {host} is new or has changed. Run `ssh {host}` in a terminal and check it.',
    unreachable: 'Bori cannot reach {host} ({cause}). Check that `ssh {host}` works.',
    connectionLost: '{host} stopped answering. Check the network.',
    forwardingDenied:
      '{host} forbids socket forwarding. Its sshd_config must allow AllowStreamLocalForwarding and AllowTcpForwarding, and your key must not be restricted.',
    missingCurl: '{host} has no `curl`. Install it there.',
    missingClaude: '{host} has no Claude Code folder. Run `claude` there once.',
    pluginInUse: '{host} already has a bori-pet plugin of its own. Run `bori disconnect` there first.',
    unwritable: 'Bori cannot change ~/.bori-ssh or Claude Code’s skills folder on {host}. Make them writable.',
    unsupportedHome: 'ssh cannot forward a socket to “{cause}” on {host}. Use an account with a plainer home path.',
    notInstalled: 'Bori’s plugin was removed from {host}. Connect it again.',
    replaced: 'Another Bori connected to {host}. Connect it again to take it back.',
    notRemoved:
      'Bori no longer connects to {host}, but could not remove its files there. {cause} Then run `bori disconnect --ssh {host}`.',
  },
  settings: {
    title: 'SSH hosts',
    hint: 'See and answer Claude Code on another computer. Uses your ssh and its config; the login must need no prompt.',
    connect: 'Connect',
    disconnect: 'Disconnect',
    retry: 'Try again',
    online: 'Connected',
    connecting: 'Connecting…',
    connected: 'Connected {host}. In its open sessions, type /reload-plugins.',
    disconnected: 'Disconnected {host}.',
  },
}
