import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { getDistance } from '../../src/phone/mac/screenshot.ts'
import { type CallStage, drawScreen, getControlPositions, SCREEN_SIZE, type ScreenAppearance } from './drawn-screen.ts'

const TOOLS = 'open screencapture cliclick osascript ioreg ps pmset defaults sw_vers caffeinate audiotee'.split(' ')
export const CALL_PID = 611

const quoteShellArgument = (value: string) => `'${value.replaceAll("'", `'\\''`)}'`
const createPrintCommand = (value: string) => `printf '%s\\n' ${quoteShellArgument(value)}`
const createFailCommand = (message: string) => `${createPrintCommand(message)} >&2; exit 1`

export type FakeMac = Awaited<ReturnType<typeof startFakeMac>>

/**
 * Creates fake macOS tools in `bin` that share one simulated `state`. Each requests its behaviour from this process,
 * and most reject arguments that the real tool does not accept.
 */
export async function startFakeMac(appearance: ScreenAppearance = { scale: 1, dark: false }) {
  const directory = mkdtempSync(join(tmpdir(), 'bori-mac-'))
  const bin = join(directory, 'bin')
  const state = {
    stage: 'idle' as CallStage,
    version: '15.3.1',
    allowed: { accessibility: true, screen: true, audio: true as boolean | null },
    /** Determines whether opening a number shows the confirmation, and whether the call then stays connected. */
    iPhone: 'near' as 'near' | 'away' | 'mirroring' | 'off',
    locked: false,
    isMuted: false,
    isMuteResponsive: true,
    volume: 62 as number | 'missing value',
    /** On a display to the left of the main one. */
    pointer: { x: -300, y: 400 },
    /** Whether the call's audio comes from a process that can be tapped separately. */
    hasSeparateCallProcess: true,
    /** The pids of other processes with audio output. */
    playbackPids: [] as number[],
    /** The target of each click: a control's name, or `nothing`. */
    clicks: [] as string[],
    opened: [] as string[],
    taps: [] as string[],
    /** The order-sensitive actions, in order. */
    eventLog: [] as string[],
    screenshotCount: 0,
  }
  const isInCall = () => state.stage === 'call' || state.stage === 'keypad'
  const tone = Int16Array.from({ length: 8000 }, (_, index) => 16_000 * Math.sin((2 * Math.PI * 400 * index) / 16_000))
  writeFileSync(join(directory, 'tone.raw'), tone)
  const screenshotCache = new Map<string, Promise<Buffer>>()

  const handleClick = (x: number, y: number) => {
    const positions = Object.entries(state.locked ? {} : getControlPositions(appearance, state.stage))
    const [name = 'nothing'] = positions.find(([, position]) => getDistance(position, { x, y }) < 14) ?? []
    state.clicks.push(name)
    state.eventLog.push(`click ${name}`)
    if (name === 'green') state.stage = state.iPhone === 'mirroring' ? 'idle' : 'call'
    if (name === 'green') state.isMuted = false
    if (name === 'toggle') state.stage = state.stage === 'call' ? 'keypad' : 'call'
    if (name === 'mute' && state.isMuteResponsive) state.isMuted = !state.isMuted
    if (name === 'red') state.stage = 'idle'
  }

  const tools: Record<string, (line: string, args: string[]) => string | Promise<string>> = {
    open(line) {
      state.opened.push(line)
      state.eventLog.push(`open ${line}`)
      if (line.startsWith('tel://') && state.iPhone !== 'away') state.stage = 'confirm'
      return ''
    },
    async screencapture(line, args) {
      if (!/^-x -R \d+,\d+,\d+,\d+ \//.test(line)) return createFailCommand('screencapture: illegal option')
      const [x, y, width, height] = args[2]!.split(',').map(Number) as [number, number, number, number]
      const stage = state.locked || !state.allowed.screen ? 'idle' : state.stage
      const { isMuted } = state
      const key = `${stage} ${isMuted} ${args[2]}`
      if (!screenshotCache.has(key))
        screenshotCache.set(key, drawScreen({ ...appearance, isMuted }, stage, { x, y, width, height }))
      writeFileSync(args[3]!, await screenshotCache.get(key)!)
      state.screenshotCount += 1
      return ''
    },
    cliclick(line) {
      if (!state.allowed.accessibility) {
        return `${createPrintCommand('WARNING: Accessibility privileges not enabled. Many actions may fail.')} >&2`
      }
      if (line === 'p') return createPrintCommand(`${state.pointer.x},${state.pointer.y}`)
      for (const command of line.split(' ')) {
        const [, action, x, y] = /^([cm]):(\d+|=-\d+),(\d+|=-\d+)$/.exec(command) ?? []
        if (!x || !y) return createFailCommand('Invalid argument')
        state.pointer = { x: Number(x.replace('=', '')), y: Number(y.replace('=', '')) }
        if (action === 'c') handleClick(state.pointer.x, state.pointer.y)
      }
      return ''
    },
    osascript(line) {
      if (line.startsWith('-l JavaScript -e'))
        return createPrintCommand(JSON.stringify({ ...SCREEN_SIZE, ...state.allowed }))
      if (line === '-e input volume of (get volume settings)') return createPrintCommand(String(state.volume))
      const [, volume] = /^-e set volume input volume (\d+)$/.exec(line) ?? []
      if (volume) state.volume = Number(volume)
      else if (line.endsWith('tell application "FaceTime" to quit')) state.stage = 'idle'
      else return createFailCommand('syntax error')
      state.eventLog.push(volume ? `volume ${volume}` : 'quit FaceTime')
      return ''
    },
    ioreg: () =>
      createPrintCommand(
        `"IOConsoleUsers" = ({${state.locked ? '"CGSSessionScreenIsLocked"=Yes,' : ''}"kCGSSessionOnConsoleKey"=Yes})`,
      ),
    ps: () =>
      createPrintCommand(
        [
          '    1 /sbin/launchd',
          '  540 /System/Library/PrivateFrameworks/TelephonyUtilities.framework/callservicesd',
          `  ${CALL_PID} /usr/libexec/avconferenced`,
          isInCall() ? ' 7001 /System/Applications/FaceTime.app/Contents/MacOS/FaceTime' : '',
          state.iPhone === 'mirroring'
            ? ' 7002 /System/Applications/iPhone Mirroring.app/Contents/MacOS/iPhone Mirroring'
            : '',
        ].join('\n'),
      ),
    pmset() {
      const formatAssertion = (pid: number, resources: string) =>
        `   pid 190(coreaudiod): [0x1] 00:00:04 PreventUserIdleSystemSleep named: "context"  \n\tCreated for PID: ${pid}. \n\tResources: ${resources} `
      const call =
        isInCall() && state.hasSeparateCallProcess
          ? [formatAssertion(CALL_PID, 'audio-in audio-out VPAUAggregateAudioDevice')]
          : []
      return createPrintCommand(
        [...call, ...state.playbackPids.map((pid) => formatAssertion(pid, 'audio-out BuiltInSpeakerDevice'))].join(
          '\n',
        ),
      )
    },
    defaults: () =>
      state.iPhone === 'off' ? createPrintCommand('1') : createFailCommand('The domain/default pair does not exist'),
    sw_vers: () => createPrintCommand(state.version),
    caffeinate: () => 'exec sleep 600',
    audiotee(line) {
      const [match, pids] =
        /^(?:--sample-rate 16000 --chunk-duration [\d.]+(?: --include-processes ([\d ]+))?)?$/.exec(line) ?? []
      if (match === undefined) return createFailCommand('Error: Unknown option')
      if (pids && (pids !== String(CALL_PID) || !state.hasSeparateCallProcess)) {
        return createFailCommand(
          '{"message_type":"error","data":{"message":"Failed to translate process IDs to audio objects"}}',
        )
      }
      state.taps.push(pids ?? 'all')
      state.eventLog.push('tap')
      const audioPath = join(directory, 'tone.raw')
      // The first chunk ends in the middle of a sample.
      const chunks = state.allowed.audio
        ? `head -c 3201 ${audioPath}; tail -c +3202 ${audioPath}`
        : 'head -c 16000 /dev/zero'
      return `echo $$ > ${join(directory, 'tap.pid')}; ${createPrintCommand('{"message_type":"stream_start"}')} >&2; ${chunks}; exec sleep 600`
    },
  }

  const server = createServer(async (request, response) => {
    const [tool, ...args] = (await text(request)).split('\0').slice(0, -1)
    response.end(await tools[tool!]!(args.join(' '), args))
  }).listen(join(directory, 'socket'))
  await once(server, 'listening')
  mkdirSync(bin)
  for (const tool of TOOLS) {
    const requestCommand = `printf '%s\\0' ${tool} "$@" | curl -s --unix-socket ${join(directory, 'socket')} --data-binary @- http://mac/`
    writeFileSync(join(bin, tool), `#!/bin/sh\neval "$(${requestCommand})"\n`, { mode: 0o755 })
  }
  mkdirSync(join(directory, 'tmp'))
  return {
    state,
    directory,
    bin,
    env: { PATH: `${bin}:/usr/bin:/bin`, TMPDIR: join(directory, 'tmp') },
    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
      rmSync(directory, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
