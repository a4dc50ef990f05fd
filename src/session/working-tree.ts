import { spawnSync } from 'node:child_process'
import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import which from 'which'
import { findAncestorContaining, resolveRealPath } from '../platform/containment.ts'

const GIT_TIMEOUT_MS = 20_000
const MAX_GIT_OUTPUT_BYTES = 256 * 2 ** 20
/** Outside a repository no ignore file bounds the walk. */
const MAX_WALKED_ENTRY_COUNT = 20_000

export interface TouchedFile {
  /** The innermost repository that contains the file. */
  tree: WorkingTree
  /** Relative to the root of `tree`, with forward slashes. */
  name: string
  /** Has no symbolic link among its directories. */
  path: string
  /** Undefined if the file was deleted. */
  stats?: Stats
  /** The file's `ctime`. For a deleted file it is only an upper bound, taken from its nearest existing directory. */
  changedAt: number
  /** Undefined if the base commit does not have the file. */
  blobId?: string
  /** The base commit lacks the file, and it is not an untracked file that existed before and was modified. */
  isNew: boolean
}

export interface TreeListing {
  files: TouchedFile[]
  /** False if a nested repository could not be listed. */
  isComplete: boolean
}

interface Base {
  commit?: string
  blobIds: Map<string, string>
  submoduleNames: string[]
  isSparse: boolean
}

