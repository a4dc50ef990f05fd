import { execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import { projectClaudePath, type Sandbox } from '../kit/sandbox.ts'

const writeScript = (path: string, command: string) =>
  writeFileSync(path, `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 })

/** Makes `remote` the home of a new user, who also runs its `claude`. Requires root. */
function createRemoteUser(remote: Sandbox): string {
  const user = `bori-test-${randomBytes(4).toString('hex')}`
  execFileSync('/usr/sbin/useradd', ['-r', '-U', '-M', '-d', remote.env.HOME!, '-s', '/bin/sh', '-p', '*', user])
  remote.onClose(() => execFileSync('/usr/sbin/userdel', ['--force', user], { stdio: 'ignore' }))
  // The user may be unable to read the project's directory.
  const claudePath = join(remote.root, 'claude.exe')
  copyFileSync(projectClaudePath, claudePath, constants.COPYFILE_FICLONE)
  remote.env.BORI_CLAUDE = join(remote.root, 'claude-as-user')
  writeScript(remote.env.BORI_CLAUDE, `setpriv --reuid ${user} --regid ${user} --clear-groups ${claudePath}`)
  execFileSync('chown', ['-hR', `${user}:`, remote.root])
  return user
}

/**
 * Serves `remote` with the real `sshd`, one process for each loopback connection. The `ssh` of `local` gets a config
 * with the hosts `devbox`, `no-forwarding`, `no-key` and `unknown-key`, and `inner`, which is `innerRemote` behind the
 * jump host `devbox`.
 */
export async function startSshServer(local: Sandbox, remote: Sandbox, innerRemote: Sandbox) {
  const user = createRemoteUser(remote)
  const innerUser = createRemoteUser(innerRemote)
  const directory = local.createDirectory('ssh')
  for (const name of ['host', 'client'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(directory, name)])
  mkdirSync('/run/sshd', { recursive: true, mode: 0o755 })
  const connections = new Set<{ socket: Socket; freeze(): void }>()
  let isAccepting = true

  async function listen(extraOptions: string[], sandbox = remote, allowedUser = user): Promise<number> {
    const authorizedKeysPath = join(sandbox.root, 'authorized_keys')
    copyFileSync(join(directory, 'client.pub'), authorizedKeysPath)
    chmodSync(authorizedKeysPath, 0o644)
    const options = [
      `HostKey=${join(directory, 'host')}`,
      `AuthorizedKeysFile=${authorizedKeysPath}`,
      `AllowUsers=${allowedUser}`,
      `SetEnv=CLAUDE_CONFIG_DIR=${sandbox.env.CLAUDE_CONFIG_DIR}`,
      'StrictModes=no',
      ...extraOptions,
    ].flatMap((option) => ['-o', option])
    const server = createServer({ noDelay: true }, (socket) => {
      socket.on('error', () => {})
      if (!isAccepting) return void socket.destroy()
      const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', '/dev/null', ...options], {
        env: {},
        stdio: ['pipe', 'pipe', 'ignore'],
      })
      sshd.stdin.on('error', () => {})
      socket.pipe(sshd.stdin)
      sshd.stdout.pipe(socket)
      const endInput = () => sshd.stdin.end()
      const freeze = () => {
        // As after a network change, the server does not learn that the client has left.
        socket.off('close', endInput).unpipe()
        sshd.stdout.unpipe().resume()
      }
      const connection = { socket, freeze }
      connections.add(connection)
      socket.on('close', endInput).on('close', () => connections.delete(connection))
      const exited = once(sshd, 'exit')
      local.onClose(() => {
        socket.destroy()
        endInput()
        return exited
      })
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    local.onClose(() => server.close())
    return (server.address() as AddressInfo).port
  }

  const config = `
Host no-forwarding
  Port ${await listen(['AllowStreamLocalForwarding=no'])}
Host inner
  ProxyJump devbox
  Port ${await listen([], innerRemote, innerUser)}
  User ${innerUser}
Host devbox
  LocalForward ${join(directory, 'user.sock')} ${join(remote.root, 'unused.sock')}
Host no-key
  PubkeyAuthentication no
Host unknown-key
  StrictHostKeyChecking ask
  UserKnownHostsFile /dev/null
Host *
  HostName 127.0.0.1
  Port ${await listen([])}
  User ${user}
  IdentityFile ${join(directory, 'client')}
  IdentitiesOnly yes
  KexAlgorithms curve25519-sha256
  StrictHostKeyChecking accept-new
  UserKnownHostsFile ${join(directory, 'known_hosts')}
  RequestTTY force
  RemoteCommand tmux attach
`
  writeFileSync(join(directory, 'config'), config)
  // `ssh` ignores HOME when it looks for its config.
  writeScript(join(local.createDirectory('bin'), 'ssh'), `/usr/bin/ssh -F ${join(directory, 'config')}`)
  return {
    /** Whether a connection has opened the `LocalForward` of `devbox`. */
    hasUserForwarding: () => existsSync(join(directory, 'user.sock')),
    /** Ends or freezes every connection, and rejects new ones until `restore`. */
    interrupt(kind: 'cut' | 'freeze') {
      isAccepting = false
      for (const { socket, freeze } of connections) kind === 'cut' ? socket.destroy() : freeze()
    },
    restore() {
      isAccepting = true
    },
  }
}
