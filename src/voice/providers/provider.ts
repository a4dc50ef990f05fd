import { mkdtempDisposable } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { runProgram } from '../../platform/child-process.ts'
import type { VoiceSettings } from '../../protocol/settings/voice.ts'
import type { CapabilityStatus } from '../../protocol/voice-providers.ts'
import { getDurationSeconds, type PcmAudio } from '../audio/pcm-audio.ts'
import type { ModelFamily } from '../engine/contract.ts'
import type { SpeechEngine } from '../engine/engine.ts'
import { findProgram } from '../find-program.ts'
import type { ModelStore } from '../models/model-store.ts'
import type { RuntimeStore } from '../runtime/runtime-store.ts'

const messages = getMessages('voice', 'providersProvider')

/** The dependencies of a provider. Rebuilt on each use, so that settings changes apply without a restart. */
export interface ProviderContext {
  settings: VoiceSettings
  environment: NodeJS.ProcessEnv
  getOpenaiKey(): string | undefined
  engine: SpeechEngine
  models: ModelStore
  runtimes: RuntimeStore
}

/**
 * The result of probing a provider: the reason and remediation if it is unavailable, otherwise its `Implementation`.
 */
export type Availability<Implementation> =
  | (CapabilityStatus & {
      ok: false
      /** Set when a model of this family is installed and only its runtime is missing. */
      familyWithoutRuntime?: ModelFamily
    })
  | (CapabilityStatus & { ok: true } & Implementation)

export interface Verifiable {
  /**
   * Rejects if the configuration cannot work. Plays and sends nothing, so it is undefined for a provider that only a
   * use can check.
   */
  verify?(): Promise<void>
}

export interface Synthesizer extends Verifiable {
  /** Whether the voice is too artificial for a speech recognizer to transcribe. */
  isFormantVoice?: boolean
  /** Resolves to undefined when the provider has played `text` itself. */
  synthesize(text: string, signal?: AbortSignal): Promise<PcmAudio | undefined>
  preload?(): Promise<void>
}

export function createUnavailable(detail: string, fix: string): CapabilityStatus & { ok: false } {
  return { ok: false, detail, fix }
}

export function createAvailable<Implementation>(
  detail: string,
  implementation: Implementation,
): Availability<Implementation> {
  return { ok: true, detail, fix: '', ...implementation }
}

/** Probes the first program in `names` that is on PATH. `installInstructions` is reported if none is found. */
export function probeProgram<Name extends string, Implementation>(
  names: readonly Name[],
  installInstructions: string,
  environment: NodeJS.ProcessEnv,
  createImplementation: (path: string, name: Name) => Implementation,
): Availability<Implementation> {
  for (const name of names) {
    const path = findProgram(name, environment)
    if (path)
      return createAvailable(
        path === name ? path : messages.programFound({ name, path }),
        createImplementation(path, name),
      )
  }
  return createUnavailable(
    messages.programMissing({ name: names.join(' / ') }),
    messages.installHint({ installInstructions }),
  )
}

export function createProviderError(name: string, cause: string): UserError {
  return new UserError(messages.providerFailed({ name, cause: cause.trim().slice(-300) }), 'provider_failed')
}

/** The longest `Retry-After` delay that an interactive speech request waits for. */
export const MAX_RETRY_DELAY_MS = 30_000

/** Returns a timeout long enough for a provider that plays `input` itself at a slow speaking rate. */
export function getSynthesisTimeoutMs(input: string): number {
  return 120_000 + input.length * 300
}

/** Returns a timeout long enough for a provider that processes `audio` 20 times slower than real time. */
export function getTranscriptionTimeoutMs(audio: PcmAudio): number {
  return 120_000 + Math.ceil(getDurationSeconds(audio)) * 20_000
}

export function describeTimeout(timeoutMs: number): string {
  return messages.timedOut({ seconds: Math.round(timeoutMs / 1000) })
}

/** Runs a provider's program and returns its stdout. Kills it after `options.timeoutMs`. */
export async function runProviderProgram(
  path: string,
  args: readonly string[],
  options: Parameters<typeof runProgram>[2] & { timeoutMs: number },
): Promise<Buffer> {
  const { code, stdout, stderr } = await runProgram(path, args, options).catch((error) => {
    options.signal?.throwIfAborted()
    throw getErrorCode(error) === 'timeout' ? error : createProviderError(basename(path), getErrorMessage(error))
  })
  if (code !== 0) throw createProviderError(basename(path), stderr.trim() || `exit code ${code}`)
  return stdout
}

/** Creates a private directory that disposal deletes. */
export function createTemporaryDirectory(): ReturnType<typeof mkdtempDisposable> {
  return mkdtempDisposable(join(tmpdir(), 'bori-audio-'))
}
