import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { encodePcm16 } from '../../src/common/pcm.ts'
import { getServerAddress, parseTransports } from '../../src/phone/android/adb-server.ts'
import { parseCallScreen } from '../../src/phone/android/call-screen.ts'
import { createDownmixer } from '../../src/phone/android/capture.ts'
import { parseTelecomDump } from '../../src/phone/android/dumpsys.ts'
import { findOwnCall } from '../../src/phone/android/line.ts'
import { selectPhone } from '../../src/phone/android/phones.ts'
import { updateCallSupport } from '../../src/phone/android/readiness.ts'
import { DIALERS, findButtonAt, renderHierarchy } from './fake-dialer.ts'

const PROPERTY_OPTIONS = { seed: 14, numRuns: 200 }
const OPEN_KEYPAD = { isKeypadOpen: true, isMuted: true, isAnswered: true }

test('the device list keeps unusable transports and their states', () => {
  const listing = [
    'R5CFAKE0001            device usb:1-2 product:e1s model:SM_S921N device:e1s transport_id:3',
    'R5CFAKE0002            unauthorized usb:1-3 transport_id:4',
    'R5CFAKE0003            no permissions (user is not in the plugdev group); see [http://example.com] usb:1-4 transport_id:5',
    'adb-R5CFAKE0001-aBcDeF (2)._adb-tls-connect._tcp offline transport_id:6',
  ]
  expect(parseTransports(`${listing.join('\n')}\n`)).toEqual([
    { address: 'R5CFAKE0001', state: 'device', id: 3n },
    { address: 'R5CFAKE0002', state: 'unauthorized', id: 4n },
    { address: 'R5CFAKE0003', state: 'no permissions', id: 5n },
    { address: 'adb-R5CFAKE0001-aBcDeF (2)._adb-tls-connect._tcp', state: 'offline', id: 6n },
  ])
})

test.each([
  [{}, { host: '127.0.0.1', port: 5037 }],
  [{ ANDROID_ADB_SERVER_PORT: '5038' }, { host: '127.0.0.1', port: 5038 }],
  [
    { ADB_SERVER_SOCKET: 'tcp:5039', ANDROID_ADB_SERVER_PORT: '5038' },
    { host: '127.0.0.1', port: 5039 },
  ],
  [{ ADB_SERVER_SOCKET: 'tcp:[::1]:5040' }, { host: '::1', port: 5040 }],
  [{ ADB_SERVER_SOCKET: 'localfilesystem:/run/adb' }, { path: '/run/adb' }],
])('the server address for %j is %j', (environment, expected) => {
  expect(getServerAddress(environment)).toEqual(expected)
})

test.each([
  [[], [], '', 'Auto Blocker'],
  [[], ['offline'], '', 'does not answer'],
  [[], ['no permissions'], '', 'udev'],
  [['A', 'B'], [], '', 'Several phones are connected (A, B)'],
  [['B'], [], 'A', 'Your phone, A, is not connected'],
  [['B'], ['unauthorized'], 'A', 'tap Allow'],
])(
  'with the phones %j and the transports %j, selecting "%s" names the cause',
  (serials, unusableStates, serial, message) => {
    const phones: any[] = serials.map((name) => ({ serial: name, name }))
    expect(() => selectPhone({ phones, unusableStates }, { serial, name: serial })).toThrow(message)
  },
)

