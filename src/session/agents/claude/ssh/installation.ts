import { randomBytes } from 'node:crypto'
import { getErrorMessage, UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { HookPlugin } from '../hooks/plugin.ts'
import { createSshError, formatCall, runRemoteCalls } from './client.ts'
import { listHosts, setHostListed, validateHost } from './host-list.ts'

const messages = getMessages('ssh', 'errors')

/** The host chooses this path, and it becomes part of `ssh -R`, which interprets these characters. */
const SAFE_RUN_DIRECTORY = /^\/[^\p{Cc}:%$\\[\]]+$/u
/** A local socket path that cannot exist, for a forwarding that is only a test. */
const UNUSED_TARGET = '/dev/null/bori'

export interface RemoteInstallation {
  /** Paths on the host. */
  run: string
  claudeConfig: string
  isInstalled: boolean
  hasTunnel: boolean
}

export async function probeHost(host: string, extraCalls: string[] = []): Promise<RemoteInstallation> {
  const reports = await runRemoteCalls(host, ['probe_host', ...extraCalls])
  return parseProbe(host, reports)
}

export function parseProbe(host: string, reports: Map<string, string>): RemoteInstallation {
  const run = reports.get('run') ?? ''
  if (!SAFE_RUN_DIRECTORY.test(run)) throw createSshError('unsupportedHome', host, run)
  const claudeConfig = reports.get('config') ?? ''
  return { run, claudeConfig, isInstalled: reports.has('installed'), hasTunnel: reports.has('tunnel') }
}

/** Each connection has a new name, since a socket that outlives its connection blocks the next forwarding. */
export const createSocketPath = ({ run }: RemoteInstallation): string => `${run}/${randomBytes(4).toString('hex')}.sock`

export function formatPluginWrites(installation: RemoteInstallation): string[] {
  return new HookPlugin(installation, () => 'sh')
    .listFiles()
    .map(([name, content]) => formatCall('write_plugin_file', name.replaceAll('\\', '/'), content.trimEnd()))
}

/** Tests the login and the forwarding, installs the plugin on `host`, and lists it. A running pet then opens the tunnel. */
export async function connectHost(home: string, host: string): Promise<void> {
  // An unreadable list must fail before the host is changed.
  listHosts(home)
  const installation = await probeHost(host, ['create_run_directory'])
  // A starting tunnel deletes every other `.sock`.
  const socket = `${createSocketPath(installation)}~`
  const calls = [formatCall('check_socket', socket), formatCall('rm', '-f', socket), 'create_plugin_directory']
  try {
    await runRemoteCalls(host, [...calls, ...formatPluginWrites(installation)], `${socket}:${UNUSED_TARGET}`)
  } catch (error) {
    if (!installation.isInstalled) await runRemoteCalls(host, ['remove_installation']).catch(() => {})
    throw error
  }
  setHostListed(home, host, true)
}

/** Unlists `host` even if it is unreachable. A later call, also for an unlisted host, removes the files. */
export async function disconnectHost(home: string, host: string): Promise<void> {
  validateHost(host)
  setHostListed(home, host, false)
  try {
    await runRemoteCalls(host, ['remove_installation'])
  } catch (error) {
    throw new UserError(messages.notRemoved({ host, cause: getErrorMessage(error) }))
  }
}
