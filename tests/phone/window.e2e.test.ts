import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { readAddress } from '../../src/host/core/server/address.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { dragFilesOver } from '../attachments/drop.ts'
import { runBori, spawnBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { startSipPeer } from '../lines/sip-peer.ts'
import { installTestModels, synthesizeTestSpeech, writeTestSpeeds } from '../voice/models.ts'
import { createBackupXml, createSmsXml } from './inbox-fixtures.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

// On a loaded machine, multiple recognizer threads only contend with each other.
const SINGLE_THREAD_ENV = { OMP_NUM_THREADS: '1' }
const LONG_TIMEOUT = { timeout: 150_000 }

/**
 * Starts a loopback SIP peer that plays `script` with a synthetic voice. English needs only the smallest speech model.
 */
async function startOptOutPeer(...script: [say: string, keys?: string][]) {
  const engine = new SpeechEngine()
  const prompts = []
  for (const [text, keys] of script)
    prompts.push({ wav: encodeWav(await synthesizeTestSpeech(engine, text, 'en')), keys })
  await engine[Symbol.asyncDispose]()
  const peer = await startSipPeer({ numbers: ['0800000101'], prompts })
  sandbox.onClose(peer.close)
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  return peer
}

test('a request typed in the window goes through claude, one confirmation and a SIP call, and ends in the ledger', {
  timeout: 400_000,
}, async () => {
  const peer = await startOptOutPeer(
    ['To keep receiving our offers, press 1. To unsubscribe, press 2.', '2'],
    ['Please enter your phone number, followed by the pound key.', '01000001234#'],
    ['Your number has been removed from our list. Goodbye.'],
  )
  sandbox.writeSettings({ lines: { use: 'sip', sip: peer.settings } })
  sandbox.model.script = ({ text }) => {
    const number = /^(\S+) 수신거부해줘$/.exec(text)?.[1]
    return number ? { tools: [{ name: 'mcp__bori__unsubscribe', input: { targets: [{ number }] } }] } : undefined
  }
  const desktop = await startDesktop(sandbox, { env: SINGLE_THREAD_ENV })
  const [panel, bubbles] = [await desktop.openPanel(), await desktop.getPage('bubbles')]
  const sendMessage = async (text: string) => {
    await panel.getByRole('textbox', { name: 'Message' }).fill(text)
    await panel.keyboard.press('Enter')
  }
  await sendMessage('080-000-0101 수신거부해줘')

  const myNumber = bubbles.getByRole('textbox', { name: 'My phone number' })
  await myNumber.fill('1234')
  await myNumber.press('Enter')
  await bubbles.getByRole('alert').getByText('not a phone number').waitFor()
  await myNumber.fill('010-0000-1234')
  await myNumber.press('Enter')

  const consent = bubbles.getByRole('alertdialog')
  await consent.getByText('010-0000-1234 using your SIP account').waitFor()
  expect(await consent.getByRole('checkbox', { name: '080-000-0101' }).isChecked()).toBe(true)
  expect(peer.calls).toEqual([])
  await consent.getByRole('button', { name: 'Call' }).click()

  const card = bubbles.getByRole('region', { name: 'Opt-out call' })
  await card.getByRole('button', { name: 'Hang up' }).waitFor(LONG_TIMEOUT)
  await sendMessage('still there?')
  await panel.getByText('echo: still there?').first().waitFor()
  await card.getByRole('log').locator('kbd', { hasText: '2' }).first().waitFor(LONG_TIMEOUT)
  await card.getByRole('button', { name: 'Hang up' }).waitFor({ state: 'detached', ...LONG_TIMEOUT })
  const ledger = JSON.parse((await runBori(sandbox, ['ads', 'ledger', '--json'])).stdout)
  expect(ledger, JSON.stringify(ledger)).toMatchObject([
    { number: '0800000101', line: 'sip', outcome: 'unsubscribed', keys: '201000001234#' },
  ])
  await card.getByRole('heading', { name: 'Unsubscribed' }).waitFor()
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await expect
    .poll(() => peer.calls)
    .toEqual([{ number: '0800000101', keys: '201000001234#', answered: true, ended: true }])

  await card.getByRole('button', { name: 'See the calls' }).click()
  await panel.getByRole('list', { name: 'Calls' }).getByText('Unsubscribed', { exact: true }).click()
  await panel.getByText('01000001234#').waitFor()
  expect(JSON.stringify(ledger[0].transcript)).toContain('removed')
  expect(JSON.stringify(sandbox.model.turns.filter(({ body }) => body.tools?.length))).not.toContain('keep receiving')
  expect(JSON.parse(readFileSync(sandbox.paths.settings, 'utf8')).phone.myNumber).toBe('+821000001234')
})

test('a recognizer that cannot keep up is refused before dialling, with the remedy', async () => {
  const peer = await startOptOutPeer(['To keep receiving our offers, press 1. To unsubscribe, press 2.', '9'])
  sandbox.writeSettings({ lines: { use: 'sip', sip: peer.settings } })
  writeTestSpeeds(sandbox.paths.cache, { 'whisper-base': 0.7 })
  const args = ['unsubscribe', '0800000101', '--my-number', '01000001234', '--line', 'sip', '--yes']
  expect(await runBori(sandbox, args)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Whisper base takes 0\.70×.*will not dial.*Download Whisper tiny/),
  })
  expect(peer.calls).toEqual([])
})

