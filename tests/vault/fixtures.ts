import { onTestFinished } from 'vitest'
import { dispose } from '../../src/common/disposable.ts'
import { VaultSearch } from '../../src/host/features/vault/search/vault-search.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'

/** Runs the search of the vault at `root` in the test process. */
export function openSearch(root: string, indexDirectory = createTemporaryDirectory()) {
  const search = new VaultSearch(indexDirectory)
  onTestFinished(() => dispose(search))
  const findNotes = (query: string, limit = 100) => search.findNotes(root, { query, limit, hasSnippets: true })
  const findLinks = async (query: string) => (await findNotes(query)).matches.map(({ link }) => link)
  return { search, indexDirectory, findNotes, findLinks }
}
