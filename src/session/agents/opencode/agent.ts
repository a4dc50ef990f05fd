import { join } from 'node:path'
import type { Agent, AgentContext } from '../agent.ts'
import { FileIntegration, getAgentDataDirectory } from '../shared/integration.ts'
import { createPluginAgent } from '../shared/plugin-agent.ts'
import { PluginInstallation } from '../shared/plugin-installation.ts'
import { StateFiles } from '../shared/state-files.ts'
import { opencodeDescriptor as descriptor } from './descriptor.ts'
import pluginSource from './plugin.js?raw'
import { parseRequest } from './requests.ts'
import { createStore, getDatabasePath } from './store.ts'

export function createAgent(context: AgentContext): Agent {
  const { paths } = context
  const dataDirectory = getAgentDataDirectory(paths.home, descriptor.id)
  const pluginPath = join(descriptor.getDirectory(paths), 'plugins', 'bori-pet.js')
  const installation = new PluginInstallation(pluginPath, dataDirectory, pluginSource)
  const stateFiles = new StateFiles(dataDirectory, descriptor.id)
  return createPluginAgent(context, {
    descriptor,
    store: createStore(paths),
    integration: new FileIntegration(installation, dataDirectory),
    stateFiles,
    parseRequest,
    listOpenIds: () => stateFiles.listIds(),
    getReport: (id) => stateFiles.getReport(id),
    listPaths: () => [getDatabasePath(paths), `${getDatabasePath(paths)}-wal`],
    getSessionId: () => undefined,
  })
}
