// Parsers for the output of `dumpsys`, and the commands that produce it.
import { UserError } from '../../common/errors.ts'
import type { AndroidDevice } from './device.ts'
import { callMessages as messages } from './messages.ts'

/** `dumpsys` itself waits ten seconds for a service. */
const DUMP_TIMEOUT_MS = 20_000

export interface TelecomCall {
  id: string
  /** Such as `DIALING`, `ACTIVE`, `RINGING`, `ON_HOLD` or `SELECT_PHONE_ACCOUNT`. */
  state: string
  /** The last digits of the remote number. Android masks the others, and some versions mask all. */
  numberSuffix: string
}

/** What Telecom has logged about one call. */
export interface TelecomHistory {
  isIncoming: boolean
  /** The number of keys that the dialer has sent. */
  dtmfCount: number
  /** Such as `REMOTE`, `LOCAL`, `BUSY` or `ERROR`. */
  disconnectCause: string | undefined
}

export interface TelecomState {
  /** The calls that have not ended. */
  calls: TelecomCall[]
  /** Returns undefined if the dump has no event log for the call `id`. */
  getHistory(id: string): TelecomHistory | undefined
}

/** Throws a UserError if `dump` has no list of calls, since an unknown format must not be read as an idle phone. */
export function parseTelecomDump(dump: string): TelecomState {
  // Later sections repeat current calls and list old ones.
  const section = /^\s*mCalls:(.*?)^\s*mCallAudioManager:/ms.exec(dump)?.[1]
  const rows = section?.split('\n').filter((row) => /TC@|\[Call/.test(row)) ?? []
  const calls = rows.map((row) => {
    const [, id = '', state = ''] = /(TC@\w+), (?:state=)?([A-Z_]+)/.exec(row) ?? []
    return { id, state, numberSuffix: /\btel:\**(\d*)/.exec(row)?.[1] ?? '' }
  })
  if (section === undefined || calls.some(({ id }) => !id))
    throw new UserError(messages.unknownCallState(), 'line_not_ready')
  return {
    calls: calls.filter(({ state }) => state !== 'DISCONNECTED' && state !== 'ABORTED'),
    getHistory(id) {
      const record = dump
        .slice(dump.indexOf('Historical Events:'))
        .split(/^\s*Call ?(?=TC@)/m)
        .findLast((candidate) => /^TC@\w+/.exec(candidate)?.[0] === id)
      if (record === undefined) return undefined
      return {
        isIncoming: /^.*\bMT - incoming/.test(record),
        dtmfCount: record.match(/ - START_DTMF\b/g)?.length ?? 0,
        disconnectCause: /SET_DISCONNECTED.*?Code: \((\w+)\)/.exec(record)?.[1],
      }
    },
  }
}

export interface WindowState {
  isAwake: boolean
  isLocked: boolean
  /** The name of the window that receives input: `package/activity` for an app. */
  focusedWindow: string
}

export function parseWindowDump(dump: string): WindowState {
  return {
    isAwake: !/\bmAwake=false/.test(dump),
    isLocked: /\b(?:isKeyguardShowing|mDreamingLockscreen|mShowingLockscreen)=true/.test(dump),
    focusedWindow: /\bmCurrentFocus=Window\{\w+ u\d+ ([^}]*)}/.exec(dump)?.[1] ?? '',
  }
}

export interface AudioState {
  isMuted: boolean
  /** Whether call audio is routed to Bluetooth, which can silence the capture. */
  usesBluetooth: boolean
}

export function parseAudioDump(dump: string): AudioState {
  return {
    isMuted: /mic mute FromSwitch=.*\bFromApi=true/.test(dump),
    usesBluetooth: /Active communication device:.*\btype:(?:bt_|ble_|hearing_aid)/.test(dump),
  }
}

const createDumpReader =
  <State>(service: string, parse: (dump: string) => State) =>
  async (device: AndroidDevice): Promise<State> =>
    parse(await device.readOutput(['dumpsys', service], DUMP_TIMEOUT_MS))

export const readTelecomState = createDumpReader('telecom', parseTelecomDump)
export const readWindowState = createDumpReader('window', parseWindowDump)
export const readAudioState = createDumpReader('audio', parseAudioDump)
