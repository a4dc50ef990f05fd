import { UserError } from '../../../common/errors.ts'
import type { ConnectorDraft } from '../../../protocol/connectors.ts'
import { connectorMessages } from './messages.ts'
import type { McpServerConfig } from './store.ts'

/** A shorter value, such as `1` or `true`, is not a secret, and redacting it would corrupt unrelated text. */
const MIN_SECRET_LENGTH = 6

const SECRET_ARGUMENT_PATTERN =
  /(?:(?:^|\s)--?[\w-]*?|[?&]\w*|\s[A-Z_]*)(?:api[-_]?key|token|secret|password)(?:=|(?<=-\S+) )(?![-$/~.])\S{8}|Bearer [^\s$]{8}|:\/\/[^\s/:@]+:[^\s/@$]+@/i

export const hasSecretArgument = (args: string[]): boolean => SECRET_ARGUMENT_PATTERN.test(args.join(' '))

export const getSecrets = (server: McpServerConfig): Record<string, string> =>
  'url' in server ? server.headers : server.env

export const replaceSecrets = (server: McpServerConfig, secrets: Record<string, string>): McpServerConfig =>
  'url' in server ? { ...server, headers: secrets } : { ...server, env: secrets }

/**
 * Returns a copy of `server` with `rows` set as headers or environment variables. A row with an empty value keeps the
 * stored value.
 */
export function applySecrets(server: McpServerConfig, rows: ConnectorDraft['secrets']): McpServerConfig {
  const secrets = { ...getSecrets(server) }
  const isHttp = 'url' in server
  for (const row of rows) {
    const [name, value] = [row.name.trim().replace(/[:=]$/, ''), row.value.trim()]
    if (!value && (!name || Object.hasOwn(secrets, name))) continue
    const isValid = isHttp
      ? /^[\w-]+$/.test(name) && /^[ -~]+$/.test(value)
      : /^\w+$/.test(name) && /^\P{Cc}+$/u.test(value)
    if (!isValid) throw new UserError(connectorMessages.invalidSecret({ name }), 'usage')
    // Users often paste the token without the `Bearer` prefix.
    secrets[name] = isHttp && /^authorization$/i.test(name) && !value.includes(' ') ? `Bearer ${value}` : value
  }
  return replaceSecrets(server, secrets)
}

/** Masks the secrets of `server` in `text`, since servers echo them in error messages. */
export function redactSecrets(text: string, server: McpServerConfig): string {
  const url = 'url' in server ? new URL(server.url) : undefined
  const urlSegments = url ? [...url.searchParams.values(), ...(url.pathname + url.search).split(/[/?&=]/)] : []
  return [
    ...Object.values(getSecrets(server)).flatMap((value) => [value, ...value.split(' ').slice(1)]),
    ...urlSegments,
  ]
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length)
    .reduce((redacted, secret) => redacted.replaceAll(secret, '•••'), text)
}
