import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { resolveRealPath } from '../../platform/containment.ts'
import { expandHome } from '../../platform/paths.ts'
import type { LaunchConfig } from './launch.ts'

/** A larger file, in practice the executable, is identified by its size and mtime instead of a hash. */
const MAX_HASHED_BYTES = 2_000_000
const MAX_DEPTH = 5

const MANAGED_DIRECTORY =
  { darwin: '/Library/Application Support/ClaudeCode', win32: 'C:\\Program Files\\ClaudeCode' }[
    process.platform as string
  ] ?? '/etc/claude-code'

const INSTRUCTION_FILES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md']
const CONFIG_FILES = [
  'CLAUDE.md',
  'AGENTS.md',
  'settings.json',
  'settings.local.json',
  join('plugins', 'installed_plugins.json'),
]
const MARKDOWN_DIRECTORIES = ['commands', 'agents', 'rules', 'output-styles']
// The other files in a skill's directory are read when the skill is used.
const SKILL_FILES = ['SKILL.md', '.mcp.json', join('.claude-plugin', 'plugin.json'), join('hooks', 'hooks.json')]

export interface LaunchFingerprint {
  digest: string
  /** Covers only the directories and the MCP servers that the process can reach. */
  accessDigest: string
  /** The files and directories that were checked, including missing ones. `LaunchWatcher` watches them. */
  files: Set<string>
  directories: Set<string>
}

interface FileDigest {
  statKey: string
  digest: string
  imports: string[]
}

const computeHash = (content: string | Buffer): string => createHash('sha1').update(content).digest('base64')

function listAncestors(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [directory, ...listAncestors(dirname(directory))]
}

