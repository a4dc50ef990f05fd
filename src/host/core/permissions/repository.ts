import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { toSingleLine } from '../../../common/single-line.ts'
import type { RepositoryInfo } from '../../../protocol/permissions.ts'
import { readFileState } from './file-state.ts'

const MAX_NAME_LENGTH = 100
const SHORT_HASH_LENGTH = 7

async function readFirstLine(path: string): Promise<string> {
  const file = await readFileState(path)
  return file.kind === 'text' ? (/.*/.exec(file.text)?.[0] ?? '') : ''
}

function listAncestors(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [directory, ...listAncestors(dirname(directory))]
}

/** A repository that stores its refs in a reftable has the placeholder `.invalid` in `HEAD`. */
function parseHead(head: string): string | undefined {
  if (/^[\da-f]{40,}$/.test(head)) return head.slice(0, SHORT_HASH_LENGTH)
  return /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(head)?.[1]
}

/** Describes the Git repository that contains `cwd` from its files, since running `git` would delay the bubble. */
export async function readRepositoryInfo(cwd: string): Promise<RepositoryInfo> {
  const directories = isAbsolute(cwd) ? listAncestors(resolve(cwd)) : []
  const markers = await Promise.all(directories.map((directory) => readFileState(join(directory, '.git'))))
  const index = markers.findIndex(({ kind }) => kind !== 'missing')
  const [root, marker] = [directories[index], markers[index]]
  if (!root || !marker) return {}
  // In a linked worktree or a submodule, `.git` is a file that names the real directory.
  const gitDirectory = resolve(root, (marker.kind === 'text' && /^gitdir: (.+)/.exec(marker.text)?.[1]) || '.git')
  const [head = '', commonPath] = await Promise.all(
    ['HEAD', 'commondir'].map((name) => readFirstLine(join(gitDirectory, name))),
  )
  if (!head) return {}
  const mainDirectory = commonPath ? resolve(gitDirectory, commonPath).replace(/[\\/]?\.(?:git|bare)$/, '') : root
  const toLabel = (name: string | undefined): string | undefined => name && toSingleLine(name, MAX_NAME_LENGTH)
  return {
    repository: toLabel(basename(mainDirectory)),
    worktree: commonPath ? toLabel(basename(root)) : undefined,
    branch: toLabel(parseHead(head)),
  }
}
