import { execFile } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { mkdtempDisposable, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { MINIMUM_CLAUDE_VERSION } from '../../src/session/chat/claude-version.ts'
import { testCacheDirectory } from './cache.ts'

const execFileAsync = promisify(execFile)

/** Downloads the oldest supported Claude Code into the test cache, once. Resolves with the program's path. */
export async function fetchMinimumClaude() {
  const program = join(testCacheDirectory, `claude-${MINIMUM_CLAUDE_VERSION}`)
  if (existsSync(program)) return program
  mkdirSync(testCacheDirectory, { recursive: true })
  await using directory = await mkdtempDisposable(join(testCacheDirectory, 'download-'))
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}@${MINIMUM_CLAUDE_VERSION}`
  const { stdout } = await execFileAsync('npm', ['pack', '--silent', name], { cwd: directory.path })
  await execFileAsync('tar', ['-xzf', stdout.trim()], { cwd: directory.path })
  await rename(join(directory.path, 'package', 'claude'), program)
  return program
}
