import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { runBori, startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { installReleasedHome, readState } from './released-home.ts'

const CAPABILITY = '{detail fix ok}'
const JOB = '{id kind next nextInWords repeats status text when}'
const TRANSCRIPT = ['transcript {at kind text}', 'transcript {at keys kind reason why}']
const PROVIDERS = {
  stt: 'builtin command local-whisper openai',
  tts: 'builtin command edge-tts espeak-ng mcp openai piper powershell say',
}

/** What Bori 0.1.0 prints for each command, as the path and the keys of each object. Scripts depend on these. */
const RELEASED_KEYS: Record<string, string[]> = {
  doctor: ['{detail fix name ok}'],
  sessions: [
    '{activeAt agent branch contextTokens cwd dismissed headless host id live needsReload project reply since status title unread}',
  ],
  connect: ['{changed connected folder}'],
  disconnect: ['{changed connected folder}'],
  history: ['{branch date id title}'],
  schedule: [JOB, '{folder id kind next nextInWords repeats status text when}'],
  'schedule log': ['{at atInWords id jobId kind late outcome report text}'],
  pets: ['{chosen key name problem}'],
  'ads scan ad.txt': ['{ads linkOnly messages targets}', 'targets {active code count lastSeen number sender}'],
  'ads ledger': ['{advertiser cause code detail keys line number outcome senders time transcript}', ...TRANSCRIPT],
  'unsubscribe 0800000101 --line practice --text --yes': ['{keys outcome transcript}', ...TRANSCRIPT],
  'say hello --out hello.wav': ['{file}'],
  'transcribe hello.wav': ['{text}'],
  'setup audio --status': [
    '{hasOpenaiKey models player providers recorder stt tts voices}',
    ...['stt', 'tts', 'player', 'recorder', 'voices.en', 'voices.ko'].map((path) => `${path} ${CAPABILITY}`),
    'voices {en ko}',
    'providers {stt tts}',
    ...Object.entries(PROVIDERS).flatMap(([purpose, names]) => [
      `providers.${purpose} {${names}}`,
      ...names.split(' ').map((name) => `providers.${purpose}.${name} ${CAPABILITY}`),
    ]),
    'models {id installed languages licence megabytes name purpose}',
  ],
}

/** Keys that later versions added, by command. A key may be added here; none above may change. */
const ADDED_KEYS: Record<string, string[]> = {
  'ads ledger': ['ownNumber', 'undoneAt'],
  'setup audio --status': ['isRuntimeMissing', 'runtimeMegabytes', 'speed'],
}

function listKeySets(value: unknown, ignoredKeys: string[], path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => listKeySets(item, ignoredKeys, path))
  if (typeof value !== 'object' || value === null) return []
  const entries = Object.entries(value).filter(([key]) => !ignoredKeys.includes(key))
  const keys = entries.map(([key]) => key).sort()
  const nested = entries.flatMap(([key, item]) => listKeySets(item, ignoredKeys, path ? `${path}.${key}` : key))
  return [`${path} {${keys.join(' ')}}`.trim(), ...nested]
}

const sandbox = await installReleasedHome()
afterAll(() => sandbox.close())
sandbox.writeSettings({
  audio: { stt: { provider: 'command', command: 'echo {path}' }, tts: { provider: 'espeak-ng' } },
})
writeFileSync(join(sandbox.root, 'ad.txt'), '(광고)다라몰 세일 무료거부 080-000-0101')
const { page, stop } = await startHost(sandbox)

async function readKeySets(command: string) {
  const { stdout, stderr } = await runBori(sandbox, [...command.split(' '), '--json'])
  expect(stdout, stderr).not.toBe('')
  return new Set(listKeySets(JSON.parse(stdout), ADDED_KEYS[command] ?? []))
}

test.each(Object.entries(RELEASED_KEYS))('`bori %s --json` has the released keys', async (command, expected) => {
  expect(await readKeySets(command)).toEqual(new Set(expected))
})

test('`bori schedule add --json` has the released keys', async () => {
  const keySets = readKeySets('schedule add Tea --when 2036-01-01T09:00')
  const { id } = await waitUntil('the confirmation', async () => (await readState(page, 'permissions')).head)
  const allow = () => page.getService<any>('permissions').call('answer', { id, answer: { choice: 'allow' } })
  await waitUntil('the answer to be accepted', () =>
    allow().then(
      () => true,
      () => false,
    ),
  )
  expect(await keySets).toEqual(new Set([JOB]))
})

test('`bori sessions --json` has the released keys with the pet off', async () => {
  await stop()
  const expected = '{activeAt agent branch contextTokens cwd headless host id live project reply since status title}'
  expect(await readKeySets('sessions')).toEqual(new Set([expected]))
})
