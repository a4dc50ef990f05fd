import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createSandbox } from '../kit/sandbox.ts'

const createAd = (index: number, body = '세일') => `(광고)[다라${index}호점] ${body} 무료거부 080-000-${1000 + index}`

test('the Ads page adds to its list, keeps an unfinished batch, undoes an opt-out and reports a sender', async ({
  onTestFinished,
}) => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  sandbox.writeSettings({ lines: { use: 'off' }, phone: { myNumber: '+821000001234' } })
  const desktop = await startDesktop(sandbox)
  const [panel, bubbles] = [await desktop.openPanel('Ads'), await desktop.getPage('bubbles')]
  const page = panel.locator('bori-ads')
  const consent = bubbles.getByRole('alertdialog')
  const getRow = (index: number) => page.locator('li.card', { hasText: `다라${index}호점` })
  const waitForQrCode = (index: number) => bubbles.getByRole('img', { name: `dials 080000${1000 + index}` }).waitFor()
  const openCsv = (rows: string[]) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name: 'sms.csv', mimeType: 'text/csv', buffer: Buffer.from(rows.join('\n')) })
  const createRow = (index: number, time: number, body?: string) =>
    `${new Date(time).toISOString()},1588${1000 + index},${createAd(index, body)}`
  const paste = async (text: string) => {
    await page.locator('textarea').fill(text)
    await page.getByRole('button', { name: 'Find the number' }).click()
  }

  await openCsv(Array.from({ length: 399 }, (_, index) => createRow(index, Date.now() - (index + 1) * 60_000)))
  await page.getByRole('heading', { name: '399 active senders' }).waitFor()
  await page.getByRole('button', { name: 'Paste' }).click()
  await paste('hello')
  await page.getByRole('alert').getByText('the list is unchanged').waitFor()
  await paste(`${createAd(0)}\n${createAd(399)}`)
  await page.getByRole('heading', { name: '400 active senders' }).waitFor()

  await page.getByRole('button', { name: 'Stop the ads' }).click()
  await consent.getByRole('button', { name: 'Select none' }).click()
  await consent.getByText('0 of 400 selected', { exact: true }).waitFor()
  await consent.getByRole('button', { name: 'Select all' }).click()
  await consent.getByText('400 of 400 selected').waitFor()
  await consent.getByRole('button', { name: 'Select none' }).click()
  for (const index of [0, 1, 2]) await consent.locator('label', { hasText: `다라${index}호점` }).click()
  await consent.getByRole('button', { name: 'Show QR code' }).click()

  // Playwright marks each further `down` of a key as a repeat.
  await waitForQrCode(0)
  await bubbles.getByRole('button', { name: 'Done' }).focus()
  await bubbles.keyboard.down('Enter')
  await waitForQrCode(1)
  await bubbles.keyboard.down('Enter')
  await bubbles.keyboard.up('Enter')

  await getRow(3).getByRole('button', { name: 'Stop' }).click()
  await consent.getByText('2 numbers from your unfinished batch are included').waitFor()
  await consent.getByRole('button', { name: 'Show QR code' }).click()
  for (const index of [3, 1, 2]) {
    await waitForQrCode(index)
    await bubbles.getByRole('button', { name: index === 3 ? 'Done' : 'Skip' }).press('Enter')
  }
  await bubbles.getByRole('heading', { name: '1 of 3 unsubscribed' }).waitFor()

  await getRow(3).getByText('For 010-0000-1234').waitFor()
  await getRow(3).getByRole('button', { name: 'again' }).click()
  await consent.getByText('this calls again').waitFor()
  await consent.getByRole('button', { name: 'Not now' }).click()
  await getRow(3).getByRole('button', { name: 'Undo' }).click()
  await getRow(3).getByRole('button', { name: 'Stop' }).waitFor()

  const laterRow = createRow(0, Date.now() + 60_000, '또 세일')
  writeFileSync(join(sandbox.root, 'later.csv'), laterRow)
  const report = await runBori(sandbox, ['ads', 'report', '080-000-1000', join(sandbox.root, 'later.csv')])
  expect(report.stdout).toContain(`Ad received after the opt-out\n  > ${createAd(0, '또 세일')}`)
  await openCsv([laterRow])
  await getRow(0).getByRole('button', { name: 'Spam report' }).click()
  expect(await getRow(0).locator('pre').textContent()).toBe(report.stdout.trimEnd())
  expect(await getAccessibilityViolations(panel)).toEqual([])

  sandbox.writeSettings({ lines: { use: 'off' }, phone: { myNumber: '+821000005678' } })
  await getRow(0).getByText('Opted out for 010-0000-1234, not for your present number').waitFor()
  expect(await runBori(sandbox, ['ads', 'undo', '080-000-1000'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no opt-out of 080-000-1000'),
  })
  sandbox.writeSettings({ lines: { use: 'off' }, phone: { myNumber: '+821000001234' } })
  await getRow(0).getByText('Still sending').waitFor()
  expect(await runBori(sandbox, ['ads', 'undo', '080-000-1000'])).toMatchObject({ code: 0 })
  expect(JSON.parse((await runBori(sandbox, ['ads', 'ledger', '--json'])).stdout)).toMatchObject([
    { number: '0800001003', ownNumber: '+821000001234', undoneAt: expect.any(String) },
    { number: '0800001000', ownNumber: '+821000001234', undoneAt: expect.any(String) },
  ])
})
