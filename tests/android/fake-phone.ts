import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { toDisposable } from '../../src/common/disposable.ts'
import { encodePcm16 } from '../../src/common/pcm.ts'
import { type Clock, systemClock } from '../../src/phone/agent/clock.ts'
import type { CallConnection } from '../../src/phone/line.ts'
import { type PracticeFlow, parseFlow } from '../../src/phone/practice/flow.ts'
import { PracticeLine, type PracticeLineOptions } from '../../src/phone/practice/line.ts'
import type { Sandbox } from '../kit/sandbox.ts'
import type { AdbStream, DaemonServices, ShellIo } from './adb-daemon.ts'
import { DIALERS, findButtonAt, renderHierarchy } from './fake-dialer.ts'
import { FakeInbox } from './fake-inbox.ts'

const SCRCPY_VERSION = '4.1'
const SCRCPY_SERVER = `scrcpy-server ${SCRCPY_VERSION}`.padEnd(90_000)
const LAUNCHER_WINDOW = 'com.sec.android.app.launcher/com.sec.android.app.launcher.activities.LauncherActivity'
const CAPTURE_RATE = 48_000

/** Puts a stand-in for scrcpy first on the sandbox's PATH, laid out like its release archive. */
export function installScrcpy(sandbox: Sandbox, version = SCRCPY_VERSION) {
  const directory = sandbox.createDirectory('bin')
  const script = `#!/bin/sh\necho 'scrcpy ${version} <https://github.com/Genymobile/scrcpy>'\n`
  writeFileSync(join(directory, 'scrcpy'), script, { mode: 0o755 })
  writeFileSync(join(directory, 'scrcpy-server'), SCRCPY_SERVER)
}

/** Never fires the practice line's input timeouts, so that a call does not depend on the machine's speed. */
const clockWithoutTimeouts: Clock = {
  now: systemClock.now,
  schedule: (delayMs, callback) => (delayMs < 1000 ? systemClock.schedule(delayMs, callback) : toDisposable(() => {})),
}

const synthesizeTone: PracticeLineOptions['synthesize'] = async () => ({
  samples: Float32Array.from({ length: 1600 }, (_, index) => 0.2 * Math.sin(index / 2)),
  sampleRate: 8000,
})

/** Interpolates `samples` to scrcpy's format: 48 kHz stereo 16-bit. */
function encodeCaptureAudio(samples: Float32Array, sampleRate: number): Buffer {
  const factor = CAPTURE_RATE / sampleRate
  const stereo = Float32Array.from({ length: samples.length * factor * 2 }, (_, index) => {
    const position = Math.floor(index / 2) / factor
    const [previous = 0, next = previous] = samples.subarray(Math.floor(position))
    return previous + (next - previous) * (position % 1)
  })
  return Buffer.from(encodePcm16(stereo))
}

export interface FakeCall {
  id: string
  number: string
  state: string
  isIncoming: boolean
  /** The keys that the remote side received. */
  keys: string
  /** Whether the microphone was muted whenever a key was sent. */
  wasMuted: boolean
  disconnectCause?: string
  line?: PracticeLine
  connection?: CallConnection
}

/** A stand-in for an Android phone: its shell commands, in-call screen and scrcpy server, in front of the practice line. */
export class FakePhone implements DaemonServices {
  properties: Record<string, string> = {
    'ro.serialno': 'R5CFAKE0001',
    'ro.product.manufacturer': 'samsung',
    'ro.product.model': 'SM-S921N',
    'ro.build.version.sdk': '35',
    'gsm.sim.state': 'LOADED,NOT_READY',
  }
  inbox = new FakeInbox()
  dialer = DIALERS.samsung
  /** The capture sources that carry the call. The others deliver zeros. */
  audibleSources = ['voice-call-downlink', 'voice-call']
  /** `on-capture` answers once Bori is listening, so that a slow machine misses no prompt. */
  answerMode: 'on-capture' | 'immediate' | 'never' | 'sim-chooser' = 'on-capture'
  isLocked = false
  isAwake = true
  isMuted = false
  isKeypadOpen = false
  allowsInput = true
  logsCallEvents = true
  audioRoute = 'earpiece'
  /** A window that covers the in-call screen. */
  coveringWindow = ''
  synthesize = synthesizeTone
  getFlow = (_number: string): PracticeFlow =>
    parseFlow(
      { start: 'menu', steps: { menu: { say: 'Menu.', keys: { '20#': 'end' } }, end: { end: 'registered' } } },
      'test',
    )
  /** Called before each command runs. */
  onCommand = (_argv: string[]): unknown => undefined