export function tryLstat(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/**
 * A directory, compared with the commit that it had at one time. Only plumbing commands run, and with an empty index, so
 * no hook, filter, diff driver or file system monitor starts and nothing is written or fetched. Every method blocks.
 */
export class WorkingTree {
  readonly #root: string
  readonly #since: number
  readonly #isInHomeRepository: boolean
  readonly #nestedTrees = new Map<string, WorkingTree>()
  /** For each missing file, its `changedAt` when it was first found missing. */
  readonly #deletionBounds = new Map<string, number>()
  #isRepository: boolean
  #base: Base | undefined

  /** `since` is the timestamp to compare with. */
  constructor(directory: string, since: number) {
    const realDirectory = resolveRealPath(directory)
    const repositoryRoot = findAncestorContaining('.git', realDirectory)
    this.#isRepository = repositoryRoot !== undefined
    this.#isInHomeRepository = repositoryRoot === resolveRealPath(homedir())
    // Git limits its listings to the directory that it runs in.
    this.#root = repositoryRoot && !this.#isInHomeRepository ? repositoryRoot : realDirectory
    this.#since = since
  }

  /** Undefined if there was no commit at `since`, or before the first `listTouchedFiles`. */
  get baseCommit(): string | undefined {
    return this.#base?.commit
  }

  /**
   * Lists the files that are not ignored and were written, or may have been deleted, at or after `since`. Throws if it
   * cannot. Skips the nested repositories that remain at `deadline`, a `performance.now()` value.
   */
  listTouchedFiles(deadline = performance.now() + GIT_TIMEOUT_MS): TreeListing {
    const names = this.#listNames()
    const listing = { files: names.flatMap((name) => this.#readTouchedFile(name) ?? []), isComplete: true }
    for (const name of names.filter((name) => name.endsWith('/') && existsSync(join(this.#root, name, '.git')))) {
      const { files, isComplete } = this.#listNestedTree(name, deadline)
      listing.files = listing.files.concat(files.filter((file) => !this.#base?.blobIds.has(name + file.name)))
      listing.isComplete &&= isComplete
    }
    return listing
  }

  /** Whether the regular file at `path`, of `size` bytes, has the content of `blobId`. Loads neither into memory. */
  matchesBlob(path: string, size: number, blobId: string): boolean {
    return (
      this.#readGitValue('cat-file', '-s', blobId) === String(size) &&
      this.#readGitValue('hash-object', '--no-filters', '--', path) === blobId
    )
  }

  /** Returns the content of each of `blobIds` that is present and has at most `maxBytes`. */
  readBlobs(blobIds: string[], maxBytes: number): Map<string, Buffer> {
    const blobs = new Map<string, Buffer>()
    if (blobIds.length === 0) return blobs
    const listing = String(this.#runGit(['cat-file', '--batch-check'], blobIds.join('\n')))
    const entries = [...listing.matchAll(/^(\w+) blob (\d+)$/gm)].filter(([, , size]) => Number(size) <= maxBytes)
    const output = this.#runGit(['cat-file', '--batch'], entries.map(([, id]) => id).join('\n'))
    let offset = 0
    for (const [header, id = '', size] of entries) {
      const start = offset + header.length + 1
      blobs.set(id, output.subarray(start, start + Number(size)))
      offset = start + Number(size) + 1
    }
    return blobs
  }

  /** Returns those of `names` whose committed form is the output of a filter, as with Git LFS. */
  listFilteredNames(names: string[]): Set<string> {
    if (!this.#isRepository || names.length === 0) return new Set()
    const fields = this.#queryGit(['check-attr', '-z', '--stdin', 'filter'], names.join('\0'))
    return new Set(fields.filter((_, index) => index % 3 === 0 && !/^un(specified|set)$/.test(fields[index + 2] ?? '')))
  }

  /** The name of a nested repository ends with a slash. */
  #listNames(): string[] {
    // A walk of the home directory would make macOS ask for access to each protected directory.
    if (this.#root === resolveRealPath(homedir())) throw new Error(`${this.#root} is the home directory`)
    if (this.#isRepository && !this.#base) {
      const base = this.#readBase()
      // A dotfiles repository usually ignores every directory that it does not track.
      if (this.#isInHomeRepository && base.blobIds.size === 0) this.#isRepository = false
      else this.#base = base
    }
    if (!this.#base) return this.#walkDirectory()
    const presentNames = this.#queryGit(['ls-files', '-z', '--others', '--exclude-standard'])
    return [...new Set([...this.#base.blobIds.keys(), ...this.#base.submoduleNames, ...presentNames])]
  }

  #listNestedTree(name: string, deadline: number): TreeListing {
    const directory = join(this.#root, name)
    try {
      // A symbolic link in place of a submodule could point to an ancestor.
      if (performance.now() < deadline && !tryLstat(directory.slice(0, -1))?.isSymbolicLink())
        return this.#nestedTrees
          .getOrInsertComputed(name, () => new WorkingTree(directory, this.#since))
          .listTouchedFiles(deadline)
    } catch {
      // Git rejects the repository.
    }
    return { files: [], isComplete: false }
  }

  #readTouchedFile(name: string): TouchedFile | undefined {
    const { blobIds, isSparse } = this.#base ?? {}
    const path = join(this.#root, name)
    const stats = tryLstat(path)
    if (stats ? !stats.isFile() && !stats.isSymbolicLink() : !blobIds?.has(name)) return undefined
    if (!stats && isSparse && !existsSync(dirname(path))) return undefined
    if (stats) this.#deletionBounds.delete(name)
    const changedAt =
      stats?.ctimeMs ??
      this.#deletionBounds.getOrInsertComputed(
        name,
        () => tryLstat(findAncestorContaining('.', dirname(path)) ?? '')?.ctimeMs ?? 0,
      )
    if (changedAt < this.#since) return undefined
    const existedBefore =
      stats !== undefined && stats.birthtimeMs > 0 && stats.birthtimeMs < this.#since && stats.mtimeMs >= this.#since
    const isNew = blobIds?.has(name) === false && !existedBefore
    return { tree: this, name, path, stats, changedAt, blobId: blobIds?.get(name), isNew }
  }

  #readBase(): Base {
    const seconds = Math.floor(this.#since / 1000)
    // A reflog that begins after `since` yields its oldest entry, and a repository may have no reflog.
    const head = this.#readGitValue('rev-parse', '--verify', '--quiet', `HEAD@{${seconds}}`) || 'HEAD'
    const commit =
      this.#readGitValue('rev-list', '--max-count=1', '--ignore-missing', `--min-age=${seconds}`, head, '--') ||
      undefined
    const entries = commit ? this.#queryGit(['ls-tree', '-r', '-z', commit]) : []
    const blobIds = new Map<string, string>()
    const submoduleNames: string[] = []
    for (const entry of entries) {
      const [, type, id = '', name = ''] = /^\d+ (\w+) (\w+)\t(.*)$/s.exec(entry) ?? []
      if (type === 'blob') blobIds.set(name, id)
      else if (type === 'commit') submoduleNames.push(`${name}/`)
    }
    const isSparse = this.#readGitValue('config', '--bool', 'core.sparseCheckout') === 'true'
    return { commit, blobIds, submoduleNames, isSparse }
  }

  #walkDirectory(): string[] {
    const names = ['']
    const directories = new Set(names)
    for (const directory of directories) {
      for (const entry of readdirSync(join(this.#root, directory), { withFileTypes: true })) {
        if (!entry.isDirectory()) names.push(directory + entry.name)
        else if (!/^(?:\.|node_modules$)/.test(entry.name)) directories.add(`${directory}${entry.name}/`)
      }
      if (names.length + directories.size > MAX_WALKED_ENTRY_COUNT)
        throw new Error(`${this.#root} has more than ${MAX_WALKED_ENTRY_COUNT} entries`)
    }
    return names
  }

  /** Returns an empty string if the command fails. */
  #readGitValue(...args: string[]): string {
    return String(this.#runGit(args, '', true)).trim()
  }

  #queryGit(args: string[], input?: string): string[] {
    return String(this.#runGit(args, input)).split('\0').slice(0, -1)
  }

  /** Throws unless Git exits with 0, or with any code if `allowsFailure`. */
  #runGit(args: string[], input = '', allowsFailure = false): Buffer {
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
      GIT_INDEX_FILE: join(import.meta.dirname, 'absent-index'),
      // A partial clone would fetch a missing object.
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
    }
    const options = { env, input, timeout: GIT_TIMEOUT_MS, maxBuffer: MAX_GIT_OUTPUT_BYTES, windowsHide: true }
    const { error, status, stdout, stderr } = spawnSync(
      which.sync('git'),
      ['-C', this.#root, '-c', 'core.fsmonitor=', ...args],
      options,
    )
    if (error) throw error
    if (status !== 0 && !allowsFailure) throw new Error(`git ${args[0]} exited with ${status}: ${stderr}`)
    return stdout
  }
}
