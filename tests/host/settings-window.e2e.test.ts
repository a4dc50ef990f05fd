import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createTestSandbox } from '../chat/harness.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'

test('errors in settings.json are reported in the chat and on stderr, and no field keeps a rejected value', async () => {
  const sandbox = await createTestSandbox()
  const source = '{\n  // mine\n  "chat": { "permissionMode": "paln", "idleMinutes": 20, },\n}\n'
  writeFileSync(sandbox.paths.settings, source)
  const issue = /“chat\.permissionMode” must be .*, not “paln”\. .* uses “plan”/
  expect(await runBori(sandbox, ['schedule', 'list', '--json'])).toMatchObject({
    code: 0,
    stdout: '[]\n',
    stderr: expect.stringMatching(issue),
  })

  const panel = await (await startDesktop(sandbox)).openPanel()
  const notice = panel.locator('bori-chat bori-settings-notice')
  await notice.getByText(issue).waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await notice.getByRole('button', { name: 'Save that value' }).click()
  await notice.getByRole('alert').waitFor({ state: 'detached' })
  expect(readFileSync(sandbox.paths.settings, 'utf8')).toBe(source.replace('paln', 'plan'))

  await panel.getByRole('navigation').getByRole('button', { name: 'Settings' }).click()
  const findField = (label: string) => {
    const row = panel.locator('label.field').filter({ hasText: label })
    return { control: row.locator('input, select'), reason: row.getByRole('alert') }
  }
  async function expectRejection(label: string, inputText: string, reasonPattern: RegExp, effectiveValue: string) {
    const { control, reason } = findField(label)
    await control.fill(inputText)
    await control.press('Enter')
    await expect.poll(() => reason.textContent()).toMatch(reasonPattern)
    expect(await control.inputValue()).toBe(effectiveValue)
  }
  await expectRejection('Keep Claude warm', '20000', /at most 10,080, not 20000/, '20')
  await expectRejection('Keep Claude warm', '', /must be a number, not an empty value/, '20')
  await expectRejection('Working folder', '/no/such/directory', /\/no\/such\/directory/, '')
  await expectRejection('My phone number', '12', /12/, '')

  const idle = findField('Keep Claude warm')
  await idle.control.fill('30')
  await idle.control.press('Enter')
  await idle.reason.waitFor({ state: 'detached' })
  expect(await idle.control.inputValue()).toBe('30')

  const hotkey = findField('Deny a request')
  await hotkey.control.press('Shift+KeyA')
  await hotkey.reason.getByText(/Shift\+A cannot be a hotkey/).waitFor()
  await hotkey.control.press('Control+KeyC')
  await hotkey.reason.getByText(/other programs need Ctrl\+C/).waitFor()
  await hotkey.control.press('Control+Alt+KeyY')
  await hotkey.reason.getByText(/Ctrl\+Alt\+Y is already another/).waitFor()
  expect(await hotkey.control.inputValue()).toBe('Ctrl+Alt+N')

  const search = panel.getByRole('searchbox', { name: 'Search settings' })
  await search.fill('HOTKEYS deny')
  await expect
    .poll(() => panel.locator('label.field:visible').allInnerTexts())
    .toEqual([expect.stringContaining('Deny a request')])
  await search.fill('zebra')
  await panel.getByText('No setting matches “zebra”.').waitFor()
  await search.press('Escape')

  const openPage = (name) => panel.getByRole('navigation').getByRole('button', { name, exact: true }).click()
  await openPage('Schedule')
  await panel.locator('bori-schedule').getByRole('textbox').first().fill('half a sentence')
  for (const name of ['Sessions', 'History', 'Ads', 'Connectors', 'Pets', 'Voice', 'Settings', 'Schedule']) {
    await openPage(name)
    await panel.getByRole('heading', { name, level: 1 }).waitFor()
    await panel.locator('main > section > .loading').waitFor({ state: 'detached' })
    expect(await getAccessibilityViolations(panel), name).toEqual([])
  }
  expect(await panel.locator('bori-schedule').getByRole('textbox').first().inputValue()).toBe('half a sentence')
  await openPage('Settings')

  writeFileSync(sandbox.paths.settings, '{ "theme": ')
  const [toggle, choice] = [findField('Start at login'), findField('Appearance')]
  await toggle.control.click()
  await choice.control.selectOption('dark')
  for (const { reason } of [toggle, choice]) await reason.getByText(/a value is missing at line 1/).waitFor()
  expect([await toggle.control.isChecked(), await choice.control.inputValue()]).toEqual([false, 'auto'])
})
