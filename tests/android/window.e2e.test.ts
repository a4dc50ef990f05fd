import { readFileSync } from 'node:fs'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { parseFlow } from '../../src/phone/practice/flow.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { installTestModels, synthesizeTestSpeech } from '../voice/models.ts'
import { startAdbServer } from './adb-server.ts'
import { FakeInbox } from './fake-inbox.ts'
import { FakePhone, installScrcpy } from './fake-phone.ts'
import { startPairingProxy } from './pairing-proxy.ts'

const LONG_TIMEOUT_MS = 500_000
const MY_NUMBER = '01000001234'
/** Returns one ad in each of the phone's stores. */
const createInbox = () =>
  new FakeInbox([
    { text: '(광고)다라몰 무료거부 080-000-0101 인증628', sender: '15880001', time: Date.now() - 10_000 },
    {
      kind: 'mms',
      subject: '(광고)마바몰',
      text: '겨울 세일\n무료수신거부 080-000-0102',
      sender: '15880002',
      time: Date.now() - 20_000,
    },
    {
      kind: 'rcs',
      text: '{"title":"(광고)사아몰","messageFooter":"무료수신거부 080-000-0103"}',
      sender: '15880003',
      time: Date.now() - 30_000,
    },
    { text: '오늘 저녁에 뭐 먹을까?', sender: '01000005678' },
  ])

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
  installScrcpy(sandbox)
})
afterEach(() => sandbox.close())

const readLedger = async () => JSON.parse((await runBori(sandbox, ['ads', 'ledger', '--json'])).stdout).toReversed()
const readAndroidSettings = () => JSON.parse(readFileSync(sandbox.paths.settings, 'utf8')).lines.android

test('"stop these ads" goes through claude, the phone’s inbox, one consent and three calls, and ends in the ledger', {
  timeout: 2 * LONG_TIMEOUT_MS,
}, async () => {
  // English needs only the smallest speech model.
  const removal = { say: 'Your number has been removed from our list.', end: 'registered' }
  const stepsByNumber = {
    '0800000101': {
      start: {
        say: 'To keep receiving our offers, press 1. To unsubscribe, press 2.',
        keys: { 1: 'kept', 2: 'removal' },
      },
      kept: { end: 'unchanged' },
      removal,
    },
    '0800000102': {
      start: { say: 'To unsubscribe, press 2.', keys: { 2: 'number' } },
      number: {
        say: 'Please enter your phone number, followed by the pound key.',
        keys: { [`${MY_NUMBER}#`]: 'removal' },
      },
      removal,
    },
    '0800000103': { start: { say: 'To unsubscribe, press 9.', keys: { 9: 'removal' } }, removal },
  }
  await using engine = new SpeechEngine()
  const phone = Object.assign(new FakePhone(), {
    inbox: createInbox(),
    getFlow: (number) => parseFlow({ start: 'start', steps: stepsByNumber[number], language: 'en' }, number),
    synthesize: (text, language) => synthesizeTestSpeech(engine, text, language),
  })
  // Fills the speech cache, so that no call waits for synthesis.
  for (const number of Object.keys(stepsByNumber)) await phone.preloadFlow(number)
  await (await startAdbServer(sandbox)).plugIn(phone)
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  sandbox.writeSettings({
    phone: { myNumber: MY_NUMBER },
    lines: { android: { serial: 'R5CFAKE0001', name: 'Samsung SM-S921N' } },
  })
  sandbox.model.script = ({ text, results }) => {
    if (text === 'stop these ads') return { tools: [{ name: 'mcp__bori__scan_ads', input: {} }] }
    return results[0]?.text.includes('"targets"')
      ? { tools: [{ name: 'mcp__bori__unsubscribe', input: {} }] }
      : undefined
  }
  // On a loaded machine, multiple recognizer threads only contend with each other.
  const desktop = await startDesktop(sandbox, { env: { OMP_NUM_THREADS: '1' } })
  const [panel, bubbles] = [await desktop.openPanel(), await desktop.getPage('bubbles')]
  bubbles.setDefaultTimeout(LONG_TIMEOUT_MS)
  await panel.getByRole('textbox', { name: 'Message' }).fill('stop these ads')
  await panel.keyboard.press('Enter')

  const consent = bubbles.getByRole('alertdialog')
  await consent.getByText('010-0000-1234 using your Android phone').waitFor()
  expect(await consent.getByRole('checkbox', { name: '080-000-010', checked: true }).count()).toBe(3)
  expect(phone.calls).toEqual([])
  phone.isLocked = true
  await consent.getByRole('button', { name: 'Call' }).click()
  const card = bubbles.getByRole('region', { name: 'Opt-out call' })
  await card.getByText('Unlock your Android phone').waitFor()
  expect(phone.calls).toEqual([])
  phone.isLocked = false

  await card.getByRole('button', { name: /^(See the calls|Skip|Continue)$/ }).waitFor()
  const ledger = await readLedger()
  const expectedCalls = [
    { number: '0800000101', keys: '2' },
    { number: '0800000102', keys: `2${MY_NUMBER}#` },
    { number: '0800000103', keys: '9' },
  ]
  expect(ledger, JSON.stringify(ledger)).toMatchObject(
    expectedCalls.map((call) => ({ ...call, line: 'android', outcome: 'unsubscribed' })),
  )
  expect(phone.calls).toMatchObject(
    expectedCalls.map((call) => ({ ...call, wasMuted: true, line: { simulatedOutcome: 'registered' } })),
  )
  expect(phone.currentCalls).toEqual([])
  await card.getByRole('heading', { name: '3 of 3 unsubscribed' }).waitFor()
  await card.getByText('turn off USB and wireless debugging').waitFor()
  expect(readAndroidSettings().callSupport).toBe('automatic')
  expect(JSON.stringify(sandbox.model.turns.filter(({ body }) => body.tools?.length))).not.toMatch(
    /저녁|겨울 세일|keep receiving/,
  )
})

