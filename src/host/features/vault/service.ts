import { UserError } from '../../../common/errors.ts'
import { TAG_LINK_PREFIX } from '../../../common/note-syntax.ts'
import { resolveUserPath } from '../../../platform/paths.ts'
import { vaultService } from '../../../protocol/vault.ts'
import type { HostCore } from '../../core/core.ts'
import { openExternal } from '../../core/desktop/open-external.ts'
import type { VaultLocation } from './location.ts'
import { NoteHistory } from './note-history.ts'
import { buildObsidianUrl, isInObsidianVault } from './obsidian.ts'
import type { VaultSearchClient } from './search/client.ts'
import { getDirectoryError, listKnownVaults } from './setup.ts'
import type { Vault } from './vault.ts'

const MAX_TAGGED_NOTES = 200

/** Provides the commands of wiki links, the note page and the settings section. */
export function provideVaultService(
  { services, settings, desktop }: Pick<HostCore, 'services' | 'settings' | 'desktop'>,
  getLocation: () => VaultLocation,
  loadVault: () => Promise<Vault>,
  search: VaultSearchClient,
): void {
  const history = new NoteHistory(desktop)
  services.provide(vaultService, {
    commands: {
      open: async ({ link, forceObsidian }) => {
        if (!forceObsidian && !isInObsidianVault(getLocation().directory)) return history.openNote(link)
        try {
          await openExternal(buildObsidianUrl(await (await loadVault()).find(link), link))
        } catch (error) {
          if (forceObsidian) throw error
          // The link may be in a message bubble, which cannot display an error; the note page can.
          history.openNote(link)
        }
      },
      followLink: async ({ link, sourceLink }) =>
        history.openNote(sourceLink ? await (await loadVault()).resolveLink(link, sourceLink) : link),
      goBack: () => history.goBack(),
      getHistoryEntryId: () => history.currentEntryId,
      read: async ({ link }) => {
        const { directory } = getLocation()
        const view = await (await loadVault()).readView(link)
        return { ...view, vault: directory, opensInObsidian: isInObsidianVault(directory) }
      },
      readImage: async ({ link, target }) => (await loadVault()).readImage(target, link),
      listTagged: async ({ tag }) => {
        const { matches, totalCount } = await search.findNotes({
          query: TAG_LINK_PREFIX + tag,
          limit: MAX_TAGGED_NOTES,
        })
        return { links: matches.map(({ link }) => link), totalCount }
      },
      setTaskDone: async ({ link, ...edit }) => (await loadVault()).setTaskDone(link, edit),
      getSetup: async () => {
        const { directory, isBuiltIn } = getLocation()
        return {
          knownVaults: await listKnownVaults(),
          directory,
          isBuiltIn,
          opensInObsidian: isInObsidianVault(directory),
          errorMessage: isBuiltIn ? undefined : await getDirectoryError(directory),
        }
      },
      setDirectory: async ({ path }) => {
        const errorMessage = path && (await getDirectoryError(resolveUserPath(path)))
        if (errorMessage) throw new UserError(errorMessage, 'usage')
        settings.set('vault.folder', path)
        // Builds the index ahead of the first search, which reports any error.
        if (path) search.findNotes({ query: '', limit: 0 }).catch(() => {})
      },
    },
  })
}
