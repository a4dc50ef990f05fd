import type { MarkdownExtension } from '../common/parts.ts'
import { toastOnError } from '../common/toast.ts'
import { vaultClient } from './service.ts'
import { addWikiLinks, parseNoteUrl } from './wiki-links.ts'

export const wikiLinksExtension: MarkdownExtension = {
  extend: addWikiLinks,
  openLink(url) {
    const link = parseNoteUrl(url)
    if (link) void toastOnError(vaultClient.call('open', { link }))
    return link !== null
  },
}