/** Returns the absolute paths that `markdown`, the content of the file at `path`, imports with `@path`. */
function parseImports(path: string, markdown: string): string[] {
  return [...markdown.matchAll(/(?:^|\s)@((?:\\ |[^\s`])+)/g)].map(([, target = '']) =>
    resolve(dirname(path), expandHome(target.replaceAll('\\ ', ' '))),
  )
}

/** Serializes the MCP server lists and the account id from `.claude.json`. Its other keys do not require a restart. */
function extractRelevantState(json: string, cwd: string): string {
  const state = JSON.parse(json)
  const serverKeys = ['mcpServers', 'disabledMcpServers', 'enabledMcpjsonServers', 'disabledMcpjsonServers']
  const scopes = [state, ...listAncestors(cwd).map((directory) => state.projects?.[directory.replaceAll('\\', '/')])]
  const entries = scopes.flatMap((scope) => serverKeys.map((name) => [name, scope?.[name] ?? {}]))
  const relevantState = [
    ...entries.filter(([, value]) => Object.keys(value).length > 0),
    state.oauthAccount?.accountUuid,
  ]
  return relevantState.some(Boolean) ? JSON.stringify(relevantState) : ''
}

/**
 * Computes a fingerprint of the files that `claude` reads only at startup. A file is rehashed only if its `statKey`
 * changes.
 */
export class Fingerprinter {
  /** Files that `claude` has reported reading. */
  readonly extraFiles = new Set<string>()
  #digestCache = new Map<string, FileDigest>()

  compute(launch: LaunchConfig): LaunchFingerprint {
    const previous = this.#digestCache
    const digests = new Map<string, FileDigest>()
    const files = new Set<string>()
    const directories = new Set<string>()

    const addFile = (path: string, importDepth = MAX_DEPTH): void => {
      if (files.has(path)) return
      files.add(path)
      const fileDigest = computeFileDigest(path, launch, previous.get(path))
      if (fileDigest) digests.set(path, fileDigest)
      if (importDepth < MAX_DEPTH) for (const target of fileDigest?.imports ?? []) addFile(target, importDepth + 1)
    }
    const listDirectory = (directory: string): string[] => {
      directories.add(directory)
      return tryRead(() => (statSync(directory, { throwIfNoEntry: false }) ? readdirSync(directory) : [])) ?? []
    }
    const addMarkdownTree = (directory: string, depth: number): void => {
      for (const name of listDirectory(directory)) {
        if (name.endsWith('.md')) addFile(join(directory, name))
        else if (depth < MAX_DEPTH && !name.includes('.')) addMarkdownTree(join(directory, name), depth + 1)
      }
    }
    const addConfigDirectory = (directory: string): void => {
      for (const name of CONFIG_FILES) addFile(join(directory, name), name.endsWith('.md') ? 0 : MAX_DEPTH)
      for (const name of MARKDOWN_DIRECTORIES) addMarkdownTree(join(directory, name), 0)
      for (const skill of listDirectory(join(directory, 'skills'))) {
        for (const name of SKILL_FILES) addFile(join(directory, 'skills', skill, name))
      }
    }

    addConfigDirectory(launch.paths.claudeConfig)
    for (const directory of new Set([...launch.directories, ...listAncestors(launch.cwd)])) {
      for (const name of INSTRUCTION_FILES) addFile(join(directory, name), 0)
      addFile(join(directory, '.mcp.json'))
      // In the home directory, `.claude` is the user's configuration, which CLAUDE_CONFIG_DIR may have relocated.
      const projectConfigDirectory = join(directory, '.claude')
      if (launch.directories.includes(directory) || (directory !== homedir() && existsSync(projectConfigDirectory)))
        addConfigDirectory(projectConfigDirectory)
    }
    for (const name of ['managed-settings.json', 'managed-mcp.json', 'CLAUDE.md'])
      addFile(join(MANAGED_DIRECTORY, name))
    const managedDropIns = join(MANAGED_DIRECTORY, 'managed-settings.d')
    for (const name of listDirectory(managedDropIns)) addFile(join(managedDropIns, name))
    // Auto-memory belongs to the repository root, which is `cwd` or one of its ancestors.
    for (const root of listAncestors(resolveRealPath(launch.cwd))) {
      addFile(join(launch.paths.claudeConfig, 'projects', root.replace(/[^a-z\d]/gi, '-'), 'memory', 'MEMORY.md'))
    }
    for (const path of [launch.program, launch.paths.claudeState, ...launch.files, ...this.extraFiles]) addFile(path)

    this.#digestCache = digests
    const contents = [...digests].flatMap(([path, { digest }]) => (digest ? [[path, digest]] : []))
    const serverFiles = [launch.paths.claudeState, ...launch.files]
    const servers = contents.filter(([path = '']) => path.endsWith('mcp.json') || serverFiles.includes(path))
    const accessDigest = computeHash(JSON.stringify([launch.cwd, launch.args, launch.env, servers]))
    return {
      digest: computeHash(JSON.stringify([launch.program, accessDigest, contents])),
      accessDigest,
      files,
      directories,
    }
  }
}

function computeFileDigest(
  path: string,
  launch: LaunchConfig,
  previous: FileDigest | undefined,
): FileDigest | undefined {
  const stat = tryRead(() => statSync(path, { throwIfNoEntry: false }))
  if (!stat?.isFile()) return undefined
  const statKey = `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs} ${launch.cwd}`
  if (statKey === previous?.statKey) return previous
  const readDigest = (): FileDigest => {
    if (path === launch.paths.claudeState) {
      const relevantState = extractRelevantState(readFileSync(path, 'utf8'), launch.cwd)
      return { statKey, digest: relevantState && computeHash(relevantState), imports: [] }
    }
    if (stat.size > MAX_HASHED_BYTES) return { statKey, digest: `${stat.size} ${stat.mtimeMs}`, imports: [] }
    const content = readFileSync(path)
    return {
      statKey,
      digest: computeHash(content),
      imports: path.endsWith('.md') ? parseImports(path, content.toString()) : [],
    }
  }
  // A partially written file keeps its previous digest until the next computation.
  return tryRead(readDigest) ?? previous
}

/** Returns undefined if `read` throws. `claude` cannot read such a file either. */
function tryRead<T>(readDigest: () => T): T | undefined {
  try {
    return readDigest()
  } catch {
    return undefined
  }
}
