import type { ChildProcess } from 'node:child_process'
import { UserError } from '../../common/errors.ts'
import { createPcm16Decoder } from '../../common/pcm.ts'
import { stopChild } from '../../platform/child-process.ts'
import type { AudioListener } from '../line.ts'
import { messages } from './messages.ts'
import type { AudioProcess, MacTools } from './tools.ts'

const SAMPLE_RATE = 16_000
const CALL_PROCESS_NAMES = ['avconferenced', 'callservicesd', 'FaceTime', 'Phone']

/**
 * Returns the sets of pids to tap, best first. The empty set means all system audio, and is included only if no other
 * process is playing.
 */
export function listTapCandidates(callPids: number[], previous: AudioProcess[], current: AudioProcess[]): number[][] {
  const isNew = (pid: number): boolean => !previous.some((audioProcess) => audioProcess.pid === pid)
  const activeCallPids = current
    .filter(({ pid, isDuplex }) => callPids.includes(pid) || (isDuplex && isNew(pid)))
    .map(({ pid }) => pid)
  const playbackProcesses = current.filter(({ isDuplex }) => !isDuplex)
  const isQuiet = playbackProcesses.length <= 1 && playbackProcesses.every(({ pid }) => isNew(pid))
  // audiotee rejects a set if any of its processes has never used audio.
  const sets = [activeCallPids, callPids, ...callPids.map((pid) => [pid])].filter((set) => set.length > 0)
  return [...new Map(sets.map((set) => [set.join(), set])).values(), ...(isQuiet ? [[]] : [])]
}

/** Captures the call's audio through a Core Audio process tap. */
export class AudioTap implements AsyncDisposable {
  /** `previous` lists the processes that had audio output before the call. */
  static async start(tools: MacTools, previous: AudioProcess[], onAudio: AudioListener): Promise<AudioTap> {
    const [processes, current] = await Promise.all([tools.listProcesses(), tools.listAudioProcesses()])
    const callPids = processes.filter(({ name }) => CALL_PROCESS_NAMES.includes(name)).map(({ pid }) => pid)
    const candidates = listTapCandidates(callPids, previous, current)
    for (const pids of candidates) {
      const filterArgs = pids.length > 0 ? ['--include-processes', ...pids.map(String)] : []
      const child = tools.startTap(['--sample-rate', String(SAMPLE_RATE), '--chunk-duration', '0.1', ...filterArgs])
      child.stdout?.on(
        'data',
        createPcm16Decoder((samples) => onAudio(samples, SAMPLE_RATE)),
      )
      if (await waitForStart(child)) return new AudioTap(tools, child, pids.length > 0 ? undefined : current)
      await stopChild(child)
    }
    throw new UserError(candidates.at(-1)?.length === 0 ? messages.noTap() : messages.otherAudio(), 'line_fault')
  }
  readonly #tools: MacTools
  readonly #child: ChildProcess
  /** The processes allowed to play while all system audio is tapped. */
  readonly #allowedProcesses: AudioProcess[] | undefined

  private constructor(tools: MacTools, child: ChildProcess, allowedProcesses: AudioProcess[] | undefined) {
    this.#tools = tools
    this.#child = child
    this.#allowedProcesses = allowedProcesses
  }

  /** Rejects if the tap process has exited, or if the tap would capture audio other than the call. */
  async assertHealthy(): Promise<void> {
    const allowedProcesses = this.#allowedProcesses
    const child = this.#child
    if (child.exitCode !== null || child.signalCode !== null) throw new UserError(messages.noTap(), 'line_fault')
    const isUnrelatedPlayback = ({ pid, isDuplex }: AudioProcess): boolean =>
      !isDuplex && !allowedProcesses?.some((allowedProcess) => allowedProcess.pid === pid)
    if (allowedProcesses && (await this.#tools.listAudioProcesses()).some(isUnrelatedPlayback))
      throw new UserError(messages.otherAudio(), 'line_fault')
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.stdout?.removeAllListeners('data')
    await stopChild(this.#child)
  }
}

function waitForStart(child: ChildProcess): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 15_000, false).unref()
    const settleStart = (started: boolean): void => {
      clearTimeout(timer)
      resolve(started)
    }
    child.stdout?.once('data', () => settleStart(true))
    child.stderr?.on('data', (log: Buffer) => log.includes('stream_start') && settleStart(true))
    child.once('exit', () => settleStart(false)).once('error', () => settleStart(false))
  })
}
