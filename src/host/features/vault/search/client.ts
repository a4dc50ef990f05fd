import { join } from 'node:path'
import { disposeAsync } from '../../../../common/disposable.ts'
import { getErrorMessage, UserError } from '../../../../common/errors.ts'
import { getMessages } from '../../../../common/localization.ts'
import { forkChild } from '../../../../platform/child-process.ts'
import { RpcChild } from '../../../../platform/child-rpc.ts'
import { OnDemandChild } from '../../../../platform/on-demand-child.ts'
import { getEntryPath } from '../../../../platform/paths.ts'
import { withTimeout } from '../../../../platform/timeout.ts'
import { getVaultRoot, type VaultLocation } from '../location.ts'
import type { NoteQuery, NoteSearchResult } from './query.ts'
import type { VaultSearch } from './vault-search.ts'

const messages = getMessages('vault', 'search')

/** While the child runs it watches the vault. A new child must stat every note. */
const IDLE_TIMEOUT_MS = 300_000
const SEARCH_TIMEOUT_MS = 120_000

export type VaultSearchFunctions = Pick<VaultSearch, 'findNotes'>

/** Runs `VaultSearch` in a child process, which starts at the first search. */
export class VaultSearchClient implements AsyncDisposable {
  readonly #child: OnDemandChild<RpcChild<VaultSearchFunctions>>
  readonly indexDirectory: string
  readonly #getLocation: () => VaultLocation
  readonly #changedPaths = new Set<string>()

  constructor(cacheDirectory: string, getLocation: () => VaultLocation) {
    this.indexDirectory = join(cacheDirectory, 'vault')
    this.#getLocation = getLocation
    const startChild = () =>
      new RpcChild<VaultSearchFunctions>(forkChild(getEntryPath('vault-search'), [this.indexDirectory]), {})
    this.#child = new OnDemandChild(startChild, IDLE_TIMEOUT_MS)
  }

  /** Reports a write by Bori to `path`, since on macOS and Windows the next search can precede its watch event. */
  markChanged(path: string): void {
    this.#changedPaths.add(path)
  }

  /** Rejects after `SEARCH_TIMEOUT_MS`, in which case indexing continues. */
  async findNotes(query: NoteQuery): Promise<NoteSearchResult> {
    const root = getVaultRoot(this.#getLocation())
    const changedPaths = [...this.#changedPaths]
    this.#changedPaths.clear()
    const result = this.#child
      .run(({ remote }) => remote.findNotes(root, query, changedPaths))
      .catch((error) => {
        throw new UserError(messages.failed({ cause: getErrorMessage(error), path: this.indexDirectory }))
      })
    return withTimeout(result, SEARCH_TIMEOUT_MS, () => {
      throw new UserError(messages.stillIndexing({ path: root }))
    })
  }

  [Symbol.asyncDispose](): Promise<void> {
    return disposeAsync(this.#child)
  }
}