  /** All calls, oldest first. */
  readonly calls: FakeCall[] = []
  readonly commands: string[][] = []
  /** What each input hit: a button's action, a key code, or `nothing`. */
  readonly inputs: string[] = []
  readonly files = new Map<string, string>()
  readonly captures = new Map<string, { source: string; stream?: AdbStream }>()

  get currentCalls() {
    return this.calls.filter(({ disconnectCause }) => !disconnectCause)
  }

  /** Adds a call that Bori did not dial. */
  addCall(state: string, isIncoming = true, number = '01000009999') {
    const call: FakeCall = { id: `TC@${this.calls.length + 9}`, number, state, isIncoming, keys: '', wasMuted: true }
    this.calls.push(call)
    return call
  }

  /** Connects `call` to the practice line. */
  async answerCall(call: FakeCall) {
    if (call.line) return
    call.line = this.#createLine(call.number)
    const sendAudio = (samples: Float32Array, sampleRate: number) => {
      const audio = encodeCaptureAudio(samples, sampleRate)
      for (const { source, stream } of this.captures.values())
        stream?.write(this.audibleSources.includes(source) ? audio : Buffer.alloc(audio.length))
    }
    call.connection = await call.line.dial(call.number, sendAudio, new AbortController().signal)
    call.state = 'ACTIVE'
    if (call.disconnectCause) await call.connection.hangUp()
    void call.connection.ended.then(() => this.endCall(call, 'REMOTE'))
  }

