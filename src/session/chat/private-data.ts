import { statSync } from 'node:fs'
import { glob } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { isInsideDirectory, resolveRealPath } from '../../platform/containment.ts'
import { expandHome } from '../../platform/paths.ts'

/** The subdirectories of Bori's home that hold secrets or message texts. Its top-level files are private too. */
const PRIVATE_SUBDIRECTORIES = ['conversations', 'history', 'phone', 'run', 'shell']
const MAX_PATH_LENGTH = 4096
const MAX_RESOLVED_PATHS = 5000
const GLOB_CHARACTER = /[*?[{]/

/** Programs that read the files below a directory without naming them. Claude Code runs several without asking. */
const RECURSIVE_PROGRAMS = /^(rg|ag|ack|ugrep|rgrep|xargs|tar|zip|7z|rsync|findstr|select-string|sls)$/i
const RECURSIVE_WITH_FLAG = /^([ef]?grep|diff|cp|scp|get-childitem|gci)$/i
const RECURSION_FLAG = /^(-[a-z\d]*[rd][a-z\d]*|--(rec|der|dir|arc).*|-a)$/i
const RECURSIVE_ARGUMENTS = /^(-exec(dir)?|--exec(-batch)?|--no-index|--untracked)$/
const FOLLOWS_SYMLINKS_FLAG = /^(-[a-zA-Z]*[RL][a-zA-Z]*|--deref.*|--follow|-follow)$/

function isRecursive(tokens: string[]): boolean {
  const programs = tokens.map((token) => basename(token))
  if (programs.some((name) => RECURSIVE_PROGRAMS.test(name) || RECURSIVE_ARGUMENTS.test(name))) return true
  // `diff` compares the files of two directories without any flag.
  if (programs.includes('diff') && !programs.includes('git')) return true
  return programs.some((name) => RECURSIVE_WITH_FLAG.test(name)) && tokens.some((token) => RECURSION_FLAG.test(token))
}

/** Converts an absolute path to the syntax of a Claude Code permission rule. */
function toRulePattern(path: string): string {
  const posixPath = path.replace(/^([a-z]):/i, (_match, drive) => `/${drive.toLowerCase()}`).replaceAll(sep, '/')
  return `/${posixPath.replace(/[\\*?[\]]/g, '\\$&')}`
}

/** Detects access to the files that Bori's `claude` must not read or change: secrets, settings and message texts. */
export class PrivateDataGuard {
  readonly #home: string
  readonly #directories: string[]

  constructor(home: string) {
    this.#home = resolveRealPath(home)
    // A child process inherits the Full Disk Access that the user gave Bori for the inbox scan.
    const messagesDirectory = join(homedir(), 'Library', 'Messages')
    const directories = [...PRIVATE_SUBDIRECTORIES.map((name) => join(home, name)), messagesDirectory]
    this.#directories = directories.map(resolveRealPath)
  }

  /** Deny rules for Claude Code, which also cover `@` mentions and the terminal. They miss globs and recursion. */
  getDenyRules(): string[] {
    const patterns = [
      `${toRulePattern(this.#home)}/*.json`,
      ...this.#directories.map((directory) => `${toRulePattern(directory)}/**`),
    ]
    return patterns.flatMap((pattern) => [`Read(${pattern})`, `Edit(${pattern})`])
  }

  includesPath(path: string): boolean {
    return this.#includesRealPath(resolveRealPath(path))
  }

  /** Returns true if `path` is a directory that contains private data at any depth. */
  isAncestorOfPrivateData(path: string): boolean {
    return this.#isAncestorRealPath(resolveRealPath(path))
  }

  /** Resolves with true if the shell `command`, run in `cwd`, may read private data. False positives are possible. */
  async isReachableBy(command: string, cwd: string): Promise<boolean> {
    const { listShellTokens } = await import('./shell-tokens.ts')
    const tokens = listShellTokens(command)
    const isRecursiveCommand = isRecursive(tokens)
    if (
      isRecursiveCommand &&
      (this.isAncestorOfPrivateData(cwd) || tokens.some((token) => FOLLOWS_SYMLINKS_FLAG.test(token)))
    )
      return true
    // Any directory that the command names may become its working directory.
    const baseDirectories = new Set([cwd])
    let pathCount = 0
    for (const token of tokens) {
      for (const base of [...baseDirectories]) {
        for await (const path of this.#expandToken(token, base)) {
          const realPath = resolveRealPath(path)
          if (++pathCount > MAX_RESOLVED_PATHS || this.#includesRealPath(realPath)) return true
          if (isRecursiveCommand && this.#isAncestorRealPath(realPath)) return true
          if (tokens.includes('cd') && isDirectory(realPath)) baseDirectories.add(realPath)
        }
      }
    }
    return false
  }

  /**
   * Yields the paths that `token` may refer to relative to `base`, including the value of `--option=PATH` or `-fPATH`.
   */
  async *#expandToken(token: string, base: string): AsyncGenerator<string> {
    if (token.length > MAX_PATH_LENGTH) return
    const expanded = token
      .replace(/\$\{?(HOME|env:USERPROFILE)\b\}?/g, () => homedir())
      .replace(/\$\{?BORI_HOME\b\}?/g, () => this.#home)
    // A bare `cd` goes to the home directory.
    const candidates = token === 'cd' ? [homedir()] : [expanded, expanded.replace(/^(-\w(?=[/.~])|[^=]*=|@)/, '')]
    for (const candidate of new Set(candidates.map(expandHome))) {
      // Not normalised, since `..` after a symbolic link leaves the link's target.
      yield isAbsolute(candidate) ? candidate : `${base}${sep}${candidate}`
      if (!GLOB_CHARACTER.test(candidate)) continue
      // The shell expands `**` like `*` unless `globstar` is set.
      for await (const match of glob(candidate.replace(/\*+/g, '*'), { cwd: base })) yield resolve(base, match)
    }
  }

  #includesRealPath(path: string): boolean {
    if (dirname(path) === this.#home && /\.(json|log)\b/.test(basename(path))) return true
    return this.#directories.some((directory) => isInsideDirectory(directory, path))
  }

  #isAncestorRealPath(path: string): boolean {
    return [this.#home, ...this.#directories.filter(isDirectory)].some((directory) =>
      isInsideDirectory(path, directory),
    )
  }
}

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}
