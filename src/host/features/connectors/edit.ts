import { UserError } from '../../../common/errors.ts'
import type { ConnectorEdit } from '../../../protocol/connectors.ts'
import { parseTarget } from './draft.ts'
import { connectorMessages } from './messages.ts'
import { applySecrets, getSecrets, replaceSecrets } from './secrets.ts'
import type { McpServerConfig } from './store.ts'

/** Returns the origin of an HTTP server, or undefined for a command. */
const getOrigin = (server: McpServerConfig): string | undefined =>
  'url' in server ? new URL(server.url).origin : undefined

/**
 * Returns `stored` with `edit` applied. A stored secret never moves to another origin, or between an address and a
 * command: such an edit throws unless it replaces or removes every secret.
 */
export function applyConnectorEdit(stored: McpServerConfig, edit: Omit<ConnectorEdit, 'name'>): McpServerConfig {
  const server = edit.target.trim() ? parseTarget(edit.target).server : replaceSecrets(stored, {})
  const secretRows = edit.secrets.filter(({ name, value }) => value.trim() || !Object.hasOwn(getSecrets(stored), name))
  const enteredSecrets = getSecrets(applySecrets(server, secretRows))
  // Header names are case-insensitive.
  const normalizeName = (name: string): string => ('url' in server ? name.toLowerCase() : name)
  const droppedNames = new Set([...edit.removedSecretNames, ...Object.keys(enteredSecrets)].map(normalizeName))
  const retainedEntries = Object.entries(getSecrets(stored)).filter(([name]) => !droppedNames.has(normalizeName(name)))
  const isSameOrigin = getOrigin(server) === getOrigin(stored)
  if (!isSameOrigin && retainedEntries.length > 0) {
    const names = retainedEntries.map(([name]) => name).join(', ')
    throw new UserError(connectorMessages.secretsNotTransferable({ names }), 'usage')
  }
  // The spread retains `oauth`, which a plain address cannot express.
  const merged = isSameOrigin ? { ...stored, ...server } : server
  return replaceSecrets(merged, { ...Object.fromEntries(retainedEntries), ...enteredSecrets })
}
