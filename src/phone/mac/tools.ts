import type { ChildProcess } from 'node:child_process'
import { mkdtempDisposable, readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import which from 'which'
import { z } from 'zod'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { isVersionAtLeast } from '../../common/version.ts'
import { runProgram, spawnChild } from '../../platform/child-process.ts'
import { messages } from './messages.ts'
import { type ScreenPoint, type ScreenRegion, Screenshot } from './screenshot.ts'

// Queries the permissions without prompting. Neither function is in JXA's bridge, and the audio one is a private API,
// so `audio` is null if it is unavailable.
const PROBE_SCRIPT = `
ObjC.import('AppKit')
ObjC.bindFunction('CGPreflightScreenCaptureAccess', ['bool', []])
const size = $.NSScreen.screens.objectAtIndex(0).frame.size
let audio = null
try {
  $.NSBundle.bundleWithPath('/System/Library/PrivateFrameworks/TCC.framework').load
  ObjC.bindFunction('TCCAccessPreflight', ['int', ['id', 'id']])
  audio = $.TCCAccessPreflight($('kTCCServiceAudioCapture'), $()) === 0
} catch (error) {}
JSON.stringify({ width: size.width, height: size.height, screen: $.CGPreflightScreenCaptureAccess(), audio })`

const probeResultSchema = z.object({
  width: z.number(),
  height: z.number(),
  screen: z.boolean(),
  audio: z.boolean().nullable(),
})

/** A process with an open audio output. `isDuplex` is true if it also has an open audio input. */
export interface AudioProcess {
  pid: number
  isDuplex: boolean
}

/** macOS's command-line tools, found on the PATH of `environment`. */
export class MacTools {
  readonly #environment: NodeJS.ProcessEnv

  constructor(environment: NodeJS.ProcessEnv) {
    this.#environment = environment
  }

  hasProgram(program: string): boolean {
    return this.#findProgram(program) !== null
  }

  /** Returns the main display's size in points, and whether Bori may capture the screen and system audio. */
  async probeSystem(): Promise<z.output<typeof probeResultSchema>> {
    return probeResultSchema.parse(JSON.parse(await this.#runTool('osascript', '-l', 'JavaScript', '-e', PROBE_SCRIPT)))
  }

  async isVersionAtLeast(version: string): Promise<boolean> {
    return isVersionAtLeast(await this.#runTool('sw_vers', '-productVersion'), version)
  }

  async open(...args: string[]): Promise<void> {
    await this.#runTool('open', ...args)
  }

  async captureScreenshot(region: ScreenRegion): Promise<Screenshot> {
    await using directory = await mkdtempDisposable(join(this.#environment.TMPDIR ?? tmpdir(), 'bori-screen-'))
    const file = join(directory.path, 'panel.png')
    await this.#runTool('screencapture', '-x', '-R', [region.x, region.y, region.width, region.height].join(), file)
    return await Screenshot.decode(await readFile(file), region)
  }

  /** Clicks `position` and restores the pointer. cliclick's `-r` fails on a display left of or above the main one. */
  async click(position: ScreenPoint): Promise<void> {
    // cliclick interprets a minus sign without `=` as a relative offset.
    const formatAbsolutePoint = ({ x, y }: ScreenPoint): string => [x, y].map(Math.round).join().replaceAll('-', '=-')
    await this.#runTool(
      'cliclick',
      `c:${formatAbsolutePoint(position)}`,
      `m:${formatAbsolutePoint(await this.getPointerPosition())}`,
    )
  }

  async getPointerPosition(): Promise<ScreenPoint> {
    const [, x, y] = /(-?\d+),(-?\d+)/.exec(await this.#runTool('cliclick', 'p')) ?? []
    return { x: Number(x), y: Number(y) }
  }

  async isLocked(): Promise<boolean> {
    return /"CGSSessionScreenIsLocked"\s*=\s*Yes/.test(await this.#runTool('ioreg', '-n', 'Root', '-d1'))
  }

  /** Returns 0 to 100, or undefined if the microphone has no volume control. */
  async getInputVolume(): Promise<number | undefined> {
    const volume = await this.#runTool('osascript', '-e', 'input volume of (get volume settings)')
    return /^\d+$/.test(volume) ? Number(volume) : undefined
  }

  async setInputVolume(volume: number): Promise<void> {
    await this.#runTool('osascript', '-e', `set volume input volume ${volume}`)
  }

  async listProcesses(): Promise<{ pid: number; name: string }[]> {
    const lines = (await this.#runTool('ps', '-axo', 'pid=,comm=')).matchAll(/^\s*(\d+) (.+)$/gm)
    return [...lines].map(([, pid, path = '']) => ({ pid: Number(pid), name: basename(path.trim()) }))
  }

  /** Parses the power assertions that Core Audio creates for each process with audio output. */
  async listAudioProcesses(): Promise<AudioProcess[]> {
    const assertionMatches = (await this.#runTool('pmset', '-g', 'assertions')).matchAll(
      /Created for PID: (\d+)\.\s+Resources:(.*)/g,
    )
    const assertions = [...assertionMatches].map(([, pid, resources = '']) => ({ pid: Number(pid), resources }))
    const getPidsUsing = (kind: string): number[] =>
      assertions.filter(({ resources }) => resources.includes(kind)).map(({ pid }) => pid)
    return [...new Set(getPidsUsing('audio-out'))].map((pid) => ({
      pid,
      isDuplex: getPidsUsing('audio-in').includes(pid),
    }))
  }

  /** The key is absent, and `defaults` fails, until the user first disables calls from the iPhone. */
  async isCallingDisabled(): Promise<boolean> {
    const output = this.#runTool('defaults', 'read', 'com.apple.TelephonyUtilities', 'relayCallingDisabled')
    return (await output.catch(() => '0')) === '1'
  }

  /** FaceTime handles calls up to macOS 15, and Phone in later versions. */
  async quitCallingApps(): Promise<void> {
    for (const app of ['FaceTime', 'Phone']) {
      const script = `if application "${app}" is running then tell application "${app}" to quit`
      if ((await this.listProcesses()).some(({ name }) => name === app)) await this.#runTool('osascript', '-e', script)
    }
  }

  /** Prevents display sleep, and therefore screen lock, while the returned process runs. */
  preventDisplaySleep(): ChildProcess {
    return spawnChild('caffeinate', ['-d'], { env: this.#environment, stdio: 'ignore' }).on('error', () => {})
  }

  /** Spawns the audiotee binary directly: with its JavaScript wrapper it could outlive Bori and keep recording. */
  startTap(args: string[]): ChildProcess {
    const getBundledPath = (): string =>
      join(createRequire(import.meta.url).resolve('audiotee'), '..', '..', 'bin', 'audiotee')
    // A user-built binary on the PATH takes precedence, since an app started in Finder cannot be given `BORI_AUDIOTEE`.
    return spawnChild(this.#environment.BORI_AUDIOTEE ?? this.#findProgram('audiotee') ?? getBundledPath(), args, {
      env: this.#environment,
    })
  }

  #findProgram(program: string): string | null {
    // Homebrew's directories are missing from the PATH of an app started in Finder.
    return which.sync(program, {
      path: `${this.#environment.PATH}:/opt/homebrew/bin:/usr/local/bin:/usr/sbin`,
      nothrow: true,
    })
  }

  async #runTool(tool: string, ...args: string[]): Promise<string> {
    const throwToolError = (cause: string): never => {
      throw new UserError(messages.toolFailed({ tool, cause }), 'line_fault')
    }
    const { code, stdout, stderr } = await runProgram(this.#findProgram(tool) ?? tool, args, {
      env: this.#environment,
      timeoutMs: 20_000,
    }).catch((error: unknown) => throwToolError(getErrorCode(error) ?? getErrorMessage(error)))
    // Without the permission, cliclick only prints a warning and exits with 0.
    if (/accessibility privileges/i.test(stderr)) throw new UserError(messages.noAccessibility(), 'no_accessibility')
    return code === 0 ? stdout.toString().trim() : throwToolError(stderr.trim().slice(0, 200) || String(code))
  }
}
