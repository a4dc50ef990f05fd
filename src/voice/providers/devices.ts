import { once } from 'node:events'
import { basename } from 'node:path'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { decodePcm16 } from '../../common/pcm.ts'
import { runProgram, spawnChild, stopChild } from '../../platform/child-process.ts'
import type { VoiceSettings } from '../../protocol/settings/voice.ts'
import { AUDIO_PLAYERS, AUDIO_RECORDERS, MAX_RECORDING_SECONDS } from '../../protocol/voice-providers.ts'
import { type PcmAudio, SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import { readWavSeconds } from '../audio/wav.ts'
import { type Availability, describeTimeout, probeProgram } from './provider.ts'

const messages = getMessages('voice', 'devices')

function createDeviceError(program: string, stderrText: string, setting: string): UserError {
  const cause = stderrText.trim().split('\n').at(-1)?.slice(-300) || 'no sound'
  return new UserError(messages.deviceFailed({ name: basename(program), cause, setting }), 'provider_failed')
}

export interface AudioPlayer {
  play(wavFile: string, signal?: AbortSignal): Promise<void>
}

export interface AudioRecorder {
  /**
   * Records until `stopSignal` aborts or `MAX_RECORDING_SECONDS` elapse. Sets `warning` if the program exits or stalls
   * first.
   */
  record(stopSignal: AbortSignal, stallTimeoutMs?: number): Promise<PcmAudio & { warning?: string }>
}

/** Allows time for the user to confirm the system's microphone permission prompt. */
const RECORDER_STALL_TIMEOUT_MS = 30_000
const PLAYBACK_GRACE_MS = 30_000

export function getPlaybackTimeoutMs(wavFile: string): number {
  return Math.ceil(readWavSeconds(wavFile) * 1000) + PLAYBACK_GRACE_MS
}

const MAX_RECORDING_BYTES = MAX_RECORDING_SECONDS * SPEECH_SAMPLE_RATE * 2

const PLAYER_ARGS: Record<(typeof AUDIO_PLAYERS)[number], string[]> = {
  afplay: [],
  paplay: [],
  aplay: ['-q'],
  ffplay: ['-nodisp', '-autoexit', '-loglevel', 'error'],
  mpv: ['--no-video', '--really-quiet'],
  powershell: ['-NoProfile', '-NonInteractive', '-Command', '(New-Object Media.SoundPlayer $env:BORI_FILE).PlaySync()'],
}

/**
 * Returns the first alternative name in `deviceList` with DirectShow's audio input category. The friendly name is not
 * used because it may contain a colon, which ffmpeg treats as a separator.
 */
export function parseFirstMicrophone(deviceList: string): string {
  return /"(@device_cm_\{33D9A762[^"]+)"/i.exec(deviceList)?.[1] ?? ''
}

/** On Windows ffmpeg has no alias for the default microphone, so the first listed device is used. */
async function getFfmpegInputArgs(program: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  if (process.platform === 'darwin') return ['-f', 'avfoundation', '-i', ':default']
  if (process.platform !== 'win32') return ['-f', 'alsa', '-i', 'default']
  const { stderr } = await runProgram(program, ['-list_devices', 'true', '-f', 'dshow', '-i', 'dummy'], { env })
  // The default 500 ms buffer would be discarded when the recorder is terminated.
  return ['-f', 'dshow', '-audio_buffer_size', '80', '-i', `audio=${parseFirstMicrophone(stderr)}`]
}

/** Arguments that make each recorder write raw 16-bit mono PCM to stdout. */
const RECORDER_ARGS: Record<(typeof AUDIO_RECORDERS)[number], string> = {
  rec: `-q -t raw -e signed-integer -b 16 -L -c 1 -r ${SPEECH_SAMPLE_RATE} -`,
  arecord: `-q -t raw -f S16_LE -c 1 -r ${SPEECH_SAMPLE_RATE}`,
  ffmpeg: `-loglevel error -nostdin -f s16le -ac 1 -ar ${SPEECH_SAMPLE_RATE} -flush_packets 1 -`,
}

async function runRecorder(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  stopSignal: AbortSignal,
  stallTimeoutMs: number,
): ReturnType<AudioRecorder['record']> {
  const child = spawnChild(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] })
  const chunks: Buffer[] = []
  let stderrText = ''
  let byteCount = 0
  const stopRecorder = (): void => void stopChild(child)
  const stallTimer = setTimeout(() => {
    stderrText += `\n${describeTimeout(stallTimeoutMs)}`
    stopRecorder()
  }, stallTimeoutMs)
  child.stdout?.on('data', (chunk: Buffer) => {
    stallTimer.refresh()
    if (byteCount >= MAX_RECORDING_BYTES) return
    chunks.push(chunk)
    byteCount += chunk.length
    if (byteCount >= MAX_RECORDING_BYTES) stopRecorder()
  })
  child.stderr?.on('data', (chunk: Buffer) => {
    stderrText += chunk
  })
  stopSignal.addEventListener('abort', stopRecorder)
  if (stopSignal.aborted) stopRecorder()
  await once(child, 'close').finally(() => clearTimeout(stallTimer))
  const error =
    stopSignal.aborted || byteCount >= MAX_RECORDING_BYTES
      ? undefined
      : createDeviceError(program, stderrText, 'audio.recorder')
  if (error && byteCount === 0) throw error
  return {
    samples: decodePcm16(Buffer.concat(chunks).subarray(0, MAX_RECORDING_BYTES)),
    sampleRate: SPEECH_SAMPLE_RATE,
    warning: error?.message,
  }
}

/** Probes for a player program for CLI commands. The window uses its own audio element. */
export function probePlayer({ player }: VoiceSettings, env: NodeJS.ProcessEnv): Availability<AudioPlayer> {
  return probeProgram(
    player === 'auto' ? AUDIO_PLAYERS : [player],
    player === 'auto' ? 'ffmpeg' : player,
    env,
    (path, name) => ({
      async play(file, signal) {
        const args = [...PLAYER_ARGS[name], ...(name === 'powershell' ? [] : [file])]
        const options = { env: { ...env, BORI_FILE: file }, signal, timeoutMs: getPlaybackTimeoutMs(file) }
        const { code, stderr } = await runProgram(path, args, options)
        // ffplay exits with 0 even if it cannot open the output device.
        if (code !== 0 || stderr.includes('Failed to open file')) throw createDeviceError(path, stderr, 'audio.player')
      },
    }),
  )
}

/** Probes for a recorder program for CLI commands. The window uses `MediaRecorder`. */
export function probeRecorder({ recorder }: VoiceSettings, env: NodeJS.ProcessEnv): Availability<AudioRecorder> {
  const names = recorder === 'auto' ? AUDIO_RECORDERS : [recorder]
  return probeProgram(names, names[0] === 'rec' ? 'SoX' : recorder, env, (path, name) => ({
    async record(stopSignal, stallTimeoutMs = RECORDER_STALL_TIMEOUT_MS) {
      const inputArgs = name === 'ffmpeg' ? await getFfmpegInputArgs(path, env) : []
      return runRecorder(path, [...inputArgs, ...RECORDER_ARGS[name].split(' ')], env, stopSignal, stallTimeoutMs)
    },
  }))
}
