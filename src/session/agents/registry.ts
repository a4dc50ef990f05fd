import { existsSync } from 'node:fs'
import type { AgentRegistration } from './agent.ts'
import { codexDescriptor } from './codex/descriptor.ts'
import { copilotDescriptor } from './copilot/descriptor.ts'
import { type AgentDescriptor, formatResumeCommand, type HomePaths } from './descriptor.ts'
import { geminiDescriptor } from './gemini/descriptor.ts'
import { opencodeDescriptor } from './opencode/descriptor.ts'
import type { ConversationStore } from './shared/store.ts'

export interface RegisteredAgent extends AgentRegistration, Partial<Pick<AgentDescriptor, 'getNextStep'>> {
  /** The agent's saved conversations. Claude Code has none here, since the history reads its transcripts incrementally. */
  history?: {
    /** Resolves to undefined if the agent is not installed. */
    openStore(paths: HomePaths): Promise<ConversationStore | undefined>
    getResumeCommand(sessionId: string, cwd: string): string
  }
}

function createRegistration(
  descriptor: AgentDescriptor,
  load: AgentRegistration['load'],
  loadStore: () => Promise<{ createStore(paths: HomePaths): ConversationStore }>,
): RegisteredAgent {
  const isInstalled = (paths: HomePaths): boolean => existsSync(descriptor.getDirectory(paths))
  return {
    displayName: descriptor.displayName,
    mark: descriptor.mark,
    getNextStep: descriptor.getNextStep,
    isInstalled,
    load,
    history: {
      openStore: async (paths) => (isInstalled(paths) ? (await loadStore()).createStore(paths) : undefined),
      getResumeCommand: (id, cwd) => formatResumeCommand(descriptor, id, cwd),
    },
  }
}

/** Every coding agent. A key is the `agent` of its sessions, and is stored and printed. */
export const AGENTS = {
  // Bori's chat requires Claude Code, and its config directory may be created at any time.
  claude: { displayName: 'Claude Code', mark: 'CC', isInstalled: () => true, load: () => import('./claude/agent.ts') },
  codex: createRegistration(
    codexDescriptor,
    () => import('./codex/agent.ts'),
    () => import('./codex/store.ts'),
  ),
  gemini: createRegistration(
    geminiDescriptor,
    () => import('./gemini/agent.ts'),
    () => import('./gemini/store.ts'),
  ),
  opencode: createRegistration(
    opencodeDescriptor,
    () => import('./opencode/agent.ts'),
    () => import('./opencode/store.ts'),
  ),
  copilot: createRegistration(
    copilotDescriptor,
    () => import('./copilot/agent.ts'),
    () => import('./copilot/store.ts'),
  ),
} satisfies Record<string, RegisteredAgent>

export type AgentId = keyof typeof AGENTS

/** Returns undefined for an id that a later version of Bori stored. */
export const findRegistration = (agent: string): RegisteredAgent | undefined =>
  Object.hasOwn(AGENTS, agent) ? AGENTS[agent as AgentId] : undefined
