import { join } from 'node:path'
import { getMessages } from '../../../common/localization.ts'
import { readTextIfPresent } from '../../../platform/files.ts'
import type { Agent, AgentContext } from '../agent.ts'
import type { HookDefinition } from '../shared/hook-installation.ts'
import { createHookIntegration } from '../shared/hook-integration.ts'
import { getAgentDataDirectory } from '../shared/integration.ts'
import { StateFiles } from '../shared/state-files.ts'
import { createTrackedAgent } from '../shared/tracked-agent.ts'
import { geminiDescriptor as descriptor } from './descriptor.ts'
import { createStore, getProjectsDirectory, listChatDirectories } from './store.ts'

const messages = getMessages('agents', 'gemini')

/** These are not in an extension, which Gemini loads only if its own installer has signed it. */
const HOOKS: HookDefinition = {
  states: {
    SessionStart: 'opened',
    BeforeAgent: 'working',
    Notification: 'waiting',
    AfterAgent: 'idle',
    SessionEnd: 'closed',
  },
  getOptions: (timeoutSeconds) => ({ name: 'bori-pet', timeout: timeoutSeconds * 1000 }),
}

export function createAgent(context: AgentContext): Agent {
  const { paths } = context
  const dataDirectory = getAgentDataDirectory(paths.home, descriptor.id)
  const settingsPath = join(descriptor.getDirectory(paths), 'settings.json')
  const stateFiles = new StateFiles(dataDirectory, descriptor.id)
  const store = createStore(paths)
  return createTrackedAgent(context, {
    descriptor,
    store,
    stateFiles,
    observableTools: ['run_shell_command', 'write_file', 'replace', 'ask_user', 'exit_plan_mode'],
    integration: createHookIntegration(settingsPath, dataDirectory, HOOKS),
    listOpenIds: () => stateFiles.listIds(),
    getReport: (id) => stateFiles.getReport(id),
    listPaths: () => [getProjectsDirectory(paths), ...listChatDirectories(paths)],
    getSessionId: (path) => store.findId(path),
    async diagnose() {
      const isDisabled = /"hooksConfig"\s*:\s*\{[^{}]*(?:"enabled"\s*:\s*false|"bori-pet")/.test(
        readTextIfPresent(settingsPath) ?? '',
      )
      return isDisabled ? { detail: messages.disabled({ path: settingsPath }), fix: messages.enable() } : undefined
    },
  }).agent
}
