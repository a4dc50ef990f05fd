import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { Agent, AgentContext } from '../agent.ts'
import { type AgentDescriptor, formatResumeCommand } from '../descriptor.ts'
import { checkAgent, type Diagnosis } from './checks.ts'
import type { FileIntegration } from './integration.ts'
import type { StateFiles } from './state-files.ts'
import { createTokenUsageReader } from './token-usage.ts'
import { type SessionSource, SessionTracker } from './tracker.ts'
import { type WatchTargets, watchSessions } from './watch.ts'

const messages = getMessages('agents', 'program')

export interface AgentDefinition extends SessionSource, WatchTargets {
  integration?: FileIntegration
  stateFiles?: StateFiles
  diagnose?(): Promise<Diagnosis | undefined>
  /** Called after a watched path changes. */
  handleFileChange?(): void
}

/** Returns the path of the agent's program. Throws a UserError if it is not on PATH. */
export async function findAgentProgram({ id, displayName }: AgentDescriptor): Promise<string> {
  const program = await (await import('which')).default(id, { nothrow: true })
  if (!program) throw new UserError(messages.notFound({ program: id, name: displayName }))
  return program
}

/** Returns the capabilities that need only an agent's saved conversations and the reports about its processes. */
export function createTrackedAgent(
  { log }: AgentContext,
  definition: AgentDefinition,
): { agent: Agent; tracker: SessionTracker } {
  const { descriptor, store, integration, stateFiles } = definition
  const tracker = new SessionTracker(definition, log)
  integration?.changed.on(() => {
    tracker.recheck([...tracker.sessions.keys()])
    tracker.changed.emit()
  })
  const ownPaths = [integration?.installation.path, stateFiles?.directory].filter((path) => path !== undefined)
  const targets: WatchTargets = {
    listPaths: (sessionIds) => [...ownPaths, ...definition.listPaths(sessionIds)],
    getSessionId: (path) => stateFiles?.getSessionId(path) ?? definition.getSessionId(path),
  }

  const agent: Agent = {
    changed: tracker.changed,
    turnEnded: tracker.turnEnded,
    integration,
    listSessions: () => tracker.listSessions(),
    refresh: async () => tracker.scan(),
    async watch() {
      stateFiles?.deleteExpired()
      const resources = new AsyncDisposableStack()
      const beforeRead = (isScan: boolean): void => {
        if (isScan) integration?.refreshStatus()
        definition.handleFileChange?.()
      }
      beforeRead(true)
      await tracker.preload()
      resources.use(watchSessions(tracker, targets, { log, beforeRead }))
      return resources
    },
    readLastReply: async ({ id }) => store.readLastReply(id),
    getResumeCommand: ({ id }) => formatResumeCommand(descriptor, id, tracker.sessions.get(id)?.snapshot?.cwd ?? ''),
    findTerminalProcess: ({ id }) => tracker.sessions.get(id)?.report?.terminal,
    findProgram: () => findAgentProgram(descriptor),
    runChecks: async () => [await checkAgent(descriptor, store, integration, definition.diagnose)],
    readTokenUsage: createTokenUsageReader(store),
  }
  return { agent, tracker }
}
