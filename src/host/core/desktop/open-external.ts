import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'

const messages = getMessages('desktop', 'openExternal')

/** Opens a trusted URL or file path `target` with the system's default application. */
export async function openExternal(target: string): Promise<void> {
  const { default: open } = await import('open')
  const opener = await open(target)
  opener.on('error', () => {})
}

/** Opens an untrusted `link`. Rejects unless its protocol is http, https or mailto. */
export async function openLink(link: string): Promise<void> {
  const url = URL.canParse(link) ? new URL(link) : undefined
  if (!url || !['http:', 'https:', 'mailto:'].includes(url.protocol))
    throw new UserError(messages.unsupportedProtocol())
  // On Windows the URL passes through a PowerShell string, where these characters would be expanded.
  await openExternal(url.href.replace(/[$`"]/g, (character) => `%${character.charCodeAt(0).toString(16)}`))
}
