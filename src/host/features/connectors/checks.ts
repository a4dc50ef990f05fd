import { resolveUserPath } from '../../../platform/paths.ts'
import { getBrainDirectory } from '../../core/assistant/directories.ts'
import type { CheckProvider } from '../../core/checks.ts'
import { connectorMessages } from './messages.ts'
import { getMissingProgramError } from './probe.ts'
import { createConnectorStore } from './store.ts'

/** Checks that each enabled connector's program exists. It starts no server; the Connectors page does that. */
export const checkConnectors: CheckProvider = async (paths, settings) => {
  const cwd = settings.chat.folder ? resolveUserPath(settings.chat.folder) : getBrainDirectory(paths, settings)
  const { connectors } = createConnectorStore(paths).read()
  const enabled = connectors.filter((connector) => connector.enabled)
  const errors = enabled.flatMap(({ name, server }) => {
    const error = getMissingProgramError(server, cwd)
    return error ? [`${name}: ${error}`] : []
  })
  const ok = errors.length === 0
  const detail = errors.join(' ') || enabled.map(({ name }) => name).join(', ') || connectorMessages.none()
  return [{ name: 'connectors', ok, detail, fix: ok ? '' : connectorMessages.fixHint() }]
}
