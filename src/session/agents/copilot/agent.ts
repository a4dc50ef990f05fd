import { statSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { getMessages } from '../../../common/localization.ts'
import { listDirectory } from '../../../platform/directory.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { Agent, AgentContext } from '../agent.ts'
import { isAgentRunning } from '../shared/agent-process.ts'
import { objectSchema, parseJsonOrUndefined } from '../shared/fields.ts'
import { FileIntegration, getAgentDataDirectory } from '../shared/integration.ts'
import { createPluginAgent } from '../shared/plugin-agent.ts'
import { PluginInstallation } from '../shared/plugin-installation.ts'
import { isHeadlessProcess } from '../shared/process-search.ts'
import type { ProcessReport } from '../shared/status.ts'
import { copilotDescriptor as descriptor } from './descriptor.ts'
import extensionSource from './extension.js?raw'
import { parseRequest } from './requests.ts'
import { createStore, getSessionsDirectory, readWorkspace } from './store.ts'

const messages = getMessages('agents', 'copilot')

/** Reads the `inuse.PID.lock` of a session's process. A killed process leaves its file behind. */
function readLock(sessionDirectory: string): ProcessReport | undefined {
  const names = listDirectory(sessionDirectory)
  const reports = names.flatMap((name): ProcessReport[] => {
    const pid = Number(/^inuse\.(\d+)\.lock$/.exec(name)?.[1])
    const at = pid && statSync(join(sessionDirectory, name), { throwIfNoEntry: false })?.mtimeMs
    return at ? [{ isRunning: isAgentRunning(pid, descriptor.id, at), state: 'opened', at, terminal: { pid } }] : []
  })
  const report = reports.find(({ isRunning }) => isRunning) ?? reports[0]
  if (!report?.terminal) return undefined
  const isHeadless = report.isRunning && isHeadlessProcess(report.terminal.pid, descriptor) ? true : undefined
  // The event log is created at the first prompt.
  return { ...report, details: { ...(!names.includes('events.jsonl') && readWorkspace(sessionDirectory)), isHeadless } }
}

export function createAgent(context: AgentContext): Agent {
  const { paths } = context
  const directory = descriptor.getDirectory(paths)
  const sessionsDirectory = getSessionsDirectory(paths)
  const openSessionsPath = join(directory, 'open-sessions-state.json')
  const dataDirectory = getAgentDataDirectory(paths.home, descriptor.id)
  const extensionPath = join(directory, 'extensions', 'bori-pet', 'extension.mjs')
  const installation = new PluginInstallation(extensionPath, dataDirectory, extensionSource)
  return createPluginAgent(context, {
    descriptor,
    store: createStore(paths),
    integration: new FileIntegration(installation, dataDirectory),
    parseRequest,
    listOpenIds: () => Object.keys(objectSchema.parse(parseJsonOrUndefined(readTextIfPresent(openSessionsPath)))),
    getReport: (id) => readLock(join(sessionsDirectory, id)),
    listPaths: (ids) => [openSessionsPath, sessionsDirectory, ...ids.map((id) => join(sessionsDirectory, id))],
    getSessionId(path) {
      const [id] = relative(sessionsDirectory, path).split(sep)
      return id && !id.includes('.') ? id : undefined
    },
    async diagnose() {
      const isExperimental = /"experimental"\s*:\s*true/.test(readTextIfPresent(join(directory, 'settings.json')) ?? '')
      return isExperimental ? undefined : { detail: messages.notExperimental(), fix: messages.enableExperimental() }
    },
  })
}
