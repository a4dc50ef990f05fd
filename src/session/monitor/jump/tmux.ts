import type { AncestorProcess, CommandRunner } from './target.ts'

interface TmuxConnection {
  runTmux(...args: string[]): Promise<string | undefined>
  queryRows(...args: string[]): Promise<string[][]>
}

/** Uses the default server if `tmuxVariable`, the value of `$TMUX`, is undefined. */
function connectToTmux(tmuxVariable: string | undefined, run: CommandRunner): TmuxConnection {
  const socket = tmuxVariable?.replace(/,\d+,-?\d+$/, '')
  const runTmux: TmuxConnection['runTmux'] = (...args) => run('tmux', socket ? ['-S', socket, ...args] : args)
  return {
    runTmux,
    queryRows: async (...args) =>
      ((await runTmux(...args)) ?? '').split('\n').flatMap((row) => (row ? [row.split(' ')] : [])),
  }
}

export interface TmuxClient {
  pid: number
  /** The first process of the client's active pane. */
  panePid: number
  /** Undefined unless the option `focus-events` is on. */
  isFocused?: boolean
}

export async function listTmuxClients(tmuxVariable: string | undefined, run: CommandRunner): Promise<TmuxClient[]> {
  const format = '#{client_pid} #{pane_pid} #{focus-events} #{client_flags}'
  const rows = await connectToTmux(tmuxVariable, run).queryRows('list-clients', '-F', format)
  return rows.map(([pid, panePid, focusEvents, flags = '']) => ({
    pid: Number(pid),
    panePid: Number(panePid),
    isFocused: focusEvents === '1' ? flags.split(',').includes('focused') : undefined,
  }))
}

/**
 * Selects the pane that runs one of `ancestors`. Resolves to undefined if there is none. `clientPid` is the attached
 * tmux client, if any.
 */
export async function selectPane(
  ancestors: AncestorProcess[],
  tmuxVariable: string | undefined,
  run: CommandRunner,
): Promise<{ clientPid?: number } | undefined> {
  const { runTmux, queryRows } = connectToTmux(tmuxVariable, run)

  const panes = await queryRows('list-panes', '-a', '-F', '#{pane_pid} #{pane_id} #{session_id}')
  const [, pane, session] = panes.find(([pid]) => ancestors.some((ancestor) => ancestor.pid === Number(pid))) ?? []
  if (!pane) return undefined
  await runTmux('select-window', '-t', pane, ';', 'select-pane', '-t', pane)

  const clients = await queryRows('list-clients', '-F', '#{client_activity} #{session_id} #{client_pid} #{client_name}')
  clients.sort((a, b) => Number(b[0]) - Number(a[0]))
  const [, clientSession, clientPid, name] = clients.find((client) => client[1] === session) ?? clients[0] ?? []
  if (!name) return {}
  if (clientSession !== session) await runTmux('switch-client', '-c', name, '-t', pane)
  return { clientPid: Number(clientPid) }
}
