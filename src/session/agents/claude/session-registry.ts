import { readFileSync, readlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { listDirectory } from '../../../platform/directory.ts'
import { isRunning, type ProcessIdentity } from '../../../platform/processes.ts'

const optionalString = z.string().optional().catch(undefined)
const optionalTimestamp = z.number().optional().catch(undefined)

// The registry is internal to Claude Code, so any field but the two identifying ones may change or be removed.
const entrySchema = z.object({
  pid: z.int().positive(),
  sessionId: z.string().min(1),
  procStart: optionalString,
  pidDomain: optionalString,
  cwd: optionalString,
  version: optionalString,
  entrypoint: optionalString,
  name: optionalString,
  nameSource: optionalString,
  /** `shell` is idle with a command running in the background. */
  status: z
    .enum(['idle', 'shell', 'busy', 'waiting'])
    .transform((status) => (status === 'shell' ? 'idle' : status))
    .optional()
    .catch(undefined),
  waitingFor: optionalString,
  startedAt: optionalTimestamp,
  updatedAt: optionalTimestamp,
  statusUpdatedAt: optionalTimestamp,
  /** The id that `claude attach` takes for a background session. */
  jobId: optionalString,
  /** Set when the session moved to the background, where it continues under another id. */
  parkedJobId: optionalString,
  /** A process that the agents view pre-warmed. */
  spare: z.boolean().optional().catch(undefined),
})

export type RegistryEntry = z.output<typeof entrySchema> & {
  /** The config directory that contains the entry. */
  profile?: string
}

export function getRegistryDirectory(claudeConfig: string): string {
  return join(claudeConfig, 'sessions')
}

/** The directory also contains `.key` files, which are never opened. */
export function isRegistryFileName(name: string): boolean {
  return name.endsWith('.json')
}

export function getEntryProcess({ pid, procStart, updatedAt, startedAt }: RegistryEntry): ProcessIdentity {
  return { pid, procStart, seenAt: updatedAt ?? startedAt }
}

/** Whether pids of `domain` are valid in this process. Claude Code writes `darwin` or `linux:MACHINE:pid:[NAMESPACE]`. */
function isLocalPidDomain(domain = ''): boolean {
  const [namespace] = /pid:\[\d+\]$/.exec(domain) ?? []
  return !namespace || (process.platform === 'linux' && namespace === readlinkSync('/proc/self/ns/pid'))
}

/** Returns undefined if `text` is partially written. */
export function parseRegistryEntry(text: string): RegistryEntry | undefined {
  try {
    return entrySchema.parse(JSON.parse(text.trimStart()))
  } catch {
    return undefined
  }
}

/** Returns undefined if the file is missing, partially written, or from a container that shares the directory. */
export function readRegistryEntry(path: string): RegistryEntry | undefined {
  try {
    const entry = parseRegistryEntry(readFileSync(path, 'utf8'))
    return entry && isLocalPidDomain(entry.pidDomain) ? { ...entry, profile: dirname(dirname(path)) } : undefined
  } catch {
    return undefined
  }
}

export function listRegistryFiles(claudeConfig: string): string[] {
  const directory = getRegistryDirectory(claudeConfig)
  return listDirectory(directory).flatMap((name) => (isRegistryFileName(name) ? join(directory, name) : []))
}

/** Whether any running `claude` has `sessionId` open, Bori's own included. Reads only the registries. */
export function isSessionRunning(profiles: string[], sessionId: string): boolean {
  return profiles
    .flatMap(listRegistryFiles)
    .map(readRegistryEntry)
    .some((entry) => entry?.sessionId === sessionId && isRunning(getEntryProcess(entry)))
}
