import type { ChildProcess } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { disposeAsync } from '../../common/disposable.ts'
import { getErrorMessage, UserError } from '../../common/errors.ts'
import { stopChild } from '../../platform/child-process.ts'
import { createKeyNotSentError, isDtmfKey } from '../dialling.ts'
import type { AudioListener, CallConnection, CallTermination } from '../line.ts'
import { messages } from './messages.ts'
import type { CallPanel, PollingOptions } from './panel.ts'
import { AudioTap } from './tap.ts'
import type { MacTools } from './tools.ts'

/**
 * The panel flickers when it resizes, so the call counts as ended only after this many consecutive silent polls without
 * it.
 */
const MAX_MISSED_POLLS = 2
const SILENCE_THRESHOLD = 0.002

/**
 * One call through the iPhone, muted until `unmute`. On every exit path it ends the call, stops the audio tap and
 * restores the input volume.
 */
export class MacCall implements CallConnection {
  readonly #end = Promise.withResolvers<CallTermination>()
  readonly ended = this.#end.promise
  readonly #closeController = new AbortController()
  /** Serializes the tasks that use the screen and the pointer. */
  #queue: Promise<unknown> = Promise.resolve()
  #closing: Promise<void> | undefined
  #caffeinateProcess: ChildProcess | undefined
  #originalInputVolume: number | undefined
  #tap: AudioTap | undefined
  #monitoring: Promise<CallTermination> | undefined
  #isUserTalking = false
  #audioDetected = { ever: false, sinceLastPoll: false }
  readonly #tools: MacTools
  readonly #panel: CallPanel
  readonly #polling: PollingOptions

  constructor(tools: MacTools, panel: CallPanel, polling: PollingOptions) {
    this.#tools = tools
    this.#panel = panel
    this.#polling = polling
  }

  /** Rejects if the call could not be placed. The caller must call `hangUp` in either case. */
  async start(number: string, onAudio: AudioListener, signal: AbortSignal): Promise<void> {
    const tools = this.#tools
    const panel = this.#panel
    const [volume, audioProcesses] = await Promise.all([tools.getInputVolume(), tools.listAudioProcesses()])
    signal.throwIfAborted()
    this.#originalInputVolume = volume
    this.#caffeinateProcess = tools.preventDisplaySleep()
    // Volume 0 may not silence a call. It only reduces what is transmitted before Mute can be clicked.
    if (volume !== undefined) await tools.setInputVolume(0)
    await tools.open(`tel://${number}`)
    await panel.confirmCall(signal)
    if (!(await panel.waitUntilVisible())) throw new UserError(messages.dropped(), 'line_fault')
    await this.#mute(signal)
    this.#tap = await AudioTap.start(tools, audioProcesses, (samples, sampleRate) => {
      if (samples.some((sample) => Math.abs(sample) > SILENCE_THRESHOLD))
        this.#audioDetected = { ever: true, sinceLastPoll: true }
      onAudio(samples, sampleRate)
    })
    this.#monitoring = this.#monitorCall(this.#tap).catch((error: unknown) => ({
      reason: 'fault',
      detail: getErrorMessage(error),
    }))
    void this.#monitoring.then((end) => this.#closeOnce(end))
  }

  async press(key: string): Promise<void> {
    const { signal } = this.#closeController
    try {
      if (!isDtmfKey(key)) throw createKeyNotSentError()
      while (await this.#tools.isLocked()) await sleep(this.#polling.monitorIntervalMs, undefined, { signal })
      await this.#enqueue(() => this.#panel.pressKey(key, signal))
    } catch (error) {
      throw signal.aborted ? createKeyNotSentError() : error
    }
  }

  async unmute(): Promise<void> {
    this.#isUserTalking = true
    await this.#restoreInputVolume()
    if (!(await this.#enqueue(() => this.#panel.switchMute('unmuted', this.#closeController.signal))))
      throw new UserError(messages.cannotUnmute(), 'line_fault')
  }

  hangUp(): Promise<void> {
    return this.#closeOnce({ reason: 'local' })
  }

  async #mute(signal: AbortSignal): Promise<void> {
    if (!(await this.#enqueue(async () => this.#isUserTalking || this.#panel.switchMute('muted', signal))))
      throw new UserError(messages.cannotMute(), 'line_fault')
    signal.throwIfAborted()
  }

  async #restoreInputVolume(): Promise<void> {
    const volume = this.#originalInputVolume
    if (volume === undefined) return
    await this.#tools.setInputVolume(volume)
    this.#originalInputVolume = undefined
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task)
    this.#queue = result.catch(() => {})
    return result
  }

  /** Polls the call panel, whose disappearance is the only indication of a remote hang-up, and keeps Mute on. */
  async #monitorCall(tap: AudioTap): Promise<CallTermination> {
    for (let missedPollCount = 0; missedPollCount < MAX_MISSED_POLLS;) {
      this.#audioDetected.sinceLastPoll = false
      await sleep(this.#polling.monitorIntervalMs, undefined, { signal: this.#closeController.signal })
      await tap.assertHealthy()
      const { isVisible, muteState } = await this.#panel.getStatus()
      if (muteState === 'unmuted') await this.#mute(this.#closeController.signal)
      const isMissing = !isVisible && !(await this.#tools.isLocked())
      missedPollCount = isMissing && !this.#audioDetected.sinceLastPoll ? missedPollCount + 1 : 0
    }
    return this.#audioDetected.ever ? { reason: 'remote' } : { reason: 'fault', detail: messages.silentCall() }
  }

  #closeOnce(end: CallTermination): Promise<void> {
    this.#closing ??= this.#close(end)
    return this.#closing
  }

  async #close(end: CallTermination): Promise<void> {
    this.#closeController.abort()
    await disposeAsync(this.#tap)
    const isEnded = !this.#panel.isConfirmed || (await this.#enqueue(() => this.#endCall()))
    await this.#restoreInputVolume().catch(() => {})
    if (this.#caffeinateProcess) await stopChild(this.#caffeinateProcess)
    await this.#monitoring
    const causes = [...(end.reason === 'fault' ? [end.detail] : []), messages.callStillActive()]
    this.#end.resolve(isEnded ? end : { reason: 'fault', code: 'call_still_active', detail: causes.join(' ') })
  }

  /** Resolves to false if the call may still be active. */
  async #endCall(): Promise<boolean> {
    const isLocked = await this.#tools.isLocked().catch(() => true)
    const outcome = isLocked ? 'stuck' : await this.#panel.endCall().catch(() => 'stuck')
    if (outcome === 'ended') return true
    // An absent panel most likely means a remote hang-up; quitting the calling apps guarantees that the call has ended.
    await this.#tools.quitCallingApps().catch(() => {})
    return outcome === 'absent'
  }
}
