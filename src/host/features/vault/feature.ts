import { z } from 'zod'
import { disposeAsync } from '../../../common/disposable.ts'
import { formatLocalDate } from '../../../common/local-time.ts'
import { MAX_QUERY_LENGTH } from '../../../protocol/search-limits.ts'
import { MAX_NOTE_LENGTH } from '../../../protocol/vault.ts'
import { TOOL_SERVER_NAME } from '../../../session/chat/claude-process.ts'
import { BrainLogs, MAX_LOG_LINE_LENGTH } from '../../core/assistant/brain-logs.ts'
import { getWritableBrainDirectory } from '../../core/assistant/directories.ts'
import { getTextPage, pageNumberSchema } from '../../core/assistant/pagination.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { getVaultLocation, type VaultLocation } from './location.ts'
import { VaultSearchClient } from './search/client.ts'
import { provideVaultService } from './service.ts'
import type { Vault } from './vault.ts'

const MAX_LISTED_NOTES = 20

type VaultDependencies = Pick<HostCore, 'paths' | 'log' | 'settings' | 'services' | 'desktop' | 'assistant'>

/** Provides the MCP tools for the vault and the activity log, and the vault service. */
export function createVaultFeature(core: VaultDependencies): Feature & { indexDirectory: string } {
  const { paths, log, settings, assistant } = core
  const logs = new BrainLogs(() => getWritableBrainDirectory(paths, settings.current))
  const getLocation = (): VaultLocation => getVaultLocation(paths, settings.current)
  const loadVault = async (): Promise<Vault> => new (await import('./vault.ts')).Vault(getLocation)
  const search = new VaultSearchClient(paths.cache, getLocation)

  provideVaultService(core, getLocation, loadVault, search)

  assistant.tools.add({
    name: 'search_notes',
    description:
      'Search the Obsidian vault by name, tags and text. Do this before research, in case it has been done. Every word must match, from the start of a word or, in Korean, anywhere; #tag matches that tag and those nested under it. With no words it lists the newest notes.',
    input: z.object({ query: z.string().max(MAX_QUERY_LENGTH).default('') }),
    isTrusted: true,
    run: async ({ query }) => {
      const request = { query, limit: MAX_LISTED_NOTES, hasSnippets: true }
      const { matches, totalCount, skipped } = await search.findNotes(request)
      const lines = matches.map(
        ({ link, modifiedAt, snippet }) => `- ${formatLocalDate(modifiedAt)} [[${link}]] ${snippet}`,
      )
      const skippedLinks = skipped.slice(0, MAX_LISTED_NOTES).map(({ link, cause }) => `[[${link}]] (${cause})`)
      return [
        `${totalCount} found in ${getLocation().directory}${totalCount > lines.length ? `, ${lines.length} shown` : ''}.`,
        ...lines,
        ...(skipped.length > 0
          ? [`Tell the user that the text of ${skipped.length} could not be searched: ${skippedLinks.join(', ')}`]
          : []),
      ].join('\n')
    },
  })

  assistant.tools.add({
    name: 'read_note',
    description: 'Read a note of the vault by its title or wiki link.',
    input: z.object({ title: z.string().min(1).max(1000), page: pageNumberSchema }),
    isTrusted: true,
    run: async ({ title, page }) => getTextPage((await (await loadVault()).read(title)).content, page),
  })

  // `save_note` is auto-approved only for the built-in vault.
  assistant.addLaunchExtension(() => ({
    allow: getLocation().isBuiltIn ? [`mcp__${TOOL_SERVER_NAME}__save_note`] : [],
  }))
  assistant.tools.add({
    name: 'save_note',
    description: 'Save research or a result as an Obsidian note. Gives the wiki link to put in your reply.',
    input: z.object({
      title: z.string().trim().min(1).max(300).describe('A slash names a folder of the vault, as in Daily/2027-01-07'),
      body: z.string().min(1).max(MAX_NOTE_LENGTH).describe('Markdown without front matter. Link notes as [[Title]].'),
      tags: z.array(z.string().max(100)).max(20).default([]),
      sources: z.array(z.string().max(2000)).max(50).default([]).describe('The addresses or files it is based on'),
      mode: z.enum(['create', 'append', 'replace']).default('create'),
    }),
    isTrusted: false,
    run: async (draft) => {
      const { link, path } = await (await loadVault()).save(draft)
      search.markChanged(path)
      try {
        logs.addActivity(`[[${link}]] (${draft.mode})`)
      } catch (error) {
        log('vault: writing the activity log failed', { error })
      }
      const { toTag } = await import('./note.ts')
      const invalidTags = draft.tags.filter((tag) => !toTag(tag))
      const warning = `\nNot added, because an Obsidian tag needs a letter: ${JSON.stringify(invalidTags)}`
      return `Saved as [[${link}]]${invalidTags.length > 0 ? warning : ''}`
    },
  })

  assistant.tools.add({
    name: 'write_log',
    description: "Record in the brain's activity log, in one line, something you changed outside this chat.",
    input: z.object({ line: z.string().trim().min(1).max(MAX_LOG_LINE_LENGTH) }),
    isTrusted: true,
    run: ({ line }) => logs.addActivity(line),
  })

  return { indexDirectory: search.indexDirectory, [Symbol.asyncDispose]: () => disposeAsync(search) }
}
