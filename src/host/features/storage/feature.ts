import { getDirectoryBytes } from '../../../platform/directory-size.ts'
import { storageService } from '../../../protocol/storage.ts'
import { getConversationsDirectory } from '../../../session/chat/conversation-log.ts'
import type { Feature, HostCore } from '../../core/core.ts'

interface StorageDependencies {
  attachments: { directory: string }
  vault: { indexDirectory: string }
}

/** Provides the sizes that Settings displays. */
export function createStorage(
  { paths, services }: Pick<HostCore, 'paths' | 'services'>,
  { attachments, vault }: StorageDependencies,
): Feature {
  services.provide(storageService, {
    commands: {
      getSizes: async () => {
        const { getHistoryDirectory } = await import('../../../session/history/store.ts')
        const chatBytes = await getDirectoryBytes(getConversationsDirectory(paths.home))
        return {
          history: chatBytes + (await getDirectoryBytes(getHistoryDirectory(paths.home))),
          noteIndex: await getDirectoryBytes(vault.indexDirectory),
          attachments: await getDirectoryBytes(attachments.directory),
        }
      },
    },
  })
  return {}
}