test('only the calls under mCalls are current, in the old and the new row format', async () => {
  const call = fc.record({
    state: fc.constantFrom('DIALING', 'ACTIVE', 'RINGING', 'ON_HOLD'),
    isOldFormat: fc.boolean(),
    dtmfCount: fc.nat(3),
  })
  await fc.assert(
    fc.property(fc.array(call, { maxLength: 12, size: 'max' }), fc.nat(3), (calls, currentCount) => {
      const rows = calls.map(({ state, isOldFormat }, index) =>
        isOldFormat
          ? `    [TC@${index}, ${state}, null, tel:***, A]`
          : `    [Call id=TC@${index}, state=${state}, handle=tel:***], voip=false`,
      )
      const events = calls.map(
        ({ dtmfCount }, index) =>
          `  CallTC@${index} [](MO - outgoing)\n${'    09:00:00.000 - START_DTMF (***)\n'.repeat(dtmfCount)}`,
      )
      const dump = [
        '  mCalls: ',
        ...rows.slice(0, currentCount),
        '  mCallAudioManager:',
        ...rows,
        'Historical Events:',
        ...events,
      ]
      const state = parseTelecomDump(dump.join('\n'))
      expect(state.calls).toMatchObject(
        calls.slice(0, currentCount).map((item, index) => ({ id: `TC@${index}`, state: item.state })),
      )
      expect(calls.map((_, index) => state.getHistory(`TC@${index}`)?.dtmfCount)).toEqual(
        calls.map(({ dtmfCount }) => dtmfCount),
      )
    }),
    PROPERTY_OPTIONS,
  )
})

test.each([
  '',
  "Can't find service: telecom",
  'mCalls:\n',
  'mCalls:\n  <TC@1 ACTIVE>\nmCallAudioManager:',
  'mCalls:\n  [Call 1, ACTIVE]\nmCallAudioManager:',
])('the unknown dump %j is not read as an idle phone', (dump) =>
  expect(() => parseTelecomDump(dump)).toThrow('does not tell Bori'),
)

test.each([
  ['DIALING', '01', 'TC@1'],
  ['ACTIVE', '', 'TC@1'],
  ['DIALING', '99', undefined],
  ['RINGING', '01', undefined],
  ['NEW', '', undefined],
])('a %s call whose number ends in "%s" is identified as %s', (state, numberSuffix, expected) => {
  expect(findOwnCall({ calls: [{ id: 'TC@1', state, numberSuffix }], getHistory: () => undefined }, '0800000101')).toBe(
    expected,
  )
})

test('a key’s position is always that key’s, whatever is missing from the screen or reordered', async () => {
  const typedDigit = { action: 'other', text: '5', column: 1, row: 1 }
  const screens = [DIALERS.samsung, DIALERS.google].map((dialer) => [typedDigit, ...dialer.listButtons(OPEN_KEYPAD)])
  for (const buttons of screens) {
    expect(parseCallScreen(renderHierarchy(buttons))?.keys?.size).toBe(12)
    await fc.assert(
      fc.property(fc.shuffledSubarray(buttons, { minLength: buttons.length - 1 }), (shown) => {
        for (const [key, { x, y }] of parseCallScreen(renderHierarchy(shown))?.keys ?? [])
          expect(findButtonAt(buttons, x, y)?.action).toBe(key)
      }),
      PROPERTY_OPTIONS,
    )
  }
})

test('a keypad without an End button, or an empty dump, is not a call screen', () => {
  const buttons = DIALERS.google.listButtons(OPEN_KEYPAD).filter(({ action }) => action !== 'end')
  expect([renderHierarchy(buttons), ''].map(parseCallScreen)).toEqual([undefined, undefined])
})

test('downmixing does not depend on the chunk size', async () => {
  const bytes = encodePcm16(Float32Array.from({ length: 600 }, (_, index) => Math.floor(index / 6) / 128))
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), (chunkLength) => {
      const samples: number[] = []
      const handleChunk = createDownmixer((chunk) => samples.push(...chunk))
      for (let offset = 0; offset < bytes.length; offset += chunkLength)
        handleChunk(bytes.subarray(offset, offset + chunkLength))
      expect(samples).toEqual(Array.from({ length: 100 }, (_, index) => index / 128))
    }),
    PROPERTY_OPTIONS,
  )
})

test.each([
  ['untested', 'no-audio', 'no-audio'],
  ['automatic', 'no-audio', 'untested'],
  ['automatic', undefined, 'automatic'],
  ['untested', 'automatic', 'automatic'],
] as const)('a phone that is %s and shows %s becomes %s', (current, finding, expected) => {
  expect(updateCallSupport(current, finding)).toBe(expected)
})