test('a call whose host is killed is hung up, and stays in the ledger with its transcript', async () => {
  const peer = await startOptOutPeer(['To keep receiving our offers, press 1. To unsubscribe, press 2.', '9'])
  sandbox.writeSettings({ lines: { use: 'sip', sip: peer.settings } })
  const call = spawnBori(sandbox, ['unsubscribe', '0800000101', '--my-number', '01000001234', '--yes'], {
    env: SINGLE_THREAD_ENV,
  })
  await waitUntil('the key', () => call.output.stderr.includes('→ 2'), 100_000)
  process.kill(readAddress(sandbox.paths)!.pid, 'SIGKILL')
  await expect.poll(() => peer.calls).toMatchObject([{ ended: true }])
  const [record] = JSON.parse((await runBori(sandbox, ['ads', 'ledger', '--json'])).stdout)
  expect(record).toMatchObject({ outcome: 'unconfirmed', cause: 'interrupted', keys: '2' })
  expect(JSON.stringify(record.transcript)).toMatch(/unsubscribe/i)
})

test('the Ads page scans a backup, renders ads as text, shows each QR code and flags senders whose ads continue', async () => {
  sandbox.writeSettings({ lines: { use: 'off' } })
  const ads = [
    { text: '(광고)다라몰 <img src=x> 무료거부 080-000-0101 인증628', sender: '15880001', time: Date.now() - 60_000 },
    { text: '(광고)마바몰 무료거부 080-000-0102', sender: '15880002', time: Date.now() - 120_000 },
    { text: '(광고)사아몰 수신거부 https://example.com/u' },
  ]
  const desktop = await startDesktop(sandbox)
  const [panel, bubbles] = [await desktop.openPanel('Ads'), await desktop.getPage('bubbles')]
  const page = panel.locator('bori-ads')
  const uploadBackup = (content: string) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name: 'sms.xml', mimeType: 'text/xml', buffer: Buffer.from(content) })
  await uploadBackup(createBackupXml(ads.map(createSmsXml)).slice(0, -20))
  await page
    .getByRole('alert')
    .getByText(/^sms.xml is truncated/)
    .waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await uploadBackup(createBackupXml(ads.map(createSmsXml)))
  await page.getByText('<img src=x>').waitFor()
  await page.getByRole('button', { name: 'Links' }).click()
  await page.getByText('https://example.com/u', { exact: true }).waitFor()
  expect(await page.locator('a, img').count()).toBe(0)

  await page.getByRole('button', { name: 'Stop the ads' }).click()
  await bubbles.getByRole('button', { name: 'Show QR code' }).click()
  await bubbles.getByRole('img', { name: 'QR code that dials 0800000101' }).waitFor()
  await bubbles.getByText('628', { exact: true }).waitFor()
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await bubbles.getByRole('button', { name: 'Done' }).press('Enter')
  await bubbles.getByRole('img', { name: 'QR code that dials 0800000102' }).waitFor()
  await bubbles.getByRole('button', { name: 'Skip' }).press('Enter')
  await bubbles.getByRole('heading', { name: '1 of 2 unsubscribed' }).waitFor()

  const droppedPath = join(sandbox.root, 'later.xml')
  writeFileSync(droppedPath, createBackupXml([...ads, { ...ads[0], time: Date.now() + 60_000 }].map(createSmsXml)))
  await (await dragFilesOver(panel, [droppedPath]))()
  await page.getByRole('listitem').filter({ hasText: '다라몰' }).getByText('Still sending').waitFor()
  expect(JSON.parse(readFileSync(join(sandbox.paths.home, 'phone', 'scan.json'), 'utf8')).source.path).toBe(droppedPath)
  expect(await getAccessibilityViolations(panel)).toEqual([])
})
