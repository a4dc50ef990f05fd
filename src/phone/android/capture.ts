import { randomInt } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { createPcm16Decoder } from '../../common/pcm.ts'
import { type AndroidSettings, CALL_AUDIO_SOURCES, type CallAudioSource } from '../../protocol/settings/android.ts'
import { concatSamples, getLevelDb, SPEECH_SAMPLE_RATE } from '../../voice/audio/pcm-audio.ts'
import type { AndroidDevice } from './device.ts'
import { findScrcpyServer, type ScrcpyServer } from './programs.ts'

/** scrcpy sends 48 kHz stereo. Averaging these many values gives one mono sample at `SPEECH_SAMPLE_RATE`. */
const VALUES_PER_SAMPLE = (2 * 48_000) / SPEECH_SAMPLE_RATE
/** Below the noise floor of a phone line. A source that the phone blocks delivers zeros. */
const SIGNAL_DB = -75
/** A phone may send no packets during silence. A gap of this length is filled; a shorter one is jitter. */
const GAP_MS = 500
const SILENCE_TIMEOUT_MS = 5000
const CONNECT_RETRY_MS = 100
const START_TIMEOUT_MS = 20_000

export interface CaptureOptions {
  scrcpy: ScrcpyServer
  /** The source to try first. */
  audioSource: CallAudioSource
  /** How long a source may stay silent after the call is answered, before the next one is tried. */
  silenceTimeoutMs: number
}

/** Rejects with a UserError if scrcpy is not usable. */
export async function createCaptureOptions(
  environment: NodeJS.ProcessEnv,
  { audioSource }: AndroidSettings,
): Promise<CaptureOptions> {
  return { scrcpy: await findScrcpyServer(environment), audioSource, silenceTimeoutMs: SILENCE_TIMEOUT_MS }
}

/** Returns a function that converts scrcpy's raw stream, in chunks of any length, to mono at `SPEECH_SAMPLE_RATE`. */
export function createDownmixer(onSamples: (samples: Float32Array) => void): (chunk: Uint8Array) => void {
  let remainder: Float32Array = new Float32Array(0)
  return createPcm16Decoder((decoded) => {
    const values = concatSamples([remainder, decoded])
    const samples = new Float32Array(Math.floor(values.length / VALUES_PER_SAMPLE))
    for (let index = 0; index < samples.length; index++) {
      let sum = 0
      for (let offset = 0; offset < VALUES_PER_SAMPLE; offset++) sum += values[index * VALUES_PER_SAMPLE + offset] ?? 0
      samples[index] = sum / VALUES_PER_SAMPLE
    }
    remainder = values.subarray(samples.length * VALUES_PER_SAMPLE)
    if (samples.length > 0) onSamples(samples)
  })
}

/** Streams the remote side of the phone's current call, through scrcpy's server. */
export class CallCapture implements Disposable {
  /** The source that has delivered a signal. No audio is forwarded until there is one. */
  workingSource: CallAudioSource | undefined
  /** The number of sources that failed to start or stayed silent. */
  failedSourceCount = 0
  /** Resolves when every source has failed or the stream has ended. Rejects if the phone disconnects. */
  readonly ended: Promise<void>
  readonly #controller = new AbortController()
  readonly #signalDetection = Promise.withResolvers<void>()
  /** Resolves when `workingSource` is set. */
  readonly signalDetected = this.#signalDetection.promise
  readonly #device: AndroidDevice
  readonly #options: CaptureOptions
  readonly #onAudio: (samples: Float32Array) => void

  /** `onAudio` gets mono at `SPEECH_SAMPLE_RATE`. The silence timeouts start when `answered` resolves. */
  constructor(
    device: AndroidDevice,
    options: CaptureOptions,
    answered: Promise<void>,
    onAudio: (samples: Float32Array) => void,
  ) {
    this.#device = device
    this.#options = options
    this.#onAudio = onAudio
    this.ended = this.#trySources(answered)
  }

  [Symbol.dispose](): void {
    this.#controller.abort()
  }

  async #trySources(answered: Promise<void>): Promise<void> {
    for (const source of new Set([this.#options.audioSource, ...CALL_AUDIO_SOURCES])) {
      await this.#streamSource(source, answered)
      if (this.workingSource || this.#controller.signal.aborted) return
      this.failedSourceCount++
    }
  }

  async #streamSource(source: CallAudioSource, answered: Promise<void>): Promise<void> {
    const { signal } = this.#controller
    const { scrcpy, silenceTimeoutMs } = this.#options
    const sessionId = randomInt(2 ** 31)
      .toString(16)
      .padStart(8, '0')
    // The server deletes its own file when it starts.
    const serverPath = `/data/local/tmp/bori-${sessionId}.jar`
    await this.#device.writeFile(serverPath, await readFile(scrcpy.path))
    using server = await this.#device.startProcess([
      ...['env', `CLASSPATH=${serverPath}`, 'app_process', '/', 'com.genymobile.scrcpy.Server', scrcpy.version],
      ...[`scid=${sessionId}`, 'tunnel_forward=true', 'video=false', 'control=false'],
      ...[`audio_source=${source}`, 'audio_codec=raw', 'raw_stream=true'],
    ])
    let hasExited = false
    void server.exited.then(() => {
      hasExited = true
    })
    const deadline = performance.now() + START_TIMEOUT_MS
    const connectSocket = async (): ReturnType<AndroidDevice['openSocket']> => {
      while (!signal.aborted && !hasExited && performance.now() < deadline) {
        const socket = await this.#device.openSocket(`scrcpy_${sessionId}`)
        if (socket) return socket
        await sleep(CONNECT_RETRY_MS)
      }
      return undefined
    }
    using socket = await connectSocket()
    if (!socket || signal.aborted) return

    const stop = Promise.withResolvers<void>()
    signal.addEventListener('abort', () => stop.resolve())
    let isStopped = false
    let signalChunkCount = 0
    // A phone may deliver its ringback tone and still block the remote side, so only audio after the answer counts.
    const stopIfSilent = async (): Promise<void> => {
      await answered
      const initialCount = signalChunkCount
      await sleep(silenceTimeoutMs, undefined, { signal })
      if (signalChunkCount > initialCount || isStopped) return
      this.workingSource = undefined
      stop.resolve()
    }
    stopIfSilent().catch(() => {})
    const forwardSamples = (samples: Float32Array): void => {
      if (isStopped || signal.aborted) return
      if (getLevelDb(samples) > SIGNAL_DB) {
        signalChunkCount++
        this.workingSource = source
        this.#signalDetection.resolve()
      }
      if (this.workingSource) this.#onAudio(samples)
    }
    const gapSilence = new Float32Array((SPEECH_SAMPLE_RATE * GAP_MS) / 1000)
    using gapTimer = setInterval(() => forwardSamples(gapSilence), GAP_MS)
    const readSocket = async (): Promise<void> => {
      const handleChunk = createDownmixer(forwardSamples)
      for await (const chunk of socket) {
        if (isStopped) return
        gapTimer.refresh()
        handleChunk(chunk)
      }
    }
    await Promise.race([stop.promise, readSocket()]).finally(() => {
      isStopped = true
    })
  }
}