test('a phone is paired by QR code and scanned and, when it gives no sound, dials each number for the user', {
  timeout: LONG_TIMEOUT_MS,
}, async () => {
  const phone = Object.assign(new FakePhone(), { inbox: createInbox(), audibleSources: [], answerMode: 'immediate' })
  const link = await (await startAdbServer(sandbox)).listen(phone)
  const proxy = await startPairingProxy(sandbox, link.address)
  sandbox.writeSettings({
    phone: { myNumber: MY_NUMBER },
    audio: { stt: { provider: 'command', command: 'cat {path}' } },
  })
  const desktop = await startDesktop(sandbox, { env: proxy.env })
  const [panel, bubbles] = [await desktop.openPanel('Ads'), await desktop.getPage('bubbles')]
  const clickButton = (name: string, page = panel) => page.getByRole('button', { name, exact: true }).click()
  await panel.getByText('you dial them yourself').waitFor()
  await clickButton('Connect Android')
  await panel.getByRole('listitem').getByText('Auto Blocker').waitFor()
  await clickButton('Wi-Fi')
  const showQrCode = async () => {
    await clickButton('Show QR code')
    await panel.getByRole('img', { name: 'QR code that pairs your phone' }).waitFor()
    return panel.locator('bori-android-guide').evaluate((guide: any) => guide.qrText as string)
  }
  proxy.scanQrCode((await showQrCode()).replace(';P:', ';P:x'))
  await panel.getByRole('alert').getByText('Wrong password').waitFor()
  const qrText = await showQrCode()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  proxy.scanQrCode(qrText)
  await clickButton('Use this phone')
  await panel.getByText('Samsung SM-S921N is connected').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await clickButton('Go to Ads')
  await panel.getByText('The first call shows whether').waitFor()
  await clickButton('Scan Android phone')
  await clickButton('Stop the ads')
  await clickButton('Call', bubbles)

  const card = bubbles.getByRole('region', { name: 'Opt-out call' })
  await card.getByText('gave Bori no sound').waitFor({ timeout: LONG_TIMEOUT_MS })
  await card.getByText('628', { exact: true }).waitFor()
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  expect([phone.currentCalls, readAndroidSettings().callSupport]).toEqual([[], 'no-audio'])
  await panel.getByText('you listen and press the keys').waitFor()
  const waitForCall = async (number: string) => {
    await waitUntil(`the call to ${number}`, () => phone.currentCalls[0]?.number === number)
    await card.getByText('Listen on your phone').waitFor()
    expect(phone.isMuted).toBe(false)
  }
  await clickButton('Dial', bubbles)
  await waitForCall('0800000101')
  await clickButton('Done', bubbles)
  await waitForCall('0800000102')
  await clickButton('Skip', bubbles)
  await waitForCall('0800000103')
  await link.unplug()
  await card.getByRole('alert').getByText('was disconnected').waitFor()
  await panel.getByText('Samsung SM-S921N is not connected').waitFor()
  await clickButton('Done', bubbles)
  await card.getByRole('heading', { name: '2 of 3 unsubscribed' }).waitFor()
  expect(await readLedger()).toMatchObject([
    { number: '0800000101', line: 'android', outcome: 'failed', keys: '' },
    { number: '0800000101', line: 'android', outcome: 'self-reported' },
    { number: '0800000103', line: 'android', outcome: 'self-reported' },
  ])
})
