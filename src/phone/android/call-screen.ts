import { randomUUID } from 'node:crypto'
import { Parser } from 'htmlparser2'
import type { AndroidDevice } from './device.ts'

const KEY_ROWS = ['123', '456', '789', '*0#']
const KEY_RESOURCE_NAMES = 'one two three four five six seven eight nine star zero pound'.split(' ')

/** Labels are matched whole, so that "Hide keypad" and "Unmute" differ from "Keypad" and "Mute". */
const MUTE_PATTERN = /^(?:mute|unmute|음소거(?: ?해제)?|내 ?소리 ?차단|소리 ?끔|마이크 ?(?:끔|끄기))$/i
const KEYPAD_PATTERN = /^(?:(?:show )?(?:key ?pad|dial ?pad)|(?:키패드|다이얼 ?패드)(?: ?(?:표시|보기))?)$/i
const END_PATTERN = /^(?:end(?: call)?|hang up|(?:통화 ?)?종료|통화 ?끊기)$/i
const END_RESOURCE_NAMES = ['disconnect_button', 'incall_end_call']

export interface Point {
  x: number
  y: number
}

/** The enabled controls of the in-call screen. */
export interface CallScreen {
  muteButton: Point | undefined
  keypadButton: Point | undefined
  /** All twelve keys, or undefined if the keypad is closed or is not recognized. */
  keys: Map<string, Point> | undefined
}

interface ScreenNode {
  resourceName: string
  /** The text and the content description, each up to the comma that precedes a state such as ", Off". */
  labels: string[]
  center: Point
}

function parseNodes(xml: string): ScreenNode[] {
  const nodes: ScreenNode[] = []
  const onopentag = (_name: string, attributes: Record<string, string>): void => {
    const [left = 0, top = 0, right = 0, bottom = 0] = attributes.bounds?.match(/-?\d+/g)?.map(Number) ?? []
    if (right <= left || bottom <= top || attributes.enabled === 'false') return
    nodes.push({
      resourceName: attributes['resource-id']?.split('/')[1] ?? '',
      labels: [attributes.text, attributes['content-desc']].map((label = '') => label.replace(/,.*/s, '').trim()),
      center: { x: Math.round((left + right) / 2), y: Math.round((top + bottom) / 2) },
    })
  }
  new Parser({ onopentag }, { xmlMode: true }).end(xml)
  return nodes
}

/** Returns undefined unless all twelve keys are found and are laid out as a telephone keypad. */
function findKeys(nodes: ScreenNode[]): Map<string, Point> | undefined {
  const points = [...KEY_ROWS.join('')].flatMap((key, index) => {
    // The last match is used, because the field above the keys may show a single typed digit.
    const node =
      nodes.findLast(({ resourceName }) => resourceName === KEY_RESOURCE_NAMES[index]) ??
      nodes.findLast(({ labels }) => labels.some((label) => label.normalize('NFKC').replace(/[∗✱]/, '*') === key))
    return node ? [[key, node.center] as const] : []
  })
  const isOrdered = points.every(([, { x, y }], index) => {
    const left = index % 3 === 0 ? undefined : points[index - 1]?.[1]
    const above = points[index - 3]?.[1]
    return (!left || left.x < x) && (!above || above.y < y)
  })
  return points.length === KEY_RESOURCE_NAMES.length && isOrdered ? new Map(points) : undefined
}

/**
 * Parses the output of `uiautomator dump`. Returns undefined for a screen with no End button: the keypad of the
 * dialer's home screen, or of another app, must never be tapped.
 */
export function parseCallScreen(xml: string): CallScreen | undefined {
  const nodes = parseNodes(xml)
  const findButton = (pattern: RegExp): Point | undefined =>
    nodes.find(({ labels }) => labels.some((label) => pattern.test(label)))?.center
  if (!findButton(END_PATTERN) && !nodes.some(({ resourceName }) => END_RESOURCE_NAMES.includes(resourceName)))
    return undefined
  return { muteButton: findButton(MUTE_PATTERN), keypadButton: findButton(KEYPAD_PATTERN), keys: findKeys(nodes) }
}

/** Whether `windowName` belongs to a phone app, such as `com.samsung.android.incallui` or `com.skt.prod.dialer`. */
export const isDialerWindow = (windowName: string): boolean => /incall|dialer/i.test(windowName)

/** Takes seconds. Resolves to undefined if the screen does not become idle, in which case no file is written. */
export async function readCallScreen(device: AndroidDevice): Promise<CallScreen | undefined> {
  const path = `/data/local/tmp/bori-${randomUUID()}.xml`
  await device.runCommand(['uiautomator', 'dump', path])
  const xml = await device.readOutput(['cat', path])
  await device.runCommand(['rm', '-f', path])
  return parseCallScreen(xml)
}
