import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import which from 'which'
import { z } from 'zod'
import { UserError } from '../../../common/errors.ts'
import { runProgram } from '../../../platform/child-process.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { ConnectorHealth } from '../../../protocol/connectors.ts'
import { ClaudeProcess } from '../../../session/chat/claude-process.ts'
import { createExitFailure } from '../../../session/chat/failures.ts'
import { createClaudeEnvironment, type LaunchConfig } from '../../../session/chat/launch.ts'
import { connectorMessages } from './messages.ts'
import { redactSecrets } from './secrets.ts'
import { type Connector, type McpServerConfig, serializeMcpConfig } from './store.ts'

/**
 * Claude Code applies its own `MCP_TIMEOUT`, as in the chat. This timeout covers a server that stays `pending` beyond
 * it.
 */
const PROBE_TIMEOUT_MS = 5 * 60_000
/** The timeout for each status reply. The first one includes the startup of `claude`. */
const STATUS_TIMEOUT_MS = 60_000
const POLL_INTERVAL_MS = 100
const RERUN_TIMEOUT_MS = 10_000

/** The fields of the chat's `LaunchConfig` that affect how a server starts. */
type ProbeLaunch = Pick<LaunchConfig, 'program' | 'cwd' | 'env'>

const statusSchema = z.object({
  name: z.string(),
  status: z.string(),
  error: z.string().catch(''),
  tools: z.array(z.object({ name: z.string() })).catch([]),
})
const replySchema = z.object({ mcpServers: z.array(statusSchema) }).catch({ mcpServers: [] })

/** Returns an error message if `server.command` is not on PATH or, when it is a relative path, not in `cwd`. */
export function getMissingProgramError(server: McpServerConfig, cwd: string): string | undefined {
  if ('url' in server || server.command.includes('${')) return undefined
  const command = /[\\/]/.test(server.command) ? resolve(cwd, server.command) : server.command
  const programPath = which.sync(command, { path: server.env.PATH, nothrow: true })
  return programPath ? undefined : connectorMessages.programNotFound({ program: server.command })
}

function summarizeOutput(output: string, server: McpServerConfig): string {
  const lines = redactSecrets(stripVTControlCharacters(output), server).split('\n')
  const relevantLines = lines.filter((line) => line.trim() && !/^\s+at /.test(line))
  return relevantLines.slice(-6).join('\n').slice(-600)
}

async function describeConnectionError(
  server: McpServerConfig,
  error: string,
  { cwd, env }: ProbeLaunch,
): Promise<string> {
  if (/timed? ?out/i.test(error)) return connectorMessages.timeout()
  if ('url' in server) {
    if (/HTTP 40[13]\b|Client Registration/.test(error)) return connectorMessages.unauthorized()
    if (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH/.test(error))
      return connectorMessages.unreachable({ address: new URL(server.url).origin })
  } else {
    const missingProgramError = getMissingProgramError(server, cwd)
    if (missingProgramError) return missingProgramError
    if (/connection closed/i.test(error)) {
      // Claude Code does not report the server's output, so the server is run again to capture it.
      const options = { cwd, env: createClaudeEnvironment({ ...env, ...server.env }), timeoutMs: RERUN_TIMEOUT_MS }
      const result = await runProgram(server.command, server.args, options).catch(() => undefined)
      const output = result && summarizeOutput(result.stderr || String(result.stdout), server)
      if (result) return output ? connectorMessages.exited({ output }) : connectorMessages.notMcp()
    }
  }
  return connectorMessages.failed({ output: summarizeOutput(error, server) })
}

async function toConnectorHealth(
  server: McpServerConfig,
  serverStatus: z.output<typeof statusSchema> | undefined,
  launch: ProbeLaunch,
): Promise<ConnectorHealth> {
  if (serverStatus?.status === 'connected')
    return { state: 'connected', tools: serverStatus.tools.map((tool) => tool.name) }
  if (serverStatus?.status === 'needs-auth') return { state: 'needsSignIn' }
  if (serverStatus?.status === 'failed')
    return { state: 'failed', error: await describeConnectionError(server, serverStatus.error, launch) }
  return {
    state: 'failed',
    error: serverStatus?.status === 'pending' ? connectorMessages.timeout() : connectorMessages.blocked(),
  }
}

export interface ProbeRequest {
  connectors: Connector[]
  signal: AbortSignal
  /** Called once for each connector, as soon as its state is known. */
  report(connector: Connector, health: ConnectorHealth): void
}

/**
 * Connects to `connectors` from a separate `claude` with the chat's working directory and environment, so the result is
 * what the chat would get, sign-ins and proxies included. No message is sent, so it costs no tokens.
 */
export async function probeConnectors(
  paths: Paths,
  launch: ProbeLaunch,
  { connectors, signal, report }: ProbeRequest,
  statusTimeoutMs = STATUS_TIMEOUT_MS,
): Promise<void> {
  const file = join(paths.run, 'connectors', `test-${randomUUID()}.json`)
  writePrivateFile(file, serializeMcpConfig(connectors))
  const args = ['--strict-mcp-config', `--mcp-config=${file}`, '--settings', '{"disableAllHooks":true}']
  const claude = new ClaudeProcess(
    { ...launch, args },
    { mode: 'unsaved' },
    { onMessage: () => {}, requestPermission: async () => ({ choice: 'deny', reason: 'No tool may run here.' }) },
  )
  const pendingConnectors = new Set(connectors)
  const reports: Promise<void>[] = []
  const deadline = Date.now() + PROBE_TIMEOUT_MS
  const stopClaude = (): void => void claude.stop()
  let isUnresponsive = false
  const watchdog = setTimeout(() => {
    isUnresponsive = true
    stopClaude()
  }, statusTimeoutMs)
  signal.addEventListener('abort', stopClaude)
  try {
    while (pendingConnectors.size > 0) {
      const reply = await Promise.race([
        claude.tryRequest({ subtype: 'mcp_status' }),
        claude.exited.then(() => undefined),
      ])
      if (isUnresponsive) throw new UserError(connectorMessages.unresponsive({ seconds: statusTimeoutMs / 1000 }))
      if (!reply) throw new UserError(createExitFailure(await claude.exited, false).text)
      watchdog.refresh()
      const { mcpServers } = replySchema.parse(reply)
      for (const connector of pendingConnectors) {
        const serverStatus = mcpServers.find(({ name }) => name === connector.name)
        if (serverStatus?.status === 'pending' && Date.now() < deadline) continue
        pendingConnectors.delete(connector)
        reports.push(
          toConnectorHealth(connector.server, serverStatus, launch).then((health) => report(connector, health)),
        )
      }
      if (pendingConnectors.size > 0) await sleep(POLL_INTERVAL_MS)
    }
  } finally {
    clearTimeout(watchdog)
    signal.removeEventListener('abort', stopClaude)
    await Promise.all([claude.stop(), ...reports])
    rmSync(file, { force: true })
  }
}