  /** Synthesizes the prompts of `number`, which fills the cache of `synthesize`. */
  async preloadFlow(number: string) {
    await (await this.#createLine(number).dial(number, () => {}, new AbortController().signal)).hangUp()
  }

  endCall(call: FakeCall, cause = 'LOCAL') {
    if (call.disconnectCause) return
    call.disconnectCause = cause
    void call.connection?.hangUp()
    if (this.currentCalls.length === 0) this.isMuted = this.isKeypadOpen = false
  }

  writeFile(path: string, content: Buffer) {
    this.files.set(path, content.toString())
  }

  openSocket(name: string, stream: AdbStream) {
    const capture = this.captures.get(name)
    if (!capture) return false
    capture.stream = stream
    const call = this.currentCalls.find(({ state }) => state === 'DIALING')
    if (call && this.answerMode === 'on-capture') void this.answerCall(call)
    return true
  }

  async runCommand(argv: string[], io: ShellIo) {
    this.commands.push(argv)
    await this.onCommand(argv)
    const [program, ...args] = argv
    const path = argv.at(-1)!
    if (program === 'content') this.inbox.runCommand(args, io)
    else if (program === 'getprop')
      for (const [key, value] of Object.entries(this.properties)) io.stdout(`[${key}]: [${value}]\n`)
    else if (program === 'dumpsys') io.stdout(this.#dumpService(path))
    else if (program === 'am') this.#startActivity(args)
    else if (program === 'input' && !this.allowsInput)
      io.stderr('java.lang.SecurityException: INJECT_EVENTS permission\n')
    else if (program === 'input') this.#injectInput(args)
    else if (program === 'uiautomator') this.files.set(path, renderHierarchy(this.#listButtons()))
    else if (program === 'cat') io.stdout(this.files.get(path) ?? '')
    else if (program === 'rm') this.files.delete(path)
    else if (program === 'env') await this.#runScrcpyServer(args, io)
    else throw new Error(`The stand-in phone has no command ${program}`)
  }

  #createLine(number: string) {
    return new PracticeLine({ flow: this.getFlow(number), synthesize: this.synthesize, clock: clockWithoutTimeouts })
  }

  get #focusedWindow() {
    return this.coveringWindow || (this.currentCalls.length > 0 ? this.dialer.window : LAUNCHER_WINDOW)
  }

  #listButtons() {
    if (this.#focusedWindow !== this.dialer.window || !this.isAwake) return []
    const isAnswered = this.currentCalls[0]!.state === 'ACTIVE'
    return this.dialer.listButtons({ isKeypadOpen: this.isKeypadOpen, isMuted: this.isMuted, isAnswered })
  }

  #dumpService(service: string) {
    if (service === 'window')
      return `    mAwake=${this.isAwake}\n    isKeyguardShowing=${this.isLocked}\n  mCurrentFocus=Window{5e1f0a2 u0 ${this.#focusedWindow}}\n`
    if (service === 'audio')
      return `  mic mute FromSwitch=false FromRestrictions=false FromApi=${this.isMuted} from system=false\n  Active communication device: AudioDeviceAttributes: role:output type:${this.audioRoute} addr:\n`
    const formatRow = ({ id, state, number }: FakeCall) =>
      `    [Call id=${id}, state=${state}, tpac=ComponentInfo{com.android.phone/Service}, handle=tel:${number.slice(-2).padStart(number.length, '*')}, vidst=A], voip=false`
    const formatEvents = ({ id, isIncoming, keys, disconnectCause }: FakeCall) => [
      `  Call${id} [Jan 10, 2027 9:00:00 AM](${isIncoming ? 'MT - incoming' : 'MO - outgoing'})(User=UserHandle{0})`,
      ...[...keys].flatMap(() => [
        '    09:00:05.000 - START_DTMF (***):ICA.pDT@AAA',
        '    09:00:05.100 - STOP_DTMF:ICA.sDT@AAB',
      ]),
      ...(disconnectCause
        ? [`    09:00:09.000 - SET_DISCONNECTED (DisconnectCause [ Code: (${disconnectCause}) Label: ()])`]
        : []),
    ]
    return [
      ...['CallsManager: ', '  mCalls: ', ...this.currentCalls.map(formatRow)],
      ...['  mCallAudioManager:', '    All calls:', ...this.calls.map(formatRow)],
      ...(this.logsCallEvents ? ['Historical Events:', ...this.calls.flatMap(formatEvents)] : []),
    ].join('\n')
  }

  #startActivity(args: string[]) {
    if (!args.includes('android.intent.action.CALL')) return
    const state = this.answerMode === 'sim-chooser' ? 'SELECT_PHONE_ACCOUNT' : 'DIALING'
    const call = this.addCall(state, false, args.at(-1)!.replace('tel:', ''))
    if (this.answerMode === 'immediate') void this.answerCall(call)
  }

  #injectInput([kind, first = '', second]: string[]) {
    const button = kind === 'tap' ? findButtonAt(this.#listButtons(), Number(first), Number(second)) : undefined
    const action = kind === 'tap' ? (button && button.isEnabled !== false ? button.action : 'nothing') : first
    if (action === 'KEYCODE_UNKNOWN') return
    this.inputs.push(action)
    // As on Android, the End key acts on the newest call.
    const call = this.currentCalls.at(-1)
    if (action === 'KEYCODE_WAKEUP') this.isAwake = true
    else if (action === 'KEYCODE_BACK') this.isKeypadOpen = false
    else if (action === 'keypad') this.isKeypadOpen = !this.isKeypadOpen
    else if (action === 'mute') this.isMuted = !this.isMuted
    else if (call && (action === 'end' || action === 'KEYCODE_ENDCALL')) this.endCall(call)
    else if (call && action.length === 1) {
      call.keys += action
      call.wasMuted &&= this.isMuted
      void call.connection?.press(action)
    }
  }

  async #runScrcpyServer([classPath = '', , , , version, ...pairs]: string[], io: ShellIo) {
    const path = classPath.replace('CLASSPATH=', '')
    const options = Object.fromEntries(pairs.map((pair) => pair.split('=')))
    if (this.files.get(path) !== SCRCPY_SERVER || version !== SCRCPY_VERSION) return io.stderr('Version mismatch\n')
    this.files.delete(path)
    const name = `scrcpy_${options.scid}`
    this.captures.set(name, { source: options.audio_source })
    await io.closed
    this.captures.get(name)!.stream?.end()
    this.captures.delete(name)
  }
}
